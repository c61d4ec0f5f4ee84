"""A corner of a village and a cave beneath it, in Minetest Game's nodes.

Run with a file's name, it photographs them plain and relit."""
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from stage import STOCK, Box, View, box, open_stage, relight

MINETEST_GAME = Path("/usr/share/games/minetest/games/minetest_game")

STREET = View((-1.2, 2.1, -1.0), (3, 0.9, 0.9), 62)
CAVE = View((0.2, -7.9, -0.6), (2.6, -8.4, 2.6), 62)


def boxes() -> list[Box]:
    def node(name: str, first: tuple[int, int, int], *last: int, param2: int = 0) -> Box:
        return box(name if ":" in name or name == "air" else f"default:{name}", first, last or None,
                   param2)

    def tree(x: int, z: int) -> list[Box]:
        return [node("leaves", (x - 2, 4, z - 2), x + 2, 5, z + 2),
                node("leaves", (x - 1, 6, z - 1), x + 1, 6, z + 1), node("tree", (x, 1, z), x, 5, z)]

    return [
        node("stone", (-15, -12, -15), 15, -3, 15),
        node("sand", (-15, -2, -31), 31, -1, 15),
        node("dirt_with_grass", (-15, 0, -31), 31, 0, 15),
        node("water_source", (2, -1, -30), 30, 0, -1),
        node("water_source", (9, -1, 0), 30, 0, 3),
        node("cobble", (-4, 0, -1), 1, 0, 2),
        node("cobble", (2, 0, 0), 7, 0, 2),
        node("mossycobble", (-1, 0, 2), 0, 0, 2),
        node("brick", (-3, 1, 3), 3, 3, 7),
        node("stonebrick", (-3, 1, 3), 3, 1, 7),
        node("air", (-2, 1, 4), 2, 3, 6),
        node("tree", (3, 1, 3), 3, 3, 3),
        node("tree", (-3, 1, 3), -3, 3, 3),
        node("wood", (-3, 4, 3), 3, 4, 7),
        node("glass", (-1, 2, 3)),
        node("torch_wall", (1, 2, 2), param2=4),
        node("bookshelf", (-2, 1, 2)),
        node("chest", (0, 1, 2)),
        node("goldblock", (2, 1, 2)),
        node("steelblock", (3, 1, 2)),
        node("copperblock", (4, 1, 2)),
        node("diamondblock", (4, 2, 2)),
        node("fence_wood", (5, 1, 3), 8, 1, 3),
        node("fence_wood", (7, 1, 0)),
        node("mese_post_light", (7, 2, 0)),
        node("papyrus", (8, 1, 2), 8, 3, 2),
        node("flowers:waterlily", (4, 1, -3)),
        *tree(10, 6), *tree(19, 7), *tree(29, 6),
        node("air", (-3, -9, -3), 3, -7, 3),
        node("stone", (2, -9, 3), 3, -9, 3),
        node("cobble", (-1, -10, -1), 1, -10, 1),
        node("stone_with_gold", (4, -8, 1), 4, -8, 2),
        node("stone_with_iron", (4, -9, 0)),
        node("stone_with_diamond", (1, -8, 4)),
        node("stone_with_mese", (0, -9, 4)),
        node("stone_with_coal", (2, -7, 4), 3, -7, 4),
        node("obsidian", (2, -10, -2), 3, -10, 1),
        node("lava_source", (3, -10, 2)),
        node("torch_wall", (2, -8, 3), param2=4)]


def photograph(folder: Path, output: str) -> None:
    columns = []
    with open_stage(folder / "stage", MINETEST_GAME, boxes(), black_sky=False) as stage:
        for settings in STOCK, relight(MINETEST_GAME, folder / "relit"):
            with stage.camera(settings, (800, 500), enable_clouds="false", fsaa=4) as camera:
                columns.append(np.vstack([camera.shoot(view, hour, steady=12, moving=0.3)[crop]
                                          for view, hour, crop in [(STREET, 0.28, slice(0, 500)),
                                                                   (CAVE, 0.28, slice(100, 420))]]))
    gap = np.full((len(columns[0]), 6, 3), 255)
    Image.fromarray(np.hstack([columns[0], gap, columns[1]]).astype(np.uint8)).save(
        output, quality=90, subsampling=0, optimize=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        photograph(Path(temporary), sys.argv[1])
