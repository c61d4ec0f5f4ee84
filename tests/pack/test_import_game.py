"""lumat import --game, and scaling by texels per node."""
import numpy as np
import pytest

from support.command import json_lines, lumat
from support.images import colours, load, noise, solid
from support.packs import (BLOCK, FLAT, GREY, PLAIN, bumps, codes, contents, findings, inverted,
                           write_pack)

ENTITY, GUI = BLOCK.replace("block", "entity"), BLOCK.replace("block", "gui")
HEADER = "Source path,Source file,Target file,xs,ys,xl,yl,xt,yt,Blacklisted?\n"
STRIP = {"type": "vertical_frames", "aspect_w": 16, "aspect_h": 16, "length": 2}
ANIMATED = {BLOCK + "x.png.mcmeta": {"animation": {}}}


def scan(tmp_path, nodes, media, table=None, entities=None):
    """Every texture is the mod m's. Unless a table is given, x.png becomes a.png."""
    write_pack(tmp_path / "game", {
        "tools/Conversion_Table.csv": HEADER + (table or f"/{BLOCK},x.png,a.png,,,,,,,\n"),
        **{"mods/m/textures/" + name: image for name, image in media.items()}})
    return write_pack(tmp_path, {"game.json": {
        "format": "lumat-game", "version": 1, "game": "game",
        "media": [{"path": "game/mods/m/textures", "mod": "m"}], "entities": entities or {},
        "items": {f"m:n{i}": {"type": "node", "mod": "m", **node} for i, node in enumerate(nodes)}
    }}) / "game.json"


def run(tmp_path, files, *options):
    game = ["--game", tmp_path / "game.json"] if (tmp_path / "game.json").exists() else []
    return json_lines(lumat("import", write_pack(tmp_path / "in", files), *game, "--from", "labpbr",
                            "-o", tmp_path / "out", "--json", *options))


def fit(tmp_path, tile, original, files, **node):
    """Whatever the game does with a.png, the result must pass its check."""
    game = scan(tmp_path, [{"tiles": [tile], **node}],
                {"a.png": original, "b.png": solid(GREY, 16)})
    lines = run(tmp_path, files)
    assert [line for line in findings(tmp_path / "out", "--game", game)
            if line["severity"] != "note"] == []
    return lines


def strip(*reds, size=4):
    return np.vstack([solid((red, 128, 255, 255), size) for red in reds])


def size_of(tmp_path, name):
    return load(tmp_path / "out" / name).shape[1::-1]


def frames(tmp_path, name="a.png"):
    image = load(tmp_path / "out" / name)
    return image[::image.shape[1], 0, 0].tolist()


@pytest.mark.parametrize("tile, height, expected", [
    ("a.png", 16, [127]), ("b.png^a.png", 16, [127]),
    ({"name": "a.png", "animation": STRIP}, 32, [127, 128, 129]),
    ("a.png^[verticalframe:6:2", 96, [127, 127, 128, 128, 129, 129])])
def test_frames_are_those_that_the_definition_expects(tmp_path, tile, height, expected):
    fit(tmp_path, tile, solid(GREY, 16, height), {
        BLOCK + "x.png": strip(127, 128, 129), BLOCK + "x_n.png": strip(127, 128, 129), **ANIMATED})
    assert frames(tmp_path) == frames(tmp_path, "a_n.png") == expected


def test_sheet_gets_its_grid(tmp_path):
    sheet = {"type": "sheet_2d", "frames_w": 2, "frames_h": 2, "frame_length": 1}
    fit(tmp_path, {"name": "a.png", "animation": sheet}, solid(GREY, 32),
        {BLOCK + "x.png": strip(1, 2, 3, 4), **ANIMATED})
    assert load(tmp_path / "out/a.png")[::4, ::4, 0].tolist() == [[1, 2], [3, 4]]


def test_frames_take_the_aspect_of_the_definition(tmp_path):
    fit(tmp_path, {"name": "a.png", "animation": {**STRIP, "aspect_h": 32}}, solid(GREY, 16, 64),
        {BLOCK + "x.png": strip(1, 2, 3), **ANIMATED})
    assert frames(tmp_path) == [1, 1, 2, 2, 3, 3]


