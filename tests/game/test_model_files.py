"""Mesh nodes: the four model formats, and files that cannot be read. No server is needed."""
import numpy as np
import pytest

import model_files as files
from games import node
from shapes import TILES, as_set, export_nodes, triangles
from support.command import lumat

PARTS = (np.random.default_rng(1).integers(-32, 32, (8, 2, 3, 5)) / 64).tolist()
ONE = np.array(PARTS[:1])
QUARTER_TURN = ONE[..., [2, 1, 0, 3, 4]] * (-1, 1, 1, 1, 1)  # Takes +X to +Z.
HALF = 0.5 ** 0.5


def mesh_node(name, **fields):
    return node(*TILES, drawtype="mesh", mesh=name, **fields)


def assert_shows(folder, name, data, parts):
    model, _ = export_nodes(folder, {"m:x": mesh_node(name)}, files={name: data})
    assert {tile: as_set(corners) for tile, corners in triangles(model, "m:x").items()} == {
        tile: as_set(part) for tile, part in zip(TILES, parts) if len(part)}


@pytest.mark.parametrize("ending", files.WRITERS)
def test_each_part_takes_the_next_tile_up_to_the_sixth(tmp_path, ending):
    assert_shows(tmp_path, f"a.{ending}", files.WRITERS[ending](PARTS),
                 PARTS[:5] + [sum(PARTS[5:], [])])


@pytest.mark.parametrize("ending", ["obj", "x"])
@pytest.mark.parametrize("saved", [
    lambda text: text.replace(b"\n", b"\r\n"), lambda text: text.replace(b"\n", b"\r"),
    lambda text: b"\xef\xbb\xbf" + text, lambda text: text.replace(b"\n", b" \n\n\t"),
    lambda text: text.rstrip()])
def test_text_reads_the_same_however_it_was_saved(tmp_path, ending, saved):
    assert_shows(tmp_path, f"a.{ending}", saved(files.WRITERS[ending](PARTS[:2])), PARTS[:2])


@pytest.mark.parametrize("lines, counts", [
    ("usemtl a|F|usemtl b|F|o c|F", [3]), ("F|g a|F|g b|F|g a|F", [1, 2, 1]),
    ("g a|g b|usemtl m|F|usemtl n|F|F", [1, 2]), ("g a|F|g b|usemtl m|F|g a|F", [1, 1, 1]),
    ("g|F|g a|F|g|F", [2, 1])])
def test_an_objs_parts_follow_its_groups(tmp_path, lines, counts):
    text = "v 0 0 0|v 1 0 0|v 0 1e0 0|vn nan nan nan|" + lines.replace("F", "f 1//1 2//1 3//1")
    model, _ = export_nodes(tmp_path, {"m:x": mesh_node("a.obj")},
                            files={"a.obj": text.replace("|", "\n").encode()})
    assert {tile: len(found) for tile, found in triangles(model, "m:x").items()} == dict(
        zip(TILES, counts))


BONE = files.chunk("BONE", files.numbers([0], "<i4"), files.numbers([1]))
BRUSH = (files.chunk("TEXS", b"a\0", files.numbers([0, 0, 0, 0, 2, 3, 0]))
         + files.chunk("BRUS", files.numbers([1], "<i4"), b"b\0", files.numbers([0] * 8)))
MATRIX = [0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0.25, 0, 1]
X_MATRIX = f"FrameTransformMatrix {{ {str(MATRIX)[1:-1]};; }}\n"
SKIN = 'SkinWeights { "a {bone"; 1; 0; 1.0; }'
KEYS = "AnimationSet a { Animation { {f} AnimationKey { 2; 1; 0; 3; 0,0,0;;; } } }"
RAISED, TENTH = (0, 0.25, 0, 0, 0), (0.1, 0.1, 0.1, 1, 1)


@pytest.mark.parametrize("name, data, parts", [
    ("a.b3d", files.b3d_file(files.b3d_node(
        files.b3d_node(files.b3d_mesh(ONE), wxyz=(HALF, 0, HALF, 0)), shift=(0, 0.25, 0))),
     QUARTER_TURN + RAISED),
    ("a.b3d", files.b3d_file(files.b3d_node(files.b3d_mesh(ONE * (10, 10, 10, 1, 1)),
                                            files.b3d_node(BONE))), ONE),
    ("a.b3d", files.b3d_file(BRUSH, files.b3d_node(files.b3d_mesh(ONE / (1, 1, 1, 2, 3), 0))), ONE),
    ("a.x", files.x_file("Frame f { Frame {" + files.x_mesh(ONE) + "}" + X_MATRIX + "}"),
     QUARTER_TURN + RAISED),
    ("a.x", files.x_file("Frame f {" + X_MATRIX + files.x_mesh(ONE / TENTH, SKIN) + "}"), ONE),
    ("a.x", files.x_file(files.x_mesh(ONE / TENTH) + KEYS), ONE),
    ("a.gltf", files.gltf(ONE, nodes=[{"mesh": 0, "rotation": [0, HALF, 0, HALF]},
                                      {"children": [0], "translation": [0, 2.5, 0]}]),
     QUARTER_TURN + RAISED),
    ("a.gltf", files.gltf(ONE, nodes=[{"mesh": 0, "skin": 0, "matrix": MATRIX}]), ONE),
    ("a.gltf", files.gltf(ONE, materials=[{"pbrMetallicRoughness": {"baseColorTexture": {
        "index": 2}}}], meshes=[{"primitives": [
            {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, **more}
            for more in ({"material": 0}, {}, {"mode": 1})]}]), [[], ONE[0], ONE[0]]),
], ids=lambda value: value if isinstance(value, str) else "")
def test_transforms_and_units(tmp_path, name, data, parts):
    assert_shows(tmp_path, name, data, parts)


