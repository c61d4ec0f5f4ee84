"""What the CPU renderer draws."""
import numpy as np
import pytest

from preview_cases import FACING, FLAT, LIGHTS, WHITE, brightest_side, dome, material, render
from support.command import lumat
from support.images import colours, noise, solid

UNLIT = ("--light", "off", "--environment", "none")
UNIFORM = ("--light", "off", "--environment", "uniform")
CLEAR = ("--background", "#0000")
GLOW = (0, 10, 0, 254)
HALF_LIGHT = 188  # 0.5 in sRGB


def quarters():
    """Red, green, blue and grey, in reading order."""
    return np.array([[(200, 0, 0, 255), (0, 200, 0, 255)], [(0, 0, 200, 255), (90, 90, 90, 255)]])


@pytest.mark.parametrize("turn", [*FACING.values(), "90,90", "180,90", "-90,-90"])
def test_a_bump_is_lit_on_the_side_facing_the_light_on_every_tile(tmp_path, turn):
    bump = material(tmp_path, "bump", (180, 180, 180, 255), dome())
    for side, light in LIGHTS.items():
        picture = render(tmp_path, bump, "--turn", turn, "--light", light, shape="cube")
        assert brightest_side(picture, 0.19) == side


@pytest.mark.parametrize("transform", range(8))
def test_a_turned_bump_is_still_lit_from_the_light(tmp_path, transform):
    bump = material(tmp_path, "bump", (180, 180, 180, 255), dome())
    for side, light in LIGHTS.items():
        picture = render(tmp_path, f"{bump}^[transform{transform}", "--light", light)
        assert brightest_side(picture, 0.3) == side


def test_a_bump_on_the_sphere_leans_the_way_it_does_on_a_face(tmp_path):
    leans = {"right": (200, 128), "left": (55, 128), "bottom": (128, 200), "top": (128, 55)}
    for side, lean in leans.items():
        name = material(tmp_path, "leaning", (180, 180, 180, 255), (*lean, 255, 255))
        levels = {key: render(tmp_path, name, "--light", light, shape="sphere")[32, 32, 0]
                  for key, light in LIGHTS.items()}
        assert max(levels, key=levels.get) == side


@pytest.mark.parametrize("turn", FACING.values())
def test_each_tile_is_upright_and_unmirrored_from_outside(tmp_path, turn):
    name = material(tmp_path, "quarters", quarters(), specular=GLOW)
    picture = render(tmp_path, name, "--turn", turn, *UNLIT, shape="cube")
    assert np.array_equal(picture[22::20, 22::20][:2, :2], quarters())


@pytest.mark.parametrize("shape", ["plane", "sphere", "cube"])
@pytest.mark.parametrize("specular", [(0, 10, 0, 255), (0, 255, 0, 255), (0, 200, 255, 255),
                                      (255, 10, 0, 255), (128, 255, 0, 255)])
def test_white_in_a_uniform_environment_neither_gains_nor_loses_light(tmp_path, shape, specular):
    name = material(tmp_path, "white", WHITE, dome(), specular)
    picture = render(tmp_path, name, *UNIFORM, "--background", "black", shape=shape)
    assert picture[..., :3].max() == HALF_LIGHT
    assert picture[20:44, 20:44, :3].min() == HALF_LIGHT


def test_a_plane_fills_the_picture_with_crisp_texels_in_srgb(tmp_path):
    albedo = np.minimum(noise(1, 16), 220)
    albedo[..., 3] = 255
    picture = render(tmp_path, material(tmp_path, "art", albedo, specular=GLOW), *UNLIT, size=256)
    assert np.array_equal(picture, albedo.repeat(16, 0).repeat(16, 1))


def test_an_image_finer_than_the_picture_is_averaged_in_linear_light(tmp_path):
    checks = solid(WHITE, 512)
    checks[::2, ::2, :3] = checks[1::2, 1::2, :3] = 0
    picture = render(tmp_path, material(tmp_path, "fine", checks, specular=GLOW), *UNLIT)
    assert colours(picture) == {(HALF_LIGHT, HALF_LIGHT, HALF_LIGHT, 255)}


def test_edges_are_anti_aliased(tmp_path):
    name = material(tmp_path, "white", (200, 200, 200, 255), specular=GLOW)
    picture = render(tmp_path, name, *UNLIT, *CLEAR, shape="sphere", size=128)[:64]
    assert len(np.unique(picture[..., 3])) >= 15
    assert colours(picture[picture[..., 3] > 0]) >= {(200, 200, 200, 255), (200, 200, 200, 128)}


def test_emission_follows_the_tinted_albedo_and_255_is_none(tmp_path):
    for alpha, expected in ((254, (200, 100, 0)), (127, (146, 71, 0)), (255, (0, 0, 0))):
        name = material(tmp_path, "lamp", (200, 200, 200, 255), specular=(0, 10, 0, alpha))
        assert colours(render(tmp_path, name, *UNLIT, "--tint", "#ff8000")) == {(*expected, 255)}


