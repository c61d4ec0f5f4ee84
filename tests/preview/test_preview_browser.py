"""The shader and the page in Chromium, against the CPU renderer and three.js.
Run with -s to see the differences that are measured."""
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from preview_cases import FACING, SURFACES, dome, material, render
from support.command import ROOT, lumat
from support.images import load, noise, solid

pytestmark = pytest.mark.full

HERE = Path(__file__).parent
SIZE = 128
SHAPES = ("cube", "plane", "sphere")
ONE_LIGHT = ("--light", "-1,1,2", "--environment", "none")
SHADER_TOLERANCE = 3
# docs/preview.md gives the reasons.
THREE_TOLERANCE = 2


def node(script, *arguments, **options):
    subprocess.run(["node", HERE / script, *map(str, arguments)], check=True, text=True, **options)


def page_pictures(pack, jobs):
    """For each (arguments of lumat preview, [(index, choices)]), the pictures from that page."""
    plan = []
    for number, (arguments, shots) in enumerate(jobs):
        page = pack / "_out" / f"{number}.html"
        lumat("preview", *arguments, "--pack", pack, "-o", page)
        plan.append({"page": str(page), "size": SIZE, "shots": [
            {"index": index, "choose": choose, "output": f"{page}.{i}.png"}
            for i, (index, choose) in enumerate(shots)]})
    node("page_pictures.mjs", input=json.dumps(plan))
    return [[load(shot["output"]).astype(int) for shot in job["shots"]] for job in plan]


def difference(a, b, shape="plane"):
    """The mean, in levels of 255. The backdrop around a shape is left out."""
    y, x = (np.mgrid[:SIZE, :SIZE] + 0.5) / SIZE * 2 - 1
    inside = np.hypot(x, y) < {"plane": 2, "sphere": 0.82, "cube": 0.7}[shape]
    return np.abs(a - b)[inside][:, :3].mean()


def surfaces(pack):
    return [material(pack, name, albedo, dome(), specular)
            for name, (albedo, specular) in SURFACES.items()]


@pytest.mark.parametrize("start", ["#version 330 core", "#version 300 es\nprecision highp float;"])
def test_the_shader_compiles_alone(tmp_path, start):
    shader = (ROOT / "shaders" / "lumat.glsl").read_text()
    (tmp_path / "a.frag").write_text(f"{start}\n{shader}\nvoid main() {{}}\n")
    subprocess.run(["glslangValidator", tmp_path / "a.frag"], check=True)


@pytest.mark.parametrize("start", ["#version 330 core", "#version 300 es\nprecision highp float;"])
def test_the_manuals_shader_compiles(tmp_path, start):
    shader = (ROOT / "shaders" / "lumat.glsl").read_text()
    example = (ROOT / "docs" / "preview.md").read_text().split("```glsl")[1].split("```")[0]
    (tmp_path / "a.frag").write_text(f"{start}\n{shader}{example}")
    subprocess.run(["glslangValidator", tmp_path / "a.frag"], check=True)


def test_the_shader_agrees_with_the_cpu_renderer(tmp_path, sample_pack):
    names = surfaces(tmp_path) + [
        material(tmp_path, "mirror", (250, 250, 250, 255), specular=(255, 237, 0, 255)),
        material(tmp_path, "wax", (240, 220, 170, 255), specular=(90, 10, 255, 255)),
        "cobble.png^gold_ore.png", "glass.png", "lamp.png", "moss.png"]
    options = ("--media", sample_pack, "--tint", "#f0e0ff", "--frame", 3)
    cases = [(index, shape) for index in range(len(names)) for shape in SHAPES]
    shots = [(index, {"shape": SHAPES.index(shape)}) for index, shape in cases]
    [pictures] = page_pictures(tmp_path, [((*names, *options), shots)])
    means = {}
    for (index, shape), picture in zip(cases, pictures):
        drawn = render(tmp_path, names[index], *options, shape=shape, size=SIZE)
        means[names[index], shape] = round(difference(picture, drawn, shape), 2)
    print(means)
    assert max(means.values()) <= SHADER_TOLERANCE


