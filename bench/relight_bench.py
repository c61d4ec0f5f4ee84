"""Relighting against deriving, and a relit client against a plain one.

LUMAT_CLIENT names another client than Debian's. LUMAT_GAME names another game, such as VoxeLibre,
for the time and the memory."""
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import village
from measure import compare, report
from stage import CLIENT, STOCK, Camera, Stage, View, open_stage, relight
from workloads import LUMAT

# The client's own defaults, in place of the light ones that the tests use.
DEFAULT_SHADOWS = {"shadow_map_texture_size": 2048, "shadow_filters": 1, "shadow_update_frames": 8}


def processor_seconds(camera: Camera) -> float:
    fields = Path(f"/proc/{camera.client.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def frame_seconds(stage: Stage, settings: str) -> list[float]:
    """Processor time for a frame, without cast shadows and with. Mesa logs a line for each."""
    counting = {"GALLIUM_HUD": "fps", "GALLIUM_HUD_PERIOD": "0", "GALLIUM_HUD_VISIBLE": "false",
                "GALLIUM_HUD_DUMP_DIR": "."}
    costs = []
    with stage.camera(settings, (640, 400), counting, fps_max=500, fps_max_unfocused=500,
                      **DEFAULT_SHADOWS) as camera:
        for shadows in 0, village.SHADOWS:
            camera.shoot(village.STREET, village.DAWN, shadows, moving=1, steady=12)
            marks = []
            for pause in 0, 4:
                time.sleep(pause)
                marks.append((processor_seconds(camera),
                              len((camera.folder / "fps").read_text().splitlines())))
            costs.append((marks[1][0] - marks[0][0]) / (marks[1][1] - marks[0][1]))
    return costs


def client_megabytes(stage: Stage, settings: str) -> float:
    with stage.camera(settings, (320, 200)) as camera:
        camera.shoot(View((0, 4, 0), (0, 4, 1)), 0.5, moving=1)
        status = Path(f"/proc/{camera.client.process.pid}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) * 1024 / 1e6


def measure_game(folder: Path, game: Path) -> None:
    scan, out = folder / "game.json", folder / "out"
    subprocess.run([LUMAT, "scan", game, "--server", CLIENT, "-o", scan, "-q"], check=True)
    deriving, relighting = compare(
        [[LUMAT, "derive", "--game", scan, "-o", out],
         [LUMAT, "relight", scan, "--client", CLIENT, "-o", out]], runs=3,
        before=lambda: shutil.rmtree(out, ignore_errors=True))
    report(f"relight, {game.name}", relighting.seconds, "s")
    report("its time over derive's", relighting.seconds / deriving.seconds, "x", at_most=3)
    with open_stage(folder / "empty", game, []) as stage:
        settings = relight(scan, out)
        plain, packed, relit = (client_megabytes(stage, lines)
                                for lines in (STOCK, settings + "shader_path =\n", settings))
    report("memory that its pack adds to the client", packed - plain, "MB", at_most=100)
    report("the same with the shader, which Mesa compiles there", relit - plain, "MB")


def measure_frames(folder: Path) -> None:
    settings = relight(village.MINETEST_GAME, folder / "relit")
    with village.open_village(folder / "village") as stage:
        plain, relit = frame_seconds(stage, STOCK), frame_seconds(stage, settings)
    for name, before, after in zip(("without", "with"), plain, relit):
        report(f"a plain frame {name} cast shadows", before * 1000, "ms")
        report("a relit frame over that", after / before, "x", at_most=2.5)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        game = Path(os.environ.get("LUMAT_GAME", village.MINETEST_GAME)).resolve()
        measure_game(Path(name), game)
        measure_frames(Path(name))
