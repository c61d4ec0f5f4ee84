"""Valid glTF models that Luanti refuses or misdraws, and a reader for what they show."""
import json

import numpy as np

from support.gltf import Model, data_uri, encoded
from support.images import noise

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
SQUARE = np.array([(0, 0, 0), (4, 0, 0), (0, 4, 0), (4, 4, 0)])
HALF_ROOT = 0.5 ** 0.5


class Builder:
    """Starts as one node, with a mesh of one primitive."""

    def __init__(self, points=SQUARE[:3], **primitive):
        self.root = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
                     "nodes": [{"mesh": 0}], "accessors": [], "bufferViews": [], "buffers": [],
                     "materials": [{"name": "a", "pbrMetallicRoughness": {"metallicFactor": 0}}]}
        self.attributes = {"POSITION": self.add(points)}
        self.primitive = {"attributes": self.attributes, "material": 0, **primitive}
        self.root["meshes"] = [{"primitives": [self.primitive]}]
        self.node = self.root["nodes"][0]

    def add(self, values, component=5126, **more):
        """An accessor in a buffer of its own, whose media type Luanti refuses."""
        values = np.array(values, COMPONENTS[component]).reshape(len(values), -1)
        index = len(self.root["accessors"])
        self.root["buffers"].append({"byteLength": values.nbytes,
                                     "uri": data_uri(values.tobytes(), "application/x-data")})
        self.root["bufferViews"].append({"buffer": index, "byteLength": values.nbytes})
        self.root["accessors"].append({
            "bufferView": index, "componentType": component, "count": len(values),
            "type": TYPES[values.shape[1]], "min": values.min(0).tolist(),
            "max": values.max(0).tolist(), **more})
        return index

    def require(self, name):
        self.root["extensionsUsed"] = self.root["extensionsRequired"] = [name]

    def animate(self, path, times, values, interpolation="LINEAR"):
        animation, = self.root.setdefault("animations", [{"channels": [], "samplers": []}])
        animation["channels"].append({"sampler": len(animation["samplers"]),
                                      "target": {"node": 0, "path": path}})
        animation["samplers"].append({"input": self.add(times), "output": self.add(values),
                                      "interpolation": interpolation})

    def save(self, path):
        path.write_text(json.dumps(self.root))
        return path


def strip():
    model = Builder(SQUARE, mode=5)
    model.primitive["indices"] = model.add([0, 1, 2, 3, 3], 5123)
    return model


def fan():
    return Builder(SQUARE[[0, 1, 3, 2]], mode=6)


def lines():
    model = Builder()
    model.root["materials"].insert(0, {"name": "wire"})
    model.root["meshes"].insert(0, {"primitives": [{**model.primitive, "mode": 1}]})
    model.primitive["material"] = 1
    model.root["nodes"].append({"mesh": 1})
    model.node["children"] = [1]
    return model


def large():
    random = np.random.default_rng(1)
    model = Builder(random.random((70000, 3)))
    model.attributes["TEXCOORD_0"] = model.add(random.random((70000, 2)))
    model.primitive["indices"] = model.add(np.add.outer(np.arange(69998), range(3)).ravel(), 5125)
    return model


def just_too_large():
    return Builder(np.random.default_rng(2).random((65535, 3)))


def lamp():
    model, name = Builder(), "KHR_lights_punctual"
    model.require(name)
    model.root["extensions"] = {name: {"lights": [{"type": "point"}]}}
    model.root["cameras"] = [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]
    model.node.update(extensions={name: {"light": 0}}, camera=0)
    return model


def quantized():
    model = Builder()
    model.require("KHR_mesh_quantization")
    model.attributes["POSITION"] = model.add(SQUARE[:3] * 100, 5122)
    model.attributes["NORMAL"] = model.add([(0, 0, 127)] * 3, 5120, normalized=True)
    model.node["scale"] = [0.01] * 3
    return model


def moved_texture():
    model, name = Builder(), "KHR_texture_transform"
    model.require(name)
    reference = {"index": 0, "texCoord": 1, "extensions": {
        name: {"offset": [0.5, 1], "scale": [2, 3], "rotation": np.pi / 2}}}
    model.root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = reference
    model.root.update(textures=[{"source": 0, "sampler": 0}], samplers=[{"wrapS": 33071}],
                      images=[{"uri": data_uri(encoded(noise(1, 2)))}])
    model.attributes["TEXCOORD_0"] = model.add(np.zeros((3, 2)))
    model.attributes["TEXCOORD_1"] = model.add([(0, 0), (1, 0), (0, 1)])
    return model


