"""How long an input takes to come back as a command, when each commit is synced by a cluster."""

import random
import re
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, quantiles

import dramaturg
from faults.checker import Result
from faults.troupe import Troupe
from rig import PATIENCE, Process, metric

RATE = 60
ECHO = f"""<show name="Echo" rate="{RATE}"><client name="caller" required="y"/><agent name="Echo">
  <action signal="SAY" params="n"><gfxcommand hold="n">{{@n}}</gfxcommand></action>
</agent></show>"""


def _commits(engine: Process) -> tuple[float, float]:
    """The mean time of an append, and the bound of the bucket that has the 99th percentile."""
    with urllib.request.urlopen(f"http://{engine.address}/metrics", timeout=PATIENCE) as page:
        buckets = re.findall(r'commit_seconds_bucket{le="(.+)"} (\d+)', page.read().decode())
    count = int(buckets[-1][1])
    bound = next(float(bound) for bound, within in buckets if int(within) >= 0.99 * count)
    return metric(engine, "commit_seconds_sum") / count, bound


def latency(folder: Path, dice: random.Random, faults: int) -> Result:
    """No faults, but a hundred inputs in place of each, at random moments, over gRPC."""
    result, waits, script = Result(), [], folder / "echo.xml"
    script.write_text(ECHO)
    with ExitStack() as stack:
        troupe = Troupe(stack, folder, 3, is_wired=False)
        troupe.stage(script)
        client = stack.enter_context(dramaturg.connect("caller", troupe.address, timeout=PATIENCE))
        commands = iter(client)
        client.send("Echo", "NOTHING").result(PATIENCE)
        for number in range(100 * faults):
            time.sleep(dice.uniform(0, 1 / RATE))
            sent = time.perf_counter()
            client.send("Echo", "SAY", number)
            text = next(commands).text
            waits.append(1000 * (time.perf_counter() - sent))
            if text != str(number):
                result.problems.append(f"input {number} came back as {text}")
        commit, bound = (1000 * seconds for seconds in _commits(troupe.cast()[0]))
        result.problems += troupe.shut_down()
    cuts = quantiles(waits, n=100, method="inclusive")
    result.inputs = result.commands = len(waits)
    result.remarks += [
        f"from an input to its command: median {cuts[49]:.1f} ms, 99th percentile {cuts[98]:.1f},"
        f" worst {max(waits):.1f}; two ticks are {2000 / RATE:.1f}",
        f"a commit takes {commit:.1f} ms on average, which is {commit / mean(waits):.0%} of the"
        f" mean, and 99% take at most {bound:g} ms",
    ]
    return result
