"""Reads, poses and rewrites a GLB by the glTF specification alone, sharing no code with Sinew or an engine."""
import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

Array = Any
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def matrix_of(node: dict[str, Any]) -> Array:
    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.get("scale", (1, 1, 1))
    matrix[:3, 3] = node.get("translation", (0, 0, 0))
    return matrix


class Glb:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.tree = json.loads(data[20:20 + length])
        self.binary = bytearray(data[28 + length:])

    def write(self, path: Path) -> None:
        text = json.dumps(self.tree).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)

    def stored(self, index: int) -> Array:
        """An accessor's rows in place, so that a change to them changes the file."""
        accessor = self.tree["accessors"][index]
        view = self.tree["bufferViews"][accessor["bufferView"]]
        kind, width = np.dtype(COMPONENTS[accessor["componentType"]]), WIDTHS[accessor["type"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = (view.get("byteStride", width * kind.itemsize), kind.itemsize)
        return np.ndarray((accessor["count"], width), kind, self.binary, start, strides)

    def values(self, index: int) -> Array:
        rows = self.stored(index)
        return rows / (np.iinfo(rows.dtype).max if self.tree["accessors"][index].get("normalized") else 1.0)

    def clip(self, name: str) -> Any:
        return next(one for one in self.tree["animations"] if one["name"] == name)

    def sample(self, sampler: dict[str, Any], seconds: float) -> Array:
        times, keys = self.values(sampler["input"])[:, 0], self.values(sampler["output"])
        place = float(np.interp(seconds, times, np.arange(len(times))))
        before, after, share = keys[int(place)], keys[min(int(place) + 1, len(times) - 1)], place % 1
        if len(before) == 3:
            return before + (after - before) * share
        # Keys are close enough together that a straight blend is within a tenth of a degree of the spherical one.
        turn = before * (1 - share) + after * share * np.sign(before @ after)
        return turn / np.linalg.norm(turn)

    def posed_points(self, name: str, seconds: float, without: str = "") -> Array:
        """Every socket and vertex at this time in a clip, but for those of one mesh."""
        clip = self.clip(name)
        nodes = [dict(node) for node in self.tree["nodes"]]
        for channel in clip["channels"]:
            target = channel["target"]
            nodes[target["node"]][target["path"]] = self.sample(clip["samplers"][channel["sampler"]], seconds)
        world = {}
        waiting = [(root, np.eye(4)) for root in self.tree["scenes"][0]["nodes"]]
        for index, parent in waiting:
            world[index] = parent @ matrix_of(nodes[index])
            waiting += [(child, world[index]) for child in nodes[index].get("children", [])]
        points = [world[index][None, :3, 3] for index, node in enumerate(nodes) if node["name"].endswith("Socket")]
        for node in (one for one in nodes if "mesh" in one and one["name"] != without):
            skin = self.tree["skins"][node["skin"]]
            binds = self.values(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
            matrices = np.array([world[joint] for joint in skin["joints"]]) @ binds
            for primitive in self.tree["meshes"][node["mesh"]]["primitives"]:
                given = primitive["attributes"]
                rest = np.pad(self.values(given["POSITION"]), ((0, 0), (0, 1)), constant_values=1)
                weights, joints = self.values(given["WEIGHTS_0"]), self.stored(given["JOINTS_0"])
                points.append(np.einsum("vk,vkij,vj->vi", weights, matrices[joints], rest)[:, :3])
        return np.concatenate(points)
