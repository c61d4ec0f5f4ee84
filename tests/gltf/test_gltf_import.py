"""`lumat import` on other people's kinds of glTF, and on bad ones."""
import json
import re
import struct
import zlib

import numpy as np
import pytest

from support.command import json_lines, lumat
from support.gltf import (COMPANIONS, RMO, RMO_TEXTURE, Model, encoded, furthest, glb, linear, srgb,
                          write_model)
from support.images import chunk, colours, insert_chunk, load, load_planes, noise, save, solid

FIRST, SECOND, THIRD = ({"index": i} for i in range(3))
TEXTURED = {"name": "a", "pbrMetallicRoughness": {"baseColorTexture": FIRST}}


@pytest.fixture
def imported(tmp_path):
    """The planes of one material, and what was said."""
    def run(images=(), core=None, **material):
        write_model(tmp_path / "in.glb",
                    [{"name": "a.png", "pbrMetallicRoughness": core or {}, **material}], images)
        result = lumat("import", "in.glb", "-o", "out", cwd=tmp_path)
        return *load_planes(tmp_path / "out/a"), result.stderr
    return run


def test_factors_alone(imported):
    albedo, normal, specular, _ = imported(
        core={"baseColorFactor": [0.5, 0.2, 1, 0.3], "roughnessFactor": 0.2, "metallicFactor": 0})
    assert colours(albedo) == {(188, 124, 255, 255)} and normal is None
    assert colours(specular) == {(204, 10, 0, 255)}
    assert colours(imported()[2]) == {(0, 255, 0, 255)}


@pytest.mark.parametrize("mode, wanted", [
    ({}, [255, 255, 255]), ({"alphaMode": "BLEND"}, [0, 80, 204]),
    ({"alphaMode": "MASK"}, [0, 0, 255]),
    ({"alphaMode": "MASK", "alphaCutoff": 0.3}, [0, 255, 255])])
def test_base_colour(imported, mode, wanted):
    albedo = imported([[[(200, 100, 50, alpha) for alpha in (0, 100, 255)]]],
                      {"baseColorTexture": FIRST, "baseColorFactor": [0.5, 1, 0, 0.8]}, **mode)[0]
    assert albedo[0].tolist() == [[146, 100, 0, alpha] for alpha in wanted]


def test_surface_factors_and_strength(imported):
    orm = noise(1, 8)
    _, normal, specular, said = imported(
        [orm], {"metallicRoughnessTexture": FIRST, "roughnessFactor": 0.6, "metallicFactor": 0.8},
        occlusionTexture={"index": 0, "strength": 0.4})
    assert furthest(specular[..., 0], 255 - orm[..., 1] * 0.6) == 0
    assert np.array_equal(specular[..., 1], np.where(orm[..., 2] * 0.8 >= 127.5, 255, 10))
    assert furthest(normal[..., 2], 255 + 0.4 * (orm[..., 0] - 255.0)) == 0
    assert "part-metal" in said
    assert imported([orm], {"metallicRoughnessTexture": FIRST})[1] is None


@pytest.mark.parametrize("scale", [1, 0.5, 3, -1, 0])
def test_normal_scale(imported, scale):
    texture = noise(1, 16) | np.uint8([0, 0, 128, 0])
    normal = imported([texture], normalTexture={"index": 0, "scale": scale})[1]
    vector = (texture[..., :3] / 127.5 - 1) * (scale, -scale, 1)
    wanted = (vector / np.linalg.norm(vector, axis=2, keepdims=True) + 1) * 127.5
    assert np.abs(normal[..., :2] - wanted[..., :2]).max() <= 1
    assert np.all(normal[..., 2:] == 255)


@pytest.mark.parametrize("extensions, green, code", [
    ({"KHR_materials_ior": {"ior": 2}}, 28, "declared"),
    ({"KHR_materials_ior": {"ior": 0}}, 229, "f0-too-high"),
    ({"KHR_materials_specular": {"specularFactor": 0.5}}, 5, "specular-weight"),
    ({"KHR_materials_specular": {"specularColorFactor": [6, 3, 0]}}, 31, "coloured-f0")])
