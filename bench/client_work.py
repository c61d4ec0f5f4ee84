"""Runs bake_cost, which times a client's work in this build of the library and in release 0.1.0."""
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

import workloads
from workloads import BUILD, RELEASE, SHARED

OLD = RELEASE / "liblumat.so"
NEW = BUILD / "liblumat.so"

Turn = tuple[str, Path]  # One of bake_cost's works, and the library that does it.


@dataclass
class Workload:
    expressions: Path
    packs: list[Path]


def hd_workload() -> Workload:
    return Workload(workloads.hd() / "expressions.txt", [workloads.hd()])


def real_workload(scratch: Path) -> Workload:
    rows = (SHARED / "luanti/real/vectors.tsv").read_text().splitlines()[1:]
    expressions = scratch / "real.txt"
    expressions.write_text("".join(row.split("\t")[4] + "\n" for row in rows))
    return Workload(expressions, [workloads.real()])


def command(workload: Workload, passes: int, turns: Sequence[Turn]) -> list[str]:
    works = [f"{work}={library}" for work, library in turns]
    words = [BUILD / "bake_cost", passes, *works, "--", workload.expressions, *workload.packs]
    return [str(word) for word in words]


def seconds(workload: Workload, passes: int, turns: Sequence[Turn]) -> list[float]:
    """The least processor time of each turn."""
    printed = subprocess.check_output(command(workload, passes, turns))
    return [float(figure) for figure in printed.split()]
