"""The rules: what they select and set, how they are typed, and their mistakes."""
import re

import numpy as np
import pytest

from art import Derived, bricks, centres, fleck_mask, mortar_mask, ore, tones
from support.command import ROOT, lumat
from support.images import colours, save

CLASSES = {
    "oak_planks": "planks", "stripped_oak_log": "planks", "dark_oak_log": "bark",
    "crimson_stem": "bark", "melon_stem": "plant", "cherry_leaves": "leaves",
    "silver_sandstone": "stone", "silver_block": "metal", "waxed_cut_copper": "metal",
    "oxidized_copper": "stone", "deepslate_iron_ore": "ore", "raw_iron_block": "metal",
    "mossy_stone_bricks": "brick", "polished_diorite": "polished", "sea_lantern": "glass",
    "lime_concrete_powder": "sand", "blue_ice": "ice", "fire_coral_block": "stone",
    "chain_command_block_side": "ceramic", "GoldBlock": "metal", "lava_bucket": "metal",
    "end_portal_frame_side": "stone", "flower_pot": "ceramic", "deadbush": "plant",
    "bee_nest_side": "planks", "frost_leaves": "leaves", "iron_stone_bricks": "brick",
    "arrow_fire": "planks", "golden_horse_armor": "metal", "golden_apple": "plant",
    "grass_block_side": "soil", "red_wool": "cloth", "rune": "plain", "leaf_palette": "none"}


def test_names_give_classes(tmp_path):
    derived = Derived(tmp_path, dict.fromkeys(CLASSES, tones(1)))
    assert {stem: line["class"] for stem, line in derived.report.items()} == CLASSES
    assert derived["leaf_palette"] == [None, None]
    assert derived["cherry_leaves"][1][..., 2].min() > 64
    assert 32 < derived["grass_block_side"][1][..., 2].min() <= 64


@pytest.mark.parametrize("settings, texel", [
    ("smoothness=0.6 f0=0.2 porosity=0.5 glow=0.5", (153, 51, 32, 127)),
    ("smoothness=0 scattering=1", (0, 10, 255, 255)),
    ("smoothness=1 porosity=0 scattering=0", (255, 10, 0, 255)),
    ("smoothness=1 metal=gold", (255, 231, 0, 255)),
    ("smoothness=1 metal=albedo", (255, 255, 0, 255))])
def test_values_become_bytes(tmp_path, settings, texel):
    assert colours(Derived(tmp_path, {"stone": tones(1)}, f"* {settings}")["stone"][1]) == {texel}


def test_later_lines_win_key_by_key(tmp_path):
    derived = Derived(tmp_path, {"rune": tones(1)}, "class:stone depth=0.1 glow=1\n"
                      "rune.png smoothness=0.2 metal=iron\n\nr?n* smoothness=0.8 class=stone\n")
    assert colours(derived["rune"][1]) == {(204, 230, 0, 254)}
    lines = {key: derived.reason("rune", key)["line"] for key in ("depth", "metal", "smoothness")}
    assert lines == {"depth": 1, "metal": 2, "smoothness": 4}
    assert derived.reason("rune", "porosity")["file"] == "builtin.rules"


def test_where_limits_a_line(tmp_path):
    derived = Derived(tmp_path, {"a": ore(), "b": ore(), "c": ore()},
                      "a.png where=#e4bc2c metal=gold smoothness=0.7 depth=0.2\n"
                      "b.png class=metal\nb.png where=grey class=cloth\n"
                      "c.png where=#e4bc2c~2 glow=1")
    assert np.array_equal(derived["a"][1][..., 1] == 231, fleck_mask())
    assert np.array_equal(centres(derived["a"][0])[..., 3] == 51, fleck_mask())
    assert np.array_equal(derived["b"][1][..., 1] == 255, fleck_mask())
    assert (derived["c"][1][..., 3] == 255).all()
    assert [line["code"] for line in derived.lines if "code" in line] == ["unused-rule"]


SWATCHES = {"grey": (120, 120, 124), "red": (200, 20, 20), "brown": (110, 75, 35),
            "yellow": (245, 200, 40), "green": (60, 150, 50), "blue": (90, 40, 220)}


def test_parts_by_colour_and_place(tmp_path):
    art = np.array([[(*colour, 255) for colour in SWATCHES.values()]] * 6, np.uint8)
    parts = [*SWATCHES, "top"]
    derived = Derived(tmp_path, dict.fromkeys(parts, art),
                      "".join(f"{part}.png where={part} glow=1\n" for part in parts))
    for column, part in enumerate(SWATCHES):
        assert np.flatnonzero(derived[part][1][0, :, 3] < 255).tolist() == [column], part
    assert np.flatnonzero(derived["top"][1][:, 0, 3] < 255).tolist() == [0, 1]


def test_hinges_are_metal_but_paper_panels_are_not(tmp_path):
    hinged, papered = (tones(1, palette=((120, 80, 40), (140, 95, 50))) for _ in range(2))
    hinged[fleck_mask()] = (110, 110, 115, 255)
    papered[4:12, 4:12] = (235, 235, 230, 255)
    derived = Derived(tmp_path, {"oak_door": hinged, "sliding_door": papered})
    assert np.array_equal(derived["oak_door"][1][..., 1] == 255, fleck_mask())
    assert derived["sliding_door"][1][..., 1].max() < 230


