"""A reader of carriers, written from spec/carrier.md, and a stand-in for a client."""
from types import SimpleNamespace

import numpy as np

from support.command import lumat
from support.images import load

MARKERS = {"steps": (4, 3, 1), "maps": (-4, -3, -1)}
SHADER_FILE = "nodes_shader/opengl_fragment.glsl"

# The least that the hook needs. It is no client's text.
SHADER = """\
uniform sampler2D baseTexture;
uniform vec3 dayLight;
varying vec3 vNormal;
varying vec3 eyeVec;
varying vec4 varColor;
varying vec2 varTexCoord;
varying float nightRatio;
void main(void)
{
    gl_FragColor = texture2D(baseTexture, varTexCoord) * varColor;
}
"""


def make_client(folder, version="5.18.0", shader=SHADER):
    """Its program answers --version; else it keeps its arguments and settings in its folder."""
    (folder / "client/shaders/nodes_shader").mkdir(parents=True)
    (folder / "client/shaders" / SHADER_FILE).write_text(shader)
    program = folder / "bin/luanti"
    program.parent.mkdir()
    program.write_text(
        f'#!/bin/sh\n[ "$1" = --version ] && exec echo "Luanti {version} (Linux)"\n'
        'here=$(dirname "$0")/..\nprintf "%s\\n" "$@" >"$here/arguments"\n'
        'cp "$2" "$here/played.conf"\necho "changed = by the client" >>"$2"\n')
    program.chmod(0o755)
    return program


def relight(game, folder, client, *options, **keywords):
    return lumat("relight", game, "--client", client, "-o", folder, *options, **keywords)


def overrides(folder):
    """The expression in force for each node and slot."""
    found = {}
    for line in (folder / "pack/override.txt").read_text().splitlines():
        if line.strip() and not line.startswith("#"):
            node, slots, expression = line.split(" ")
            found.update({(node, slot): expression for slot in slots.split(",")})
    return found


def marked_cells(pixels):
    """For each kind, which cells have its marker."""
    texels = np.stack([pixels[y::2, x::2] for y in (0, 1) for x in (0, 1)], 2).astype(int)
    calm = (np.ptp(texels[..., :2], axis=2) < 4).all(axis=2)
    steps = texels[:, :, 1:, 2] - texels[:, :, :1, 2]
    return texels, {kind: calm & (steps == marker).all(axis=2) for kind, marker in MARKERS.items()}


def read(folder, node, slot="top"):
    pixels = load(folder / "pack" / overrides(folder)[node, slot])
    texels, marked = marked_cells(pixels)
    kind, = [kind for kind, cells in marked.items() if cells.all()]
    digits = np.moveaxis(texels[..., 0] % 4 * 4 + texels[..., 1] % 4, 2, 0)
    out = SimpleNamespace(pixels=pixels, kind=kind)
    if kind == "steps":
        finish = digits[1:]
        out.depth = digits[0] / 15 / 32 * 2 ** (finish[1] // 8 + finish[2] // 8 * 2)
    else:
        finish = [digits[3][y::2, x::2] for y in (0, 1) for x in (0, 1)]
        s = (digits[1:3] - 7) / 7
        out.lean, out.depth = s * (0.3 + 0.6 * abs(s)), (digits[0] / 15) ** 2 / 4
        out.occlusion = 1 - digits[3] / 15
        out.occlusion = out.occlusion[1::2, 1::2]
    out.smoothness, out.substance, out.emission = finish[0] / 15, finish[1] % 8, finish[2] % 8 / 7
    return out
