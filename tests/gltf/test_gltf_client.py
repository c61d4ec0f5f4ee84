"""What import --model writes loads in a real client. It needs LUMAT_CLIENT, from 5.10 on."""
import re
import shutil
import subprocess

import pytest

import awkward_models
from stage import CLIENT, View, box, open_stage
from support.command import json_lines, lumat
from support.images import save, solid

pytestmark = pytest.mark.full


@pytest.fixture(scope="module", autouse=True)
def client_reads_gltf():
    said = subprocess.run([CLIENT, "--version"], capture_output=True, text=True).stdout if (
        CLIENT) else ""
    if [int(number) for number in re.findall(r"\d+", said)[:2]] < [5, 10]:
        pytest.skip("LUMAT_CLIENT names no Luanti that reads glTF")


def refused(folder, models):
    """The client loads the mesh of every node as it joins, and logs each that it cannot."""
    mod = folder / "game/mods/m"
    save(mod / "textures/a.png", solid((200, 90, 60, 255)))
    (mod / "models").mkdir()
    for name, path in models.items():
        shutil.copy(path, mod / "models" / name)
    (folder / "game/game.conf").write_text("title = Models\n")
    (mod / "init.lua").write_text("".join(
        f'core.register_node("m:n{i}", {{drawtype = "mesh", mesh = "{name}", '
        'tiles = {"a.png"}})\n'
        for i, name in enumerate(models)))
    with open_stage(folder, folder / "game", [box("m:n0", (0, 0, 0))]) as stage:
        with stage.camera("") as camera:
            camera.shoot(View((0, 1, -4), (0, 0, 0)), 0.5)
    errors = [line for line in camera.client.log.read_text().splitlines() if "ERROR" in line]
    print(*errors, sep="\n")
    return {name for name in models if any(name in line for line in errors)}


def test_every_converted_model_loads(shared, tmp_path):
    sources = [make().save(tmp_path / f"{name}.gltf") for name, make in awkward_models.ALL.items()]
    sources += [path for path in sorted((shared / "corpus/gltf").rglob("*.gl*"))
                if not re.search("draco|meshopt", str(path), re.IGNORECASE)]
    models = {"unconverted.gltf": tmp_path / "curved.gltf"}
    for index, source in enumerate(sources):
        lines = json_lines(lumat("import", source, "--model", "--json",
                                 "-o", tmp_path / str(index)))
        path, = (line["model"] for line in lines if "model" in line)
        models[f"m{index}_{path.rsplit('/')[-1]}"] = path
    print(len(sources), "models")
    assert refused(tmp_path, models) == {"unconverted.gltf"}
