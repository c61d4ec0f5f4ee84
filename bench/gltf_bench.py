"""Export beside Pillow with numpy, and repack beside glTF-Transform with sharp, on one thread."""
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Optional

import workloads
from measure import Command, compare, report, run_once
from workloads import LUMAT, SHARED

HERE = Path(__file__).parent
PACKS = SHARED / "corpus/labpbr"
MODELS = ("ClearcoatWicker", "NormalTangentMirrorTest", "AlphaBlendModeTest")


def export(packs: list[Path], to: Path, jobs: int = 1) -> Command:
    return [LUMAT, "export", "--all", *(f"--pack={pack}" for pack in packs), f"-j{jobs}", "-o", to]


def bench_export(name: str, packs: list[Path], out: Path, runs: int,
                 target: Optional[float] = None) -> None:
    ours = export(packs, out / "x.gltf")
    peer: Command = [sys.executable, HERE / "gltf_pillow.py", out / "peer", *packs]
    lumat, pillow = compare([ours, peer], runs, lambda: shutil.rmtree(out, ignore_errors=True))
    report(f"export {name}: lumat", lumat.seconds, "s")
    report(f"export {name}: Pillow", pillow.seconds, "s")
    report(f"export {name}: speed over Pillow's", pillow.seconds / lumat.seconds, "x",
           at_least=target)
    run_once(ours)
    # Like images are those that both write: lumat also writes the albedo and what glTF loses.
    pairs = [(out / "x_textures" / path.name, path) for path in (out / "peer").iterdir()]
    sizes = [(a.stat().st_size, b.stat().st_size) for a, b in pairs if a.exists()]
    report(f"export {name}: size of {len(sizes)} like images over Pillow's",
           sum(a for a, _ in sizes) / sum(b for _, b in sizes), "x", at_most=1.1)


def bench_memory(pack: Path, out: Path) -> None:
    """The same pack four times over, with the same largest material."""
    (out / "copies").mkdir(parents=True)
    for copy in range(4):
        for path in pack.rglob("*.png"):
            shutil.copy(path, out / "copies" / f"{copy}{path.name}")
    once, fourfold = compare([export([p], out / "x.glb") for p in (pack, out / "copies")], 1)
    report("export HD to .glb: peak memory", once.peak_mb, "MB")
    report("export HD four times over: peak memory over that", fourfold.peak_mb / once.peak_mb, "x",
           at_most=1.25)


def bench_repack(name: str, out: Path) -> None:
    model = SHARED / f"corpus/gltf/khronos/{name}/glTF-Binary/{name}.glb"
    lumat, peer = compare([[LUMAT, "repack", model, "--packing=both", "-j1", "-o", out / "a.glb"],
                           ["node", HERE / "gltf_transform.mjs", model, out / "b.glb"]], 3)
    report(f"repack {name}: lumat", lumat.seconds, "s")
    report(f"repack {name}: speed over glTF-Transform's", peer.seconds / lumat.seconds, "x",
           at_least=3)
    report(f"repack {name}: size over glTF-Transform's",
           (out / "a.glb").stat().st_size / (out / "b.glb").stat().st_size, "x")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        small = [PACKS / "simplelabpbr", PACKS / "replete"]
        bench_export("16 px", small, out / "small", runs=25)
        bench_export("HD", [workloads.hd()], out / "hd", runs=3, target=4)
        bench_memory(workloads.hd(), out / "memory")
        for name in MODELS:
            bench_repack(name, out)