def test_companions_alone_fit_the_games_albedo(tmp_path):
    lines = fit(tmp_path, {"name": "a.png", "animation": STRIP}, solid(GREY, 16, 32), {
        BLOCK + "x_n.png": strip(126, 127, 128, 129, size=24), BLOCK + "y_n.png": solid(FLAT)})
    assert frames(tmp_path, "a_n.png") == [126, 128] and size_of(tmp_path, "a_n.png") == (32, 64)
    assert [line["file"] for line in lines if line["code"] == "not-used"] == [BLOCK + "y_n.png"]


def test_minetest_games_still_names_get_one_frame_with_no_scan(tmp_path):
    run(tmp_path, {BLOCK + name + end: content for name in ("iron_ore", "lava_still")
                   for end, content in ((".png", strip(1, 2)), (".png.mcmeta", {"animation": {}}))})
    assert frames(tmp_path, "default_mineral_iron.png") == [1]
    assert frames(tmp_path, "default_lava_source_animated.png") == [1, 2]


@pytest.mark.parametrize("tile, node, source, colour", [
    ("a.png", {}, (255, 255, 255, 255), (0x77, 0xAB, 0x2F, 255)),
    ({"name": "a.png", "color": "#ffffffff"}, {"color": "#00ff00ff"}, (255, 255, 255, 255),
     (0x77, 0xAB, 0x2F, 255)),
    ("a.png", {}, (200, 90, 160, 255), None), ("a.png^[multiply:green", {}, (9, 9, 9, 255), None),
    ("a.png", {"color": "#00ff00ff"}, (99, 99, 99, 255), None),
    ("a.png", {"palette": "b.png", "paramtype2": "color"}, (99, 99, 99, 255), None)])
def test_grey_foliage_is_tinted_once(tmp_path, tile, node, source, colour):
    scan(tmp_path, [{"tiles": [tile], **node}, {"tiles": ["b.png"]}],
         {"a.png": solid(GREY), "b.png": solid(GREY)},
         f"/{BLOCK},oak_leaves.png,a.png,,,,,,,\n/{BLOCK},stone.png,b.png,,,,,,,\n")
    run(tmp_path, {BLOCK + "oak_leaves.png": solid(source), BLOCK + "stone.png": solid(source)})
    assert colours(load(tmp_path / "out/a.png")) == {colour or source}
    assert colours(load(tmp_path / "out/b.png")) == {source}


@pytest.mark.parametrize("tile, side", [
    ("[combine:32x32:0,0=b.png:8,8=a.png", 16), ("a.png^[fill:4x4:2,2:red", 16),
    (r"[combine:32x32:0,0=b.png:8,8=a.png\^[resize\:16x16", 64), ("a.png^[sheet:2x2:1,0", 64),
    ("b.png^a.png", 64), ("a.png^(b.png^[multiply:red)", 16), ("b.png^(a.png^[multiply:red)", 16),
    ("(a.png^[multiply:red)^b.png", 64)])
def test_pixel_offsets_hold_a_texture_to_its_size(tmp_path, tile, side):
    fit(tmp_path, tile, solid(GREY, 16), {BLOCK + "x.png": noise(1, 64),
                                          BLOCK + "x_n.png": solid(FLAT, 64)})
    assert size_of(tmp_path, "a.png") == size_of(tmp_path, "a_n.png") == (side, side)


@pytest.mark.parametrize("other_tile, b_side, sides", [
    ("b.png", 64, [64, 64]), ("b.png", 32, [16, 16]), ("b.png", 16, [16, 16]),
    ("[combine:32x32:8,8=b.png", 64, [16, 16])])
def test_group_and_its_base_stay_fine_only_together(tmp_path, other_tile, b_side, sides):
    game = scan(tmp_path, [{"tiles": ["a.png^(b.png^[multiply:red)", other_tile]}],
                dict.fromkeys(["a.png", "b.png"], solid(GREY, 16)))
    run(tmp_path, {BLOCK + "a.png": noise(1, 64), BLOCK + "b.png": noise(2, b_side)})
    assert [size_of(tmp_path, name)[0] for name in ("a.png", "b.png")] == sides
    assert "partial-layer" not in codes(findings(tmp_path / "out", "--game", game))


