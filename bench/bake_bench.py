"""Baking beside release 0.1.0, then the whole command's scaling."""
import os
import re
import shutil
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path
from typing import Optional, Union

import workloads
from client_work import NEW, OLD, Workload, command, hd_workload, real_workload, seconds
from measure import compare, report, run_once
from workloads import BUILD, LUMAT, RELEASE

# Without this, callgrind counts a large copy by the byte.
TUNABLES = ("glibc.cpu.x86_rep_movsb_threshold=0x40000000:"
            "glibc.cpu.x86_rep_stosb_threshold=0x40000000")


def instructions(workload: Workload, work: str, scratch: Path) -> float:
    """Millions, in one pass over the list once its sources are decoded."""
    profile = scratch / "callgrind.out"
    subprocess.run(["valgrind", "--tool=callgrind", "--toggle-collect=measured_pass",
                    f"--callgrind-out-file={profile}", *command(workload, 0, [(work, NEW)])],
                   env={**os.environ, "GLIBC_TUNABLES": TUNABLES}, check=True, capture_output=True)
    return int(re.findall(r"^summary: (\d+)", profile.read_text(), re.M)[0]) / 1e6


def report_library(scratch: Path) -> None:
    hd, real = hd_workload(), real_workload(scratch)
    for label, workload, work, passes, target in [
        ("HD list, three planes", hd, "planes", 8, 1.4),
        ("HD list, albedo", hd, "albedo", 8, None),
        ("real list", real, "planes", 200, 1.3),
    ]:
        old, new = seconds(workload, passes, [(work, OLD), (work, NEW)])
        report(f"{label}: speed over 0.1.0 ({new * 1e3:.1f} ms, {old * 1e3:.1f} ms)", old / new,
               "times", at_least=target)
    for label, workload, work, most in [
        ("HD, albedo: instructions (Luanti 5,605 M)", hd, "albedo", 700),
        ("HD, three planes: instructions", hd, "planes", 1400),
        ("real, albedo: instructions (Luanti 100 M)", real, "albedo", 25),
    ]:
        report(label, instructions(workload, work, scratch), "M", at_most=most)


def bake_command(pack: Path, expressions: Path, out: Path,
                 jobs: Optional[int] = None) -> list[Union[str, Path]]:
    threads = ["-j", str(jobs)] if jobs else []
    return [LUMAT, "bake", "--pack", pack, "--list", expressions, "-o", out, *threads]


def report_command(hd: Path, scratch: Path) -> None:
    out = scratch / "out"

    def clear() -> None:
        shutil.rmtree(out, ignore_errors=True)

    commands = [bake_command(hd, hd / "expressions.txt", out, jobs) for jobs in (1, 2)]
    one, two, old = compare([*commands, [RELEASE / "lumat", *commands[1][1:]]], 2, clear)
    report("HD command: speed over 0.1.0", old.seconds / two.seconds, "times")
    report(f"HD command: two cores against one ({two.seconds:.1f} s, {one.seconds:.1f} s)",
           one.seconds / two.seconds, "times", at_least=1.7)
    report("HD command: peak memory", two.peak_mb, "MB", at_most=400)

    pack = scratch / "pack"
    subprocess.run([BUILD / "sample_pack", pack], check=True)
    lists = [scratch / "few.txt", scratch / "many.txt"]
    for path, count in zip(lists, (500, 5000)):
        path.write_text("".join(f"cobble.png^(moss.png^[colorize:#{i * 997:06x}:90)\n"
                                for i in range(count)))
    few, many = compare([bake_command(pack, path, out) for path in lists], 3, clear)
    report("5,000 distinct expressions against 500: time", many.seconds / few.seconds, "times",
           at_most=11)
    report(f"the same: peak memory ({many.peak_mb:.1f} MB, {few.peak_mb:.1f} MB)",
           many.peak_mb / few.peak_mb, "times", at_most=1.1)


def report_hostile(scratch: Path) -> None:
    """The worst of the expressions that bring Luanti down, each with the exit code it must get."""
    pack = scratch / "pack"
    png = (pack / "cobble.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", 23000, 23000) + png[24:29]
    (pack / "bomb.png").write_bytes(
        png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    costs = []
    for expression, code in [("cobble.png^[resize:23000x23000", 1),
                             ("cobble.png" + "^moss.png" * 200000, 1),
                             ("wool" + "^moss" * 200000, 1),
                             ("bomb.png", 1),
                             ("cobble.png^[resize:4096x4096" + "^[hsl:9:9:9" * 200, 1),
                             ("cobble.png^[fill:16000x16000:red", 0)]:
        (scratch / "hostile.txt").write_text(expression)
        costs.append(run_once(bake_command(pack, scratch / "hostile.txt", scratch / "out"), code))
    report("hostile expressions: longest", max(c.seconds for c in costs), "s", at_most=1)
    report("hostile expressions: most memory", max(c.peak_mb for c in costs), "MB", at_most=100)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        report_library(scratch)
        report_command(workloads.hd(), scratch)
        report_hostile(scratch)
