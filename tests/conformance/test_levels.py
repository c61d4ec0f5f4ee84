"""The companions level of conformance, the table of mip-maps, and the limits that must be met."""
import subprocess
import sys

from mip_model import table
from suite import HERE
from support import images
from support.command import LUMAT, lumat


def test_a_client_with_its_own_albedo_is_judged_on_its_companions(tmp_path):
    def judge(*options):
        return subprocess.run([sys.executable, HERE / "judge.py", tmp_path, *only, *options],
                              capture_output=True).returncode

    only = ["--only", "companion-turn-00*"]
    subprocess.run([sys.executable, HERE / "bake_with_lumat.py", tmp_path, "--lumat", LUMAT, *only],
                   check=True)
    (tmp_path / "companion-turn-001.png").unlink()
    assert (judge(), judge("--companions")) == (1, 0)
    next(tmp_path.glob("*_n.png")).unlink()
    assert judge("--companions") == 1


def test_the_mip_vectors_are_the_models():
    assert (HERE / "mips.tsv").read_text() == table()


def test_the_default_limits_are_no_lower_than_the_specifications(tmp_path):
    images.save(tmp_path / "a.png", images.solid(9))
    for text in ["a.png^[brighten".ljust(65535, "x"), "[fill:2048x2048:red" + "^[brighten" * 7]:
        lumat("explain", text, "--pack", tmp_path)
