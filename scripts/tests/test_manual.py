"""Each example in docs/clients.md prints what the page says, against the page's own show."""

import re
import subprocess
import sys

import pytest

from rig import PATIENCE, ROOT, Show, environment

BLOCKS = re.findall(
    r"^```(\w+)\n(.*?)^```$", (ROOT / "docs" / "clients.md").read_text("utf-8"), re.M | re.S
)
(_, SCRIPT), *REST = BLOCKS
EXAMPLES = list(zip(REST[::2], REST[1::2], strict=True))
RUNNERS = {
    "python": [sys.executable, "-"],
    "js": ["node", "--experimental-websocket", "--input-type=module", "-"],
}


@pytest.mark.parametrize(("example", "output"), EXAMPLES)
def test_an_example(example, output, tmp_path):
    (tmp_path / "dive.xml").write_text(SCRIPT)
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules" / "dramaturg").symlink_to(ROOT / "clients" / "javascript")
    language, code = example
    with Show(tmp_path, tmp_path / "dive.xml") as show:
        settings = {"DRAMATURG_CONNECT": show.address, "PYTHONPATH": f"{ROOT}/clients/python/src"}
        done = subprocess.run(
            RUNNERS[language],
            input=code,
            cwd=tmp_path,
            env=environment(tmp_path) | settings,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
    assert (done.returncode, ("text", done.stdout)) == (0, output), done.stderr
