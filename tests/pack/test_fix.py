"""lumat check --fix."""
import struct

import numpy as np
import pytest

from pack_rates import srgb_encoded
from support.command import lumat
from support.images import chunk, colours, insert_chunk, load, noise, solid
from support.packs import (FLAT, GREY, bumps, codes, contents, findings, inverted, write_pack,
                           write_zip)


def fix(tmp_path, files, *options):
    """The codes repaired and left. Whatever the files, what a fix promises must hold."""
    pack = write_pack(tmp_path / "pack", files)
    before = contents(pack)
    lines = findings(pack, "--fix", "-o", tmp_path / "fixed", *options)
    repaired = [line for line in lines if line.get("fixed")]
    left = [line for line in lines if not line.get("fixed")]
    after = contents(tmp_path / "fixed")
    assert contents(pack) == before and after.keys() == before.keys()
    assert {name for name in before if after[name] != before[name]} == {r["file"] for r in repaired}
    assert findings(tmp_path / "fixed", "--fix", "-o", tmp_path / "again", *options) == left
    assert contents(tmp_path / "again") == after
    claimed = {(line["file"], line["code"]) for line in repaired}
    assert not claimed & {(line["file"], line["code"]) for line in left}
    return codes(repaired), codes(left)


def fix_normal(tmp_path, texels, *options):
    repaired, left = fix(tmp_path, {"a.png": solid(GREY, len(texels)), "a_n.png": texels}, *options)
    return repaired, left, load(tmp_path / "fixed/a_n.png")


@pytest.mark.parametrize("code, broken, right", [
    ("normal-y-up", inverted(bumps(), 1), bumps()),
    ("normal-y-up", inverted(bumps(height=False), 1), bumps(height=False)),
    ("normal-x-flipped", inverted(bumps(), 0), bumps()),
    ("normal-z-in-blue", bumps(z_in_blue=True), bumps()),
    ("normal-srgb", solid((188, 188, 255, 7)), solid((128, 128, 255, 7))),
])
def test_repair_gives_the_right_texels(tmp_path, code, broken, right):
    repaired, left, texels = fix_normal(tmp_path, broken)
    assert (repaired, left) == ({code}, set()) and (texels == right).all()


def test_faults_that_hide_each_other_all_go_in_one_run(tmp_path):
    repaired, left, texels = fix_normal(tmp_path, srgb_encoded(inverted(bumps(z_in_blue=True), 1)))
    assert (repaired, left) == ({"normal-srgb", "normal-y-up", "normal-z-in-blue"}, set())
    assert np.abs(texels.astype(int) - bumps()).max() <= 1


def test_long_vectors_keep_their_direction(tmp_path):
    texels = solid(FLAT, 32)
    texels[0] = (255, 255, 200, 9)
    assert colours(fix_normal(tmp_path, texels)[2]) == {FLAT, (218, 218, 200, 9)}


def test_weak_evidence_warns_and_flips_nothing(tmp_path):
    texels = inverted(bumps(size=64, height=False), 1)
    texels[..., :2] += noise(1, 64)[..., :2] // 16 - np.uint8(8)
    repaired, left, _ = fix_normal(tmp_path, texels)
    assert (repaired, left) == (set(), {"normal-y-up"})


def test_silenced_code_is_not_repaired(tmp_path):
    broken = inverted(bumps(z_in_blue=True), 1)
    repaired, _, texels = fix_normal(tmp_path, broken, "--ignore", "normal-y-up")
    assert repaired == {"normal-z-in-blue"} and (texels[..., 1] == broken[..., 1]).all()


def test_f0_is_set_and_bytes_under_alpha_0_stay(tmp_path):
    assert fix(tmp_path, {"a_s.png": solid((180, 0, 30, 0))}) == ({"f0-unset"}, set())
    assert colours(load(tmp_path / "fixed/a_s.png")) == {(180, 10, 30, 0)}


def test_what_may_be_meant_is_left(tmp_path):
    files = {"a.png": solid(GREY), "a_n.png": solid((170, 128, 255, 255)),
             "a_s.png": solid((90, 0, 200, 255)), "ace_s.png": solid((9, 0, 0, 255)),
             "LICENSE": "text", ".git/config": b"\0\1", "_old/a_s.png": solid((60, 0, 0, 255))}
    assert fix(tmp_path, files) == (
        set(), {"normal-biased", "old-specular-layout", "f0-unset", "orphan"})


def test_gamma_leaves_a_companion_and_stays_on_an_albedo(tmp_path):
    pack = write_pack(tmp_path / "pack", {"a.png": solid(GREY), "a_n.png": solid(FLAT)})
    for path in list(pack.iterdir()):
        insert_chunk(path, chunk(b"gAMA", struct.pack(">I", 100000)))
    assert fix(tmp_path, {}) == ({"gamma-tag"}, {"gamma-tag"})
    assert b"gAMA" not in (tmp_path / "fixed/a_n.png").read_bytes()
    assert colours(load(tmp_path / "fixed/a_n.png")) == {FLAT}


