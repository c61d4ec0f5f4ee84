"""What a real client draws. LUMAT_CLIENT names another than Debian's."""
import shutil
from itertools import product

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import proving_ground as ground
from stage import CLIENT, STOCK, View, open_stage, relight

pytestmark = [pytest.mark.full, pytest.mark.skipif(
    not CLIENT or not shutil.which("Xvfb"), reason="needs a Luanti client and Xvfb")]

DAWN, MORNING, AFTERNOON, MIDNIGHT = 0.26, 0.33, 0.67, 0.0
SUN = {MORNING: np.array((0.79, 0.61, 0)), AFTERNOON: np.array((-0.79, 0.61, 0))}
ABOVE, BELOW = np.array((1, 1, -1)), np.array((-1, -1, 1))
AXES = np.eye(3, dtype=int)


def row_view(row, corner=ABOVE):
    centre = ground.places(row)[1]
    return View(centre + 7.5 * corner, centre, 20)


def floor_view(floor, side):
    return View(floor + (-3, 2.5, side), floor + (0, 0.5, 0))


CAVE_VIEW = View(ground.CAVE + (0, 3, -2), ground.CAVE + (0, -0.5, 0), 90)


class Album:
    """Takes each picture once."""

    def __init__(self, camera):
        self.camera, self.pictures = camera, {}

    def take(self, view, hour, points, **options):
        key = (tuple(view.eye), hour, *options.values())
        if key not in self.pictures:
            self.pictures[key] = self.camera.shoot(view, hour, **options, ready=lambda picture: all(
                view.colour(point, picture).any() for point in points))
            assert "ERROR" not in self.camera.client.log.read_text()
        return self.pictures[key]

    def row(self, row, hour, corner=ABOVE):
        return self.take(row_view(row, corner), hour,
                         [place + corner * (0, 0.5, 0) for place in ground.places(row)])

    def floor(self, floor, side):
        corners = [floor + (2, 0.5, 2), floor + (2, 0.5, -2), floor + (-1, 0.5, 0)]
        return self.take(floor_view(floor, side), MORNING, corners, shadows=0.33)


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("relight")
    (folder / "rules.txt").write_text(ground.RULES)
    return ground.make_game(folder / "game")


def settings_for(game, name, *options):
    return relight(game, game.parent / name, "--rules", game.parent / "rules.txt", *options)


@pytest.fixture(scope="module")
def settings(game):
    return settings_for(game, "relit")


@pytest.fixture(scope="module")
def stage(game):
    with open_stage(game.parent / "stage", game, ground.boxes(), ground.REACH) as running:
        yield running


@pytest.fixture(scope="module")
def plain(stage):
    with stage.camera(STOCK) as camera:
        album = Album(camera)
        return {(row, hour): album.row(row, hour) for row, hour in [
            ("colours", MORNING), ("colours", 0.5), ("night", MIDNIGHT), ("night", MORNING),
            ("others", MORNING), ("others", AFTERNOON), ("special", MORNING), ("special", DAWN)]}


def sun_side_gains(picture, view, place, corner, sun):
    """For each face in sight, and each way along it that the sun leans: how much brighter the bump
    is on the sun's side."""
    gains = []
    for face, along in product(AXES * corner, AXES):
        if not face @ along and sun @ along:
            step = along * np.sign(sun @ along) * 0.25
            towards, away = (view.colour(place + face * 0.49 + s, picture)[1]
                             for s in (step, -step))
            gains.append(towards - away)
    return np.array(gains)


def assert_lit_from_the_sun(album, row, hour, corner):
    picture = album.row(row, hour, corner)
    for node, place in zip(ground.ROWS[row], ground.places(row)):
        gains = sun_side_gains(picture, row_view(row, corner), place, corner, SUN[hour])
        assert len(gains) == 4 and gains.min() > 3 and gains.max() > 25, (node, gains)


def face_colours(picture, row, index):
    view, place = row_view(row), ground.places(row)[index]
    steps = np.linspace(-0.4, 0.4, 12)
    return np.array([np.mean([
        view.colour(place + face * 0.5 + np.roll(face, 1) * u + np.roll(face, 2) * v, picture, 0)
        for u, v in product(steps, steps)], axis=0) for face in AXES * ABOVE])


