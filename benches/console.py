"""Measures the console on 10,000 moving agents: its frames, its seeks, and what they cost the tick.

cargo build --release
BINARY=target/release/dramaturg PYTHONPATH=scripts python benches/console.py
"""

import json
import random
import statistics
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

from rig import PATIENCE, ROOT, Show, metric

SECONDS = 30
RATE = 60


def frame(show: Show, query: str) -> tuple[float, Any]:
    began = time.perf_counter()
    url = f"http://{show.address}/v1/console/frame?{query}"
    with urllib.request.urlopen(url, timeout=PATIENCE) as answer:
        body = answer.read()
    return (time.perf_counter() - began) * 1000, json.loads(body)


def report(what: str, times: list[float]) -> None:
    print(f"{what}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


def watch(show: Show, is_open: bool) -> None:
    """Asks for the floor plan as a page does, or else only waits."""
    names = ("tick_seconds_count", "tick_seconds_sum", "late_ticks_total")
    before, end = [metric(show, name) for name in names], time.monotonic() + SECONDS
    times, ticks, cast = [], set(), ""
    while time.monotonic() < end:
        if is_open:
            took, seen = frame(show, f"floor={cast}")
            cast = seen["state"]["floor"]["version"]
            times.append(took)
            ticks.add(seen["state"]["ticks"])
        time.sleep(0.08)
    count, seconds, late = (
        metric(show, name) - was for name, was in zip(names, before, strict=True)
    )
    print(f"console open: {is_open}; a tick takes {seconds / count * 1000:.2f} ms; {late:.0f} late")
    if is_open:
        report(f"{len(ticks) / SECONDS:.1f} new states a second; a frame", times)


def main() -> None:
    script = ROOT / "benches" / "tick" / "shows" / "bounce.xml"
    with tempfile.TemporaryDirectory() as folder, Show(Path(folder), script) as show:
        watch(show, is_open=False)
        watch(show, is_open=True)
        last = frame(show, "")[1]["state"]
        print(f"{last['living']} agents, {last['ticks']} ticks")
        # Checkpoints are 30 seconds apart, so this is as far from one as a tick can be.
        report("the first seek", [frame(show, f"tick={30 * RATE - 20}&search=")[0]])
        ticks = random.Random(0).sample(range(last["ticks"] - RATE), 40)
        report("then 40 at random", [frame(show, f"tick={tick}&search=")[0] for tick in ticks])


if __name__ == "__main__":
    main()
