"""Small model files in each format. A triangle is three corners of x, y, z, u, v in Luanti's axes,
and a model is a list of parts, each a list of triangles."""
import base64
import json
import struct

import numpy as np


def obj(parts):
    lines = []
    for number, part in enumerate(parts):
        lines.append(f"g part{number}")
        for x, y, z, u, v in np.array(part)[:, ::-1].reshape(-1, 5):
            lines += [f"v {-x} {y} {z}", f"vt {u} {1 - v}"]
        lines += [f"f {i}/{i} {i + 1}/{i + 1} {i + 2}/{i + 2}" for i in range(-3 * len(part), 0, 3)]
    return "\n".join(lines + [""]).encode()


def chunk(tag, *bodies):
    body = b"".join(bodies)
    return tag.encode() + struct.pack("<i", len(body)) + body


def numbers(values, kind="<f4"):
    return np.array(values, kind).tobytes()


def b3d_node(*children, shift=(0, 0, 0), scale=(1, 1, 1), wxyz=(1, 0, 0, 0)):
    return chunk("NODE", b"node\0", numbers([*shift, *scale, *wxyz]), *children)


def b3d_mesh(parts, brush=-1):
    ends = np.cumsum([3 * len(part) for part in parts])
    return chunk("MESH", numbers([-1], "<i4"),
                 chunk("VRTS", numbers([0, 1, 2], "<i4"), numbers(np.concatenate(parts))),
                 *(chunk("TRIS", numbers([brush, *range(end - 3 * len(part), end)], "<i4"))
                   for part, end in zip(parts, ends)))


def b3d_file(*chunks):
    return chunk("BB3D", numbers([1], "<i4"), *chunks)


def b3d(parts):
    return b3d_file(b3d_node(b3d_mesh(parts)))


def x_mesh(parts, more=""):
    corners = np.concatenate(parts).reshape(-1, 5)
    owners = [str(number) for number, part in enumerate(parts) for _ in part]

    def array(rows):
        return f"{len(rows)};\n" + ",\n".join(rows) + ";\n"

    return ("Mesh named {\n" + array([f"{x};{y};{z};" for x, y, z, _, _ in corners])
            + array([f"3;{i},{i + 1},{i + 2};" for i in range(0, len(corners), 3)])
            + "MeshTextureCoords {\n" + array([f"{u};{v};" for *_, u, v in corners]) + "}\n"
            + f"MeshMaterialList {{\n{len(parts)};\n" + array(owners) + "{ m }\n" * len(parts)
            + "}\n" + more + "}\n")


def x_file(text):
    return ("xof 0303txt 0032\n// A comment {\ntemplate Mesh {\n<3D82AB44>\nDWORD n;\n[...]\n}\n"
            + text).encode()


def x(parts):
    return x_file(x_mesh(parts))


def gltf_tree(parts):
    tree = {"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": [{"primitives": []}],
            "accessors": [], "bufferViews": []}
    data = b""
    for number, part in enumerate(parts):
        corners = np.array(part)[:, ::-1].reshape(-1, 5) * (10, 10, -10, 1, 1)
        tree["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteStride": 20,
                                    "byteLength": corners.size * 4})
        tree["accessors"] += [{"bufferView": number, "byteOffset": offset, "componentType": 5126,
                               "count": len(corners), "type": kind}
                              for offset, kind in ((0, "VEC3"), (12, "VEC2"))]
        tree["meshes"][0]["primitives"].append(
            {"attributes": {"POSITION": 2 * number, "TEXCOORD_0": 2 * number + 1}})
        data += numbers(corners)
    tree["buffers"] = [{"byteLength": len(data), "uri": "data:application/gltf-buffer;base64,"
                        + base64.b64encode(data).decode()}]
    return tree


def gltf(parts, **changes):
    return json.dumps({**gltf_tree(parts), **changes}).encode()


def glb(parts):
    tree = gltf_tree(parts)
    data = base64.b64decode(tree["buffers"][0].pop("uri").split(",")[1])
    text = json.dumps(tree).encode()
    text += b" " * (-len(text) % 4)
    return (struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON")
            + text + struct.pack("<I4s", len(data), b"BIN\0") + data)


WRITERS = {"obj": obj, "b3d": b3d, "x": x, "gltf": gltf, "glb": glb}
