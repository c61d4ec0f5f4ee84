"""export --game and preview --game. No server is needed."""
import collections
import math

import numpy as np
import pytest

from games import FACES, Model, node, tint_of, write_scan
from support.command import json_lines, lumat
from support.images import load, noise, save, solid

# In Luanti's left-handed axes: each face's outward direction, and where its U and V point.
AXES = {"top": ((0, 1, 0), (1, 0, 0), (0, 0, -1)), "bottom": ((0, -1, 0), (1, 0, 0), (0, 0, 1)),
        "right": ((1, 0, 0), (0, 0, 1), (0, -1, 0)), "left": ((-1, 0, 0), (0, 0, -1), (0, -1, 0)),
        "back": ((0, 0, 1), (-1, 0, 0), (0, -1, 0)), "front": ((0, 0, -1), (1, 0, 0), (0, -1, 0))}
PALETTE = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (200, 150, 100)]


@pytest.fixture
def folder(tmp_path):
    save(tmp_path / "textures/white.png", solid((255, 255, 255, 255)))
    save(tmp_path / "textures/spot.png", [[(255, 255, 255, 255), (0, 0, 0, 0)]] * 2)
    save(tmp_path / "textures/palette.png", [[(*colour, 255) for colour in PALETTE]])
    save(tmp_path / "textures/strip.png", noise(1, 4, 8) | np.uint8([0, 0, 0, 255]))
    return tmp_path


def export(folder, items, *options, code=0):
    lumat("export", "--game", write_scan(folder, items), "-o", folder / "out.glb", *options,
          code=code)
    return Model(folder / "out.glb")


def test_each_tile_lies_as_in_luanti(folder):
    for face in FACES:
        save(folder / f"textures/{face}.png", solid((1, 2, 3, 255)))
    model = export(folder, {"m:x": node(*(f"{face}.png" for face in FACES))})
    assert [material["name"] for material in model.materials("m:x")] == [f"{f}.png" for f in FACES]
    for face, primitive in zip(FACES, model.primitives("m:x")):
        outward, u, v = np.array(AXES[face])
        uv = model.corners(primitive, "TEXCOORD_0") - 0.5
        in_luanti = outward / 2 + uv[..., :1] * u + uv[..., 1:] * v
        assert np.allclose(model.corners(primitive, "POSITION"), in_luanti * (1, 1, -1))


def volume_of(profile, w):
    """Of the ideal solid: the inner box, six slabs, twelve edges and eight corners."""
    edge, corner = {1: (1 / 2, 1 / 6), 2: (math.pi / 4, math.pi / 6),
                    3: (1 - math.pi / 4, 1 + math.sqrt(2) - 3 * math.pi / 4)}[profile]
    inner = 1 - 2 * w
    return inner ** 3 + 6 * inner ** 2 * w + 12 * inner * edge * w ** 2 + 8 * corner * w ** 3


@pytest.mark.parametrize("profile", [1, 2, 3])
@pytest.mark.parametrize("rating", [-1, 60, 250, 500])
def test_a_chamfer_is_a_closed_solid_of_the_right_size(folder, profile, rating):
    groups = {"lumat_chamfer": rating, "lumat_chamfer_profile": profile}
    model = export(folder, {"m:x": node("white.png", groups=groups)})
    points, normals, tangents, uvs = (
        np.concatenate([model.corners(primitive, name) for primitive in model.primitives("m:x")])
        for name in ("POSITION", "NORMAL", "TANGENT", "TEXCOORD_0"))
    edges = collections.Counter((tuple(triangle[i - 1]), tuple(triangle[i]))
                                for triangle in np.rint(points * 1e5) for i in range(3))
    assert all(count == edges.get((b, a)) == 1 for (a, b), count in edges.items())
    ideal = volume_of(profile, max(rating, 0) / 1000)
    # Six flat strips in place of a quarter circle cut away 4.2% more.
    assert abs(np.linalg.det(points).sum() / 6 - ideal) <= 0.05 * (1 - ideal) + 1e-6

    sides, spans = points[:, 1:] - points[:, :1], uvs[:, 1:] - uvs[:, :1]
    facing = np.cross(sides[:, 0], sides[:, 1])
    facing /= np.linalg.norm(facing, axis=1, keepdims=True)
    assert (np.einsum("tcx,tx->tc", normals, facing) > 0.95).all()
    along_u, along_v = np.linalg.solve(spans, sides).transpose(1, 0, 2)
    assert (np.einsum("tcx,tx->tc", tangents[..., :3], along_u) > 0).all()
    upwards = np.cross(normals, tangents[..., :3]) * tangents[..., 3:]
    assert (np.einsum("tcx,tx->tc", upwards, along_v) < 0).all()


