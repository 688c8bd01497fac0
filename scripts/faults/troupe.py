"""A show on two engines, with its brokers and its other services, all of them real processes."""

import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from faults import cluster
from faults.disk import Disk
from rig import PATIENCE, Process, Relay, Replica, binary, environment, metric, replay, until

FLAGS = ("--standby", "--keep-bytes", "256MiB")


class Troupe:
    """With `is_wired`, all that passes to and from an engine goes through relays of its own, and
    each journal is on a disk that can be filled."""

    def __init__(self, stack: ExitStack, folder: Path, nodes: int, *, is_wired: bool) -> None:
        self._stack, self._folder, self._is_wired = stack, folder, is_wired
        self.disks: dict[Process, Disk] = {}
        self.uplinks: dict[Process, list[Relay]] = {}
        self.doors: dict[Process, Relay] = {}
        self.engines: list[Process] = []
        self.services: dict[str, Process] = {}
        folders = [folder / f"nats{number}" for number in range(nodes)]
        disks = [self._disk(it / "jetstream", 256) for it in folders if is_wired]
        self.nodes = cluster.start(stack, folders)
        self.disks.update(zip(self.nodes, disks, strict=False))
        self.bus = ",".join(node.url for node in self.nodes)

    def _disk(self, folder: Path, megabytes: int) -> Disk:
        folder.parent.mkdir(exist_ok=True)
        return self._stack.enter_context(Disk(folder, megabytes))

    def serve(self, service: str, *flags: str) -> None:
        replica = Replica(self._folder, service, *flags, "--bus", self.bus)
        self.services[service] = self._stack.enter_context(replica)

    def stage(self, script: Path, *flags: str) -> None:
        """Starts both engines at once, and leaves it to them which is to lead."""
        enter = self._stack.enter_context
        for journal in (self._folder / "journal0", self._folder / "journal1"):
            disk = self._disk(journal, 128) if self._is_wired else None
            uplinks = [enter(Relay(node.port)) for node in self.nodes if self._is_wired]
            bus = ",".join(f"nats://{relay.address}" for relay in uplinks) or self.bus
            own = ("--journal", str(journal), "--bus", bus, "--copies", str(len(self.nodes)))
            engine = enter(Replica(self._folder, "story", str(script), *FLAGS, *own, *flags))
            self.engines.append(engine)
            if disk:
                self.disks[engine], self.uplinks[engine] = disk, uplinks
                self.doors[engine] = enter(Relay(engine.port))
        self.cast()

    @property
    def address(self) -> str:
        """Where gRPC clients find the show."""
        return ",".join(self.doors.get(engine, engine).address for engine in self.engines)

    def cast(self) -> tuple[Process, Process]:
        """Waits until one engine leads and the other is ready to. Returns them in that order."""

        def roles() -> tuple[Process, Process] | None:
            with suppress(OSError):
                for one, other in (self.engines, self.engines[::-1]):
                    if metric(one, "leader") and metric(other, "standby_ready"):
                        return one, other
            return None

        return until(roles, "a leader and a standby", every=0.1)

    def shut_down(self) -> list[str]:
        """Ends all but the brokers with one command. Returns what went wrong."""
        command = [str(binary()), "shutdown", "--bus", self.bus, "--timeout", str(PATIENCE)]
        done = subprocess.run(
            command, capture_output=True, text=True, env=environment(self._folder), check=False
        )
        if done.returncode != 0:
            return [f"the shutdown failed: {done.stderr}"]
        ends = {**self.services, **{f"the engine at {it.address}": it for it in self.engines}}
        statuses = {name: it.process.wait(PATIENCE) for name, it in ends.items()}
        return [f"{name} ended with status {it}" for name, it in statuses.items() if it]

    def replay(self, show: str) -> list[dict[str, Any]]:
        """The journal as the brokers have it."""
        return replay(self._folder, "--bus", self.bus, "--show", show)
