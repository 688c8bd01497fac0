"""What scripts/package makes works by itself, away from the repository."""

import os
import subprocess
import zipfile

import pytest

from device_rig import call
from rig import ROOT, binary


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    settings = os.environ | {"BINARY": str(binary())}
    subprocess.run([ROOT / "scripts" / "package", folder], env=settings, check=True)
    return lambda pattern: next(folder.glob(pattern))


@pytest.mark.parametrize("kind", ["tar.gz", "deb"])
def test_a_package_has_a_binary_its_pages_and_completions(kind, packages, tmp_path):
    if kind == "deb":
        call("dpkg-deb", "--extract", packages("*.deb"), tmp_path)
    else:
        call("tar", "-C", tmp_path, "-xf", packages("*.tar.gz"))
    (prefix,) = tmp_path.iterdir()
    program = str(prefix / "bin" / "dramaturg")
    call(program, "new", tmp_path / "show")
    assert call(program, "test", tmp_path / "show").endswith(" passed, 0 failed\n")

    page = call("zcat", prefix / "share/man/man1/dramaturg-run.1.gz")
    assert "--journal" in call("mandoc", "-T", "html", stdin=page)
    complete = """source "$0"; COMP_WORDS=(dramaturg run --jou); COMP_CWORD=2
        _dramaturg dramaturg --jou run; echo "${COMPREPLY[@]}" """
    script = prefix / "share/bash-completion/completions/dramaturg"
    assert call("bash", "-c", complete, script) == "--journal\n"


def test_the_python_clients_wheel_is_made_too(packages):
    assert "dramaturg/_client.py" in zipfile.ZipFile(packages("*.whl")).namelist()
