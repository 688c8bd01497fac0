"""Runs a session over one link after another, on the background thread."""

import asyncio
import concurrent.futures
import random
import threading
import time
from collections.abc import AsyncIterator, Coroutine
from contextlib import aclosing, suppress

from google.protobuf.message import DecodeError

from dramaturg._errors import DisconnectedError, LinkError, RefusedError, log
from dramaturg._poses import FORGET_AFTER, Poses
from dramaturg._session import Session
from dramaturg._transport import Transport
from dramaturg.v1.client_pb2 import ConnectRequest, Leave

# Seconds between looks at the time, for timeouts and signs of life.
_BEAT = 0.05
# Seconds between links, picked at random so that a room of clients does not come back as one.
_RETRY = (0.1, 0.3)
# Seconds that the show has to see a client off.
_LEAVE_TIMEOUT = 1.0

# What is to be sent on a link, and then None. More is put in only when it is empty.
_Requests = asyncio.Queue[list[ConnectRequest] | None]

_starting = threading.Lock()
_loop: asyncio.AbstractEventLoop | None = None


def _background() -> asyncio.AbstractEventLoop:
    """The one loop that all clients share, since gRPC's asyncio side does not cope with several."""
    global _loop
    with _starting:
        if _loop is None:
            _loop = asyncio.new_event_loop()
            # The NATS library's tasks die loudly when their socket is reset. Ours are all awaited.
            _loop.set_exception_handler(lambda _, context: log.debug("%s", context))
            threading.Thread(target=_loop.run_forever, name="dramaturg", daemon=True).start()
        return _loop


class Network:
    """`changed` guards the session, and is notified when the network has changed it."""

    def __init__(
        self, transport: Transport, session: Session, changed: threading.Condition
    ) -> None:
        self._transport, self._session, self._changed = transport, session, changed
        self._loop = _background()
        self._wake = asyncio.Event()
        self._poses: dict[str, Poses] = {}
        self._watching: list[asyncio.Task[None]] = []
        self.trouble = ""
        """Why the latest link broke, until another works."""
        self._running = asyncio.run_coroutine_threadsafe(self._run(), self._loop)

    def wake(self) -> None:
        """Says that the session has something to send, or has ended."""
        self._loop.call_soon_threadsafe(self._wake.set)

    def watch_poses(self, group: str) -> Poses:
        with self._changed:
            if group not in self._poses:
                self._poses[group] = Poses()
                self._loop.call_soon_threadsafe(self._start_watching, group)
            return self._poses[group]

    def join(self) -> None:
        """Waits for the last link to close, once the session has ended."""
        self.wake()
        concurrent.futures.wait([self._running], timeout=2 * _LEAVE_TIMEOUT)

    async def _run(self) -> None:
        try:
            while self._session.ending is None:
                try:
                    await self._run_link()
                except (LinkError, DecodeError) as error:
                    self._note(str(error))
                with self._changed:
                    self._session.time_out_commands(time.monotonic())
                    self._changed.notify_all()
                if self._session.ending is None and not self._transport.move_on():
                    await asyncio.sleep(random.uniform(*_RETRY))
        except Exception as error:
            # Whatever it was, the caller must not be left waiting.
            if not isinstance(error, RefusedError):
                log.exception("the client has failed")
            why = error if isinstance(error, RefusedError) else DisconnectedError(repr(error))
            with self._changed:
                self._session.end(why, is_failure=True)
                self._changed.notify_all()
        finally:
            for watching in self._watching:
                watching.cancel()

    async def _run_link(self) -> None:
        requests: _Requests = asyncio.Queue()
        with self._changed:
            hello = self._session.open_link(time.monotonic(), is_lossy=self._transport.is_lossy)
        requests.put_nowait([hello])
        await _race(self._read(requests), self._write(requests))

    async def _read(self, requests: _Requests) -> None:
        async def each() -> AsyncIterator[ConnectRequest]:
            while (batch := await requests.get()) is not None:
                self._wake.set()
                for request in batch:
                    yield request

        try:
            async with aclosing(self._transport.link(each())) as responses:
                async for response in responses:
                    with self._changed:
                        self._changed.notify_all()
                        self._session.take(response, time.monotonic())
                    if response.HasField("welcome"):
                        self.trouble = ""
                    self._wake.set()
        finally:
            requests.put_nowait(None)
        raise LinkError("the connection was closed")

    async def _write(self, requests: _Requests) -> None:
        next_beat = 0.0
        while self._session.ending is None:
            self._wake.clear()
            with self._changed:
                now, due = time.monotonic(), []
                self._session.check_link(now, self._transport.silence)
                if now >= next_beat:
                    next_beat = now + _BEAT
                    if self._session.time_out_commands(now):
                        self._changed.notify_all()
                    due = self._session.sign_of_life(now) if requests.empty() else []
                if requests.empty():
                    due += self._session.outgoing(now)
            if due:
                requests.put_nowait(due)
            timer = self._loop.call_later(_BEAT, self._wake.set)
            await self._wake.wait()
            timer.cancel()
        requests.put_nowait([ConnectRequest(leave=Leave())])
        requests.put_nowait(None)
        await asyncio.sleep(_LEAVE_TIMEOUT)

    def _note(self, trouble: str) -> None:
        if not self.trouble and self._session.has_joined and self._session.ending is None:
            log.warning("lost the show at %s (%s): trying again", self._transport.place, trouble)
        self.trouble = trouble or "the link was ended"

    def _start_watching(self, group: str) -> None:
        if self._session.ending is None:
            self._watching.append(self._loop.create_task(self._watch(group, self._poses[group])))

    async def _watch(self, group: str, poses: Poses) -> None:
        while True:
            # It is the link that reports trouble.
            with suppress(
                LinkError, RefusedError, DecodeError, StopAsyncIteration, asyncio.TimeoutError
            ):
                async with aclosing(self._transport.poses(group)) as frames:
                    while True:
                        poses.take(await asyncio.wait_for(anext(frames), FORGET_AFTER))
            await asyncio.sleep(random.uniform(*_RETRY))


async def _race(*coroutines: Coroutine[None, None, None]) -> None:
    """Runs them until one ends, and ends as it did."""
    tasks = [asyncio.create_task(coroutine) for coroutine in coroutines]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    next(task for task in tasks if task in done).result()
