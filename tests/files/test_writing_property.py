"""Every writing command, twice, into a folder full of other files, with edits between the runs and
a failure at each write. Nothing changes but what docs/files.md allows."""
import itertools
import json
import random
import re
import shutil
import struct

import pytest

from game.games import make_game, write
from relight.carriers import make_client
from support.command import BUILD, lumat
from support.gltf import write_model
from support.images import noise, save
from support.packs import bumps, contents, write_pack

MATERIAL = r"(rock|plain|compass)(_[ns])?\.png"
# The arguments, the paths within out/ that the run names, and whether all appear as one.
COMMANDS = {
    "bake": ("bake rock.png --pack in -o out/rock", r"rock(_[ns])?\.png", True),
    "bake-all": ("bake --all --pack in -o out", MATERIAL, False),
    "bake-game": ("bake --game game.json -o out", r"\d(_[ns])?\.png|index\.json", True),
    "bake-zip": ("bake --all --pack in -o out/x.zip", r"x\.zip", True),
    "export-glb": ("export --all --pack in -o out/x.glb", r"x\.glb", True),
    "export-gltf": ("export --all --pack in -o out/x.gltf", r"x\.gltf", True),
    "export-game": ("export --game game.json -o out/x.gltf", r"x\.gltf", True),
    "repack": ("repack model/m.gltf --packing both -o out/x.gltf", r"x\.gltf", True),
    "import-gltf": ("import model/m.gltf -o out", MATERIAL, False),
    "import": ("import in --from labpbr -o out", MATERIAL, False),
    "import-mod": ("import in --from labpbr --mod m -o out", "textures/" + MATERIAL, False),
    "fix": ("check in --fix -o out", MATERIAL, False),
    "declare": ("declare in -o out/x.materials.gltf", r"x\.materials\.gltf", True),
    "preview": ("preview rock.png --pack in --size 16 -o out/x.png", r"x\.png", True),
    "page": ("preview --all --pack in -o out/x.html", r"x\.html", True),
    "derive": ("derive --pack in -o out", r"(plain|compass)_[ns]\.png", False),
    "import-game": ("import in --from labpbr --game game.json -o out", MATERIAL, False),
    "import-model": ("import model/m.gltf --model --mod m -o out",
                     r"textures/(m\.gltf|rock(_[ns])?\.png)", False),
    "steps": ("explain rock.png^plain.png --pack in --steps out/x.png", r"x\.png", True),
    "package": ("package in -o out/x.zip", r"x\.zip", True),
    "relight": ("relight game.json --client client/bin/luanti -o out",
                r"pack/(lumat_\w+\.png|\w+\.(txt|conf))|shaders/.*|settings\.conf|files\.txt",
                True),
    "scan": ("scan game --server ./server -o out/x.json", r"x\.json", True),
}
CASES = [pytest.param(seed, command, id=command, marks=[pytest.mark.full] * (command == "scan"))
         for seed, command in enumerate(COMMANDS)]
EDITED = {"mod.conf": "author = me\noptional_depends = mine\n", "init.lua": "-- mine\n",
          "texture_pack.conf": "title = Mine\r\nauthor = me\r\n", "override.txt": "a:b all c.png\n"}
OTHERS = ["x.bin", "x_1.png", "x_2.bin", "m.bin", "art.png", "x_textures/rock.base.png",
          "notes.txt", "x_textures/mine.png", "textures/mine.png", "lonely_n.png", ".hidden",
          "pack/mine.png"]


