"""The drills. Each runs a show with the clerk and its three clients, does something bad to it
again and again at moments that the seed picks, then lets it finish and checks the whole history."""

import random
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import dramaturg
from faults import latency, nuisances, takeovers
from faults.checker import Result, check, clerks_lines
from faults.company import Company
from faults.disk import Disk
from rig import PATIENCE, Broker, Show, until

SCRIPT = Path(__file__).with_name("ledger.xml")
# Snapshots are frequent, so that faults fall in the middle of them too.
FLAGS = ("--checkpoint-every", "0.3")


Drill = Callable[[Path, random.Random, int], Result]


@contextmanager
def _performance(show: Show, result: Result, broker: Broker | None = None) -> Iterator[Company]:
    """Plays while the block runs, and then fills in the result."""
    by_grpc = {"address": show.address}
    by_bus = by_grpc if broker is None else {"address": broker.url, "show": "Ledger"}
    with show, Company({"ann": by_grpc, "bob": by_bus, "cat": by_bus}) as company:
        company.round_trip()
        yield company
        until(lambda: all(company.round_trip()), "the journal to be well")
        company.rest()
        if (status := show.stop()) != 0:
            result.problems.append(f"the show ended with status {status}")
        witnesses = company.testify()
        if unjournaled := company.unjournaled():
            result.remarks.append(
                f"{unjournaled} inputs acknowledged while the journal was failing"
            )
    replayed = clerks_lines(show.replay())
    result.inputs = sum(witness.acknowledged for witness in witnesses.values())
    result.commands = len(replayed)
    result.problems += check(witnesses, replayed)


def _kill_at_random(show: Show, company: Company, dice: random.Random, faults: int) -> None:
    for _ in range(faults):
        # One kill in three falls while the show is still recovering from the one before.
        if dice.random() < 1 / 3:
            time.sleep(dice.uniform(0, 0.1))
        else:
            company.round_trip()
            time.sleep(dice.uniform(0, 0.4))
        show.restart()


def kill(folder: Path, dice: random.Random, faults: int) -> Result:
    """`kill -9`, with the journal on disk."""
    show, result = Show(folder, SCRIPT, *FLAGS), Result()
    with _performance(show, result) as company:
        _kill_at_random(show, company, dice, faults)
    return result


@contextmanager
def _lab(folder: Path, result: Result) -> Iterator[tuple[Show, Broker, Company]]:
    with Broker(folder) as broker:
        show = Show(folder, SCRIPT, *FLAGS, "--bus", broker.url, "--level", "replicated")
        with _performance(show, result, broker) as company:
            yield show, broker, company


def kill_replicated(folder: Path, dice: random.Random, faults: int) -> Result:
    """`kill -9`, with the journal in JetStream and two of the clients on NATS."""
    result = Result()
    with _lab(folder, result) as (show, _, company):
        _kill_at_random(show, company, dice, faults)
    return result


def broker(folder: Path, dice: random.Random, faults: int) -> Result:
    """The broker of that same lab is killed, and is back within three seconds."""
    result = Result()
    with _lab(folder, result) as (_, server, company):
        for _ in range(faults):
            time.sleep(dice.uniform(0, 0.4))
            server.kill()
            time.sleep(dice.uniform(0, 3))
            server.restart()
            until(lambda: all(company.round_trip()), "the journal to be well")
    return result


def full_disk(folder: Path, dice: random.Random, faults: int) -> Result:
    """The journal's disk fills up. The show must play on and say so, and when there is room again
    it must store what it held back, so that it survives a `kill -9`."""
    result = Result()
    with Disk(folder / "journal") as disk:
        result.remarks.append(disk.kind)
        show = Show(folder, SCRIPT, *FLAGS)
        with _performance(show, result) as company:
            for _ in range(faults):
                time.sleep(dice.uniform(0, 0.4))
                with disk.full(show.process.pid):
                    until(lambda: not any(company.round_trip()), "clients to be warned")
                    time.sleep(dice.uniform(0, 1))
                until(lambda: all(company.round_trip()), "the journal to be well")
                show.restart()
                company.round_trip()
    return result


def bad_clients(folder: Path, dice: random.Random, faults: int) -> Result:
    """A slow, a dead and a flooding client join, and are sent about 2 MB for each fault."""
    show, result, waits = Show(folder, SCRIPT, *FLAGS), Result(), []
    with (
        _performance(show, result) as company,
        dramaturg.connect("porter", show.address, kinds=["none"], timeout=PATIENCE) as porter,
        nuisances.joined(show.address),
    ):
        for _ in range(20 * faults):
            porter.send("Porter", "LOAD", "x" * dice.randrange(200_000))
            started = time.monotonic()
            company.players[0].round_trip()
            waits.append(1000 * (time.monotonic() - started))
        shouts, slipped = nuisances.effect(show.address)
    if not shouts:
        result.problems.append("the flood never reached the show")
    result.remarks += [
        f"{shouts} signals from the flood were acted on, and the clock slipped by {slipped} ticks",
        f"another client's next input was sent and acknowledged in {median(waits):.0f} ms"
        f" at the median, and {max(waits):.0f} ms at worst",
    ]
    return result


def sabotage(folder: Path, dice: random.Random, faults: int) -> Result:
    """An old copy of the journal is put back, which loses acknowledged inputs. This must fail."""
    show, result = Show(folder, SCRIPT, *FLAGS), Result()
    with _performance(show, result) as company:
        show.kill()
        old = shutil.copytree(show.journal, folder / "old")
        show.restart()
        _kill_at_random(show, company, dice, faults)
        company.round_trip()
        show.kill()
        shutil.rmtree(show.journal)
        old.rename(show.journal)
        show.restart()
    return result


DRILLS: dict[str, Drill] = {
    drill.__name__.replace("_", "-"): drill
    for drill in (
        kill,
        kill_replicated,
        broker,
        full_disk,
        bad_clients,
        takeovers.standby,
        takeovers.lab,
        latency.latency,
    )
}
