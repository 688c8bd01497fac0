"""The package as a user gets it."""

import subprocess
import sys

from rig import ROOT


def python(*args, **options):
    return subprocess.run([sys.executable, *args], capture_output=True, text=True, **options)


def test_the_wheel_installs_and_carries_its_types(tmp_path):
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    source, site = ROOT / "clients" / "python", tmp_path / "site"
    python("-m", "pip", "wheel", *offline, "--wheel-dir", tmp_path, source, check=True)
    [wheel] = tmp_path.glob("dramaturg-*-py3-none-any.whl")
    python("-m", "pip", "install", *offline, "--target", site, wheel, check=True)

    program = "import dramaturg, dramaturg._grpc, dramaturg._nats; print(dramaturg.__file__)"
    assert python("-c", program, cwd=site, check=True).stdout.startswith(str(site))
    assert (site / "dramaturg" / "py.typed").exists()


def test_the_generated_code_is_current():
    subprocess.run([ROOT / "scripts" / "generate", "--check"], check=True)
