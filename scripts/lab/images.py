"""Stand-ins for the official images, with the entry points and folders that the lab relies on."""

import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from pathlib import Path


class Image:
    """A folder of files that becomes an image. It has a shell and its usual tools."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.instructions: list[str] = []
        busybox = self.program("busybox")
        for tool in output(busybox, "--list").split():
            if tool != "busybox":
                (root / "bin" / tool).symlink_to("busybox")
        for folder in ("tmp", "var/tmp"):
            (root / folder).mkdir(parents=True)
            (root / folder).chmod(0o1777)

    def copy(self, source: Path | str, place: Path | str) -> Path:
        target = self.root / Path(place).relative_to("/")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)
        return Path(shutil.copy(source, target))

    def libraries(self, *programs: Path | str) -> None:
        """The shared libraries that they need, each where it is here."""
        found = subprocess.run(["ldd", *programs], capture_output=True, text=True, check=False)
        for library in set(re.findall(r"(/\S+) \(0x", found.stdout)):
            self.copy(library, os.path.normpath(library))

    def program(self, name: str) -> Path:
        found = shutil.which(name)
        if found is None:
            raise RuntimeError(f"the stand-in images need {name} on PATH")
        self.libraries(found)
        return self.copy(found, f"/bin/{name}")

    def script(self, name: str, text: str) -> None:
        (self.root / "bin" / name).write_text(f"#!/bin/sh\n{text}\n")
        (self.root / "bin" / name).chmod(0o755)

    def python(self, *packages: str) -> Path:
        """This interpreter, and packages that are installed for it. Returns its path."""
        program, library = Path(sys.executable).resolve(), Path(sysconfig.get_path("stdlib"))
        self.copy(program, program)
        self.libraries(program, *library.glob("lib-dynload/*.so"))
        unused = shutil.ignore_patterns("__pycache__", "config-*", "site-packages", "test")
        inside = self.root / library.relative_to("/")
        shutil.copytree(library, inside, ignore=unused, dirs_exist_ok=True)
        for package in packages:
            spec = importlib.util.find_spec(package)
            if spec is None or not spec.submodule_search_locations:
                raise RuntimeError(f"the stand-in images need the Python package {package}")
            folder = next(iter(spec.submodule_search_locations))
            shutil.copytree(folder, inside / package.replace(".", "/"), ignore=unused)
        return program

    def load(self, name: str) -> str:
        """Gives it to Docker, unless Docker has it already. Returns its name and tag."""
        archive = self.root.with_suffix(".tar")
        alike = ["--sort=name", "--mtime=@0", "--numeric-owner", "--owner=0", "--group=0"]
        output("tar", *alike, "-cf", archive, "-C", self.root, ".")
        digest = hashlib.sha256(archive.read_bytes() + repr(self.instructions).encode())
        repository, tag = f"dramaturg-stand-in/{name}", digest.hexdigest()[:12]
        if tag not in output("docker", "images", "--format={{.Tag}}", repository).split():
            changes = [f"--change={instruction}" for instruction in self.instructions]
            output("docker", "import", *changes, archive, f"{repository}:{tag}")
        return f"{repository}:{tag}"


def output(*command: Path | str) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def make(binary: Path) -> dict[str, str]:
    """Returns the variables that make docker-compose.yml use the stand-ins."""

    def rust(image: Image) -> None:
        """Its `cargo` installs the binary that is already built."""
        image.copy(binary, "/dramaturg")
        image.script("cargo", "mkdir -p /built/bin && cp /dramaturg /built/bin/")

    def base(image: Image) -> None:
        image.program("bash")
        image.libraries(binary)

    def nats(image: Image) -> None:
        image.program("nats-server")
        image.instructions.append('ENTRYPOINT ["nats-server"]')

    def prometheus(image: Image) -> None:
        image.program("prometheus")
        (image.root / "prometheus").mkdir()
        (image.root / "prometheus").chmod(0o777)
        image.instructions.append("WORKDIR /prometheus")

    def jaeger(image: Image) -> None:
        """The Jaeger that is packaged is older than OTLP, so a receiver stands before it."""
        image.program("jaeger-all-in-one")
        image.copy(Path(__file__).with_name("receiver.py"), "/receiver.py")
        python = image.python("google.protobuf", "opentelemetry.proto")
        zipkin = "--collector.zipkin.host-port=127.0.0.1:9411"
        image.script("jaeger", f"{python} /receiver.py &\nexec jaeger-all-in-one {zipkin}")
        image.instructions.append('ENTRYPOINT ["jaeger"]')

    def load(fill: Callable[[Image], None]) -> str:
        with tempfile.TemporaryDirectory() as folder:
            image = Image(Path(folder, "root"))
            fill(image)
            return image.load(fill.__name__)

    fills = (rust, base, nats, prometheus, jaeger)
    return {f"{fill.__name__.upper()}_IMAGE": load(fill) for fill in fills}
