"""Makes the training exercise's models: python3 scripts/make_building.py

The building has no roof, so that a camera above the walls can see in. Lengths are in metres.
"""

import math
import random
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from models import finishes
from models.paint import png

FOLDER = Path(__file__).resolve().parent.parent / "examples" / "training" / "models"
HEIGHT, LINTEL, DOORWAY, HALF = 3.0, 2.3, 1.6, 0.1

# Its least x, y and z, and its greatest.
Box = tuple[float, float, float, float, float, float]
Face = list[tuple[float, float, float]]
# A name, a material and faces.
Part = tuple[str, str, Iterable[Face]]

# The metres that each covers, across and up.
TEXTURES = {
    finishes.bricks: (1.35, HEIGHT),
    finishes.plaster: (1.5, HEIGHT),
    finishes.slabs: (2, 2),
    finishes.gravel: (2.5, 2.5),
    finishes.planks: (1, 1.2),
}
PAINTS = {
    "blue": "0.13 0.36 0.66",
    "steel": "0.62 0.66 0.70",
    "iron": "0.17 0.19 0.22",
    "stone": "0.76 0.73 0.68",
    "glass": "0.24 0.36 0.46",
    "yellow": "0.95 0.75 0.16",
    "grass": "0.38 0.47 0.27",
    "pine": "0.20 0.36 0.25",
    "bark": "0.33 0.25 0.19",
}

# Corners are numbered by their bits, of which x is the highest.
FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def wall(axis: str, at: float, start: float, end: float, *doorways: float) -> Iterator[Box]:
    """A wall along an axis, with a doorway from each of some places on it."""
    edges = [start, *(edge for door in doorways for edge in (door, door + DOORWAY)), end]
    for number, (low, high) in enumerate(pairwise(edges)):
        bottom = LINTEL if number % 2 else 0
        if axis == "x":
            yield (low, bottom, at - HALF, high, HEIGHT, at + HALF)
        else:
            yield (at - HALF, bottom, low, at + HALF, HEIGHT, high)


def crate(x: float, z: float, height: float = 1.1) -> Box:
    return (x - 0.5, 0, z - 0.5, x + 0.5, height, z + 0.5)


def faces(boxes: Iterable[Box]) -> Iterator[Face]:
    for box in boxes:
        corners = [(x, y, z) for x in box[::3] for y in box[1::3] for z in box[2::3]]
        yield from ([corners[corner] for corner in face] for face in FACES)


def cone(x: float, y: float, z: float, radius: float, height: float) -> Iterator[Face]:
    turns = [x + side * math.tau / 7 for side in range(8)]
    rim = [(x + radius * math.sin(turn), y, z + radius * math.cos(turn)) for turn in turns]
    yield from ([a, b, (x, y + height, z)] for a, b in pairwise(rim))


# The axis that each runs along, where it stands, its ends and its doorways.
Wall = tuple[str, float, float, float, tuple[float, ...]]
OUTER: list[Wall] = [
    ("z", 4, -HALF, 12 + HALF, (5.2,)),
    ("z", 20, -HALF, 12 + HALF, ()),
    *(("x", z, 4 + HALF, 20 - HALF, ()) for z in (0, 12)),
]
INNER: list[Wall] = [
    ("x", 4.5, 4 + HALF, 20 - HALF, (7, 14)),
    ("x", 7.5, 4 + HALF, 20 - HALF, (9, 18.1)),
    ("z", 12, HALF, 4.5 - HALF, (1,)),
    ("z", 12, 7.5 + HALF, 12 - HALF, (9.5,)),
]
CRATES = [crate(1.5, 10), crate(12.8, 6.9), crate(6, 10.6, 1.6), crate(5, 1), crate(19, 3.6, 1.6)]


def building() -> Iterator[Part]:
    """What stops people, sight and bullets."""
    fence = [
        (-6.1, 0, -2, -6, 1.2, 14),
        *((-6, 0, z, 4, 1.2, z + 0.1) for z in (-2.1, 14)),
        *((4, 0, z, 4.1, 1.2, z + 1.9) for z in (-2, 12.1)),
    ]
    yield "ground", "gravel", faces([(-6, -0.2, -2, 4, 0, 14)])
    yield "floor", "slabs", faces([(4, -0.2, 0, 20, 0, 12)])
    yield "fence", "planks", faces(fence)
    for name, material, walls in (("walls", "bricks", OUTER), ("partitions", "plaster", INNER)):
        yield name, material, faces(box for it in walls for box in wall(*it[:4], *it[4]))
    yield "crates", "planks", faces(CRATES)
    yield "door", "blue", faces([(3.96, 0, 5.2, 4.04, LINTEL, 6.8)])


