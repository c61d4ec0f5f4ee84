"""What lumat import does whatever the layout: layers, frames, names, sizes and the output."""
import io
import struct

import numpy as np
import pytest
from PIL import Image

from support.command import ROOT, json_lines, lumat
from support.images import chunk, colours, insert_chunk, load, load_planes, noise, solid
from support.packs import BLOCK, FLAT, GREY, PLAIN, codes, contents, write_pack, write_zip

ITEM = BLOCK.replace("block", "item")
VOXELIBRE = "Source path,Source file,Target file,xs,ys,xl,yl,xt,yt,Blacklisted?\n"


def run(tmp_path, files, *options, code=0):
    return json_lines(lumat("import", write_pack(tmp_path / "in", files), "-o", tmp_path / "out",
                            "--from", "labpbr", "--json", *options, code=code))


def strip(*values, size=2):
    return np.vstack([solid((value, 128, 255, 255), size) for value in values])


def frames(path):
    image = load(path)
    return image[::image.shape[1], 0, 0].tolist()


def reds(folder):
    return {path.stem: load(path)[0, 0, 0] for path in folder.glob("*.png")}


def test_every_texel_survives_and_no_colour_chunk_does(tmp_path):
    planes = {f"a{suffix}.png": noise(i, 8) for i, suffix in enumerate(("", "_n", "_s"))}
    pack = write_pack(tmp_path / "in", {BLOCK + name: texels for name, texels in planes.items()})
    for name in planes:
        insert_chunk(pack / BLOCK / name, chunk(b"gAMA", struct.pack(">I", 100000)))
    run(tmp_path, {})
    for name, texels in planes.items():
        assert (load(tmp_path / "out" / name) == texels).all()
        assert b"gAMA" not in (tmp_path / "out" / name).read_bytes()


def test_first_layer_wins_each_file(tmp_path):
    high = write_pack(tmp_path / "high", {BLOCK + "a_n.png": strip(1), BLOCK + "b.png": strip(2),
                                          "1_20/" + BLOCK + "b.png": strip(9)})
    low = write_pack(tmp_path / "low", {BLOCK + name: strip(3)
                                        for name in ("a.png", "a_n.png", "b.png", "b_s.png")})
    lumat("import", high, write_zip(tmp_path / "low.zip", contents(low)), "-o", tmp_path / "out")
    assert reds(tmp_path / "out") == {"a": 3, "a_n": 1, "b": 2, "b_s": 3}


def test_zip_as_people_make_it_and_any_thread_count_give_the_same_bytes(tmp_path):
    jpeg = io.BytesIO()
    Image.fromarray(noise(1, 16)[..., :3]).save(jpeg, "JPEG")
    run(tmp_path, {BLOCK + "a.png": jpeg.getvalue(), "LICENSE": "free",
                   **{f"{BLOCK}m{i}.png": noise(i, 4) for i in range(20)}}, "-j1")
    assert (load(tmp_path / "out/a.png") == load(jpeg)).all()
    insert_chunk(tmp_path / "in" / BLOCK / "m0.png", chunk(b"iCCP", b"a\0\0b")[:-4] + b"\0\0\0\0")
    files = {"My Pack/" + name: data for name, data in contents(tmp_path / "in").items()}
    archive = write_zip(tmp_path / "in.zip", {**files, "__MACOSX/My Pack/._a.png": b"fork"})
    lumat("import", archive, "-o", tmp_path / "zipped", "-j4")
    assert contents(tmp_path / "zipped") == contents(tmp_path / "out")


