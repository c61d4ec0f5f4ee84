"""A scan records what the engine has, on old servers and new. LUMAT_SERVER picks the server."""
import json
import os
import re
import subprocess

import pytest

from games import add_mod, make_game, scan, write
from support.command import json_lines, lumat
from support.images import colours, load, save, solid

pytestmark = pytest.mark.full

SERVER = ["--server", os.environ["LUMAT_SERVER"]] if os.environ.get("LUMAT_SERVER") else []
RED, BLUE = (200, 0, 0, 255), (0, 0, 200, 255)


def version_of(data):
    return tuple(int(number) for number in re.findall(r"\d+", data["engine"])[:2])


def scanned(game, *options, since=(5, 0)):
    data = scan(game, game.parent / "game.json", *SERVER, *options)
    if version_of(data) < since:
        pytest.skip(f"{data['engine']} lacks this; set LUMAT_SERVER")
    return data


DEFINITIONS = """
local box = {0.5, -0.5, -0.25, -0.5, 0, 0.125}
for name, definition in pairs({
    fence = {drawtype = "nodebox", connects_to = "group:fence", connect_sides = {"left", "top"},
        node_box = {type = "connected", fixed = box, connect_left = {box, box}, wall_top = box},
        tiles = {{name = "a.png", backface_culling = false, tileable_vertical = true}}},
    sign = {drawtype = "nodebox", node_box = {type = "wallmounted", wall_side = box}},
    snow = {drawtype = "nodebox", node_box = {type = "leveled", fixed = box}, leveled = 8,
        leveled_max = 64, place_param2 = 0},
    model = {drawtype = "mesh", mesh = "a.obj", visual_scale = 0.5, node_box = {type = "fixed"},
        sounds = {footstep = {name = "step", gain = 1}, dig = "__group", dug = "crash"}},
    water = {drawtype = "liquid", alpha = 160},
    ice = {drawtype = "liquid", alpha = 160, use_texture_alpha = "opaque"},
    stone = {alpha = 255},
    old = {tile_images = {"a.png"}, special_materials = {"a.png"}},
    misspelt = {drawtype = "plant", paramtype2 = "face_dir"},
    four = {paramtype2 = "4dir"},
    gap = {tiles = {"a.png", nil, "c.png"}},
    seven = {tiles = {"1", "2", "3", "4", "5", "6", "7"}},
    moving = {inventory_image = {name = "a.png", animation = {type = "vertical_frames"}}},
}) do core.register_node("m:" .. name, definition) end
core.register_alias("other:name", "m:stone")
core.register_alias("leads:nowhere", "m:absent")
core.after(0, core.register_entity, ":m:late", {})
"""


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return scanned(make_game(tmp_path_factory.mktemp("engine") / "game", m=DEFINITIONS))


def fields(data, name, *keys):
    return [data["items"][f"m:{name}"].get(key) for key in keys]


def test_shapes_and_sounds(data):
    box = [-0.5, -0.5, -0.25, 0.5, 0, 0.125]
    assert fields(data, "fence", "node_box", "connects_to", "connect_sides", "tiles") == [
        {"type": "connected", "fixed": [box], "connect_left": [box, box]}, ["group:fence"],
        ["top", "left"], [{"name": "a.png", "backface_culling": False, "tileable_vertical": True}]]
    assert fields(data, "sign", "node_box") == [{"type": "wallmounted", "wall_side": [box]}]
    assert fields(data, "snow", "leveled", "leveled_max", "place_param2") == [8, 64, 0]
    assert fields(data, "model", "mesh", "visual_scale", "node_box", "sounds") == [
        "a.obj", 0.5, None, {"footstep": "step", "dug": "crash"}]


def test_alpha_follows_the_version_and_the_old_field(data):
    boxes = "opaque" if version_of(data) >= (5, 9) else "clip"
    assert [fields(data, name, "use_texture_alpha")[0]
            for name in ("sign", "model", "water", "ice", "stone")] == [
        boxes, boxes, "blend", "opaque", "opaque"]


def test_what_the_engine_does_not_take_is_dropped_and_named(data):
    assert fields(data, "old", "tiles", "special_tiles", "mistakes") == [None, None, [
        "special_materials is no longer read; call it special_tiles",
        "tile_images is no longer read; call it tiles"]]
    *words, mistakes = fields(data, "misspelt", "drawtype", "paramtype2", "mistakes")
    assert words == ["normal", "none"] and len(mistakes) == 2
    assert fields(data, "four", "paramtype2") == ["4dir" if version_of(data) >= (5, 7) else "none"]
    assert fields(data, "seven", "tiles") == [list("123456")]
    assert bool(*fields(data, "moving", "inventory_image")) == (version_of(data) >= (5, 15))