def test_the_tint_comes_from_the_tile_then_the_palette_then_the_node(folder):
    tiles = [{"name": "white.png", "color": "#102030"}, "white.png"]
    fields = {"palette": "palette.png", "color": "#405060"}
    model = export(folder, {"m:dyed": node(*tiles, paramtype2="colorfacedir", **fields),
                            "m:plain": node(*tiles, paramtype2="facedir", **fields)},
                   "--param2", 195)
    assert [tint_of(m) for m in model.materials("m:dyed")[:2]] == [(16, 32, 48), PALETTE[3]]
    assert [tint_of(m) for m in model.materials("m:plain")[:2]] == [(16, 32, 48), (64, 80, 96)]


def test_an_overlay_is_a_cut_out_just_above_its_face(folder):
    model = export(folder, {"m:x": node("spot.png", overlay_tiles=["spot.png", ""])})
    modes = [material.get("alphaMode", "OPAQUE") for material in model.materials("m:x")]
    assert modes == ["OPAQUE"] * 6 + ["MASK"]
    heights = model.corners(model.primitives("m:x")[6], "POSITION")[..., 1]
    assert (heights > 0.5).all() and (heights < 0.505).all()


@pytest.mark.parametrize("settings, options, rows, columns", [
    ({"animation": {"type": "vertical_frames"}}, [], slice(0, 4), slice(0, 4)),
    ({"animation": {"type": "vertical_frames", "aspect_h": 8}}, ["--frame", 5], slice(2, 4),
     slice(0, 4)),
    ({"animation": {"type": "sheet_2d", "frames_w": 2, "frames_h": 2}}, ["--frame", 3],
     slice(4, 8), slice(2, 4)),
])
def test_a_face_shows_one_frame(folder, settings, options, rows, columns):
    model = export(folder, {"m:x": node({"name": "strip.png", **settings})}, *options)
    shown = model.texture(model.materials("m:x")[0]["pbrMetallicRoughness"]["baseColorTexture"])
    assert np.array_equal(shown, load(folder / "textures/strip.png")[rows, columns])


@pytest.mark.parametrize("command, output", [("export", "out.glb"), ("preview", "out.html")])
def test_a_node_that_is_no_cube_is_said_to_be_shown_as_one(folder, command, output):
    game = write_scan(folder, {"m:cube": node("white.png"), "m:air": node(drawtype="airlike"),
                               "m:stair": node("white.png", drawtype="nodebox")})
    lines = json_lines(lumat(command, "--game", game, "-o", folder / output, "--json"))
    notes = {line["code"]: line["message"] for line in lines if "code" in line}
    assert notes["not-a-cube"] == "drawn as nodebox in the game, and shown as a cube: m:stair"
    assert notes["invisible"].endswith("left out: m:air")
    if command == "export":
        nodes = Model(folder / output).nodes
        assert {name: n["extras"].get("shown_as_cube") for name, n in nodes.items()} == {
            "m:cube": None, "m:stair": True}


def test_patterns_and_groups_pick_nodes(folder):
    items = {"a:x": node("white.png"), "a:y": node("white.png"), "a:z": {"type": "tool"},
             "b:x": node("white.png", groups={"tree": 1}), "b:y": node("white.png")}
    model = export(folder, items, "--nodes", "a:*,group:tree", "--nodes", "a:x")
    assert list(model.nodes) == ["a:x", "a:y", "b:x"]
    assert len(model.json["materials"]) == 1


def test_a_missing_palette_leaves_out_only_its_node(folder):
    model = export(folder, {"m:bad": node("white.png", paramtype2="color", palette="gone.png"),
                            "m:good": node("white.png")}, code=1)
    assert list(model.nodes) == ["m:good"]


def test_an_export_names_the_node_of_a_broken_tile(folder):
    game = write_scan(folder, {"m:a": node("white.png"), "m:bad": node("gone.png")})
    result = lumat("export", "--game", game, "-o", folder / "out.glb", code=1)
    assert 'm:bad: error: no texture is named "gone.png"' in result.stderr


def test_a_preview_has_the_front_its_tint_and_its_overlay(folder):
    game = write_scan(folder, {"m:x": node(
        *["spot.png"] * 5, "white.png", paramtype2="color", palette="palette.png",
        overlay_tiles=[{"name": "spot.png", "color": "blue"}])})
    for param2, channel in ((0, 0), (64, 1)):
        lumat("preview", "--game", game, "--nodes", "m:x", "--param2", param2, "--shape", "plane",
              "--size", 32, "-o", folder / "out.png")
        picture = load(folder / "out.png")[..., :3]
        assert (picture[16, 8].argmax(), picture[16, 24].argmax()) == (2, channel)
