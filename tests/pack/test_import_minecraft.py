"""What Minecraft's two editions and OptiFine say beside their images."""
import numpy as np
import pytest

from support.command import json_lines, lumat
from support.images import load, solid
from support.packs import BLOCK, GREY, PLAIN, contents, write_pack, write_zip

BEDROCK = "textures/blocks/"
EMISSIVE = "assets/minecraft/optifine/emissive.properties"


def run(tmp_path, files, *options, code=0):
    return json_lines(lumat("import", write_pack(tmp_path / "in", files), "-o", tmp_path / "out",
                            "--keep-names", "--json", *options, code=code))


def said(lines, code):
    return [line for line in lines if line["code"] == code]


def strip(*reds, size=2):
    return np.vstack([solid((red, 90, 90, 255), size) for red in reds])


def frames(tmp_path, name, channel=0):
    image = load(tmp_path / "out" / name)
    return image[::image.shape[1], 0, channel].tolist()


def texture_set(**layers):
    return {"format_version": "1.21.30", "minecraft:texture_set": layers}


def overlays(pack, *entries):
    return {"pack": pack, "overlays": {"entries": [{"directory": d, **f} for d, f in entries]}}


@pytest.mark.parametrize("prefix", ["", "download/"])
@pytest.mark.parametrize("pack, late, red", [
    ({"pack_format": 34}, {"formats": [34, 99]}, 30),
    ({"pack_format": 34}, {"formats": 34}, 30),
    ({"pack_format": 34}, {"formats": {"min_inclusive": 20, "max_inclusive": 40}}, 30),
    ({"pack_format": 34}, {"formats": [35, 99]}, 20),
    ({"min_format": 65, "max_format": [69, 1]}, {"min_format": [69, 0], "max_format": 70}, 30),
    ({"min_format": 65, "max_format": 69}, {"min_format": 65, "max_format": 68}, 20)])
def test_last_overlay_that_applies_wins(tmp_path, prefix, pack, late, red):
    files = {"pack.mcmeta": overlays(pack, ("older", {"formats": [18, 99]}), ("a_late", late)),
             "backup/" + BLOCK + "old.png": strip(1),
             **{folder + BLOCK + "tuff.png": strip(value) for folder, value in {
                 "": 5, "backup/": 10, "older/": 20, "a_late/": 30}.items()}}
    lines = run(tmp_path, {prefix + name: content for name, content in files.items()})
    assert frames(tmp_path, "tuff.png") == [red] and not (tmp_path / "out/old.png").exists()
    assert all("overlays" in line["message"] for line in said(lines, "not-used"))
    assert len(said(lines, "not-used")) == 2


def test_overlay_has_its_own_animation_or_none(tmp_path):
    backwards = {"animation": {"frames": [1, 0]}}
    run(tmp_path, {"pack.mcmeta": overlays({"pack_format": 9}, ("new", {"formats": 9})),
                   BLOCK + "a.png": strip(1, 2), "new/" + BLOCK + "a.png.mcmeta": backwards,
                   BLOCK + "b.png.mcmeta": backwards, "new/" + BLOCK + "b.png": strip(3, 4)})
    assert (frames(tmp_path, "a.png"), frames(tmp_path, "b.png")) == ([2, 1], [3, 4])


@pytest.mark.parametrize("folder", ["new", "_new"])
def test_settings_come_from_the_overlay_that_applies(tmp_path, folder):
    run(tmp_path, {"pack.mcmeta": overlays({"pack_format": 9}, (folder, {"formats": 9})),
                   BLOCK + "a.png": strip(1), f"{folder}/{BLOCK}a_glow.png": strip(200),
                   EMISSIVE: "suffix.emissive=_e", "backup/" + EMISSIVE: "suffix.emissive=_x",
                   f"{folder}/{EMISSIVE}": "suffix.emissive=_glow"})
    assert frames(tmp_path, "a.png") == [200]