def test_faults_are_repaired_where_that_is_safe_and_else_counted(tmp_path):
    scan(tmp_path, [{"tiles": ["a.png"]}], {"a.png": solid(GREY)})
    lines = run(tmp_path, {BLOCK + "x.png": solid(GREY), BLOCK + "x_s.png": solid((9, 248, 0, 255)),
                           BLOCK + "x_n.png": solid((160, 128, 255, 255))})
    assert colours(load(tmp_path / "out/a_s.png")) == {(9, 255, 0, 255)}
    faults = {line["code"]: line["message"].split(":")[0] for line in lines}
    assert (faults["repaired"], faults["not-repaired"]) == ("unnamed-metal", "normal-biased")


@pytest.mark.parametrize("root", ["textures/", "assets/minecraft/textures/"])
@pytest.mark.parametrize("former, present", [
    ("blocks/wool_colored_silver", "block/light_gray_wool"),
    ("blocks/log_big_oak_top", "block/dark_oak_log_top"), ("items/gold_ingot", "item/gold_ingot"),
    ("blocks/coral_fan_blue_dead", "block/dead_tube_coral_fan"),
    ("items/melon", "item/melon_slice"),
    ("blocks/deepslate/cobbled_deepslate", "block/cobbled_deepslate")])
def test_former_names_find_their_rows(tmp_path, root, former, present):
    scan(tmp_path, [{"tiles": ["a.png"]}], {"a.png": solid(GREY)},
         "/assets/minecraft/textures/%s,%s.png,a.png,,,,,,,\n" % tuple(present.split("/")))
    run(tmp_path, {"manifest.json": {"header": {}}, f"{root}{former}.png": strip(7)})
    assert frames(tmp_path) == [7]


def test_bedrock_gives_the_art_that_it_uses_but_not_its_skins(tmp_path):
    scan(tmp_path, [{"tiles": ["a.png^[multiply:blue"]}],
         dict.fromkeys(["a.png", "b.png"], solid(GREY)),
         f"/{BLOCK},water_still.png,a.png,,,,,,,\n/{ENTITY},pig.png,b.png,,,,,,,\n")
    run(tmp_path, {"manifest.json": {"header": {}}, "textures/entity/pig.png": strip(3),
                   "textures/blocks/water_still.png": strip(1),
                   "textures/blocks/water_still_grey.png": strip(2)}, "--only-used")
    assert frames(tmp_path) == [2] and not (tmp_path / "out/b.png").exists()


def test_menu_art_does_not_take_a_games_name_by_chance(tmp_path):
    scan(tmp_path, [], {"player.png": solid(GREY)})
    run(tmp_path, {GUI + "player.png": strip(1)})
    assert set(contents(tmp_path / "out")) == {"gui_player.png", "texture_pack.conf"}


def test_art_that_would_not_fit_a_model_is_left_out(tmp_path):
    lines = fit(tmp_path, "a.png", solid(GREY, 64, 32), {BLOCK + "x.png": noise(1, 64),
                                                         BLOCK + "b.png": noise(2, 4)},
                drawtype="mesh")
    assert not (tmp_path / "out/a.png").exists() and "shape-differs" in codes(lines)


def test_safe_repairs_are_made_and_glow_stays_under_its_overlay(tmp_path):
    files = {BLOCK + "x.png": solid(GREY, 32), BLOCK + "x_n.png": inverted(bumps(), 1),
             BLOCK + "x_s.png": solid((60, 10, 0, 200), 32)}
    lines = fit(tmp_path, "a.png^b.png", solid(GREY), files)
    assert {"repaired", "overlay-dressed"} <= codes(lines)
    assert (load(tmp_path / "out/a_n.png") == bumps()).all()
    run(tmp_path, {}, "--no-fix")
    assert (load(tmp_path / "out/a_n.png") == inverted(bumps(), 1)).all()