def brightest(picture, reach=10):
    """The middle of the brightest patch. The sky's sheen may be brighter, but only in slivers."""
    patches = sliding_window_view(picture.sum(axis=2), (2 * reach + 1,) * 2).mean(axis=(2, 3))
    return np.argwhere(patches >= patches.max() - 6).mean(axis=0)[::-1] + reach


class TestRelit:
    @pytest.fixture(scope="class")
    def album(self, stage, settings, plain):
        with stage.camera(settings) as camera:
            yield Album(camera)

    @pytest.mark.parametrize("row", ["kinds", "turned", "special"])
    def test_a_bump_is_lit_from_the_suns_side_on_each_face(self, album, row):
        for hour, corner in product(SUN, (ABOVE, BELOW)):
            assert_lit_from_the_sun(album, row, hour, corner)

    def test_inverted_green_would_be_noticed(self, album):
        gains = sun_side_gains(album.row("others", MORNING), row_view("others"),
                               ground.places("others")[0], ABOVE, SUN[MORNING])
        assert gains.min() < -10

    def test_a_liquid_is_relit(self, album):
        assert sun_side_gains(album.row("others", MORNING), row_view("others"),
                              ground.places("others")[2], ABOVE, SUN[MORNING]).min() > 3

    @pytest.mark.parametrize("hour", SUN)
    def test_a_derived_step_has_its_bright_chamfer_towards_the_sun(self, album, plain, hour):
        change = album.row("others", hour) - plain["others", hour]
        view, centre = row_view("others"), ground.places("others")[1]
        for face, along in [((0, 0.5, 0), AXES[0]), ((0, 0, -0.5), AXES[0]),
                            ((0, 0, -0.5), AXES[1])]:
            step = along * np.sign(SUN[hour] @ along) * 0.25
            towards, away = (view.colour(centre + face + s, change, 2)[1] for s in (step, -step))
            assert towards > 0.5 and away < -0.5

    def test_a_tint_stays(self, album, plain):
        relit, before = (face_colours(picture, "special", 1) for picture in
                         (album.row("special", MORNING), plain["special", MORNING]))
        assert (before[:, 1] > 1.8 * before[:, 0]).all() and np.abs(relit - before).max() <= 8

    def test_golds_highlight_is_where_the_sun_mirrors_for_each_viewer(self, album):
        for side in -1.5, 1.5:
            view = floor_view(ground.GOLD_FLOOR, side)
            picture = album.floor(ground.GOLD_FLOOR, side)
            mirror = view.eye + SUN[MORNING] * (1, -1, 1) * 2 / SUN[MORNING][1]
            assert np.abs(brightest(picture) - view.project(mirror, picture)).max() < 20

    def test_the_highlight_gives_way_in_shadow(self, album):
        view = floor_view(ground.GOLD_FLOOR, 1.5)
        mirror, beside = ground.GOLD_FLOOR + (-0.4, 0.5, 1.5), ground.GOLD_FLOOR + (0, 0.5, -1.5)
        lit, shaded = (view.colour(mirror, picture).sum() / view.colour(beside, picture).sum()
                       for picture in (album.floor(ground.GOLD_FLOOR, 1.5),
                                       album.floor(ground.SHADED_GOLD_FLOOR, 1.5)))
        assert lit > 1.3 and shaded < 1.1

    def test_water_ripples_and_glints_and_stays_blue(self, album):
        view = floor_view(ground.LAKE, 0)
        mirror = view.eye + SUN[MORNING] * (1, -1, 1) * 2 / SUN[MORNING][1]
        aside = [ground.LAKE + (0, 0.5, z) for z in (-2, 2)]
        first = album.take(view, MORNING, [mirror, *aside], moving=1)
        for point in aside:
            red, _, blue = view.colour(point, first)
            assert blue > 2 * red
        album.camera.shoot(view, MORNING, moving=1, ready=lambda picture: (
            view.colour(mirror, picture)[0] > 150 and np.abs(picture - first).max() > 40))

    def test_a_low_sun_warms_only_the_faces_that_it_strikes(self, album, plain):
        east, _, south = (face_colours(album.row("special", DAWN), "special", 2)
                          - face_colours(plain["special", DAWN], "special", 2))
        assert east[0] > east[2] + 20 and abs(south[0] - south[2]) < 5

    def test_only_what_emits_glows_at_midnight(self, album, plain):
        picture, before = album.row("night", MIDNIGHT), plain["night", MIDNIGHT]
        assert face_colours(before, "night", 0).max() < 40
        assert face_colours(picture, "night", 0)[:, 0].min() > 130
        change = face_colours(picture, "night", 2) - face_colours(before, "night", 2)
        assert np.abs(change).max() < 4

    def test_under_ground_a_lamp_lights_the_relief_and_the_sun_does_not(self, album):
        bumps = [ground.CAVE + (x, -0.5, 0) for x in (-3, 3)]
        morning, afternoon = (album.take(CAVE_VIEW, hour, bumps) for hour in SUN)
        assert np.abs(morning - afternoon).max() <= 1
        for bump, inwards in zip(bumps, ((0.2, 0, 0), (-0.2, 0, 0))):
            near, far = (CAVE_VIEW.colour(p, morning)[1] for p in (bump + inwards, bump - inwards))
            assert near / far > 1.35  # The client's own falloff gives under 1.15.
            red, _, blue = CAVE_VIEW.colour(bump, morning)
            assert red > blue  # The client's own light is bluish.

    def test_painted_height_gives_parallax(self, album, plain):
        view, top = row_view("night"), ground.places("night")[1] + (0, 0.5, 0)

        def is_red(point, picture):
            red, green, _ = view.colour(point, picture, 0)
            return red > 2 * green

        sunk, picture = top - (0, 0.25, 0), album.row("night", MORNING)
        assert is_red(top, plain["night", MORNING]) and not is_red(sunk, plain["night", MORNING])
        assert is_red(sunk, picture) and not is_red(top, picture)

    @pytest.mark.parametrize("hour", [MORNING, 0.5])
    def test_the_art_keeps_its_colours(self, album, plain, hour):
        brick, gold = ([face_colours(picture, "colours", index) for picture in
                        (album.row("colours", hour), plain["colours", hour])] for index in (0, 1))
        assert np.abs(brick[0] - brick[1]).max() <= 8
        assert (gold[0][:, :2] > 0.65 * gold[1][:, :2]).all()

    def test_a_texture_with_no_marker_is_drawn_exactly_as_before(self, album, plain):
        changed = (album.row("colours", MORNING) != plain["colours", MORNING]).any(axis=2)
        column, _ = row_view("colours").project(ground.places("colours")[2] - (1, 0, 1), changed)
        assert changed[:, :column].any() and not changed[:, column:].any()
        assert plain["colours", MORNING][:, column:].any()


