"""Fails on an include that goes against the layout of docs/architecture.md."""
import re
import sys
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent
# A folder includes only from itself and those before it.
ORDER = ["core", "derive", "base", "os", "image", "store", "mesh", "gltf", "preview", "game",
         "pack", "relight", "cli"]
# A public header counts as part of the first folder that may include it.
PUBLIC = {
    "core": "lumat labpbr node layers arrays",
    "derive": "derive",
    "base": "media",
    "store": "sink bake",
    "mesh": "mesh item",
    "gltf": "gltf",
    "preview": "preview preview_job steps",
    "game": "game game_index game_preview shape",
    "pack": "pack deriving",
    "relight": "relight",
}
C_RUNTIME = set("assert ctype errno float inttypes limits math setjmp stdalign stdarg stdatomic "
                "stdbool stddef stdint stdio stdlib string".split())
INTRINSICS = set("arm_neon cpuid emmintrin immintrin intrin wasm_simd128".split())
# Where each other header may appear. `os` and `cli` may also include any of the system's.
LIBRARIES = {
    "json": ORDER[2:],
    "libdeflate": ORDER[2:],
    "png": ["image"],
    "jpeglib": ["image"],
    "jerror": ["image"],
    "zlib": ["image"],
    "zip": ["store"],
    "windows": ["core"],
}
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.M)
THE_LOCK = "src/core/lock.h"


def folder_of_header(stem: str) -> str:
    return next((folder for folder, stems in PUBLIC.items() if stem in stems.split()), "")


def fault_of(path: str, folder: str, included: str, is_quoted: bool) -> str:
    first, _, rest = included.partition("/")
    if first == "lumat" or (is_quoted and first in ORDER):
        theirs = folder_of_header(rest[:-2]) if first == "lumat" else first
        if not theirs:
            return "that header has no place in tools/layout.py"
        return f"{folder} may not use {theirs}" if ORDER.index(theirs) > ORDER.index(folder) else ""
    stem = included.removesuffix(".h")
    if included.endswith(".inc") or stem in C_RUNTIME or path == THE_LOCK:
        return ""
    if is_quoted:
        return "name it by its path from src"
    allowed = LIBRARIES.get(stem, ["core"] if stem in INTRINSICS else ["os", "cli"])
    return "" if folder in allowed else f"that belongs in {' or '.join(allowed)}"


def faults(root: Path) -> Iterator[str]:
    for file in sorted([*root.glob("src/**/*.[ch]"), *root.glob("include/lumat/*.h")]):
        path = file.relative_to(root).as_posix()
        folder = path.split("/")[1] if path.startswith("src") else folder_of_header(file.stem)
        if folder not in ORDER:
            yield f"{path}: it has no place in tools/layout.py"
            continue
        for mark, included in INCLUDE.findall(file.read_text()):
            fault = fault_of(path, folder, included, mark == '"')
            if fault:
                yield f"{path}: includes {included}: {fault}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]) if sys.argv[1:] else ROOT)) or 0)
