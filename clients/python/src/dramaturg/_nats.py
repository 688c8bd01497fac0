"""The protocol over NATS."""

import asyncio
import random
import secrets
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager, suppress
from urllib.parse import unquote, urlsplit

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg

from dramaturg._errors import LinkError, RefusedError
from dramaturg._session import SILENCE_TIMEOUT
from dramaturg.v1.client_pb2 import ConnectRequest, ConnectResponse
from dramaturg.v1.pose_pb2 import PoseFrame
from dramaturg.v1.story_pb2 import WatchPosesRequest, WatchPosesResponse

# Messages that have come and not been read. One that is dropped shows as a gap, and is made good.
_MAX_UNREAD = 4096


class Nats:
    is_lossy, silence = True, SILENCE_TIMEOUT

    def __init__(self, urls: str, show: str, token: str | None) -> None:
        parts = [urlsplit(url.strip()) for url in urls.split(",")]
        hosts = [part.netloc.rpartition("@")[2] for part in parts]
        self._servers = [f"{part.scheme}://{host}" for part, host in zip(parts, hosts, strict=True)]
        self.place = f"{', '.join(self._servers)} (show {show!r})"
        user, password = parts[0].username, parts[0].password
        random.shuffle(self._servers)
        self._user = unquote(user) if user and password else None
        self._password = unquote(password) if password else None
        self._token = unquote(user) if user and not password else token
        self._subject = f"dramaturg.v1.story.{escape(show)}"

    async def link(
        self, requests: AsyncIterator[ConnectRequest]
    ) -> AsyncGenerator[ConnectResponse, None]:
        link = secrets.token_hex(12)
        async with self._subscribed(f"{self._subject}.down.{link}") as (client, inbox):

            async def send() -> None:
                with suppress(nats.errors.Error, OSError):
                    async for request in requests:
                        await client.publish(
                            f"{self._subject}.up.{link}", request.SerializeToString()
                        )
                await client.close()

            sending = asyncio.create_task(send())
            try:
                async for payload in inbox:
                    yield ConnectResponse.FromString(payload)
            finally:
                sending.cancel()

    def move_on(self) -> bool:
        # A server that has lost its power is not found out until a link has timed out on it.
        self._servers.append(self._servers.pop(0))
        return False

    async def poses(self, group: str) -> AsyncGenerator[PoseFrame, None]:
        subject = f"{self._subject}.poses" + (f".{escape(group)}" if group else "")
        async with self._subscribed(subject) as (client, inbox):

            async def ask() -> None:
                request = WatchPosesRequest(group=group).SerializeToString()
                with suppress(nats.errors.Error, OSError):
                    while group:
                        await client.publish(f"{self._subject}.watch", request)
                        await asyncio.sleep(1)

            asking = asyncio.create_task(ask())
            try:
                async for payload in inbox:
                    yield WatchPosesResponse.FromString(payload).frame
            finally:
                asking.cancel()

    @asynccontextmanager
    async def _subscribed(self, subject: str) -> AsyncIterator[tuple[Client, AsyncIterator[bytes]]]:
        """A new connection, and the payloads that come on that subject until it closes."""
        unread: asyncio.Queue[bytes | None] = asyncio.Queue()
        client = Client()

        async def on_message(message: Msg) -> None:
            if unread.qsize() < _MAX_UNREAD:
                unread.put_nowait(message.data)

        async def on_close() -> None:
            unread.put_nowait(None)

        async def on_error(error: Exception) -> None:
            # When a write fails, the library gives up before it gets as far as `on_close`.
            if isinstance(error, OSError) and client.is_connected:
                unread.put_nowait(None)

        async def inbox() -> AsyncIterator[bytes]:
            while (payload := await unread.get()) is not None:
                yield payload

        try:
            # A link does not outlive its connection, so it is the caller who tries again.
            await client.connect(
                self._servers,
                dont_randomize=True,
                user=self._user,
                password=self._password,
                token=self._token,
                allow_reconnect=False,
                max_reconnect_attempts=1,
                reconnect_time_wait=0,
                closed_cb=on_close,
                error_cb=on_error,
            )
            await client.subscribe(subject, cb=on_message)
            yield client, inbox()
        except (nats.errors.Error, OSError, asyncio.TimeoutError) as error:
            if "authorization violation" in str(error).lower():
                raise RefusedError(f"the NATS server at {self.place} needs credentials") from None
            raise LinkError(f"no NATS server answers ({error})") from None
        finally:
            with suppress(nats.errors.Error, OSError):
                await client.close()


def escape(name: str) -> str:
    """A name as one token of a subject."""
    plain = b"-_"
    escaped = (chr(b) if bytes([b]).isalnum() or b in plain else f"%{b:02X}" for b in name.encode())
    return "".join(escaped) or "%"
