"""docs/tutorial.md, followed step by step."""

import re
import socket

from device_rig import call, dramaturg, isolated
from rig import PATIENCE, ROOT, Show

PAGE = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
FIRST, SECOND, TESTS = re.findall(r"^```xml\n(.*?)^```$", PAGE, re.M | re.S)


def test_the_first_show_counts_a_press(tmp_path):
    (tmp_path / "show.xml").write_text(FIRST)
    assert dramaturg(tmp_path, "check", tmp_path).stderr == f"{tmp_path}: ok\n"
    with Show(tmp_path, tmp_path) as show:
        dramaturg(tmp_path, "send", "Case", "PRESS", "--connect", show.address)
        assert [line["text"] for line in show.replay()] == ["press 1"]


@isolated
def test_the_button_lights_the_lamp(tmp_path):
    (tmp_path / "show.xml").write_text(SECOND)
    with socket.socket(type=socket.SOCK_DGRAM) as node:
        node.bind(("127.0.0.1", 5568))
        node.settimeout(PATIENCE)
        with Show(tmp_path, tmp_path):
            levels = (node.recv(2048)[126] for _ in range(1000))
            assert any(0 < level < 30 for level in levels)
            call("oscsend", "localhost", 9000, "/press")
            assert 255 in levels


def test_the_test_passes_and_fails_without_the_key(tmp_path):
    (tmp_path / "show.test.xml").write_text(TESTS)
    for show, status in [(SECOND, 0), (SECOND.replace(' key="rest"', ""), 1)]:
        (tmp_path / "show.xml").write_text(show)
        assert dramaturg(tmp_path, "test", tmp_path).returncode == status