def test_f0(imported, extensions, green, code):
    *_, specular, said = imported(core={"metallicFactor": 0}, extensions=extensions)
    assert specular[0, 0, 1] == green and f"[{code}]" in said


def test_emission_is_a_share_of_the_albedo(imported):
    colour = np.array([200, 100, 50])
    maps = [solid((*colour, 255)), solid((*srgb(linear(colour) / 2), 255))]
    more = {"emissiveTexture": SECOND, "emissiveFactor": [1, 1, 1]}
    *_, specular, said = imported(maps, {"baseColorTexture": FIRST}, **more)
    assert abs(int(specular[0, 0, 3]) - 127) <= 1 and "emission-colour" not in said
    assert imported(maps, {"baseColorTexture": FIRST}, emissiveTexture=SECOND)[2][0, 0, 3] == 255
    *_, specular, said = imported(emissiveFactor=[0, 0, 0.75])
    assert specular[0, 0, 3] in (63, 64) and "emission-colour" in said


def test_spec_gloss(imported):
    albedo, _, specular, _ = imported(
        [solid((9, 8, 7, 255)), solid((128, 128, 128, 200))],
        extensions={"KHR_materials_pbrSpecularGlossiness": {
            "diffuseTexture": FIRST, "specularGlossinessTexture": SECOND, "glossinessFactor": 0.5}})
    assert colours(albedo) == {(9, 8, 7, 255)} and colours(specular) == {(100, 55, 0, 255)}


@pytest.mark.parametrize("sizes", [
    [(4, 4), (8, 8), (12, 12)], [(8, 8), (2, 2), (4, 4)], [(4, 4), (4, 16), (8, 4)],
    [(64, 1), (64, 64), (32, 32)]])
def test_maps_of_different_sizes_stay_in_place(imported, sizes):
    maps = [noise(i, *size) | np.uint8([0, 0, 0, 255]) for i, size in enumerate(sizes)]
    albedo, normal, specular, _ = imported(
        maps, {"baseColorTexture": FIRST, "metallicRoughnessTexture": SECOND},
        occlusionTexture=THIRD)
    assert furthest(albedo, maps[0]) == 0
    assert furthest(255 - specular[..., 0], maps[1][..., 1]) == 0
    assert furthest(normal[..., 2], maps[2][..., 0]) == 0
    for plane in (normal, specular):
        scale = plane.shape[0] // albedo.shape[0]
        assert plane.shape[:2] == (albedo.shape[0] * scale, albedo.shape[1] * scale)


def test_jpeg_deep_png_and_gamma(imported, tmp_path):
    deep = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 16, 0, 0, 0, 0))
    deep += chunk(b"IDAT", zlib.compress(b"\0\x80\x80")) + chunk(b"IEND", b"")
    tagged = save(tmp_path / "tagged.png", solid((128, 128, 128, 255)))
    insert_chunk(tagged, chunk(b"gAMA", struct.pack(">I", 100000)))
    for image in (encoded(solid((128, 128, 128, 255), 8), "JPEG"), deep, tagged.read_bytes()):
        albedo, normal, *_ = imported([image], {"baseColorTexture": FIRST}, occlusionTexture=FIRST)
        assert colours(albedo) == {(128, 128, 128, 255)} and normal[0, 0, 2] == 128


def test_the_oxygen_engine_texture_takes_priority(imported):
    _, normal, specular, _ = imported(
        [solid((1, 2, 3, 255)), solid((200, 255, 77, 255))],
        {"metallicRoughnessTexture": FIRST, "roughnessFactor": 0.5},
        occlusionTexture={"index": 0, "strength": 0.1}, extensions={RMO: {RMO_TEXTURE: SECOND}})
    assert colours(normal) == {(128, 128, 77, 255)} and colours(specular) == {(155, 255, 0, 255)}


