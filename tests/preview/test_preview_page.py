"""What a reader of the page relies on: its address, readings, list and messages, and models."""
import json

import numpy as np
import pytest

from preview_cases import dome, material, render
from support.command import BUILD, lumat
from support.images import load, noise, solid
from test_preview_browser import SIZE, difference, node, page_pictures

pytestmark = pytest.mark.full


def opaque(seed, *size):
    return noise(seed, *size) | np.uint8([0, 0, 0, 255])


def write_scan(folder, items):
    (folder / "game.json").write_text(json.dumps({
        "format": "lumat-game", "version": 1,
        "items": {name: {"type": "node", **item} for name, item in items.items()}}))
    return folder / "game.json"


def test_the_page_keeps_its_promises(tmp_path):
    art = tmp_path / "art"
    stones = [material(art, f"{kind}_stone", opaque(1, 2)) for kind in ("cobble", "desert")]
    material(art, "stone", opaque(2, 2))
    material(art, "gold", (255, 240, 200, 255), dome(), (181, 231, 0, 255))
    material(art, "pale", (255, 255, 255, 255), specular=(0, 10, 0, 254))
    material(art, "fine", opaque(3, 128), dome(128))
    material(art, "glass", (200, 220, 255, 60), specular=(250, 10, 0, 255))
    material(art, "strip", opaque(4, 2, 238), solid((128, 128, 255, 255), 8, 952))
    long = "a_very_long_name_" * 4
    lines = [*stones, "stone.png", "gold.png", "pale.png", "fine.png", "glass.png", "strip.png",
             "missing.png", "huge\t[fill:17000x1:red",
             *(f"{long}{middle}{long}\tgold.png" for middle in ("one", "two", "ten")),
             "mcl_stairs_stair_polished_blackstone_brick_inner\tgold.png"]
    (tmp_path / "list").write_text("\n".join(lines))
    lumat("preview", "--list", tmp_path / "list", "--pack", art, "-o", tmp_path / "list.html",
          code=1)
    material(tmp_path / "maps", "lone", None, (128, 128, 255, 255), (9, 10, 0, 255))
    lumat("preview", "--all", "--pack", tmp_path / "maps", "-o", tmp_path / "lone.html")
    game = write_scan(tmp_path, {"m:rock": {"tiles": ["gold.png", "stone.png"]},
                                 "m:ice": {"tiles": ["glass.png"]}})
    lumat("preview", "--game", game, "--pack", art, "-o", tmp_path / "nodes.html")
    node("page_promises.mjs", tmp_path)


def test_the_page_draws_a_nodes_shape_as_the_picture_does(tmp_path):
    tile = material(tmp_path, "tile", opaque(1, 4), dome(16), (150, 10, 0, 255))
    cutout = noise(2, 4)
    cutout[..., 3] = (cutout[..., 3] > 90) * 255
    boxes = [[-0.5, -0.5, -0.5, 0.5, 0, 0.5], [-0.5, 0, 0, 0.5, 0.5, 0.5]]
    items = {
        "a:plant": {"drawtype": "plantlike", "tiles": [material(tmp_path, "cut", cutout, dome(8))],
                    "use_texture_alpha": "clip"},
        "b:stair": {"drawtype": "nodebox", "tiles": [tile],
                    "node_box": {"type": "fixed", "fixed": boxes}}}
    game = ("--game", write_scan(tmp_path, items))
    [pictures] = page_pictures(tmp_path, [(game, [(0, {}), (1, {})])])
    for picture, name in zip(pictures, items):
        output = tmp_path / "_out" / "shaped.png"
        lumat("preview", *game, "--nodes", name, "--pack", tmp_path, "--size", SIZE, "-o", output)
        shaped = load(output).astype(int)
        cube = render(tmp_path, *game, "--nodes", name, shape="cube", size=SIZE)
        assert difference(picture, shaped) < 1.5 and difference(picture, cube) > 4, name


def test_the_page_shows_a_nodes_share_of_a_wide_tile_as_the_picture_does(tmp_path):
    tile = {"name": material(tmp_path, "wide", opaque(1, 16)), "align_style": "world", "scale": 4}
    game = ("--game", write_scan(tmp_path, {"a:wide": {"tiles": [tile]}}), "--nodes", "a:wide")
    [pictures] = page_pictures(tmp_path, [(game, [(0, {"shape": 1}), (0, {"shape": 3})])])
    for picture, shape in zip(pictures, ("plane", "wall")):
        assert difference(picture, render(tmp_path, *game, shape=shape, size=SIZE)) < 1.5, shape


def test_firefox_keeps_every_byte_under_partial_alpha(tmp_path):
    planes = [noise(seed, 4, 8) for seed in range(3)]
    planes[0][..., 3] = np.tile([1, 2, 3, 40, 127, 128, 254, 255], 4).reshape(8, 4)
    for plane in planes[1:]:
        plane[..., 3] = np.tile([0, 1, 2, 7, 100, 200, 254, 255], 4).reshape(8, 4)[::-1]
    name = material(tmp_path / "art", "sheer", *planes)
    lumat("preview", name, "--pack", tmp_path / "art", "-o", tmp_path / "page.html")
    studio = [BUILD / "studio.html"] if (BUILD / "studio.html").exists() else []
    # The second frame, so that cutting it out of the strip is tested too.
    wanted = [f"front {x},{y} · " + " · ".join(
        f"{word} {','.join(map(str, plane[y, x]))}"
        for word, plane in zip(("albedo", "_n", "_s"), planes))
        for y in range(4, 8) for x in range(4)]
    node("firefox_bytes.mjs", tmp_path / "art", tmp_path / "page.html", *studio,
         input=json.dumps(wanted))
