"""bake --game, override.txt in packs, and faults in a scan. No server is needed."""
import json

import pytest

from games import FACES, node, write, write_scan
from support.command import lumat
from support.images import colours, load, save, solid

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)


@pytest.fixture
def game(tmp_path):
    for name, colour in (("red", RED), ("green", GREEN), ("blue", BLUE), ("no_texture", BLUE)):
        save(tmp_path / f"textures/{name}.png", solid(colour))
    return write_scan(tmp_path, {
        "m:log": node("red.png", "red.png^[invert:rg", {"name": "blue.png"},
                      overlay_tiles=["", "green.png", ""], special_tiles=["red.png"]),
        "m:bare": node(), "m:air": node(drawtype="airlike"),
        'm:"quoted\\': {"type": "tool", "inventory_image": "green.png"},
    }, entities={"m:boat": {"textures": ["", "red.png"]}})


def bake(game, *options, code=0):
    out = game.parent / "out"
    result = lumat("bake", "--game", game, "-o", out, *options, code=code)
    return json.loads((out / "index.json").read_text()), result


def colour_of(game, files):
    colour, = colours(load(game.parent / "out" / files["albedo"]))
    return colour


def test_the_index_leads_from_each_face_to_its_files(game):
    index, _ = bake(game)
    assert {face: colour_of(game, files) for face, files in index["nodes"]["m:log"].items()} == {
        "top": RED, "bottom": GREEN, **dict.fromkeys(FACES[2:], BLUE), "overlay_bottom": GREEN,
        "special1": RED}
    files = index["expressions"]
    assert index["nodes"]["m:bare"] == dict.fromkeys(FACES, files["no_texture.png"])
    assert index["nodes"]["m:air"] == {}
    assert index["items"] == {'m:"quoted\\': {"inventory": files["green.png"]}}
    assert index["entities"] == {"m:boat": [None, files["red.png"]]}
    assert len(list((game.parent / "out").glob("*.png"))) == len(files) == 5


def test_a_pack_replaces_and_dresses_the_games_art(game, tmp_path):
    save(tmp_path / "pack/blue.png", solid(GREEN))
    save(tmp_path / "pack/red_s.png", solid((9, 230, 0, 255)))
    log = bake(game, "--pack", tmp_path / "pack")[0]["nodes"]["m:log"]
    assert colour_of(game, log["front"]) == GREEN
    assert colours(load(tmp_path / "out" / log["bottom"]["specular"])) == {(9, 230, 0, 255)}


def test_output_is_the_same_for_any_number_of_jobs(game, tmp_path):
    runs = []
    for jobs in (1, 4):
        bake(game, "-j", jobs)
        runs.append({path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()})
    assert runs[0] == runs[1]


def test_a_broken_expression_names_its_node_and_the_rest_go_on(game, tmp_path):
    (tmp_path / "textures/blue.png").unlink()
    index, result = bake(game, code=1)
    assert "blue.png, for m:log (mod m, right)" in result.stderr
    assert index["nodes"]["m:log"]["front"] is None
    assert colour_of(game, index["nodes"]["m:log"]["top"]) == RED


def test_nodes_narrow_the_bake(game):
    assert list(bake(game, "--nodes", "m:b*")[0]["expressions"]) == ["no_texture.png"]
    result = lumat("bake", "--game", game, "--nodes", "m:lgo", "-o", game.parent / "out", code=1)
    assert 'did you mean "m:log"' in result.stderr


def test_an_expression_can_use_the_games_media(game, tmp_path):
    lumat("bake", "red.png^[invert:rb", "--game", game, "-o", tmp_path / "one")
    assert colours(load(tmp_path / "one.png")) == {BLUE}


def test_explain_traces_a_name_to_the_games_media(game, tmp_path):
    [source] = json.loads(lumat("explain", "red.png", "--game", game, "--json").stdout)["sources"]
    assert source["source"] == "media" and source["used"]
    assert (tmp_path / "textures/red.png").samefile(source["file"])


