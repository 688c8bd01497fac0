"""Compares what clients sent and saw with the replay of the journal."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

Line = tuple[int, str]
"""A command of the clerk: its tick and its text."""


@dataclass
class Witness:
    """One client's side of the story."""

    acknowledged: int
    """Its inputs were numbered from 1, and this many were acknowledged: all that it sent."""
    saw: list[Line]


@dataclass
class Result:
    inputs: int = 0
    commands: int = 0
    problems: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def clerks_lines(replayed: Sequence[Mapping[str, Any]]) -> list[Line]:
    return [(line["tick"], line["text"]) for line in replayed if line["kind"] == "ledger"]


def check(witnesses: Mapping[str, Witness], replayed: Sequence[Line]) -> list[str]:
    """What went wrong, if anything did."""
    problems = []
    lines = [text.split() for _, text in replayed]
    if [int(words[0]) for words in lines] != list(range(1, len(lines) + 1)):
        problems.append("the show lost its state: the clerk's lines do not count up from 1")
    for name, witness in witnesses.items():
        if witness.acknowledged == 0:
            problems.append(f"{name} had no input acknowledged, so this run proves nothing")
        noted = [int(words[3]) for words in lines if words[1:3] == ["note", name]]
        sent = range(1, witness.acknowledged + 1)
        problems += _compare(f"{name}'s inputs", sent, noted)
        problems += _compare(f"{name}'s commands", replayed, witness.saw)
    return problems


def check_devices(heard: Sequence[str], turns: int) -> list[str]:
    """`heard` is what the devices of props.xml were sent until the show was about to be stopped.
    `turns` is how often the journal has its stagehand turn the dial and ring the bell."""
    problems = []
    for device, wanted, safe in (("lock", "SHUT", "OPEN"), ("lamp", "LAMP 255", "LAMP 0")):
        if wanted not in heard:
            problems.append(f"the {device} was never set, so this run proves nothing")
        elif safe in heard[heard.index(wanted) :]:
            problems.append(f"the {device} went to its safe state")
    dial, bell = (
        [int(line.split()[1]) for line in heard if line.startswith(word)]
        for word in ("DIAL", "BELL")
    )
    if dial[-1:] != [turns]:
        problems.append(f"the dial ended at {dial[-1:]}, and not at {turns}")
    if not bell:
        problems.append("the bell never rang, so this run proves nothing")
    # It may be missed, since it is never rung late.
    return problems + _compare("the bell", sorted(set(bell) & set(range(1, turns + 1))), bell)


def _compare(what: str, expected: Sequence[object], found: Sequence[object]) -> list[str]:
    wanted, got = Counter(expected), Counter(found)
    wrong = {
        "lost": [item for item in wanted if item not in got],
        "doubled": [item for item in wanted if got[item] > wanted[item]],
        "made up": [item for item in got if item not in wanted],
    }
    if not any(wrong.values()):
        wrong["out of order"] = [a for a, b in zip_longest(found, expected) if a != b]
    return [f"{what}: {len(bad)} {how}, first {bad[0]}" for how, bad in wrong.items() if bad]
