"""The textures of the training exercise's building. The second coordinate runs downwards."""

import math

from .paint import noise, rgb, shade
from .shapes import Vector, mix, smooth


def _lot(column: float, row: float) -> float:
    """From 0 to 1, and the same all over one brick or board."""
    return noise(int(column) / 64, int(row) / 64, 64, 64)


def _grime(v: float) -> float:
    """A wall is darker at its foot, where less of the sky is seen."""
    return 1 - 0.3 * smooth(0.8, 1, v)


def bricks(u: float, v: float) -> Vector:
    down, row = math.modf(v * 32)
    along, column = math.modf((u * 5 + row % 2 / 2) % 5)
    brick = mix(rgb(0x96503A), rgb(0xC0805A), _lot(column, row))
    colour = rgb(0xB4A898) if down < 0.15 or along < 0.05 else brick
    return shade(colour, _grime(v) * (0.92 + 0.14 * noise(u, v, 3, 7)))


def plaster(u: float, v: float) -> Vector:
    colour = rgb(0xD8D4C8 if v < 0.62 else 0x2F4A52 if v < 0.635 or v > 0.96 else 0x62888C)
    return shade(colour, _grime(v) * (0.97 + 0.04 * noise(u, v, 4, 8)))


def slabs(u: float, v: float) -> Vector:
    (along, column), (down, row) = math.modf(u * 2), math.modf(v * 2)
    joint = 0.65 if min(along, down) < 0.015 else 1
    return shade(rgb(0x85868A), joint * (0.9 + 0.1 * _lot(column, row) + 0.06 * noise(u, v, 9, 9)))


def gravel(u: float, v: float) -> Vector:
    earth = mix(rgb(0x8C8170), rgb(0x9C927F), noise(u, v, 5, 5))
    return shade(earth, 0.94 + 0.1 * smooth(0.3, 0.7, noise(2 * u, 2 * v, 50, 50)))


def planks(u: float, v: float) -> Vector:
    along, board = math.modf(u * 6)
    wood = mix(rgb(0x8A6840), rgb(0xB8935C), 0.6 * _lot(board, 0) + 0.4 * noise(u, v, 48, 3))
    return shade(wood, _grime(v) * (0.5 if along < 0.07 else 1))
