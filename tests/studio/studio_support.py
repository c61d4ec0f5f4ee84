"""What the studio's tests share."""
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.command import BUILD, ROOT, lumat
from support.images import load, noise

HERE = Path(__file__).parent
STUDIO = BUILD / "studio.html"
needs_studio = [pytest.mark.full,
                pytest.mark.skipif(not STUDIO.exists(), reason="`make studio` has not been run")]
MORTAR, FLECK, EMBER = (200, 196, 180, 255), (230, 190, 40, 255), (40, 220, 250, 255)


def node(script, *arguments, **options):
    return subprocess.run(["node", HERE / script, *map(str, arguments)], check=True, text=True,
                          cwd=ROOT, stdout=subprocess.PIPE, **options).stdout


def save(path, pixels):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path)


def draw_art(folder):
    """A small pack as an artist might have it, with each way in which a file can be special."""
    wall = np.full((16, 16, 4), (120, 60, 50, 255), np.uint8)
    wall[..., 0] += noise(1, 16)[..., 0] % 3 * 12
    wall[3::4], wall[:, 7] = MORTAR, MORTAR
    wall[8:11, 9:14], wall[0:3, 0:3] = FLECK, EMBER
    save(folder / "my wall.png", wall)
    save(folder / "blocks" / "old_stone.png", noise(2, 16) | np.uint8([0, 0, 0, 255]))
    save(folder / "sheer_glass.png", noise(3, 16))
    save(folder / "lava.png", noise(4, 8, 32) | np.uint8([0, 0, 0, 255]))
    save(folder / "rune.png", noise(5, 16) | np.uint8([0, 0, 0, 255]))
    save(folder / "rune_height.png", noise(6, 32)[..., 0].astype(np.uint16) * 201)
    save(folder / "half_done.png", noise(7, 16) | np.uint8([0, 0, 0, 255]))
    save(folder / "half_done_s.png", noise(8, 16))
    save(folder / "photo.tga", noise(9, 16) | np.uint8([0, 0, 0, 255]))
    Image.fromarray(noise(10, 16)[..., :3]).save(folder / "bark.jpg", subsampling=0)
    (folder / "LICENSE.txt").write_text("CC0\n")
    return folder


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        archive.extractall(path.with_suffix(""))
    return path.with_suffix("")


def assert_as_derived(pack, rules, maps, scratch):
    """`maps` are those files, and only those, that the command makes, texel for texel."""
    lumat("derive", "--pack", pack, "--rules", rules, "-o", scratch)
    wanted = {path.name: path for path in scratch.glob("*.png")}
    assert wanted and sorted(path.name for path in maps) == sorted(wanted)
    for path in maps:
        assert np.array_equal(load(path), load(wanted[path.name])), path.name
