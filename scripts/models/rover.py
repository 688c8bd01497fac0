"""The Rover: a float on a frame, with two thrusters, a camera's dome and lamps."""

from .glb import Model, Track, turn
from .paint import png, rgb
from .shapes import Mesh, Vector, ball, mix, sheet, tube, wave


def livery(along: float, around: float) -> Vector:
    top = abs(around - round(around))
    colour = mix(rgb(0xFFB81C), rgb(0xF6F3EA), 0.012 < top < 0.03)
    return mix(colour, rgb(0x20262C), 0.235 < top < 0.265 or abs(along - 0.5) < 0.004)


def rover() -> Model:
    model = Model()
    hull = Mesh().add(ball((0, 0.06, 0), (0.16, 0.08, 0.28), 2.2), (16, 24))
    frame = Mesh().add(ball((0, -0.06, 0.01), (0.095, 0.075, 0.24), 1.8), (8, 10))
    steel, lamps, beacons = Mesh(), Mesh(), Mesh()
    spins: dict[int, Track] = {0: lambda t: turn(0, 1.2 * wave(t), 1.5 * wave(t + 0.3))}

    def spin(way: int) -> Track:
        return lambda t: turn(roll=way * 360 * 6 * t)

    for side in (1, -1):
        x = side * 0.225
        duct = [(-0.12, 0.066), (-0.13, 0.078), (-0.2, 0.08), (-0.27, 0.072)]
        hull.add(tube([(x, 0, *it) for it in duct]), (4, 16), 0, lambda u, _: (0.3, 0.2 + 0.06 * u))
        frame.add(ball((x, 0, -0.15), (0.028, 0.028, 0.11)), (6, 8))
        frame.add(tube([(side * 0.08, 0, -0.1, 0.014), (x, 0, -0.1, 0.014)], (0, 1, 0)), (1, 6))
        screw = model.joint(0, (x, 0, -0.25))
        spins[screw] = spin(side)
        for blade in range(3):
            tips = [
                (x + 0.064 * wave(at), 0.064 * wave(at + 0.25), z)
                for at, z in ((blade / 3, -0.235), (blade / 3 + 0.15, -0.265))
            ]
            steel.add(sheet([(x, 0, -0.24), (x, 0, -0.255)], tips), (1, 1), screw)

        rail = [
            (0.02, 0.2),
            (-0.12, 0.24),
            (-0.17, 0.16),
            (-0.17, -0.16),
            (-0.12, -0.24),
            (0.02, -0.2),
        ]
        steel.add(tube([(side * 0.135, y, z, 0.011) for y, z in rail]), (15, 5))
        frame.add(ball((side * 0.125, -0.04, 0.24), (0.034, 0.034, 0.05), 2), (4, 8))
        lamps.add(ball((side * 0.125, -0.04, 0.285), (0.028, 0.028, 0.012)), (4, 8))
        beacons.add(ball((side * 0.085, 0.06, -0.268), (0.026, 0.01, 0.01), 2), (4, 6))
    steel.add(tube([(0.06, 0.12, -0.16, 0.005), (0.06, 0.27, -0.2, 0.003)]), (1, 4))
    beacons.add(ball((0.06, 0.275, -0.2), (0.011, 0.011, 0.011)), (4, 6))
    frame.add(ball((0, 0.135, 0.06), (0.05, 0.022, 0.05), 1.6), (6, 10))
    parts = {
        model.material(png(128, 256, livery), 0.35): hull,
        model.material(0x2A3138, 0.5): frame,
        model.material(0xC8D0D6, 0.35, 0.6): steel,
        model.material(0xFFF6D8, glow=1): lamps,
        model.material(0xFF4030, glow=1): beacons,
        model.material(0x0B2233, 0.15): Mesh().add(
            ball((0, -0.05, 0.23), (0.075, 0.07, 0.08)), (8, 10)
        ),
    }
    model.body("rover", parts)
    model.animate("run", 3, rotation=spins)
    return model
