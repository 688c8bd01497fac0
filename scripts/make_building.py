"""Makes the training exercise's building: python3 scripts/make_building.py

It has no roof, so that a camera above the walls can see in. Lengths are in metres.
"""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "examples" / "training"
HEIGHT, LINTEL, DOORWAY, HALF = 3.0, 2.3, 1.6, 0.1

# Its least x, y and z, and its greatest.
Box = tuple[float, float, float, float, float, float]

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


OBJECTS: dict[str, tuple[str, list[Box]]] = {
    "ground": ("0.30 0.34 0.25", [(-6, -0.2, -2, 4, 0, 14)]),
    "floor": ("0.36 0.36 0.38", [(4, -0.2, 0, 20, 0, 12)]),
    "fence": (
        "0.38 0.30 0.22",
        [
            (-6.1, 0, -2, -6, 1.2, 14),
            *((-6, 0, z, 4, 1.2, z + 0.1) for z in (-2.1, 14)),
            *((4, 0, z, 4.1, 1.2, z + 1.9) for z in (-2, 12.1)),
        ],
    ),
    "walls": (
        "0.62 0.45 0.36",
        [
            *wall("z", 4, -HALF, 12 + HALF, 5.2),
            *wall("z", 20, -HALF, 12 + HALF),
            *(box for z in (0, 12) for box in wall("x", z, 4 + HALF, 20 - HALF)),
        ],
    ),
    "partitions": (
        "0.78 0.76 0.70",
        [
            *wall("x", 4.5, 4 + HALF, 20 - HALF, 7, 14),
            *wall("x", 7.5, 4 + HALF, 20 - HALF, 9, 18.1),
            *wall("z", 12, HALF, 4.5 - HALF, 1),
            *wall("z", 12, 7.5 + HALF, 12 - HALF, 9.5),
        ],
    ),
    "crates": (
        "0.55 0.42 0.22",
        [crate(1.5, 10), crate(12.8, 6.9), crate(6, 10.6, 1.6), crate(5, 1), crate(19, 3.6, 1.6)],
    ),
    "door": ("0.20 0.30 0.42", [(3.96, 0, 5.2, 4.04, LINTEL, 6.8)]),
}


def model() -> Iterator[str]:
    yield "# Made by scripts/make_building.py."
    yield "mtllib building.mtl"
    for name, (_, boxes) in OBJECTS.items():
        yield from (f"o {name}", f"usemtl {name}")
        for box in boxes:
            yield from (
                f"v {x:g} {y:g} {z:g}" for x in box[::3] for y in box[1::3] for z in box[2::3]
            )
            yield from ("f " + " ".join(str(corner - 8) for corner in face) for face in FACES)


def main() -> None:
    (FOLDER / "building.obj").write_text("\n".join(model()) + "\n")
    materials = (f"newmtl {name}\nKd {colour}\n" for name, (colour, _) in OBJECTS.items())
    (FOLDER / "building.mtl").write_text("".join(materials))


if __name__ == "__main__":
    main()
