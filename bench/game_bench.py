"""Baking a whole game, against the time that the server takes to load it."""
import shutil
import subprocess
import tempfile
from pathlib import Path

import workloads
from measure import compare, report, run_once
from workloads import LUMAT

SHARE = Path("/usr/share/games/minetest")
SCAN = [str(SHARE / "games/minetest_game"), "--mods", str(SHARE / "mods"), "--without", "skyblock"]


def server_seconds(folder: Path) -> float:
    """Scans, and times the server alone: from its launch until it says that it is listening."""
    launcher = folder / "launcher"
    launcher.write_text(
        '#!/bin/bash\ncd "$(dirname "$0")"\nPATH=$PATH:/usr/games\ntouch launched\n'
        'minetestserver "$@" 2>&1 | while IFS= read -r line; do\n'
        '  [[ $line == *"listening on"* ]] && touch listening\n  printf "%s\\n" "$line"\ndone\n')
    launcher.chmod(0o755)
    subprocess.run([str(LUMAT), "scan", *SCAN, "--server", str(launcher), "--timeout", "1800",
                    "-o", str(folder / "game.json"), "-q"], check=True)
    return (folder / "listening").stat().st_mtime - (folder / "launched").stat().st_mtime


def main() -> None:
    workloads.real()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        out = folder / "out"
        loading = server_seconds(folder)
        game = ["--game", str(folder / "game.json")]
        # The game names one file that nothing ships, so the bake is lenient.
        baking = compare([[LUMAT, "bake", *game, "--lenient", "-o", out]],
                         before=lambda: shutil.rmtree(out, ignore_errors=True))[0]
        report("the server loads Minetest Game and Debian's mods", loading, "s")
        report("bake --game", baking.seconds, "s")
        report("the server's time over bake --game's", loading / baking.seconds, "x", at_least=20)
        report("bake --game, peak memory", baking.peak_mb, "MB", at_most=300)
        checking = run_once([LUMAT, "check", *game, "--ignore", "missing-file"])
        report("check --game", checking.seconds, "s")
