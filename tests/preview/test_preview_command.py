"""Sheets, the text of pages, and bad input."""
import base64
import io
import json
import re
import unicodedata
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image

from preview_cases import WHITE, material, render
from support.command import ROOT, json_lines, lumat
from support.images import colours, load, noise, solid

HOSTILE = "</script><img src=x onerror=alert(1)><!-- \"é\u2028"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.subjects, self.blocks = [], [], {}
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        tag, attributes = self.tags[-1] if self.tags else ("", {})
        if tag == "script" and data.strip():
            self.blocks[attributes.get("id")] = data
            if attributes.get("class") == "subject":
                self.subjects.append(json.loads(data))


def test_one_expression_is_512_pixels_square(tmp_path, sample_pack):
    lumat("preview", "bricks.png", "--pack", sample_pack, "-o", tmp_path / "new" / "a.PNG")
    assert load(tmp_path / "new" / "a.PNG").shape == (512, 512, 4)


def test_a_sheet_has_each_albedo_in_order_and_white_for_lone_companions(tmp_path):
    glow = (0, 10, 0, 254)
    material(tmp_path, "a", (200, 0, 0, 255), specular=glow)
    material(tmp_path, "b", (0, 200, 0, 255), specular=glow)
    material(tmp_path, "c", None, (128, 128, 255, 255), glow)
    sheet = render(tmp_path, "--all", "--light", "off", "--environment", "none", "--columns", 2)
    cards = [np.argwhere((sheet[..., :3] == colour).all(-1))
             for colour in ((200, 0, 0), (0, 200, 0), (243, 243, 243))]
    assert all(len(card) > 60 * 60 for card in cards)
    a, b, c = (card.min(0) for card in cards)
    assert a[0] == b[0] < c[0] and a[1] == c[1] < b[1]


def test_each_printable_character_has_its_own_glyph(tmp_path):
    name = material(tmp_path, "a", WHITE)
    letters = [chr(code) for code in range(33, 127)]
    letters += "中ÀÁÂÃÄÅÇÉàáâãäåçéíñöőßæøœłčěşąБДЖЙЯбджйя…©"
    (tmp_path / "list").write_text("".join(f"{c}\t{name}\n" for c in letters), encoding="utf-8")
    sheet = render(tmp_path, "--list", tmp_path / "list", "--columns", 1, size=16)
    pitch = (len(sheet) - 12) // len(letters)
    cards = sheet[12:].reshape(len(letters), pitch, -1, 4)
    assert len({card.tobytes() for card in cards}) == len(letters)
    assert all(len(colours(card[17:])) > 1 for card in cards)


def test_a_title_may_have_curly_quotes_and_accents_typed_apart(tmp_path):
    name = material(tmp_path, "a", WHITE)

    def titled(title):
        return render(tmp_path, name, "--title", title, size=256).tobytes()

    assert titled("“Jo’s” –\u00a02") == titled("\"Jo's\" - 2")
    assert titled("Éíčąйё") == titled(unicodedata.normalize("NFD", "Éíčą") + "и\u0306ё")
    assert titled("Café") not in (titled("Cafe"), titled("Caf中"))
    assert titled("The first long name of a pack") != titled("The first lung name of a pack")


def test_a_long_label_stays_under_its_own_card(tmp_path):
    name = material(tmp_path, "a", WHITE)
    sheets = []
    for label in ("a", "W" * 5000):
        (tmp_path / "list").write_text(f"{label}\t{name}\nb\t{name}\n")
        sheets.append(render(tmp_path, "--list", tmp_path / "list"))
    changed = np.argwhere((sheets[0] != sheets[1]).any(-1))
    assert changed[:, 0].min() > 64 and changed[:, 1].max() < sheets[0].shape[1] // 2


def test_a_page_holds_exact_planes_once_and_names_as_text(tmp_path):
    planes = [noise(seed, 8) for seed in range(3)]
    name = material(tmp_path, "a", *planes)
    (tmp_path / "list").write_text(f"{HOSTILE}\t{name}\n{name}^[invert:r\n", encoding="utf-8")
    lumat("preview", "--list", "list", "--title", HOSTILE, "-o", "a.html", cwd=tmp_path)
    page = Page(tmp_path / "a.html")
    assert [subject["label"] for subject in page.subjects] == [HOSTILE, "a.png^[invert:r"]
    assert json.loads(page.blocks["settings"])["title"] == HOSTILE
    assert not any({"src", "href", "onerror"} & set(attributes) for _, attributes in page.tags)
    first, second = (subject["faces"][0][0]["images"] for subject in page.subjects)
    assert first[0] != second[0] and first[1:] == second[1:]
    for key, plane in zip(first, planes):
        assert sum(attributes.get("id") == key for _, attributes in page.tags) == 1
        assert np.array_equal(load(io.BytesIO(base64.b64decode(page.blocks[key]))), plane)


@pytest.mark.parametrize("output", ["out.png", "out.html"])
def test_an_error_leaves_the_old_output_and_the_rest_of_a_batch_goes_on(tmp_path, output):
    pack = tmp_path / "pack"
    name = material(pack, "stone", WHITE)
    target = tmp_path / output
    target.write_text("old")
    result = lumat("preview", "stnoe.png", "--pack", pack, "-o", target, code=1)
    assert "stone.png" in result.stderr
    assert target.read_text() == "old" and len(list(tmp_path.iterdir())) == 2
    result = lumat("preview", "x.png", name, "--pack", pack, "-o", target, "--json", "--size", 32,
                   code=1)
    assert [line["status"] for line in json_lines(result)] == ["error", "ok"]
    assert target.read_bytes() != b"old"


