"""Properties of derived relief, on seeded art."""
import numpy as np
import pytest

from art import Derived, bricks, centres, enlarged, mortar_mask, ore, tones, torch
from support.command import lumat
from support.images import colours, noise, solid

FLAT = {(128, 128, 255, 255)}


def clouds(seed, side):
    """Large art that tiles."""
    spectrum = np.fft.fft2(np.random.RandomState(seed).rand(side, side))
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(side)] * 2)) + 0.02
    grey = np.fft.ifft2(spectrum / frequency ** 1.5).real
    grey = (grey - grey.min()) / np.ptp(grey) * 255
    return np.dstack([grey, grey * 0.9, grey * 0.8, np.full_like(grey, 255)]).astype(np.uint8)


def holed(seed):
    art = tones(seed)
    art[..., 3] = 255 * (noise(seed, 16)[..., 0] > 70)
    return art


TILES = {"stone": tones(3), "brick": bricks(), "gold_ore": ore(), "leaves": holed(4),
         "planks": tones(5, 32), "cobble": clouds(6, 128), "dirt": tones(7, 8)}


@pytest.fixture(scope="module")
def tiles(tmp_path_factory):
    return Derived(tmp_path_factory.mktemp("tiles"), TILES)


def test_shifting_a_tile_shifts_its_relief(tiles, tmp_path):
    shifted = Derived(tmp_path, {k: np.roll(art, (5, 3), (0, 1)) for k, art in TILES.items()})
    for stem, art in TILES.items():
        scale = tiles[stem][0].shape[1] // art.shape[1]
        expected = np.roll(tiles[stem][0], (5 * scale, 3 * scale), (0, 1))
        assert np.array_equal(shifted[stem][0], expected), stem


@pytest.mark.parametrize("stem", TILES)
def test_slopes_average_to_zero_and_follow_the_height(tiles, stem):
    normal = tiles[stem][0].astype(float)
    assert abs(normal[..., :2].mean((0, 1)) - 128).max() < 0.5
    for channel, axis in ((0, 1), (1, 0)):
        fall = np.roll(normal[..., 3], 1, axis) - np.roll(normal[..., 3], -1, axis)
        assert np.corrcoef(fall.ravel(), normal[..., channel].ravel())[0, 1] > 0.9


def test_check_finds_no_fault(tiles):
    assert "0 errors, 0 warnings" in lumat("check", tiles.out, "--strict").stderr


