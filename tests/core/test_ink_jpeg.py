"""JPEG files of four inks, which Luanti loads with red and blue swapped."""
import io

import numpy as np
import pytest
from PIL import Image

from support.command import lumat
from support.images import load


def ink_jpeg(inks, transform):
    """Pillow stores each ink inverted, as Adobe does. Transform 2 relabels the data as YCCK."""
    file = io.BytesIO()
    Image.new("CMYK", (8, 8), inks).save(file, "JPEG", quality=100)
    data = bytearray(file.getvalue())
    data[data.index(b"Adobe") + 11] = transform
    return data


@pytest.mark.parametrize("inks, transform, wanted", [
    ((55, 155, 205, 0), 0, (50, 100, 200)),
    ((55, 155, 205, 127), 0, (25, 50, 100)),
    ((200, 127, 127, 127), 2, (100, 100, 100)),
])
def test_it_loads_as_in_luanti(tmp_path, inks, transform, wanted):
    (tmp_path / "poster.jpg").write_bytes(ink_jpeg(inks, transform))
    lumat("bake", "poster.jpg", "--pack", tmp_path, "-o", tmp_path / "out/poster")
    assert np.allclose(load(tmp_path / "out/poster.png"), (*wanted, 255), atol=1)
