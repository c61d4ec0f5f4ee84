"""Deriving from other people's art: artists' packs, and Minetest Game in the real server."""
import shutil
import subprocess
import sys

import numpy as np
import pytest

from support.command import json_lines, lumat
from support.images import load_planes

pytestmark = pytest.mark.full


def test_scores_against_artists(shared, tmp_path):
    artists = shared / "deriving/artists"
    for pack in artists.iterdir():
        art = shutil.copytree(pack, tmp_path / "art" / pack.name, copy_function=shutil.copyfile,
                              ignore=shutil.ignore_patterns("*_[ns].png"))
        art.chmod(0o755)
        lumat("derive", "--pack", art, "-o", tmp_path / "out" / pack.name)
    scorer = shared / "deriving/score.py"
    table = subprocess.run([sys.executable, scorer, artists, tmp_path / "out"],
                           capture_output=True, text=True, check=True).stdout
    normal, height, smooth, _, metal, emission, seam = map(float, table.split()[-7:])
    assert normal >= 0.40 and height >= 0.54 and smooth <= 0.227, table
    assert metal >= 0.29 and emission >= 0.48 and seam <= 1.1, table


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("minetest_game")
    lumat("scan", "minetest_game", "-o", folder / "game.json")
    lumat("derive", "--game", folder / "game.json", "-o", folder / "out")
    return folder


def test_every_node_is_dressed_without_a_fault(game):
    lumat("check", game / "out", "--strict")
    findings = json_lines(lumat("check", "--game", game / "game.json", "--pack", game / "out",
                                "--json", code=None))
    mods = [f for f in findings if f.get("code") == "coverage"]
    assert len(mods) > 10 and all(f["message"].count("(100%)") == 2 for f in mods)


def test_materials_are_what_they_look_like(game):
    def planes(expression):
        lumat("bake", expression, "--game", game / "game.json", "--pack", game / "out",
              "-o", game / "baked")
        return load_planes(game / "baked")

    albedo, normal, _ = planes("default_brick.png")
    mortar, height = albedo[..., 1] > 110, normal[4::8, 4::8, 3]
    assert height[mortar].max() < np.median(height[~mortar]) - 10
    for metal in ("steel", "gold"):
        _, normal, specular = planes(f"default_{metal}_block.png")
        assert (specular[..., 1] == 255).all()
        assert (normal[24:-24, 24:-24, :2] == 128).mean() > 0.98
    flecks = planes("default_mineral_gold.png")[0][..., 3] > 0
    assert np.array_equal(planes("default_stone.png^default_mineral_gold.png")[2][..., 1] == 255,
                          flecks)
    glowing_rows = np.nonzero((planes("default_torch_on_floor.png")[2][..., 3] < 255).any(1))[0]
    assert 0 < len(glowing_rows) and glowing_rows.max() < 8
    assert planes("default_glass.png")[2][..., 0].min() > 220
    assert max(planes(name)[2][..., 0].max() for name in ("wool_red.png", "default_sand.png")) < 70
