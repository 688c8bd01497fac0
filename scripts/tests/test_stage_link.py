"""The stage as a client, in real Chromium: text, sound, input, and a link that breaks."""

import shutil
import socket
import time

import pytest
from booth import read
from playwright.sync_api import expect

from rig import ROOT, until
from stage_rig import HEIGHT, WIDTH, is_red, rehearsing

BALL = """<agent name="Ball">
  <init>
    <gfxcommand>world background blue</gfxcommand>
    <gfxcommand>camera at 0 0 -3000</gfxcommand>
    <gfxcommand>system make Ball as character</gfxcommand>
    <gfxcommand>Ball set character sphere</gfxcommand>
    <gfxcommand>Ball set colour red</gfxcommand>
    <gfxcommand>world add agent Ball</gfxcommand>
    <gfxcommand>world show Ball</gfxcommand>
  </init>
  <action signal="SCORE" params="n">
    <gfxcommand keep="score">hud readout Score {@n}</gfxcommand>
  </action>
</agent>"""

# Listens in on whatever goes to the speakers.
EARS = """{
  const connect = AudioNode.prototype.connect;
  AudioNode.prototype.connect = function (to, ...rest) {
    if (to instanceof AudioDestinationNode) {
      const splitter = connect.call(this, to.context.createChannelSplitter(2));
      const ears = [0, 1].map((side) => connect.call(splitter, new AnalyserNode(to.context), side));
      window.loudness = () => ears.map((ear) => {
        const samples = new Float32Array(2048);
        ear.getFloatTimeDomainData(samples);
        return Math.hypot(...samples);
      });
    }
    return connect.call(this, to, ...rest);
  };
}"""

FILM = """async () => {
  const canvas = document.createElement("canvas");
  const pen = canvas.getContext("2d");
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm" });
  const film = new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
  recorder.start();
  for (let frame = 0; frame < 15; frame++) {
    pen.fillStyle = `rgb(255 ${frame} 0)`;
    pen.fillRect(0, 0, 300, 150);
    await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), 50));
  }
  recorder.stop();
  return [...new Uint8Array(await (await film).arrayBuffer())];
}"""


def test_text_is_never_markup(page, tmp_path):
    text = "<img/src=x/onerror=alert(1)><b>&amp;</b>"
    with rehearsing(page, tmp_path, BALL) as stage:
        stage.open()
        stage.client.send("SYSTEM", "gfx", f"hud subtitle {text} by {text} for 2s")
        expect(page.locator("#subtitle")).to_have_text(text + text)
        assert stage.hear("DONE") == ["ok"]
        expect(page.locator("#subtitle")).to_be_hidden()
        quoted = f'""{text}""'
        for place, command in {
            "#text": f"hud text {text}",
            "#title": f"hud title {text} {text}",
            "#help": f"hud help {text}",
            "#clock": f"hud clock {text}",
            "#readouts": f"hud readout {text} {text}",
            "#panel": f"hud panel {text} {text}",
            "#buttons": f"hud button {text} GO",
            "#radar": f'hud radar "[[{quoted},1,2]]"',
            "#table": f'hud table "[[{quoted}]]"',
            "#labels": f"Ball set label {text}",
        }.items():
            stage.do(command)
            expect(page.locator(place)).to_contain_text(text)
        assert stage.attempt(f"hud image {text}") == "failed"
        assert text in stage.problems()[0]
        expect(page.locator("img, #hud b")).to_have_count(0)


def test_it_outlasts_a_broken_link_a_crash_a_restart_and_the_shows_end(page, tmp_path):
    with rehearsing(page, tmp_path, BALL) as stage:
        stage.open()
        stage.do("hud readout Unkept 1")
        for score, mishap in enumerate((stage.relay.cut, stage.show.restart)):
            mishap()
            stage.client.send("Ball", "SCORE", score)
            expect(page.locator("#readouts")).to_have_text(f"Unkept1Score{score}")

        # A page that joins late gets what was kept.
        stage.open()
        expect(page.locator("#readouts")).to_have_text("Score1")
        stage.client.send("SYSTEM", "RESTART")
        expect(page.locator("#readouts")).to_be_empty()
        stage.see(lambda it: is_red(it.at(0.5, 0.55)), "the ball after a restart")

        stage.show.stop()
        expect(page.locator("#status")).to_contain_text("The show has ended")
        stage.show.restart()
        expect(page.locator("#status")).to_be_hidden()
        stage.see(lambda it: is_red(it.at(0.5, 0.55)), "the ball in the next show")

        page.evaluate("window.card = view.getContext('webgl2').getExtension('WEBGL_lose_context')")
        page.evaluate("card.loseContext()")
        stage.see(lambda it: not is_red(it.at(0.5, 0.55)), "the graphics card to be lost")
        page.evaluate("card.restoreContext()")
        stage.see(lambda it: is_red(it.at(0.5, 0.55)), "the graphics card to be back")