def test_frames_play_in_order_on_every_plane(tmp_path):
    order = {"animation": {"frametime": 2, "frames": [2, {"index": 0, "time": 6}, 1, 0]}}
    lines = run(tmp_path, {"a.png": strip(10, 11, 12), "a.png.mcmeta": order,
                           "a_n.png": strip(20, 21, 22, size=4),
                           "a_s.png": strip(30), "a_s.png.mcmeta": order,
                           "b.png": strip(1, 2), "b.png.mcmeta": {"animation": {}},
                           "b_n.png": strip(3, 4),
                           "b_n.png.mcmeta": {"animation": {"frames": [1, 0]}},
                           "c.png": strip(5, 6), "c.png.mcmeta": {"texture": {"blur": True}}})
    assert {path.stem: frames(path) for path in (tmp_path / "out").glob("*.png")} == {
        "a": [12, 10, 10, 10, 11, 10], "a_n": [22, 20, 20, 20, 21, 20], "a_s": [30], "b": [1, 2],
        "b_n": [4, 3], "c": [5, 6]}
    assert lines[0]["message"].startswith("6 frames in 0.60 s; their times differed")


@pytest.mark.parametrize("image, animation", [
    (np.hstack([strip(1), strip(2), strip(3), strip(4)]), {}),
    (np.hstack([strip(1, 3), strip(2, 4)]), {"width": 2, "height": 2}),
    (strip(4, 3, 2, 1), {"frames": [3, 2, 99, 1, 0]})])
def test_any_grid_becomes_a_strip(tmp_path, image, animation):
    run(tmp_path, {"a.png": image, "a.png.mcmeta": {"animation": animation}})
    assert frames(tmp_path / "out/a.png") == [1, 2, 3, 4]


@pytest.mark.parametrize("text", ["{", '{"animation": {"height": 3}}',
                                  '{"animation": {"width": 0}}',
                                  '{"animation": {"frames": ["x"]}}'])
def test_bad_animation_is_named_and_the_image_kept(tmp_path, text):
    lines = run(tmp_path, {"a.png": strip(1, 2), "a.png.mcmeta": text}, code=1)
    assert (lines[0]["code"], lines[0]["file"]) == ("bad-animation", "a.png.mcmeta")
    assert frames(tmp_path / "out/a.png") == [1, 2]


def test_strip_past_luantis_limit_is_refused(tmp_path):
    lines = run(tmp_path, {"a.png": strip(1, 2), "b.png": strip(1),
                           "a.png.mcmeta": {"animation": {"frames": [0, 1] * 6000}}}, code=1)
    assert "too-large" in codes(lines) and reds(tmp_path / "out") == {"b": 1}


PACK = {BLOCK + "stone.png": strip(1), BLOCK + "stone_n.png": strip(128),
        BLOCK + "odd.png": strip(3), ITEM + "odd.png": strip(4)}
KEPT = {"odd": 3, "item_odd": 4}


def test_game_names_by_default_and_the_rest_are_counted(tmp_path):
    summary = run(tmp_path, PACK)[-1]
    assert reds(tmp_path / "out") == {"default_stone": 1, "default_stone_n": 128, **KEPT}
    assert (summary["renamed"], summary["unmapped"]) == (1, 2)


def test_keep_names(tmp_path):
    run(tmp_path, PACK, "--keep-names")
    assert reds(tmp_path / "out") == {"stone": 1, "stone_n": 128, **KEPT}


@pytest.mark.full
def test_game_names_exist_in_the_game(real_pack):
    targets = {line.split(",")[1] for line in
               (ROOT / "src/pack/minetest_game_names.csv").read_text().split()[1:]}
    assert targets - {path.name for path in real_pack.rglob("*.png")} == set()


def with_table(tmp_path, table, code=0):
    (tmp_path / "names.csv").write_bytes(table if isinstance(table, bytes) else table.encode())
    return lumat("import", write_pack(tmp_path / "in", PACK), "--names", tmp_path / "names.csv",
                 "-o", tmp_path / "out", "--json", code=code)


@pytest.mark.parametrize("table", [
    "stone.png,rock.png", "source,target\nstone.png,rock.png\n", "stone,rock\r",
    '\ufeff"Source";"Target"\r\n"stone.png";"rock.png"\r\n;\r\n',
    "sep=;\nsource;target\nStone.PNG ; rock.png\u00a0\n",
    "Names, for my pack\n\nNote\tTarget\tSource\n\"a\n\"\"b\"\"\"\trock.png\tstone.png\n",
    "My names\n# so far, one\nblock/stone.png,rock.png,,\nstone_n.png,rock_n.png\n",
    ",,\n,stone.png,rock.png\n", "minecraft:block/stone,rock",
    VOXELIBRE + "/assets/minecraft/textures/blocks,stone.png,rock.png,,,,,,,\n"])
