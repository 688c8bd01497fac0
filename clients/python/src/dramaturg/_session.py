"""The client's half of the protocol, across any number of links. No I/O and no clock."""

import math
import secrets

from dramaturg._errors import DisconnectedError, DramaturgError, LinkError, RefusedError, log
from dramaturg._outbox import Outbox
from dramaturg._schedule import Schedule
from dramaturg.v1 import client_pb2
from dramaturg.v1.client_pb2 import ConnectRequest

# Seconds of silence after which a link is dead: before its welcome, and after it.
WELCOME_TIMEOUT, SILENCE_TIMEOUT = 2.0, 5.0
# Seconds without an acknowledgement after which a link that can lose inputs is sent them again.
RESEND_AFTER = 1.0
# Seconds between signs of life. The show wants one a second.
ALIVE_EVERY = 0.5
# Commands that the caller has not read. Well above what the show keeps, so that a catch-up fits.
MAX_QUEUED_BYTES = 256 << 20
# These keep their messages far below the protocol's limit.
MAX_WAITING, MAX_REASON_CHARS = 4096, 4096


class Session:
    def __init__(self, hello: client_pb2.Hello) -> None:
        self._hello = hello
        self._hello.instance = secrets.token_hex(16)
        self.outbox = Outbox()
        self.schedule = Schedule()
        self.has_joined = False
        # The caller has yet to be told of a reset.
        self.is_reset = False
        # Why no link will be opened again, and whether that is something for the caller to mind.
        self.ending: DramaturgError | None = None
        self.has_failed = False
        # Each agent's newest pose that has not been sent.
        self._poses: dict[str, client_pb2.Input] = {}
        self._is_welcome = self._is_lossy = False
        self._heard = self._progressed = self._alive_at = -math.inf
        self._waiting: list[client_pb2.CommandId] = []

    def open_link(self, now: float, *, is_lossy: bool) -> ConnectRequest:
        """Returns the new link's first message."""
        self._is_welcome, self._is_lossy = False, is_lossy
        self._heard = self._progressed = now
        self._poses.clear()
        self.outbox.rewind()
        self._hello.next_input = self.outbox.oldest
        return ConnectRequest(hello=self._hello)

    def take(self, response: client_pb2.ConnectResponse, now: float) -> None:
        """Acts on a message from the show. Raises `LinkError` if the link has to go."""
        self._heard = now
        match response.WhichOneof("message"):
            case "welcome":
                self._is_welcome = self.has_joined = True
            case "batch":
                self._take_batch(response.batch)
            case "ack":
                if response.ack.number >= self.outbox.oldest:
                    self._progressed = now
                self.outbox.acknowledge(response.ack)
            case "refusal":
                self.outbox.refuse(response.refusal)
            case "goodbye":
                self._take_goodbye(response.goodbye)

    def check_link(self, now: float, silence: float = SILENCE_TIMEOUT) -> None:
        if now - self._heard > (silence if self._is_welcome else WELCOME_TIMEOUT):
            raise LinkError("the show does not answer")

    def outgoing(self, now: float) -> list[ConnectRequest]:
        """The inputs to send now."""
        if not self._is_welcome:
            return []
        if not self.outbox:
            self._progressed = now
        elif self._is_lossy and now - self._progressed >= RESEND_AFTER:
            self._progressed = now
            self.outbox.rewind()
        requests = [ConnectRequest(input=i) for i in (*self.outbox.take(), *self._poses.values())]
        self._poses.clear()
        return requests

    def sign_of_life(self, now: float) -> list[ConnectRequest]:
        """An `Alive`, if one is due, or if another command has had to wait."""
        waiting = self.schedule.waiting()[:MAX_WAITING]
        is_news = waiting and waiting[-1:] != self._waiting[-1:]
        if not self._is_welcome or not (is_news or now - self._alive_at >= ALIVE_EVERY):
            return []
        self._alive_at, self._waiting = now, waiting
        return [ConnectRequest(alive=client_pb2.Alive(waiting=waiting))]

    def set_pose(self, message: client_pb2.Input) -> None:
        """Queues a pose, over the same parts of any that has not been sent."""
        queued = self._poses.setdefault(message.pose.agent, client_pb2.Input())
        for part, _ in message.pose.ListFields():
            queued.pose.ClearField(part.name)
        queued.MergeFrom(message)

    def end_command(self, turn: int, outcome: client_pb2.Outcome, reason: str) -> bool:
        """Says whether the show is to be told."""
        command = self.schedule.end(turn)
        if command is None or not command.report or self.ending is not None:
            return False
        # An exception's text may quote a file name that is not Unicode.
        reason = reason[:MAX_REASON_CHARS].encode(errors="replace").decode()
        finish = client_pb2.Finish(command=command.id, outcome=outcome, reason=reason)
        self.outbox.add(client_pb2.Input(finish=finish))
        return True

    def time_out_commands(self, now: float) -> bool:
        """Says whether there were any."""
        overdue = self.schedule.overdue(now)
        for turn in overdue:
            self.end_command(turn, client_pb2.OUTCOME_TIMEOUT, "")
        return bool(overdue)

    def end(self, why: DramaturgError, *, is_failure: bool) -> None:
        if self.ending is None:
            self.ending, self.has_failed = why, is_failure
            self.outbox.abandon(why)

    def _take_batch(self, batch: client_pb2.Batch) -> None:
        if batch.previous != self._hello.position:
            raise LinkError("a batch of commands was lost")
        self._hello.position = batch.position
        if batch.reset:
            self.schedule.clear()
            self.is_reset = True
        for command in batch.commands:
            self.schedule.add(command)
        if self.schedule.queued_bytes > MAX_QUEUED_BYTES:
            log.warning("too many commands are unread: dropping them, and joining afresh")
            self.schedule.clear()
            self._hello.position = ""
            raise LinkError("this client has fallen too far behind")

    def _take_goodbye(self, goodbye: client_pb2.Goodbye) -> None:
        match goodbye.reason:
            case client_pb2.GOODBYE_REASON_REFUSED:
                self.end(RefusedError(goodbye.text), is_failure=True)
            case client_pb2.GOODBYE_REASON_REPLACED:
                self.end(DisconnectedError(goodbye.text), is_failure=True)
            case client_pb2.GOODBYE_REASON_ENDED:
                self.end(DisconnectedError("the show has ended"), is_failure=False)
        raise LinkError(goodbye.text)
