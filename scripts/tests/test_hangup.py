"""A show whose terminal is closed."""

import fcntl
import os
import signal
import socket
import subprocess
import termios
from contextlib import contextmanager

from rig import PATIENCE, binary, environment

FOG = """<show>
  <device name="fog" protocol="udp" host="127.0.0.1:{port}">
    <output name="valve" type="switch" on="open" off="shut"/>
  </device>
  <agent name="A">
    <action signal="START"><sfxcommand>fog on</sfxcommand></action>
    <trigger time="1" repeat="y"><sfxcommand>clock beat</sfxcommand></trigger>
  </agent>
  <device name="clock" protocol="udp" host="127.0.0.1:{port}">
    <output name="beat" type="event" line="beat"/>
  </device>
</show>"""


@contextmanager
def hung_up(folder, disposition):
    """A show that has opened its valve and then lost its terminal, and what its devices hear."""

    def take_terminal():
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        signal.signal(signal.SIGHUP, disposition)

    with socket.socket(type=socket.SOCK_DGRAM) as device:
        device.bind(("127.0.0.1", 0))
        device.settimeout(PATIENCE)
        (folder / "show.xml").write_text(FOG.format(port=device.getsockname()[1]))
        heard = iter(lambda: device.recv(100).decode().strip(), None)
        window, terminal = os.openpty()
        show = subprocess.Popen(
            [binary(), "run", folder, "--listen", "127.0.0.1:0", "--journal", folder / "journal"],
            stdin=terminal,
            stdout=terminal,
            stderr=terminal,
            env=environment(folder),
            start_new_session=True,
            preexec_fn=take_terminal,
        )
        try:
            os.close(terminal)
            assert "open" in heard
            os.close(window)
            yield show, heard
        finally:
            show.kill()
            show.wait()


def test_closing_the_terminal_leaves_devices_safe(tmp_path):
    with hung_up(tmp_path, signal.SIG_DFL) as (show, heard):
        assert show.wait(PATIENCE) == 0
        assert "shut" in heard


def test_under_nohup_the_show_goes_on(tmp_path):
    with hung_up(tmp_path, signal.SIG_IGN) as (show, heard):
        assert [next(heard), next(heard)] == ["beat", "beat"]
        show.terminate()
        assert "shut" in heard