@pytest.mark.parametrize("seed", range(4))
def test_promises_hold_for_random_maps(tmp_path, seed):
    random = np.random.RandomState(seed)
    files = {}
    for i in range(25):
        texels = bumps(i, 16, random.rand() < 0.5, random.rand() < 0.5)
        texels = inverted(texels, *np.flatnonzero(random.rand(4) < 0.4).tolist() or [1])
        rough = random.rand(16, 16, 1) < random.choice([0, 0.05, 0.3])
        texels = np.where(rough, noise(i, 16), texels)
        files[f"m{i}.png"] = solid(GREY, 16)
        files[f"m{i}_n.png"] = srgb_encoded(texels) if random.rand() < 0.3 else texels
    assert len(fix(tmp_path, files)[0]) >= 3


def test_each_change_is_listed_and_any_thread_count_agrees(tmp_path):
    pack = write_pack(tmp_path / "pack",
                      {f"m{i}_n.png": inverted(bumps(i), 1) for i in range(20)})
    runs = [lumat("check", pack, "--fix", "-o", tmp_path / n, "-j", n, "--json") for n in "14"]
    assert runs[0].stdout == runs[1].stdout and contents(tmp_path / "1") == contents(tmp_path / "4")
    assert all(f"m{i}_n.png" in runs[0].stderr for i in range(20))


@pytest.mark.parametrize("output", ["pack", "pack/new/deep", "link", "pack/../pack",
                                    "absent/../pack/new"])
def test_input_is_never_written_to(tmp_path, output):
    pack = write_pack(tmp_path / "pack", {"a_s.png": solid((60, 0, 0, 255))})
    (tmp_path / "link").symlink_to(pack)
    before = contents(pack)
    assert "never changed" in lumat("check", pack, "--fix", "-o", tmp_path / output, code=1).stderr
    assert contents(pack) == before and not (pack / "new").exists()


def test_output_that_holds_the_input_adds_nothing_to_it(tmp_path):
    pack = write_pack(tmp_path / "pack", {"a.txt": "outer", "pack/a.txt": "in", "pack/b.txt": "in"})
    before = contents(pack)
    assert codes(findings(pack, "--fix", "-o", tmp_path, code=1)) == {"write-failed"}
    assert contents(pack) == before


def test_zip_entry_cannot_leave_the_output(tmp_path):
    archive = write_zip(tmp_path / "a.zip", {"../out.txt": "x", "a/../../out.txt": "x",
                                             f"{tmp_path}/out.txt": "x", "ok.txt": "y"})
    lines = findings(archive, "--fix", "-o", tmp_path / "fixed", code=1)
    assert [line["code"] for line in lines] == ["unreadable"] * 3
    assert set(contents(tmp_path)) == {"a.zip", "fixed/ok.txt"}


@pytest.mark.parametrize("old, options, new", [
    ([(90, 90, 90, 255)], [], [(90, 10, 0, 255)]), ([(90, 51, 0, 255)], [], [(90, 10, 0, 255)]),
    ([(90, 0, 200, 255), (200, 255, 0, 255)], [], [(90, 10, 0, 199), (200, 255, 0, 255)]),
    ([(90, 0, 200, 255)], ["--from", "oldpbr"], [(90, 10, 0, 199)])])
def test_single_file_of_an_older_layout_is_converted(tmp_path, old, options, new):
    files = {"a_s.png": np.array([old], np.uint8), "b_s.png": solid((60, 10, 200, 255))}
    assert fix(tmp_path, files, *options) == ({"old-specular-layout"}, set())
    assert load(tmp_path / "fixed/a_s.png").tolist() == [[list(texel) for texel in new]]


def test_pack_that_declares_an_older_layout_is_not_converted_by_halves(tmp_path):
    files = {"a_s.png": solid((90, 51, 0, 255)), "texture.properties": "format=lab-pbr/1.2"}
    assert fix(tmp_path, files) == (set(), {"old-specular-layout"})


def test_copy_merges_what_people_edit_and_keeps_the_rest(tmp_path):
    write_pack(tmp_path / "out", {"mod.conf": "author = me\n", "LICENSE": "mine"})
    pack = write_pack(tmp_path / "pack", {"a.png": solid(GREY), "mod.conf": "name = m\n",
                                          "LICENSE": "theirs"})
    assert codes(findings(pack, "--fix", "-o", tmp_path / "out")) == {"not-copied"}
    files = contents(tmp_path / "out")
    assert (files["mod.conf"], files["LICENSE"]) == (b"author = me\nname = m\n", b"mine")
