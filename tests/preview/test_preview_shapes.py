"""Nodes in their own shapes, model files and walls."""
import json

import numpy as np
import pytest

from preview_cases import LIGHTS, WHITE, brightest_side, dome, material, render
from support.command import json_lines, lumat
from support.images import colours, load, noise, solid

UNLIT = ("--light", "off", "--environment", "none")
CLEAR = ("--background", "#0000")
FRONT = ("--turn", "0,0")
GLOW = (0, 10, 0, 254)
RED, GREEN, BLUE = (200, 0, 0, 255), (0, 200, 0, 255), (0, 0, 200, 255)
# The viewer is 4 nodes away, where the picture is 1.86 nodes wide.
DISTANCE, EXTENT = 4, 0.93


@pytest.fixture
def folder(tmp_path):
    for name, colour in (("red", RED), ("green", GREEN), ("blue", BLUE)):
        material(tmp_path / "media", name, colour, specular=GLOW)
    return tmp_path


def show(folder, *arguments, size=128):
    lumat("preview", *arguments, "--size", size, "-o", "_out/a.png", cwd=folder)
    return load(folder / "_out/a.png").astype(int)


def scan(folder, **nodes):
    items = {f"m:{name}": {"type": "node", "mod": "m", **fields} for name, fields in nodes.items()}
    (folder / "game.json").write_text(json.dumps({
        "format": "lumat-game", "version": 1, "shapes": True, "media": [{"path": "media"}],
        "items": items}))
    return "--game", "game.json"


def show_node(folder, *options, size=128, **fields):
    return show(folder, *scan(folder, x=fields), *options, size=size)


def boxes(*fixed):
    return {"drawtype": "nodebox", "node_box": {"type": "fixed", "fixed": list(fixed)}}


def write_obj(path, parts, uvs=((0, 0), (1, 0), (1, 1), (0, 1))):
    """Each part is a list of polygons, anticlockwise as seen in front: x right, z at the viewer."""
    lines, count = [f"vt {u} {v}" for u, v in uvs], 0
    for index, polygons in enumerate(parts):
        lines.append(f"g part{index}")
        for polygon in polygons:
            lines += [f"v {-x} {y} {-z}" for x, y, z in polygon]
            lines.append("f " + " ".join(f"{count + i + 1}/{i + 1}" for i in range(len(polygon))))
            count += len(polygon)
    path.write_text("\n".join(lines) + "\n")
    return path.name


def square(z=0, half=0.5, x=0):
    return [(x - half, -half, z), (x + half, -half, z), (x + half, half, z), (x - half, half, z)]


def nearest_parts(parts, size):
    """By pixel, the part that its centre shows, or -1: each ray against each triangle."""
    y, x = (np.mgrid[:size, :size] + 0.5) / size * 2 - 1
    rays = np.stack([x * EXTENT, -y * EXTENT, np.full_like(x, -DISTANCE)], -1)
    best, shown = np.full(x.shape, np.inf), np.full(x.shape, -1)
    for index, triangles in enumerate(parts):
        for corners in triangles:
            weights = rays @ np.linalg.inv(corners - (0, 0, DISTANCE))
            distance = np.where((weights >= 0).all(-1), 1 / weights.sum(-1), np.inf)
            shown, best = np.where(distance < best, index, shown), np.minimum(distance, best)
    return shown


@pytest.mark.parametrize("seed, count, reach", [(1, 2, 0.25), (2, 50, 0.12), (3, 1340, 0.04)])
def test_crossing_triangles_show_the_nearest_in_every_pixel(folder, seed, count, reach):
    random = np.random.RandomState(seed)
    parts = (random.uniform(-0.25, 0.25, (3, count, 1, 3)) * ((0.5 - reach) / 0.25)
             + random.uniform(-reach, reach, (3, count, 3, 3)))
    size = 160
    picture = show_node(folder, *FRONT, *UNLIT, *CLEAR, size=size, drawtype="mesh",
                        mesh=write_obj(folder / "media/soup.obj", parts),
                        tiles=["red.png", "green.png", "blue.png"])
    shown = nearest_parts(parts, size)
    expected = np.array([RED, GREEN, BLUE, (0, 0, 0, 0)])[shown]
    # A pixel that is like its four neighbours gets just the ray through its centre.
    unmixed = (picture[..., None, :] == [RED, GREEN, BLUE, (0, 0, 0, 0)]).all(-1).any(-1)
    assert (unmixed & (shown >= 0)).sum() > 60
    assert (picture != expected).any(-1)[unmixed].mean() < 0.002
    assert (picture[..., :3].any(-1) | (shown < 0)).mean() > 0.999


