"""Exports hand-made scans, and reads the triangles back in Luanti's axes."""
import numpy as np

from games import Model, write_scan
from support.command import lumat
from support.images import noise, save

TILES = [f"{number}.png" for number in range(1, 7)]


def export_nodes(folder, items, *options, files=None, code=0):
    """Gives the model and what the command said."""
    for number, name in enumerate([*TILES, "special.png"]):
        save(folder / "textures" / name, noise(number, 4))
    for name, data in (files or {}).items():
        (folder / "textures" / name).write_bytes(data)
    result = lumat("export", "--game", write_scan(folder, items, shapes=True), "-o",
                   folder / "out.glb", *options, code=code)
    return Model(folder / "out.glb"), result.stderr


def triangles(model, name):
    """By expression, the corners as x, y, z, u, v."""
    found = {}
    for primitive, material in zip(model.primitives(name), model.materials(name)):
        corners = np.concatenate([model.corners(primitive, "POSITION") * (1, 1, -1),
                                  model.corners(primitive, "TEXCOORD_0")], axis=2)
        found.setdefault(material["name"].split(" ")[0], []).extend(corners[:, ::-1])
    return {expression: np.array(corners) for expression, corners in found.items()}


def as_set(corners):
    """Triangles, whichever corner each starts from."""
    rounded = [[tuple(corner) for corner in triangle]
               for triangle in np.rint(np.array(corners) * 1e4).astype(int).tolist()]
    return sorted(min(t[i:] + t[:i] for i in range(3)) for t in rounded)
