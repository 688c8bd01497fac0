"""The drills of a show that has a standby, and devices that must not notice."""

import itertools
import random
import shutil
import socket
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from faults import cluster, mishaps
from faults.checker import Result, check, check_devices, clerks_lines
from faults.company import Company
from faults.mishaps import Mishap
from faults.troupe import Troupe
from rig import PATIENCE, ROOT, Process, free_port, metric, until

HERE = Path(__file__).parent
WORKERS = ("ape", "mediator", "causal", "planner", "qualitative")
# Seconds between one client's inputs.
PACE = 0.04

# It keeps the causal engine at work, as the guards do the APE.
MARKSMAN = """<agent name="Marksman"><trigger time="1" repeat="y">
  <communique to="Plate" signal="BULLET" args="Plate.location, %vec(0, 1, 0), %vec(1, 0, 0)"/>
</trigger></agent>"""


@contextmanager
def _devices() -> Iterator[tuple[str, list[str]]]:
    """The far end of props.xml: its address, and a list that grows by all that it is sent."""
    heard: list[str] = []

    def listen() -> None:
        while packet := port.recv(2048):
            if b"ASC-E1.17" not in packet:
                heard.append(packet.decode())
            elif packet[113:115] == b"\0\7":
                heard.append(f"LAMP {packet[126]}")

    with socket.socket(type=socket.SOCK_DGRAM) as port:
        port.bind(("127.0.0.1", 0))
        listener = threading.Thread(target=listen, daemon=True)
        listener.start()
        try:
            yield f"127.0.0.1:{port.getsockname()[1]}", heard
        finally:
            port.sendto(b"", port.getsockname())
            listener.join(PATIENCE)


def _write_show(folder: Path, address: str, grace: str, *, is_whole: bool) -> tuple[Path, Path]:
    """The clerk and the props: alone, or in the training exercise. Gives the show and its venue."""
    script, more = folder / "show", '<include file="clerk.xml"/><include file="props.xml"/>'
    places = [f'name="{it}" host="{address}" {grace}' for it in ("prop", "lamp")]
    if is_whole:
        shutil.copytree(ROOT / "examples" / "training", script)
        xml = (script / "show.xml").read_text("utf-8").replace('"Training"', '"Ledger"')
        xml = xml.replace("</show>", f"{more}{MARKSMAN}</show>")
        places += [f'name="{it}" host="{address}"' for it in ("house", "beacon", "hazer")]
        places += [f'name="{it}" listen="{free_port()}"' for it in ("tracker", "sensors")]
    else:
        script.mkdir()
        xml = f'<show name="Ledger">{more}</show>'
    (script / "show.xml").write_text(xml, "utf-8")
    for part in ("clerk.xml", "props.xml"):
        shutil.copy(HERE / part, script)
    venue = folder / "venue.xml"
    venue.write_text(f"<venue>{''.join(f'<device {it}/>' for it in places)}</venue>")
    return script, venue


def _suffer(troupe: Troupe, company: Company, mishap: Mishap, dice: random.Random) -> float:
    """Returns the seconds that clients were without the show; if it had to wait for the fault to
    be put right, from then."""
    time.sleep(dice.uniform(0, 0.5))
    blows = [fault(troupe, target(troupe)) for fault, target in mishap.blows]
    with ExitStack() as faults:
        for blow in blows:
            faults.enter_context(blow)
        outage = company.recovery() if mishap.is_survived else None
        time.sleep(dice.uniform(0, 1 if mishap.is_survived else 3))
    again = company.recovery()
    cluster.wait_until_whole(troupe.nodes)
    troupe.cast()
    return again if outage is None else outage