def test_a_slab_fills_the_lower_half_of_a_cube_with_the_lower_half_of_its_tile(folder):
    material(folder / "media", "halves", [[RED] * 2, [GREEN] * 2], specular=GLOW)
    view = (*FRONT, *UNLIT, "--background", "black")
    cube = show_node(folder, *view, tiles=["halves.png"])
    slab = show_node(folder, *view, tiles=["halves.png"], **boxes([-0.5, -0.5, -0.5, 0.5, 0, 0.5]))
    assert np.array_equal(slab[65:], cube[65:]) and tuple(slab[80, 64]) == GREEN
    assert colours(slab[:63]) == {(0, 0, 0, 255)} and tuple(cube[50, 64]) == RED


def test_a_plant_is_two_blades_unless_a_cube_is_asked_for(folder):
    stem = solid((0, 0, 0, 0), 16)
    stem[:, 7:9] = GREEN
    material(folder / "media", "stem", stem, specular=GLOW)

    def stems(*options):
        row = show_node(folder, *UNLIT, *CLEAR, *options, drawtype="plantlike",
                        use_texture_alpha="clip", tiles=["stem.png"])[70, :, 1] > 100
        return np.count_nonzero(row[1:] & ~row[:-1])

    assert stems() == 1 and stems("--shape", "cube") > 1


def test_glass_hides_its_far_side_as_in_the_game(folder):
    material(folder / "media", "pane", (200, 0, 0, 128), specular=GLOW)
    for culled, alpha in ((True, 128), (False, 192)):
        picture = show_node(folder, *FRONT, *UNLIT, *CLEAR, size=65, drawtype="glasslike",
                            use_texture_alpha="blend",
                            tiles=[{"name": "pane.png", "backface_culling": culled}])
        # The diagonal between two triangles runs through the centres of these pixels.
        assert set(picture[22:43, 22:43, 3].flat) == {alpha}


def test_a_node_larger_than_a_cube_is_shown_whole_and_a_small_one_to_scale(folder):
    def height(*box):
        rows = (show_node(folder, *UNLIT, *CLEAR, tiles=["red.png"], **boxes(box))[..., 0] > 0)
        assert not (rows[0].any() or rows[-1].any() or rows[:, 0].any() or rows[:, -1].any())
        return rows.any(1).sum()

    assert height(-0.5, -0.5, -0.5, 0.5, 2.5, -0.4) > 90
    assert height(-3, -0.5, -0.5, 0.5, 0.5, 4) > 30
    assert height(-0.1, -0.1, -0.1, 0.1, 0.1, 0.1) < 25


@pytest.mark.parametrize("profile", [1, 2, 3])
def test_a_chamfer_cuts_the_corners_and_catches_the_light(folder, profile):
    material(folder / "media", "grey", (150, 150, 150, 255))
    view = (*FRONT, *CLEAR, "--light", "0,1,0.3")
    plain = show_node(folder, *view, tiles=["grey.png"])
    cut = show_node(folder, *view, tiles=["grey.png"],
                    groups={"lumat_chamfer": 200, "lumat_chamfer_profile": profile})
    assert plain[28, 28, 3] == 255 and cut[28, 28, 3] == 0
    assert np.abs(cut[64, 64] - plain[64, 64]).max() <= 1
    assert cut[34, 64, 0] > cut[64, 64, 0] + 20 > cut[94, 64, 0] + 40


@pytest.mark.parametrize("param2", [1, 6, 11, 13, 18, 23])
def test_a_bump_on_a_turned_node_is_lit_from_the_light(folder, param2):
    material(folder / "media", "bump", (180, 180, 180, 255), dome())
    for side, light in LIGHTS.items():
        picture = show_node(folder, *FRONT, "--light", light, "--param2", param2, size=64,
                            tiles=["bump.png"], paramtype2="facedir")
        assert brightest_side(picture, 0.19) == side


@pytest.mark.parametrize("turn", ["0,0", "180,0"])
@pytest.mark.parametrize("uvs", [((0, 0), (1, 0), (1, 1), (0, 1)), ((1, 0), (0, 0), (0, 1), (1, 1)),
                                 ((0, 0), (0, 1), (1, 1), (1, 0))])