def write_inputs(folder, rng, with_companions):
    shutil.rmtree(folder / "in", ignore_errors=True)
    art = {f"{name}.png": noise(rng.randrange(9999), 4) for name in ("rock", "plain", "compass")}
    maps = {"rock_n.png": bumps(rng.randrange(9999), 8),
            "rock_s.png": noise(rng.randrange(9999), 4)}
    write_pack(folder / "in", {**art, **(maps if with_companions else {}),
                               "override.txt": f"m:n{rng.randrange(9999)} all rock.png\n",
                               "texture_pack.conf": "title = Theirs\n"})
    tiles = rng.sample(sorted(art), 2)
    triangle = struct.pack("9f", 0, 0, 0, 1, 0, 0, rng.random(), 1, 0)
    write_pack(folder, {"model/m.bin": triangle, "model/art.png": art["rock.png"],
                        "game.json": {"format": "lumat-game", "version": 1,
                                      "media": [{"path": "in"}],
                                      "items": {"m:n": {"type": "node", "tiles": tiles}}}})
    shutil.rmtree(folder / "game", ignore_errors=True)
    make_game(folder / "game", m=f"core.register_node('m:n', {{tiles = {{'{tiles[0]}'}}, "
                                 f"groups = {{g = {rng.randrange(9999)}}}}})")
    texture = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    write_model(folder / "model/m.gltf", [{"name": "rock", **texture}], ["art.png"],
                buffers=[{"uri": "m.bin", "byteLength": 36}],
                bufferViews=[{"buffer": 0, "byteLength": 36}],
                accessors=[{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3,
                            "min": [0, 0, 0], "max": [1, 1, 0]}],
                meshes=[{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
                nodes=[{"mesh": 0}], scenes=[{"nodes": [0]}])


def write_programs(folder):
    """The server's own writes are spared the failures."""
    make_client(folder / "client")
    write(folder / "server", '#!/bin/sh\nunset LD_PRELOAD\nPATH=$PATH:/usr/games '
                             'exec "${LUMAT_SERVER:-minetestserver}" "$@"\n').chmod(0o755)


def side_files(files):
    model = json.loads(files.get("out/x.gltf", "{}"))
    return {"out/" + owner["uri"] for owner in model.get("buffers", []) + model.get("images", [])}


def carriers(files):
    lines = files.get("out/files.txt", b"").decode().splitlines()
    return {"out/" + line.split(" ", 1)[1] for line in lines}


def assert_allowed(before, after, named):
    for path, data in before.items():
        name = path.removeprefix("out/")
        if path != name and name in EDITED:
            assert set(data.splitlines()) <= set(after[path].splitlines()), path
        elif not (path != name and re.fullmatch(named, name) or path in side_files(before)):
            assert after.get(path) == data, path
    for path in before.keys() - after.keys() - carriers(before):
        albedo = re.sub(r"_[ns]\.png$", ".png", path)
        assert albedo != path and albedo in before, f"{path} is gone"
    assert not [path for path in after if ".tmp" in path or ".zip." in path]


def run(arguments, folder, fail_at=0):
    one_thread = [] if arguments.startswith(("explain", "scan")) else ["-j1"]
    return lumat(*arguments.split(), *one_thread, cwd=folder, code=None,
                 env={"LD_PRELOAD": str(BUILD / "libfailing_writes.so"),
                      "LUMAT_FAIL_AT": str(fail_at)})


@pytest.mark.parametrize("seed, command", CASES)
def test_only_what_the_rules_allow_ever_changes(seed, command, tmp_path):
    arguments, named, as_one = COMMANDS[command]
    rng = random.Random(seed)
    start = tmp_path / "start"
    write_inputs(start, rng, with_companions=True)
    write_programs(start)
    write_pack(start / "out", {**EDITED, **{name: rng.randbytes(20) for name in OTHERS}})
    before = contents(start)
    done = run(arguments, start)
    assert done.returncode == 0, done.stderr
    assert_allowed(before, contents(start), named)

    write_inputs(start, rng, with_companions=False)
    for name in EDITED:
        with (start / "out" / name).open("a") as file:
            file.write(f"edit_{rng.randrange(9999)} = 1\n")
    save(start / "out/later.png", noise(seed, 2))
    before = contents(start)
    outcomes = []
    for fail_at in itertools.count(1):
        # Some outputs hold their own absolute path, so every run has the same one.
        shutil.rmtree(tmp_path / "run", ignore_errors=True)
        folder = shutil.copytree(start, tmp_path / "run")
        done = run(arguments, folder, fail_at)
        outcomes.append((done, contents(folder)))
        if "(injected failure)" not in done.stderr:
            break
    done, whole = outcomes.pop()
    assert done.returncode == 0 and whole != before and outcomes, done.stderr
    assert_allowed(before, whole, named)
    assert any(done.returncode == 1 for done, _ in outcomes)

    for done, after in outcomes:
        assert done.returncode == 1 or (done.returncode, after) == (0, whole), done.stderr
        assert_allowed(before, after, named)
        # What appears together is all as it was or all as it should be.
        groups = {}
        for path in {*before, *whole, *after}:
            group = "" if as_one else re.sub(r"(_[ns])?\.png$", "", path)
            groups.setdefault(group, []).append(path)
        for paths in groups.values():
            assert any(all(after.get(path) == side.get(path) for path in paths)
                       for side in (before, whole)), (paths, done.stderr)
