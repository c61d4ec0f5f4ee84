"""Nothing is dropped in silence: each input file shapes the output, or a finding names it."""
import random

import pytest

from support.command import json_lines, lumat
from support.images import noise
from support.packs import BLOCK, contents, write_pack

FOLDERS = {"labpbr": [BLOCK, BLOCK, "new/" + BLOCK, "backup/" + BLOCK, "_old/", "docs/", ""],
           "bedrock": ["textures/blocks/", "textures/blocks/", "subpacks/hd/textures/", ".git/"],
           "loose": ["", "", "textures/", "other/"]}
ENDINGS = ["", "", "_n", "_s", "_e", "_mer", "_Color", "_rough", "_NormalGL", "_height", "_cavity"]
OTHERS = ["LICENSE", "credits.txt", "a.ogg", "model.json", "a.exr", "more.zip", "pack.png", "x.sh",
          "override.txt", "texture_pack.conf"]
REASONS = {"not-used", "not-imported", "unreadable", "bad-texture-set", "bad-animation"}


def random_files(chance, layout):
    """Each value makes a file's content from a number."""
    def image(n):
        texels = noise(n, 4, 8)
        texels[..., 3] = 128
        return texels
    files = {}
    for _ in range(12):
        folder, stem = chance.choice(FOLDERS[layout]), chance.choice("ab")
        name = folder + stem + chance.choice(ENDINGS) + ".png"
        files[name] = chance.choice([image] * 9 + [lambda n: b"broken %d" % n])
        if chance.random() < 0.2:
            files[name + ".mcmeta"] = lambda n: {"animation": {"frames": [1] + [0] * (n % 2 + 1)}}
        if layout == "bedrock" and chance.random() < 0.3:
            files[folder + stem + ".texture_set.json"] = lambda n, stem=stem: {
                "minecraft:texture_set": {"color": stem, "heightmap": n % 256,
                                          "metalness_emissive_roughness": stem + "_mer"}}
    for name in chance.sample(OTHERS, 4):
        files[chance.choice(FOLDERS[layout]) + name] = lambda n: f"key{n} = {n}\n"
    return files


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("layout", FOLDERS)
def test_every_file_is_used_carried_or_explained(tmp_path, layout, seed):
    chance = random.Random(f"{layout}{seed}")
    layers = {name: random_files(chance, layout) for name in ("high", "low")}
    everything = [(layer, path) for layer in layers for path in layers[layer]]

    def run(label, changed=None):
        for number, (layer, path) in enumerate(everything):
            write_pack(tmp_path / layer,
                       {path: layers[layer][path](2 * number + ((layer, path) == changed))})
        result = lumat("import", *layers, "--from", layout, "-o", label, "--json", cwd=tmp_path,
                       code=None)
        return json_lines(result), contents(tmp_path / label)

    lines, before = run("out")
    summary = lines[-1]
    assert summary["used"] + summary["carried"] + summary["left_out"] == len(everything)
    explained = {line["file"] for line in lines if line["code"] in REASONS}
    silent = [(layer, path) for layer, path in everything if path not in explained]
    assert 0 < len(silent) <= summary["used"] + summary["carried"]
    for number, file in enumerate(silent):
        assert run(f"out{number}", file)[1] != before, file