def test_a_bump_under_mirrored_uvs_is_lit_from_the_light_on_both_sides(folder, uvs, turn):
    material(folder / "media", "bump", (180, 180, 180, 255), dome())
    name = write_obj(folder / "quad.obj", [[square()]], uvs)
    for side, light in LIGHTS.items():
        picture = show(folder, name, "bump.png", "--double-sided", "--turn", turn, "--light", light)
        assert brightest_side(picture, 0.19) == side


def test_a_wallmounted_node_faces_the_viewer_unless_param2_is_given(folder):
    sign = {"drawtype": "signlike", "paramtype2": "wallmounted", "tiles": ["red.png"]}
    assert tuple(show_node(folder, *FRONT, *UNLIT, *CLEAR, **sign)[64, 64]) == RED
    assert show_node(folder, *FRONT, *UNLIT, *CLEAR, "--param2", 0, **sign)[64, 64, 3] == 0


@pytest.mark.parametrize("textures", [
    ["--textures", "red.png,green.png"], ["--textures", "red.png, green.png"],
    ["--textures", "red.png", "--textures", "green.png"], ["--textures", "red.png", "green.png"],
    ["--textures", '{"red.png", "green.png"},'],
    ["--textures", "[combine:2x2:0,0=red.png,[combine:1x1:-1,-1=green.png"]])
def test_a_model_takes_its_textures_in_order_however_they_are_listed(folder, textures):
    name = write_obj(folder / "two.obj", [[square(x=-0.5)], [square(x=0.5)]])
    picture = show(folder, name, *textures, *FRONT, *UNLIT)
    assert (tuple(picture[64, 40]), tuple(picture[64, 88])) == (RED, GREEN)


@pytest.mark.parametrize("half, x", [(1e-3, 0), (0.5, 0), (300, 5000)])
def test_a_model_of_any_size_fills_the_picture(folder, half, x):
    name = write_obj(folder / "a.obj", [[square(half=half, x=x)]])
    row = show(folder, name, "red.png", *FRONT, *UNLIT, *CLEAR)[64, :, 0] > 100
    assert row.sum() == 78 and np.array_equal(row, row[::-1])


def test_a_model_is_culled_as_an_entity_is(folder):
    name = write_obj(folder / "a.obj", [[square()]])
    behind = (name, "red.png", "--turn", "180,0", *UNLIT, *CLEAR)
    assert show(folder, *behind)[64, 64, 3] == 0
    assert tuple(show(folder, *behind, "--double-sided")[64, 64]) == RED


@pytest.mark.parametrize("textures, words", [
    ([], "it is grey"), (["red.png"], "rest of it is grey"), (["red.png"] * 3, "not shown")])
def test_a_wrong_number_of_textures_is_reported(folder, textures, words):
    name = write_obj(folder / "two.obj", [[square(x=-0.5)], [square(x=0.5)]])
    lines = json_lines(lumat("preview", name, *textures, "--size", 16, "--json", "-o", "_out/a.png",
                             cwd=folder))
    message, = (line["message"] for line in lines if line.get("code") == "texture-count")
    assert "takes 2 textures" in message and words in message


def test_a_model_is_found_by_name_in_a_game(folder):
    write_obj(folder / "media/mob.obj", [[square()]])
    game = scan(folder)
    assert tuple(show(folder, "mob.obj", "red.png", *game, *FRONT, *UNLIT)[64, 64]) == RED
    assert 'did you mean "mob.obj"' in lumat("preview", "mop.obj", *game, "-o", "a.png",
                                             cwd=folder, code=1).stderr


@pytest.mark.parametrize("name, data", [("a.b3d", b"BB3D\xff"), ("a.glb", b""), ("a.obj", b"v 1")])
def test_a_broken_model_is_named_and_nothing_is_written(folder, name, data):
    (folder / name).write_bytes(data)
    assert name in lumat("preview", name, "-o", "out.png", cwd=folder, code=1).stderr
    assert not (folder / "out.png").exists()


def test_a_node_with_a_missing_mesh_is_a_cube(folder):
    game = scan(folder, x={"drawtype": "mesh", "mesh": "gone.obj", "tiles": ["red.png"]})
    result = lumat("preview", *game, *UNLIT, "--size", 128, "-o", "a.png", cwd=folder, code=None)
    assert "m:x" in result.stderr and "gone.obj" in result.stderr
    assert np.array_equal(load(folder / "a.png"), show_node(folder, *UNLIT, tiles=["red.png"]))


