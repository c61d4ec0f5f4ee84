#!/usr/bin/env python3
"""Judges a folder of an implementation's outputs against the lumat conformance vectors."""
import argparse
import hashlib
import html
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Optional, Union

from suite import NONE, PLANES, Vector, expected_picture, read_vectors

try:
    from PIL import Image, ImageChops, ImageDraw
except ImportError:
    sys.exit(f"{sys.executable} lacks Pillow (python3-pil in Debian), which the judge needs")

PANEL = 192
LABEL = 16
MOST_PRINTED = 20
REPORT_MARK = "<title>lumat conformance</title>"


@dataclass
class Fault:
    vector: Vector
    what: str
    picture: Optional[str] = None


def digest(image: Image.Image) -> str:
    return f"{image.width}x{image.height}:{hashlib.sha256(image.tobytes()).hexdigest()}"


def open_rgba(path: Union[Path, BinaryIO]) -> Image.Image:
    with Image.open(path) as image:
        return image.convert("RGBA")


def differing_texels(expected: Image.Image, got: Image.Image) -> Image.Image:
    """White wherever any channel differs."""
    red, green, blue, alpha = ImageChops.difference(expected, got).split()
    most = ImageChops.lighter(ImageChops.lighter(red, green), ImageChops.lighter(blue, alpha))
    return most.point([0] + [255] * 255)


def describe(expected: Optional[Image.Image], got: Optional[Image.Image]) -> str:
    if got is None:
        return "is missing"
    if expected is None:
        return "should be absent"
    if expected.size != got.size:
        return f"is {got.width}x{got.height}, not {expected.width}x{expected.height}"
    marks = differing_texels(expected, got).tobytes()
    y, x = divmod(marks.index(255), got.width)
    return (f"differs in {marks.count(255)} of {len(marks)} texels; at {x},{y} it is "
            f"{got.getpixel((x, y))}, not {expected.getpixel((x, y))}")


def draw_difference(expected: Optional[Image.Image], got: Optional[Image.Image]) -> Image.Image:
    """Alpha has panels of its own, since in a companion it is data and hides nothing."""
    comparable = expected and got and expected.size == got.size
    panels = {
        "expected RGB": expected and expected.convert("RGB"),
        "your RGB": got and got.convert("RGB"),
        "expected alpha": expected and expected.getchannel("A"),
        "your alpha": got and got.getchannel("A"),
        "white where they differ": differing_texels(expected, got) if comparable else None,
    }
    sheet = Image.new("RGB", (len(panels) * (PANEL + 8) + 8, PANEL + LABEL + 8), (56, 60, 72))
    for index, (label, panel) in enumerate(panels.items()):
        left = 8 + index * (PANEL + 8)
        ImageDraw.Draw(sheet).text((left, 2), label if panel else f"{label}: none")
        if panel:
            zoom = PANEL / max(panel.size)
            size = (max(1, int(panel.width * zoom)), max(1, int(panel.height * zoom)))
            sheet.paste(panel.resize(size, Image.NEAREST), (left, LABEL))
    return sheet


def judge_plane(vector: Vector, plane: str, outputs: Path, report: Path) -> Optional[Fault]:
    wanted: str = getattr(vector, plane)
    path = outputs / f"{vector.id}{PLANES[plane]}.png"
    try:
        got = open_rgba(path) if path.exists() else None
    except (OSError, SyntaxError, ValueError) as error:
        return Fault(vector, f"{plane} cannot be read: {error}")
    if (digest(got) if got else NONE) == wanted:
        return None
    expected = None if wanted == NONE else open_rgba(expected_picture(wanted))
    picture = f"{vector.id}.{plane}.png"
    draw_difference(expected, got).save(report / picture, compress_level=1)
    return Fault(vector, f"{plane} {describe(expected, got)}", picture)


def read_statuses(path: Path) -> Optional[dict[str, str]]:
    if not path.exists():
        return None
    rows = [line.split() for line in path.read_text("utf-8-sig").splitlines()]
    return {row[0]: row[1] for row in rows if len(row) > 1}


def judge(vectors: list[Vector], outputs: Path, report: Path,
          companions_only: bool = False) -> list[Fault]:
    statuses = None if companions_only else read_statuses(outputs / "status.tsv")
    planes = [plane for plane in PLANES if plane != "albedo" or not companions_only]
    faults = []
    for vector in vectors:
        faults += [f for f in (judge_plane(vector, p, outputs, report) for p in planes) if f]
        if statuses is not None and vector.status not in (NONE, statuses.get(vector.id)):
            got = statuses.get(vector.id, "missing")
            faults.append(Fault(vector, f"status is {got}, not {vector.status}"))
    return faults


def write_page(report: Path, faults: list[Fault], verdict: str) -> None:
    parts = [f'<!doctype html><meta charset="utf-8">{REPORT_MARK}',
             "<style>body{font:16px sans-serif;margin:2em}img{max-width:100%}"
             f"code{{overflow-wrap:anywhere}}</style><h1>{verdict}</h1>"]
    for fault in faults:
        parts.append(f"<h2>{fault.vector.id}</h2><p><code>{html.escape(fault.vector.expression)}"
                     f"</code><p>{html.escape(fault.what)}")
        if fault.picture:
            parts.append(f'<p><img loading="lazy" alt="The difference" src="{fault.picture}">')
    (report / "index.html").write_text("\n".join(parts), "utf-8")


def clear_report(report: Path) -> None:
    """Removes an earlier run's pictures, and nothing else."""
    page = report / "index.html"
    if page.exists() and REPORT_MARK not in page.read_text("utf-8", "replace"):
        sys.exit(f"{page} is not an earlier report; choose another --report folder")
    report.mkdir(parents=True, exist_ok=True)
    for vector in read_vectors():
        for plane in PLANES:
            (report / f"{vector.id}.{plane}.png").unlink(missing_ok=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("outputs", type=Path, help="holds ID.png, ID_n.png and ID_s.png")
    parser.add_argument("--only", action="append", metavar="PATTERN",
                        help="judge only the ids that match, such as 'companion-*'; repeatable")
    parser.add_argument("--skip", action="append", metavar="PATTERN", default=[],
                        help="leave out the ids that match, such as 'option-*'; repeatable")
    parser.add_argument("--companions", action="store_true",
                        help="judge only _n and _s, for a client that keeps its own albedo")
    parser.add_argument("--report", type=Path, metavar="DIR",
                        help="where the pictures of differences go (default: OUTPUTS/report)")
    arguments = parser.parse_args()
    skipped = set(read_vectors(arguments.skip))
    patterns = arguments.only or ["companion-*" if arguments.companions else "*"]
    vectors = [v for v in read_vectors(patterns) if v not in skipped]
    if not vectors:
        parser.error("no vector matches")
    if not arguments.outputs.is_dir():
        parser.error(f"{arguments.outputs} is not a folder")
    report = arguments.report or arguments.outputs / "report"
    clear_report(report)

    faults = judge(vectors, arguments.outputs, report, arguments.companions)
    failed = {fault.vector.id for fault in faults}
    verdict = f"{len(vectors) - len(failed)} passed, {len(failed)} failed"
    write_page(report, faults, verdict)
    for fault in faults[:MOST_PRINTED]:
        print(f"{fault.vector.id}: {fault.what}")
    for group, count in sorted(Counter(name.rsplit("-", 1)[0] for name in failed).items()):
        print(f"{group}-*: {count} failed")
    if faults:
        print(f"Every difference, with pictures: {report / 'index.html'}")
    print(verdict)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
