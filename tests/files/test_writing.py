"""The rules of writing in docs/files.md, one by one."""
import json
import os
import resource
import shlex
import zipfile

import numpy as np
import pytest

from support.command import lumat
from support.gltf import Model, write_model
from support.images import load, noise, save, solid
from support.packs import FLAT, PLAIN, contents, write_pack


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def material(stem, seed):
    return {f"{stem}.png": noise(seed, 4), f"{stem}_n.png": solid(FLAT, 4),
            f"{stem}_s.png": solid(PLAIN, 4)}


@pytest.mark.parametrize("command", [
    "bake plain.png --pack base -o base/wood",
    "bake plain.png --pack base -o link/wood",
    "bake plain.png --media base -o base/wood",
    "bake --all --pack addon --pack base -o base",
    "bake --all --pack . -o base",
    "bake --all -o base",
    "bake plain.png -o base/wood",
    "preview plain.png --pack base -o base/wood.png",
    "export plain.png --pack base -o base/mine.glb",
    "bake --all --pack base -o base/mine.zip",
    "bake plain.png --pack base -o new/../base/wood",
    "bake --all --pack addon --pack base -o new/deeper/../../base",
    "bake --all --pack base -o new/../base/mine.zip",
    "bake plain.png --pack base -o base/_work/wood",
    "bake plain.png -o base/_work/wood",
])
def test_an_original_is_replaced_only_by_force(command, tmp_path):
    write_pack(tmp_path, {**material("base/wood", 1), "base/plain.png": noise(2, 4),
                          "addon/wood.png": noise(3, 4), "base/mine.glb": b"mine" * 9,
                          "base/mine.zip": b"mine" * 9, **material("base/_work/wood", 4)})
    os.symlink("base", "link")
    before = contents(tmp_path)
    assert "--force" in lumat(*command.split(), code=1).stderr
    assert contents(tmp_path) == before
    assert "replaced" in lumat(*command.split(), "--force").stderr
    assert contents(tmp_path) != before


@pytest.mark.parametrize("source", [[], ["--pack", "."], ["--media", "."]])
@pytest.mark.parametrize("command", [
    "bake --all -o out", "bake --all -o out --level 6", "bake --all -o out --level 12",
    "bake --all -o out.zip", "bake --all -o _out",
    "bake wood.png -o out/wood", "export --all -o out/x.gltf",
    "export --all -o x.glb", "preview --all -o x.html", "preview --all --size 16 -o out/x.png"])
def test_a_rerun_inside_a_source_gives_what_a_first_run_would(command, source, tmp_path):
    for folder, seeds in (("twice", [1, 2]), ("once", [2])):
        for seed in seeds:
            write_pack(tmp_path / folder, material("textures/wood", seed))
            lumat(*command.split(), *source, cwd=folder)
    assert contents(tmp_path / "twice") == contents(tmp_path / "once")


def test_an_edit_makes_an_output_an_original(tmp_path):
    save(tmp_path / "a.png", noise(1, 4))
    lumat("bake", "a.png", "-o", "out/x")
    edited = save(tmp_path / "out/x.png", noise(2, 4)).read_bytes()
    assert "is an input" in lumat("bake", "a.png", "-o", "out/x", code=1).stderr
    assert (tmp_path / "out/x.png").read_bytes() == edited


def test_the_summary_counts_the_files_that_differed(tmp_path):
    write_pack(tmp_path / "in", {**material("a", 1), **material("b", 2)})
    for _ in range(2):
        assert "replaced" not in lumat("bake", "--all", "--pack", "in", "-o", "out").stderr
        assert "replaced" not in lumat("export", "--all", "--pack", "in", "-o", "x.gltf").stderr
    save(tmp_path / "in/b.png", noise(3, 4))
    assert "replaced 1 file " in lumat("bake", "--all", "--pack", "in", "-o", "out").stderr


@pytest.mark.parametrize("command", ["import thing.glb -o out", "bake --all --pack in -o out",
                                     "import in --from labpbr -o out"])
def test_art_named_like_a_companion_outlives_every_run(command, tmp_path):
    art = contents(write_pack(tmp_path / "out", {"compass_n.png": solid((200, 0, 0, 255)),
                                                 "compass_s.png": solid((0, 0, 200, 255))}))
    for seed in range(2):
        save(tmp_path / "in/compass.png", solid((seed, 9, 9, 255)))
        lumat("export", "compass.png", "--pack", "in", "-o", "thing.glb")
        assert "[stale-companion]" in lumat(*command.split()).stderr
    assert art.items() <= contents(tmp_path / "out").items()


