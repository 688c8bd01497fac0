"""A running show with devices, and the other people's programs that stand at their far ends.

Everything is on loopback, or else in a network namespace of the test's own.
"""

import functools
import json
import os
import select
import shutil
import socket
import subprocess
import sys
import threading
import tty
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rig import PATIENCE, ROOT, Process, binary, environment, free_port, until

# It logs what it hears, and gives any command that it is sent.
WITNESS = """
  <agent name="A">
    <var name="level" value="-1"/>
    <action signal="DO" params="text"><asl>%sfxcommand(text, done='DONE');</asl></action>
    <action signal="DONE" params="outcome"><syscommand>log {@outcome}</syscommand></action>
    <action signal="ONLINE" params="name"><syscommand>log +{@name}</syscommand></action>
    <action signal="OFFLINE" params="name"><syscommand>log -{@name}</syscommand></action>
    <action signal="S" params="value"><syscommand>log S {@value}</syscommand></action>
  </agent>
"""


def need(program: str) -> str:
    found = shutil.which(program, path=os.environ["PATH"] + ":/usr/sbin:/sbin")
    if found is None:
        raise RuntimeError(f"this test needs {program}; scripts/test lists the Debian packages")
    return found


def call(program: str, *words: object, stdin: str = "") -> str:
    """Runs a program to its end, and returns what it printed."""
    command = [need(program), *map(str, words)]
    done = subprocess.run(
        command, input=stdin, capture_output=True, text=True, timeout=PATIENCE, check=False
    )
    if done.returncode != 0:
        raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def write_show(folder: Path, xml: str, rate: int = 60) -> Path:
    script = folder / "show.xml"
    script.write_text(f'<show name="Room" rate="{rate}">{xml}{WITNESS}</show>')
    return script


class Room(Process):
    """A show of some devices and the witness."""

    def __init__(
        self, folder: Path, xml: str, *flags: str, verb: Sequence[str] = ("run",), rate: int = 60
    ) -> None:
        port, self.script = free_port(), write_show(folder, xml, rate)
        self.journal, self._printed = folder / "journal", folder / "printed.jsonl"
        self._printed.touch()
        places = ["--listen", f"127.0.0.1:{port}", "--journal", str(self.journal)]
        command = [str(binary()), *verb, str(self.script), "--json", *places, *flags]
        super().__init__(folder, port, ["sh", "-c", 'exec "$@" >>"$0"', self._printed, *command])

    def logged(self, start: str = "") -> list[str]:
        lines = [json.loads(line) for line in self._printed.read_text().split("\n")[:-1]]
        texts = [line["text"] for line in lines if line["kind"] in ("log", "error")]
        return [text for text in texts if text.startswith(start)]

    def expect(self, text: str, times: int = 1) -> None:
        """Waits until the show has logged this so many times in all."""
        try:
            until(lambda: self.logged().count(text) >= times, text)
        except TimeoutError as error:
            raise AssertionError(f"no {text!r} in {self.logged()}\n{self.said()}") from error

    def do(self, command: str) -> str:
        """Has the script give a command, and returns how it ended."""

        def outcomes() -> list[str]:
            return [text for text in self.logged() if text in ("ok", "failed", "timeout")]

        before = len(outcomes())
        call(str(binary()), "send", "A", "DO", command, "--connect", self.address, "--timeout=60")
        return until(lambda: outcomes()[before:], f"the end of {command}")[0]


class Bridge(Process):
    """`serve bridge`, for a room's show."""

    def __init__(self, room: Room, bus: str, *flags: str) -> None:
        port = free_port()
        places = ["--bus", bus, "--listen", f"127.0.0.1:{port}"]
        super().__init__(
            room.folder, port, [binary(), "serve", "bridge", room.script, *places, *flags]
        )