def _perform(
    folder: Path, dice: random.Random, plan: Sequence[Mishap], *, is_whole: bool, grace: str = ""
) -> Result:
    result, outages = Result(), defaultdict(list)
    with ExitStack() as stack:
        address, heard = stack.enter_context(_devices())
        script, venue = _write_show(folder, address, grace, is_whole=is_whole)
        troupe = Troupe(stack, folder, 3 if is_whole else 1, is_wired=True)
        troupe.serve("bridge", str(script), "--venue", str(venue))
        if is_whole:
            troupe.serve("console", str(script))
            for worker in WORKERS:
                troupe.serve(worker)
        # Checkpoints are frequent, so that faults fall in the middle of them too.
        troupe.stage(script, "--wait-for", "bridge", "--checkpoint-every", "2")
        by_bus = {"address": troupe.bus, "show": "Ledger"}
        places = {"ann": {"address": troupe.address}, "bob": by_bus, "cat": by_bus}
        company = stack.enter_context(Company(places, PACE))
        until(lambda: "SHUT" in heard and "LAMP 255" in heard, "the show to set its devices")

        with (folder / "faults.log").open("w", buffering=1) as log:
            for mishap in plan:
                print(time.strftime("%X"), mishap.name, file=log)
                outages[mishap.name].append(_suffer(troupe, company, mishap, dice))
                print(f"  {outages[mishap.name][-1]:.2f} s", file=log)

        if is_whole:
            _wait_for_work(troupe)
        company.players[0].client.send("Stagehand", "REST").result(PATIENCE)
        # The lamp is sent its look again and again, and so shows that the bridge is at work.
        so_far = len(heard)
        until(lambda: sum(it.startswith("LAMP") for it in heard[so_far:]) > 3, "the devices")
        company.rest()
        if unjournaled := company.unjournaled():
            result.problems.append(f"{unjournaled} inputs were acknowledged without the journal")
        before_end = list(heard)
        result.problems += troupe.shut_down()
        until(lambda: "OPEN" in heard[len(before_end) :], "the shutdown to open the lock")
        witnesses, replayed = company.testify(), troupe.replay("Ledger")

    lines = clerks_lines(replayed)
    turns = sum(line.get("text", "").startswith("prop bell") for line in replayed)
    result.inputs, result.commands = sum(it.acknowledged for it in witnesses.values()), len(lines)
    result.problems += check(witnesses, lines) + check_devices(before_end, turns)
    if any("differs from the leader" in engine.said() for engine in troupe.engines):
        result.problems.append("a standby differed from its leader")
    result.remarks.append("seconds until every client had a new input acknowledged:")
    result.remarks += [
        f"  {name:36} {len(times):3} times, median {median(times):5.2f}, worst {max(times):5.2f}"
        for name, times in sorted(outages.items())
    ]
    rung = sum(line.startswith("BELL") for line in before_end)
    result.remarks.append(f"the bell rang for {rung} of {turns} commands")
    return result


def _wait_for_work(troupe: Troupe) -> None:
    """Those that the show keeps busy must be at work again."""
    for worker, service in (("ape", "los"), ("causal", "causal")):
        calls = f'calls_total{{outcome="ok",service="{service}"}}'
        replica = troupe.services[worker]
        until(partial(metric, replica, calls), f"the {worker} to be asked", every=0.1)


def _deal(deck: list[Mishap], dice: random.Random, faults: int) -> list[Mishap]:
    """The first round is in the deck's order, so that a short drill has its gravest faults."""
    shuffled = (mishap for _ in itertools.count() for mishap in dice.sample(deck, len(deck)))
    return list(itertools.islice(itertools.chain(deck, shuffled), faults))


def standby(folder: Path, dice: random.Random, faults: int) -> Result:
    """Two engines, a bridge and one broker."""
    deck = [*mishaps.TO_ENGINES, *mishaps.TO_LONE_BROKER]
    return _perform(folder, dice, _deal(deck, dice, faults), is_whole=False)


def lab(folder: Path, dice: random.Random, faults: int) -> Result:
    """The training exercise on two engines, with a cluster of three brokers and each service."""
    services = [it for name in ("bridge", "console", *WORKERS) for it in mishaps.to_service(name)]
    deck = [*mishaps.TO_CLUSTER, *services, *mishaps.TO_ENGINES[:4]]
    return _perform(folder, dice, _deal(deck, dice, faults), is_whole=True)


def impatient_devices(folder: Path, dice: random.Random) -> Result:
    """The devices give the show up before its broker is back. This must fail."""

    @contextmanager
    def away(troupe: Troupe, broker: Process) -> Iterator[None]:
        with mishaps.killed(troupe, broker):
            time.sleep(2)
            yield

    plan = [Mishap("only broker away", [(away, mishaps.chief_node)], is_survived=False)]
    return _perform(folder, dice, plan, is_whole=False, grace='grace="1s"')