@pytest.mark.parametrize("description", [[1], {"animation": True}, {"animation": {"frames": 2}}])
def test_mcmeta_of_the_wrong_form_is_said(tmp_path, description):
    lines = run(tmp_path, {BLOCK + "a.png": strip(1, 2), BLOCK + "a.png.mcmeta": description},
                code=1)
    assert said(lines, "bad-animation") and frames(tmp_path, "a.png") == [1, 2]


def test_broken_pack_mcmeta_is_said(tmp_path):
    lines = run(tmp_path, {"pack.mcmeta": '{"pack": {', BLOCK + "a.png": strip(1)})
    assert [(line["file"], line["severity"]) for line in lines[:-1]] == [("pack.mcmeta", "warning")]


def test_interpolation_blends_each_plane_by_its_kind(tmp_path):
    run(tmp_path, {BLOCK + "a.png": strip(0, 100),
                   BLOCK + "a_s.png": np.vstack([solid((0, 10, 0, 255)), solid((40, 255, 0, 200))]),
                   BLOCK + "a.png.mcmeta": {"animation": {"frametime": 10, "interpolate": True}}})
    assert frames(tmp_path, "a.png") == [0, 25, 50, 75, 100, 75, 50, 25]
    assert frames(tmp_path, "a_s.png", 1) == [10, 10, 255, 255, 255, 255, 10, 10]
    assert frames(tmp_path, "a_s.png", 3) == [255, 50, 100, 150, 200, 150, 100, 50]


def test_times_with_no_common_measure_keep_their_shares(tmp_path):
    lines = run(tmp_path, {BLOCK + "a.png": strip(1, 2), BLOCK + "a.png.mcmeta": {"animation": {
        "frames": [{"index": 0, "time": 3001}, {"index": 1, "time": 1000}]}}})
    played = frames(tmp_path, "a.png")
    assert (played.count(1), played.count(2)) == (193, 63) and "roughly" in lines[0]["message"]


@pytest.mark.parametrize("root", ["", "packs/rp/"])
def test_flipbook_orders_every_plane(tmp_path, root):
    files = {BEDROCK + "lamp.png": strip(10, 20, 30),
             BEDROCK + "lamp_mer.png": np.vstack([solid((0, 0, r, 255)) for r in (50, 100, 150)]),
             BEDROCK + "lamp.texture_set.json": texture_set(
                 color="lamp", metalness_emissive_roughness="lamp_mer"),
             BEDROCK + "plain.png": strip(0, 100),
             "textures/flipbook_textures.json": [
                 {"flipbook_texture": BEDROCK + "lamp", "ticks_per_frame": 5,
                  "frames": [2, 0, 1, 0]},
                 {"flipbook_texture": BEDROCK + "plain", "ticks_per_frame": 2,
                  "blend_frames": True}]}
    run(tmp_path, {root + name: content for name, content in files.items()})
    assert frames(tmp_path, "lamp.png") == [30, 10, 20, 10]
    assert frames(tmp_path, "lamp_s.png") == [105, 205, 155, 205]
    assert frames(tmp_path, "plain.png") == [0, 50, 100, 50]


@pytest.mark.parametrize("count, played", [(2, [1, 2]), (3, [1, 2, 3]), (5, [1, 2, 3])])
def test_flipbook_may_count_its_frames(tmp_path, count, played):
    lines = run(tmp_path, {BEDROCK + "a.png": strip(1, 2, 3), "textures/flipbook_textures.json": [
        {"flipbook_texture": BEDROCK + "a", "frames": count}]})
    assert frames(tmp_path, "a.png") == played and bool(said(lines, "bad-animation")) == (count > 3)