def test_the_shader_decodes_every_byte_as_the_library_does(tmp_path):
    planes = [noise(seed, 16) for seed in range(3)]
    for plane in planes:
        for channel in range(4):
            plane[..., channel] = np.random.RandomState(plane[0, 0, channel]).permutation(
                256).reshape(16, 16)
    planes[0][..., 3] = 255
    name = material(tmp_path, "bytes", *planes)
    [pictures] = page_pictures(tmp_path, [((name, "--shape", "plane", "--no-parallax"),
                                           [(0, {"channel": i}) for i in range(1, 11)])])
    # At this size, a sheet's channels are 128 pixels across and 13 apart.
    sheet = render(tmp_path, name, "--channels", size=287)
    for i, picture in enumerate(pictures):
        left, top = 26 + 287 + 13 + i % 5 * (128 + 13), 26 + i // 5 * (287 - 128)
        assert np.abs(sheet[top:top + 128, left:left + 128] - picture)[4::8, 4::8].max() <= 1, i


def test_the_shader_lights_a_bump_from_the_light_on_all_six_tiles(tmp_path):
    albedo = solid((180, 180, 180, 255), 8)
    albedo[1, 2:4] = (200, 0, 0, 255)
    bump = material(tmp_path, "bump", albedo, dome())
    # Each arrow turns 10 degrees, so nine of them lead to the next face.
    route = {"+X": ["ArrowLeft"], "+Z": ["ArrowLeft"], "-X": ["ArrowLeft"], "-Z": ["ArrowLeft"],
             "+Y": ["ArrowDown"], "-Y": ["ArrowUp"] * 2}
    # A slanting light tells both axes apart in one picture.
    light = ("--light", "-2,2,1", "--environment", "none")
    [pictures] = page_pictures(tmp_path, [((bump, "--turn", "0,0", *light),
                                           [(0, {"keys": keys * 9}) for keys in route.values()])])
    for face, picture in zip(route, pictures):
        assert picture[40, 64, 0] > picture[88, 64, 0] + 40, face
        assert picture[64, 40, 0] > picture[64, 88, 0] + 40, face
        drawn = render(tmp_path, bump, "--turn", FACING[face], *light, shape="cube", size=SIZE)
        assert difference(picture, drawn, "cube") < 1, face


def test_the_page_shows_a_nodes_tiles_overlays_and_frames_as_the_picture_does(tmp_path):
    tiles = [material(tmp_path, f"tile{i}", noise(i, 2 + i), dome(2 * (2 + i))) for i in range(6)]
    grid = {"type": "sheet_2d", "frames_w": 3, "frames_h": 2}
    overlay = {"name": material(tmp_path, "over", noise(9, 12, 8), specular=noise(10, 24, 16)),
               "color": "#80ff40", "animation": grid}
    items = {f"a:{alpha}": {"type": "node", "tiles": tiles, "overlay_tiles": [overlay, "", overlay],
                            "color": "#ffc0c0", "use_texture_alpha": alpha}
             for alpha in ("blend", "clip", "opaque")}
    game = tmp_path / "game.json"
    game.write_text(json.dumps({"format": "lumat-game", "version": 1, "items": items}))
    options = ("--game", game, "--frame", 4)
    # The second look at each is from the opposite corner.
    to_back = ["ArrowLeft"] * 18 + ["ArrowUp"] * 6
    shots = [(i, {}) for i in range(3)] + [(0, {"keys": to_back}), (1, {}), (2, {})]
    cubes = (*options, "--nodes", "a:*", "--shape", "cube")
    [pictures] = page_pictures(tmp_path, [(cubes, shots)])
    for picture, name, turn in zip(pictures, [*items] * 2, ["35,27"] * 3 + ["215,-33"] * 3):
        drawn = render(tmp_path, *options, "--nodes", name, "--turn", turn, shape="cube", size=SIZE)
        assert difference(picture, drawn, "cube") < 1, (name, turn)


