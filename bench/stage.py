"""Photographs a scene with a real Luanti client, under Xvfb and on loopback."""
import json
import math
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterator, Mapping, Optional, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from measure import Command
from workloads import LUMAT

Picture = NDArray[np.int64]
Settings = Mapping[str, object]
Box = dict[str, object]

CLIENT = os.environ.get("LUMAT_CLIENT") or shutil.which(
    "minetest", path=os.environ["PATH"] + ":/usr/games") or ""
PATIENCE = 60  # Seconds, for a busy machine. Nothing waits this long when all is well.
STOCK = "enable_dynamic_shadows = true\n"  # What a relit client has, less the pack and the shader.

OFFLINE = {"bind_address": "127.0.0.1", "ipv6_server": "false", "server_announce": "false",
           "update_information_url": "", "serverlist_url": "", "contentdb_url": ""}
SERVER = {**OFFLINE, "mg_name": "singlenode", "time_speed": 0, "enable_damage": "false",
          "disable_anticheat": "true", "anticheat_flags": "nodigging,nointeraction,nomovement",
          "dedicated_server_step": 0.05, "server_side_occlusion_culling": "false",
          "static_spawnpoint": "0,4,0", "active_block_range": 0, "enable_weather": "false",
          # An override would come too late: a viewer who has begun to fall keeps that speed.
          "movement_gravity": 0}
VIEWER = {**OFFLINE, "enable_fog": "false", "show_debug": "false", "enable_sound": "false",
          "viewing_range": 20, "fps_max": 20, "fps_max_unfocused": 20,
          "pause_on_lost_focus": "false", "node_highlighting": "none", "chat_log_level": "none",
          "shadow_map_texture_size": 256, "shadow_map_max_distance": 20, "shadow_filters": 0,
          "shadow_update_frames": 1, "view_bobbing_amount": 0, "enable_minimap": "false",
          "debanding": "false", "autosave_screensize": "false"}


def box(node: str, first: ArrayLike, last: Optional[ArrayLike] = None, param2: int = 0) -> Box:
    return {"node": node, "from": np.array(first).tolist(), "param2": param2,
            "to": np.array(first if last is None else last).tolist()}


def conf(settings: Settings) -> str:
    return "".join(f"{name} = {value}\n" for name, value in settings.items())


def relight(game: Path, folder: Path, *options: str) -> str:
    """Gives the settings that turn the result on."""
    subprocess.run([LUMAT, "relight", game, "--client", CLIENT, "-o", folder, *options], check=True,
                   capture_output=True)
    return (folder / "settings.conf").read_text()


@dataclass
class Program:
    process: "subprocess.Popen[bytes]"
    log: Path

    def wait_for(self, condition: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"no {what}:\n{self.log.read_text(errors='replace')[-3000:]}")
            time.sleep(0.03)


@contextmanager
def running(command: Command, log: Path, **options: Any) -> Iterator[Program]:
    with open(log, "w") as output:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=output,
                                   stdout=options.pop("stdout", output), **options)
    with process:
        try:
            yield Program(process, log)
        finally:
            process.terminate()
            try:
                process.wait(0.5)
            except subprocess.TimeoutExpired:
                process.kill()


@dataclass
class View:
    """For a window of 16 by 10, in which the client takes its field of view as the vertical one."""
    eye: ArrayLike
    target: ArrayLike
    fov: float = 60

    def project(self, point: ArrayLike, picture: Picture) -> tuple[int, int]:
        """The column and row at which a point of the world is drawn."""
        ahead = np.subtract(self.target, self.eye, dtype=float)
        right = np.cross((0, 1, 0), ahead)
        axes = [v / np.linalg.norm(v) for v in (right, np.cross(right, ahead), ahead)]
        x, y, z = np.dot(axes, np.subtract(point, self.eye))
        height, width = picture.shape[:2]
        scale = height / 2 / math.tan(math.radians(self.fov / 2)) / z
        return int(width / 2 + x * scale), int(height / 2 + y * scale)

    def colour(self, point: ArrayLike, picture: Picture, reach: int = 1) -> NDArray[np.float64]:
        x, y = self.project(point, picture)
        if not (reach <= x < picture.shape[1] - reach and reach <= y < picture.shape[0] - reach):
            raise ValueError(f"{point!r} is out of view")
        return np.array(picture[y - reach:y + reach + 1, x - reach:x + reach + 1].mean(axis=(0, 1)))