def cut(ending):
    data = files.WRITERS[ending](PARTS)
    return data[:len(data) - 9]


BAD = {
    "gone.obj": (None, 'no model is named "gone.obj"'),
    "goood.obj": (None, 'did you mean "good.obj"?'),
    "my chair.obj": (files.obj(PARTS), "a server sends only names"),
    "loud.OBJ": (files.obj(PARTS), "an ending in lower case"),
    "empty.b3d": (b"", "it is empty"),
    "words.obj": (b"Not a model\n", "no triangles"),
    "wide.obj": (files.obj(PARTS).decode().encode("utf-16"), "UTF-16"),
    "index.obj": (b"v 0 0 0\nf 1 2 3\n", "line 2 names a vertex that is not there"),
    "endless.obj": (b"v 1e999 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n", "infinite"),
    "cut.obj": (cut("obj"), "truncated"),
    "cut.b3d": (cut("b3d"), "truncated"),
    "cut.x": (cut("x"), "truncated"),
    "cut.glb": (cut("glb"), "truncated"),
    "cut.gltf": (cut("gltf"), "JSON"),
    "huge.obj": (b"#" * 16700001, "a server sends at most 16700000"),
    "many.obj": (b"v 0 0 0\nf" + b" 1" * 500003, "more than 500000 triangles"),
    "deep.x": (files.x_file("Frame {" * 100000), "nested more than"),
    "loop.gltf": (files.gltf(ONE, nodes=[{"children": [1]}, {"children": [1]}]), "two parents"),
    "needy.gltf": (files.gltf(ONE, extensionsRequired=["KHR_x"]), "requires extensions"),
    "outside.gltf": (files.gltf(ONE, buffers=[{"uri": "a.bin"}]), "not inside the file"),
    "cubic.gltf": (files.gltf(ONE, animations=[{"samplers": [{"interpolation": "CUBICSPLINE"}]}]),
                   "CUBICSPLINE"),
    "large.gltf": (files.gltf(ONE, accessors=[{"count": 65535}]), "65535 vertices"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_model_is_named_with_its_node_which_becomes_a_cube(tmp_path, name):
    data, cause = BAD[name]
    model, said = export_nodes(
        tmp_path, {"m:bad": mesh_node(name), "m:good": mesh_node("good.obj")}, code=1,
        files={"good.obj": files.obj(ONE), **({} if data is None else {name: data})})
    line, = [line for line in said.split("\n") if "m:bad" in line]
    assert "error" in line and name in line and cause in line
    assert model.nodes["m:bad"]["extras"]["shown_as_cube"]
    assert [len(found) for found in triangles(model, "m:bad").values()] == [2] * 6
    assert as_set(triangles(model, "m:good")["1.png"]) == as_set(ONE[0])


def test_lenient_makes_a_bad_model_a_warning(tmp_path):
    _, said = export_nodes(tmp_path, {"m:bad": mesh_node("gone.obj")}, "--lenient")
    assert "warning: m:bad is shown as a cube" in said


def test_a_texture_pack_cannot_replace_a_model(tmp_path):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack/a.obj").write_bytes(files.obj(PARTS[1:]))
    model, _ = export_nodes(tmp_path, {"m:x": mesh_node("a.obj")}, "--pack", tmp_path / "pack",
                            files={"a.obj": files.obj(ONE)})
    assert as_set(triangles(model, "m:x")["1.png"]) == as_set(ONE[0])


def test_an_export_never_replaces_a_model_that_it_reads(tmp_path):
    export_nodes(tmp_path, {"m:x": mesh_node("a.glb")}, files={"a.glb": files.glb(ONE)})
    model = tmp_path / "textures/a.glb"
    lumat("export", "--game", tmp_path / "game.json", "-o", model, code=1)
    assert model.read_bytes() == files.glb(ONE)
