#!/usr/bin/env python3
"""The bridge's speed, measured from outside a running `dramaturg`, on Linux and on loopback.

BINARY=target/release/dramaturg benches/devices.py latency
BINARY=target/release/dramaturg benches/devices.py fades
"""

import random
import socket
import struct
import sys
import tempfile
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

from device_rig import Receiver, Room
from rig import free_port

TICK = 1 / 60
PRESSES = 2000
UNIVERSES = 64
SECONDS = 20
# Where an sACN packet has its universe, and its levels.
UNIVERSE, LEVELS = slice(113, 115), slice(126, None)


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[int(share * (len(values) - 1))]


def latency(folder: Path, node: Receiver) -> bool:
    """From an OSC packet in, through one action, to the sACN packet that has its level."""
    port, times, rng = free_port(), [], random.Random(0)
    xml = f"""
      <device name="desk" protocol="osc" listen="{port}">
        <input address="/go" to="Lamp" signal="GO"/>
      </device>
      <device name="lamp" protocol="sacn" host="{node.address}" channel="1"/>
      <agent name="Lamp">
        <action signal="GO" params="level"><sfxcommand>lamp set {{@level}}</sfxcommand></action>
      </agent>"""
    with Room(folder, xml) as room, socket.socket(type=socket.SOCK_DGRAM) as desk:
        room.expect("+desk")
        for press in range(PRESSES):
            # An answer comes just after a tick, so this puts the next press anywhere in one.
            time.sleep(rng.uniform(0, TICK))
            level, sent = press % 255 + 1, time.perf_counter()
            desk.sendto(b"/go\0,i\0\0" + struct.pack(">i", level), ("127.0.0.1", port))
            while node.recv(2048)[LEVELS][0] != level:
                pass
            times.append(1000 * (time.perf_counter() - sent))
    p50, p99, target = percentile(times, 0.5), percentile(times, 0.99), 1000 * TICK + 2
    print(f"{PRESSES} presses: least {min(times):.2f} ms, p50 {p50:.2f} ms, p99 {p99:.2f} ms")
    print(f"target: p99 within {target:.2f} ms")
    return p99 <= target


def cpu_seconds(pid: int) -> dict[str, float]:
    """By the threads' names."""
    spent: dict[str, float] = defaultdict(float)
    for task in Path(f"/proc/{pid}/task").iterdir():
        nanoseconds = int((task / "schedstat").read_text().split()[0])
        spent[(task / "comm").read_text().strip()] += nanoseconds / 1e9
    return spent


def fades(folder: Path, node: Receiver) -> bool:
    """Every channel of every universe fading at once, as 128 four-channel fixtures to each."""
    places = [(u, c) for u in range(1, UNIVERSES + 1) for c in range(1, 513, 4)]
    xml = "".join(
        f'<device name="f{n}" protocol="sacn" host="{node.address}" universe="{universe}" '
        f'channel="{channel}" channels="red green blue white"/>'
        for n, (universe, channel) in enumerate(places, 1)
    )
    xml += f"""<agent name="F" count="{len(places)}"><action signal="START">
      <sfxcommand>f{{@INDEX}} fade 100% {2 * SECONDS}s</sfxcommand></action></agent>"""
    node.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
    arrivals: dict[bytes, list[float]] = defaultdict(list)
    with Room(folder, xml) as room:
        while (first := min(node.recv(2048)[LEVELS])) < 16:
            pass
        start, before = time.perf_counter(), cpu_seconds(room.process.pid)
        while (now := time.perf_counter()) < start + SECONDS:
            packet = node.recv(2048)
            arrivals[packet[UNIVERSE]].append(now)
        after = cpu_seconds(room.process.pid)
    risen = min(packet[LEVELS]) - first
    assert len(arrivals) == UNIVERSES
    assert abs(risen - 128) < 8, f"half of the fade raised the levels by {risen}"
    rates = [(len(times) - 1) / (times[-1] - times[0]) for times in arrivals.values()]
    gaps = [1000 * (b - a) for times in arrivals.values() for a, b in pairwise(times)]
    whole = (sum(after.values()) - sum(before.values())) / SECONDS
    bridge = (after["bridge"] - before["bridge"]) / SECONDS
    print(f"{UNIVERSES} universes: {min(rates):.1f} to {max(rates):.1f} frames a second")
    print(
        f"between frames: p50 {percentile(gaps, 0.5):.1f} ms, p99 {percentile(gaps, 0.99):.1f} ms"
    )
    print(f"{whole:.1%} of a core for the process, of which the bridge's thread has {bridge:.1%}")
    print("target: 44 frames a second within 10% of a core")
    return min(rates) >= 43.5 and whole <= 0.1


def main() -> int:
    measure = {"latency": latency, "fades": fades}.get("".join(sys.argv[1:]))
    if measure is None:
        print(__doc__, file=sys.stderr)
        return 2
    with tempfile.TemporaryDirectory() as folder, Receiver() as node:
        return 0 if measure(Path(folder), node) else 1


if __name__ == "__main__":
    sys.exit(main())
