"""lumat_mip() against release 0.1.0, whose arithmetic was in floating point throughout."""
import ctypes

import numpy as np
import pytest

from support.images import noise
from workloads import BUILD, RELEASE

pytestmark = [pytest.mark.full, pytest.mark.skipif(not (RELEASE / "liblumat.so").exists(),
                                                   reason="make release builds 0.1.0")]


class Image(ctypes.Structure):
    _fields_ = [("rgba", ctypes.c_void_p), ("width", ctypes.c_uint32), ("height", ctypes.c_uint32)]


def mip(folder, plane, pixels):
    function = ctypes.CDLL(str(folder / "liblumat.so")).lumat_mip
    function.argtypes, function.restype = [ctypes.c_int, Image, ctypes.c_void_p], Image
    height, width, _ = pixels.shape
    out = np.zeros((max(height // 2, 1), max(width // 2, 1), 4), np.uint8)
    assert function(plane, Image(pixels.ctypes.data, width, height), out.ctypes.data).rgba
    return out.astype(int)


@pytest.mark.parametrize("plane", range(3))
@pytest.mark.parametrize("size", [(512, 512), (101, 37), (1, 64)])
def test_each_byte_is_within_one_level(plane, size):
    anything = noise(plane, *size)
    for pixels in (anything, anything // 16, anything // 128 * 255, anything // 8 + 224):
        assert np.abs(mip(BUILD, plane, pixels) - mip(RELEASE, plane, pixels)).max() <= 1