@pytest.mark.parametrize("settings", [{}, {EMISSIVE: "suffix.emissive=_e"}])
def test_letters_of_a_whole_pack_are_no_companions(tmp_path, settings):
    letters = {f"sga_{letter}.png": solid((200, 200, 200, 255)) for letter in "emnsw"}
    lines = run(tmp_path, {**{BLOCK + name: image for name, image in letters.items()}, **settings})
    assert set(contents(tmp_path / "out")) == {*letters, "texture_pack.conf"} and len(lines) == 1


def test_bedrock_pack_with_no_texture_set_has_no_loose_maps(tmp_path):
    blue = solid((128, 128, 255, 255))
    lines = run(tmp_path, {"manifest.json": {"header": {"description": "pack.description"}},
                           "textures/ui/cell_normal.png": blue, BEDROCK + "rail_normal.png": blue,
                           BEDROCK + "a.png": strip(1), BEDROCK + "a.tga": strip(2)})
    assert not said(lines, "unknown-map")
    files = contents(tmp_path / "out")
    assert "cell_normal.png" in files and frames(tmp_path, "a.png") == [2]
    assert b"pack.description" not in files["texture_pack.conf"]


def test_flipbook_may_name_a_sets_colour_or_nothing(tmp_path):
    lines = run(tmp_path, {
        BEDROCK + "c.png": strip(1, 2), BEDROCK + "a.texture_set.json": texture_set(color="c"),
        "textures/flipbook_textures.json": [
            {"flipbook_texture": BEDROCK + name, "frames": [1, 0], "ticks_per_frame": 2,
             "blend_frames": "false"} for name in ("c", "gone")]})
    assert frames(tmp_path, "a.png") == [2, 1]
    assert "gone" in said(lines, "not-followed")[0]["message"]


def test_misspelt_layer_and_the_map_that_it_strands_are_said(tmp_path):
    layers = texture_set(color="a", metallness_emissive_roughness="a_mer")
    lines = run(tmp_path, {"a.png": strip(1), "a_mer.png": strip(2), "a.texture_set.json": layers})
    assert "metallness" in said(lines, "bad-texture-set")[0]["message"]
    assert [line["file"] for line in said(lines, "unknown-map")] == ["a_mer.png"]


def test_mers_without_alpha_stays_metal(tmp_path):
    lines = run(tmp_path, {"a.png": solid(GREY), "m.png": solid((255, 0, 60, 255))[..., :3],
                           "a.texture_set.json": texture_set(
                               color="a", metalness_emissive_roughness_subsurface="m")})
    assert tuple(load(tmp_path / "out/a_s.png")[0, 0]) == (195, 255, 0, 255)
    assert [line["file"] for line in said(lines, "bad-texture-set")] == ["m.png"]


def test_colour_that_a_set_borrows_or_fails_with_stays_a_texture(tmp_path):
    run(tmp_path, {"dirt.png": strip(1), "mud.texture_set.json": texture_set(color="dirt"),
                   "ice.png": strip(2),
                   "ice.texture_set.json": texture_set(color="ice", normal="gone")}, code=1)
    assert [frames(tmp_path, name + ".png") for name in ("dirt", "mud", "ice")] == [[1], [1], [2]]


@pytest.mark.parametrize("height", [128, 128.0, [128], "#80"])
def test_uniform_heightmap(tmp_path, height):
    run(tmp_path,
        {"a.png": strip(1), "a.texture_set.json": texture_set(color="a", heightmap=height)})
    assert (load(tmp_path / "out/a_n.png") == (128, 128, 255, 128)).all()


def test_texture_set_may_end_in_a_comment(tmp_path):
    run(tmp_path, {"a.texture_set.json":
                   '// start\n{"minecraft:texture_set": {"color": [1, 2, 3, 255]}}\n// end'})
    assert frames(tmp_path, "a.png") == [1]


