"""Where things are, and the two workloads, which are made on first use."""
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("BUILD", "build")
SHARED = (ROOT / os.environ.get("SHARED", "../shared")).resolve()
LUMAT = BUILD / "lumat"
RELEASE = ROOT / "build-release"  # From `make release`: source/, lumat, liblumat.so and liblumat.a.


def _made_by(script: str, name: str) -> Path:
    folder = ROOT / "build" / "workloads" / name
    if not folder.is_dir():
        unfinished = folder.with_name(name + ".part")
        subprocess.run([sys.executable, SHARED / "luanti" / script, unfinished], check=True)
        unfinished.rename(folder)
    return folder


def hd() -> Path:
    """24 materials of 512x512, and expressions.txt."""
    return _made_by("hd/make-workload", "hd")


def real() -> Path:
    """The textures of Debian's Minetest Game and mods, which this installs."""
    return _made_by("real/collect-textures", "real")
