"""Real processes for black-box tests to start, kill and cut off: a show, a broker, a network.

All listen on loopback, and keep their files in a folder that the caller gives.
"""

import json
import os
import secrets
import select
import signal
import socket
import subprocess
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parent.parent
# Seconds. Only something that would hang takes this long.
PATIENCE = 60.0

T = TypeVar("T")
P = TypeVar("P", bound="Process")


def binary() -> Path:
    """The `dramaturg` under test: the debug build, unless `BINARY` names another."""
    target = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
    return Path(os.environ.get("BINARY", target / "debug" / "dramaturg")).resolve()


def until(condition: Callable[[], T | None], what: str, every: float = 0.01) -> T:
    """Waits for the condition to give something."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(every)
    return result


def free_port() -> int:
    """A port for a server that will be restarted. It is below those that the system hands to
    outgoing connections, so none of them can take it while the server is down."""
    while True:
        port = 20000 + secrets.randbelow(12000)
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port


class Process:
    """A server that can be started again and again, with the same port and files."""

    def __init__(self, folder: Path, port: int, command: Sequence[str | Path]) -> None:
        self.folder, self.port, self.address = folder, port, f"127.0.0.1:{port}"
        self._command = command
        self._log = folder / f"{port}.log"
        self.process = self._spawn()

    def restart(self) -> None:
        self.kill()
        self.process = self._spawn()

    def kill(self) -> None:
        """Ends it without warning, as `kill -9` does."""
        self.process.kill()
        self.process.wait()

    def stop(self) -> int:
        """Asks it to end, and returns its exit status."""
        self.process.terminate()
        return self.process.wait(PATIENCE)

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Its connections stay open, as those of a machine that has lost power do."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def said(self) -> str:
        """All that it has written to stderr."""
        return self._log.read_text(errors="replace")

    def wait_until_listening(self) -> None:
        def is_listening() -> bool:
            if self.process.poll() is not None:
                raise RuntimeError(f"{self._command[0]} has ended:\n{self.said()}")
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) == 0

        until(is_listening, f"{self._command[0]} to listen")

    def __enter__(self: P) -> P:
        try:
            self.wait_until_listening()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def _spawn(self) -> subprocess.Popen[bytes]:
        with self._log.open("ab") as log:
            return subprocess.Popen(
                self._command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                env=environment(self.folder),
            )


def environment(folder: Path) -> dict[str, str]:
    """Keeps the user's own settings and state folder out of a test."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("DRAMATURG_")}
    return kept | {"HOME": str(folder), "XDG_STATE_HOME": str(folder / "state")}


class Broker(Process):
    """A `nats-server` with JetStream."""

    def __init__(self, folder: Path, *flags: str) -> None:
        port = free_port()
        self.url = f"nats://127.0.0.1:{port}"
        storage = ["--jetstream", "--store_dir", str(folder / "jetstream")]
        listen = ["--addr", "127.0.0.1", "--port", str(port)]
        super().__init__(folder, port, ["nats-server", *storage, *listen, *flags])


class Show(Process):
    """A running show, with its journal on disk."""

    def __init__(self, folder: Path, script: Path, *flags: str) -> None:
        port = free_port()
        self.journal = folder / "journal"
        places = ["--listen", f"127.0.0.1:{port}", "--journal", str(self.journal)]
        super().__init__(folder, port, [binary(), "run", script, *places, *flags])

    def replay(self) -> list[dict[str, Any]]:
        return replay(self.folder, str(self.journal))


def replay(folder: Path, *source: str) -> list[dict[str, Any]]:
    command = [str(binary()), "replay", *source]
    done = subprocess.run(
        command, capture_output=True, text=True, env=environment(folder), check=False
    )
    if done.returncode != 0:
        raise RuntimeError(f"replay failed:\n{done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines()]


class Replica(Process):
    """One replica of a service, such as an APE."""

    def __init__(self, folder: Path, service: str, *flags: str) -> None:
        port = free_port()
        listen = ["--listen", f"127.0.0.1:{port}"]
        super().__init__(folder, port, [binary(), "serve", service, *listen, *flags])


def metric(server: Process, name: str) -> float:
    """One of a show's or a replica's metrics, named without its prefix; 0 if it has none."""
    with urllib.request.urlopen(f"http://{server.address}/metrics", timeout=PATIENCE) as page:
        values = dict(line.rsplit(" ", 1) for line in page.read().decode().splitlines())
    return float(values.get(f"dramaturg_{name}", 0))


class Relay:
    """A network between clients and a server, whose connections can be cut."""

    def __init__(self, server_port: int) -> None:
        self._server = ("127.0.0.1", server_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._sockets: list[socket.socket] = []
        self._is_open = threading.Event()
        self._is_open.set()
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self) -> None:
        """Breaks every connection, with whatever is on its way. New ones can be made."""
        while self._sockets:
            _hang_up(self._sockets.pop())

    @contextmanager
    def unplugged(self) -> Iterator[None]:
        """Nothing passes, and nobody is told. Afterwards what was on its way arrives, late."""
        self._is_open.clear()
        try:
            yield
        finally:
            self._is_open.set()

    def __enter__(self) -> "Relay":
        return self

    def __exit__(self, *_: object) -> None:
        _hang_up(self._listener)
        self.cut()

    def _accept(self) -> None:
        with suppress(OSError), self._listener:
            while True:
                near, _ = self._listener.accept()
                threading.Thread(target=self._carry, args=(near,), daemon=True).start()

    def _carry(self, near: socket.socket) -> None:
        self._is_open.wait()
        with suppress(OSError), near, socket.create_connection(self._server) as far:
            self._sockets.append(near)
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            other = {near: far, far: near}
            while True:
                for source in select.select([near, far], [], [])[0]:
                    self._is_open.wait()
                    if not (data := source.recv(1 << 16)):
                        return
                    other[source].sendall(data)


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