def test_a_file_like_the_oxygen_engine_example(tmp_path):
    path = write_model(tmp_path / "in.glb", [{"extensions": {RMO: {RMO_TEXTURE: FIRST}}}],
                       [solid((200, 0, 77, 255))])
    model = Model(path)
    path.write_bytes(glb(model.text.replace(b'{"index": 0}', b'{"index": 0},'), model.binary))
    result = lumat("import", path, "-o", tmp_path)
    assert "loose-json" in result.stderr and "unlisted-extension" in result.stderr
    assert colours(load(tmp_path / "in_0_s.png")) == {(55, 10, 0, 255)}
    assert colours(load(tmp_path / "in_0_n.png")) == {(128, 128, 77, 255)}


def test_what_is_not_applied_is_reported(tmp_path):
    moved = {"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}}
    write_model(tmp_path / "in.gltf",
                [{"name": "a", "pbrMetallicRoughness": {"baseColorTexture": moved},
                  "normalTexture": SECOND, "extensions": {"ACME_fur": {}}}],
                [solid((1, 2, 3, 255))], textures=[{"source": 0}, {}])
    lines = json_lines(lumat("import", "in.gltf", "-o", "out", "--json", cwd=tmp_path))
    assert {line["code"] for line in lines[:-1]} == {
        "texture-transform", "other-uv-set", "no-source", "not-held"}
    assert all('materials[0] "a"' in line["message"] for line in lines[:-1])
    assert lines[-1]["files"] == ["out/a.png", "out/a_s.png"]


@pytest.mark.parametrize("file, uri", [
    ("a 10%.png", "a%2010%25.png"), ("a 10%.png", "a 10%.png"), ("é❤.png", "%C3%A9❤.png"),
    ("maps/a.png", "./maps/../maps\\a.png")])
def test_uris(tmp_path, file, uri):
    save(tmp_path / file, solid((1, 2, 3, 255)))
    write_model(tmp_path / "in.gltf", [{**TEXTURED, "name": "a 10%.png"}], [uri])
    lumat("import", "in.gltf", "-o", "out", cwd=tmp_path)
    assert colours(load(tmp_path / "out/a_10.png")) == {(1, 2, 3, 255)}


def test_names_are_safe_and_never_collide(tmp_path):
    names = ["a b", "a_b", "a", "A.png", "a_n", "x_s.png", "x", "../../up", "❤", None, "", ".",
             "n" * 400, "n" * 401, "a.png^[invert:r", "compass_n.png"]
    write_model(tmp_path / "in.gltf", [{} if name is None else {"name": name} for name in names])
    lines = json_lines(lumat("import", "in.gltf", "-o", "out", "--json", cwd=tmp_path))
    stems = [line["files"][0][4:-4] for line in lines if "files" in line]
    assert all(re.fullmatch(r"[\w-][\w.-]*", stem, re.ASCII) for stem in stems)
    assert len({stem.lower() + end for stem in stems for end in ("", "_n", "_s")}) == 3 * len(names)
    assert stems[:3] == ["a_b_2", "a_b", "a"] and stems[-1] == "compass_n"


def test_standard_input_and_stale_companions(tmp_path):
    save(tmp_path / "out/a_n.png", noise(1, 2))
    with write_model(tmp_path / "in.glb", [TEXTURED], [noise(1, 2)]).open("rb") as piped:
        said = lumat("import", "-", "-o", "out", cwd=tmp_path, stdin=piped).stderr
    assert sorted(p.name for p in (tmp_path / "out").iterdir()) == ["a.png", "a_n.png", "a_s.png"]
    assert "out/a_n.png was there already" in said


def test_an_input_is_never_overwritten(tmp_path):
    before = save(tmp_path / "a.png", noise(1, 2)).read_bytes()
    write_model(tmp_path / "in.gltf", [TEXTURED], ["a.png"])
    assert "is an input" in lumat("import", "in.gltf", "-o", ".", cwd=tmp_path, code=1).stderr
    assert (tmp_path / "a.png").read_bytes() == before


@pytest.mark.parametrize("name", ["in.glb", "in.gltf"])
def test_the_model_for_luanti(tmp_path, name):
    lumat("export", "[fill:2x2:red", "[fill:2x2:lime", "[fill:2x2:blue", "-o", name, cwd=tmp_path)
    before = Model(tmp_path / name)
    for material, text in zip(before.materials, ["red", "lime green", "blue"]):
        material["name"] = text
    primitives = [mesh["primitives"][0] for mesh in before.root["meshes"]]
    primitives[0]["material"] = 2
    del primitives[2]["material"]
    before.root["extensionsRequired"] = ["KHR_texture_transform"]
    before.save()
    result = lumat("import", name, "-o", "out", "--model", cwd=tmp_path)
    assert result.stdout == (f'mesh = "{name}",\n'
                             'textures = {"blue.png", "lime_green.png", "[fill:1x1:#ffffff"},\n')
    model = Model(tmp_path / "out" / name)
    assert not {"images", "extensionsRequired", "extensionsUsed"} & set(model.root)
    assert model.root["buffers"][0].get("uri", "data:").startswith("data:")
    for slot, mesh in enumerate(model.root["meshes"]):
        material = model.materials[mesh["primitives"][0]["material"]]
        assert material["pbrMetallicRoughness"]["baseColorTexture"] == {"index": slot}
    assert len(model.root["bufferViews"]) == len(model.root["accessors"]) == 5
    assert all(np.array_equal(model.accessor(i), before.accessor(i)) for i in range(5))


def test_a_model_that_luanti_cannot_load_is_explained(tmp_path):
    write_model(tmp_path / "in.gltf", [{"name": "a"}], meshes=[{"primitives": [{"material": 0}]}],
                extensionsRequired=["KHR_draco_mesh_compression"])
    result = lumat("import", "in.gltf", "-o", "out", "--model", cwd=tmp_path, code=1)
    assert "Luanti cannot load KHR_draco_mesh_compression" in result.stderr
    assert sorted(p.name for p in (tmp_path / "out").iterdir()) == ["a.png", "a_s.png"]


def test_one_bad_material_does_not_stop_the_rest(tmp_path):
    write_model(tmp_path / "in.gltf", [TEXTURED, {"name": "b"}], ["gone.png"])
    lumat("import", "in.gltf", "-o", "out", cwd=tmp_path, code=1)
    assert sorted(p.name for p in (tmp_path / "out").iterdir()) == ["b.png", "b_s.png"]


def test_what_labpbr_cannot_hold_goes_to_the_declaration_and_back(tmp_path):
    held = {"KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": SECOND},
            "KHR_materials_volume": {"thicknessFactor": 0.25}, "KHR_materials_ior": {"ior": 1.33},
            "KHR_materials_sheen": {"sheenRoughnessFactor": 0.5},
            "KHR_materials_clearcoat": {"clearcoatFactor": 1},
            "KHR_materials_anisotropy": {"anisotropyStrength": 0.5},
            "KHR_materials_emissive_strength": {"emissiveStrength": 4}}
    write_model(tmp_path / "in.glb",
                [{"name": "b"}, {"name": "a", "emissiveFactor": [1, 1, 1], "extensions": held}, {}],
                [noise(1, 2), noise(2, 4)])
    said = lumat("import", "in.glb", "-o", "out", cwd=tmp_path).stderr
    assert all(name in said for name in held)
    first = (tmp_path / "out/in.materials.gltf").read_bytes()
    lumat("import", "in.glb", "-o", "out", cwd=tmp_path)
    assert (tmp_path / "out/in.materials.gltf").read_bytes() == first
    assert json.loads(first)["materials"][0]["extensions"][COMPANIONS] == {
        "specular": {"width": 1, "height": 1}}
    lumat("export", "--all", "--pack", "out", "-o", "back.glb", cwd=tmp_path)
    model = Model(tmp_path / "back.glb")
    got = model.materials[0]["extensions"]
    texture = got["KHR_materials_transmission"]["transmissionTexture"]
    assert np.array_equal(model.pixels(texture), noise(2, 4))
    texture["index"] = 1
    assert {name: got[name] for name in held} == held