def test_lenient_shows_a_missing_file_as_magenta(tmp_path):
    picture = render(tmp_path, "x.png", "--lenient", "--light", "off", "--environment", "uniform")
    red, green, blue, _ = picture[32, 32]
    assert red == blue == 188 and green < 40


@pytest.mark.parametrize("target", ["a.png", "a_n.png", "unread.png"])
def test_an_input_is_never_overwritten(tmp_path, target):
    material(tmp_path, "a", WHITE, WHITE)
    material(tmp_path, "unread", WHITE)
    before = (tmp_path / target).read_bytes()
    result = lumat("preview", "a.png", "--size", 16, "-o", target, cwd=tmp_path, code=1)
    assert "never overwritten" in result.stderr and (tmp_path / target).read_bytes() == before


def test_a_sheet_never_replaces_a_texture_of_a_subfolder(tmp_path):
    material(tmp_path, "a", WHITE)
    material(tmp_path / "blocks", "b", WHITE)
    before = (tmp_path / "blocks/b.png").read_bytes()
    lumat("preview", "--all", "--size", 16, "-o", "blocks/b.png", cwd=tmp_path, code=1)
    assert (tmp_path / "blocks/b.png").read_bytes() == before


def test_previews_saved_in_the_pack_are_replaced_and_never_shown(tmp_path):
    for name in ("a", "b", "screenshot"):
        material(tmp_path, name, WHITE)
    sheets = set()
    for output in ("sheet.png", "sheet.png", "other.png"):
        result = lumat("preview", "--all", "--size", 16, "--json", "-o", output, cwd=tmp_path)
        assert [line["expression"] for line in json_lines(result)] == ["a.png", "b.png"]
        sheets.add((tmp_path / output).read_bytes())
    assert len(sheets) == 1
    with Image.open(tmp_path / "sheet.png") as sheet:
        assert sheet.info["Software"] == "lumat preview"
        sheet.verify()


@pytest.mark.parametrize("path, advice", [("../pack/a.png", "'a.png' --pack '../pack'"),
                                          ("../pack", "--all --pack '../pack'")])
def test_a_path_in_place_of_a_name_is_explained(tmp_path, path, advice):
    material(tmp_path / "pack", "a", WHITE)
    (tmp_path / "here").mkdir()
    assert advice in lumat("preview", path, "-o", "out.png", cwd=tmp_path / "here", code=1).stderr


@pytest.mark.parametrize("holes, shape", [
    (np.s_[:0], "cube"), (np.s_[1:-1, 1:-1], "cube"), (np.s_[::2, ::2], "cube"),
    (np.s_[:3], "plane"), (np.s_[:, -1], "plane"), (np.eye(8) == 0, "plane")],
    ids=["stone", "glass", "leaves", "plant", "door", "stick"])
def test_art_that_leaves_a_cube_open_is_flat_unless_a_shape_is_asked(tmp_path, holes, shape):
    albedo = solid(WHITE, 8)
    albedo[holes] = 0
    name = material(tmp_path, "a", albedo)
    lumat("preview", name, "--size", 64, "-o", "_out/default.png", cwd=tmp_path)
    default = load(tmp_path / "_out" / "default.png")
    for asked in ("cube", "plane"):
        assert np.array_equal(default, render(tmp_path, name, shape=asked)) == (asked == shape)


def test_a_sheet_over_the_memory_limit_is_refused(tmp_path, sample_pack):
    result = lumat("preview", "--all", "--pack", sample_pack, "--size", 8192,
                   "-o", tmp_path / "a.png", code=1)
    assert "--max-memory" in result.stderr and not list(tmp_path.iterdir())


@pytest.mark.parametrize("option, value", [
    ("--light", "1,2"), ("--light", "0,0,0"), ("--light", "nan,1,1"), ("--light", "1,2,3,4"),
    ("--turn", "9"), ("--shape", "torus"), ("--size", "0"), ("--background", "plaid"),
    ("-o", "a.jpg")])
def test_a_wrong_option_is_named(tmp_path, option, value):
    assert option in lumat("preview", "a.png", "-o", "b.png", option, value, cwd=tmp_path,
                           code=2).stderr


def test_a_light_of_any_length_or_spacing_is_only_a_direction(tmp_path):
    name = material(tmp_path, "a", WHITE)
    pictures = {render(tmp_path, name, "--light", light, shape="sphere").tobytes()
                for light in ("-1,1,0", "-1e30, 1e30, 0", "-.001,+.001,0 ")}
    assert len(pictures) == 1


def test_the_shaders_faces_are_the_librarys(tmp_path):
    """Clients copy the shader alone, so it must spell out the table that a page is given."""
    lumat("preview", "[fill:1x1:red", "-o", "a.html", cwd=tmp_path)
    settings = re.search('id="settings">(.*?)</script>', (tmp_path / "a.html").read_text())[1]
    rows = re.findall(r"[UVN]\[6\] = vec3\[6\]\((.*)\)", (ROOT / "shaders/lumat.glsl").read_text())
    axes = {sign + name: axis * int(sign + "1") for sign in ("", "-")
            for name, axis in zip("XYZ", np.eye(3))}
    spelt = np.hstack([[axes[word] for word in row.split(", ")] for row in rows])
    assert spelt.tolist() == json.loads(settings)["faces"]
