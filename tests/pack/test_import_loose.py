"""Loose maps whose names or contents are easy to misread."""
import numpy as np
import pytest
from PIL import Image

from support.command import json_lines, lumat
from support.images import load, noise, solid
from support.packs import FLAT, GREY, codes, write_pack

COLOUR = solid(GREY)


def run(tmp_path, files, *options):
    return json_lines(lumat("import", write_pack(tmp_path / "in", files), "-o", tmp_path / "out",
                            "--json", *options))


def written(tmp_path):
    return {path.stem for path in (tmp_path / "out").glob("*.png")}


def grey(value):
    return solid((value, value, value, 255))


def test_grey_glow_is_a_mask(tmp_path):
    ramp = np.tile(np.arange(16, dtype=np.uint8) * 17, (16, 1))
    run(tmp_path, {"lamp.png": solid((150, 30, 30, 255), 16), "lamp_emission.png": ramp})
    expected = [255] + [round(value * 254 / 255) for value in ramp[0, 1:].tolist()]
    assert load(tmp_path / "out/lamp_s.png")[0, :, 3].tolist() == expected


@pytest.mark.parametrize("kind, image, specular", [
    ("sss", grey(255), (0, 10, 255, 255)), ("Subsurface", grey(0), (0, 10, 0, 255)),
    ("Scattering", solid((0, 255, 0, 255)), (0, 10, 255, 255)),
    ("Porosity", grey(255), (0, 10, 64, 255)), ("F0", grey(40), (0, 40, 0, 255)),
    ("F0", grey(255), (0, 229, 0, 255)), ("SpecularLevel", grey(255), (0, 20, 0, 255)),
    ("mer", solid((255, 255, 55, 255)), (200, 255, 0, 254))])
def test_maps_of_the_specular_channels(tmp_path, kind, image, specular):
    run(tmp_path, {"leaf_albedo.png": COLOUR, f"leaf_{kind}.png": image})
    assert tuple(load(tmp_path / "out/leaf_s.png")[0, 0]) == specular


def test_porosity_that_scattering_displaces_is_said(tmp_path):
    lines = run(tmp_path, {"a.png": COLOUR, "a_sss.png": grey(9), "a_porosity.png": grey(9)})
    assert "porosity-lost" in codes(lines)


def test_lone_map_beside_its_colour(tmp_path):
    run(tmp_path, {"rune.png": COLOUR, "rune_rough.png": grey(55)})
    assert written(tmp_path) == {"rune", "rune_s"}


@pytest.mark.parametrize("image, others, is_said", [
    (noise(1, 2), {}, False), (grey(55), {"rune_n.png": solid(FLAT)}, True),
    (grey(55), {f"other{i}.png": COLOUR for i in range(9)}, True)])
def test_lone_map_in_an_ordinary_pack_stays_a_texture(tmp_path, image, others, is_said):
    lines = run(tmp_path, {"rune.png": COLOUR, "rune_rough.png": image, **others})
    assert "rune_rough" in written(tmp_path) and ("unknown-map" in codes(lines)) == is_said


@pytest.mark.parametrize("names, stem", [
    ("SlateAlbedo SlateNormal SlateRoughness", "Slate"), ("Slate SlateAO SlateGloss", "Slate"),
    ("T_Slate01BaseColor T_Slate01NormalMap T_Slate01Metallic", "T_Slate01"),
    ("slatealbedo slatenormal slateroughness", "slate"),
    ("anvil_base_color anvil_base_height anvil_base_rough", "anvil_base"),
    ("anvil_base_color anvil_height anvil_rough", "anvil"),
    ("mud_mixed_color mud_mixed_ao mud_mixed_rough", "mud_mixed")])
def test_names_group_into_one_material(tmp_path, names, stem):
    run(tmp_path, {name + ".png": solid(FLAT) for name in names.split()}, "--normals", "down")
    assert written(tmp_path) == {stem, stem + "_n", stem + "_s"}


def test_joined_word_alone_is_chance(tmp_path):
    names = {"watercolour", "abnormal", "SeaMetal"}
    run(tmp_path, {name + ".png": COLOUR for name in names}, "--from", "loose")
    assert written(tmp_path) == names


def test_even_ramp_of_16_bits_has_one_slope(tmp_path):
    (tmp_path / "in").mkdir()
    ramp = np.tile((20000 + 32 * np.arange(500)).astype(np.uint16), (500, 1))
    Image.fromarray(ramp).save(tmp_path / "in/dune_Displacement.png")
    run(tmp_path, {})
    assert set(load(tmp_path / "out/dune_n.png")[250, 8:-8, 0].tolist()) == {126}


@pytest.mark.parametrize("name, image, is_doubted", [
    ("normal_slate", solid(FLAT), True), ("roughness_slate", grey(9), True),
    ("slate_translucency", grey(9), True), ("normal_chest", COLOUR, False)])
def test_map_that_joins_nothing_is_said(tmp_path, name, image, is_doubted):
    lines = run(tmp_path, {"slate.png": COLOUR, f"{name}.png": image})
    assert written(tmp_path) == {"slate", name} and ("unknown-map" in codes(lines)) == is_doubted


def test_texture_may_be_named_by_one_letter(tmp_path):
    run(tmp_path, {"d.png": COLOUR, "d_height.png": grey(9)})
    assert written(tmp_path) == {"d", "d_n"}