def mirrored():
    model = Builder()
    model.attributes["NORMAL"] = model.add([(0, 0, 1)] * 3)
    model.node.update(scale=[1, -1, 1], children=[1])
    model.root["nodes"].append({"mesh": 0, "matrix": np.diag([1, 1, -2, 1]).ravel().tolist()})
    return model


def two_scenes():
    model = Builder()
    model.root["scenes"].append({"nodes": [1]})
    model.root["nodes"].append({"mesh": 0, "translation": [9, 0, 0]})
    return model


def instanced():
    model, name = Builder(), "EXT_mesh_gpu_instancing"
    model.require(name)
    model.node["extensions"] = {name: {"attributes": {
        "TRANSLATION": model.add([(0, 0, 1), (0, 0, 2)])}}}
    return model


def morphing():
    model = Builder()
    model.primitive["targets"] = [{"POSITION": model.add([(0, 0, 2)] * 3)}]
    model.root["meshes"][0]["weights"] = [0.5]
    model.animate("weights", [0, 1], [0, 1])
    model.animate("translation", [0, 1], [(0, 0, 0), (1, 0, 0)], "STEP")
    return model


def curved():
    """It moves along x = t^3, and turns a quarter about Y."""
    model = Builder()
    model.animate("translation", [0, 2], [(0, 0, 0)] * 3 + [(12, 0, 0), (8, 0, 0), (0, 0, 0)],
                  "CUBICSPLINE")
    still = (0, 0, 0, 0)
    model.animate("rotation", [0, 2], [still, (0, 0, 0, 1), still, still,
                                       (0, HALF_ROOT, 0, HALF_ROOT), still], "CUBICSPLINE")
    return model


def animated_matrix():
    model = Builder()
    model.node["matrix"] = [0, 2, 0, 0, 0, 0, 3, 0, 4, 0, 0, 0, 5, 6, 7, 1]
    model.animate("translation", [0, 1], [(5, 6, 7), (0, 0, 0)])
    return model


def large_and_skinned():
    model = just_too_large()
    model.attributes["JOINTS_0"] = model.add([(0, 0, 0, 0)] * 65535, 5121)
    model.attributes["WEIGHTS_0"] = model.add([(255, 0, 0, 0)] * 65535, 5121, normalized=True)
    model.root["nodes"].append({})
    model.root["scenes"][0]["nodes"].append(1)
    model.root["skins"] = [{"joints": [1]}]
    model.node["skin"] = 0
    return model


def seven_materials():
    model = Builder()
    model.root["materials"] = [{"name": f"m{i}"} for i in range(7)]
    model.root["meshes"][0]["primitives"] = [{**model.primitive, "material": i} for i in range(7)]
    return model


ALL = {make.__name__: make for make in (
    strip, fan, lines, large, just_too_large, lamp, quantized, moved_texture, mirrored, two_scenes,
    instanced, morphing, curved, animated_matrix, large_and_skinned, seven_materials)}


def numbers(model, index):
    accessor = model.root["accessors"][index]
    return np.frombuffer(model.resource(accessor), COMPONENTS[accessor["componentType"]]).reshape(
        accessor["count"], -1)


def matrix_of(node):
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T
    *axis, w = node.get("rotation", [0, 0, 0, 1])
    cross, matrix = np.cross(np.eye(3), axis), np.eye(4)
    matrix[:3, :3] += 2 * w * cross + 2 * cross @ cross
    matrix[:3, :3] *= node.get("scale", [1, 1, 1])
    matrix[:3, 3] = node.get("translation", [0, 0, 0])
    return matrix


def drawn_by_luanti(path, attribute="POSITION"):
    """Each triangle's corners. Every node is drawn, and a mirror turns no face round."""
    model = Model(path)
    nodes = model.root["nodes"]

    def triangles(node, matrix):
        matrix = matrix @ matrix_of(node)
        for primitive in model.root["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []:
            assert primitive.get("mode", 4) == 4
            values = numbers(model, primitive["attributes"][attribute])
            assert len(values) < 65535
            if attribute == "POSITION":
                values = values @ matrix[:3, :3].T + matrix[:3, 3]
            if "indices" in primitive:
                values = values[numbers(model, primitive["indices"]).ravel()]
            yield values.reshape(-1, 3, values.shape[1])
        for child in node.get("children", []):
            yield from triangles(nodes[child], matrix)

    children = {child for node in nodes for child in node.get("children", [])}
    return np.vstack([part for index, node in enumerate(nodes) if index not in children
                      for part in triangles(node, np.eye(4))])
