"""examples/arrays.c on a small game that has no companions, and its arrays in WebGL 2."""
import json
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest

from support.command import BUILD, ROOT
from support.images import noise, save, solid

FIRST_METAL = 230
GLASS, MOSSY_GOLD, LAMP = "m_glass.png", "m_gold_block.png^m_moss.png", "m_lamp.png"
ITEMS = {
    "m:glass": {"tiles": [GLASS], "drawtype": "glasslike", "use_texture_alpha": "clip"},
    "m:goldblock": {"tiles": ["m_gold_block.png"]},
    "m:moss": {"tiles": ["m_moss.png"], "drawtype": "signlike", "use_texture_alpha": "clip"},
    "m:mossy": {"tiles": [MOSSY_GOLD]},
    "m:lamp": {"tiles": [LAMP], "light_source": 14},
    "m:stone": {"tiles": ["m_stone.png", "m_stone.png^[multiply:red"]},
    "m:water": {"tiles": [{"name": "m_water.png", "animation": {
        "type": "vertical_frames", "aspect_w": 16, "aspect_h": 16, "length": 1}}]},
}


def mottled(seed, colour, height=16):
    pixels = solid(colour, 16, height)
    pixels[..., :3] -= noise(seed, 16, height)[..., :1] // 16
    return pixels


def art():
    glass = solid((200, 220, 230, 255), 16)
    glass[1:-1, 1:-1] = 0
    moss = mottled(1, (70, 130, 50, 255))
    moss[noise(2, 16)[..., 0] > 50] = 0
    lamp = mottled(3, (60, 50, 45, 255))
    lamp[2::4, 2::4] = (255, 235, 170, 255)
    water = mottled(4, (40, 80, 200, 255), 48)
    water[32:] = water[:16]
    return {"glass": glass, "gold_block": mottled(5, (250, 205, 60, 255)), "moss": moss,
            "lamp": lamp, "stone": mottled(6, (130, 130, 130, 255)), "water": water}


class Output:
    """The layers of each (expression, frame), and where each upload's texels lie in the file."""

    def __init__(self, path):
        self.path, self.layers, self.uploads = path, {}, []
        with path.open("rb") as file:
            while line := file.readline():
                kind, *words = line.decode().split()
                if kind == "frame":
                    self.layers[words[4], int(words[0])] = [int(word) for word in words[1:4]]
                    continue
                upload = dict(zip(("plane", "layer", "level", "width", "height"), map(int, words)))
                self.uploads.append({**upload, "offset": file.tell()})
                file.seek(4 * upload["width"] * upload["height"], 1)

    def texels(self, expression, plane, level):
        wanted = (plane, self.layers[expression, 0][plane], level)
        upload, = (u for u in self.uploads if (u["plane"], u["layer"], u["level"]) == wanted)
        shape = (upload["height"], upload["width"], 4)
        texels = np.fromfile(self.path, np.uint8, np.prod(shape), offset=upload["offset"])
        return texels.reshape(shape)


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arrays")
    with zipfile.ZipFile(folder / "media.zip", "w") as media:
        for name, pixels in art().items():
            media.write(save(folder / "art.png", pixels), f"m_{name}.png")
    items = {name: {"type": "node", "mod": "m", **fields} for name, fields in ITEMS.items()}
    (folder / "scan.json").write_text(
        json.dumps({"format": "lumat-game", "version": 1, "media": [], "items": items}))
    with (folder / "uploads").open("wb") as file:
        subprocess.run([BUILD / "arrays", folder / "scan.json", folder / "media.zip"], stdout=file,
                       check=True)
    return Output(folder / "uploads")


def test_the_example_is_short():
    assert len((ROOT / "examples/arrays.c").read_text().splitlines()) < 80


def test_each_distinct_layer_is_uploaded_once(output):
    used = {pair for layers in output.layers.values() for pair in enumerate(layers)}
    uploaded = [(u["plane"], u["layer"], u["level"]) for u in output.uploads]
    assert sorted(uploaded) == sorted((*layer, level) for layer in used for level in range(8))
    stone = output.layers["m_stone.png", 0]
    red_stone = output.layers["m_stone.png^[multiply:red", 0]
    assert stone[0] != red_stone[0] and stone[1:] == red_stone[1:]
    water = [output.layers["m_water.png", frame][0] for frame in range(3)]
    assert water[0] == water[2] != water[1]


def test_missing_companions_are_derived(output):
    assert np.array_equal(output.texels("m_stone.png", 0, 3), art()["stone"])
    assert np.ptp(output.texels("m_stone.png", 1, 0)[..., 0]) > 0
    assert output.texels("m_gold_block.png", 2, 7)[0, 0, 1] >= FIRST_METAL


@pytest.mark.full
def test_distant_tiles_keep_their_look_in_webgl(output):
    """Each tile is drawn near, then 4 pixels wide, then so with the card's own mip-maps."""
    views = [{"tileWidth": 128}, {"tileWidth": 4}, {"tileWidth": 4, "cardMips": True}]
    job = {"file": str(output.path), "uploads": output.uploads, "views": views,
           "tiles": [output.layers[tile, 0] for tile in (GLASS, MOSSY_GOLD, LAMP)]}
    drawn = subprocess.check_output(["node", Path(__file__).parent / "arrays_webgl.mjs"],
                                    input=json.dumps(job), text=True)
    glass, gold, lamp = np.array(json.loads(drawn), float).reshape(3, len(views), -1, 4)

    near, far, by_card = (glass[..., 3] > 0).mean(axis=1)
    assert near == 60 / 256 and far == pytest.approx(near, abs=0.02) and by_card == 0

    near, far, by_card = (gold[..., 1] >= FIRST_METAL).mean(axis=1)
    assert 0.7 < near < 0.9 and far >= near and by_card < 0.5
    assert set(gold[1, :, 1]) <= set(gold[0, :, 1])

    near, far, _ = lamp[..., 0].mean(axis=1)
    assert near > 5 and far == pytest.approx(near, rel=0.1)
