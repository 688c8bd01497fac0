"""Makes the examples' sounds: python3 scripts/make_sounds.py

They are small enough to be built into the binary, and are the same each time.
"""

import math
import random
import struct
import wave
from collections.abc import Callable, Sequence
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
RATE = 8000
PEAK = 0.6

# A sound's level at a time, in seconds.
Sound = Callable[[float], float]


def struck(hertz: float, overtones: Sequence[float], decay: float, start: float = 0) -> Sound:
    """A note that dies away, with its higher overtones first."""

    def level(time: float) -> float:
        age = max(time - start, 0)
        return min(age / 0.005, 1) * sum(
            math.sin(math.tau * hertz * ratio * age) * math.exp(-age * ratio / decay) / ratio
            for ratio in overtones
        )

    return level


def rumble() -> list[Sound]:
    dice = random.Random(0)
    return [struck(dice.uniform(40, 130), [1], 0.3, dice.uniform(0, 0.8)) for _ in range(40)]


def noise(decay: float) -> Sound:
    dice = random.Random(0)
    return lambda time: dice.uniform(-1, 1) * math.exp(-time / decay)


def hum(hertz: float, loudness: float, phase: float = 0) -> Sound:
    return lambda time: loudness * math.sin(math.tau * (hertz * time + phase))


def bubble(hertz: float, start: float) -> Sound:
    """A note that rises as it dies."""

    def level(time: float) -> float:
        age = max(time - start, 0)
        return 1.5 * math.sin(math.tau * hertz * age * (1 + 4 * age)) * math.exp(-age * 40)

    return level


def sea(seconds: int) -> list[Sound]:
    """Each note has a whole number of waves, so that the loop's ends meet."""
    dice = random.Random(0)
    notes = [dice.randrange(50 * seconds, 420 * seconds) / seconds for _ in range(120)]
    bubbles = [bubble(dice.uniform(400, 1100), dice.uniform(0, seconds - 0.4)) for _ in range(9)]
    return [hum(hertz, 50 / hertz, dice.random()) for hertz in notes] + bubbles


def call(time: float) -> float:
    """A long moan that rises and falls."""
    phase = math.tau * (150 * time - 22 * math.cos(time * 1.9))
    return math.sin(math.pi * time / 2.5) ** 2 * sum(
        math.sin(phase * n) / n**1.5 for n in (1, 2, 3)
    )


def siren(time: float) -> float:
    return math.sin(math.tau * (700 * time - 25 * math.cos(time * 8)))


def write(
    name: str,
    seconds: float,
    parts: Sequence[Sound],
    folder: str = "escape-room/sounds",
    *,
    loops: bool = False,
) -> None:
    times = [frame / RATE for frame in range(round(seconds * RATE))]
    fades = [1 if loops else min((seconds - time) * 5, 1) for time in times]
    levels = [sum(it(time) for it in parts) * fade for time, fade in zip(times, fades, strict=True)]
    scale = PEAK * 32767 / max(map(abs, levels))
    with wave.open(str(EXAMPLES / folder / name), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", round(level * scale)) for level in levels))


def main() -> None:
    arpeggio = enumerate([392.0, 523.25, 659.25, 783.99])
    write("chime.wav", 0.8, [struck(880, [1, 2, 3], 0.4), struck(1174.66, [1, 2], 0.4, 0.15)])
    write("wrong.wav", 0.4, [struck(hertz, [1, 3, 5, 7], 2) for hertz in (147, 156)])
    write("rumble.wav", 1.5, rumble())
    write("fanfare.wav", 1.3, [struck(hz, [1, 2, 3, 4], 0.8, at * 0.15) for at, hz in arpeggio])
    write("gong.wav", 1.5, [struck(110, [1, 1.48, 2.13, 2.76, 3.93, 5.4], 1.5)])
    write("shot.wav", 0.4, [noise(0.05), struck(70, [1, 2], 0.1)], "training/sounds")
    write("clang.wav", 0.6, [struck(740, [1, 1.48, 2.13, 2.76], 0.25)], "training/sounds")
    write("hiss.wav", 1.2, [noise(1)], "training/sounds")
    deep = "sea-creatures/sounds"
    motor = [hum(hertz, 60 / hertz) for hertz in (70, 72, 140, 143, 210, 281, 420, 563)]
    write("motor.wav", 1, motor, deep, loops=True)
    write("sea.wav", 5, sea(5), deep, loops=True)
    write("ping.wav", 1.2, [struck(1320, [1], 0.25), struck(1760, [1], 0.3, 0.14)], deep)
    write("call.wav", 2.5, [call], deep)
    write("bell.wav", 1, [struck(659, [1, 2], 0.4), struck(523, [1, 2], 0.4, 0.3)], "starter")
    write("siren.wav", 1.5, [siren], "reactor")
    write("grind.wav", 0.6, [noise(0.5), hum(55, 1), hum(83, 1)], "reactor")
    write("clink.wav", 0.3, [struck(2100, [1, 1.48], 0.1)], "kitchen")
    write("tinkle.wav", 0.3, [struck(3100, [1], 0.05), struck(3600, [1], 0.05, 0.06)], "kitchen")
    write("knock.wav", 0.2, [noise(0.01), struck(180, [1, 2.13], 0.04)], "kitchen")
    write("creak.wav", 0.5, [struck(310, [1, 2, 3, 5], 0.01, n / 30) for n in range(12)], "kitchen")
    write("whistle.wav", 1, [hum(1900, 1), hum(1907, 0.4), noise(0.1)], "kitchen")
    write("pouring.wav", 1, [bubble(400 + n * 370 % 700, n / 20) for n in range(18)], "kitchen")


if __name__ == "__main__":
    main()
