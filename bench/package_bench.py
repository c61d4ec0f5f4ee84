"""lumat package against optipng's default on the same PNGs: their total size, and the time."""
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from PIL import Image

import workloads
from measure import Command, compare, report, run_once
from workloads import LUMAT, SHARED


def against_optipng(name: str, pack: Path, scratch: Path) -> None:
    """Both use one core, and lumat's time includes the check and the zip. Rendering a screenshot
    is no part of optipng's work, so the pack is then given a blank one."""
    theirs, archive = scratch / "optipng", scratch / "pack.zip"
    package: Command = [LUMAT, "package", pack, "-j1", "-o", archive]
    rendering = run_once(package)
    names = sorted(path.name for path in pack.glob("*.png"))
    Image.new("RGB", (300, 200)).save(pack / "screenshot.png")

    def start_afresh() -> None:
        shutil.rmtree(theirs, ignore_errors=True)
        shutil.copytree(pack, theirs)

    ours, optipng = compare([package, ["optipng", "-quiet", *(theirs / file for file in names)]],
                            runs=5 if rendering.seconds < 1 else 1, before=start_afresh)
    with zipfile.ZipFile(archive) as packaged:
        size = sum(entry.file_size for entry in packaged.infolist()
                   if Path(entry.filename).name in names)
    report(f"package {name}, {len(names)} PNGs", ours.seconds, "s")
    report("  bytes over optipng's", size / sum((theirs / file).stat().st_size for file in names),
           "x", at_most=1)
    report("  time over optipng's", ours.seconds / optipng.seconds, "x", at_most=1)
    report("  the same when it renders the screenshot", rendering.seconds / optipng.seconds, "x")


def flattened(source: Path, folder: Path) -> Path:
    """The PNGs as their artists saved them."""
    folder.mkdir()
    for path in source.rglob("*.png"):
        if not path.name.startswith("screenshot"):
            shutil.copy(path, folder)
    return folder


def main() -> None:
    corpus = SHARED / "corpus/labpbr"
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        against_optipng("the real workload", flattened(workloads.real(), scratch / "real"), scratch)
        for name in ("replete", "simplelabpbr", "rezcraft", "bedrock-jg-rtx", "demon-realism"):
            subprocess.run([LUMAT, "import", corpus / name, "-o", scratch / name], check=True,
                           capture_output=True)
            against_optipng(name, scratch / name, scratch)
