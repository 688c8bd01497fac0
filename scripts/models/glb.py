"""Writes glTF 2.0, as one binary file."""

import json
import math
import struct
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .paint import rgb
from .shapes import Binding, Mesh, Vector, add

KEYS = 24
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
COMPONENTS = {"B": 5121, "H": 5123, "f": 5126}
VERTICES, INDICES = 34962, 34963

# A value at each share of a clip's length.
Track = Callable[[float], Vector]


def turn(yaw: float = 0, pitch: float = 0, roll: float = 0) -> Vector:
    """A quaternion, from degrees in the show's order."""
    halves = [math.radians(angle) / 2 for angle in (yaw, pitch, roll)]
    (sy, sp, sr), (cy, cp, cr) = map(math.sin, halves), map(math.cos, halves)
    return (
        cy * sp * cr + sy * cp * sr,
        sy * cp * cr - cy * sp * sr,
        cy * cp * sr - sy * sp * cr,
        cy * cp * cr + sy * sp * sr,
    )


class Model:
    """Joints come first, so that a joint's number is its node's. The first is at the origin."""

    def __init__(self) -> None:
        self._lists: dict[str, list[Any]] = {"nodes": [{"name": "root"}]}
        self._joints: list[Vector] = [(0, 0, 0)]
        self._roots = [0]
        self._bytes = bytearray()

    def joint(self, parent: int, at: Vector) -> int:
        self._joints.append(at)
        node = self._add("nodes", {"translation": add(at, self._joints[parent], -1)})
        self._lists["nodes"][parent].setdefault("children", []).append(node)
        return node

    def chain(self, places: Sequence[Vector], parent: int = 0) -> list[int]:
        return [parent := self.joint(parent, at) for at in places]

    def along(self, joints: Sequence[int], axis: int) -> Binding:
        """Shares each point between the two joints that it lies between."""
        stops = sorted((self._joints[joint][axis], joint) for joint in joints)

        def bind(point: Vector) -> tuple[int, int, float]:
            at = min(max(sum(stop < point[axis] for stop, _ in stops), 1), len(stops) - 1)
            (low, first), (high, second) = stops[at - 1 : at + 1]
            return first, second, min(max((point[axis] - low) / (high - low), 0), 1)

        return bind

    def material(
        self, look: int | bytes, roughness: float = 0.6, metallic: float = 0, glow: float = 0
    ) -> int:
        """Its look is a colour or a PNG."""
        pbr: dict[str, Any] = {"metallicFactor": metallic, "roughnessFactor": roughness}
        material = {"pbrMetallicRoughness": pbr, "doubleSided": True}
        if isinstance(look, bytes):
            image = self._add("images", {"bufferView": self._view(look), "mimeType": "image/png"})
            pbr["baseColorTexture"] = {"index": self._add("textures", {"source": image})}
        else:
            colour = [round(n**2.2, 4) for n in rgb(look)]
            pbr["baseColorFactor"] = [*colour, 1]
            material["emissiveFactor"] = [round(n * glow, 4) for n in colour]
        return self._add("materials", material)

    def body(self, name: str, parts: Mapping[int, Mesh]) -> "Model":
        """A mesh for each material, all moved by the joints."""
        primitives = [self._primitive(mesh, material) for material, mesh in parts.items()]
        for primitive, mesh in zip(primitives, parts.values(), strict=True):
            shares = [(a, b, round(share * 255)) for a, b, share in mesh.bindings]
            joints = [(a if n < 255 else 0, b if n else 0, 0, 0) for a, b, n in shares]
            weights = [(255 - n, n, 0, 0) for _, _, n in shares]
            primitive["attributes"] |= {
                "JOINTS_0": self._accessor(joints, "B", VERTICES),
                "WEIGHTS_0": self._accessor(weights, "B", VERTICES, normalized=True),
            }
        unbinds = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1) for x, y, z in self._joints]
        skin = {"joints": list(range(len(unbinds))), "inverseBindMatrices": self._accessor(unbinds)}
        mesh_number = self._add("meshes", {"primitives": primitives})
        self.place(name, mesh_number, skin=self._add("skins", skin))
        return self

    def mesh(
        self, mesh: Mesh, material: int, bend: Callable[[Vector], Vector] | None = None
    ) -> int:
        """One with no joints, which can be placed many times. `bend` gives it a morph target."""
        primitive = self._primitive(mesh, material)
        if bend:
            moves = [bend(point) for point in mesh.positions]
            primitive["targets"] = [{"POSITION": self._accessor(moves, "f", VERTICES)}]
        return self._add("meshes", {"primitives": [primitive]})

    def place(self, name: str, mesh: int, **more: object) -> int:
        self._roots.append(self._add("nodes", {"name": name, "mesh": mesh, **more}))
        return self._roots[-1]

    def animate(self, name: str, seconds: float, **paths: Mapping[int, Track]) -> None:
        """Each of `rotation`, `translation` and `weights` has a track for each node."""
        shares = [key / KEYS for key in range(KEYS + 1)]
        times = self._accessor([(share * seconds,) for share in shares])
        tracks = [(path, *it) for path, all_ in paths.items() for it in all_.items()]
        samplers = [
            {"input": times, "output": self._accessor([track(share) for share in shares])}
            for _, _, track in tracks
        ]
        channels = [
            {"sampler": at, "target": {"node": node, "path": path}}
            for at, (path, node, _) in enumerate(tracks)
        ]
        self._add("animations", {"name": name, "samplers": samplers, "channels": channels})

    def to_glb(self) -> bytes:
        document = self._lists | {
            "asset": {"version": "2.0", "generator": "Dramaturg"},
            "scene": 0,
            "scenes": [{"nodes": self._roots}],
            "buffers": [{"byteLength": len(self._bytes)}],
        }
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self._bytes), b"BIN\0") + self._bytes
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def _primitive(self, mesh: Mesh, material: int) -> dict[str, Any]:
        columns = {"POSITION": mesh.positions, "NORMAL": mesh.normals}
        if "baseColorTexture" in self._lists["materials"][material]["pbrMetallicRoughness"]:
            columns["TEXCOORD_0"] = mesh.uvs
        return {
            "attributes": {key: self._accessor(it, "f", VERTICES) for key, it in columns.items()},
            "indices": self._accessor([(index,) for index in mesh.indices], "H", INDICES),
            "material": material,
        }

    def _accessor(
        self, rows: Sequence[Vector], code: str = "f", target: int = 0, **more: object
    ) -> int:
        layout = struct.Struct(f"<{len(rows[0])}{code}")
        data = b"".join(layout.pack(*row) for row in rows)
        if code == "f" and len(rows[0]) in (1, 3):
            columns = list(zip(*layout.iter_unpack(data), strict=True))
            more |= {"min": list(map(min, columns)), "max": list(map(max, columns))}
        kind = {"componentType": COMPONENTS[code], "type": TYPES[len(rows[0])], "count": len(rows)}
        return self._add("accessors", {"bufferView": self._view(data, target), **kind, **more})

    def _view(self, data: bytes, target: int = 0) -> int:
        view = {"buffer": 0, "byteOffset": len(self._bytes), "byteLength": len(data)}
        self._bytes += data + bytes(-len(data) % 4)
        return self._add("bufferViews", view | ({"target": target} if target else {}))

    def _add(self, kind: str, item: object) -> int:
        self._lists.setdefault(kind, []).append(item)
        return len(self._lists[kind]) - 1
