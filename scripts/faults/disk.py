"""A folder whose disk can be made full."""

import resource
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


class Disk:
    """A small tmpfs for a user who may mount one, or else a limit on the size of a process's
    files. Both need Linux."""

    def __init__(self, folder: Path, megabytes: int = 64) -> None:
        folder.mkdir()
        self._folder = folder
        mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", str(folder)]
        self._is_mounted = subprocess.run(mount, capture_output=True).returncode == 0
        self.kind = "a tmpfs" if self._is_mounted else "a limit on the size of files"

    @contextmanager
    def full(self, pid: int) -> Iterator[None]:
        """While the block runs, that process can write no more to the folder."""
        if self._is_mounted:
            ballast = self._folder / "ballast"
            with suppress(OSError), ballast.open("wb", buffering=0) as file:
                while True:
                    file.write(bytes(1 << 20))
            yield
            ballast.unlink()
        else:
            limits = resource.prlimit(pid, resource.RLIMIT_FSIZE)
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, limits[1]))
            yield
            resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)

    def __enter__(self) -> "Disk":
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_mounted:
            subprocess.run(["umount", str(self._folder)], check=True)
