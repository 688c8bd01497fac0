"""Commands, and the order in which their holds let them start. No I/O and no clock."""

import heapq
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from dramaturg.v1 import client_pb2

# What a queued command is taken to cost in memory, besides its text and words.
_OVERHEAD_BYTES = 256


@dataclass(frozen=True, eq=False)
class Command:
    """Something that the show wants done."""

    id: tuple[int, int]
    """Its tick, and its place among that tick's commands."""
    agent: str
    kind: str
    """`gfx`, `aud`, `sfx` or another."""
    text: str
    words: tuple[str, ...]
    """The text as its author split it: a visitor's name with a space in it is one word."""
    hold: bool
    """Its agent's next command waits until this one has finished or timed out."""
    timeout: float
    """Seconds to finish it in."""
    _end: Callable[[client_pb2.Outcome, str], None] = field(repr=False)

    def finish(self) -> None:
        """Says that it has been done. Only the first of `finish`, `fail` and a timeout counts."""
        self._end(client_pb2.OUTCOME_OK, "")

    def fail(self, reason: str = "") -> None:
        """Says that it could not be done."""
        self._end(client_pb2.OUTCOME_FAILED, reason)


class Schedule:
    """Gives out commands in the order of the log, passing over those that a hold keeps back.

    A command is known by its turn, which counts the commands that have been added.
    """

    def __init__(self) -> None:
        self._turns = 0
        self.clear()

    def clear(self) -> None:
        self.queued_bytes = 0
        self._queued: dict[int, client_pb2.Command] = {}
        self._reporting: dict[int, client_pb2.CommandId] = {}
        self._running: dict[int, tuple[client_pb2.Command, float]] = {}
        # For each agent, the turns not yet started, behind any that is running and holds.
        self._lanes: dict[str, deque[int]] = {}
        # A heap of the turns that are first in their lanes, and not yet started.
        self._ready: list[int] = []
        # The turns of unfinished <init> commands that hold: no later turn passes the first.
        self._barriers: deque[int] = deque()

    def add(self, command: client_pb2.Command) -> None:
        turn = self._turns = self._turns + 1
        self._queued[turn] = command
        self.queued_bytes += _cost(command)
        if command.report:
            self._reporting[turn] = command.id
        lane = self._lanes.setdefault(command.agent, deque())
        lane.append(turn)
        if len(lane) == 1:
            heapq.heappush(self._ready, turn)
        if command.init and command.hold:
            self._barriers.append(turn)

    def start(self, now: float) -> tuple[int, client_pb2.Command] | None:
        """Starts the first command that may start."""
        if not self._ready or (self._barriers and self._ready[0] > self._barriers[0]):
            return None
        turn = heapq.heappop(self._ready)
        command = self._queued.pop(turn)
        self.queued_bytes -= _cost(command)
        self._reporting.pop(turn, None)
        self._running[turn] = (command, now + command.timeout)
        if not command.hold:
            self._release(command.agent)
        return turn, command

    def end(self, turn: int) -> client_pb2.Command | None:
        """Ends a command, and returns it unless it had ended or been cleared already."""
        if turn not in self._running:
            return None
        command, _ = self._running.pop(turn)
        if command.hold:
            self._release(command.agent)
            if command.init:
                self._barriers.popleft()
        return command

    def overdue(self, now: float) -> list[int]:
        return [turn for turn, (_, deadline) in self._running.items() if deadline <= now]

    def waiting(self) -> list[client_pb2.CommandId]:
        """The commands that the script waits for, and that wait behind others.

        With nothing running it is the caller who is not reading, and they should time out.
        """
        return list(self._reporting.values()) if self._running else []

    def is_drained(self) -> bool:
        return not self._queued

    def _release(self, agent: str) -> None:
        lane = self._lanes[agent]
        lane.popleft()
        if lane:
            heapq.heappush(self._ready, lane[0])
        else:
            del self._lanes[agent]


def _cost(command: client_pb2.Command) -> int:
    return _OVERHEAD_BYTES + 2 * len(command.text)
