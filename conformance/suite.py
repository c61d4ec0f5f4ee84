"""Reads vectors.tsv. README.md describes its columns."""
import fnmatch
import functools
import io
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

HERE = Path(__file__).resolve().parent
PLANES = {"albedo": "", "normal": "_n", "specular": "_s"}
NONE = "-"


@dataclass(frozen=True)
class Vector:
    id: str
    sources: str
    tint: str
    status: str
    albedo: str
    normal: str
    specular: str
    expression: str


def read_vectors(patterns: Sequence[str] = ("*",)) -> list[Vector]:
    """The vectors whose id matches any of the patterns, such as "companion-turn-*"."""
    lines = (HERE / "vectors.tsv").read_bytes().decode("utf-8").split("\n")[1:-1]
    vectors = [Vector(*line.split("\t", 7)) for line in lines]
    return [v for v in vectors if any(fnmatch.fnmatchcase(v.id, p) for p in patterns)]


def picture_name(digest: str) -> str:
    return "{}-{:.16}.png".format(*digest.split(":"))


@functools.cache
def _expected_pictures() -> zipfile.ZipFile:
    return zipfile.ZipFile(HERE / "expected.zip")


def expected_picture(digest: str) -> io.BytesIO:
    return io.BytesIO(_expected_pictures().read(picture_name(digest)))