def test_table_as_people_save_it(tmp_path, table):
    assert not {"row-skipped", "row-unmatched"} & codes(json_lines(with_table(tmp_path, table)))
    assert reds(tmp_path / "out") == {"rock": 1, "rock_n": 128, **KEPT}


@pytest.mark.parametrize("table, words", [
    ("stone.png,rock.png".encode("utf-16"), "UTF-16"), ("stone.png rock.png", "two columns"),
    ("", "two columns"), ('a,b\n"stone.png,rock.png', "line 2 opens a quote"),
    ("1,stone.png,rock.png", "no header")])
def test_table_that_cannot_be_read_names_the_cause(tmp_path, table, words):
    assert words in with_table(tmp_path, table, code=1).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("table, severity, message", [
    ("odd.png,a.png\nstoen.png,b.png", "note", "line 2: the input has no stoen.png"),
    ("Rock.png,Stone.png", "warning",
     "line 1: the input has no rock.png, but has the target; are the columns swapped?"),
    ("stone.png,#N/A", "warning", "line 1, stone.png: its target is a spreadsheet's error")])
def test_row_that_does_nothing_is_named(tmp_path, table, severity, message):
    lines = json_lines(with_table(tmp_path, table))
    assert [(line["severity"], line["message"]) for line in lines
            if line["code"].startswith("row-")] == [(severity, message)]
    assert reds(tmp_path / "out")["stone"] == 1


def test_companions_are_found_whatever_their_case(tmp_path):
    run(tmp_path, {BLOCK + name + ".png": strip(red) for name, red in {
        "Stone": 1, "stone_n": 128, "STONE_S": 3, "arrow": 4, "arrow_N": 5, "arrow_W": 6}.items()})
    found = reds(tmp_path / "out")
    assert {name: found.pop(name) for name in list(found) if "stone" in name} == {
        "default_stone": 1, "default_stone_n": 128, "default_stone_s": 3}
    assert "arrow_n" not in found and sorted(found.values()) == [4, 5, 6]


@pytest.mark.parametrize("name, words", [
    ("notes.txt", "no textures"), ("Pack 64x.zip", "the archive that is inside"),
    ("_Pack/a.png", "start with _")])
def test_input_with_no_textures_names_the_cause(tmp_path, name, words):
    archive = write_zip(tmp_path / "in.zip", {name: b"x", "UNZIP ME.txt": b"x"})
    assert words in lumat("import", archive, "-o", tmp_path / "out", code=1).stderr
    assert not (tmp_path / "out").exists()
    [line] = json_lines(lumat("check", archive, "--json"))
    assert (line["code"], line["severity"]) == ("not-checked", "warning")
    assert words in line["message"]


def test_check_says_that_bedrock_maps_were_not_judged(tmp_path):
    pack = write_pack(tmp_path / "in", {"a.png": strip(1), "a.texture_set.json": {}})
    [line] = json_lines(lumat("check", pack, "--json"))
    assert (line["code"], line["severity"]) == ("not-checked", "note")


@pytest.mark.parametrize("name, words", [
    ("a.zip", "incomplete"), ("a.RAR", "unpack it"), ("a_Color.jpg", "the folder that holds")])
def test_file_that_is_no_pack_gets_advice(tmp_path, name, words):
    (tmp_path / name).write_bytes(b"PK\3\4" + bytes(99))
    assert words in lumat("import", tmp_path / name, "-o", tmp_path / "out", code=1).stderr
    assert words in lumat("check", tmp_path / name, code=1).stderr