def test_strict_and_ignore(tmp_path):
    write_model(tmp_path / "in.glb",
                [{"pbrMetallicRoughness": {"metallicFactor": 0.5}, "doubleSided": True}])

    def findings(*more, code):
        result = lumat("import", "in.glb", "-o", "out", "--json", *more, cwd=tmp_path, code=code)
        return {line["code"]: line["severity"] for line in json_lines(result) if "code" in line}
    assert findings(code=0) == {"double-sided": "note", "part-metal": "warning"}
    assert findings("--strict", code=1) == {"double-sided": "note", "part-metal": "error"}
    assert findings("--strict", "--ignore", "part-metal,double-sided", code=0) == {}


def test_what_an_import_replaces_or_removes_is_named(imported):
    bumpy = {"images": [noise(1, 2)], "normalTexture": FIRST}
    imported(**bumpy)
    assert "replace" not in imported(**bumpy)[3]
    _, normal, _, said = imported(core={"baseColorFactor": [1, 0, 0, 1]})
    assert "replaces a different out/a.png" in said
    assert normal is None and "out/a_n.png is removed" in said


def test_vertex_colours_are_reported(tmp_path):
    painted = {"attributes": {"COLOR_0": 0}}
    write_model(tmp_path / "in.gltf", [{"name": "plain"}, {"name": "painted"}], accessors=[{}],
                meshes=[{"primitives": [{"material": 0}, {"material": 1, **painted}, painted]}])
    lines = json_lines(lumat("import", "in.gltf", "-o", "out", "--json", cwd=tmp_path))
    assert [line["message"].split(":")[0] for line in lines if line.get("code") == "vertex-colours"
            ] == ["the default material", 'materials[1] "painted"']


