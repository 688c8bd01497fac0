"""Live sound, through the binary: to a file and through ALSA, made and read back by sox."""

import array
import re
import subprocess

from device_rig import dramaturg
from prompter import prompter
from rig import ROOT, Broker, Process, binary, until

RATE = 48000

# It starts on the left, which is channel 1, and is sent to the right.
BEE = """<agent name="Bee"><var name="location" value="1000 0 1732"/>
  <init><audcommand>Bee loop hum.ogg</audcommand></init>
  <action signal="CROSS"><result>location.x = -1000</result></action></agent>"""


def sox(folder, arguments):
    command = ["sox", *arguments.split()]
    return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout


def make_sounds(folder):
    sox(folder, "-n -r 44100 hum.ogg synth 1 sine 200 vol 0.5")
    sox(folder, "-n -r 44100 ping.mp3 synth 0.2 sine 200 vol 0.1")


def loud_channels(folder, file):
    """Which channels were loud, for each stretch of the file in which that stayed the same."""
    samples = array.array("f", sox(folder, f"{file} -t f32 -"))
    step, stretches = 2 * RATE // 50, []
    for start in range(0, len(samples) - step, step):
        peaks = [max(samples[start + channel : start + step : 2]) for channel in (0, 1)]
        loud = "".join(name for name, peak in zip("LR", peaks, strict=True) if peak > 0.3)
        if loud in ("L", "R") and stretches[-1:] != [loud]:
            stretches.append(loud)
    return stretches


def test_a_sound_follows_its_agent_and_the_file_outlives_a_kill(tmp_path):
    make_sounds(tmp_path)
    with prompter(tmp_path, f'<sound name="room" output="mix.wav"/>{BEE}') as show:
        until(lambda: loud_channels(tmp_path, "mix.wav") == ["L"], "the left")
        dramaturg(tmp_path, "send", "--connect", show.address, "Bee", "CROSS")
        until(lambda: loud_channels(tmp_path, "mix.wav") == ["L", "R"], "the right")
        assert show.ask("AUD", "A play ping.mp3") == "ok"
        assert show.ask("AUD", "A play none.wav") == "failed"
        assert show.ask("AUD", "A play ../ping.mp3") == "failed"
        assert "room: cannot play none.wav: there is no such file" in show.said()
    assert loud_channels(tmp_path, "mix.wav") == ["L", "R"]


def test_a_sound_of_the_first_tick_is_heard_and_a_stop_fades_it(tmp_path):
    make_sounds(tmp_path)
    starting = BEE.replace("<init>", '<action signal="START">').replace("</init>", "</action>")
    output = ("--sound", str(tmp_path / "mix.wav"))
    with prompter(tmp_path, f'<sound name="room"/>{starting}', *output) as show:
        until(lambda: loud_channels(tmp_path, "mix.wav") == ["L"], "the sound")
        assert show.stop() == 0
    assert not any(sox(tmp_path, "mix.wav -t f32 - trim -0.05"))


def test_a_card_that_comes_late_is_caught_up(tmp_path):
    make_sounds(tmp_path)
    (tmp_path / ".asoundrc").write_text(
        f'pcm.late {{ type file slave.pcm null format raw file "{tmp_path}/late/card.raw" }}'
    )
    with prompter(tmp_path, f'<sound name="room" output="late"/>{BEE}') as show:
        until(lambda: "room: is offline" in show.said(), "the warning")
        assert show.ask("AUD", "A play ping.mp3") == "failed"
        assert show.logged("+") == []
        (tmp_path / "late").mkdir()
        show.expect("+room")
        assert show.ask("AUD", "A play ping.mp3") == "ok"
        raw = f"-t s32 -c 2 -r {RATE} late/card.raw"
        until(lambda: loud_channels(tmp_path, raw) == ["L"], "the loop")
        assert "ALSA lib" not in show.said()
        assert show.said().count("is offline") == 1


def test_a_mocked_room_takes_commands(tmp_path):
    make_sounds(tmp_path)
    with prompter(tmp_path, '<sound name="room" output="absent"/>', "--mock", "room") as show:
        assert show.ask("AUD", "A play ping.mp3") == "ok"


def test_a_served_room_joins_late_and_stays_through_a_restart_of_the_show(tmp_path):
    make_sounds(tmp_path)
    with Broker(tmp_path) as broker:
        flags = ("--bus", broker.url, "--sound")
        with prompter(tmp_path, f'<sound name="room"/>{BEE}', *flags, "off") as show:
            command = [binary(), "serve", "sound", tmp_path, *flags, tmp_path / "mix.wav"]
            room = Process(tmp_path, 0, command)
            try:
                show.expect("+room")
                until(lambda: loud_channels(tmp_path, "mix.wav") == ["L"], "the loop")
                show.restart()
                show.wait_until_listening()
                until(lambda: show.ask("AUD", "A play ping.mp3") == "ok", "the room to be back")
                assert room.stop() == 0
                show.expect("-room")
            finally:
                room.kill()


def test_the_manuals_show_needs_its_file_and_then_flies_over(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "sound.md").read_text("utf-8")
    show, command = re.findall(r"^```\w+\n(.*?)^```$", page, re.M | re.S)
    (tmp_path / "hive.xml").write_text(show)
    checked = dramaturg(tmp_path, "check", "hive.xml")
    assert checked.returncode == 2
    assert "cannot play bee.ogg" in checked.stderr
    assert "hive.xml:7:" in checked.stderr
    assert dramaturg(tmp_path, *command.split()[1:]).returncode == 1

    sox(tmp_path, "-n bee.ogg synth 1 sine 200")
    assert dramaturg(tmp_path, "check", "hive.xml").stderr == "hive.xml: ok\n"
    assert dramaturg(tmp_path, *command.split()[1:]).returncode == 0
    samples = array.array("f", sox(tmp_path, "hive.wav -t f32 -"))
    assert len(samples) == 6 * 8 * RATE
    for second, expected in [(2.25, {5, 6}), (3.75, {7, 8})]:
        frames = samples[int(second * RATE) * 8 :][: 8 * RATE // 100]
        assert set(sorted(range(1, 9), key=lambda it: max(frames[it - 1 :: 8]))[-2:]) == expected