@pytest.mark.parametrize("filters", [
    "mip_map", "bilinear_filter", "trilinear_filter mip_map", "anisotropic_filter",
    "mip_map trilinear_filter anisotropic_filter texture_clean_transparent shadow_map_color"])
def test_each_filter_keeps_the_relief(stage, settings, filters):
    with stage.camera(settings, **dict.fromkeys(filters.split(), "true")) as camera:
        for row in "kinds", "special":
            assert_lit_from_the_sun(Album(camera), row, MORNING, ABOVE)


@pytest.mark.parametrize("least_side", [192, 224])
def test_enlargement_by_any_whole_factor_keeps_the_relief(stage, settings, least_side):
    with stage.camera(settings, bilinear_filter="true", texture_min_size=least_side) as camera:
        assert_lit_from_the_sun(Album(camera), "kinds", MORNING, ABOVE)


def test_with_shadows_off_a_fixed_sun_stands_in(stage, settings):
    with stage.camera(settings, enable_dynamic_shadows="false") as camera:
        assert_lit_from_the_sun(Album(camera), "kinds", MORNING, ABOVE)


def test_the_pack_alone_looks_like_the_plain_game(stage, settings, plain):
    with stage.camera(settings, shader_path="") as camera:
        album = Album(camera)
        for row in "colours", "special", "others":
            assert 0 < np.abs(album.row(row, MORNING) - plain[row, MORNING]).max() <= 4


def test_a_host_is_relit_and_its_guests_see_the_plain_game(game, plain):
    settings = settings_for(game, "hosted", "--guests")
    with open_stage(game.parent / "host", game, ground.boxes(), ground.REACH,
                    texture_path=game.parent / "hosted/pack") as host:
        with host.camera(settings) as camera:
            for row in "kinds", "special":
                assert_lit_from_the_sun(Album(camera), row, MORNING, ABOVE)
        with host.camera(STOCK) as camera:
            view = row_view("colours")
            seen = camera.shoot(view, MORNING, ready=lambda picture: all(
                view.colour(place, picture).any() for place in ground.places("colours")))
    assert np.abs(seen - plain["colours", MORNING]).max() <= 1
