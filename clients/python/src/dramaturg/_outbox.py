"""Numbered inputs, kept until the show acknowledges them. No I/O and no clock."""

from collections import deque
from concurrent.futures import Future
from typing import NamedTuple

from dramaturg._errors import BacklogError, RefusedError, log
from dramaturg.v1 import client_pb2

# The protocol's limit on a message, less room for its number and envelope.
MAX_INPUT_BYTES = (1 << 20) - 64
# What may wait here, as when the show is paused or away.
MAX_KEPT, MAX_KEPT_BYTES = 16384, 16 << 20
# What may be on its way at once: well within what the show lets wait for a tick.
MAX_SENT, MAX_SENT_BYTES = 1024, 2 << 20


class _Kept(NamedTuple):
    input: client_pb2.Input
    size: int
    receipt: Future[bool]


class Outbox:
    def __init__(self) -> None:
        self._numbered = 0
        self._sent: deque[_Kept] = deque()
        self._unsent: deque[_Kept] = deque()
        self._bytes = self._sent_bytes = 0
        self._refusals: dict[int, str] = {}
        self._last_refusal = ""

    def __len__(self) -> int:
        return len(self._sent) + len(self._unsent)

    @property
    def oldest(self) -> int:
        """The number of the first input that has no acknowledgement."""
        return self._numbered - len(self) + 1

    def add(self, message: client_pb2.Input) -> Future[bool]:
        size = message.ByteSize()
        if size > MAX_INPUT_BYTES:
            raise ValueError(f"an input of {size} bytes is over the limit of {MAX_INPUT_BYTES}")
        # The end of a command is always taken: there are no more of those than of commands.
        is_full = len(self) >= MAX_KEPT or self._bytes + size > MAX_KEPT_BYTES
        if is_full and not message.HasField("finish"):
            raise BacklogError(f"{len(self)} inputs are already waiting for the show")
        message.number = self._numbered = self._numbered + 1
        receipt: Future[bool] = Future()
        # A number cannot be taken back, so neither can the input.
        receipt.set_running_or_notify_cancel()
        self._unsent.append(_Kept(message, size, receipt))
        self._bytes += size
        return receipt

    def take(self) -> list[client_pb2.Input]:
        """The inputs to send now."""
        inputs = []
        while self._unsent and len(self._sent) < MAX_SENT:
            if self._sent_bytes + self._unsent[0].size > MAX_SENT_BYTES:
                break
            kept = self._unsent.popleft()
            self._sent.append(kept)
            self._sent_bytes += kept.size
            inputs.append(kept.input)
        return inputs

    def rewind(self) -> None:
        """Makes all that is kept due to be sent again."""
        self._unsent.extendleft(reversed(self._sent))
        self._sent.clear()
        self._sent_bytes = 0

    def refuse(self, refusal: client_pb2.Refusal) -> None:
        # A tracker with the wrong agent's name is refused many times a second.
        if refusal.reason != self._last_refusal:
            log.warning("the show refused an input: %s", refusal.reason)
        self._last_refusal = refusal.reason
        if self.oldest <= refusal.number <= self._numbered:
            self._refusals[refusal.number] = refusal.reason

    def acknowledge(self, ack: client_pb2.Ack) -> None:
        while self and self.oldest <= ack.number:
            kept = self._pop()
            if (reason := self._refusals.pop(kept.input.number, None)) is None:
                kept.receipt.set_result(not ack.unjournaled)
            else:
                kept.receipt.set_exception(RefusedError(reason))

    def abandon(self, error: Exception) -> None:
        lost = sum(not kept.input.HasField("finish") for kept in (*self._sent, *self._unsent))
        if lost:
            log.warning("%d inputs were never acknowledged: %s", lost, error)
        while self:
            self._pop().receipt.set_exception(error)

    def _pop(self) -> _Kept:
        if self._sent:
            kept = self._sent.popleft()
            self._sent_bytes -= kept.size
        else:
            kept = self._unsent.popleft()
        self._bytes -= kept.size
        return kept
