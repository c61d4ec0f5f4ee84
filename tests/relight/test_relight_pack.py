"""What `lumat relight` writes. No client is run."""
import json
import shutil
import subprocess

import numpy as np
import pytest

from carriers import SHADER, SHADER_FILE, make_client, marked_cells, overrides, read, relight
from support.command import json_lines, lumat
from support.images import load, noise, save, solid

FACES = ("top", "bottom", "right", "left", "back", "front")


def opaque(seed, width, height=None):
    return noise(seed, width, height) | np.uint8([0, 0, 0, 255])


def enlarged(pixels, factor):
    return pixels.repeat(factor, 0).repeat(factor, 1)


class Bench:
    def __init__(self, folder):
        self.folder, self.out, self.nodes = folder, folder / "out", {}
        self.client = make_client(folder / "client")
        (folder / "textures").mkdir()

    def add(self, name, albedo, normal=None, specular=None, **fields):
        for suffix, pixels in (("", albedo), ("_n", normal), ("_s", specular)):
            if pixels is not None:
                save(self.folder / f"textures/{name}{suffix}.png", pixels)
        self.nodes[f"m:{name}"] = {"type": "node", "mod": "m", "tiles": [f"{name}.png"], **fields}

    def run(self, *options, **keywords):
        scan = self.folder / "game.json"
        scan.write_text(json.dumps({"format": "lumat-game", "version": 1, "items": self.nodes,
                                    "media": [{"path": "textures"}]}))
        return relight(scan, self.out, self.client, *options, **keywords)

    def files(self):
        return {str(path.relative_to(self.out)): path.read_bytes()
                for path in self.out.rglob("*") if path.is_file()}


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def test_derived_art_gets_steps_with_its_light_parts_raised(bench):
    art = solid((70, 70, 70, 255), 16)
    art[4:12, 4:12] = (170, 170, 170, 255)
    bench.add("stone", art)
    bench.run()
    carrier = read(bench.out, "m:stone")
    assert carrier.kind == "steps" and carrier.pixels.shape == (32, 32, 4)
    assert carrier.depth[8, 8] == 0 and carrier.depth[0, 0] > 0.004
    assert set(overrides(bench.out)) == {("m:stone", face) for face in FACES}


def test_painted_maps_come_back_within_their_precision(bench):
    normal, specular = noise(1, 32), noise(2, 16)
    normal[..., :2] = 40 + normal[..., :2] % 176
    normal[0, 0, 3] = 255
    bench.add("rock", opaque(0, 16), normal, specular)
    bench.run()
    carrier = read(bench.out, "m:rock")
    assert carrier.kind == "maps"
    assert np.abs(np.moveaxis(carrier.lean, 0, 2) - (normal[..., :2] / 127.5 - 1)).max() < 0.1
    assert np.abs(carrier.depth * 4 - (1 - normal[..., 3] / 255)).max() < 0.07
    assert np.abs(carrier.occlusion - normal[1::2, 1::2, 2] / 255).max() < 0.04
    assert np.abs(carrier.smoothness - specular[..., 0] / 255).max() < 0.04
    assert np.abs(carrier.emission - specular[..., 3] % 255 / 254).max() < 0.08
    assert ((carrier.substance >= 5) == (specular[..., 1] >= 230)).all()


@pytest.mark.parametrize("width, height, painted", [
    (1, 1, 0), (3, 5, 1), (16, 16, 0), (17, 17, 1), (24, 8, 4), (7, 33, 3), (128, 128, 0)])