def test_a_frame_from_derivatives_matches_each_tile_turned_or_mirrored():
    node("mesh_frames.mjs")


def test_the_shader_gains_no_energy_in_a_uniform_environment(tmp_path):
    names = [material(tmp_path, f"white{f0}", (255,) * 4, specular=(0, f0, 0, 255))
             for f0 in (10, 255)]
    options = ("--shape", "sphere", "--light", "off", "--environment", "uniform")
    [pictures] = page_pictures(tmp_path, [((*names, *options), [(0, {}), (1, {})])])
    for picture in pictures:
        assert picture[..., :3].max() <= 188 and picture[40:88, 40:88, :3].min() >= 187


def test_three_js_agrees_unless_roughness_is_squared_twice(tmp_path):
    names = surfaces(tmp_path)
    for name, (albedo, (smoothness, *rest)) in SURFACES.items():
        twice = 255 - round((255 - smoothness) ** 2 / 255)
        material(tmp_path, f"{name}_twice", albedo, dome(), (twice, *rest))
    models = [name + suffix for name in SURFACES for suffix in ("", "_twice")]
    for model in models:
        lumat("export", f"{model}.png", "--pack", tmp_path, "--shape", "plane", "--metal-colours",
              "-o", tmp_path / "_out" / f"{model}.glb")
    node("three_pictures.mjs", SIZE, ONE_LIGHT[1], "plane", tmp_path / "_out", *models)
    [shaded] = page_pictures(tmp_path, [((*names, "--shape", "plane", *ONE_LIGHT),
                                         [(i, {}) for i in range(len(names))])])
    right, wrong = {}, {}
    for name, from_shader in zip(SURFACES, shaded):
        ours = (render(tmp_path, f"{name}.png", *ONE_LIGHT, size=SIZE), from_shader)
        for means, suffix, worst in ((right, "", max), (wrong, "_twice", min)):
            theirs = load(tmp_path / "_out" / f"{name}{suffix}.three.png")
            means[name] = round(worst(difference(picture, theirs) for picture in ours), 2)
    print(right, wrong, sep="\n")
    assert max(right.values()) <= THREE_TOLERANCE
    # A matt surface that reflects 4% has no highlight for the fault to change.
    del wrong["rough_dielectric"]
    assert min(wrong.values()) > THREE_TOLERANCE


def test_every_control_works(tmp_path):
    hostile = "</script><img src=x onerror=alert(1)>"
    normal, specular = solid((128, 128, 255, 255)), solid((181, 231, 0, 0))
    normal[1, 1], specular[1, 1] = (200, 128, 153, 204), (51, 20, 160, 127)
    specular[0, 1] = (100, 10, 30, 20)
    material(tmp_path, "gold", (255, 240, 200, 255), normal, specular)
    material(tmp_path, "strip", noise(1, 4, 16))
    material(tmp_path, "dot", (255, 0, 0, 255))
    lines = [f"{hostile}\t[fill:1x1:red", "gold.png", "strip.png", "item\t[combine:4x4:1,1=dot.png"]
    lines += [f"filler_{i}\t[fill:1x1:#80{i % 8}0a0" for i in range(4, 1000)]
    (tmp_path / "list").write_text("\n".join(lines))
    lumat("preview", "--list", "list", "--title", hostile, "-o", "page.html", cwd=tmp_path)
    node("page_controls.mjs", tmp_path / "page.html", hostile)


def test_the_corpus_packs_make_sheets_with_no_errors(tmp_path, shared):
    packs = shared / "corpus" / "labpbr"
    for sources in (["replete"], ["rezcraft"], ["simplelabpbr"],
                    ["demon-realism/pom", "demon-realism/basepack"]):
        lumat("preview", "--all", *(f"--pack={packs / source}" for source in sources),
              "--size", 48, "-o", tmp_path / "sheet.png")
        assert load(tmp_path / "sheet.png")[..., :3].std() > 20
