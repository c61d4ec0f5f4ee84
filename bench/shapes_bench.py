"""Exporting every node with its shape, against release 0.1.0, which writes cubes."""
import subprocess
import tempfile
from pathlib import Path

import workloads
from game_bench import SCAN
from measure import compare, report
from workloads import LUMAT, RELEASE


def main() -> None:
    workloads.real()
    with tempfile.TemporaryDirectory() as name:
        commands = []
        # Each reads a scan of its own, since the newer one holds more.
        for number, program in enumerate((LUMAT, RELEASE / "lumat")):
            scan = Path(name) / f"{number}.json"
            subprocess.run([str(program), "scan", *SCAN, "--timeout", "1800", "-q",
                            "-o", str(scan)], check=True)
            commands.append([str(program), "export", "--game", str(scan), "--lenient", "-o",
                             str(scan.with_suffix(".glb"))])
        shapes, cubes = compare(commands)
        report("export --game, every node of Debian's mods", shapes.seconds, "s")
        report("0.1.0's export of them as cubes", cubes.seconds, "s")
        report("the shapes' time over the cubes'", shapes.seconds / cubes.seconds, "x", at_most=3)
        report("export --game, peak memory", shapes.peak_mb, "MB", at_most=300)
        report("export --game, the file", (Path(name) / "0.glb").stat().st_size / 1e6, "MB")