def test_a_gap_in_the_tiles(data):
    tiles, (mistake,) = fields(data, "gap", "tiles", "mistakes")
    assert "tiles[2] is nil" in mistake
    if version_of(data) <= (5, 6):
        assert tiles == ["a.png", "c.png"]
    elif version_of(data) >= (5, 18):
        assert tiles == ["a.png"]


def test_aliases_and_a_late_entity(data):
    assert data["aliases"] == {"other:name": "m:stone"}
    assert data["entities"]["m:late"]["mod"] == "m"


@pytest.mark.parametrize("folder, game_id", [("my game", "my game"), ("quest_game", "quest")])
def test_mods_see_the_games_own_id(tmp_path, folder, game_id):
    data = scanned(make_game(tmp_path / folder, m="""core.register_tool("m:id",
        {wield_image = core.get_game_info and core.get_game_info().id})"""), since=(5, 7))
    assert (data["id"], data["title"]) == (game_id, "Test")
    assert data["items"]["m:id"]["wield_image"] == game_id


REUSES = """local tiles = {"a.png"}
core.register_node(core.get_current_modname() .. ":n", {tiles = tiles})
tiles[1] = "b.png"
"""


def test_the_probe_goes_before_every_mod(tmp_path):
    game = make_game(tmp_path / "game", z="")
    write(game / "game.conf", "first_mod = first\r\n")
    write(game / "mods/pack/modpack.conf", "")
    first = add_mod(game / "mods/pack", "first", 'dofile(core.get_modpath("first") .. "/more.lua")')
    write(first / "more.lua", REUSES)
    add_mod(tmp_path / "mods", "late", REUSES).rename(tmp_path / "mods/é")
    data = scanned(game, "--mods", tmp_path / "mods")
    assert [data["items"][name]["tiles"] for name in ("first:n", "late:n")] == [["a.png"]] * 2
    assert {"name": "first", "path": str(first)} in data["mods"]
    assert data["mods"][0]["name"] == "first" or version_of(data) < (5, 10)


def test_an_error_in_the_first_mod_names_its_own_line(tmp_path):
    game = make_game(tmp_path / "game", m="\nerror('oops')")
    write(game / "game.conf", "first_mod = m\n")
    said = lumat("scan", game, *SERVER, "-o", tmp_path / "game.json", code=1).stderr
    assert f"{game}/mods/m/init.lua:2: oops" in said


@pytest.mark.parametrize("needed", ["a", "z"])
@pytest.mark.parametrize("is_added", [False, True])
def test_an_order_is_found_for_an_undeclared_dependency(tmp_path, needed, is_added):
    """The engine's own order suits one of the two names, and not the other."""
    game = make_game(tmp_path / "game", base="")
    mods = tmp_path / "mods" if is_added else game / "mods"
    add_mod(mods, needed, f"{needed} = {{}} secret = {{}}", depends="base")
    add_mod(mods, "named", f"{needed}.x = 1", depends="base")
    hidden = add_mod(mods, "hidden", "secret.x = 1")
    write(hidden / "mod.conf", "name = hidden")
    write(hidden / "depends.txt", "base\nabsent?\n")
    add_mod(mods, "child", depends="hidden")
    before = {path: path.read_bytes() for path in mods.rglob("*.*")}
    lines = json_lines(lumat("scan", game, *SERVER, *(["--mods", mods] if is_added else []),
                             "--json", "-o", tmp_path / "game.json"))
    order = json.loads((tmp_path / "game.json").read_text())["mods"]
    assert [mod["name"] for mod in order][:2] == ["base", needed]
    assert all(mod["path"] == str(mods / mod["name"]) for mod in order[1:])
    warned = {line["file"]: line["message"] for line in lines
              if line.get("code") == "undeclared-dependency"}
    assert warned.keys() == ({str(mods / "named"), str(hidden)} if needed == "a" else set())
    assert needed == "z" or "after a," in warned[str(mods / "named")]
    assert {path: path.read_bytes() for path in mods.rglob("*.*")} == before


