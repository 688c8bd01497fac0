"""Surfaces, in metres. +Y is up, and a creature faces +Z."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

Vector = tuple[float, ...]
# A point of a surface, from two numbers that go from 0 to 1.
Surface = Callable[[float, float], Vector]


def add(a: Vector, b: Vector, times: float = 1) -> Vector:
    return tuple(m + n * times for m, n in zip(a, b, strict=True))


def mix(a: Vector, b: Vector, share: float) -> Vector:
    return add(a, add(b, a, -1), share)


def cross(a: Vector, b: Vector) -> Vector:
    return tuple(a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3))


def unit(a: Vector) -> Vector:
    length = math.hypot(*a)
    return tuple(n / length for n in a) if length > 1e-18 else (0, 1, 0)


def smooth(low: float, high: float, n: float) -> float:
    share = min(max((n - low) / (high - low), 0), 1)
    return share * share * (3 - 2 * share)


def wave(turns: float) -> float:
    return math.sin(math.tau * turns)


def spline(keys: Sequence[Vector], share: float) -> Vector:
    """A Catmull-Rom curve through the keys."""
    at = min(int(share * (len(keys) - 1)), len(keys) - 2)
    t = share * (len(keys) - 1) - at
    four = (keys[min(max(at + step, 0), len(keys) - 1)] for step in (-1, 0, 1, 2))
    return tuple(
        b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
        for a, b, c, d in zip(*four, strict=True)
    )


def tube(keys: Sequence[Vector], side: Vector = (1, 0, 0)) -> Surface:
    """Each key is a middle, then a radius towards `side`, then one across that if it differs."""

    def point(along: float, around: float) -> Vector:
        key = spline(keys, along)
        before, after = (spline(keys, min(max(along + step, 0), 1))[:3] for step in (-0.01, 0.01))
        ahead = unit(add(after, before, -1))
        across = unit(cross(side, ahead))
        wide = add(key[:3], cross(ahead, across), max(key[3], 0) * wave(around))
        return add(wide, across, max(key[-1], 0) * wave(around + 0.25))

    return point


def ball(middle: Vector, radii: Vector, squareness: float = 1) -> Surface:
    """An ellipsoid round Z, which is a rounded box as `squareness` grows."""

    def bent(n: float) -> float:
        return math.copysign(abs(round(n, 9)) ** (1 / squareness), n)

    def point(along: float, around: float) -> Vector:
        ring = bent(wave(along / 2))
        way = (
            ring * bent(wave(around)),
            ring * bent(wave(around + 0.25)),
            bent(wave(along / 2 + 0.25)),
        )
        return tuple(m + r * w for m, r, w in zip(middle, radii, way, strict=True))

    return point


def sheet(root: Sequence[Vector], edge: Sequence[Vector]) -> Surface:
    """A fin, stretched between two curves."""
    return lambda along, out: mix(spline(root, along), spline(edge, along), out)


# The two joints that move a point, and the second's share.
Binding = Callable[[Vector], tuple[int, int, float]]


@dataclass
class Mesh:
    positions: list[Vector] = field(default_factory=list)
    normals: list[Vector] = field(default_factory=list)
    uvs: list[Vector] = field(default_factory=list)
    bindings: list[tuple[int, int, float]] = field(default_factory=list)
    indices: list[int] = field(default_factory=list)

    def add(
        self,
        surface: Surface,
        steps: tuple[int, int],
        bind: Binding | int = 0,
        uv: Surface = lambda u, v: (u, v),
    ) -> "Mesh":
        """Samples a surface, and makes it smooth across its seams."""
        rows, columns = steps
        grid = [(i / rows, j / columns) for i in range(rows + 1) for j in range(columns + 1)]
        points = [surface(*at) for at in grid]
        spots = [tuple(round(n, 6) for n in point) for point in points]
        sums: dict[Vector, Vector] = dict.fromkeys(spots, (0, 0, 0))
        for first in (i * (columns + 1) + j for i in range(rows) for j in range(columns)):
            below = first + columns + 1
            for corners in ((first, below, first + 1), (first + 1, below, below + 1)):
                if len({spots[at] for at in corners}) == 3:
                    a, b, c = (points[at] for at in corners)
                    for at in corners:
                        sums[spots[at]] = add(sums[spots[at]], cross(add(b, a, -1), add(c, a, -1)))
                    self.indices += [len(self.positions) + at for at in corners]
        self.positions += points
        self.normals += [unit(sums[spot]) for spot in spots]
        self.uvs += [uv(*at) for at in grid]
        self.bindings += [(bind, 0, 0) if isinstance(bind, int) else bind(at) for at in points]
        return self
