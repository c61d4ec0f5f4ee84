"""import --model writes what Luanti loads, and materials that are not plain metallic-roughness."""
import zipfile

import numpy as np
import pytest

import awkward_models as awkward
from awkward_models import SQUARE, Builder, drawn_by_luanti, numbers
from support.command import json_lines, lumat
from support.gltf import Model, validate, write_model
from support.images import colours, load, noise, solid
from support.packs import contents


def convert(folder, builder, code=0):
    """The model that was written, and each finding's severity by its code."""
    lines = json_lines(lumat("import", builder.save(folder / "in.gltf"), "--model", "--json",
                             "-o", folder / "out", code=code))
    return folder / "out/in.gltf", {line["code"]: line["severity"] for line in lines
                                    if "code" in line}


def facing(triangles):
    return np.sign(np.cross(*np.moveaxis(triangles[:, 1:] - triangles[:, :1], 1, 0))).tolist()


@pytest.mark.parametrize("name, findings", {
    "strip": {"triangulated": "note"}, "fan": {"triangulated": "note"},
    "lines": {"not-triangles": "warning"}, "large": {"split": "note"},
    "just_too_large": {"split": "note"}, "lamp": {"dropped": "note"}, "quantized": {},
    "moved_texture": {"wrap-ignored": "note"}, "mirrored": {}, "instanced": {},
    "two_scenes": {"not-in-scene": "warning"}, "curved": {"cubic-spline": "note"},
    "morphing": {"morph-targets": "warning", "animation-dropped": "warning"},
    "animated_matrix": {}, "seven_materials": {"too-many-tiles": "note"}}.items())
def test_each_change_is_named_and_no_extension_is_left(tmp_path, name, findings):
    path, found = convert(tmp_path, awkward.ALL[name]())
    assert found == findings and b"extensions" not in path.read_bytes()
    buffer, = Model(path).root["buffers"]
    assert buffer["uri"].startswith("data:application/octet-stream;base64,")


@pytest.mark.full
def test_the_results_are_valid(tmp_path):
    paths = []
    for name, make in awkward.ALL.items():
        (tmp_path / name).mkdir()
        paths.append(convert(tmp_path / name, make())[0])
    assert dict(zip(awkward.ALL, validate(paths))) == {name: [] for name in awkward.ALL}


@pytest.mark.parametrize("make", [awkward.strip, awkward.fan])
def test_strips_and_fans_cover_the_same_square(tmp_path, make):
    triangles = drawn_by_luanti(convert(tmp_path, make())[0])
    assert facing(triangles) == [[0, 0, 1]] * 2
    assert set(map(tuple, triangles.reshape(-1, 3))) == set(map(tuple, SQUARE))


def test_lines_take_no_place_among_the_textures(tmp_path):
    path, _ = convert(tmp_path, awkward.lines())
    assert [material["name"] for material in Model(path).materials] == ["a"]
    assert drawn_by_luanti(path).tolist() == [SQUARE[:3].tolist()]


def test_a_split_keeps_every_triangle_and_one_texture(tmp_path):
    path, _ = convert(tmp_path, awkward.large())
    before = Model(tmp_path / "in.gltf")
    corners = numbers(before, 2).reshape(-1, 3)
    for index, attribute in enumerate(("POSITION", "TEXCOORD_0")):
        assert np.array_equal(drawn_by_luanti(path, attribute), numbers(before, index)[corners])
    assert len(Model(path).root["textures"]) == 1
    assert path.stat().st_size < before.path.stat().st_size


def test_the_largest_primitive_that_loads_stays_whole(tmp_path):
    builder = Builder(np.zeros((65534, 3)))
    builder.primitive["indices"] = builder.add([0, 1, 65533], 5125)
    assert convert(tmp_path, builder)[1] == {}


@pytest.mark.parametrize("name, shifts", {
    "quantized": [0], "two_scenes": [0], "instanced": [1, 2], "morphing": [1]}.items())
def test_the_shape_is_what_a_viewer_shows(tmp_path, name, shifts):
    path, _ = convert(tmp_path, awkward.ALL[name]())
    assert np.allclose(drawn_by_luanti(path), [SQUARE[:3] + (0, 0, z) for z in shifts])


def test_a_texture_transform_moves_the_uvs(tmp_path):
    path, _ = convert(tmp_path, awkward.moved_texture())
    assert np.allclose(drawn_by_luanti(path, "TEXCOORD_0"), [[(0.5, 1), (0.5, -1), (3.5, 1)]],
                       atol=1e-5)


def test_a_mirrored_face_still_points_outwards(tmp_path):
    triangles = drawn_by_luanti(convert(tmp_path, awkward.mirrored())[0])
    assert sorted(facing(triangles)) == [[0, 0, -1], [0, 0, 1]]
    assert set(map(tuple, triangles.reshape(-1, 3))) == set(map(tuple, SQUARE[:3] * (1, -1, 1)))