def test_a_carrier_looks_like_its_art(bench, width, height, painted):
    art = noise(width, width, height)
    art[0, 0], art[-1, -1] = (0, 0, 0, 255), (255, 255, 255, 255)
    bench.add("art", art, noise(3, width * painted, height * painted) if painted else None)
    bench.run()
    pixels = read(bench.out, "m:art").pixels.astype(int)
    assert min(pixels.shape[:2]) >= 32
    error = pixels - enlarged(art, len(pixels) // height)
    assert np.abs(error).max() <= 4 and not error[..., 3].any()


def test_ordinary_images_have_no_marker(sample_pack):
    images = [load(path) for path in sample_pack.glob("*.png")]
    images += [noise(seed, 256) % spread + 100 for seed, spread in enumerate((2, 4, 16, 64))]
    for pixels in images:
        assert not any(cells.any() for cells in marked_cells(pixels)[1].values())


def test_every_slot_is_covered_and_animations_keep_their_frames(bench):
    strip = {"name": "flow.png", "animation": {"type": "vertical_frames", "aspect_w": 16,
                                               "aspect_h": 16, "length": 1}}
    bench.add("flow", opaque(1, 8, 32), drawtype="flowingliquid", special_tiles=[strip, strip])
    bench.add("dirt", opaque(2, 16), overlay_tiles=["", "", "flow.png"])
    bench.add("air", opaque(3, 16), drawtype="airlike")
    bench.run()
    assert read(bench.out, "m:flow", "special2").pixels.shape == (128, 32, 4)
    assert ("m:dirt", "overlay_front") in overrides(bench.out)
    assert ("m:dirt", "overlay_top") not in overrides(bench.out)
    assert not any(node == "m:air" for node, _ in overrides(bench.out))


def test_what_cannot_be_covered_is_said(bench):
    bench.client = make_client(bench.folder / "old", "5.11.0")
    bench.add("dirt", opaque(2, 16), overlay_tiles=["dirt.png"])
    bench.add("lost", None)
    result = bench.run("--json")
    *findings, totals = json_lines(result)
    assert {"overlays-left-plain", "left-plain"} <= {finding["code"] for finding in findings}
    assert "m:lost" in result.stderr and "5.16" in result.stderr
    assert (totals["nodes"], totals["relit_nodes"], totals["left_plain"]) == (2, 1, 1)
    assert set(overrides(bench.out)) == {("m:dirt", face) for face in FACES}


@pytest.mark.parametrize("memory, side, said", [
    ("256M", 512, None), ("4M", 256, "maps-reduced"), ("1M", 128, "maps-reduced"),
    ("512K", 64, "art-reduced")])
def test_maps_take_the_finest_size_that_fits(bench, memory, side, said):
    for seed in range(4):
        bench.add(f"rock{seed}", opaque(seed, 64), noise(seed, 256), solid((9, 9, 0, 255)))
    *findings, totals = json_lines(bench.run("--texture-memory", memory, "--json"))
    assert len(read(bench.out, "m:rock3").pixels) == side
    assert totals["texture_memory"] == 4 * side * side * 12
    assert [f["code"] for f in findings if "reduced" in f["code"]] == ([said] if said else [])


def test_tiles_that_do_not_fit_at_all_stay_plain(bench):
    for seed in range(3):
        bench.add(f"stone{seed}", opaque(seed, 16))
    assert "memory is full" in bench.run("--texture-memory", "24K").stderr
    assert {node for node, _ in overrides(bench.out)} == {"m:stone0", "m:stone1"}


def test_a_pack_goes_on_top_with_its_art_and_overrides(bench):
    bench.add("stone", opaque(1, 16))
    bench.add("sand", opaque(2, 16))
    pack, art = bench.folder / "theirs", opaque(3, 16)
    save(pack / "blocks/stone.png", art)
    save(pack / "blocks/stone_s.png", solid((255, 231, 0, 255)))
    (pack / "override.txt").write_text("m:sand top stone.png\r\nm:pick inventory stone.png")
    bench.run("--pack", pack)
    for carrier in read(bench.out, "m:stone"), read(bench.out, "m:sand"):
        assert np.abs(carrier.pixels.astype(int) - enlarged(art, 2)).max() <= 4
        assert (carrier.substance == 6).all()
    assert overrides(bench.out)["m:pick", "inventory"] == "stone.png"
    assert [path.name for path in (bench.out / "pack/art").iterdir()] == ["stone.png"]


def test_rules_reach_the_carriers(bench):
    bench.add("stone", opaque(1, 16))
    (bench.folder / "rules.txt").write_text("stone.png metal=copper glow=1 smoothness=1\n")
    bench.run("--rules", bench.folder / "rules.txt")
    carrier = read(bench.out, "m:stone")
    assert (carrier.substance == 7).all() and carrier.emission.max() == 1


def test_a_second_run_replaces_its_own_files_and_no_others(bench):
    bench.add("stone", opaque(1, 16))
    bench.run("-j", "1")
    first = bench.files()
    bench.run("-j", "4")
    assert bench.files() == first
    save(bench.out / "pack/lumat_mine.png", solid(9))
    with open(bench.out / "pack/override.txt", "a") as file:
        file.write("m:stone bottom lumat_mine.png\n")
    with open(bench.out / "files.txt", "a") as file:
        file.write(f"{0:016} pack/art/../../../textures/stone.png\n{0:016} settings.conf\n")
    bench.add("stone", opaque(2, 16))
    assert "removed 1 image" in bench.run().stderr
    assert overrides(bench.out)["m:stone", "bottom"] == "lumat_mine.png"
    assert {path.name for path in (bench.out / "pack").glob("*.png")} == {
        "lumat_mine.png", overrides(bench.out)["m:stone", "top"]}
    assert (bench.folder / "textures/stone.png").exists()


def test_an_edited_image_is_neither_replaced_nor_removed(bench):
    bench.add("stone", opaque(1, 16))
    pack, edited = bench.folder / "theirs", bench.out / "pack/art/stone.png"
    for seed in 2, 3:
        save(pack / "stone.png", opaque(seed, 16))
        assert "kept-file" not in bench.run("--pack", pack).stderr
        assert (load(edited) == opaque(seed, 16)).all()
    save(edited, opaque(4, 16))
    for options in ["--pack", pack], ["--pack", pack], []:
        assert "kept-file" in bench.run(*options).stderr
        assert (load(edited) == opaque(4, 16)).all()


def test_the_settings_follow_a_folder_that_moved_and_keep_the_users_lines(bench):
    bench.add("stone", opaque(1, 16))
    bench.run()
    text = (bench.out / "settings.conf").read_text().replace("shadows = true", "shadows = false")
    text += "# Mine\nenable_bloom = true\n"
    (bench.out / "settings.conf").write_text(text.rstrip(), "utf-8-sig", newline="\r\n")
    old, bench.out = bench.out, bench.out.rename(bench.folder / "moved")
    bench.run()
    assert (bench.out / "settings.conf").read_text() == text.replace(str(old), str(bench.out))


@pytest.mark.parametrize("name", ["files.txt", "settings.conf", f"shaders/{SHADER_FILE}"])
def test_a_folder_with_someone_elses_files_is_refused(bench, name):
    bench.add("stone", opaque(1, 16))
    (bench.out / name).parent.mkdir(parents=True)
    (bench.out / name).write_text("mine\n")
    assert name in bench.run(code=1).stderr and bench.files() == {name: b"mine\n"}


@pytest.mark.parametrize("pack", ["out/pack", "out"])
def test_nothing_is_written_into_a_pack_that_is_read(bench, pack):
    bench.add("stone", opaque(1, 16))
    save(bench.folder / pack / "stone.png", opaque(2, 16))
    assert "is an input" in bench.run("--pack", bench.folder / pack, code=1).stderr
    assert len(bench.files()) == 1


@pytest.mark.parametrize("alpha", [255, 128])
def test_guests_without_the_pack_see_the_art(bench, alpha):
    art = opaque(1, 16)
    art[:4, :4, 3] = 0
    art[8:, :, 3] = alpha
    bench.add("stone", art)
    assert "--guests" in bench.run().stderr
    assert "--guests" not in bench.run("--guests").stderr
    baking = ["bake", overrides(bench.out)["m:stone", "top"], "--lenient", "--media",
              bench.folder / "textures", "-o", bench.folder / "seen.png"]
    lumat(*baking)
    shown = enlarged(art, 2)[..., 3] > 0
    seen = load(bench.folder / "seen.png").astype(int)
    assert np.abs(seen - enlarged(art, 2))[shown].max() <= 4 and not seen[~shown][:, 3].any()
    lumat(*baking, "--pack", bench.out / "pack")
    assert marked_cells(load(bench.folder / "seen.png"))[1]["steps"][art[..., 3] > 0].all()


def test_the_settings_are_absolute_and_the_clients_text_is_whole(bench):
    bench.add("stone", opaque(1, 16))
    bench.out = bench.out.relative_to(bench.folder)
    bench.run("--relief", "1.5", "--glow", "0", cwd=bench.folder)
    out = (bench.folder / "out").resolve()
    assert f"texture_path = {out}/pack\nshader_path = {out}/shaders\n" in (
        out / "settings.conf").read_text()
    shader = (out / "shaders" / SHADER_FILE).read_text()
    assert SHADER in shader and "LUMAT_RELIEF 1.500" in shader and "LUMAT_GLOW 0.000" in shader


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("glslangValidator"), reason="glslangValidator is missing")
@pytest.mark.parametrize("version", ["150 compatibility", "330 compatibility"])
def test_a_strict_compiler_takes_the_shader(bench, version):
    bench.add("rock", opaque(0, 16), noise(1, 32))
    bench.run()
    text = f"#version {version}\n" + (bench.out / "shaders" / SHADER_FILE).read_text()
    result = subprocess.run(["glslangValidator", "--stdin", "-S", "frag"], input=text, text=True,
                            capture_output=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("old, new, why", [
    (SHADER, "", "baseTexture"),
    ("varying float nightRatio;", "// varying float nightRatio;", "nightRatio"),
    ("vec3 eyeVec", "vec4 eyeVec", "eyeVec"),
    ("void main(void)", "void other(void)", "main()"),
    ("varTexCoord) *", "varTexCoord, 1.0) *", "unknown way"),
    ("texture2D(baseTexture, varTexCoord)", "texelFetch(baseTexture, ivec2(0), 0)", "unknown way"),
    ("}", "", "does not end"),
    ("uniform sampler2D", "#version 330\nuniform sampler2D", "#version"),
    ("void main", "float lumat_x;\nvoid main", "already")])
def test_a_client_that_the_hook_does_not_fit_is_refused(bench, old, new, why):
    bench.client = make_client(bench.folder / "odd", shader=SHADER.replace(old, new))
    bench.add("stone", opaque(1, 16))
    message = bench.run(code=1).stderr
    assert "cannot be relit" in message and why in message and not bench.out.exists()


@pytest.mark.parametrize("options", [["--relief", "5"], ["--gloss", "nan"], ["--glow", "1,5"],
                                     ["--play", "--install"], ["--remove", "--play"], ["extra"]])
def test_wrong_options_write_nothing(bench, options):
    bench.run(*options, code=2)
    assert not bench.out.exists()
