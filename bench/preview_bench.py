"""One picture against three.js in a browser and against release 0.1.0, which had no mesh renderer,
and the memory of a large sheet."""
import resource
import subprocess
import tempfile
from pathlib import Path

from measure import Command, compare, report, run_once
from workloads import BUILD, LUMAT, RELEASE, ROOT, hd

LIGHT = "-0.46,0.66,0.6"
SHEET_MATERIALS = 1000


def picture(folder: Path, label: str, pack: Path, expression: str) -> None:
    """The peer is spared the export, and has no environment, parallax or shadow to draw."""
    subprocess.run([LUMAT, "export", expression, "--pack", pack, "-q", "-o", folder / "model.glb"],
                   check=True)
    ours: Command = [LUMAT, "preview", expression, "--pack", pack, "-o", folder / "ours.png"]
    peer: Command = ["node", ROOT / "tests/preview/three_pictures.mjs", "512", LIGHT, "cube",
                     folder, "model"]
    lumat, three = compare([ours, peer], runs=3)
    report(f"512x512 of {label}: lumat", lumat.seconds, "s")
    report(f"512x512 of {label}: three.js, browser start included", three.seconds, "s")
    report(f"512x512 of {label}: share of three.js's time", lumat.seconds / three.seconds,
           at_most=0.1)


def processor_seconds(command: Command) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def against_release(folder: Path, label: str, arguments: Command) -> None:
    """The two take turns, and each keeps its least processor time."""
    commands: list[Command] = [[program, "preview", *arguments, "-q", "-o", folder / "timed.png"]
                               for program in (LUMAT, RELEASE / "lumat")]
    turns = [[processor_seconds(command) for command in commands] for _ in range(7)]
    now, then = min(turn[0] for turn in turns), min(turn[1] for turn in turns)
    report(f"{label}: share of 0.1.0's processor time", now / then, at_most=1)


def albedos(pack: Path) -> list[Path]:
    return sorted(path for path in pack.rglob("*.png") if not path.stem.endswith(("_n", "_s")))


def sheet(folder: Path, small: Path, large: Path) -> None:
    """Links give the materials a thousand names, so each is decoded and cached anew. The large
    ones alone would take over 300 MB."""
    many = folder / "many"
    many.mkdir()
    kinds = albedos(small), albedos(large)
    for i in range(SHEET_MATERIALS):
        originals = kinds[i % 8 == 0]
        albedo = originals[i // 8 % len(originals)]
        for suffix in ("", "_n", "_s"):
            plane = albedo.with_name(f"{albedo.stem}{suffix}.png")
            if plane.exists():
                (many / f"{i}_{plane.name}").symlink_to(plane)
    cost = run_once([LUMAT, "preview", "--all", "--pack", many, "-o", folder / "sheet.png"])
    report("sheet of 875 materials of 64 px and 125 of 512 px", cost.seconds, "s")
    report("that sheet's peak memory", cost.peak_mb, "MB", at_most=300)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sample = folder / "sample"
        subprocess.run([BUILD / "sample_pack", sample], check=True)
        picture(folder, "64 px art", sample, "cobble.png^gold_ore.png")
        picture(folder, "512 px art", hd(), albedos(hd())[0].name)
        for shape in ("cube", "plane", "sphere"):
            against_release(folder, f"a {shape} of 64 px art",
                            ["cobble.png^gold_ore.png", "--pack", sample, "--shape", shape])
        against_release(folder, "a cube of 512 px art", [albedos(hd())[0].name, "--pack", hd()])
        against_release(folder, "a sheet of the sample pack", ["--all", "--pack", sample])
        sheet(folder, sample, hd())
