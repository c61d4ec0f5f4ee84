"""Small pieces of art, and a way to derive from them."""
import numpy as np

from support.command import json_lines, lumat
from support.images import load_planes, save

GOLD = (230, 190, 40, 255)


def tones(seed, width=16, height=None, palette=((90, 90, 95), (110, 108, 112), (135, 132, 130))):
    """Opaque pixel art in a few colours."""
    picks = np.random.RandomState(seed).randint(0, len(palette), (height or width, width))
    return np.array([(*colour, 255) for colour in palette], np.uint8)[picks]


def mortar_mask():
    mask = np.zeros((16, 16), bool)
    mask[3::4] = True
    for course in range(4):
        mask[4 * course:4 * course + 4, 3 + 4 * (course % 2)::8] = True
    return mask


def bricks(mortar=(200, 200, 195), faces=((150, 60, 45), (165, 70, 50))):
    art = tones(1, palette=faces)
    art[mortar_mask()] = (*mortar, 255)
    return art


def fleck_mask():
    mask = np.zeros((16, 16), bool)
    mask[3:5, 4:8] = mask[9:12, 9:11] = True
    return mask


def ore():
    art = tones(2)
    art[fleck_mask()] = GOLD
    return art


def torch():
    """The flame is rows 4 to 6."""
    art = np.zeros((16, 16, 4), np.uint8)
    art[7:, 7:9] = (140, 104, 60, 255)
    art[4:7, 7:9] = (255, 200, 60, 255)
    return art


def enlarged(art, times):
    return art.repeat(times, 0).repeat(times, 1)


def centres(plane, side=16):
    """The texel in the middle of each of the art's."""
    scale = plane.shape[1] // side
    return plane[scale // 2::scale, scale // 2::scale]


class Derived:
    """Runs `derive` on some files. self[stem] is its _n and _s."""

    def __init__(self, folder, files, rules=None, scan=None, code=0):
        art = folder / "textures"
        for stem, pixels in files.items():
            save(art / f"{stem}.png", pixels)
        options = ["--game", scan] if scan else ["--pack", art]
        if rules is not None:
            (folder / "my.rules").write_bytes(rules.encode() if isinstance(rules, str) else rules)
            options += ["--rules", folder / "my.rules"]
        self.out = folder / "out"
        self.result = lumat("derive", *options, "-o", self.out, "--json", code=code)
        self.lines = json_lines(self.result)
        self.report = {line["texture"][:-4]: line for line in self.lines if "texture" in line}

    def __getitem__(self, stem):
        return load_planes(self.out / stem)[1:]

    def reason(self, stem, key):
        return [r for r in self.report[stem]["reasons"] if r["key"] == key][-1]
