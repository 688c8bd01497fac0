"""MIDI through the binary, with mido at the other end of the cable."""

import subprocess

import mido
import pytest

from device_rig import Cable
from prompter import prompter
from rig import until

PARTS = """
  <input note="60" to="P" signal="ONE"/>
  <input control="any" channel="2" to="P" signal="TWO"/>
  <input timecode="01:00:00:10" to="P" signal="NONE"/>
  <output name="pad" note="36" channel="10" on="100"/>
  <output name="fader" control="7"/>
  <output name="scene" program="any"/>
  <output name="go" msc="go"/>"""

# No test machine has a MIDI port, so this stands in for the ports of ALSA's library. Each name is
# a terminal's, and all else is the real library's.
PORTS = r"""
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
int snd_rawmidi_open(long *in, long *out, const char *name, int mode) {
    int file = open(name, O_RDWR | O_NOCTTY | (mode & 2 ? O_NONBLOCK : 0));
    return file < 0 ? -errno : (*(in ? in : out) = file, 0);
}
long snd_rawmidi_read(long port, void *to, size_t size) {
    long count = read(port, to, size);
    return count > 0 ? count : count == 0 ? -ENODEV : -errno;
}
long snd_rawmidi_write(long port, const void *from, size_t size) {
    return write(port, from, 1) < 0 ? -errno : 1;
}
int snd_rawmidi_close(long port) { return close(port); }
"""


@pytest.fixture(params=["serial", "midi"])
def transport(request, tmp_path, monkeypatch):
    if request.param == "midi":
        find = ["cc", "-print-file-name=libasound.so.2"]
        real = subprocess.run(find, capture_output=True, text=True, check=True).stdout.strip()
        with open(real, "rb") as file:
            renamed = file.read().replace(b"libasound.so.2\0", b"libbsound.so.2\0")
        (tmp_path / "libbsound.so.2").write_bytes(renamed)
        build = "cc -shared -fPIC -o libasound.so.2 -xc - -Wl,--no-as-needed -L. -l:libbsound.so.2"
        subprocess.run(build.split(), input=PORTS, text=True, cwd=tmp_path, check=True)
        monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    return request.param


def test_both_ways_and_across_a_pulled_cable(tmp_path, transport):
    cable = Cable(tmp_path / "cable")
    place = f'transport="{transport}" port="{cable.path}" id="1"'
    with prompter(tmp_path, f'<device name="m" protocol="midi" {place}>{PARTS}</device>') as show:
        show.expect("+m")
        sent = [mido.Message("note_on", note=60, velocity=it) for it in (127, 0, 127)]
        sent.append(mido.Message("control_change", channel=1, control=9, value=5))
        for frame in range(6, 14, 2):
            for piece, nibble in enumerate([frame, 0, 0, 0, 0, 0, 1, 2]):
                sent.append(mido.Message("quarter_frame", frame_type=piece, frame_value=nibble))
        cable.write(b"".join(message.bin() for message in sent) + b"\x90\x3c")
        show.expect("none")
        assert show.heard() == ["one 127", "one 127", "two 9,5", "none"]

        for command in ("pad pulse 50ms", "scene set 3", "go 12.5 2", "fader set 50%"):
            assert show.do(f"m {command}") == "ok"
        assert show.ask("QUOTE", "m", "go", "1 \xf7") == "failed"
        fader = mido.Message("control_change", control=7, value=64)
        assert mido.parse_all(cable.read_to(bytes(fader.bin())))[-5:-1] == [
            mido.Message("note_on", channel=9, note=36, velocity=100),
            mido.Message("note_off", channel=9, note=36, velocity=0),
            mido.Message("program_change", program=3),
            mido.Message("sysex", data=b"\x7f\x01\x02\x7f\x0112.5\x002"),
        ]

        cable.pull()
        show.expect("-m")
        cable.plug()
        show.expect("+m", 2)
        cable.read_to(bytes(fader.bin()))
        cable.write(b"\x01\x90\x3c\x02")
        show.expect("one 2")
        assert "one 1" not in show.heard()


def test_a_port_that_alsa_does_not_have_is_offline(tmp_path):
    device = f'<device name="m" protocol="midi" port="hw:Absent">{PARTS}</device>'
    with prompter(tmp_path, device) as show:
        until(lambda: "cannot open the MIDI port hw:Absent" in show.said(), "the warning")
        assert "ALSA" not in show.said()
        assert show.do("m pad on") == "failed"
