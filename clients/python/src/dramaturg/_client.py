"""The client, as its caller sees it."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from functools import partial
from types import TracebackType

from dramaturg._errors import DisconnectedError
from dramaturg._network import Network
from dramaturg._poses import Pose
from dramaturg._schedule import Command
from dramaturg._session import Session
from dramaturg._transport import Transport
from dramaturg._values import Value, encode, triple
from dramaturg.v1 import client_pb2, pose_pb2

DEFAULT_ADDRESS = "127.0.0.1:7700"


def connect(
    name: str,
    address: str | None = None,
    *,
    show: str | None = None,
    token: str | None = None,
    kinds: Iterable[str] = (),
    groups: Iterable[str] = (),
    observer: bool = False,
    on_reset: Callable[[], object] | None = None,
    timeout: float | None = 10,
) -> "Client":
    """Joins a show. From then on the client reconnects by itself, for as long as it takes.

    Args:
        name: Its name in the show. It replaces any client that has the same.
        address: `HOST:PORT` for gRPC, `https://HOST:PORT` for that with TLS, or `nats://HOST:PORT`.
            An engine and its standby, or a cluster's servers, have commas between them. By default,
            `DRAMATURG_CONNECT` from the environment, or else this machine's port 7700.
        show: The show's name, which NATS needs, since shows can share a broker.
        token: The show's token, by default `DRAMATURG_TOKEN`; on NATS, the broker's.
        kinds: The kinds of command that it takes, such as `gfx`; every kind if there are none.
        groups: The groups that it is in. The show's own `<client>` overrides these and `kinds`.
        observer: It gets every command, whoever that is for, and the show does not wait for it.
        on_reset: Undoes what commands have set up, when the show starts afresh or the client has
            to catch up. The thread that reads commands calls it, before it gets the next.
        timeout: Seconds to keep trying for; with `None`, for ever.

    Raises:
        DisconnectedError: The show was not reached in time.
        RefusedError: The show will not have this client, as when its token is wrong.
    """
    if isinstance(kinds, str) or isinstance(groups, str):
        raise TypeError("kinds and groups are lists of names, like ['gfx']")
    address = address or os.environ.get("DRAMATURG_CONNECT") or DEFAULT_ADDRESS
    hello = client_pb2.Hello(name=name, kinds=kinds, groups=groups, observer=observer)
    return Client(_transport(address, show, token), hello, on_reset, timeout)


def _transport(address: str, show: str | None, token: str | None) -> Transport:
    if address.startswith(("nats://", "tls://")):
        if show is None:
            raise ValueError("on NATS, give the show's name as show=")
        try:
            from dramaturg._nats import Nats
        except ModuleNotFoundError as error:
            raise ModuleNotFoundError("for NATS, install dramaturg[nats]") from error
        return Nats(address, show, token)
    from dramaturg._grpc import Grpc

    return Grpc(address, token or os.environ.get("DRAMATURG_TOKEN"))


class Client:
    """A member of a show, made by `connect`. Close it, or use it in a `with` block."""

    def __init__(
        self,
        transport: Transport,
        hello: client_pb2.Hello,
        on_reset: Callable[[], object] | None,
        timeout: float | None,
    ) -> None:
        self._session = session = Session(hello)
        self._changed = threading.Condition()
        self._on_reset = on_reset
        # The command that a `for` loop's body has.
        self._current: Command | None = None
        self._network = Network(transport, session, self._changed)
        try:
            with self._changed:
                self._changed.wait_for(lambda: session.has_joined or session.ending, timeout)
                if not session.has_joined:
                    trouble = self._network.trouble or "it does not answer"
                    raise session.ending or DisconnectedError(
                        f"cannot reach the show at {transport.place}: {trouble}"
                    )
        except BaseException:
            self.close(timeout=0)
            raise

    def __iter__(self) -> Iterator[Command]:
        """The commands, one at a time, until the show ends or the client is closed.

        Each is finished when the next is asked for, unless the loop's body has failed it.
        """
        while True:
            self._finish_current()
            try:
                self._current = command = self.receive()
            except DisconnectedError:
                if self._session.has_failed:
                    raise
                return
            if command is not None:
                yield command

    def receive(self, timeout: float | None = None) -> Command | None:
        """Starts the next command that no hold keeps back; `None` if there is none in that time.

        This is for doing several at once, and for game loops, with a timeout of 0. The caller
        has to finish or fail each command.

        Raises:
            DisconnectedError: There will be no more commands.
        """
        deadline = None if timeout is None else time.monotonic() + timeout
        session = self._session
        while True:
            with self._changed:
                now = time.monotonic()
                is_reset, session.is_reset = session.is_reset, False
                if not is_reset:
                    if session.ending is not None:
                        session.time_out_commands(now)
                    if started := session.schedule.start(now):
                        return self._command(*started)
                    if session.ending is not None and session.schedule.is_drained():
                        raise session.ending
                    if deadline is not None and now >= deadline:
                        return None
                    # A short wait lets Ctrl-C in on Windows, and holds time out after the end.
                    self._changed.wait(0.25 if deadline is None else min(0.25, deadline - now))
            if is_reset and self._on_reset is not None:
                self._on_reset()

    def send(self, to: str, signal: str, *args: Value) -> Future[bool]:
        """Sends a signal to an agent, a group or `*`, without waiting.

        The future is done when the show has acted on it. Its result is `True`, or `False` if the
        show's journal is failing, so that a crash would lose it. It raises `RefusedError` if the
        show cannot take the input, and `DisconnectedError` if the client ends first. Its
        callbacks run on the background thread, and must not block.

        Raises:
            BacklogError: Too many inputs are waiting.
        """
        message = client_pb2.Signal(to=to, name=signal, args=[encode(arg) for arg in args])
        return self._submit(client_pb2.Input(signal=message))

    def set(self, agent: str, variable: str, value: Value) -> Future[bool]:
        """Sets an agent's variable, in the manner of `send`."""
        message = client_pb2.SetVariable(agent=agent, variable=variable, value=encode(value))
        return self._submit(client_pb2.Input(set=message))

    def set_pose(
        self,
        agent: str,
        *,
        location: Iterable[float] | None = None,
        linear_velocity: Iterable[float] | None = None,
        linear_acceleration: Iterable[float] | None = None,
        orientation: Iterable[float] | None = None,
        angular_velocity: Iterable[float] | None = None,
        angular_acceleration: Iterable[float] | None = None,
    ) -> None:
        """Sets the given parts of an agent's pose, for a tracker: the latest wins, and one that
        is lost is not sent again."""

        def part(vector: Iterable[float] | None) -> list[float]:
            return [] if vector is None else triple(vector)

        pose = pose_pb2.Pose(
            agent=agent,
            location=part(location),
            linear_velocity=part(linear_velocity),
            linear_acceleration=part(linear_acceleration),
            orientation=part(orientation),
            angular_velocity=part(angular_velocity),
            angular_acceleration=part(angular_acceleration),
        )
        with self._changed:
            self._check_open()
            self._session.set_pose(client_pb2.Input(pose=pose))
        self._network.wake()

    def watch_poses(self, group: str = "") -> Mapping[str, Pose]:
        """Starts to follow the agents' poses, and returns a live view of them, empty at first.

        A pose is extrapolated to the moment that it is read, by half a second at most. With a
        group, only its agents are sent.
        """
        return self._network.watch_poses(group)

    def close(self, timeout: float = 5) -> None:
        """Waits up to that many seconds for the inputs to be acknowledged, and leaves the show."""
        self._finish_current()
        try:
            with self._changed:
                self._changed.wait_for(lambda: not self._session.outbox, timeout)
        finally:
            with self._changed:
                self._session.end(DisconnectedError("the client is closed"), is_failure=False)
                self._session.schedule.clear()
                self._changed.notify_all()
            self._network.join()

    def __enter__(self) -> "Client":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error is not None and self._current is not None:
            self._current.fail(repr(error))
        self.close()

    def _check_open(self) -> None:
        if self._session.ending is not None:
            raise self._session.ending

    def _submit(self, message: client_pb2.Input) -> Future[bool]:
        with self._changed:
            self._check_open()
            receipt = self._session.outbox.add(message)
        self._network.wake()
        return receipt

    def _finish_current(self) -> None:
        if (command := self._current) is not None:
            command.finish()

    def _command(self, turn: int, message: client_pb2.Command) -> Command:
        return Command(
            id=(message.id.tick, message.id.index),
            agent=message.agent,
            kind=message.kind,
            text=message.text,
            words=tuple(message.words),
            hold=message.hold,
            timeout=message.timeout,
            _end=partial(self._end_command, turn),
        )

    def _end_command(self, turn: int, outcome: client_pb2.Outcome, reason: str) -> None:
        with self._changed:
            is_reported = self._session.end_command(turn, outcome, reason)
            self._changed.notify_all()
        if is_reported:
            self._network.wake()