class Mosquitto(Process):
    """A broker that remembers nothing when it is restarted."""

    def __init__(self, folder: Path, settings: str = "allow_anonymous true", port: int = 0) -> None:
        port = port or free_port()
        config = folder / "mosquitto.conf"
        config.write_text(f"listener {port} 127.0.0.1\nuser root\n{settings}\n")
        super().__init__(folder, port, [need("mosquitto"), "-c", config])

    def publish(self, topic: str, payload: str, *flags: str) -> None:
        call(
            "mosquitto_pub",
            "-h",
            "127.0.0.1",
            "-p",
            self.port,
            "-q",
            1,
            "-t",
            topic,
            "-m",
            payload,
            *flags,
        )

    @contextmanager
    def subscriber(self, topic: str) -> Iterator[list[str]]:
        """Each message, as its topic and payload."""
        self.publish("ready", "yes", "-r")
        place = ["-h", "127.0.0.1", "-p", self.port]
        with printing("mosquitto_sub", *place, "-v", "-t", topic, "-t", "ready") as lines:
            until(lambda: "ready yes" in lines, "a subscription")
            lines.remove("ready yes")
            yield lines


@contextmanager
def printing(program: str, *words: object) -> Iterator[list[str]]:
    """Runs a program for a while, with a list that grows by each line that it prints."""
    lines: list[str] = []
    command = [need("stdbuf"), "-oL", need(program), *map(str, words)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:

        def read() -> None:
            for line in process.stdout or ():
                lines.append(line.strip())

        reader = threading.Thread(target=read, daemon=True)
        reader.start()
        try:
            yield lines
        finally:
            process.kill()
            reader.join()


class Receiver(socket.socket):
    """A UDP port on loopback."""

    def __init__(self) -> None:
        super().__init__(type=socket.SOCK_DGRAM)
        self.bind(("127.0.0.1", 0))
        self.settimeout(PATIENCE)
        self.address = f"127.0.0.1:{self.getsockname()[1]}"

    def first(self, fits: Callable[[bytes], bool]) -> bytes:
        """Passes over packets until one fits."""

        def look() -> bytes | None:
            packets = [self.recv(2048), *self.waiting()]
            return next(filter(fits, packets), None)

        return until(look, "a packet")

    def waiting(self) -> Iterator[bytes]:
        while select.select([self], [], [], 0)[0]:
            yield self.recv(2048)


def send_udp(port: int, packet: bytes, source: str = "127.0.0.1") -> None:
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        sender.bind((source, 0))
        sender.sendto(packet, ("127.0.0.1", port))


class Cable:
    """The far end of a serial port, which is a pseudo-terminal at `path` while it is plugged in."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.plug()

    def plug(self) -> None:
        self._far, self._near = os.openpty()
        tty.setraw(self._near)
        self._received = b""
        self.path.symlink_to(os.ttyname(self._near))

    def pull(self) -> None:
        self.path.unlink()
        os.close(self._far)
        os.close(self._near)

    def write(self, data: bytes) -> None:
        os.write(self._far, data)

    def read_to(self, end: bytes) -> bytes:
        """What has come since the last call, up to and with `end`."""

        def has_come() -> bool:
            while select.select([self._far], [], [], 0)[0]:
                self._received += os.read(self._far, 4096)
            return end in self._received

        until(has_come, repr(end))
        before, _, self._received = self._received.partition(end)
        return before + end


def isolated(test: Callable[..., None]) -> Callable[..., None]:
    """Runs a test in a new network namespace, which has loopback and nothing else."""

    @functools.wraps(test)
    def run(**fixtures: object) -> None:
        if "IN_NAMESPACE" in os.environ:
            call("ip", "link", "set", "lo", "up")
            return test(**fixtures)
        name = os.environ["PYTEST_CURRENT_TEST"].rsplit(" ", 1)[0]
        pytest = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", name]
        done = subprocess.run(
            [need("unshare"), "--map-root-user", "--net", *pytest],
            cwd=ROOT,
            env=os.environ | {"IN_NAMESPACE": "1"},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return None

    return run


def add_interface(name: str, address: str) -> None:
    """In a namespace: an interface, whose cable goes to another named `far-NAME`."""
    assert "IN_NAMESPACE" in os.environ
    call("ip", "link", "add", name, "type", "veth", "peer", "name", f"far-{name}")
    call("ip", "address", "add", f"{address}/24", "broadcast", "+", "dev", name)
    call("ip", "link", "set", f"far-{name}", "up")
    call("ip", "link", "set", name, "up")


def dramaturg(folder: Path, *words: object, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [binary(), *map(str, words)],
        env=environment(folder) | variables,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )
