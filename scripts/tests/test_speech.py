"""Speech, through the binary, against what the real espeak-ng says when it is run by hand."""

import array
import json
import os
import subprocess

from device_rig import dramaturg
from prompter import prompter
from rig import until

RATE = 8000
STORY = "Mosasaurier waren keine Dinosaurier, sondern Echsen."


def envelope(folder, file):
    """Its loudness in each twentieth of a second, from its first sound to its last."""
    command = ["sox", file, "-t", "f32", "-r", str(RATE), "-", "remix", "1"]
    samples = array.array("f", subprocess.run(command, cwd=folder, capture_output=True).stdout)
    loud = [at for at, sample in enumerate(samples) if abs(sample) > 0.02] or [0]
    step = RATE // 20
    return [sum(map(abs, samples[at : at + step])) for at in range(loud[0], loud[-1], step)]


def likeness(one, other):
    product = sum(a * b for a, b in zip(one, other, strict=False))
    return product / (sum(a * a for a in one) * sum(b * b for b in other)) ** 0.5


def by_hand(folder, *arguments):
    subprocess.run(["espeak-ng", "-w", "hand.wav", *arguments], cwd=folder, check=True)
    return envelope(folder, "hand.wav")


def simulated(folder, steps, voices=""):
    (folder / "lines.csv").write_text(f"key;en;de\nstory;Lizards.;{STORY}\n", "utf-8")
    (folder / "show.xml").write_text(
        f"""<show rate="10"><lines file="lines.csv"/><sound name="room">{voices}</sound>
        <agent name="Guide"><listener language="de-AT"/><action signal="START">{steps}</action>
        <action signal="SAID" params="how"><asl>%log(how);</asl></action></agent></show>""",
        "utf-8",
    )
    done = dramaturg(folder, "sim", str(folder), "--ticks=100", f"--sound={folder}/mix.wav")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    return [(it["tick"], it["text"]) for it in lines if it["kind"] == "log"], done.stderr


def test_a_line_is_spoken_in_its_listeners_language_and_voice_and_lasts_as_long(tmp_path):
    voices = '<voice of="Other" speed="2"/><voice of="Guide" espeak="+f3" speed="0.6"/>'
    [(tick, how)], _ = simulated(tmp_path, '<say line="story" done="SAID"/>', voices)
    heard = envelope(tmp_path, "mix.wav")
    assert likeness(heard, by_hand(tmp_path, "-v", "en+f3", "-s", "105", STORY)) < 0.95
    assert likeness(heard, by_hand(tmp_path, "-v", "de+f3", "-s", "105", STORY)) > 0.99
    assert how == "ok"
    assert len(STORY) / 17 + 1 < len(heard) / 20 < tick / 10 < len(heard) / 20 + 1


def test_a_hush_stops_the_speech(tmp_path):
    simulated(tmp_path, '<say line="story"/><wait time="1"/><hush/>')
    assert 17 <= len(envelope(tmp_path, "mix.wav")) <= 21


def test_a_text_is_only_read_out(tmp_path):
    simulated(tmp_path, '<audcommand>Guide say "-w other.wav [[h@loU]]"</audcommand>')
    expected = by_hand(tmp_path, "-v", "en", "--", "-w other.wav h@loU")
    assert likeness(envelope(tmp_path, "mix.wav"), expected) > 0.99
    assert not (tmp_path / "other.wav").exists()


def test_with_no_synthesizer_a_line_is_still_read(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    log, said = simulated(tmp_path, '<say line="story" done="SAID"/>')
    assert log == [(32, "ok")]
    assert "cannot speak with espeak-ng: it is not installed" in said


def test_live_speech_is_heard_and_a_missing_model_is_stood_in_for(tmp_path):
    room = '<sound name="room" output="mix.wav"><voice language="de" piper="none.onnx"/></sound>'
    with prompter(tmp_path, room) as show:
        assert show.ask("AUD", f'A say "{STORY}" language de') == "ok"
        expected = by_hand(tmp_path, "-v", "de", STORY)
        until(lambda: likeness(envelope(tmp_path, "mix.wav") or [1], expected) > 0.98, "the speech")
        assert "espeak-ng speaks in place of piper with none.onnx" in show.said()
        assert show.ask("AUD", "A say Hello language zz") == "failed"
        assert show.ask("AUD", "A say Hello language ../en") == "failed"
    assert "there is no file none.onnx" in dramaturg(tmp_path, "check", str(tmp_path)).stderr


# It keeps Piper's side of the exchange, in French. Its model is a log of its starts.
PIPER = """#!/bin/sh
echo started >>"$2"
while read -r line; do
    [ "$line" = Die ] && { echo out of memory; exit 1; }
    espeak-ng -v fr -w "$4/1.wav" "$line" && echo "INFO:__main__:Wrote $4/1.wav" >&2
done"""


def test_piper_is_kept_running_and_is_started_again_when_it_dies(tmp_path, monkeypatch):
    (tmp_path / "model.onnx").touch()
    (tmp_path / "piper").write_text(PIPER)
    (tmp_path / "piper").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    room = '<sound name="room" output="mix.wav"><voice language="de" piper="model.onnx"/></sound>'
    with prompter(tmp_path, room) as show:
        assert show.ask("AUD", f'A say "{STORY}" language de') == "ok"
        expected = by_hand(tmp_path, "-v", "fr", STORY)
        until(lambda: likeness(envelope(tmp_path, "mix.wav") or [1], expected) > 0.98, "the speech")
        for text, starts in [("Ja", 1), ("...", 1), ("Die", 1), ("Nein", 2)]:
            assert show.ask("AUD", f"A say {text} language de") == "ok"
            assert (tmp_path / "model.onnx").read_text().count("started") == starts
        assert "in place of piper with model.onnx: out of memory" in show.said()
