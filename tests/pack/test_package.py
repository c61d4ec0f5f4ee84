"""lumat package."""
import io
import json
import os
import struct
import zipfile
import zlib

import numpy as np
import pytest
from PIL import Image

from support.command import json_lines, lumat
from support.images import chunk, insert_chunk, load, noise, solid
from support.packs import BLOCK, GREY, bumps, codes, contents, write_pack, write_zip

CONF = "title = Worn Stone\ndescription = Old walls\nauthor = me\n"
READY = {"a.png": solid(GREY, 32), "a_n.png": bumps(), "texture_pack.conf": CONF,
         "LICENSE.txt": "CC0 1.0 Universal"}


def unpacked(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def package(tmp_path, files, *options, code=0):
    """The findings, and the files in the zip's one folder."""
    pack = write_pack(tmp_path / "My Pack", {name: content for name, content in files.items()
                                             if content is not None})
    before = contents(pack)
    lines = json_lines(lumat("package", pack, "-o", tmp_path / "out.zip", "--json", *options,
                             code=code))
    assert contents(pack) == before and (tmp_path / "out.zip").exists() == (code == 0)
    inside = unpacked(tmp_path / "out.zip") if code == 0 else {}
    assert len({name.split("/")[0] for name in inside}) == (code == 0)
    return lines, {name.split("/", 1)[1]: data for name, data in inside.items()}


def warnings(lines):
    return codes(line for line in lines if line["severity"] != "note")


def test_ready_pack_gains_only_what_contentdb_reads(tmp_path):
    lines, files = package(tmp_path, {**READY, ".git/HEAD": "x", "a.xcf": "x", "old.zip": "x",
                                      "_drafts/b.png": solid(GREY)}, "--strict")
    assert set(files) == {*READY, ".cdb.json", "screenshot.png"}
    assert sum(line["code"] == "not-used" for line in lines) == 4
    assert files["texture_pack.conf"].decode() == CONF + "name = my_pack\n"
    assert json.loads(files[".cdb.json"]) == {
        "type": "TXP", "name": "my_pack", "title": "Worn Stone", "short_description": "Old walls",
        "license": "CC0-1.0", "media_license": "CC0-1.0"}
    picture = load(io.BytesIO(files["screenshot.png"]))
    assert picture.shape[:2] == (300, 450) and (picture[150, 225] != picture[0, 0]).any()


def test_same_input_gives_the_same_bytes(tmp_path):
    package(tmp_path, READY, "-j1")
    first = (tmp_path / "out.zip").read_bytes()
    archive = write_zip(tmp_path / "My Pack.zip",
                        dict(reversed(contents(tmp_path / "My Pack").items())))
    os.utime(tmp_path / "My Pack/a.png", (1e9, 1e9))
    for source in (tmp_path / "My Pack", archive):
        lumat("package", source, "-j4", "-o", tmp_path / "again.zip", env={"TZ": "Asia/Tokyo"})
        assert (tmp_path / "again.zip").read_bytes() == first


def test_zip_may_lie_in_the_pack(tmp_path):
    pack = write_pack(tmp_path / "pack", READY)
    for _ in range(2):
        lumat("package", ".", "-o", "pack.zip", cwd=pack)
    assert "pack/pack.zip" not in unpacked(pack / "pack.zip")


def images(seed):
    """Every form that a PNG can take."""
    random = np.random.RandomState(seed)
    height, width = random.randint(1, 70, 2)
    for count in (1, 2, 3, 5, 16, 17, 256, 3000):
        for kind in ("grey", "levels", "opaque", "grey alpha", "key", "false key", "holes", "any"):
            palette = noise(seed + count, count, 1)[0]
            if kind in ("grey", "levels", "grey alpha"):
                palette[:, :3] = palette[:, :1] if kind != "levels" else palette[:, :1] // 64 * 85
            if kind not in ("any", "grey alpha"):
                palette[:, 3] = 255
            palette[:{"key": 1, "false key": 1, "holes": 3}.get(kind, 0), 3] = 0
            if kind == "false key":
                palette[-1, :3] = palette[0, :3]
            yield palette[random.randint(0, count, (height, width))]


@pytest.mark.parametrize("seed", range(3))
def test_no_texel_changes_and_no_file_grows(tmp_path, seed):
    sources = {f"t{i}.png": image for i, image in enumerate(images(seed))}
    sources["large.png"] = np.tile(bumps(seed, 64), (5, 5, 1))
    _, files = package(tmp_path, {**sources, "screenshot.png": solid(GREY)})
    for name, texels in sources.items():
        assert np.array_equal(load(io.BytesIO(files[name])), texels), name
        assert len(files[name]) <= (tmp_path / "My Pack" / name).stat().st_size
    assert {files[name][25] for name in sources} == {0, 2, 3, 4, 6}


def test_depth_gamma_and_credit_in_a_png_survive(tmp_path):
    pack = write_pack(tmp_path / "My Pack",
                      {"signed.png": solid(GREY, 64), "dark.png": solid(GREY, 64)})
    deep = np.tile(np.arange(64, dtype=np.uint16) * 99, (64, 1))
    Image.fromarray(deep).save(pack / "deep.png", compress_level=0)
    credit = chunk(b"zTXt", b"Author\0\0" + zlib.compress(b"Me"))
    insert_chunk(pack / "signed.png", credit)
    insert_chunk(pack / "dark.png", chunk(b"gAMA", struct.pack(">I", 100000)))
    _, files = package(tmp_path, {})
    assert np.array_equal(Image.open(io.BytesIO(files["deep.png"])), deep)
    assert len(files["deep.png"]) < 500 and credit in files["signed.png"]
    assert files["dark.png"] == (pack / "dark.png").read_bytes()


@pytest.mark.parametrize("change, code", [
    ({"LICENSE.txt": None}, "no-licence"), ({"LICENSE.txt": ""}, "no-licence"),
    ({"LICENSE.txt": None, "README.md": "Licence: CC0"}, "no-licence"),
    ({"LICENSE.txt": "CC BY-NC-ND 4.0"}, "bad-licence"),
    ({"LICENSE.txt": "CC BY-NC"}, "bad-licence"),
    ({"texture_pack.conf": CONF + "and more\n"}, "bad-metadata"),
    ({"texture_pack.conf": CONF + "supported_games = a b, c\n"}, "bad-metadata"),
    ({"depends.txt": "default"}, "bad-metadata"), ({"a\nb.txt": "x"}, "bad-metadata"),
    ({"init.lua": "", "mod.conf": CONF + "name = core"}, "bad-metadata"),
    ({"init.lua": "", "mod.conf": CONF, "Sounds/a.ogg": "x"}, "bad-metadata"),
    ({"LICENSE.txt": "All Rights\nReserved"}, "bad-licence"),
    ({"texture_pack.conf": None}, "bad-metadata"),
    ({"a_n.png": bumps(z_in_blue=True)}, "normal-z-in-blue")])
def test_what_is_missing_is_said_and_stops_a_strict_run(tmp_path, change, code):
    assert warnings(package(tmp_path, {**READY, **change}, "--strict", code=1)[0]) == {code}
    assert warnings(package(tmp_path, {})[0]) == {code}
    assert not warnings(package(tmp_path, {}, "--strict", "--ignore", code)[0])


@pytest.mark.parametrize("files, name", [
    ({"LICENSE.txt": "Licence: CC BY-SA 4.0", "README.md": "#ffcc00, at commit cc0f31"},
     "CC-BY-SA-4.0"),
    ({"LICENSE.txt": "Drawn with a pen, including plants. CC0"}, "CC0-1.0"),
    ({"LICENSE.txt": "Code: LGPL-2.1. Art: CC0"}, None),
    ({"LICENSE.txt": "All rights reserved. MIT License"}, "MIT"),
    ({"LICENSE.txt": "Code: MIT License. Art: CC-BY-4.0"}, None),
    ({"LICENSE.txt": "Do as you please"}, None)])
def test_licence_is_named_only_if_it_is_plain(tmp_path, files, name):
    lines, inside = package(tmp_path, {**READY, **files})
    assert json.loads(inside[".cdb.json"]).get("license") == name and not warnings(lines)
    assert ("bad-licence" in codes(lines)) == ("please" in files["LICENSE.txt"])


@pytest.mark.parametrize("files", [
    {"b.png": b"broken"}, {".cdb.json": '{"a": 1,}'}, {"mod.conf": "name = m\n"},
    {"mod.conf": "name = My Mod\n", "init.lua": ""}, {"texture_pack.conf": CONF.encode("utf-16")},
    {"pack.mcmeta": {}, BLOCK + "a.png": solid(GREY)}])
def test_error_leaves_no_zip(tmp_path, files):
    package(tmp_path, {**READY, **files}, code=1)


def test_conf_becomes_one_that_contentdb_reads(tmp_path):
    kept = '# Mine\nnote = """\nno sign here\n"""\nsupported_games = a, b\ntitle = New\n'
    lines, files = package(tmp_path, {
        **READY, "texture_pack.conf": f"title = Old\r\nrelease = 7\nname =\n{kept}description =",
        "description.txt": "\ufeffOld walls\r\n"}, "--strict")
    assert files["texture_pack.conf"].decode() == kept + "name = my_pack\ndescription = Old walls\n"
    assert "description.txt" not in files and sum(line["code"] == "not-used" for line in lines) == 5


@pytest.mark.parametrize("name, is_copied", [
    ("COPYING", True), ("docs/LICENSE", True), ("MIT-License.txt", True),
    ("Licence-art.MD", False)])
def test_licence_gets_a_name_that_contentdb_finds(tmp_path, name, is_copied):
    _, files = package(tmp_path, {**READY, "LICENSE.txt": None, name: "MIT License"}, "--strict")
    assert files.get("LICENSE.txt", b"").endswith(b"\nMIT License") == is_copied and name in files


def test_screenshot_shows_blocks_that_differ(tmp_path):
    greys = {f"{i}.png": solid((90 + i, 90, 90, 255)) for i in range(12)}
    _, files = package(tmp_path, {**READY, **greys, "5b.png": solid((0, 0, 250, 255)),
                                  "5_top.png": solid((0, 250, 0, 255))})
    red, green, blue, _ = load(io.BytesIO(files["screenshot.png"])).astype(int).transpose(2, 0, 1)
    assert (blue > red + 100).any() and not (green > red + 100).any()


def test_mod_keeps_its_own_files_and_text_stays_text(tmp_path):
    own = {"init.lua": b"dofile('_lib/a.lua')", "_lib/a.lua": b"", ".cdb.json": b'{"tags": []}'}
    lines, files = package(tmp_path, {**own, "mod.conf": "\ufeffname = walls\r\ndepends = default",
                                      "textures/a.png": solid(GREY), "LICENSE": "CC0"},
                           "--description", 'Say """\nname = x')
    assert own.items() <= files.items() and not warnings(lines)
    assert files["mod.conf"] == (b"name = walls\r\ndepends = default\ntitle = My Pack\n"
                                 b"description = Say ''' name = x\n")
    assert "walls/init.lua" in unpacked(tmp_path / "out.zip")


@pytest.mark.parametrize("command", [["import"], ["check", "--fix"]])
def test_other_commands_write_a_zip_for_that_name(tmp_path, command):
    pack = write_pack(tmp_path / "pack", READY)
    for output in ("out", "out.zip"):
        lumat(*command, pack, "-o", tmp_path / output)
    assert unpacked(tmp_path / "out.zip") == contents(tmp_path / "out")


@pytest.mark.parametrize("arguments",
                         [[], ["a"], ["a", "-o", "b"], ["a", "-o", "b.zip", "--name=A"]])
def test_wrong_calls(tmp_path, arguments):
    lumat("package", *arguments, code=2, cwd=tmp_path)
