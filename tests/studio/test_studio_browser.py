"""The studio in Chromium, as an artist uses it."""
import shutil
import struct
import zipfile
import zlib

import pytest

from studio_support import assert_as_derived, draw_art, needs_studio, node, save, unzipped
from support.images import noise

pytestmark = needs_studio


@pytest.mark.parametrize("way", ["pointer", "keyboard", "phone"])
def test_from_drop_to_download(tmp_path, way):
    art = draw_art(tmp_path / "art")
    shutil.make_archive(str(art), "zip", tmp_path, "art")
    node("artist.mjs", way, tmp_path)
    maps = unzipped(tmp_path / "got_art_maps.zip")
    assert_as_derived(art, maps / "rules.txt", list(maps.glob("*.png")), tmp_path / "derived")
    if way == "pointer":
        pack = unzipped(tmp_path / "got_art.zip")
        for path in filter(lambda path: path.is_file(), art.rglob("*")):
            assert (pack / path.relative_to(art)).read_bytes() == path.read_bytes()
        for path in maps.iterdir():
            folder = "blocks" if path.name.startswith("old_stone") else ""
            assert (pack / folder / path.name).read_bytes() == path.read_bytes()
        assert (pack / "texture_pack.conf").read_text() == "title = art\n"


def test_expressions(tmp_path):
    node("artist.mjs", "expressions", tmp_path)


def test_guesses_are_told_and_overruled(tmp_path):
    (tmp_path / "notepad.rules").write_text("# Mine\r\n*ore* class=gem", "utf-8-sig")
    (tmp_path / "wide.rules").write_text("*ore* glow=1", "utf-16")
    node("artist.mjs", "guesses", tmp_path)


def test_a_folder_of_more_than_one_batch_of_entries(tmp_path):
    for i in range(120):
        save(tmp_path / "many" / "inner" / f"{i}.png", noise(i, 2))
    node("artist.mjs", "folderByEntries", tmp_path)


def test_bad_files_are_named_and_the_rest_load(tmp_path):
    for name in ("fine.png", "lone_s.png", "<img src=x onerror=alert(1)>.png"):
        save(tmp_path / name, noise(1, 8))
    png = (tmp_path / "fine.png").read_bytes()
    (tmp_path / "cut.png").write_bytes(png[:-20])
    header = b"IHDR" + struct.pack(">II", 22000, 22000) + png[24:29]
    (tmp_path / "huge.png").write_bytes(
        png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    (tmp_path / "notes.docx").write_text("words")
    (tmp_path / "broken.zip").write_text("no zip" * 20)
    with zipfile.ZipFile(tmp_path / "escape.zip", "w") as archive:
        archive.writestr("../out.png", png)
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        # Enough bytes that deflate could really give the size claimed.
        archive.writestr("large.png", noise(2, 800).tobytes())
        archive.getinfo("large.png").file_size = 2_000_000_000
    node("artist.mjs", "badInput", tmp_path)