def test_the_model_takes_its_albedo_uvs_and_says_what_luanti_needs(tmp_path):
    core = {"baseColorTexture": {"index": 0, "texCoord": 1}}
    attributes = {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2}
    write_model(tmp_path / "in.gltf",
                [{"name": "a", "alphaMode": "MASK", "pbrMetallicRoughness": core}], [noise(1, 2)],
                accessors=[{}] * 3,
                meshes=[{"primitives": [{"material": 0, "attributes": attributes}]}],
                animations=[{"samplers": [{"interpolation": kind}]}
                            for kind in ("LINEAR", "CUBICSPLINE")])
    said = lumat("import", "in.gltf", "-o", "out", "--model", cwd=tmp_path).stderr
    assert 'a.png is MASK: a node needs use_texture_alpha = "clip"' in said
    assert re.findall(r"animations\[\d\]", said) == ["animations[1]"]
    model = Model(tmp_path / "out/in.gltf")
    assert model.root["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] == 2
    assert model.materials[0]["pbrMetallicRoughness"]["baseColorTexture"] == FIRST


def test_keep_glow(tmp_path):
    base = [[(0, 0, 0, 255), (200, 200, 200, 100), (90, 60, 30, 255)]]
    light = [[(0, 255, 80, 255), (200, 0, 0, 255), (1, 0, 2, 255)]]
    write_model(tmp_path / "in.glb", [
        {**TEXTURED, "alphaMode": "BLEND", "emissiveTexture": SECOND, "emissiveFactor": [1, 1, 1]},
        {"name": "b", "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
         "emissiveFactor": [1, 0.5, 0], "normalTexture": FIRST}], [base, light])
    assert "--keep-glow" in lumat("import", "in.glb", "-o", "dark", cwd=tmp_path).stderr
    assert colours(load(tmp_path / "dark/b.png")) == {(0, 0, 0, 255)}
    said = lumat("import", "in.glb", "-o", "out", "--keep-glow", cwd=tmp_path).stderr
    assert "emission-colour" not in said
    albedo, _, specular = load_planes(tmp_path / "out/a")
    assert albedo[0].tolist() == [[0, 255, 80, 255], [200, 0, 0, 100], [90, 60, 30, 255]]
    assert specular[0, :2, 3].tolist() == [254, 254] and specular[0, 2, 3] in (1, 255)
    albedo, _, specular = load_planes(tmp_path / "out/b")
    assert albedo.tolist() == [[[255, 188, 0, 255]] * 3] and set(specular[0, :, 3]) == {254}