def test_voxelibre_rows(tmp_path):
    lines = json_lines(with_table(tmp_path, VOXELIBRE + f"""/{ITEM},odd.png,one.png,,,,,,,
/{ITEM},odd.png,two.png,,,,,,,
/{BLOCK},stone.png,cropped.png,0,0,1,1,0,0,
/{BLOCK},odd.png,banned.png,,,,,,,y
/{BLOCK},odd.png,one.png,,,,,,,
"""))
    assert reds(tmp_path / "out") == {"one": 4, "two": 4, "odd": 3, "stone": 1, "stone_n": 128}
    assert [line["message"].split(": ")[1] for line in lines if line["code"] == "row-skipped"] == [
        "it asks for a crop", "it is blacklisted", "an earlier row has the same target"]


def test_names_stay_inside_the_folder_and_never_collide(tmp_path):
    with_table(tmp_path, "stone.png,../up here.png\nitem/odd.png,odd.png")
    assert reds(tmp_path / "out") == {"up_here": 1, "up_here_n": 128, "odd": 4, "block_odd": 3}


def test_name_that_a_server_would_not_send(tmp_path):
    lines = run(tmp_path, {"a 10%.png": strip(1), "a_10.png": strip(2)})
    assert reds(tmp_path / "out") == {"a_10": 2, "a_10_2": 1} and "name-changed" in codes(lines)


def test_size_resizes_by_class(tmp_path):
    def columns(*texels):
        return np.hstack([solid(texel, 1, 4) for texel in texels])
    run(tmp_path, {"a.png": columns(*[(0, 0, 0, 255), (255, 255, 255, 255)] * 2),
                   "a_n.png": columns(*[(255, 128, 10, 0), (128, 128, 30, 0)] * 2),
                   "a_s.png": columns(*[(180, 231, 70, 0)] * 3, (180, 10, 60, 255)),
                   "b.png": solid((9, 8, 7, 0), 4), "b_s.png": solid((180, 231, 0, 0), 4)},
        "--size", 1)
    assert [plane.tolist() for plane in load_planes(tmp_path / "out/a")] == [
        [[[188, 188, 188, 255]]], [[[218, 128, 20, 0]]], [[[180, 231, 70, 0]]]]
    assert colours(load(tmp_path / "out/b.png")) == {(9, 8, 7, 0)}
    assert colours(load(tmp_path / "out/b_s.png")) == {(180, 231, 0, 0)}


@pytest.mark.parametrize("size", [2, 7])
def test_size_keeps_frames_apart(tmp_path, size):
    run(tmp_path, {"a.png": strip(0, 255, 9, size=3)}, "--size", size)
    assert np.array_equal(load(tmp_path / "out/a.png"), strip(0, 255, 9, size=size))


def test_pack_has_its_conf_and_the_credits(tmp_path):
    description = [{"text": "§6Fine\nname = x"}, ' """ stone']
    run(tmp_path, {"pack.mcmeta": {"pack": {"description": description}}, "pack.png": strip(1),
                   BLOCK + "a.png": strip(1), "LICENSE.txt": "one", "assets/LICENSE.txt": "two",
                   "Texture Credits.md": "three", "build.sh": "no"})
    files = contents(tmp_path / "out")
    assert files.pop("a.png") and files == {
        "texture_pack.conf": b"title = in\ndescription = Fine name = x ''' stone\n",
        "LICENSE.txt": b"one", "LICENSE_2.txt": b"two", "Texture Credits.md": b"three"}


def test_luanti_packs_own_conf_is_kept(tmp_path):
    run(tmp_path, {"a.png": strip(1), "texture_pack.conf": "title = Mine\nauthor = me\n"})
    assert (tmp_path / "out/texture_pack.conf").read_text() == "title = Mine\nauthor = me\n"


@pytest.mark.parametrize("conf", ["title = Mine\r\nauthor = me\r\n", "title = T\rauthor = me\r",
                                  "title = old\ndescription = a = b\n"])