def test_a_named_metal_reflects_its_own_colour(tmp_path):
    gold = material(tmp_path, "gold", WHITE, specular=(255, 231, 0, 255))
    # Half of (0.944, 0.776, 0.373), in sRGB.
    assert np.abs(render(tmp_path, gold, *UNIFORM)[32, 32, :3] - (183, 167, 120)).max() <= 1


def test_metal_mirrors_the_studio_where_paint_does_not(tmp_path):
    def contrast(specular):
        name = material(tmp_path, "ball", (200, 200, 200, 255), specular=specular)
        return render(tmp_path, name, "--light", "off", shape="sphere")[16:48, 16:48, 0].std()

    assert contrast((230, 255, 0, 255)) > 3 * contrast((0, 10, 0, 255))


def test_occlusion_dims_only_the_surroundings(tmp_path):
    shut = material(tmp_path, "shut", WHITE, (128, 128, 0, 255))
    assert colours(render(tmp_path, shut, *UNIFORM)) == {(0, 0, 0, 255)}
    assert np.array_equal(render(tmp_path, shut), render(
        tmp_path, material(tmp_path, "open", WHITE, FLAT), "--environment", "none"))


def test_height_zero_lies_a_quarter_of_a_tile_deep(tmp_path):
    stripe = solid((0, 0, 0, 255), 64)
    stripe[:, 31:33, :3] = 200
    name = material(tmp_path, "sunk", stripe, (128, 128, 255, 0), GLOW)

    def column(*options):
        picture = render(tmp_path, name, "--turn", "45,0", *UNLIT, *CLEAR, *options, size=280)
        return np.average(np.arange(280) + 0.5, weights=picture[140, :, 0]) - 140

    # The viewer is 4 tiles away, and the picture is 1.4 tiles wide there.
    for depth, options in [(0.25, ["--full-depth"]), (0.02, [])]:
        aside = depth * np.sin(np.pi / 4)
        assert column(*options) == pytest.approx(aside * 4 / (4 + aside) * 200, abs=1)
    assert column("--no-parallax") == pytest.approx(0, abs=0.5)


def test_alpha_cuts_out_and_blends(tmp_path):
    albedo = np.array([[(200, 0, 0, alpha) for alpha in (0, 128, 255)]] * 3)
    name = material(tmp_path, "pane", albedo, specular=GLOW)
    assert render(tmp_path, name, *UNLIT, *CLEAR)[32, 10::22].tolist() == [
        [0, 0, 0, 0], [200, 0, 0, 128], [200, 0, 0, 255]]
    assert render(tmp_path, name, *UNLIT, "--background", "blue")[32, 32].tolist() == [
        147, 0, 187, 255]
    # The far side of a cube shows through the near one.
    assert render(tmp_path, name, *UNLIT, *CLEAR, "--turn", "0,0", shape="cube")[32, 32, 3] == 192


def test_a_strip_shows_one_frame_unless_it_is_still(tmp_path):
    frames = quarters().reshape(4, 1, 4)
    name = material(tmp_path, "strip", frames, specular=solid(GLOW, 1))
    for frame in (0, 2, 5):
        assert colours(render(tmp_path, name, *UNLIT, "--frame", frame)) == {
            tuple(frames[frame % 4, 0])}
    assert colours(render(tmp_path, name, *UNLIT, "--still")) == colours(frames)


def test_channels_lie_beside_the_render(tmp_path):
    name = material(tmp_path, "a", (10, 200, 90, 255), (200, 128, 77, 150), (180, 231, 160, 127))
    sheet = render(tmp_path, name, "--channels", "--no-parallax", shape="sphere", size=128)
    values, counts = np.unique(sheet[:, 140:, :3].reshape(-1, 3), axis=0, return_counts=True)
    swatches = {tuple(value) for value in values[counts > 2000].tolist()}
    paper = tuple(sheet[0, 0, :3])
    albedo, normal, f0, gold = (10, 200, 90), (200, 128, 232), (1, 114, 10), (249, 228, 164)
    greys = {(level,) * 3 for level in (77, 150, 180, 0, 128)}
    assert swatches == {paper, albedo, normal, f0, gold, *greys}


def test_any_number_of_threads_gives_the_same_bytes(tmp_path, sample_pack):
    for what, output in ((["gold.png"], "one.png"), (["--all"], "all.png"), (["--all"], "a.html")):
        results = set()
        for jobs in (1, 3):
            lumat("preview", *what, "--pack", sample_pack, "--size", 100, "-j", jobs,
                  "-o", tmp_path / output)
            results.add((tmp_path / output).read_bytes())
        assert len(results) == 1
