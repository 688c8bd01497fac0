"""Textures, painted by functions."""

import math
import random
import struct
import zlib

from .shapes import Surface, Vector, smooth

_dice = random.Random(0)
_LATTICE = [[_dice.random() for _ in range(64)] for _ in range(64)]


def rgb(code: int) -> Vector:
    return tuple((code >> shift & 255) / 255 for shift in (16, 8, 0))


def shade(colour: Vector, times: float) -> Vector:
    return tuple(n * times for n in colour)


def noise(u: float, v: float, across: int, down: int) -> float:
    """From 0 to 1, with so many bumps in a texture, whose edges meet."""
    (x, i), (y, j) = math.modf(u % 1 * across), math.modf(v % 1 * down)
    x, y = smooth(0, 1, x), smooth(0, 1, y)
    return sum(
        _LATTICE[int(i + a) % across][int(j + b) % down] * (x if a else 1 - x) * (y if b else 1 - y)
        for a in (0, 1)
        for b in (0, 1)
    )


def png(width: int, height: int, paint: Surface) -> bytes:
    """It has six bits of each colour, which is enough under water and packs far smaller."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    def row(y: int) -> bytes:
        colours = (paint((x + 0.5) / width, (y + 0.5) / height) for x in range(width))
        levels = [0, 0, 0] + [min(max(int(n * 64), 0), 63) * 4 for it in colours for n in it]
        return bytes([1] + [(levels[at] - levels[at - 3]) % 256 for at in range(3, len(levels))])

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(map(row, range(height))), 9))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")
