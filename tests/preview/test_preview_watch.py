"""preview --watch."""
import contextlib
import json
import queue
import subprocess
import threading

import pytest

from preview_cases import material
from support.command import LUMAT
from support.images import load

GLOW = (0, 10, 0, 254)
RED, GREEN = (200, 0, 0, 255), (0, 200, 0, 255)


@contextlib.contextmanager
def watching(folder, *arguments):
    """Gives a function that waits for a message, and returns the middle of the picture."""
    lines = queue.Queue()
    command = [LUMAT, "preview", *arguments, "--watch", "--shape", "plane", "--size", "16",
               "--light", "off", "--environment", "none", "-o", "out.png"]

    def after(words, seconds=60):
        while words not in lines.get(timeout=seconds):
            pass
        return tuple(load(folder / "out.png")[8, 8])

    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, encoding="utf-8") as process:
        reader = threading.Thread(target=lambda: [lines.put(line) for line in process.stderr])
        reader.start()
        try:
            yield after
        finally:
            process.terminate()
            reader.join()


def replace(path, data):
    """In one step, so that a slow test causes just one redraw."""
    path.with_name(".new").write_bytes(data)
    path.with_name(".new").replace(path)


def test_it_follows_the_art_through_a_mistake_and_ignores_its_own_output(tmp_path):
    material(tmp_path, "a", RED, specular=GLOW)
    material(tmp_path, "b", GREEN)
    with watching(tmp_path, "a.png") as after:
        assert after("watching") == RED
        replace(tmp_path / "a.png", b"half saved")
        assert after("error") == RED
        replace(tmp_path / "a.png", (tmp_path / "b.png").read_bytes())
        assert after("wrote") == GREEN
        (tmp_path / "a_s.png").unlink()
        assert after("wrote") == (0, 0, 0, 255)
        (tmp_path / "log.txt").write_text("no art")
        with pytest.raises(queue.Empty):
            after("wrote", seconds=1)


def test_it_follows_a_scan_and_its_media(tmp_path):
    def scan(tile):
        replace(tmp_path / "game.json", json.dumps({
            "format": "lumat-game", "version": 1, "media": [{"path": "media"}],
            "items": {"m:x": {"type": "node", "mod": "m", "tiles": [tile]}}}).encode())

    material(tmp_path / "media", "a", RED, specular=GLOW)
    material(tmp_path / "media", "b", GREEN, specular=GLOW)
    scan("a.png")
    with watching(tmp_path, "--game", "game.json") as after:
        assert after("watching") == RED
        scan("b.png")
        assert after("wrote") == GREEN
        replace(tmp_path / "media/b.png", (tmp_path / "media/a.png").read_bytes())
        assert after("wrote") == RED


def test_it_follows_the_rules(tmp_path):
    material(tmp_path, "a", RED)
    (tmp_path / "rules.txt").write_text("a.png glow=0\n")
    with watching(tmp_path, "a.png", "--rules", "rules.txt") as after:
        assert after("watching") == (0, 0, 0, 255)
        replace(tmp_path / "rules.txt", b"a.png glwo=1\n")
        after("glwo")
        replace(tmp_path / "rules.txt", b"a.png glow=1\n")
        assert after("wrote")[0] > 150
