"""The studio: its WebAssembly against the native library, and a large pack against a small one."""
import json
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Union

import workloads
from measure import report
from workloads import BUILD, LUMAT, ROOT

PASSES = 5
SMALL, LARGE = 15, 1500
ACTS = {"choose": "choosing a texture", "slide": "moving a slider", "type": "typing an expression",
        "search": "searching"}


def printed(*command: Union[str, int, Path]) -> str:
    return subprocess.check_output(list(map(str, command)), text=True, cwd=ROOT)


def processor_time(*command: Union[str, int, Path]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed(*command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def pack_of(folder: Path, files: list[Path]) -> Path:
    folder.mkdir()
    for path in files:
        shutil.copyfile(path, folder / path.name)
    return folder


def report_against_native(what: str, native: float, *work: Union[str, Path]) -> None:
    studio = float(printed("node", "bench/studio_cost.mjs", PASSES, *work))
    report(f"{what} ({studio:.2f} s, native {native:.2f} s)", studio / native, "times", at_most=3)


def report_baking(hd: Path) -> None:
    expressions = hd / "expressions.txt"
    times = printed(BUILD / "bake_cost", PASSES, f"planes={BUILD / 'liblumat.so'}", "--",
                    expressions, hd)
    report_against_native("baking HD", min(map(float, times.split())), "bake", hd, expressions)


def report_deriving(what: str, pack: Path) -> None:
    output = pack.with_name("derived.zip")
    times = []
    for _ in range(PASSES):
        output.unlink(missing_ok=True)
        times.append(processor_time(LUMAT, "derive", "--pack", pack, "-j", 1, "-q", "-o", output))
    report_against_native(f"deriving {what}", min(times), "derive", pack)


def report_responsiveness(small_pack: Path, large_pack: Path) -> None:
    lines = printed("node", "bench/studio_pack.mjs", small_pack, large_pack).splitlines()
    small, large = map(json.loads, lines)
    for act, words in ACTS.items():
        report(f"{words} among {LARGE:,}, over {SMALL} ({large[act]:.0f} ms)",
               large[act] / small[act], "times", at_most=3)
    report(f"opening {LARGE:,} textures", large["open"] / 1000, "s")
    report("downloading them with their maps", large["download"] / 1000, "s")
    report(f"the page's longest pause meanwhile ({large['pause']:.0f} ms)",
           large["pause"] / large["download"], "of it", at_most=0.25)


def main() -> None:
    hd = workloads.hd()
    art = sorted(workloads.real().glob("*.png"))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        large = pack_of(scratch / "large", art[:LARGE])
        albedos = [path for path in hd.glob("*.png") if not path.stem.endswith(("_n", "_s"))]
        report_baking(hd)
        report_deriving("HD", pack_of(scratch / "hd", albedos))
        report_deriving(f"{LARGE:,} textures", large)
        report_responsiveness(pack_of(scratch / "small", art[:SMALL]), large)
