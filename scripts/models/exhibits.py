"""The ammonite, the clam and the tooth. The sand is 0.3 m below what lies on it."""

import math
from functools import partial

from .glb import Model, turn
from .paint import noise, png, rgb, shade
from .seabed import boulder, stone
from .shapes import Mesh, Vector, ball, mix, smooth, tube, wave
from .swimmers import sway

WHORLS, RIBS = 2.4, 44


def ammonite() -> Model:
    def shell(along: float, around: float) -> Vector:
        # The steps are finest towards the mouth, where the shell is largest.
        turns = WHORLS * (along**0.62 - 1)
        radius = 0.33 * 2.1**turns
        girth = 0.4 * radius * (1 + 0.05 * wave(along * RIBS))
        out = radius + girth * wave(around + 0.25)
        return (0.85 * girth * wave(around), 0.14 - out * wave(turns + 0.25), out * wave(turns))

    def stripes(along: float, around: float) -> Vector:
        flame = wave(
            along * RIBS / 2 + 0.5 * noise(along, around, 24, 6) + 0.3 * wave(around + 0.25)
        )
        colour = mix(rgb(0xFBEBCB), rgb(0xC2501C), smooth(-0.3, 0.3, flame))
        return shade(colour, 0.92 + 0.08 * wave(along * RIBS))

    def freckles(along: float, around: float) -> Vector:
        return mix(rgb(0xF0A08A), rgb(0xA83C48), smooth(0.5, 0.75, noise(along, around, 12, 12)))

    model = Model()
    head = [
        (0, -0.19, -0.03, 0.1, 0.12),
        (0, -0.19, 0.08, 0.1, 0.115),
        (0, -0.2, 0.18, 0.07, 0.08),
        (0, -0.2, 0.21, 0, 0),
    ]
    flesh, whites, pupils = Mesh().add(tube(head), (6, 10)), Mesh(), Mesh()
    strokes = {0: sway(3, 0, 4)}
    for arm in range(10):
        x, y = wave(arm / 10), wave(arm / 10 + 0.25)
        outline = [
            (0.05, 0.15, 0.028),
            (0.08, 0.28, 0.021),
            (0.085, 0.42, 0.013),
            (0.14, 0.54 + arm % 3 / 25, 0),
        ]
        keys = [
            (x * out, y * out - 0.2 - (z - 0.15) ** 2 / 2, z, girth) for out, z, girth in outline
        ]
        joints = model.chain([key[:3] for key in keys[:3]])
        flesh.add(tube(keys), (8, 4), model.along(joints, 2))
        strokes |= {
            joint: sway(5 + 7 * at, 0.2 * at + 0.37 * arm, 5 + 7 * at)
            for at, joint in enumerate(joints)
        }
    for side in (1, -1):
        whites.add(ball((side * 0.085, -0.16, 0.1), (0.03, 0.042, 0.042)), (6, 8))
        pupils.add(ball((side * 0.104, -0.16, 0.102), (0.015, 0.02, 0.028)), (4, 8))
    parts = {
        model.material(png(256, 32, stripes), 0.3): Mesh().add(shell, (RIBS * 3, 10)),
        model.material(png(32, 32, freckles), 0.4): flesh,
        model.material(0xFFE9A8, 0.2): whites,
        model.material(0x050505, 0.2): pupils,
    }
    model.body("ammonite", parts)
    model.animate("drift", 4, rotation=strokes, translation={0: lambda t: (0, 0.05 * wave(t), 0)})
    return model


def clam() -> Model:
    def valve(depth: float, size: float, out: float, around: float) -> Vector:
        """A fan from the hinge, with folds that fit those of the other valve."""
        angle = (around - 0.5) * 0.42
        reach = size * out * (0.5 + 0.5 * wave(around / 2) ** 0.6 if around < 1 else 0.5)
        dome = depth * math.sqrt(abs(wave(out**0.8 / 2) * wave(around / 2)))
        return (
            reach * wave(angle),
            -0.05 + dome + 0.04 * out * wave(around * 7),
            reach * wave(angle + 0.25) - 0.5,
        )

    def rings(out: float, around: float) -> Vector:
        colour = mix(rgb(0xB9967A), rgb(0xF4E8D2), out * (0.6 + 0.4 * noise(out, around, 20, 3)))
        return shade(colour, 0.86 + 0.08 * wave(out * 14) + 0.08 * wave(around * 7))

    def spots(out: float, around: float) -> Vector:
        colour = mix(rgb(0x5A2CA0), rgb(0x1890E8), smooth(0.4, 0.95, out))
        return mix(colour, rgb(0x9CFFF0), smooth(0.68, 0.8, noise(out, around, 22, 40)))

    model = Model()
    hinge = model.joint(0, (0, -0.05, -0.5))
    shell = (
        Mesh()
        .add(partial(valve, -0.25, 1.15), (8, 42))
        .add(partial(valve, 0.22, 1.15), (8, 42), hinge)
    )
    mantle = Mesh().add(partial(valve, 0.09, 1.1), (6, 28))
    model.body(
        "clam",
        {
            model.material(png(64, 64, rings)): shell,
            model.material(png(64, 64, spots), 0.3): mantle,
        },
    )
    model.animate("breathe", 6, rotation={hinge: lambda t: turn(pitch=-27 - 11 * wave(t))})
    return model


def tooth() -> Model:
    def enamel(along: float, around: float) -> Vector:
        crown = mix(rgb(0xB8793A), rgb(0xFFF6DE), smooth(0.45, 0.8, along))
        crown = shade(crown, 0.8 + 0.2 * noise(along, around, 2, 28))
        root = shade(rgb(0xC9B28C), 0.6 + 0.4 * noise(along, around, 30, 24))
        return mix(root, crown, smooth(0.42, 0.46, along))

    keys = [
        (0, -0.1, 0, 0.07),
        (0, 0.04, 0, 0.125),
        (0.005, 0.17, 0, 0.115),
        (0.01, 0.23, 0, 0.1),
        (0.04, 0.4, 0, 0.083),
        (0.1, 0.56, 0, 0.047),
        (0.19, 0.68, 0, 0),
    ]
    model = Model()
    model.place(
        "tooth",
        model.mesh(
            Mesh().add(tube(keys, (0, 0, 1)), (18, 12)), model.material(png(64, 64, enamel), 0.25)
        ),
    )
    rock = model.mesh(boulder(3), model.material(png(32, 32, stone), 0.9))
    model.place("rock", rock, translation=(0, -0.25, 0), scale=(0.5, 0.28, 0.45))
    return model
