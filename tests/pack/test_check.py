"""Each code of lumat check fires on its fault, and not on the nearest thing that is right."""
import io
import struct

import numpy as np
import pytest
from PIL import Image

from pack_rates import srgb_encoded
from support.command import lumat
from support.images import chunk, insert_chunk, noise, solid
from support.packs import (BLOCK, FLAT, GREY, PLAIN, bumps, codes, contents, findings, inverted,
                           write_pack, write_zip)

ALBEDO = solid(GREY, 32)


def normal(texels):
    return {"a.png": ALBEDO, "a_n.png": texels}


def specular(*texels):
    bands = [solid(texel, 32, 32 // len(texels)) for texel in texels]
    return {"a.png": ALBEDO, "a_s.png": np.vstack(bands)}


def with_rows(texels, *rows):
    result = texels.copy()
    for index, row in enumerate(rows):
        result[index] = row
    return result


FAULTS = [
    ("normal-y-up", normal(inverted(bumps(), 1))),
    ("normal-y-up", normal(inverted(bumps(height=False), 1))),
    ("normal-y-up", {"a_n.png": inverted(bumps(), 1)}),
    ("normal-x-flipped", normal(inverted(bumps(), 0))),
    ("height-inverted", normal(inverted(bumps(), 3))),
    ("normal-srgb", normal(srgb_encoded(bumps()))),
    ("normal-srgb", {"a_n.png": srgb_encoded(bumps() & np.uint8((255, 255, 127, 255)))}),
    ("normal-srgb", normal(srgb_encoded(solid((128, 150, 255, 255), 32)))),
    ("normal-z-in-blue", normal(bumps(z_in_blue=True))),
    ("normal-out-of-range",
     normal(with_rows(solid(FLAT, 32), (255, 255, 255, 255), (5, 5, 255, 255)))),
    ("normal-biased", normal(solid((170, 128, 255, 255), 32))),
    ("f0-unset", specular((60, 0, 0, 255))),
    ("unnamed-metal", specular(PLAIN, (200, 238, 0, 255))),
    ("unnamed-metal", specular(PLAIN, (200, 254, 0, 255))),
    ("old-specular-layout", specular((90, 90, 90, 255), (30, 30, 30, 255))),
    ("old-specular-layout", specular((90, 0, 200, 255), (200, 255, 0, 255))),
    ("old-specular-layout", specular((90, 51, 0, 255))),
    ("old-specular-layout", {"optifine/texture.properties": "format=lab-pbr/1.2\n"}),
    ("size-mismatch", normal(solid(FLAT, 48))),
    ("size-mismatch", normal(solid(FLAT, 16))),
    ("size-mismatch", normal(solid(FLAT, 32, 16))),
    ("size-mismatch", normal(solid(FLAT, 32, 64))),
    ("orphan", {"a.png": ALBEDO, "b_n.png": solid(FLAT)}),
    ("orphan", {"a.png": ALBEDO, "b_s.png": solid(PLAIN)}),
    ("bad-name", {"a b.png": ALBEDO}),
    ("bad-name", {"é.png": ALBEDO}),
    ("bad-name", {"a.PNG": ALBEDO}),
    ("bad-name", {"a.jpeg": ALBEDO}),
    ("bad-name", {"a.png": ALBEDO, "a_N.png": solid(FLAT, 32)}),
    ("bad-name", {"a.png": ALBEDO, "A_n.png": solid(FLAT, 32)}),
    ("bad-name", {"a.png": ALBEDO, "a_n.jpg": solid(FLAT, 32)}),
    ("duplicate-name", {"x/a.png": ALBEDO, "y/a.png": ALBEDO}),
    ("duplicate-name", {"a.png": ALBEDO, "a.jpg": ALBEDO}),
    ("duplicate-name", {"x/a.png": ALBEDO, "y/A.png": ALBEDO}),
]

SOUND = {
    "green down": normal(bumps()),
    "green down, with no height": normal(bumps(height=False)),
    "flat": normal(solid(FLAT, 32)),
    "flat at 127": normal(solid((127, 127, 255, 255), 32)),
    "slopes that decide nothing": normal(noise(3, 32) // 4 + np.uint8((96, 96, 190, 190))),
    "zeros under a cut-out": normal(with_rows(bumps(height=False), *[(0, 0, 0, 0)] * 20)),
    "occlusion that equals Z on the steepest texels alone":
        normal(with_rows(solid(FLAT, 32), (128, 68, 240, 255), (128, 187, 240, 255),
                         *[(128, 128, 230, 255)] * 4)),
    "the rim of the disc":
        normal(with_rows(solid(FLAT, 32), (255, 128, 255, 255), (0, 128, 255, 255))),
    "named metals": specular((200, 230, 0, 255), (200, 237, 0, 255), (9, 255, 0, 255), PLAIN),
    "F0 of 0 in places": specular(PLAIN, (60, 0, 0, 255)),
    "leaves": specular((60, 10, 200, 255)),
    "a declared format": {**specular((90, 51, 0, 255)), "texture.properties": "format=lab-pbr/1.3"},
    "a whole multiple": normal(solid(FLAT, 64)),
    "one texel": normal(solid(FLAT, 1)),
    "a still on a strip": {"a.png": solid(GREY, 8, 32), "a_n.png": solid(FLAT, 8)},
    "companions alone": {"a_n.png": bumps(), "a_s.png": solid(PLAIN), "screenshot.png": ALBEDO},
    "companions and a few albedos":
        {"a.png": ALBEDO, **{f"b{i}_n.png": solid(FLAT) for i in range(10)}},
    "compass points": {"a.png": ALBEDO, "compass_n.png": solid((200, 0, 30, 255)),
                       "compass_s.png": solid((200, 0, 30, 255))},
    "an alphabet": {f"sign_{letter}.png": solid((128, 0, 255, 255)) for letter in "mnos"},
    "an albedo in another folder": {"x/a.png": ALBEDO, "y/a_n.png": bumps()},
    "capitals that agree": {"A-1.b.png": ALBEDO, "A-1.b_n.png": bumps()},
    "what Luanti passes over": {"a.png": ALBEDO, "_old/a.png": b"?", "._a.png": b"?",
                                "x/screenshot.png": ALBEDO, "y/screenshot.png": ALBEDO},
}


@pytest.mark.parametrize("code, files", FAULTS, ids=[code for code, _ in FAULTS])
def test_fault_gets_its_code_and_no_other(tmp_path, code, files):
    lines = findings(write_pack(tmp_path, files))
    assert codes(lines) == {code}
    assert all(line["file"] in files and line["message"] and line["advice"] for line in lines)


@pytest.mark.parametrize("name", SOUND)
def test_sound_pack_is_silent(tmp_path, name):
    assert findings(write_pack(tmp_path, SOUND[name])) == []


@pytest.mark.parametrize("gamma, srgb, fires", [(100000, False, True), (43181, False, True),
                                                (45455, False, False), (100000, True, False)])
@pytest.mark.parametrize("name", ["a.png", "a_n.png"])
def test_gamma_tag_only_where_luanti_would_apply_it(tmp_path, name, gamma, srgb, fires):
    write_pack(tmp_path, normal(solid(FLAT, 32)))
    insert_chunk(tmp_path / name, chunk(b"gAMA", struct.pack(">I", gamma)))
    if srgb:
        insert_chunk(tmp_path / name, chunk(b"sRGB", b"\0"))
    assert codes(findings(tmp_path)) == ({"gamma-tag"} if fires else set())


@pytest.mark.parametrize("size, fires", [(16_700_000, False), (16_700_001, True)])
def test_file_too_large_to_send(tmp_path, size, fires):
    with open(write_pack(tmp_path, {"a.png": ALBEDO}) / "a.png", "ab") as file:
        file.truncate(size)
    assert codes(findings(tmp_path)) == ({"bad-name"} if fires else set())


def test_minecraft_companions_go_with_the_albedo_beside_them(tmp_path):
    item = BLOCK.replace("block", "item")
    write_pack(tmp_path, {"pack.mcmeta": {}, BLOCK + "a.png": ALBEDO, BLOCK + "a_n.png": bumps(),
                          item + "a.png": solid(GREY, 24), item + "a_n.png": solid(FLAT, 24)})
    assert {(f["code"], f["severity"]) for f in findings(tmp_path)} == {("duplicate-name", "note")}


def test_unreadable_file_is_an_error_and_the_rest_go_on(tmp_path):
    write_pack(tmp_path, specular((60, 0, 0, 255)))
    (tmp_path / "0.png").write_bytes((tmp_path / "a.png").read_bytes()[:-20])
    assert [(f["code"], f["severity"], f["file"]) for f in findings(tmp_path, code=1)] == [
        ("unreadable", "error", "0.png"), ("f0-unset", "warning", "a_s.png")]


def test_zip_as_people_make_it_is_like_its_folder(tmp_path):
    pack = write_pack(tmp_path / "pack", normal(inverted(bumps(), 1)))
    expected = findings(pack)
    insert_chunk(pack / "a_n.png", chunk(b"tEXt", b"a\0b")[:-4] + b"\0\0\0\0")
    jpeg = io.BytesIO()
    Image.fromarray(ALBEDO[..., :3]).save(jpeg, "JPEG")
    files = {"My Pack/a.png": jpeg.getvalue(), "My Pack/a_n.png": (pack / "a_n.png").read_bytes(),
             "__MACOSX/My Pack/._a.png": b"fork"}
    assert findings(write_zip(tmp_path / "pack.zip", files)) == expected


@pytest.mark.parametrize("limit, words", [("--max-zip-entries=1", "entry limit"),
                                          ("--max-file-bytes=20", "file size limit"),
                                          ("--max-memory=100", "memory limit")])
def test_limits_are_named(tmp_path, limit, words):
    archive = write_zip(tmp_path / "a.zip", contents(write_pack(tmp_path / "a", normal(bumps()))))
    assert words in lumat("check", archive, limit, code=1).stderr


def test_silencing_and_strictness(tmp_path):
    write_pack(tmp_path, {**specular((60, 0, 0, 255)), "b c.png": ALBEDO})
    assert [f["severity"] for f in findings(tmp_path, "--strict", code=1)] == ["error"] * 2
    assert codes(findings(tmp_path, "--ignore", "f0-unset")) == {"bad-name"}
    assert findings(tmp_path, "--strict", "--ignore", "f0-unset,bad-name") == []
    assert 'did you mean "f0-unset"' in lumat("check", tmp_path, "--ignore", "fo-unset").stderr


def test_findings_are_grouped_by_cause(tmp_path):
    write_pack(tmp_path, {f"a{i:02}_s.png": solid((60, 0, 0, 255)) for i in range(20)})
    text = lumat("check", tmp_path).stderr
    assert text.count("[f0-unset]") == text.count("Set green to 10") == 1
    assert "a00_s.png: green is 0" in text and "and 8 more" in text
    assert "a19_s.png" in lumat("check", tmp_path, "--verbose").stderr


def test_wrong_calls(tmp_path):
    for arguments in ([], [tmp_path, "--fix"], [tmp_path, "-o", tmp_path / "out"]):
        lumat("check", *arguments, code=2)
    assert "nowhere" in lumat("check", tmp_path / "nowhere", code=1).stderr


def test_sample_pack_has_no_warning(sample_pack):
    assert [f for f in findings(sample_pack) if f["severity"] != "note"] == []
