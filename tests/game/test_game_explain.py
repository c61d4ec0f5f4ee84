"""explain --nodes, --steps and --derive. No server is needed."""
import numpy as np
import pytest

from games import FACES, node, write, write_scan
from support.command import json_lines, lumat
from support.images import colours, load, save, solid

RED, BLUE, GREEN = (200, 0, 0, 255), (0, 0, 200, 255), (0, 200, 0, 255)


@pytest.fixture
def game(tmp_path):
    for name, colour in (("red", RED), ("blue", BLUE), ("green", GREEN)):
        save(tmp_path / f"textures/{name}.png", solid(colour))
    return write_scan(tmp_path, {
        "m:log": node("red.png", "red.png", "blue.png^[invert:a", inventory_image="red.png"),
        "m:broken": node("gone.png"), "m:air": node(drawtype="airlike")},
        aliases={"old:log": "m:log"})


def test_each_distinct_tile_is_explained_once(game):
    lines = json_lines(lumat("explain", "--game", game, "--nodes", "old:log", "--json"))
    assert [(line["node"], line["slots"], line["expression"], len(line["steps"]))
            for line in lines] == [("m:log", ["top", "bottom", "inventory"], "red.png", 1),
                                   ("m:log", list(FACES[2:]), "blue.png^[invert:a", 2)]
    said = lumat("explain", "--game", game, "--nodes", "m:log").stdout
    assert "m:log (mod m): normal" in said and "\nsides: blue.png^[invert:a\n" in said


def test_a_packs_override_is_what_is_explained(game, tmp_path):
    write(tmp_path / "pack/override.txt", "m:log all,inventory green.png")
    line, = json_lines(lumat("explain", "--game", game, "--nodes", "m:log", "--json",
                             "--pack", tmp_path / "pack"))
    assert line["expression"] == "green.png"


def test_faults_name_the_node(game):
    assert "m:broken all" in lumat("explain", "--game", game, "--nodes", "m:*", code=1).stderr
    assert "has no texture" in lumat("explain", "--game", game, "--nodes", "m:air").stderr
    assert '"m:log"' in lumat("explain", "--game", game, "--nodes", "m:lgo", code=1).stderr
    lumat("explain", "--nodes", "m:log", code=2)
    lumat("explain", "red.png", "--game", game, "--nodes", "m:log", code=2)


def test_the_picture_shows_each_step_in_order(game, tmp_path):
    lumat("explain", "red.png^(blue.png^[invert:b)", "--game", game, "--steps", tmp_path / "s.png")
    row = load(tmp_path / "s.png")[100]
    runs = [tuple(colour) for colour in row[np.r_[True, (row[1:] != row[:-1]).any(1)]]]
    assert runs[1::2] == [RED, BLUE, (0, 0, 55, 255), (0, 0, 55, 255)]


def test_the_picture_shows_companions(game, tmp_path):
    save(tmp_path / "textures/red_s.png", solid((9, 230, 7, 0)))
    lumat("explain", "--game", game, "--nodes", "m:log", "--steps", tmp_path / "s.png")
    assert {RED, BLUE, (9, 230, 7, 255)} <= colours(load(tmp_path / "s.png"))


def test_the_picture_replaces_no_texture_and_is_never_taken_for_one(game, tmp_path):
    folder = tmp_path / "textures"
    lumat("explain", "red.png", "--steps", "blue.png", cwd=folder, code=1)
    assert colours(load(folder / "blue.png")) == {BLUE}
    for expression in ("red.png", "green.png"):
        lumat("explain", expression, "--steps", "steps.png", cwd=folder)
    lumat("preview", "--all", "-o", tmp_path / "sheet.html", cwd=folder)
    assert "steps.png" not in (tmp_path / "sheet.html").read_text()


def test_too_many_steps_are_refused(game, tmp_path):
    result = lumat("explain", "^".join(["red.png"] * 300), "--game", game,
                   "--steps", tmp_path / "s.png", code=1)
    assert "at most 400 steps" in result.stderr and not (tmp_path / "s.png").exists()


def test_the_rule_behind_a_derived_value_is_named(game, tmp_path):
    rules = write(tmp_path / "my.rules", "# mine\nm:log smoothness=0.75\n")
    line, = json_lines(lumat("explain", "red.png", "--game", game, "--rules", rules, "--json"))
    reason, = (r for r in line["derived"][0]["reasons"] if r["key"] == "smoothness")
    assert (reason["value"], reason["file"], reason["line"]) == ("0.75", str(rules), 2)
    assert "my.rules:2" in lumat("explain", "red.png", "--game", game, "--rules", rules).stdout
