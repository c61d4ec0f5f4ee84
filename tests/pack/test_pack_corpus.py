"""Checking, repairing and importing other people's packs."""
import json

import numpy as np
import pytest

import pack_rates
from support.command import lumat
from support.images import load, load_planes
from support.packs import codes, contents, findings

JAVA = ["demon-realism", "replete", "rezcraft", "simplelabpbr", "textureless-properties"]


@pytest.fixture
def corpus(shared):
    return shared / "corpus/labpbr"


def in_playing_order(path):
    image = load(path)
    for name in (path.name, path.name.replace("_n.png", ".png").replace("_s.png", ".png")):
        mcmeta = path.with_name(name + ".mcmeta")
        order = mcmeta.exists() and json.loads(mcmeta.read_text())["animation"].get("frames")
        if order and image.shape[0] > image.shape[1]:
            cells = np.split(image, image.shape[0] // image.shape[1])
            return np.vstack([cells[index] for index in order])
    return image


@pytest.mark.parametrize("name", JAVA)
def test_labpbr_import_keeps_every_texel(corpus, tmp_path, name):
    lumat("import", corpus / name, "--keep-names", "-o", tmp_path)
    sources = list((corpus / name).rglob("*.png"))
    glowing = {path.name[:-6] for path in sources if path.name.endswith("_e.png")}
    painted = {stem + ending for stem in glowing for ending in (".png", "_s.png", "_e.png")}
    assert {path.name for path in tmp_path.glob("*.png")} - painted == {
        path.name for path in sources} - painted
    for path in (path for path in sources if path.name not in painted):
        expected, result = in_playing_order(path), load(tmp_path / path.name)
        # Blends come between an animation's own frames.
        steps, side = len(result) // len(expected), expected.shape[1]
        kept = np.arange(len(result)) // side % steps == 0
        assert np.array_equal(result[kept], expected), path
    for stem in glowing:
        assert (load(tmp_path / f"{stem}_s.png")[..., 3] % 255).any(), stem
    assert (tmp_path / "SOURCE.md").read_bytes() == (corpus / name / "SOURCE.md").read_bytes()


def test_bedrock_import(corpus, tmp_path):
    lumat("import", corpus / "bedrock-jg-rtx", "-o", tmp_path)
    sources = list((corpus / "bedrock-jg-rtx").rglob("*_mer.png"))
    assert len(sources) == 6
    for path in sources:
        _, normal, specular = load_planes(tmp_path / path.name[:-8].replace(" ", "_"))
        assert (specular[..., 0] == 255 - load(path)[..., 2]).all()
        assert pack_rates.orientation(normal) == "down"
    assert not codes(findings(tmp_path)) & {"bad-name", "normal-y-up", "normal-z-in-blue"}


@pytest.mark.parametrize("name", [*JAVA, "bedrock-jg-rtx"])
def test_fix_keeps_its_word(corpus, tmp_path, name):
    lines = findings(corpus / name, "--fix", "-o", tmp_path / "once")
    repaired = {(line["file"], line["code"]) for line in lines if line.get("fixed")}
    before, after = contents(corpus / name), contents(tmp_path / "once")
    assert {file for file in before if before[file] != after[file]} == {f for f, _ in repaired}
    assert not repaired & {(line["file"], line["code"]) for line in findings(tmp_path / "once")}
    findings(tmp_path / "once", "--fix", "-o", tmp_path / "twice")
    assert contents(tmp_path / "twice") == after


@pytest.mark.parametrize("name, code, stems", [
    ("replete", "normal-y-up",
     "tnt_side stripped_bamboo_block_top acacia_door_bottom acacia_door_top rail"),
    ("demon-realism", "normal-y-up", "grass_block_snow jungle_log rail rail_corner"),
    ("rezcraft", "normal-srgb", "base_00 base_01")])
def test_known_faults_are_found(corpus, name, code, stems):
    found = {f["file"].split("/")[-1] for f in findings(corpus / name) if f["code"] == code}
    assert found == {f"{stem}_n.png" for stem in stems.split()}


def test_clean_packs_are_left_in_peace(corpus, hd_pack, real_pack):
    assert findings(corpus / "simplelabpbr") == []
    assert not codes(findings(hd_pack)) & {"normal-y-up", "normal-srgb"}
    assert codes(findings(real_pack)) <= {"duplicate-name"}


def test_detection_rates(shared):
    counts = pack_rates.measure()
    assert counts["normal-y-up as they are"] == counts["normal-srgb as they are"] == 0
    assert counts["normal-y-up when inverted"] >= 0.95 * counts["Y-down"] > 100
    assert counts["normal-srgb when encoded"] >= 0.95 * counts["Y-down"]
