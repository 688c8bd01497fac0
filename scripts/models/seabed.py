"""The floor of the sea: rippled sand, boulders, reefs of rudists, and weed that sways."""

import math
import random

from .glb import Model, Track, turn
from .paint import noise, png, rgb, shade
from .shapes import Mesh, Vector, ball, mix, sheet, smooth, tube, wave

# In metres. The sand reaches far enough to be lost in the water.
SAND, REACH, TILE = -0.3, 30, 3.5
# Nothing grows on the exhibits.
CLEARINGS = [(-4.5, -3.0), (4.5, -4.0), (0.0, 4.5)]


def height(x: float, z: float) -> float:
    """Nearly level inside the tank, with banks beyond it."""
    dunes = noise(x / 64, z / 64, 14, 14)
    return SAND + 0.16 * (dunes - 0.5) + smooth(6.5, 14, max(abs(x), abs(z))) * 2.6 * dunes


def sand(u: float, v: float) -> Vector:
    ripple = wave(v * 11 + 1.3 * noise(u, v, 4, 3) + 0.3 * noise(u, v, 9, 9))
    colour = mix(rgb(0xCDB98C), rgb(0xE9DBB2), noise(u, v, 5, 5))
    return shade(colour, 0.9 + 0.07 * ripple + 0.05 * noise(u, v, 64, 64))


def stone(u: float, v: float) -> Vector:
    colour = mix(rgb(0x6C6A68), rgb(0x5F7F4A), smooth(0.45, 0.65, noise(u, v, 6, 8)))
    colour = mix(colour, rgb(0xB4687A), smooth(0.72, 0.8, noise(v, u, 14, 12)))
    return shade(colour, 0.7 + 0.45 * noise(u, v, 28, 32))


def boulder(seed: float) -> Mesh:
    def point(along: float, around: float) -> Vector:
        x, y, z = ball((0, 0, 0), (1, 1, 1), 1.25)(along, around)
        size = (
            0.65
            + 0.35 * noise(x / 8 + seed / 7, (y + 2 * z) / 12, 9, 9)
            + 0.25 * noise(y / 8, (z - x) / 8 + seed / 5, 16, 16)
        )
        return (x * size, y * size, z * size)

    return Mesh().add(point, (10, 14))


def rudists(dice: random.Random) -> Mesh:
    """The horn-shaped clams that built this sea's reefs."""
    mesh = Mesh()
    for nth in range(9):
        x, z = (0.11 * math.sqrt(nth) * wave(0.382 * nth + shift) for shift in (0, 0.25))
        tall, girth = dice.uniform(0.35, 0.8) - 0.02 * nth, dice.uniform(0.07, 0.1)
        outline = [
            (0.6, -0.2, 0.35),
            (1, 0.5, 0.7),
            (1.4, 0.95, 1.1),
            (1.42, 1, 0.9),
            (1.36, 0.9, 0),
        ]
        mesh.add(
            tube([(x * out, tall * y, z * out, girth * wide) for out, y, wide in outline]), (4, 7)
        )
    return mesh


def weed(dice: random.Random) -> Mesh:
    mesh = Mesh()
    for _ in range(9):
        angle, tall, lean = dice.random(), dice.uniform(0.55, 1), dice.uniform(0.1, 0.3)
        sides: list[list[Vector]] = [[], []]
        for step, wide in enumerate((0.008, 0.026, 0.03, 0.024, 0)):
            out = 0.04 + lean * step / 4 + 0.03 * wave(step / 3 + angle)
            x, z, twist = out * wave(angle), out * wave(angle + 0.25), angle + step / 9
            for side, way in zip(sides, (wide, -wide), strict=True):
                side.append(
                    (x + way * wave(twist + 0.25), tall * step / 4 - 0.05, z - way * wave(twist))
                )
        mesh.add(sheet(*sides), (7, 1))
    return mesh


def seabed() -> Model:
    model, dice = Model(), random.Random(4)

    def ground(out: float, around: float) -> Vector:
        x, z = (REACH * out**1.7 * wave(around + shift) for shift in (0, 0.25))
        return (x, height(x, z), z)

    def horn(top: int) -> int:
        def paint(u: float, v: float) -> Vector:
            colour = mix(rgb(0x8C7460), rgb(top), smooth(0.1, 0.6, u))
            return shade(
                colour,
                (0.9 + 0.1 * wave(v * 7) + 0.06 * wave(u * 12)) * (1 - 0.8 * smooth(0.72, 0.9, u)),
            )

        return model.mesh(rudists(dice), model.material(png(32, 32, paint), 0.8))

    def put(name: str, mesh: int, x: float, z: float, wide: float, tall: float, yaw: float) -> int:
        place = [round(n, 2) for n in (x, height(x, z), z)]
        size, facing = [round(n, 2) for n in (wide, tall, wide)], [round(n, 6) for n in turn(yaw)]
        return model.place(name, mesh, translation=place, scale=size, rotation=facing)

    def surge(lag: float) -> Track:
        return lambda t: (wave(t - lag),)

    floor = Mesh().add(ground, (22, 40), 0, lambda *at: tuple(n / TILE for n in ground(*at)[::2]))
    model.place("sand", model.mesh(floor, model.material(png(160, 160, sand), 1)))
    rock = model.material(png(96, 96, stone), 0.9)
    boulders = [model.mesh(boulder(seed), rock) for seed in (1, 2)]
    reefs = [horn(0xF08A5A), horn(0xD870A8)]
    green = model.material(png(16, 1, lambda u, _: mix(rgb(0x2C5A2A), rgb(0xA6C84A), u)), 0.7)
    fronds = model.mesh(
        weed(dice), green, lambda point: (0.16 * point[1] ** 2, 0, 0.06 * point[1] ** 2)
    )

    # Small outcrops in the tank, where the Rover passes over them, and crags round it.
    sites = [
        (x, z, 0.55)
        for x, z in ((-2.2, 3.2), (2.6, 4.4), (3.6, 0.6), (-4.4, 0.8), (-0.8, -3.8), (1.6, -1.6))
    ]
    for nth in range(13):
        x, z = (wave(nth / 13 + 0.03 + shift) for shift in (0, 0.25))
        out = dice.uniform(8, 9.5) / max(abs(x), abs(z)) ** 0.7
        sites.append((x * out, z * out, dice.uniform(1, 1.9)))
    sways = {}
    for x, z, size in sites:
        put(
            "boulder",
            dice.choice(boulders),
            x,
            z,
            size,
            size * dice.uniform(0.7, 1.3),
            dice.uniform(0, 360),
        )
        first = dice.random()
        for nth in range(4):
            near = [
                at + (size + 0.3) * wave(first + nth / 4.5 + shift)
                for at, shift in ((x, 0), (z, 0.25))
            ]
            if any(math.dist(near, clearing) < 1 for clearing in CLEARINGS):
                continue
            if nth % 2:
                tall = size * dice.uniform(1.5, 2.4)
                sways[
                    put("weed", fronds, near[0], near[1], 1 + size / 2, tall, dice.uniform(-50, 50))
                ] = surge(x / 12)
            else:
                grown = (0.45 + size / 2) * dice.uniform(0.8, 1.2)
                put(
                    "rudists",
                    dice.choice(reefs),
                    near[0],
                    near[1],
                    grown,
                    grown,
                    dice.uniform(0, 360),
                )
    model.animate("sway", 6, weights=sways)
    return model