@dataclass
class Stage:
    """A server with a scene of boxes, which clients join one after another."""
    folder: Path
    port: int
    views: int = 0
    clients: int = 0

    def environment(self) -> dict[str, str]:
        return {"HOME": str(self.folder), "PATH": os.environ["PATH"], "LANG": "C",
                "LIBGL_ALWAYS_SOFTWARE": "1"}

    def ask_for(self, view: View, hour: float, shadows: float) -> None:
        x, y, z = np.subtract(view.target, view.eye).tolist()
        self.views += 1
        request = self.folder / "world/view.part"
        request.write_text(json.dumps({
            "number": self.views, "eye": np.array(view.eye, float).tolist(), "fov": view.fov,
            "yaw": math.atan2(-x, z), "pitch": -math.atan2(y, math.hypot(x, z)), "time": hour,
            "shadows": shadows}))
        request.rename(request.with_name("view.json"))

    @contextmanager
    def camera(self, lines: str, size: tuple[int, int] = (480, 300),
               environment: Optional[Mapping[str, str]] = None,
               **settings: object) -> Iterator["Camera"]:
        """Starts a client. `lines` are those of a settings.conf, and `settings` win over them."""
        self.clients += 1
        folder = self.folder / f"client{self.clients}"
        folder.mkdir()
        (folder / "client.conf").write_text(
            lines + conf({**VIEWER, "screen_w": size[0], "screen_h": size[1], **settings}))
        with running(["Xvfb", "-displayfd", "1", "-noreset", "-nocursor", "-nolisten", "tcp",
                      "-screen", "0", "%dx%dx24" % size, "-fbdir", folder], folder / "xvfb.log",
                     stdout=subprocess.PIPE) as screen:
            number = screen.process.stdout.readline() if screen.process.stdout else b""
            variables = {**self.environment(), "DISPLAY": f":{int(number)}", **(environment or {})}
            with running([CLIENT, "--config", folder / "client.conf", "--address", "127.0.0.1",
                          "--port", str(self.port), "--name", f"viewer{self.clients}", "--go",
                          "--logfile", ""], folder / "client.log", cwd=folder,
                         env=variables) as client:
                yield Camera(self, client, folder, size)


@dataclass
class Camera:
    stage: Stage
    client: Program
    folder: Path
    size: tuple[int, int]

    def screen(self) -> Picture:
        width, height = self.size
        pixels = (self.folder / "Xvfb_screen0").read_bytes()[-width * height * 4:]
        return np.frombuffer(pixels, np.uint8).reshape(height, width, 4)[..., 2::-1].astype(int)

    def shoot(self, view: View, hour: float, shadows: float = 0, steady: int = 4, moving: float = 0,
              ready: Callable[[Picture], bool] = lambda picture: True) -> Picture:
        """A picture of the view, once `ready` accepts it and all but the share `moving` of it has
        stayed the same for `steady` ticks, of which a second has up to ten. It is also kept in
        the folder, for whoever looks into a failure."""
        self.stage.ask_for(view, hour, shadows)
        patch = (255, self.stage.views * 4 % 256)
        ticks, tick = 0, 0
        first = now = self.screen()

        def has_settled() -> bool:
            nonlocal ticks, tick, first, now
            now = self.screen()
            corner = now[-2, 1].copy()
            now[-6:, :6] = now[-6:, 6:12]
            ticks, tick = ticks + int(corner[2] != tick), int(corner[2])
            if (np.abs(corner[:2] - patch).max() > 1 or not ready(now)
                    or (now != first).any(axis=2).mean() > moving):
                ticks, first = 0, now
            return ticks >= steady

        try:
            self.client.wait_for(has_settled, f"steady picture in {self.folder}")
        finally:
            Image.fromarray(now.astype(np.uint8)).save(self.folder / f"{self.stage.views}.png",
                                                       compress_level=1)
        return now


def make_world(world: Path, game: Path, scene: Settings) -> None:
    director = world / "worldmods/lumat_director"
    (director / "textures").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("director.lua"), director / "init.lua")
    (director / "mod.conf").write_text("name = lumat_director\n")
    Image.new("RGB", (2, 2), "white").save(director / "textures/lumat_director_white.png")
    (world / "game").symlink_to(game)
    (world / "world.mt").write_text(conf({
        "gameid": "stage", "backend": "sqlite3", "player_backend": "dummy",
        "auth_backend": "sqlite3", "mod_storage_backend": "sqlite3"}))
    (world / "scene.json").write_text(json.dumps(scene))


@contextmanager
def open_stage(folder: Path, game: Path, boxes: Sequence[Box], reach: int = 16,
               black_sky: bool = True, **settings: object) -> Iterator[Stage]:
    """The boxes must lie within `reach` nodes of the origin."""
    world = folder / "world"
    make_world(world, game, {"boxes": boxes, "reach": reach, "black_sky": black_sky})
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        stage = Stage(folder, probe.getsockname()[1])
    (folder / "server.conf").write_text(conf({**SERVER, "port": stage.port, **settings}))
    with running([CLIENT, "--server", "--config", folder / "server.conf", "--world", world,
                  "--logfile", ""], folder / "server.log", env=stage.environment()) as server:
        server.wait_for((world / "built").exists, "scene")
        yield stage
