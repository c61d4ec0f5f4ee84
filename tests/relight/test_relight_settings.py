"""--install, --remove and --play, with a stand-in for the client."""
import json
import random

import pytest

from carriers import SHADER_FILE, make_client, overrides
from support.command import lumat
from support.images import load, save, solid


class Player:
    def __init__(self, folder):
        self.folder, self.client = folder, make_client(folder / "client")
        self.conf = folder / "home/.minetest/minetest.conf"
        self.conf.parent.mkdir(parents=True)
        save(folder / "textures/stone.png", solid((90, 90, 90, 255), 16))
        (folder / "game.json").write_text(json.dumps({
            "format": "lumat-game", "version": 1, "media": [{"path": "textures"}],
            "items": {"m:stone": {"type": "node", "mod": "m", "tiles": ["stone.png"]}}}))

    def run(self, *options, **keywords):
        game = [] if "--remove" in options else [self.folder / "game.json"]
        return lumat("relight", *game, "--client", self.client, *options, **keywords,
                     env={"HOME": str(self.folder / "home"), "XDG_DATA_HOME": "",
                          "MINETEST_USER_PATH": "", "LUANTI_USER_PATH": ""})


def in_force(path):
    lines = [line.split("=", 1) for line in path.read_text("utf-8-sig").splitlines()
             if "=" in line and not line.startswith("#")]
    return {name.strip(): value.strip() for name, value in lines}


@pytest.fixture
def player(tmp_path):
    return Player(tmp_path)


LINES = [b"name = caf\xc3\xa9", b"# texture_path = /old", b"", b"  shader_path=/theirs  ",
         b"enable_dynamic_shadows = false", b"enable_shaders\t= false", b"not a setting",
         b'motd = """\nshader_path = in a text\n"""', b"noise = {\n\tenable_shaders = 1\n}"]


@pytest.mark.parametrize("seed", range(16))
def test_remove_gives_back_exactly_what_was_there(player, seed):
    chance = random.Random(seed)
    text = b"\n".join(chance.choices(LINES, k=chance.randrange(8))) + chance.choice([b"", b"\n"])
    mark = chance.choice([b"", b"\xef\xbb\xbf"])
    text = mark + text.replace(b"\n", chance.choice([b"\n", b"\r\n"]))
    player.conf.write_bytes(text)
    for _ in range(1 + seed % 2):
        player.run("--install")
    installed = player.conf.read_bytes()
    assert in_force(player.conf)["enable_dynamic_shadows"] == "true"
    assert installed.count(b"\nenable_dynamic_shadows = true") == 1
    assert installed.count(b"\nshader_path = in a text") == text.count(b"in a text")
    player.run("--remove")
    assert player.conf.read_bytes() == text


def test_a_file_that_was_not_there_goes_again(player):
    player.run("--install")
    assert (player.folder / in_force(player.conf)["shader_path"] / SHADER_FILE).exists()
    player.run("--remove")
    assert not player.conf.exists()
    assert "not installed" in player.run("--remove").stderr


def test_what_changed_meanwhile_stays(player):
    player.conf.write_text("fov = 72\nenable_dynamic_shadows = false")
    player.run("--install")
    player.conf.write_text(player.conf.read_text().replace("72", "90") + "name = sam\n")
    player.run("--remove")
    assert player.conf.read_text() == "fov = 90\nenable_dynamic_shadows = false\nname = sam\n"


def test_a_pack_that_is_picked_in_the_menu_meanwhile_becomes_the_players_own(player):
    save(player.folder / "mine/stone.png", solid((200, 20, 20, 255), 16))
    player.conf.write_text("fov = 72\n")
    out = player.folder / "out"
    player.run("--install", "-o", out)
    player.conf.write_text(player.conf.read_text().replace(
        f"\ntexture_path = {out}/pack", f"\ntexture_path = {player.folder}/mine"))
    player.run("--install", "-o", out)
    assert in_force(player.conf)["texture_path"] == f"{out}/pack"
    assert (out / "pack/art/stone.png").exists()
    player.run("--remove")
    assert player.conf.read_text() == f"fov = 72\ntexture_path = {player.folder}/mine\n"


def test_an_installed_line_that_the_client_moved_goes_too(player):
    player.conf.write_text("fov = 72\n")
    player.run("--install")
    line = "\nenable_shaders = true\n"
    player.conf.write_text(player.conf.read_text().replace(line, "\n") + line[1:])
    player.run("--remove")
    assert player.conf.read_text() == "fov = 72\n"


def test_a_linked_private_file_stays_so(player):
    real = player.folder / "dotfiles.conf"
    real.write_text("password = x\n")
    real.chmod(0o600)
    player.conf.symlink_to(real)
    for option in "--install", "--remove":
        player.run(option)
        assert player.conf.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert real.read_text() == "password = x\n"


def test_the_players_pack_stays_beneath_through_every_run(player):
    save(player.folder / "mine/stone.png", solid((200, 20, 20, 255), 16))
    player.conf.write_text(f"texture_path = {player.folder}/mine\n")
    out = player.folder / "out"
    for _ in range(2):
        player.run("--install", "-o", out)
        assert load(out / "pack" / overrides(out)["m:stone", "top"])[..., 0].min() > 190
        assert (out / "pack/art/stone.png").exists()


def test_settings_that_were_pasted_in_are_not_taken_for_a_pack(player):
    out = player.folder / "out"
    player.run("-o", out)
    player.conf.write_text((out / "settings.conf").read_text())
    player.run("--install", "-o", out)
    assert not (out / "pack/art").exists()


def test_remove_works_when_the_client_no_longer_fits(player):
    player.conf.write_text("fov = 72\n")
    player.run("--install")
    (player.folder / "client/client/shaders" / SHADER_FILE).write_text("changed")
    player.run("--remove")
    assert player.conf.read_text() == "fov = 72\n"


@pytest.mark.parametrize("text, why", [
    ("fov = 72\n".encode("utf-16"), "UTF-16"), (b'motd = """\nhello\n', "never closed"),
    (b"# lumat relight: begin\n", "no line")])
def test_a_file_that_cannot_be_edited_safely_is_left_alone(player, text, why):
    player.conf.write_bytes(text)
    assert why in player.run("--install", "-o", player.folder / "out", code=1).stderr
    assert player.conf.read_bytes() == text and not (player.folder / "out").exists()


def test_play_uses_a_copy_of_the_settings(player):
    player.conf.write_text("fov = 90\nshader_path = /theirs\n")
    player.run("--play", "--", "--worldname", "my world")
    played = in_force(player.folder / "client/played.conf")
    assert played["fov"] == "90" and (player.folder / played["shader_path"] / SHADER_FILE).exists()
    assert (player.folder / "client/arguments").read_text().endswith("--worldname\nmy world\n")
    assert player.conf.read_text() == "fov = 90\nshader_path = /theirs\n"
