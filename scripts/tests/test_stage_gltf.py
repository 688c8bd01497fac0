"""Corners of the glTF standard, on the stage, judged by its pixels."""

import base64
import json
import struct

from models.paint import png
from stage_rig import is_red, rehearsing

BLUE = (0, 0, 255)
RED = {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0}}
# The first two are at +X, which is on the left.
CORNERS = [(1, -1, 0), (1, 1, 0), (-1, -1, 0), (-1, 1, 0)]


def square(material=RED, node=None, more=None, **attributes):
    """A document with no scene, and its buffer. An attribute is a tuple for each corner."""
    data, views, accessors, names = b"", [], [], {}
    for name, rows in {"POSITION": CORNERS, **attributes}.items():
        letter, component = ("B", 5121) if name.startswith("JOINTS") else ("f", 5126)
        packed = b"".join(struct.pack(f"<{len(row)}{letter}", *row) for row in rows)
        names[name], kind = len(views), f"VEC{len(rows[0])}"
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        accessors.append(
            {"bufferView": names[name], "componentType": component, "count": 4, "type": kind}
        )
        data += packed
    document = {
        "asset": {"version": "2.0"},
        "nodes": [{"children": [1]}, {"mesh": 0, **(node or {})}],
        "meshes": [{"primitives": [{"attributes": names, "mode": 5, "material": 0}]}],
        "materials": [{"doubleSided": True, **material}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(data)}],
    }
    return document | (more or {}), data


def glb(document, data, padding=b" "):
    text = json.dumps(document).encode()
    text += padding * (4 - len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def in_scene(*arguments, more=None, **attributes):
    return square(*arguments, more={"scenes": [{"nodes": [0]}], **(more or {})}, **attributes)


def glowing():
    """Only the second coordinates, moved as the extension says, find the image's red quarter."""
    image = base64.b64encode(png(4, 4, lambda u, _v: (1, 0, 0) if u >= 0.75 else (0, 1, 0)))
    moved = {"KHR_texture_transform": {"texCoord": 1, "offset": [0.5, 0]}}
    material = {
        "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
        "emissiveFactor": [1, 1, 1],
        "emissiveTexture": {"index": 0, "extensions": moved},
    }
    more = {
        "textures": [{"source": 0}],
        "images": [{"uri": f"data:image/png;base64,{image.decode()}"}],
    }
    return in_scene(material, more=more, TEXCOORD_0=[(0.125, 0)] * 4, TEXCOORD_1=[(0.375, 0)] * 4)


def eight_joints():
    return in_scene(
        RED,
        {"skin": 0},
        more={"skins": [{"joints": [0, 1]}]},
        JOINTS_0=[(0, 0, 0, 0)] * 4,
        WEIGHTS_0=[(0.25, 0, 0, 0)] * 4,
        JOINTS_1=[(1, 0, 0, 0)] * 4,
        WEIGHTS_1=[(0.75, 0, 0, 0)] * 4,
    )


FADING = [(1, 1, 1, alpha) for alpha in (1, 1, 0, 0)]
# Each file, and whether its right half is drawn too.
FILES = {
    "no scene": (glb(*square()), True),
    "padded with zeros": (glb(*in_scene(), padding=b"\0"), True),
    "bytes after its length": (glb(*in_scene()) + b"not a chunk", True),
    "masked by vertex alpha": (glb(*in_scene(RED | {"alphaMode": "MASK"}, COLOR_0=FADING)), False),
    "only an emissive map": (glb(*glowing()), True),
    "two sets of joints": (glb(*eight_joints()), True),
}


def test_each_square_is_drawn_as_the_standard_says(page, tmp_path):
    (tmp_path / "show").mkdir()
    with rehearsing(page, tmp_path, '<agent name="It"/>') as stage:
        stage.open("bare")
        stage.do("world background blue", "camera at 0 0 -3000", "world ambient 100%")
        stage.make("It", "box")
        for at, (name, (file, is_whole)) in enumerate(FILES.items()):
            (tmp_path / "show" / f"{at}.glb").write_bytes(file)
            stage.do("world hide It", f"It set character {at}.glb")
            stage.see(lambda it: it.at(0.45, 0.5) == BLUE, "an empty stage")
            stage.do("world show It")
            seen = stage.see(lambda it: it.at(0.45, 0.5) != BLUE, name)
            assert (is_red(seen.at(0.3, 0.3)), is_red(seen.at(0.7, 0.7))) == (True, is_whole), name

        later = in_scene(more={"asset": {"version": "2.1", "minVersion": "2.1"}})
        (tmp_path / "show" / "later.glb").write_bytes(glb(*later))
        assert stage.attempt("It set character later.glb") == "failed"
        assert "it needs glTF 2.1" in stage.problems()[-1]
