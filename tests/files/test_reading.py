"""Limits and awkward folders, on every path that reads."""
import itertools
import os
import random
import shutil
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.command import LUMAT, json_lines, lumat
from support.gltf import write_model
from support.images import chunk, load, noise, save, solid
from support.packs import contents, write_pack, write_zip

READERS = ["bake --all --pack {} -o out", "export --all --pack {} -o x.glb", "check {}",
           "preview --all --pack {} --size 16 -o x.png", "check {} --fix -o out",
           "import {} --from labpbr -o out", "declare {} -o x.materials.gltf",
           "derive --pack {} -o out"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def peak_mb(*arguments):
    subprocess.run(["/usr/bin/time", "-o", "peak", "-f", "%M", LUMAT, *arguments],
                   capture_output=True)
    return int(Path("peak").read_text().split()[-1]) / 1024


@pytest.fixture(scope="module")
def huge_orphan(tmp_path_factory):
    folder = tmp_path_factory.mktemp("huge")
    save(folder / "a.png", solid(9))
    Image.new("1", (12000, 12000)).save(folder / "x_n.png")
    return folder


@pytest.mark.parametrize("command", READERS + ["explain x_n.png --pack {}"])
def test_the_memory_limit_holds_for_every_image(command, huge_orphan):
    assert peak_mb(*command.format(huge_orphan).split(), "--max-memory", "1M") < 200


@pytest.mark.parametrize("command", READERS)
def test_the_zip_entry_limit_holds(command, tmp_path):
    write_zip(tmp_path / "in.zip", contents(write_pack(tmp_path / "in", {"a.png": solid(1),
                                                                         "b.png": solid(2)})))
    said = lumat(*command.format("in.zip").split(), "--max-zip-entries", 1, code=1).stderr
    assert "zip entry limit" in said


@pytest.mark.parametrize("item", ["{}", "[]", '{"a":{}}'])
def test_json_that_would_swell_is_refused_by_its_limit(item, tmp_path):
    (tmp_path / "w.gltf").write_text(
        '{"asset":{"version":"2.0"},"extras":[' + ",".join([item] * 1500000) + "]}")
    said = lumat("import", "w.gltf", "-o", "out", code=1).stderr
    assert "JSON size limit" in said and "not valid" not in said


@pytest.mark.parametrize("mode", [0o000, 0o444])
@pytest.mark.parametrize("command", READERS)
def test_a_folder_that_cannot_be_read_is_an_error(command, mode):
    nobody = {"user": 65534, "group": 65534} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as name:
        folder = write_pack(Path(name), {"in/a.png": solid(1), "in/sub/b.png": solid(2)})
        folder.chmod(0o777)
        (folder / "in/sub").chmod(mode)
        done = subprocess.run([shutil.copy(LUMAT, folder), *command.format("in").split()],
                              cwd=folder, capture_output=True, text=True, **nobody)
        (folder / "in/sub").chmod(0o755)
    assert done.returncode == 1 and "in/sub/: Permission denied" in done.stderr


def test_folders_that_link_to_one_another_are_walked_once(tmp_path):
    files = contents(write_pack(tmp_path / "p", {f"m{i}/t{i}.png": solid(i) for i in range(12)}))
    for i, j in itertools.permutations(range(12), 2):
        os.symlink(f"../m{j}", f"p/m{i}/dep{j}")
    lumat("check", "p", "--fix", "-o", "out", timeout=60)
    assert contents(tmp_path / "out").keys() == files.keys()
    lumat("bake", "m0/dep3/t3.png", "--pack", "p", "-o", "x")
    assert np.array_equal(load(tmp_path / "x.png"), solid(3))


@pytest.mark.parametrize("pack", ["in", "in.zip"])
def test_a_hidden_folder_is_reached_by_its_path_alone(pack, tmp_path):
    write_pack(tmp_path, {"in/_hidden/a.png": noise(1, 2), "in/_hidden/a_n.png": noise(2, 2),
                          "in/b.png": solid(1), "outside.png": solid(2)})
    write_zip(tmp_path / "in.zip", contents(tmp_path / "in"))
    lumat("bake", "_hidden/a.png", "--pack", pack, "-o", "x")
    assert np.array_equal(load(tmp_path / "x_n.png"), noise(2, 2))
    for name in ["a.png", "../outside.png", "_hidden/../../outside.png", f"{tmp_path}/outside.png"]:
        assert "[missing-file]" in lumat("bake", name, "--pack", pack, "-o", "x", code=1).stderr


def test_a_corrupt_pack_file_gives_way_to_media_but_not_to_the_base_pack(tmp_path):
    write_pack(tmp_path, {"pack/a.png": b"corrupt", "lower/a.png": noise(1, 2)})
    command = ["bake", "a.png", "--pack", "pack", "-o", "x"]
    assert "[unreadable]" in lumat(*command, "--base", "lower", code=1).stderr
    lumat(*command, "--media", "lower")
    assert np.array_equal(load(tmp_path / "x.png"), noise(1, 2))


def edits(a, b):
    """Optimal string alignment distance."""
    table = [[max(i, j) for j in range(len(b) + 1)] for i in range(len(a) + 1)]
    for i, j in itertools.product(range(1, len(a) + 1), range(1, len(b) + 1)):
        swapped = i > 1 and j > 1 and a[i - 2:i] == b[j - 2:j][::-1]
        table[i][j] = min(table[i - 1][j] + 1, table[i][j - 1] + 1,
                          table[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                          table[i - 2][j - 2] + 1 if swapped else 99)
    return table[-1][-1]


def test_a_suggestion_is_the_nearest_name(tmp_path):
    rng = random.Random(1)
    words = sorted({"".join(rng.choices("abc_", k=rng.randint(2, 8))) + ".png" for _ in range(200)})
    names, missing = words[::2], words[1::2]
    write_zip(tmp_path / "in.zip", dict.fromkeys(names, b"x"))
    lines = json_lines(lumat("bake", "--list", "-", "--pack", "in.zip", "-o", "out", "--json",
                             input="\n".join(missing), code=1))
    nearest = [min((edits(word, name), name) for name in names) for word in missing]
    assert [line["diagnostics"][0].get("suggestion") for line in lines] == [
        name if distance <= 2 else None for distance, name in nearest]


def test_a_newline_in_a_name_starts_no_line(tmp_path):
    write_model(tmp_path / "a.gltf", [{"name": "a\nforged", "doubleSided": True}])
    write_model(tmp_path / "b.gltf", [{"normalTexture": {"index": 0}}], ["b\nforged.png"])
    for model in ["a.gltf", "b.gltf"]:
        said = lumat("import", model, "-o", "out", code=None).stderr
        assert "forged" in said and "\nforged" not in said


def test_a_declaration_names_what_it_cannot_hold(tmp_path):
    save(tmp_path / "in/a.png", solid(1))
    shutil.copy("in/a.png", b"in/caf\xe9.png")
    said = lumat("declare", "in").stderr
    assert "[bad-name]" in said and "declared 1 texture" in said


def test_the_memory_limit_holds_for_a_file_in_the_way(tmp_path):
    save(tmp_path / "a.png", solid(9))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 12000, 12000, 1, 0, 0, 0, 0))
    (tmp_path / "x.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(
        b"IDAT", zlib.compress(bytes(1501 * 12000))) + chunk(b"IEND", b""))
    assert peak_mb("bake", "a.png", "-o", "x", "--max-memory", "1M") < 200