@pytest.mark.parametrize("text, changed", [
    ("m:log top green.png", {"top"}),
    ("\ufeff# note\r\n\r\n m:log top,left green.png # ignored \r\n", {"top", "left"}),
    ("m:log sides green.png", set(FACES[2:])),
    ("m:log * green.png\nm:log back blue.png\nother:node all green.png", set(FACES) - {"back"}),
    ("m:log overlay_all green.png", {f"overlay_{face}" for face in FACES}),
    ("m:log special2,inventory,wield,align_world=2 green.png", {"special2", "inventory", "wield"}),
])
def test_a_packs_overrides_apply(game, tmp_path, text, changed):
    write(tmp_path / "pack/sub/override.txt", text)
    write(tmp_path / "pack/_hidden/override.txt", "m:log special6 green.png")
    index, result = bake(game, "--pack", tmp_path / "pack")
    green = index["expressions"]["green.png"]
    found = {slot for slot, files in index["nodes"]["m:log"].items() if files == green}
    assert found == changed | {"overlay_bottom"}
    assert "warning" not in result.stderr


def test_the_first_packs_override_wins_and_a_bad_line_is_named(game, tmp_path):
    write(tmp_path / "a/override.txt", "m:log top blue.png\nm:log\ttop\tx.png\nm:log tpo x.png\n")
    write(tmp_path / "b/override.txt", "m:log top green.png\n# old\rm:log top x.png")
    index, result = bake(game, "--pack", tmp_path / "a", "--pack", tmp_path / "b")
    assert colour_of(game, index["nodes"]["m:log"]["top"]) == BLUE
    for words in ("line 2 is not", 'line 3 has the unknown target "tpo"', "line 2 has CR alone"):
        assert words in result.stderr


@pytest.mark.parametrize("change, message", [
    ({"format": "other"}, "not a scan"),
    ({"version": 2}, "format version 2"),
    ({"items": []}, '"items" must be an object'),
    ({"items": {"m:x": node(7)}}, '"tiles" of m:x'),
    ({"items": {"m:x": node(groups={"g": 40000})}}, '"g" of m:x must be a rating'),
    ({"items": {"m:x": node(color="nope")}}, '"color" of m:x'),
    ({"media": [{"path": "moved"}]}, "scan the game again"),
])
def test_a_faulty_scan_is_refused(game, tmp_path, change, message):
    write(game, json.dumps({**json.loads(game.read_text()), **change}))
    assert message in lumat("bake", "--game", game, "-o", tmp_path / "out", code=1).stderr
    assert not (tmp_path / "out").exists()


def test_a_mods_name_is_no_pattern(game, tmp_path):
    result = lumat("bake", "--game", game, "--nodes", "m", "-o", tmp_path / "out", code=1)
    assert "write 'm:*'" in result.stderr


def test_the_scan_is_never_overwritten(game, tmp_path):
    before = game.read_bytes()
    named = game.rename(tmp_path / "index.json")
    assert "is an input" in lumat("bake", "--game", named, "-o", tmp_path, code=1).stderr
    assert named.read_bytes() == before


def test_another_index_json_is_replaced_only_by_force(game, tmp_path):
    theirs = write(tmp_path / "out/index.json", '{"pages": []}')
    assert "--force" in bake(game, code=1)[1].stderr
    assert list(theirs.parent.iterdir()) == [theirs] and theirs.read_text() == '{"pages": []}'
    assert bake(game, "--force")[0] == bake(game)[0]


def test_the_limit_on_files_holds_for_the_scan(game, tmp_path):
    assert "game.json" in lumat("bake", "--game", game, "--max-file-bytes", 200, "-o",
                                tmp_path / "out", code=1).stderr


def test_wrong_calls(game, tmp_path):
    lumat("bake", "--nodes", "m:*", "-o", tmp_path / "out", code=2)
    lumat("bake", "red.png", "--game", game, "--nodes", "m:*", "-o", tmp_path / "out", code=2)
    assert "lumat scan" in lumat("bake", "--game", tmp_path, "-o", tmp_path / "out", code=1).stderr
