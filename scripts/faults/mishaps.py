"""What can befall a troupe. Each is a block, at whose end the fault is put right."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass

from faults.cluster import Node
from faults.troupe import Troupe
from rig import Process, until

Fault = Callable[[Troupe, Process], AbstractContextManager[None]]
Target = Callable[[Troupe], Process]


@dataclass
class Mishap:
    name: str
    blows: list[tuple[Fault, Target]]
    is_survived: bool = True
    """The show must go on while it lasts, and not only after it."""


@contextmanager
def killed(_: Troupe, process: Process) -> Iterator[None]:
    process.kill()
    yield
    process.restart()
    process.wait_until_listening()


def frozen(_: Troupe, process: Process) -> AbstractContextManager[None]:
    return process.frozen()


@contextmanager
def cut_from_bus(troupe: Troupe, engine: Process) -> Iterator[None]:
    with ExitStack() as stack:
        for relay in troupe.uplinks[engine]:
            stack.enter_context(relay.unplugged())
        yield


@contextmanager
def cut_from_clients(troupe: Troupe, engine: Process) -> Iterator[None]:
    with troupe.doors[engine].unplugged():
        yield


@contextmanager
def full(troupe: Troupe, process: Process) -> Iterator[None]:
    with troupe.disks[process].full(process.process.pid):
        yield
    if process in troupe.nodes:
        # JetStream turns itself off when its disk is full, and stays off.
        process.restart()


def leader(troupe: Troupe) -> Process:
    return troupe.cast()[0]


def standby(troupe: Troupe) -> Process:
    return troupe.cast()[1]


def chief_node(troupe: Troupe) -> Node:
    """The one that takes the journal's appends."""
    if len(troupe.nodes) == 1:
        return troupe.nodes[0]
    return until(lambda: list(filter(Node.leads_journal, troupe.nodes)), "an election", 0.1)[0]


def other_node(troupe: Troupe) -> Process:
    return troupe.nodes[troupe.nodes.index(chief_node(troupe)) - 1]


def _to(name: str, target: Target) -> list[Mishap]:
    return [Mishap(f"{name} {it.__name__}", [(it, target)]) for it in (killed, frozen)]


def to_service(name: str) -> list[Mishap]:
    return _to(name, lambda troupe: troupe.services[name])


TO_ENGINES = [
    *_to("leader", leader),
    Mishap("leader cut from the bus", [(cut_from_bus, leader)]),
    Mishap("leader cut from everything", [(cut_from_bus, leader), (cut_from_clients, leader)]),
    Mishap("leader's disk full", [(full, leader)]),
    Mishap("leader killed, standby's disk full", [(full, standby), (killed, leader)]),
    *_to("standby", standby),
]

TO_LONE_BROKER = [
    Mishap("only broker restarted", [(killed, chief_node)], is_survived=False),
    Mishap("only broker frozen", [(frozen, chief_node)], is_survived=False),
    Mishap("only broker's disk full", [(full, chief_node)], is_survived=False),
]

TO_CLUSTER = [
    Mishap("leader and journal's node killed", [(killed, leader), (killed, chief_node)]),
    Mishap("leader and journal's node frozen", [(frozen, leader), (frozen, chief_node)]),
    *_to("journal's node", chief_node),
    *_to("another node", other_node),
    Mishap("journal's node's disk full", [(full, chief_node)]),
]
