"""The lab with its standby, under visitors who come and go, watched for anything that grows."""

import logging
import os
import random
import time
from collections.abc import Iterator, Mapping, Sequence

import dramaturg
from lab.compose import Container, Lab
from lab.drill import open_door, start
from lab.images import output
from rig import PATIENCE

SAMPLES = 20
# Small, so that the journals reach their bounds early.
KEEP_BYTES = "16MiB"

# In each container: its first process's own memory in KiB, its open files, and KiB on its disk.
PROBE = """awk '/^RssAnon/ { print $2 }' /proc/1/status; ls /proc/1/fd 2>&- | wc -l
du -sk /var/lib/dramaturg /var/tmp 2>/dev/null | awk '{ sum += $1 } END { print sum }'"""

# How much higher the last quarter's peak may be than the second's: a share, and then an amount.
# An engine's disk goes up and down by a segment, and NATS's memory with its collector.
SLACK = {"KiB of memory": (0.25, 8192), "open files": (0.1, 8), "KiB of disk": (0.1, 10240)}


def peaks(samples: Sequence[int]) -> tuple[int, int]:
    """In the second quarter, and in the last. The first is for filling up."""
    quarter = len(samples) // 4
    return max(samples[quarter : 2 * quarter]), max(samples[-quarter:])


def is_flat(measure: str, samples: Sequence[int]) -> bool:
    (share, amount), (was, now) = SLACK[measure], peaks(samples)
    return now <= was * (1 + share) + amount


def _probe(container: Container) -> list[int]:
    return [int(it) for it in output("docker", "exec", container.id, "sh", "-c", PROBE).split()]


def _visit(lab: Lab, address: str, name: str, dice: random.Random) -> int:
    """A client that was never seen plays for a few seconds. Returns how many inputs it sent."""
    token, acts = lab.variables["DRAMATURG_TOKEN"], dice.randrange(5, 40)
    with dramaturg.connect(name, address, token=token, kinds=["gfx"], timeout=PATIENCE) as visitor:
        if dice.random() < 0.2:
            open_door(lab)
        for _ in range(acts):
            steer = ("STEER", dice.uniform(-1, 1), dice.uniform(0, 1))
            signal, *args = dice.choice([steer, steer, ("KEY_DOWN", "Space"), ("KEY_DOWN", "g")])
            visitor.send("Exercise", str(signal), *args).result(PATIENCE)
            time.sleep(0.1)
    return acts


def run(images: Mapping[str, str], minutes: float) -> Iterator[str]:
    logging.getLogger("dramaturg").setLevel(logging.ERROR)
    with Lab({**images, "KEEP_BYTES": KEEP_BYTES}, has_standby=True) as lab:
        start(lab)
        os.environ["SSL_CERT_FILE"] = str(lab.authority)
        # Jaeger and Prometheus keep what they are given, and are meant to grow.
        watched = [it for it in lab.containers() if it.service not in ("jaeger", "prometheus")]
        engines = (it for it in watched if it.service in ("story", "standby"))
        address = ",".join(f"https://{it.address()}" for it in engines)
        samples: dict[str, list[list[int]]] = {it.service: [] for it in watched}
        dice, began, visitors, inputs = random.Random(1), time.monotonic(), 0, 0
        for sample in range(1, SAMPLES + 1):
            while time.monotonic() < began + 60 * minutes * sample / SAMPLES:
                visitors += 1
                inputs += _visit(lab, address, f"visitor-{visitors}", dice)
            for container in watched:
                samples[container.service].append(_probe(container))
        restarted = [it.service for it in lab.containers() if it.facts["RestartCount"]]

    yield f"{minutes:g} minutes, {visitors} visitors, {inputs} inputs"
    yield "the peak of the second quarter, and of the last:"
    growing = []
    for service, rows in sorted(samples.items()):
        columns = dict(zip(SLACK, zip(*rows, strict=True), strict=True))
        cells = ("{:7} {:7} ".format(*peaks(it)) + measure for measure, it in columns.items())
        yield f"  {service:12}{'  '.join(cells)}"
        growing += [f"{service}'s {name}" for name, it in columns.items() if not is_flat(name, it)]
    assert not restarted, f"a restart would hide a leak: {restarted}"
    assert not growing, f"still growing: {growing}"
    yield "nothing was restarted, and nothing grows"
