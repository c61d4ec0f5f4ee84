"""A corner of a village and a cave beneath it, in Minetest Game's nodes.

Run with a file's name, it photographs them plain and relit."""
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Iterator

import numpy as np
from PIL import Image

from stage import STOCK, Box, Stage, View, box, open_stage, relight

MINETEST_GAME = Path("/usr/share/games/minetest/games/minetest_game")

DAWN, SHADOWS = 0.248, 0.33
FINE: dict[str, Any] = {
    "fsaa": 4, "enable_clouds": "false", "enable_fog": "true", "viewing_range": 50,
    "shadow_map_texture_size": 2048, "shadow_map_max_distance": 40, "shadow_filters": 1}

STREET = View((-0.5, 2.0, -1.15), (3.5, 1.05, 0.9), 62)
CAVE = View((0.2, -7.9, -0.6), (2.6, -8.4, 2.6), 62)


def boxes() -> list[Box]:
    def node(name: str, first: tuple[int, int, int], *last: int, param2: int = 0) -> Box:
        return box(name if ":" in name or name == "air" else f"default:{name}", first, last or None,
                   param2)

    def tree(x: int, z: int) -> list[Box]:
        return [node("leaves", (x - 2, 4, z - 2), x + 2, 5, z + 2),
                node("leaves", (x - 1, 6, z - 1), x + 1, 6, z + 1),
                node("tree", (x, 1, z), x, 5, z)]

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
        node("chest", (1, 1, 2)),
        node("goldblock", (2, 1, 2)),
        node("steelblock", (3, 1, 2)),
        node("copperblock", (4, 1, 2)),
        node("diamondblock", (4, 2, 2)),
        node("fence_wood", (5, 1, 3), 8, 1, 3),
        node("fence_wood", (7, 1, 0)),
        node("mese_post_light", (7, 2, 0)),
        node("papyrus", (8, 1, 2), 8, 3, 2),
        node("flowers:waterlily", (6, 1, -3)),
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


@contextmanager
def open_village(folder: Path) -> Iterator[Stage]:
    # A client's sky is slow to follow the time, so the world starts at the hour of the pictures.
    with open_stage(folder, MINETEST_GAME, boxes(), reach=32, black_sky=False,
                    world_start_time=round(DAWN * 24000)) as stage:
        yield stage


def photograph(folder: Path, output: str) -> None:
    columns = []
    with open_village(folder / "stage") as stage:
        for settings in STOCK, relight(MINETEST_GAME, folder / "relit"):
            with stage.camera(settings, (880, 550), **FINE) as camera:
                street = camera.shoot(STREET, DAWN, SHADOWS, steady=30, moving=1)
                cave = camera.shoot(CAVE, DAWN, SHADOWS, steady=8, moving=1)
            columns.append(np.vstack([street, np.full((6, 880, 3), 255), cave[130:490]]))
    gap = np.full((len(columns[0]), 6, 3), 255)
    Image.fromarray(np.hstack([columns[0], gap, columns[1]]).astype(np.uint8)).save(
        output, quality=86, subsampling=0, optimize=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        photograph(Path(temporary), sys.argv[1])