def test_neither_a_casing_nor_white_paint_glows(tmp_path):
    oven = tones(1, palette=((240, 240, 240), (232, 232, 232)))
    oven[fleck_mask()] = (255, 140, 20, 255)
    derived = Derived(tmp_path, {"casing": tones(1, palette=((30, 30, 30), (70, 70, 72))),
                                 "oven_front_on": oven}, "casing where=bright glow=1")
    assert (derived["casing"][1][..., 3] == 255).all()
    normal, specular = derived["oven_front_on"]
    assert np.array_equal(specular[..., 3] < 255, fleck_mask())
    height = centres(normal)[..., 3]
    assert height[fleck_mask()].max() < height[~fleck_mask()].min()


def test_relief_keys(tmp_path):
    derived = Derived(tmp_path, dict.fromkeys("abcdef", bricks()),
                      "b invert=yes\nc relief=none\nd joints=light\ne joints=#c8c8c3 invert=yes\n"
                      "f depth=0.08")
    height = {stem: centres(derived[stem][0])[..., 3].astype(int) for stem in "abcdef"}
    assert np.corrcoef(height["a"].ravel(), height["b"].ravel())[0, 1] < -0.99
    assert colours(derived["c"][0]) == {(128, 128, 255, 255)}
    for stem in "de":
        assert height[stem][mortar_mask()].max() < height[stem][~mortar_mask()].min()
    assert np.ptp(height["f"]) > 3 * np.ptp(height["a"])


CLEAN = "# Mine\nstone.png where=#5a5a5f~4,#878482~4 metal=gold\nclass:stone smoothness=0.5\n"


@pytest.mark.parametrize("text", [
    "\ufeff" + CLEAN, CLEAN.replace("\n", "\r\n"), CLEAN.replace("\n", "\r"), CLEAN.upper(),
    CLEAN.replace(" ", "\t"), CLEAN.replace(" ", "\u00a0"), CLEAN.replace("=", " = "),
    CLEAN.replace(",", ", "), CLEAN.replace("\n", "  # why\n  "), CLEAN.strip(),
    CLEAN.replace("0.5", ".50")])
def test_rules_work_as_people_save_them(tmp_path, text):
    clean = Derived(tmp_path / "a", {"stone": tones(1)}, CLEAN)["stone"][1]
    assert {texel[:2] for texel in colours(clean)} == {(128, 231), (128, 10)}
    assert np.array_equal(Derived(tmp_path / "b", {"stone": tones(1)}, text)["stone"][1], clean)


@pytest.mark.parametrize("line, fault, suggestion", [
    ("a.png smothness=0.3", "smothness", "smoothness"),
    ("a.png roughness=0.3", "roughness", "smoothness"),
    ("a.png\tmetal=glod", "glod", "gold"),
    ("a.png class=stnoe", "stnoe", "stone"),
    ("a.png glow=0,35", "0,35", "0.35"),
    ("a.png glow=30%", "30%", "0.3"),
    ("a.png glow=1.5", "1.5", "1.0"),
    ("a.png glow=nan", "nan", None),
    ("a.png where=e6be28 glow=1", "e6be28", "#e6be28"),
    ("a.png joints=ligth", "ligth", "light"),
    ("a.png relief=step", "step", "steps"),
    ("a.png glow", "glow", None),
    ("grup:wood glow=1", "grup", "group"),
    ("drawtype:plantlik glow=1", "plantlik", "plantlike"),
    ("class:metl glow=1", "metl", "metal"),
    ("glow=1", "glow", None),
    ("a.png", "a.png", None)])
def test_a_mistake_gets_its_line_a_caret_and_a_suggestion(tmp_path, line, fault, suggestion):
    save(tmp_path / "art/a.png", tones(1))
    (tmp_path / "my.rules").write_bytes(f"\ufeff# First\r\n\r\n{line}\r\n".encode())
    said = lumat("derive", "--pack", "art", "--rules", "my.rules", "-o", "out", code=1,
                 cwd=tmp_path).stderr.split("\n")
    assert said[0].startswith("my.rules:3: error")
    caret = re.search(r"\^~*", said[2])
    assert said[1][caret.start():caret.end()] == fault
    assert said[3] == (f'  did you mean "{suggestion}"?' if suggestion else "")
    assert not (tmp_path / "out").exists()


def test_utf16_is_named(tmp_path):
    derived = Derived(tmp_path, {"a": tones(1)}, CLEAN.encode("utf-16"), code=1)
    assert "UTF-16" in derived.result.stderr


def test_a_rule_that_matches_nothing_is_reported(tmp_path):
    rules = "stone.png glow=1\nstnoe.png glow=1"
    said = Derived(tmp_path, {"stone": tones(1)}, rules).result.stderr
    assert said.count("unused-rule") == 1 and "line 2" in said and '"stone.png"' in said


def test_the_printed_rules_are_the_built_in_ones(tmp_path):
    arts = {"gold_ore": ore(), "bricks": bricks()}
    again = Derived(tmp_path / "a", arts, lumat("derive", "--print-rules").stdout)
    plain = Derived(tmp_path / "b", arts)
    assert again.reason("bricks", "class")["file"].endswith("my.rules")
    for stem in arts:
        assert all(map(np.array_equal, again[stem], plain[stem]))


def test_the_rules_in_the_docs_parse(tmp_path):
    pages = "".join((ROOT / "docs" / name).read_text() for name in ("materials.md", "rules.md"))
    blocks = re.findall(r"```rules\n(.*?)```", pages, re.S)
    assert len(blocks) >= 2
    Derived(tmp_path, {"stone": tones(1)}, "".join(blocks))