@pytest.mark.parametrize("scale", [1, 2])
def test_games_table_crops_at_the_packs_resolution(tmp_path, scale):
    scan(tmp_path, [{"tiles": ["a.png"]}], {"a.png": solid(GREY, 16), "no.png": solid(GREY, 4)},
         f"/{ENTITY},chest.png,a.png,32,0,8,16,0,0,\n/{ENTITY},chest.png,a.png,0,16,8,16,8,0,\n"
         f"/{ENTITY},chest.png,no.png,0,0,4,4,0,0,y\n")
    chest = noise(1, 64 * scale)
    run(tmp_path, {ENTITY + "chest.png": chest, ENTITY + "chest_s.png": solid(PLAIN, 64 * scale),
                   BLOCK + "z.png": solid(GREY, 16 * scale)}, "--only-used")
    assert set(contents(tmp_path / "out")) == {"a.png", "a_s.png", "texture_pack.conf"}
    assert np.array_equal(load(tmp_path / "out/a.png"), np.hstack([
        chest[:16 * scale, 32 * scale:40 * scale], chest[16 * scale:32 * scale, :8 * scale]]))


def test_names_come_from_each_table_in_turn_and_coverage_is_counted(tmp_path):
    names = ["a.png", "default_cobble.png", "m_tuff.png", "own.png", "spare.png"]
    scan(tmp_path, [{"tiles": names}], dict.fromkeys([*names, "hud.png"], solid(GREY)))
    write_pack(tmp_path, {"names.csv": "mine.png,own.png"})
    files = {f"{BLOCK}{name}.png": strip(i) for i, name in enumerate(
        ["x", "cobblestone", "tuff", "mine", "hud", "stone"])}
    summary = run(tmp_path, files, "--only-used", "--names", tmp_path / "names.csv")[-1]
    assert [frames(tmp_path, name) for name in [*names[:4], "hud.png"]] == [[i] for i in range(5)]
    keys = "node_textures_given", "node_textures", "used", "left_out"
    assert [summary[key] for key in keys] == [4, 5, 5, 1]


def test_mod_depends_on_the_games_mods(tmp_path):
    scan(tmp_path, [{"tiles": ["a.png"]}], {"a.png": solid(GREY)})
    run(tmp_path, {BLOCK + "x.png": solid(GREY)}, "--mod", "fine")
    assert "\noptional_depends = m\n" in (tmp_path / "out/mod.conf").read_text()


def test_report_is_a_screenful_that_starts_with_coverage(tmp_path):
    game = scan(tmp_path, [{"tiles": ["a.png"]}], {"a.png": solid(GREY)})
    pack = write_pack(tmp_path / "in",
                      {f"{BLOCK}{name}.png": solid(GREY) for name in ["x", *range(99)]})
    report = lumat("import", pack, "--game", game, "-o", tmp_path / "out").stderr.splitlines()
    assert len(report) < 10 and "1 of the 1 textures" in report[0]


MIXED = {BLOCK + "a.png": solid(GREY, 64), BLOCK + "b.png": solid(GREY, 64),
         BLOCK + "fine.png": solid(GREY, 128), ENTITY + "pig.png": solid(GREY, 256, 128),
         ENTITY + "pig_n.png": solid(FLAT, 256, 128), ENTITY + "plain.png": solid(GREY, 64, 32),
         GUI + "icons.png": solid(GREY, 1024)}


def test_texels_per_node_keeps_skins_in_proportion(tmp_path):
    assert "skin-shrunk" not in codes(run(tmp_path, MIXED, "--texels-per-node", 16))
    sizes = {path.stem: size_of(tmp_path, path.name) for path in (tmp_path / "out").glob("*.png")}
    assert sizes == {
        "a": (16, 16), "b": (16, 16), "fine": (16, 16), "pig": (64, 32), "pig_n": (64, 32),
        "plain": (64, 32), "icons": (256, 256)}


def test_size_warns_of_each_skin_that_it_shrinks(tmp_path):
    lines = run(tmp_path, MIXED, "--size", 16)
    assert size_of(tmp_path, "pig.png") == (16, 8)
    assert {line["file"] for line in lines if line["code"] == "skin-shrunk"} == {
        ENTITY + "pig.png", ENTITY + "plain.png", GUI + "icons.png"}


@pytest.mark.parametrize("options", [["--only-used"], ["--size", 8, "--texels-per-node", 8]])
def test_wrong_calls(tmp_path, options):
    lumat("import", "in", "-o", "out", *options, code=2, cwd=tmp_path)