def write_scene(folder, name, seed):
    write_pack(folder, {"scene.bin": bytes([seed]) * 12, "textures/base.png": noise(seed, 2)})
    write_model(folder / name, [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
                ["textures/base.png"], buffers=[{"uri": "scene.bin", "byteLength": 12}])


def side_bytes(model):
    root = json.loads(model.read_text())
    owners = root["buffers"] + root["images"]
    return [(model.parent / owner["uri"]).read_bytes() for owner in owners]


@pytest.mark.parametrize("shares", [False, True])
def test_a_side_file_of_another_model_keeps_its_name(shares, tmp_path):
    write_scene(tmp_path / "a", "a.gltf", 1)
    before = contents(tmp_path / "a")
    if shares:
        lumat("repack", "a/a.gltf", "--packing", "both", "-o", "a/new.gltf")
    for seed in (2, 3):
        write_scene(tmp_path / "b", "b.gltf", seed)
        lumat("repack", "b/b.gltf", "--packing", "both", "-o", "a/new.gltf")
        assert side_bytes(tmp_path / "a/new.gltf") == side_bytes(tmp_path / "b/b.gltf")
    after = contents(tmp_path / "a")
    assert before.items() <= after.items()
    assert after.keys() - before.keys() == {"new.gltf", "scene_2.bin", "textures/base_2.png"}


def test_a_failed_export_leaves_the_earlier_one_whole(tmp_path):
    write_pack(tmp_path, {**material("A/t", 1), **material("B/t", 2), "B/z.png": noise(3, 256)})
    lumat("export", "t.png", "--pack", "A", "-o", "x/x.gltf")
    before = contents(tmp_path)
    lumat("export", "t.png", "z.png", "--pack", "B", "-o", "x/x.gltf", code=1,
          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000)))
    assert contents(tmp_path) == before


def test_an_export_needs_no_descriptor_for_each_image(tmp_path):
    write_pack(tmp_path / "in", {f"{i}.png": noise(i, 2) for i in range(150)})
    lumat("export", "--all", "--pack", "in", "-o", "x.gltf",
          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
    assert len(os.listdir("x_textures")) == len(Model(tmp_path / "x.gltf").materials) == 150


@pytest.mark.parametrize("command", ["import other --from labpbr -o mine",
                                     "check other --fix -o mine"])
def test_a_packs_own_lines_stay_and_its_replaced_textures_are_counted(command, tmp_path):
    write_pack(tmp_path / "mine", {**material("stone", 1), "override.txt": "a:b all stone.png",
                                   "texture_pack.conf": "\ufefftitle = Mine\r\nauthor = me"})
    write_pack(tmp_path / "other", {**material("stone", 2), "override.txt": "c:d all stone.png\n",
                                    "texture_pack.conf": "title = Other\n"})
    assert "replaced" in lumat(*command.split()).stderr
    after = contents(tmp_path / "mine")
    assert after["texture_pack.conf"].startswith("\ufefftitle = Mine\r\nauthor = me".encode())
    assert b"Other" not in after["texture_pack.conf"]
    assert after["override.txt"] == b"c:d all stone.png\na:b all stone.png"
    lumat(*command.split())
    assert contents(tmp_path / "mine") == after


def test_a_mods_conf_keeps_its_edits(tmp_path):
    write_pack(tmp_path / "in", material("stone", 1))
    command = "import in --from labpbr --mod m -o m".split()
    lumat(*command)
    with open("m/mod.conf", "a") as conf:
        conf.write("optional_depends = mcl_core\nauthor = me\n")
    lumat(*command)
    assert {"mcl_core", "me"} <= set((tmp_path / "m/mod.conf").read_text().replace(",", "").split())


def test_a_failed_write_cannot_be_ignored(tmp_path):
    save(tmp_path / "in/a.png", solid(9))
    os.makedirs("out/a.png/folder")
    lumat("import", "in", "--from", "labpbr", "-o", "out", "--ignore", "write-failed", code=1)


def test_a_zip_holds_what_the_folder_would_and_is_the_same_every_time(tmp_path):
    write_pack(tmp_path / "in", {**material("a", 1), **material("b", 2)})
    lumat("bake", "--all", "--pack", "in", "-o", "out")
    for name, zone, threads in (("one.zip", "UTC", 1), ("two.ZIP", "Asia/Tokyo", 4)):
        lumat("bake", "--all", "--pack", "in", "-o", name, "-j", threads, env={"TZ": zone})
    assert (tmp_path / "one.zip").read_bytes() == (tmp_path / "two.ZIP").read_bytes()
    with zipfile.ZipFile("one.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert files == contents(tmp_path / "out")


@pytest.mark.parametrize("command, start", [
    (["preview", "Bob's pack", "-o", "x.png"], "--pack "),
    (["bake", "Bob's pack", "-o", "x"], "--pack "),
    (["bake", "Bob's pack/a.png", "--media", ".", "-o", "x"], "--pack "),
    (["check", "--game", "Bob's pack"], "lumat scan ")])
def test_a_hint_can_be_pasted_into_a_shell(command, start, tmp_path):
    save(tmp_path / "Bob's pack/a.png", solid(1))
    hint = lumat(*command, code=None).stderr.split(start)[1]
    assert next(iter(shlex.shlex(hint, posix=True))) == "Bob's pack"


def test_a_frame_of_a_still_is_the_whole_image(tmp_path):
    still = solid((9, 9, 9, 255), 16, 40)
    save(tmp_path / "in/a.png", still)
    lumat("export", "a.png", "--pack", "in", "--frame", "0", "-o", "a.glb")
    lumat("import", "a.glb", "-o", "out")
    assert np.array_equal(load(tmp_path / "out/a.png"), still)


def test_a_zip_that_is_unchanged_does_not_count_as_replaced(tmp_path):
    for seed, is_replaced in ((1, False), (1, False), (2, True)):
        write_pack(tmp_path, material("base/wood", seed))
        done = lumat("bake", "--all", "--pack", "base", "-o", "out.zip")
        assert ("replaced" in done.stderr) == is_replaced
