"""Mip-maps and a game's texture arrays, beside the same work through the calls of release 0.1.0."""
import subprocess
import tempfile
from pathlib import Path

from client_work import NEW, OLD, hd_workload, real_workload, seconds
from measure import report
from workloads import LUMAT


def report_mips() -> None:
    old, new, box = seconds(hd_workload(), 5, [("mips", OLD), ("mips", NEW), ("box", NEW)])
    report(f"HD mip chains: speed over 0.1.0 ({new * 1e3:.0f} ms, {old * 1e3:.0f} ms)", old / new,
           "times", at_least=12)
    report("the same: time over a plain box filter's", new / box, "times")


def report_arrays(scratch: Path) -> None:
    """Of 128x128, with derived companions, so that all three arrays have work in them."""
    game = real_workload(scratch)
    derived = scratch / "derived"
    subprocess.run([LUMAT, "derive", "--pack", game.packs[0], "-o", derived], check=True,
                   capture_output=True)
    game.packs.insert(0, derived)
    old, new, corrected = seconds(
        game, 2, [("arrays-by-hand", OLD), ("arrays", NEW), ("arrays-keeping-look", NEW)])
    report(f"a game's arrays: speed over 0.1.0 ({new:.2f} s, {old:.2f} s)", old / new, "times",
           at_least=8)
    report(f"the same with LUMAT_KEEP_LOOK, which 0.1.0 lacks ({corrected:.2f} s)", old / corrected,
           "times")


def main() -> None:
    report_mips()
    with tempfile.TemporaryDirectory() as folder:
        report_arrays(Path(folder))