@pytest.mark.parametrize("times", [2, 3, 8, 16])
def test_enlarged_art_has_the_relief_of_the_original(tiles, tmp_path, times):
    large = Derived(tmp_path, {k: enlarged(TILES[k], times) for k in ("stone", "brick")})
    for stem in ("stone", "brick"):
        original, normal = tiles[stem][0], large[stem][0]
        assert normal.shape[1] % (16 * times) == 0
        assert np.array_equal(centres(normal), centres(original))
        if times != 3:
            assert np.array_equal(normal, enlarged(original, normal.shape[1] // 128))


def test_steps_are_flat_between_thin_chamfers(tiles):
    normal = tiles["stone"][0].reshape(16, 8, 16, 8, 4)
    assert (normal[:, 1:7, :, 1:7, :2] == 128).all()
    assert (normal[:, 3, :, 0, 0] != 128).mean() > 0.5
    assert tiles.reason("stone", "relief")["value"] == "steps"
    assert tiles.reason("cobble", "relief")["value"] == "smooth"


def test_each_frame_wraps_by_itself(tiles, tmp_path):
    frames = [np.roll(TILES["stone"], shift, 0) for shift in (0, 5, 9)]
    normal = Derived(tmp_path, {"stone": np.vstack(frames)})["stone"][0]
    expected = [np.roll(tiles["stone"][0], 8 * shift, 0) for shift in (0, 5, 9)]
    assert np.array_equal(normal, np.vstack(expected))


@pytest.mark.parametrize("art", [
    bricks(),
    bricks((90, 90, 90), ((150, 60, 45), (190, 110, 70))),
    bricks((190, 190, 190), ((110, 110, 110), (125, 125, 125))),
    bricks((50, 50, 50), ((110, 110, 110), (125, 125, 125)))])
def test_mortar_is_sunk_whatever_its_tone(tmp_path, art):
    height = centres(Derived(tmp_path, {"bricks": art})["bricks"][0])[..., 3]
    assert height[mortar_mask()].max() + 10 < height[~mortar_mask()].min()


def test_the_lit_edge_of_a_brick_is_not_mortar(tmp_path):
    art = bricks((60, 60, 60), ((110, 110, 110), (118, 118, 118)))
    edge = np.roll(mortar_mask(), (1, 1), (0, 1)) & ~mortar_mask()
    art[edge] = (170, 170, 170, 255)
    height = centres(Derived(tmp_path, {"stone_bricks": art})["stone_bricks"][0])[..., 3]
    assert height[mortar_mask()].max() < height[edge].min()


def test_faint_shading_leaves_metal_level(tmp_path):
    art = tones(8, palette=((200, 200, 200), (206, 206, 206), (212, 212, 212)))
    derived = Derived(tmp_path, {"steel_block": art, "stone": art})
    assert colours(derived["steel_block"][0]) == FLAT
    assert colours(derived["stone"][0]) != FLAT


def framed_metal():
    """A worn frame, a rivet, a faint speck and a painted gleam."""
    art = solid((170, 170, 170, 255), 16).copy()
    art[0, :, :3] = art[:, 0, :3] = 120
    art[0, 5, :3] = 165
    art[3, 3, :3] = 90
    art[3, 12, :3] = 145
    for inset, tone in enumerate((180, 192, 204)):
        art[7 + inset:14 - inset, 5 + inset:14 - inset, :3] = tone
    return art


def test_metal_keeps_its_frame_and_rivets_but_not_its_gleam(tmp_path):
    art = framed_metal()
    derived = Derived(tmp_path, {"steel": art, "iron": np.roll(art, (5, 9), (0, 1))})
    height = centres(derived["steel"][0])[..., 3]
    sunk = np.zeros((16, 16), bool)
    sunk[0] = sunk[:, 0] = True
    assert len(set(height[sunk])) == 1
    sunk[3, 3] = True
    assert np.array_equal(height < 255, sunk)
    assert np.array_equal(derived["iron"][0], np.roll(derived["steel"][0], (40, 72), (0, 1)))


def test_only_flecks_shine_and_only_flames_glow(tmp_path):
    derived = Derived(tmp_path, {"gold_ore": ore(), "torch": torch()})
    assert np.array_equal(derived["gold_ore"][1][..., 1] >= 230, ore()[..., 0] == 230)
    assert np.array_equal(derived["torch"][1][..., 3] < 255, torch()[..., 0] == 255)


def test_odd_art_gives_sane_maps(tmp_path):
    arts = {"one": solid((9, 9, 9, 255), 1), "flat": solid((200, 0, 0, 255), 16),
            "clear": solid((0, 0, 0, 0), 16), "wide": tones(1, 37, 5), "column": tones(1, 1, 40),
            "tall": tones(1, 16, 16 * 700), "noise": noise(1, 67, 130)}
    derived = Derived(tmp_path, arts)
    for stem, art in arts.items():
        for plane in derived[stem]:
            assert plane.shape[0] * art.shape[1] == plane.shape[1] * art.shape[0], stem
            assert plane.shape[1] % art.shape[1] == 0 and plane.shape[0] <= 23000, stem
        normal, specular = derived[stem]
        assert normal[..., 3].min() > 0 and (specular[..., 3] == 255).all(), stem
    for stem in ("one", "flat", "clear"):
        assert colours(derived[stem][0]) == FLAT


@pytest.mark.full
def test_the_largest_art_keeps_a_moderate_tilt(tmp_path):
    normal = Derived(tmp_path, {"stone": np.tile(clouds(1, 512), (8, 8, 1))})["stone"][0]
    assert normal.shape == (4096, 4096, 4)
    assert 5 < normal[::7, ::7, :2].std() < 40
