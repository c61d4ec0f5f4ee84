"""Runs the commands of docs/artists.md on a pack with the usual faults."""
import re
import shlex
import zipfile

import pytest

from support.command import ROOT, lumat
from support.images import load, noise, solid
from support.packs import BLOCK, PLAIN, bumps, contents, inverted, write_pack, write_zip

PAGE = (ROOT / "docs/artists.md").read_text()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    here = tmp_path_factory.mktemp("artist")
    colour = noise(1, 32)[..., :3]
    source = write_pack(here / "source", {
        "pack.mcmeta": {"pack": {"pack_format": 15, "description": "Stone"}}, "LICENSE": "CC0",
        BLOCK + "cobblestone.png": colour, BLOCK + "cobblestone_s.png": solid((60, 0, 0, 255), 32),
        BLOCK + "cobblestone_n.png": inverted(bumps(z_in_blue=True), 1),
        BLOCK + "bricks.png": colour, BLOCK + "bricks_s.png": solid(PLAIN, 32)})
    write_zip(here / "Stonework.zip", contents(source), "Stonework/")
    write_pack(here / "painted", {"default_stone.png": colour, **{
        name: solid(200, 32)[..., 0] for name in re.findall(r"`(default_stone_\w\w+.png)`", PAGE)}})
    names = ["default_stone.png", "default_cobble.png", "default_brick.png"]
    write_pack(here, {**{"media/" + name: solid(255, 16) for name in names}, "game.json": {
        "format": "lumat-game", "version": 1, "media": [{"path": "media", "mod": "default"}],
        "items": {"default:stone": {"type": "node", "mod": "default", "tiles": names}}}})
    (here / "names.csv").write_text(re.search(r"```csv\n(.*?)```", PAGE, re.S)[1])
    for line in "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.S)).splitlines():
        program, *arguments = shlex.split(line)
        assert program == "lumat"
        lumat(*arguments, cwd=here)
    return here


def test_commands_give_a_checked_and_previewed_pack(folder):
    assert (load(folder / "stonework/default_cobble_n.png") == bumps()).all()
    assert {"texture_pack.conf", "LICENSE"} <= set(contents(folder / "stonework"))
    assert (folder / "for_mygame/mygame_brick_s.png").exists()
    assert load(folder / "sheet.png").std() > 10
    assert "default_brick.png" in (folder / "stonework.html").read_text()
    assert (load(folder / "mods/stonework/textures/default_cobble_n.png") == bumps()).all()


def test_commands_give_a_painted_pack_and_a_package(folder):
    assert tuple(load(folder / "mypack/default_stone_s.png")[0, 0]) == (55, 255, 0, 199)
    with zipfile.ZipFile(folder / "stonework.zip") as archive:
        assert b"author = yourname" in archive.read("stonework/texture_pack.conf")


@pytest.mark.full
def test_a_real_server_loads_the_mod(folder):
    game = write_pack(folder / "game", {"game.conf": "title = Empty\n"})
    lumat("scan", game, "--mods", folder / "mods", "-o", folder / "game.json")
    assert '"stonework"' in (folder / "game.json").read_text()