def test_curves_become_lines_that_follow_them(tmp_path):
    model = Model(convert(tmp_path, awkward.curved())[0])
    moving, turning = model.root["animations"][0]["samplers"]
    assert "CUBICSPLINE" not in model.text.decode()
    t = np.linspace(0, 2, 200)
    x = np.interp(t, numbers(model, moving["input"])[:, 0], numbers(model, moving["output"])[:, 0])
    assert np.abs(x - t ** 3).max() < 0.01
    turns = numbers(model, turning["output"])
    assert np.allclose(np.linalg.norm(turns, axis=1), 1) and np.all(np.diff(turns[:, 1]) > 0)


def test_only_the_channel_that_luanti_refuses_is_dropped(tmp_path):
    animation, = Model(convert(tmp_path, awkward.morphing())[0]).root["animations"]
    assert animation["channels"] == [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]
    assert [sampler["interpolation"] for sampler in animation["samplers"]] == ["STEP"]


def test_an_animated_matrix_is_taken_apart(tmp_path):
    random = np.random.default_rng(3)
    for _ in range(12):
        builder, turn = awkward.animated_matrix(), random.normal(size=4)
        matrix = awkward.matrix_of({"rotation": turn / np.linalg.norm(turn),
                                    "scale": random.normal(size=3), "translation": [5, 6, 7]})
        builder.node["matrix"] = matrix.T.ravel().tolist()
        node = Model(convert(tmp_path, builder)[0]).root["nodes"][0]
        assert "matrix" not in node and np.allclose(awkward.matrix_of(node), matrix, atol=1e-5)


def test_a_model_too_large_as_text_is_written_as_binary(tmp_path):
    builder = Builder(np.zeros((1_000_002, 3)))
    assert convert(tmp_path, builder)[1] == {"split": "note", "made-binary": "note"}
    assert (tmp_path / "out/in.glb").stat().st_size < 16_700_000


@pytest.mark.parametrize("spoil", [
    lambda b: b.primitive.update(indices=b.add([0, 1, 3], 5123)),
    lambda b: b.attributes.update(NORMAL=b.add(SQUARE)),
    lambda b: b.attributes.update(POSITION=b.add([1, 2, 3])),
    lambda b: b.node.update(children=[0]),
    lambda b: b.animate("scale", [0, 1], [(1, 1, 1)])])
def test_a_fault_that_cannot_be_mended_is_named(tmp_path, spoil):
    builder = Builder()
    spoil(builder)
    assert convert(tmp_path, builder)[1] == {"will-not-load": "warning"}


def test_an_unknown_required_extension_is_dropped_unless_geometry_has_it(tmp_path):
    builder = Builder()
    builder.require("VENDOR_thing")
    builder.node["extensions"] = {"VENDOR_thing": {}}
    assert convert(tmp_path, builder)[1] == {"dropped": "note"}
    builder.primitive["extensions"] = {"VENDOR_thing": {}}
    convert(tmp_path, builder, code=1)


def test_a_model_of_points_is_refused(tmp_path):
    assert not convert(tmp_path, Builder(mode=0), code=1)[0].exists()


def imported(folder, material, images=()):
    lumat("import", write_model(folder / "in.glb", [{"name": "a", **material}], images),
          "-o", folder / "out")
    return [load(path) if path.exists() else None
            for path in (folder / f"out/a{suffix}.png" for suffix in ("", "_n", "_s"))]


def test_unlit_has_only_a_colour(tmp_path):
    albedo, normal, specular = imported(tmp_path, {
        "pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1], "roughnessFactor": 0.2},
        "normalTexture": {"index": 0}, "extensions": {"KHR_materials_unlit": {}}}, [noise(1, 2)])
    assert colours(albedo) == {(0, 255, 0, 255)} and normal is None and specular is None


def test_a_spec_gloss_metal_keeps_its_colour(tmp_path):
    gold, paint, coat = (255, 195, 86), (200, 30, 30), (56, 56, 56)
    albedo, _, specular = imported(tmp_path, {"extensions": {
        "KHR_materials_pbrSpecularGlossiness": {
            "diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}}}},
        [[[(0, 0, 0, 255), (*paint, 255)]], [[(*gold, 200), (*coat, 90)]]])
    assert albedo[0, :, :3].tolist() == [list(gold), list(paint)]
    assert specular[0, :, :2].tolist() == [[200, 255], [90, 10]]


def test_a_spec_gloss_metal_of_factors_alone(tmp_path):
    albedo, _, specular = imported(tmp_path, {"extensions": {
        "KHR_materials_pbrSpecularGlossiness": {
            "diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0, 1]}}})
    assert np.array_equal(albedo, solid((255, 0, 255, 255), 1)) and specular[0, 0, 1] == 255


def test_a_mod_with_a_model_is_the_same_as_a_folder_and_as_a_zip(tmp_path):
    lumat("export", "[fill:1x1:red", "-o", "crate.glb", cwd=tmp_path)
    for output in "m", "m.zip":
        lumat("import", "crate.glb", "--model", "--mod", "m", "-o", output, cwd=tmp_path)
    with zipfile.ZipFile(tmp_path / "m.zip") as archive:
        zipped = {name: archive.read(name) for name in archive.namelist()}
    assert zipped == contents(tmp_path / "m")
    assert {"mod.conf", "init.lua", "textures/crate.glb"} < set(zipped)
