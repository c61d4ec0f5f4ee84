"""The draw types, as export --game writes them."""
import os
import subprocess
import sys

import numpy as np
import pytest

import model_files
from games import Model, node, write_scan
from shapes import TILES, as_set, export_nodes, triangles
from support.command import LUMAT, lumat
from support.gltf import validate

STAIR = {"type": "fixed", "fixed": [[-0.5, -0.5, -0.5, 0.5, 0, 0.5], [-0.5, 0, 0, 0.5, 0.5, 0.5]]}
DRAW_TYPES = ["normal", "nodebox", "mesh", "liquid", "flowingliquid", "allfaces",
              "allfaces_optional", "glasslike", "glasslike_framed", "glasslike_framed_optional",
              "fencelike", "plantlike", "plantlike_rooted", "firelike", "torchlike", "signlike",
              "raillike"]
PARAMTYPES = ["facedir", "wallmounted", "degrotate", "leveled", "meshoptions",
              "glasslikeliquidlevel"]
# Two triangles that share an edge, across which the image is mirrored; and some at random.
MIRRORED = [[[0, 0, 0, 0, 0], [0, 0.5, 0, 0, 1], [0.5, 0, 0, 1, 0]],
            [[0, 0, 0, 0, 0], [-0.5, 0, 0, 1, 0], [0, 0.5, 0, 0, 1]]]
FILES = {"a.obj": model_files.obj([MIRRORED, np.random.default_rng(2).random((9, 3, 5))])}
EVERY_KIND = {
    f"m:{drawtype}_{paramtype2}_{number}": node(
        *TILES[:5], {"name": TILES[5], "align_style": "world", "scale": 2}, drawtype=drawtype,
        paramtype2=paramtype2, special_tiles=["special.png"] * 2, overlay_tiles=["special.png", ""],
        node_box=STAIR, mesh="a.obj", visual_scale=scale, groups={"lumat_chamfer": 100 * number})
    for drawtype in DRAW_TYPES for paramtype2 in PARAMTYPES
    for number, scale in enumerate((1.25, -1))}


@pytest.mark.parametrize("param2", [3, 12, 18])
def test_tangents_follow_the_image_however_it_is_turned_or_mirrored(tmp_path, param2):
    model, _ = export_nodes(tmp_path, EVERY_KIND, "--param2", param2, files=FILES)
    assert set(model.nodes) == set(EVERY_KIND)
    distinct = {str((p["attributes"], p["indices"])): p
                for name in model.nodes for p in model.primitives(name)}.values()
    points, normals, tangents, uvs = (
        np.concatenate([model.corners(primitive, attribute) for primitive in distinct])
        for attribute in ("POSITION", "NORMAL", "TANGENT", "TEXCOORD_0"))
    sides, spans = points[:, 1:] - points[:, :1], uvs[:, 1:] - uvs[:, :1]
    along_u, along_v = np.linalg.solve(spans, sides).transpose(1, 0, 2)

    def cosines(by_corner, by_triangle):
        return np.einsum("tcx,tx->tc", by_corner,
                         by_triangle / np.linalg.norm(by_triangle, axis=1, keepdims=True))

    assert cosines(normals, np.cross(sides[:, 0], sides[:, 1])).min() > 0.999
    assert cosines(tangents[..., :3], along_u).min() > 0.9
    assert cosines(np.cross(normals, tangents[..., :3]) * tangents[..., 3:], along_v).max() < 0
    assert set(tangents[..., 3].ravel()) == {-1, 1}


@pytest.mark.full
def test_every_draw_type_passes_the_validator(tmp_path):
    for param2 in (0, 21):
        (tmp_path / str(param2)).mkdir()
        export_nodes(tmp_path / str(param2), EVERY_KIND, "--param2", param2, files=FILES)
    assert validate([tmp_path / "0/out.glb", tmp_path / "21/out.glb"]) == [[], []]


