"""Makes the escape room's and the training exercise's sounds: python3 scripts/make_sounds.py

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


def write(name: str, seconds: float, parts: Sequence[Sound], show: str = "escape-room") -> None:
    times = [frame / RATE for frame in range(round(seconds * RATE))]
    levels = [sum(part(time) for part in parts) * min((seconds - time) * 5, 1) for time in times]
    scale = PEAK * 32767 / max(map(abs, levels))
    with wave.open(str(EXAMPLES / show / "sounds" / name), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", round(level * scale)) for level in levels))


def main() -> None:
    arpeggio = enumerate([392.0, 523.25, 659.25, 783.99])
    write("chime.wav", 0.8, [struck(880, [1, 2, 3], 0.4), struck(1174.66, [1, 2], 0.4, 0.15)])
    write("wrong.wav", 0.4, [struck(hertz, [1, 3, 5, 7], 2) for hertz in (147, 156)])
    write("rumble.wav", 1.5, rumble())
    write("fanfare.wav", 1.3, [struck(hz, [1, 2, 3, 4], 0.8, at * 0.15) for at, hz in arpeggio])
    write("gong.wav", 1.5, [struck(110, [1, 1.48, 2.13, 2.76, 3.93, 5.4], 1.5)])
    write("shot.wav", 0.4, [noise(0.05), struck(70, [1, 2], 0.1)], "training")
    write("clang.wav", 0.6, [struck(740, [1, 1.48, 2.13, 2.76], 0.25)], "training")
    write("hiss.wav", 1.2, [noise(1)], "training")


if __name__ == "__main__":
    main()