def test_triangles_that_lie_thousands_deep_are_refused_and_the_sheet_goes_on(folder):
    name = write_obj(folder / "media/deep.obj",
                     [[square(z) for z in np.linspace(-0.5, 0.5, 5000)]])
    game = scan(folder, a={"drawtype": "mesh", "mesh": name, "tiles": ["red.png"]},
                b={"tiles": ["green.png"]})
    result = lumat("preview", *game, *UNLIT, "--size", 64, "-o", "a.png", cwd=folder, code=1)
    assert "m:a" in result.stderr and "too deep" in result.stderr
    assert GREEN in colours(load(folder / "a.png"))


@pytest.mark.parametrize("arguments", [["red.png", "--textures", "a.png"], ["a.obj", "b.obj"],
                                       ["red.png", "--double-sided"], ["a.obj", "--all"],
                                       ["red.png", "--map-size", 16], ["-", "--watch"]])
def test_options_that_do_not_go_together_are_refused(folder, arguments):
    lumat("preview", *arguments, "-o", "out.png", cwd=folder, code=2)


def test_a_wall_is_three_tiles_each_way_with_no_seam_of_its_own(tmp_path):
    albedo = np.minimum(noise(1, 8), 220) | np.uint8([0, 0, 0, 255])
    name = material(tmp_path, "art", albedo, specular=GLOW)
    assert np.array_equal(render(tmp_path, name, *UNLIT, shape="wall", size=96),
                          np.tile(albedo, (3, 3, 1)).repeat(4, 0).repeat(4, 1))
    sunk = material(tmp_path, "sunk", WHITE, (128, 128, 255, 0), GLOW)
    turned = render(tmp_path, sunk, *UNLIT, "--turn", "30,20", "--full-depth", shape="wall")
    assert len(colours(turned[20:44, 20:44])) == 1


def test_a_mob_is_seen_from_the_side_that_it_looks_to(folder):
    (folder / "mob.x").write_text("""xof 0303txt 0032
Mesh { 4; -1;-1;0;, 1;-1;0;, 1;1;0;, -1;1;0;; 1; 4;0,1,2,3;; }
""")
    assert tuple(show(folder, "mob.x", "red.png", *UNLIT, *CLEAR)[60, 64]) == RED
    assert show(folder, "mob.x", "red.png", *FRONT, *UNLIT, *CLEAR)[60, 64, 3] == 0


@pytest.mark.parametrize("name, mesh, param2", [
    ("cabinet", "a.obj", 4), ("torch", "a.obj", 1), ("torch_wall", "a.obj", 4),
    ("lamp", "lamp_floor.obj", 1), ("lamp_ceiling", "a.obj", 0)])
def test_a_wallmounted_model_rests_on_the_side_that_it_was_made_for(folder, name, mesh, param2):
    write_obj(folder / "media" / mesh,
              [[square(0.3, 0.2, 0.1)], [[(0, -0.4, 0), *square(0.2)[1:3]]]])
    model = {"drawtype": "mesh", "paramtype2": "wallmounted", "mesh": mesh,
             "tiles": ["red.png", "green.png"]}
    game = (*scan(folder, **{name: model, "torch_wall": model}), "--nodes", f"m:{name}")
    for asked in (0, 1, 4):
        same = np.array_equal(show(folder, *game), show(folder, *game, "--param2", asked))
        assert same == (asked == param2)


def test_a_world_aligned_tile_shows_one_nodes_share_on_each_shape(folder):
    art = np.minimum(noise(1, 4), 220) | np.uint8([0, 0, 0, 255])
    material(folder / "media", "wide", art, specular=GLOW)
    tiles = [{"name": "wide.png", "align_style": "world", "scale": 4}]

    def on(shape, *options):
        return show_node(folder, *UNLIT, *FRONT, "--shape", shape, *options, size=96, tiles=tiles)

    assert colours(on("plane")) == colours(on("cube")[30:66, 30:66]) == {tuple(art[3, 0])}
    assert np.array_equal(on("wall"), art[1:, :3].repeat(32, 0).repeat(32, 1))
    assert colours(on("plane", "--channels")) & colours(art) == {tuple(art[3, 0])}