def test_a_frozen_page_holds_up_neither_the_tick_nor_another_client(page, tmp_path):
    with rehearsing(page, tmp_path, BALL) as stage:
        stage.open()
        debugger = page.context.new_cdp_session(page)
        debugger.send("Debugger.enable")
        pauses = []
        debugger.on("Debugger.paused", lambda pause: pauses.append(pause))
        debugger.send("Debugger.pause")
        until(lambda: debugger.send("Runtime.getIsolateId") and pauses, "the page to freeze")
        with socket.create_connection(("127.0.0.1", stage.show.port)) as console:
            # It asks for far more than the network holds, and reads none of it.
            asks = "".join(
                f"GET {path} HTTP/1.1\r\nHost: {stage.show.address}\r\n\r\n"
                for path in ["/v1/console/frame?search=", *["/stage/draw/shaders.js"] * 600]
            )
            console.sendall(asks.encode())
            for score in range(20):
                stage.client.send("Ball", "SCORE", score)
                stage.client.send("SYSTEM", "KEY_DOWN", score)
                assert stage.hear("KEY_DOWN") == [score]
            ticks = read(stage.show, "/v1/console/frame")["status"]["ticks"]
            until(lambda: read(stage.show, "/v1/console/frame")["status"]["ticks"] > ticks, "ticks")
        shown = debugger.send("Runtime.evaluate", {"expression": "readouts.textContent"})
        assert shown["result"]["value"] == ""
        debugger.send("Debugger.disable")
        expect(page.locator("#readouts")).to_have_text("Score19")


def test_each_visitor_has_their_own_commands(page, tmp_path):
    with rehearsing(page, tmp_path, "") as stage:
        stage.open("name=Ada&group=owls")
        for whom, outcome in (("Bo", "failed"), ("Ada", "ok"), ("owls", "ok")):
            stage.client.send("SYSTEM", "TELL", whom, f"hud readout {whom} !")
            assert stage.hear("DONE") == [outcome]
        expect(page.locator("#readouts")).to_have_text("Ada!owls!")


def test_keys_the_pointer_and_a_gamepad_come_back_as_signals(page, tmp_path):
    page.add_init_script("window.pads = [null]; navigator.getGamepads = () => pads")
    with rehearsing(page, tmp_path, BALL) as stage:
        stage.open()
        stage.see(lambda it: is_red(it.at(0.5, 0.5)), "the ball")
        page.keyboard.down("W")
        page.keyboard.down("W")
        page.keyboard.down("ArrowLeft")
        assert [stage.hear(it) for it in ("KEY_DOWN", "STEER") * 2] == [
            ["w"],
            [0, 1],
            ["ArrowLeft"],
            [-1, 1],
        ]
        page.evaluate("dispatchEvent(new Event('blur'))")
        assert [stage.hear(it) for it in ("KEY_UP", "KEY_UP", "STEER")] == [
            ["w"],
            ["ArrowLeft"],
            [0, 0],
        ]

        page.mouse.click(WIDTH / 2, HEIGHT / 2)
        assert stage.hear("CLICK") == ["Ball", [0, 0, -3000], pytest.approx([0, 0, 1])]
        page.mouse.click(WIDTH - 1, HEIGHT / 2)
        agent, _, direction = stage.hear("CLICK")
        assert (agent, direction) == ("", pytest.approx([-0.57, 0, 0.82], abs=0.01))
        page.mouse.down()
        page.mouse.move(WIDTH - 1 - HEIGHT / 2, HEIGHT * 0.6)
        assert stage.hear("DRAG") == [-50, 10]
        page.mouse.up()

        page.evaluate(
            "pads[0] = {axes: [0.5, -1, 0.1, 0], buttons: [{pressed: false}, {pressed: true}]}"
        )
        assert [stage.hear(it) for it in ("BUTTON_DOWN", "STICK", "STEER")] == [
            ["b"],
            ["left", 0.5, 1],
            [0.5, 1],
        ]
        page.evaluate("pads[0] = null")
        assert [stage.hear(it) for it in ("BUTTON_UP", "STEER")] == [["b"], [0, 0]]

        stage.do("input off")
        page.keyboard.press("x")
        stage.do("input to SYSTEM")
        page.keyboard.press("Space")
        assert stage.hear("KEY_DOWN") == ["Space"]


def test_a_sound_is_heard_from_where_its_source_is(page, tmp_path):
    shutil.copytree(ROOT / "examples" / "training" / "sounds", tmp_path / "show")
    page.add_init_script(EARS)

    def listen(is_right, what):
        return until(lambda: (it := page.evaluate("loudness()")) and is_right(*it) and it, what)

    with rehearsing(
        page, tmp_path, '<agent name="Bee"><var name="location" value="1500 0 0"/></agent>'
    ) as stage:
        stage.open()
        stage.do("camera at 0 0 0")
        stage.do("Bee loop hiss.wav", kind="aud")
        listen(lambda left, right: left > 1.5 * right > 0.1, "the bee on the left")
        stage.do("camera look 0 0 -1000")
        listen(lambda left, right: right > 1.5 * left > 0.1, "the bee on the right")
        stage.do("Surround hide Bee", kind="aud")
        listen(
            lambda left, right: left > 0.1 and left == pytest.approx(right, rel=0.02),
            "it all round",
        )
        stage.do("Bee stop fade 100ms", kind="aud")
        listen(lambda left, right: left + right < 0.001, "silence")

        began = time.monotonic()
        stage.do("Bee play hiss.wav volume 50%", kind="aud")
        assert time.monotonic() - began >= 1.2
        assert stage.attempt("Bee play nothing.wav", "aud") == "failed"


def test_a_video_plays_to_its_end(page, tmp_path):
    with rehearsing(page, tmp_path, "") as stage:
        stage.open()
        (tmp_path / "show" / "film.webm").write_bytes(bytes(page.evaluate(FILM)))
        stage.do("hud video film.webm")
        expect(page.locator("#video")).to_be_hidden()
        stage.do("world background film.webm")
        stage.see(lambda it: is_red(it.at(0.5, 0.8)), "the film behind the stage")
        assert stage.attempt("hud video nothing.webm") == "failed"
