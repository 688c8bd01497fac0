"""The clerk's clients, who send numbered inputs and write down what they see."""

import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import dramaturg
from faults.checker import Line, Witness
from rig import PATIENCE, until

# Seconds between one client's inputs.
PACE = 0.01
# A client pauses while this many are not acknowledged, as when the show is down for long.
MAX_AHEAD = 100


class Player:
    def __init__(self, name: str, where: Mapping[str, Any]) -> None:
        self.name = name
        self.client = dramaturg.connect(name, timeout=PATIENCE, **where)
        self.receipts: list[Future[bool]] = []
        self.saw: list[Line] = []

    def send(self, is_resting: threading.Event, pace: float) -> None:
        while not is_resting.wait(pace):
            if len(self.receipts) < MAX_AHEAD or self.receipts[-MAX_AHEAD].done():
                number = len(self.receipts) + 1
                self.receipts.append(self.client.send("Clerk", "NOTE", self.name, number))

    def round_trip(self) -> bool:
        """Waits for its next input to be acknowledged, and says whether that was journaled."""
        sent = len(self.receipts)
        return until(lambda: self.receipts[sent:], f"{self.name} to send")[0].result(PATIENCE)

    def watch(self) -> None:
        for command in self.client:
            self.saw.append((command.id[0], command.text))


class Company:
    """Plays from when it is made until `rest`."""

    def __init__(self, places: Mapping[str, Mapping[str, Any]], pace: float = PACE) -> None:
        self.players = [Player(name, where) for name, where in places.items()]
        self._is_resting = threading.Event()
        self._threads = ThreadPoolExecutor(2 * len(self.players))
        self._sending = [self._threads.submit(p.send, self._is_resting, pace) for p in self.players]
        self._watching = [self._threads.submit(p.watch) for p in self.players]

    def round_trip(self) -> list[bool]:
        return [player.round_trip() for player in self.players]

    def recovery(self) -> float:
        """Waits until each player has had a new input acknowledged. Gives the seconds it took."""
        began = time.monotonic()
        marks = [(player.receipts, len(player.receipts)) for player in self.players]
        until(lambda: all(it[n:] and it[n].done() for it, n in marks), "the show to go on")
        return time.monotonic() - began

    def rest(self) -> None:
        """Stops sending, and waits until all that was sent is acknowledged."""
        self._is_resting.set()
        for sending in self._sending:
            sending.result(PATIENCE)
        self._each_receipt()

    def testify(self) -> dict[str, Witness]:
        """Waits for the show to end, and gives each player's side."""
        for watching in self._watching:
            watching.result(PATIENCE)
        return {p.name: Witness(len(p.receipts), p.saw) for p in self.players}

    def unjournaled(self) -> int:
        """How many inputs were acknowledged with the warning that a crash would lose them."""
        return self._each_receipt().count(False)

    def __enter__(self) -> "Company":
        return self

    def __exit__(self, *_: object) -> None:
        self._is_resting.set()
        for player in self.players:
            player.client.close(timeout=0)
        self._threads.shutdown()

    def _each_receipt(self) -> list[bool]:
        return [receipt.result(PATIENCE) for player in self.players for receipt in player.receipts]
