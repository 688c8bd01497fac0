"""The fish and the elasmosaur."""

import math
from collections.abc import Sequence

from .glb import Model, Track, turn
from .paint import noise, png, rgb, shade
from .shapes import Mesh, Vector, ball, mix, sheet, smooth, tube, wave


def sway(degrees: float, lag: float, pitch: float = 0) -> Track:
    return lambda t: turn(degrees * wave(t - lag), pitch * wave(t - lag + 0.25))


def fish() -> Model:
    """It has few triangles, since there are 200 of it."""

    def paint(along: float, around: float) -> Vector:
        low = 1 - abs(2 * around - 1)
        colour = mix(rgb(0x1C5F96), rgb(0xE8F4F6), smooth(0.2, 0.48, low))
        colour = mix(
            colour, rgb(0xFFC93C), smooth(0.07, 0.03, abs(low - 0.42)) * smooth(0.2, 0.4, along)
        )
        colour = shade(
            colour, 1 - 0.35 * smooth(0.015, 0, abs(along - 0.36 + (low - 0.5) ** 2 / 4))
        )
        eye = math.hypot((along - 0.22) * 1.5, low - 0.42)
        colour = mix(mix(colour, rgb(0xFFF2C0), eye < 0.13), rgb(0x05080C), eye < 0.085)
        return mix(colour, rgb(0xFFC22E), smooth(0.8, 0.92, along))

    model = Model()
    spine = model.chain([(0, 0, z) for z in (0.07, 0.0, -0.07, -0.13)])
    bind = model.along(spine, 2)
    outline = [
        (0.16, 0, 0),
        (0.135, 0.012, 0.021),
        (0.07, 0.022, 0.043),
        (-0.01, 0.02, 0.042),
        (-0.08, 0.01, 0.02),
        (-0.125, 0.002, 0.008),
    ]
    mesh = Mesh().add(tube([(0, 0, *it) for it in outline]), (8, 6), bind)
    fins: list[tuple[Sequence[Vector], Sequence[Vector]]] = [
        (
            [(0, 0.008, -0.11), (0, -0.008, -0.11)],
            [(0, 0.06, -0.2), (0, 0, -0.15), (0, -0.06, -0.2)],
        ),
        ([(0, 0.04, 0.04), (0, 0.028, -0.05)], [(0, 0.078, -0.01), (0, 0.038, -0.06)]),
        ([(0, -0.034, -0.03), (0, -0.018, -0.08)], [(0, -0.058, -0.065), (0, -0.024, -0.088)]),
        *(
            ([(x, -0.015, 0.08), (x, -0.02, 0.06)], [(3 * x, -0.035, 0.03), (2 * x, -0.035, 0.035)])
            for x in (0.018, -0.018)
        ),
    ]
    for root, edge in fins:
        mesh.add(sheet(root, edge), (len(edge) - 1, 1), bind, lambda _u, _v: (0.96, 0.5))
    model.body("fish", {model.material(png(64, 64, paint), 0.35, 0.1): mesh})
    strokes = {joint: sway(5 + 5 * at, 0.16 * at) for at, joint in enumerate(spine)}
    model.animate("swim", 0.5, rotation=strokes)
    return model


# From the snout to the tail: the height and the place of the middle, half the width and the depth.
ELASMOSAUR = [
    (0.30, 2.92, 0.0, 0.0),
    (0.305, 2.87, 0.045, 0.03),
    (0.32, 2.72, 0.075, 0.06),
    (0.335, 2.58, 0.10, 0.092),
    (0.33, 2.42, 0.072, 0.078),
    (0.27, 1.95, 0.078, 0.086),
    (0.14, 1.40, 0.10, 0.11),
    (0.04, 0.85, 0.14, 0.15),
    (0.0, 0.40, 0.27, 0.24),
    (0.0, -0.05, 0.45, 0.34),
    (0.0, -0.60, 0.47, 0.36),
    (0.02, -1.15, 0.33, 0.27),
    (0.04, -1.60, 0.14, 0.15),
    (0.03, -2.05, 0.055, 0.10),
    (0.02, -2.45, 0.0, 0.0),
]


def elasmosaur() -> Model:
    def paint(along: float, around: float) -> Vector:
        low = 1 - abs(2 * around - 1)
        blotch = noise(along, around, 56, 16)
        back = mix(rgb(0x27424A), rgb(0x5D7F72), smooth(0.45, 0.7, blotch))
        back = shade(back, 0.85 + 0.2 * wave(along * 26 + blotch / 2) * smooth(0.5, 0.1, low))
        colour = mix(back, rgb(0xE9E2C6), smooth(0.5, 0.66, low + 0.16 * (blotch - 0.5)))
        mouth = smooth(0.05, 0.02, abs(low - 0.56)) * smooth(0.21, 0.19, along)
        return mix(colour, rgb(0x2A1416), mouth)

    model = Model()
    neck = model.chain([(0, y, z) for y, z in ((0.03, 0.6), (0.1, 1.15), (0.2, 1.7), (0.32, 2.3))])
    tail = model.chain([(0, 0.03, -1.2), (0, 0.03, -1.8)])
    skin = Mesh().add(
        tube([(0, *it) for it in ELASMOSAUR]), (42, 14), model.along([0, *neck, *tail], 2)
    )
    eyes, teeth = Mesh(), Mesh()
    strokes = {joint: sway(4, 0.14 * at, 2) for at, joint in enumerate(neck)}
    strokes |= {joint: sway(7, 0.2 * at) for at, joint in enumerate(tail)}

    def flap(side: int, lag: float, reach: float) -> Track:
        return lambda t: turn(
            side * 8 * wave(t - lag + 0.25), 12 * wave(t - lag - 0.25), side * reach * wave(t - lag)
        )

    for side in (1, -1):
        for z, size, lag in ((0.1, 1.0, 0.0), (-1.0, 0.85, 0.3)):
            outline = [
                (0.2, 0, 0.08, 0.1),
                (0.48, -0.04, 0.06, 0.11),
                (0.8, -0.14, 0.04, 0.2),
                (1.2, -0.34, 0.022, 0.14),
                (1.55, -0.62, 0, 0),
            ]
            keys = [
                (side * x * size, -0.1, z + back * size, thick, wide * size)
                for x, back, thick, wide in outline
            ]
            joints = model.chain([keys[1][:3], keys[3][:3]])
            paddle = tube(keys, (0, 1, 0))
            skin.add(
                paddle,
                (10, 8),
                model.along(joints, 0),
                lambda u, v: (0.5 + 0.3 * u, 0.17 - 0.17 * wave(v)),
            )
            strokes |= {joints[0]: flap(side, lag, 24), joints[1]: flap(side, lag + 0.15, 10)}
        eyes.add(ball((side * 0.066, 0.372, 2.65), (0.02, 0.02, 0.024)), (4, 6), neck[-1])
        for at in range(7):
            x, z = side * (0.04 + 0.006 * at), 2.88 - 0.032 * at
            fang = tube([(x, 0.305, z, 0.007), (x + side * 0.012, 0.255, z + 0.008, 0)])
            teeth.add(fang, (1, 3), neck[-1])
    hide = model.material(png(256, 64, paint), 0.45)
    model.body(
        "elasmosaur",
        {hide: skin, model.material(0x0A0A06, 0.2): eyes, model.material(0xFFFBEA): teeth},
    )
    model.animate("swim", 3.2, rotation=strokes)
    return model
