"""How much more four APEs answer than one, when each is held to a quarter of a core."""

import os
import statistics
from collections.abc import Iterator, Mapping

from lab.compose import Lab
from lab.images import output
from rig import ROOT


def run(images: Mapping[str, str], rounds: int, seconds: int) -> Iterator[str]:
    cargo = ["cargo", "bench", "--quiet", f"--manifest-path={ROOT}/Cargo.toml", "--bench=ape"]
    load = [os.environ["LOAD"]] if "LOAD" in os.environ else [*cargo, "--"]
    # There is no Jaeger in this run, and so nobody to send spans to.
    with Lab({**images, "APE_CPUS": "0.25", "OTEL_SDK_DISABLED": "true"}) as lab:

        def rate(apes: int) -> float:
            lab.compose("up", "--detach", "--scale", f"ape={apes}", "ape")
            lab.wait_until_healthy()
            [nats] = lab.containers("nats")
            return float(output(*load, f"nats://{nats.address()}", str(seconds)).split()[0])

        ratios = []
        for _ in range(rounds):
            one, four = rate(1), rate(4)
            ratios.append(four / one)
            yield f"one APE answers {one} calls a second, and four {four}: {four / one:.2f} times"
    yield f"the median is {statistics.median(ratios):.2f} times, and the aim is 3.4"