def test_conf_that_is_there_stays(tmp_path, conf):
    write_pack(tmp_path / "out", {"texture_pack.conf": conf.encode()})
    run(tmp_path, {"a.png": strip(1), "Read Me.txt": "mine"})
    files = contents(tmp_path / "out")
    assert files["texture_pack.conf"] == conf.encode() and "Read Me.txt" in files


def test_mod_loads_after_the_game_and_spares_an_existing_one(tmp_path):
    run(tmp_path, {BLOCK + "stone.png": solid(GREY), "LICENSE": "x"}, "--mod", "fine")
    files = contents(tmp_path / "out")
    assert set(files) == {"mod.conf", "init.lua", "LICENSE", "textures/default_stone.png"}
    assert files["mod.conf"].startswith(b"name = fine\n")
    assert b"\noptional_depends = default\n" in files["mod.conf"]
    (tmp_path / "out/init.lua").write_text("print(1)")
    run(tmp_path, {}, "--mod", "other")
    assert contents(tmp_path / "out") == {**files, "init.lua": b"print(1)"}


def test_another_sources_licence_is_not_replaced(tmp_path):
    write_pack(tmp_path / "out", {"LICENSE": "earlier"})
    for _ in range(2):
        run(tmp_path, {"a.png": strip(1), "LICENSE": "later"})
    assert {path.name: path.read_text() for path in (tmp_path / "out").glob("LICENSE*")} == {
        "LICENSE": "earlier", "LICENSE_2": "later"}


def test_bad_files_are_reported_and_the_rest_go_on(tmp_path):
    good = contents(write_pack(tmp_path / "in", {"a.png": solid(GREY), "a_s.png": solid(PLAIN)}))
    archive = write_zip(tmp_path / "in.zip", {**good, "a_n.png": b"\x89PNG", "big.png": bytes(5000),
                                              "../up.png": good["a.png"], "../LICENSE": "x"})
    lines = json_lines(lumat("import", archive, "-o", tmp_path / "deep/out", "--json",
                             "--max-file-bytes=4K", code=1))
    assert {line["file"] for line in lines if line["severity"] == "error"} == {
        "a_n.png", "../up.png", "../LICENSE", "big.png"}
    assert set(contents(tmp_path / "deep")) == {"out/a.png", "out/a_s.png", "out/texture_pack.conf"}


def test_input_is_never_written_to(tmp_path):
    pack = write_pack(tmp_path / "textures", {"a.png": solid(GREY), "a_n.png": solid(FLAT)})
    before = contents(tmp_path)
    for options in (["-o", pack], ["-o", pack / "out"], ["-o", tmp_path, "--mod", "m"]):
        assert "never changed" in lumat("import", pack, "--size=1", *options, code=1).stderr
    assert contents(tmp_path) == before


def test_companion_left_from_before_is_pointed_out(tmp_path):
    write_pack(tmp_path / "out", {"a_n.png": solid(FLAT)})
    assert "stale-companion" in codes(run(tmp_path, {"a.png": solid(GREY)}))


@pytest.mark.parametrize("arguments", [
    [], ["in"], ["in", "-o", "out", "--mod", "Bad Name"], ["in", "-o", "out", "--from", "x"],
    ["in", "-o", "out", "--size", "0"], ["a.glb", "in", "-o", "out"],
    ["a.glb", "-o", "out", "--size", "16"], ["in", "-o", "out", "--model"]])
def test_wrong_calls(tmp_path, arguments):
    lumat("import", *arguments, code=2, cwd=tmp_path)
    assert not (tmp_path / "out").exists()


def test_gltf_becomes_a_mod(tmp_path):
    pack = write_pack(tmp_path / "in", {"a.png": solid(GREY)})
    lumat("export", "a.png", "--pack", pack, "-o", tmp_path / "a.glb")
    lumat("import", tmp_path / "a.glb", "--mod", "crate", "-o", tmp_path / "out")
    assert (tmp_path / "out/mod.conf").read_text() == "name = crate\n"
    assert colours(load(tmp_path / "out/textures/a.png")) == {GREY}