def test_bedrock_manifest_describes_the_pack_and_its_subpacks_are_said(tmp_path):
    lines = run(tmp_path, {"manifest.json": {"header": {"description": "Shiny"}, "subpacks": []},
                           BEDROCK + "a.png": strip(1),
                           "subpacks/hd/" + BEDROCK + "a.png": strip(2)})
    files = contents(tmp_path / "out")
    assert set(files) == {"a.png", "texture_pack.conf"} and b"Shiny" in files["texture_pack.conf"]
    assert said(lines, "not-followed") and "subpack" in said(lines, "not-used")[0]["message"]


@pytest.mark.parametrize("settings, suffix", [
    ({EMISSIVE: "suffix.emissive=_e\n"}, "_e"), ({}, "_e"),
    ({EMISSIVE: "\ufeff# glow\r\nsuffix.emissive = _glow\r\n"}, "_glow")])
def test_optifine_glow_is_painted_and_emitted(tmp_path, settings, suffix):
    glow = np.hstack([solid((255, 200, 60, 255), 1, 2), solid((9, 9, 9, 0), 1, 2)])
    run(tmp_path, {BLOCK + "a.png": solid(GREY), BLOCK + f"a{suffix}.png": glow,
                   BLOCK + "a_s.png": solid(PLAIN), **settings})
    assert set(contents(tmp_path / "out")) == {"a.png", "a_s.png", "texture_pack.conf"}
    assert load(tmp_path / "out/a.png")[0].tolist() == [[255, 200, 60, 255], list(GREY)]
    assert load(tmp_path / "out/a_s.png")[0].tolist() == [[60, 10, 0, 254], list(PLAIN)]


def test_glow_follows_the_frames(tmp_path):
    run(tmp_path, {BLOCK + "a.png": strip(1, 2), BLOCK + "a_s.png": solid(PLAIN),
                   BLOCK + "a_e.png": np.vstack([solid(0), solid((200, 0, 0, 255))]),
                   BLOCK + "a.png.mcmeta": {"animation": {"frames": [1, 0, 0]}}})
    assert frames(tmp_path, "a.png") == [200, 1, 1]
    assert frames(tmp_path, "a_s.png", 3) == [254, 255, 255]


def test_still_takes_on_the_frames_and_detail_of_its_glow(tmp_path):
    glow = np.vstack([solid(0, 4), solid(0, 4)])
    glow[4, 0] = 200, 0, 0, 255
    run(tmp_path, {BLOCK + "a.png": strip(1), BLOCK + "a_e.png": glow,
                   BLOCK + "a_e.png.mcmeta": {"animation": {}}})
    assert frames(tmp_path, "a.png") == [1, 200] and frames(tmp_path, "a_s.png", 3) == [255, 254]
    assert load(tmp_path / "out/a.png")[4, :, 0].tolist() == [200, 1, 1, 1]


def test_own_emission_beats_a_glow_and_a_compass_has_none(tmp_path):
    lines = run(tmp_path, {BLOCK + "a.png": solid(GREY), BLOCK + "a_e.png": solid(255),
                           BLOCK + "a_s.png": solid((60, 10, 0, 99)),
                           **{f"{BLOCK}arrow{end}.png": strip(7) for end in ("", "_e", "_w")}})
    assert frames(tmp_path, "a_s.png", 3) == [99] and frames(tmp_path, "arrow_e.png") == [7]
    assert [line["file"] for line in said(lines, "not-imported")] == [BLOCK + "a_e.png"]


def test_wrapped_luanti_pack_keeps_its_own_files(tmp_path):
    own = {"override.txt": b"a:b all stone.png\n", "texture_pack.conf": b"title = T\nauthor = me\n"}
    files = contents(write_pack(tmp_path / "in", {"stone.png": strip(1), **own}))
    archive = write_zip(tmp_path / "in.zip",
                        {**{"My/" + name: data for name, data in files.items()},
                         "readme.txt": b"hi"})
    lumat("import", archive, "-o", tmp_path / "out")
    assert own.items() <= contents(tmp_path / "out").items()
    assert "override.txt" in lumat("import", archive, "--mod", "m", "-o", tmp_path / "m").stderr