def test_the_triangles_are_luantis(shared):
    judged = subprocess.run([sys.executable, shared / "luanti/geometry/judge.py", LUMAT,
                             shared / "luanti/geometry"], capture_output=True, text=True,
                            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"})
    assert judged.returncode == 0, judged.stdout + judged.stderr


def test_a_boxs_textures_turn_with_it(tmp_path):
    items = {"m:x": node(*TILES, drawtype="nodebox", paramtype2="facedir", node_box=STAIR)}
    plain = triangles(export_nodes(tmp_path, items)[0], "m:x")
    turned = triangles(export_nodes(tmp_path, items, "--param2", 1)[0], "m:x")
    for tile in TILES:
        back = turned[tile][..., [2, 1, 0, 3, 4]] * (-1, 1, 1, 1, 1)
        assert {tuple(c) for c in back.reshape(-1, 5)} == {
            tuple(c) for c in plain[tile].reshape(-1, 5)}


def test_glass_has_its_first_tile_on_each_of_six_faces(tmp_path):
    model, _ = export_nodes(tmp_path, {"m:x": node(*TILES, drawtype="glasslike")})
    assert [material["name"] for material in model.materials("m:x")] == [TILES[0]] * 6


def test_a_tile_that_is_aligned_to_the_world_shows_one_nodes_share(tmp_path):
    tiles = [{"name": name, "align_style": "world", "scale": 2} for name in TILES]
    shown = triangles(export_nodes(tmp_path, {"m:x": node(*tiles)})[0], "m:x")
    assert [tuple(shown[name][..., 3:].min((0, 1))) for name in TILES] == [
        (0, 0.5), (0, 0), (0, 0.5), (0.5, 0.5), (0.5, 0.5), (0, 0.5)]
    assert all(np.ptp(shown[name][..., 3:], (0, 1)).tolist() == [0.5, 0.5] for name in TILES)


@pytest.mark.parametrize("drawtype, settings, both_sides, clamped", [
    ("normal", {"backface_culling": False}, False, []),
    ("allfaces", {}, False, []),
    ("nodebox", {"backface_culling": False, "tileable_horizontal": False}, True, ["wrapS"]),
    ("plantlike", {}, True, ["wrapS", "wrapT"]),
    ("plantlike", {"backface_culling": True, "tileable_vertical": True}, False, ["wrapS"]),
    ("torchlike", {"backface_culling": True}, True, [])])
def test_the_draw_type_and_tile_choose_sides_and_wrapping(tmp_path, drawtype, settings, both_sides,
                                                          clamped):
    model, _ = export_nodes(tmp_path, {"m:x": node({"name": "1.png", **settings},
                                                   drawtype=drawtype)})
    sampler, = model.json["samplers"]
    assert model.materials("m:x")[0].get("doubleSided", False) == both_sides
    assert [key for key in ("wrapS", "wrapT") if sampler.get(key) == 33071] == clamped


def test_a_two_sided_surface_has_its_overlay_on_each_side(tmp_path):
    model, _ = export_nodes(tmp_path, {"m:x": node("1.png", drawtype="raillike",
                                                   overlay_tiles=["2.png"])})
    corners = triangles(model, "m:x")["2.png"][..., :3]
    upwards = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 1]
    assert sorted(upwards) == [-1, -1, 1, 1]
    assert np.allclose(corners[:, 0, 1], -31 / 64 + 0.001 * upwards, atol=1e-6)


def test_equal_meshes_are_stored_once(tmp_path):
    def stored(*tiles):
        items = {f"m:{kind}{i}": node(tile, drawtype=kind, node_box=STAIR, mesh=f"{i % 2}.obj")
                 for i, tile in enumerate(tiles) for kind in ("nodebox", "mesh")}
        model, _ = export_nodes(tmp_path, items,
                                files=dict.fromkeys(["0.obj", "1.obj"], FILES["a.obj"]))
        return len(model.json["accessors"]), len(model.json["meshes"])

    accessors, meshes = stored("1.png")
    assert stored("1.png", "1.png", "1.png") == (accessors, meshes)
    assert stored(*TILES) == (accessors, 6 * meshes)


def test_large_nodes_do_not_overlap_in_the_grid(tmp_path):
    items = {f"m:{i}": node("1.png", drawtype="allfaces", visual_scale=size)
             for i, size in enumerate((1, 6, 1, 1, 1, 3))}
    model, _ = export_nodes(tmp_path, items)
    squares = [(np.array(model.nodes[name]["translation"]), item["visual_scale"])
               for name, item in items.items()]
    assert all(abs(a - b).max() > (a_size + b_size) / 2
               for i, (a, a_size) in enumerate(squares) for b, b_size in squares[:i])


def test_a_node_with_no_triangles_is_named_and_left_out(tmp_path):
    model, said = export_nodes(tmp_path, {
        "m:kelp": node("1.png", drawtype="plantlike", paramtype2="leveled"), "m:x": node("1.png")})
    assert list(model.nodes) == ["m:x"]
    assert "no triangles at this param2, and left out: m:kelp" in said


def test_a_scan_without_shapes_still_has_plants_and_asks_for_a_new_one(tmp_path):
    items = {"m:plant": node("1.png", drawtype="plantlike"), "m:x": node("1.png", drawtype="mesh")}
    expected = triangles(export_nodes(tmp_path, items, "--lenient")[0], "m:plant")["1.png"]
    result = lumat("export", "--game", write_scan(tmp_path, items), "-o", tmp_path / "out.glb")
    assert "scan the game again" in result.stderr
    assert as_set(triangles(Model(tmp_path / "out.glb"), "m:plant")["1.png"]) == as_set(expected)