def site() -> Iterator[Part]:
    """What is only seen."""

    def trim(on: Wall, start: float, end: float, low: float, high: float, proud: float) -> Box:
        near, far = on[1] - HALF - proud, on[1] + HALF + proud
        if on[0] == "x":
            return (start, low, near, end, high, far)
        return (near, low, start, far, high, end)

    coping, iron, glass = list[Box](), list[Box](), list[Box]()
    for number, it in enumerate(OUTER + INNER):
        # No two tops are level, or they would flicker where they cross.
        coping.append(trim(it, it[2], it[3], HEIGHT, HEIGHT + 0.1 - 0.004 * number, 0.05))
        for door in it[4]:
            iron.append(trim(it, door, door + DOORWAY, LINTEL - 0.01, LINTEL + 0.1, 0.02))
            for side in (door - 0.09, door + DOORWAY - 0.01):
                iron.append(trim(it, side, side + 0.1, 0, HEIGHT, 0.025))
    windows = [(1, 8.2, 10.2), (1.4, 9), *[(5.6, 8.8, 13.6, 16.8)] * 2]
    for it, starts in zip(OUTER, windows, strict=True):
        for start in starts:
            coping.append(trim(it, start - 0.08, start + 1.28, 1.62, 1.7, 0.06))
            iron.append(trim(it, start, start + 1.2, 1.7, 2.5, 0.015))
            for pane in (start + 0.05, start + 0.43, start + 0.81):
                glass.append(trim(it, pane, pane + 0.34, 1.75, 2.45, 0.025))
    battens = [
        (x - 0.04, 0, z - 0.04, x + 0.04, box[4] + 0.01, z + 0.04)
        for box in CRATES
        for x in (box[0] + 0.03, box[3] - 0.03)
        for z in (box[2] + 0.03, box[5] - 0.03)
    ]
    yield "coping", "stone", faces(coping)
    yield "frames", "iron", faces(iron + battens)
    yield "panes", "glass", faces(glass)
    yield "porch", "stone", faces([(2.2, -0.1, 5, 3.9, 0.012, 7)])
    yield "line", "yellow", faces((x, 0, 5.96, x + 0.6, 0.006, 6.04) for x in range(5, 19))
    yield "field", "grass", faces([(-300, -0.3, -300, 300, -0.05, 300)])

    dice, trunks, crowns = random.Random(1), list[Face](), list[Face]()
    for number in range(70):
        turn, far, size = number * math.tau / 70, dice.uniform(25, 46), dice.uniform(0.8, 1.4)
        x, z = 7 + far * math.sin(turn), 6 + far * math.cos(turn)
        trunks += cone(x, -0.1, z, 0.3 * size, 5 * size)
        for tier in range(3):
            crowns += cone(x, (1 + 1.5 * tier) * size, z, (2 - 0.5 * tier) * size, 3 * size)
    yield "trunks", "bark", trunks
    yield "crowns", "pine", crowns


def fusebox() -> Iterator[Part]:
    yield "case", "steel", faces([(-0.12, -0.35, -0.25, 0.12, 0.35, 0.25)])
    yield "conduit", "iron", faces([(0.06, -1.5, -0.03, 0.12, 1.5, 0.03)])
    yield "sign", "yellow", [[(-0.125, -0.08, -0.17), (-0.125, -0.08, 0.17), (-0.125, 0.22, 0)]]
    bolt = [(0.14, 0.02), (0.03, -0.04), (0.03, 0), (-0.06, -0.02), (0.06, 0.04), (0.06, 0.005)]
    yield "bolt", "iron", [[(-0.13, y, z) for y, z in bolt]]


def plate() -> Iterator[Part]:
    legs = ((x, -1.3, -0.04, x + 0.08, 1.02, 0.04) for x in (-0.74, 0.66))
    yield "sheet", "steel", faces([(-0.7, -1, -0.02, 0.7, 1, 0.02)])
    yield "legs", "yellow", faces(legs)


def obj(parts: Iterable[Part]) -> Iterator[str]:
    """A texture is laid on each face from the axis that it faces."""
    spans = {paint.__name__: span for paint, span in TEXTURES.items()}
    yield from ("# Made by scripts/make_building.py.", "mtllib materials.mtl")
    numbers: dict[str, dict[str, int]] = {"v": {}, "vt": {}}
    lines: list[str] = []

    def number(kind: str, values: Iterable[float]) -> int:
        text = " ".join(f"{round(value, 3):g}" for value in values)
        if text not in numbers[kind]:
            lines.append(f"{kind} {text}")
        return numbers[kind].setdefault(text, len(numbers[kind]) + 1)

    for name, material, outlines in parts:
        lines += (f"o {name}", f"usemtl {material}")
        for face in outlines:
            corners = [str(number("v", point)) for point in face]
            if material in spans:
                flat = next(axis for axis in range(3) if len({it[axis] for it in face}) == 1)
                (u, v), (across, up) = [(2, 1), (0, 2), (0, 1)][flat], spans[material]
                places = (number("vt", (it[u] / across, it[v] / up)) for it in face)
                corners = [f"{it}/{place}" for it, place in zip(corners, places, strict=True)]
            lines.append("f " + " ".join(corners))
    yield from lines


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for make in (building, site, fusebox, plate):
        (FOLDER / f"{make.__name__}.obj").write_text("\n".join(obj(make())) + "\n")
    materials = [f"newmtl {name}\nKd {colour}\n" for name, colour in PAINTS.items()]
    for paint, (across, up) in TEXTURES.items():
        name = paint.__name__
        (FOLDER / f"{name}.png").write_bytes(png(round(128 * across), round(128 * up), paint))
        materials.append(f"newmtl {name}\nmap_Kd {name}.png\n")
    (FOLDER / "materials.mtl").write_text("".join(materials))


if __name__ == "__main__":
    main()
