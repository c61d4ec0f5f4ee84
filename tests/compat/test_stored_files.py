"""Release 0.1.0 wrote the scan, the declaration, the bake and the models of stored/. They stay as
they are for good."""
import json
import shutil

import numpy as np
import pytest

from support.command import ROOT, json_lines, lumat
from support.gltf import Model
from support.images import load, load_planes, noise, save
from support.packs import contents

TEXTURES = "game/mods/m/textures"


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    folder = shutil.copytree(ROOT / "tests/compat/stored", tmp_path / "stored")
    # The scan names the folders of the machine that made it.
    (tmp_path / "base").mkdir()
    scan = (folder / "scan.json").read_text().replace("/srv/stored", str(folder))
    (folder / "scan.json").write_text(
        scan.replace("/usr/share/games/minetest/textures/base/pack", str(tmp_path / "base")))
    monkeypatch.chdir(folder)
    return folder


def test_the_scan_bakes_to_the_same_index_and_texels(stored):
    lumat("bake", "--game", "scan.json", "--nodes", "m:*", "-o", "again")
    old, new = contents(stored / "baked"), contents(stored / "again")
    assert old.keys() == new.keys() and old["index.json"] == new["index.json"]
    for name in old.keys() - {"index.json"}:
        assert np.array_equal(load(stored / "baked" / name), load(stored / "again" / name))


def test_the_scan_keeps_its_tiles_and_colours(stored):
    lumat("export", "--game", "scan.json", "--nodes", "m:lamp", "-o", "lamp.glb")
    material, = Model(stored / "lamp.glb").materials
    assert material["pbrMetallicRoughness"]["baseColorFactor"] == [1, 0, 0, 1]


def test_the_declaration_is_read_and_an_update_keeps_it(stored):
    path = stored / TEXTURES / "m.materials.gltf"
    before = json.loads(path.read_text())
    lumat("export", "rock.png", "--pack", TEXTURES, "-o", "new.glb")
    extensions = Model(stored / "new.glb").materials[0]["extensions"]
    assert extensions["KHR_materials_clearcoat"] == {"clearcoatFactor": 0.5}
    lumat("declare", "game/mods/m")
    assert json.loads(path.read_text()) == before


@pytest.mark.parametrize("model", ["rock.glb", "rock.gltf"])
def test_the_model_imports_to_what_was_exported(stored, model):
    lumat("import", model, "-o", "back")
    originals = load_planes(stored / TEXTURES / "rock")
    for ours, theirs in zip(load_planes(stored / "back/rock"), originals):
        assert np.array_equal(ours, theirs)


def test_a_rerun_replaces_its_output_inside_a_source(stored):
    names = contents(stored).keys()
    save(stored / TEXTURES / "rock.png", noise(9, 8))
    lumat("bake", "--game", "scan.json", "--nodes", "m:*", "--pack", ".", "-o", "baked")
    for model in ["rock.glb", "rock.gltf"]:
        line, = json_lines(lumat("export", "rock.png", "-o", model, "--json"))
        assert line["status"] == "ok"
    assert contents(stored).keys() == names
    assert np.array_equal(load(stored / "baked/1.png"), noise(9, 8))
    assert np.array_equal(load(stored / "rock_textures/rock.base.png"), noise(9, 8))
