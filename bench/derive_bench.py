"""Deriving a whole game, against baking it without companions, and how that grows."""
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import workloads
from game_bench import SCAN
from measure import compare, report
from workloads import LUMAT


def copies_of(scan: Path, times: int) -> Path:
    """A game with `times` as many nodes and files: each copy's have a prefix of their own."""
    game = json.loads(scan.read_text())
    folder = scan.parent / f"times{times}"
    (folder / "textures").mkdir(parents=True)
    files = {path.name: path for media in game["media"]
             for path in Path(media["path"]).rglob("*.png")}
    items = {}
    for copy in range(times):
        for name, item in game["items"].items():
            tiles = [tile for tile in item.get("tiles", []) if str(tile) in files]
            if tiles:
                items[f"c{copy}_{name}"] = {"type": "node", "mod": "m", "sounds": item.get(
                    "sounds", {}), "tiles": [f"c{copy}_{tile}" for tile in tiles]}
        for name, path in files.items():
            shutil.copyfile(path, folder / f"textures/c{copy}_{name}")
    (folder / "game.json").write_text(json.dumps(
        {"format": "lumat-game", "version": 1, "media": [{"path": "textures"}], "items": items}))
    return folder / "game.json"


def main() -> None:
    workloads.real()
    with tempfile.TemporaryDirectory() as name:
        scan, out = Path(name) / "game.json", Path(name) / "out"
        subprocess.run([str(LUMAT), "scan", *SCAN, "--timeout", "1800", "-o", str(scan), "-q"],
                       check=True)

        def clear() -> None:
            shutil.rmtree(out, ignore_errors=True)

        # The game names one file that nothing ships, so the bake is lenient.
        baking, deriving = compare([[LUMAT, "bake", "--game", scan, "--lenient", "-o", out],
                                    [LUMAT, "derive", "--game", scan, "-o", out]], before=clear)
        report("derive --game, Minetest Game and Debian's mods", deriving.seconds, "s")
        report("its time over bake --game's", deriving.seconds / baking.seconds, "x", at_most=5)
        report("its peak memory", deriving.peak_mb, "MB", at_most=200)
        small, large = compare([[LUMAT, "derive", "--game", copies_of(scan, times), "-o", out]
                                for times in (1, 4)], runs=3, before=clear)
        report("four times the game, over once", large.seconds / small.seconds, "x", at_most=5)
        report("four times the game, peak memory", large.peak_mb, "MB", at_most=200)
