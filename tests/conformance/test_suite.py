"""lumat passes the conformance suite, and the judge fails what it should."""
import re
import subprocess
import sys

import pytest

from judge import digest, open_rgba
from suite import HERE, NONE, PLANES, expected_picture, read_vectors
from support import images
from support.command import BUILD, LUMAT, ROOT


def bake_and_judge(command, out, *only):
    subprocess.run([sys.executable, HERE / "bake_with_lumat.py", out, "--lumat", command, *only],
                   check=True)
    return judge(out, *only)


def judge(out, *options):
    return subprocess.run([sys.executable, HERE / "judge.py", out, *options], text=True,
                          capture_output=True)


def test_lumat_passes(tmp_path):
    result = bake_and_judge(LUMAT, tmp_path)
    assert result.stdout == f"{len(read_vectors())} passed, 0 failed\n"
    assert result.returncode == 0


def test_the_judge_names_each_kind_of_fault(tmp_path):
    only = ["--only", "precedence-00[1-6]"]
    assert bake_and_judge(LUMAT, tmp_path, *only).returncode == 0
    (tmp_path / "precedence-001_n.png").unlink()
    images.save(tmp_path / "precedence-002.png", images.solid(0, 3))
    (tmp_path / "precedence-003.png").write_text("<b>")
    images.save(tmp_path / "precedence-005_s.png", images.solid(0))
    statuses = tmp_path / "status.tsv"
    statuses.write_text(statuses.read_text().replace("004\tok", "004\t<b>"))
    result = judge(tmp_path, *only)
    assert result.returncode == 1
    for line in ["001: normal is missing", "002: albedo is 3x3, not 2x2",
                 "003: albedo cannot be read", "004: status is <b>, not ok",
                 "005: specular should be absent", "1 passed, 5 failed"]:
        assert line in result.stdout
    assert "<b>" not in (tmp_path / "report/index.html").read_text()
    assert judge(tmp_path, "--only", "nothing-*").returncode == 2


MISTAKES = {
    "unturned normals": ("core/cut_and_turn.c", "i == LUMAT_NORMAL", "0", "companion-turn"),
    "gamma on a companion": ("image/png_read.c", "d->decoding == LUMAT_DECODE_ALBEDO", "1",
                             "companion-fit"),
    "averaged metal numbers": ("core/kernels/scalar.c",
                               "d.g < LUMAT_FIRST_METAL && s.g < LUMAT_FIRST_METAL", "1",
                               "companion-draw"),
}


@pytest.mark.full
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_wrong_implementation_fails(mistake, tmp_path, monkeypatch):
    """Each is lumat itself, relinked with one rule broken."""
    file, right, wrong, group = MISTAKES[mistake]
    source = (ROOT / "src" / file).read_text()
    assert source.count(right) == 1
    (tmp_path / "wrong.c").write_text(source.replace(right, wrong))
    flags = subprocess.check_output(
        "pkg-config --cflags --libs libpng libjpeg libdeflate zlib libzip json-c".split(),
        text=True)
    subprocess.run(["cc", "-o", tmp_path / "wrong", f"-I{ROOT}/src", f"-I{ROOT}/include",
                    tmp_path / "wrong.c", *(BUILD / "CMakeFiles/lumat.dir").rglob("*.o"),
                    BUILD / "liblumat.a", *flags.split(), "-lm"], check=True)
    monkeypatch.setenv("LUMAT_KERNELS", "scalar")
    out = tmp_path / "out"
    result = bake_and_judge(tmp_path / "wrong", out, "--only", f"{group}-*", "--only", "albedo-t*")
    assert result.returncode == 1
    assert re.findall(r"^(\S+)-\*: \d+ failed", result.stdout, re.M) == [group]
    assert list((out / "report").glob(f"{group}-*.png"))


def test_every_expected_plane_has_its_picture():
    wanted = {getattr(v, plane) for v in read_vectors() for plane in PLANES} - {NONE}
    assert [d for d in wanted if digest(open_rgba(expected_picture(d))) != d] == []


def test_the_spec_names_every_group_of_vectors_and_no_other():
    text = "".join(path.read_text() for path in (ROOT / "spec").glob("*.md"))
    named = set(re.findall(r"`([a-z-]+)-\*`", text))
    assert named == {vector.id.rsplit("-", 1)[0] for vector in read_vectors()}
