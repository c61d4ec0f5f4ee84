"""A list encodes equal companions once, and each entry must still get its own."""
import numpy as np

from support.command import lumat
from support.images import load_planes, noise, save


def test_each_entry_gets_its_own_companions(tmp_path):
    """There are more distinct planes than are remembered, and each comes again."""
    planes = {suffix: noise(seed, 2, 800) for seed, suffix in enumerate(("", "_n", "_s"))}
    for suffix, pixels in planes.items():
        save(tmp_path / f"pack/a{suffix}.png", pixels)
    frames = [i // 2 % 400 for i in range(1000)]
    lumat("bake", "--list", "-", "--pack", tmp_path / "pack", "-o", tmp_path / "out", "-j", 3,
          input="".join(f"a.png^[verticalframe:400:{frame}^[opacity:{i % 255}\n"
                        for i, frame in enumerate(frames)))
    for line, frame in enumerate(frames, 1):
        _, normal, specular = load_planes(tmp_path / f"out/{line}")
        assert np.array_equal(normal, planes["_n"][2 * frame:2 * frame + 2])
        assert np.array_equal(specular, planes["_s"][2 * frame:2 * frame + 2])