def test_media_added_at_start_up_is_kept_and_leaves_no_file(tmp_path, monkeypatch):
    game = make_game(tmp_path / "game", m="""
        if core.features.dynamic_add_media_startup then
            local path = core.get_worldpath() .. "/file.png"
            core.safe_file_write(path, core.encode_png(1, 1, {0xFF0000C8}))
            assert(core.dynamic_add_media({filepath = path}))
            assert(core.dynamic_add_media(
                {filename = "data.png", filedata = core.encode_png(1, 1, {0xFFC80000})}))
        end""")
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    scanned(game, since=(5, 9))
    assert list((tmp_path / "scratch").iterdir()) == []
    for name, colour in (("data", RED), ("file", BLUE)):
        lumat("bake", f"{name}.png", "--game", tmp_path / "game.json", "-o", tmp_path / "out/x")
        assert colours(load(tmp_path / "out/x.png")) == {colour}


@pytest.mark.parametrize("variable, user", [("HOME", ".minetest"), ("LUANTI_USER_PATH", ".")])
def test_the_users_server_pack_wins_but_overrides_nothing(tmp_path, monkeypatch, variable, user):
    if SERVER and b"RUN_IN_PLACE=1" in subprocess.check_output([SERVER[1], "--version"]):
        pytest.skip("this server keeps the user's files beside its program")
    game = make_game(tmp_path / "game", m='core.register_node("m:n", {tiles = {"a.png"}})')
    save(game / "textures/a.png", solid(RED))
    pack = save(tmp_path / "mine" / user / "textures/server/a.png", solid(BLUE)).parent
    write(pack / "override.txt", "m:n all b.png")
    monkeypatch.setenv(variable, str(tmp_path / "mine"))
    assert scanned(game)["items"]["m:n"]["tiles"] == ["a.png"]
    lumat("bake", "a.png", "--game", tmp_path / "game.json", "-o", tmp_path / "out/x")
    assert colours(load(tmp_path / "out/x.png")) == {BLUE}


def test_the_old_field_image_outranks_name(tmp_path):
    game = make_game(tmp_path / "game", m="""
        core.register_node("m:a", {tiles = {{name = "new.png", image = "old.png"}}})""")
    assert scanned(game)["items"]["m:a"]["tiles"] == ["old.png"]


def test_a_mod_that_registers_anothers_definition_again_does_not_own_it(tmp_path):
    game = make_game(tmp_path / "game", mobs="""
        core.register_entity("mobs:cow", {}) core.register_entity("mobs:pig", {})""", void="""
        core.register_on_mods_loaded(function()
            core.register_entity(":mobs:cow", core.registered_entities["mobs:cow"])
            core.register_entity(":mobs:pig", {})
        end)""")
    entities = scanned(game)["entities"]
    assert (entities["mobs:cow"]["mod"], entities["mobs:pig"]["mod"]) == ("mobs", "void")


def refusal(game):
    return lumat("scan", game, *SERVER, "-o", game.parent / "game.json", code=1).stderr


def test_only_the_mods_that_are_absent_are_named(tmp_path):
    game = make_game(tmp_path / "game")
    add_mod(game / "mods", "needy", depends="absent")
    add_mod(game / "mods", "waiting", depends="needy")
    write(game / "mods/old/init.lua", "")
    write(game / "mods/old/depends.txt", "welcome?\r\ngone\r\nneedy\r\n")
    assert re.findall(r"the mod (\w+) depends on (\w+), which", refusal(game)) == [
        ("needy", "absent"), ("old", "gone")]


def test_mods_that_wait_for_each_other_are_named(tmp_path):
    game = make_game(tmp_path / "game")
    add_mod(game / "mods", "hen", depends="egg")
    add_mod(game / "mods", "egg", depends="hen")
    assert {"hen", "egg"} <= set(re.findall(r"\w+", refusal(game)))


def test_a_game_that_calls_what_the_server_lacks_is_told_its_version(tmp_path):
    engine = scanned(make_game(tmp_path / "plain"))["engine"]
    message = refusal(make_game(tmp_path / "game", m="core.from_the_future()"))
    assert f"the server is {engine}, and the game may need a newer one" in message
    assert "newer" not in refusal(make_game(tmp_path / "game", m="error('a slip')"))


def test_within_the_game_only_a_scan_is_replaced(tmp_path):
    game = make_game(tmp_path / "game")
    added = add_mod(tmp_path / "mods", "extra")
    for folder in (game, added):
        theirs = write(folder / "data.json", "[1]")
        lumat("scan", game, *SERVER, "--mods", added, "-o", theirs, code=1)
        assert theirs.read_text() == "[1]"
    assert scan(game, game / "data.json", *SERVER, "--force")["format"] == "lumat-game"
    assert scan(game, game / "data.json", *SERVER)["format"] == "lumat-game"
