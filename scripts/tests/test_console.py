"""The console, in Chromium."""

import json
import re
import subprocess

import pytest
from booth import BOOTH, booth, is_running, read, signal, variables
from playwright.sync_api import expect

import dramaturg
from rig import ROOT, Broker, Replica, binary, until

MARKUP = "<img src=x onerror=alert(1)>"

# Each visible text whose contrast with what is behind it is under WCAG's 4.5.
FAINT = """() => {
  const parts = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const behind = (it) => {
    if (!it) return [0, 0, 0];
    const [r, g, b, a = 1] = parts(getComputedStyle(it).backgroundColor);
    return a === 1 ? [r, g, b] : behind(it.parentElement).map((n, i) => n + ([r, g, b][i] - n) * a);
  };
  const linear = (n) => (n <= 10 ? n / 3294 : ((n / 255 + 0.055) / 1.055) ** 2.4);
  const light = ([r, g, b]) => 0.05 + 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
  return [...document.body.querySelectorAll("*")]
    .filter((it) => it.checkVisibility() && !it.closest(":disabled"))
    .filter((it) => [...it.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
    .filter((it) => {
      const ratio = light(parts(getComputedStyle(it).color)) / light(behind(it));
      return Math.max(ratio, 1 / ratio) < 4.5;
    })
    .map((it) => it.outerHTML);
}"""


@pytest.fixture
def show(tmp_path):
    with booth(tmp_path) as show:
        until(lambda: is_running(show), "the start")
        yield show


def visit(page, server, view=""):
    page.goto(f"http://{server.address}/console/#{view}")
    expect(page.locator("#phase")).to_have_text("Running")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def send(page, to, text, *args):
    page.locator("#send-to").fill(to)
    page.locator("#send-text").fill(text)
    for number, arg in enumerate(args, 1):
        page.get_by_label(f"Argument {number}").fill(arg)
    page.keyboard.press("Enter")


def go_to(page, tick):
    page.locator("#tick").fill(str(tick))
    page.keyboard.press("Enter")
    expect(page.locator("#timeline")).to_have_attribute("data-shows", str(tick))


def test_pause_step_resume_restart_and_stop(page, show):
    visit(page, show)
    page.get_by_role("option", name="Clock").click()
    button(page, "Pause").click()
    expect(page.locator("#phase")).to_have_text("Paused")
    ticks = int(variables(show, "Clock")["ticks"])
    send(page, "Door", "RING", "Ada")
    expect(page.locator("#toast")).to_contain_text("waits")
    for step in (1, 2):
        button(page, "Step").click()
        expect(page.get_by_role("textbox", name="ticks")).to_have_value(str(ticks + step))
    expect(page.get_by_role("option", name="Door")).to_contain_text("guest Ada")

    button(page, "Resume").click()
    button(page, "Restart").click()
    page.keyboard.press("Escape")
    expect(page.locator("#stream")).to_contain_text('greet "Ada"')
    assert variables(show, "Door")["rings"] == "1"
    button(page, "Restart").click()
    button(page.get_by_role("dialog"), "Restart").click()
    expect(page.get_by_role("option", name="Door")).to_contain_text("rings 0")

    button(page, "Stop").click()
    button(page.get_by_role("dialog"), "Stop").click()
    expect(page.locator("#phase")).to_have_text("Reconnecting")
    assert show.process.wait() == 0


def test_variables_are_edited_and_a_command_reaches_its_client_and_the_journal(page, show):
    visit(page, show)
    page.get_by_role("option", name="Door").click()
    tags = variables(show, "Door")["tags"]
    for name, value in [("rings", "7"), ("guest", "0451"), ("tags", f"[{tags}]")]:
        page.get_by_role("textbox", name=name).fill(value)
        page.keyboard.press("Enter")
        until(lambda n=name, v=value: variables(show, "Door")[n] == v, f"{name} to be set")
    page.get_by_role("textbox", name="rings").fill("many")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("Door.rings is a number")

    with dramaturg.connect("screen", address=show.address) as screen:
        page.get_by_label("What to send").select_option("gfx")
        send(page, "screen", 'hud text "by hand"')
        assert next(iter(screen)).words == ("hud", "text", "by hand")
        page.get_by_role("tab", name="System").click()
        expect(page.get_by_role("row", name="screen")).to_contain_text("Connected")
    expect(page.get_by_role("row", name="screen")).to_contain_text("Away")
    expect(page.get_by_role("row", name=re.compile("^lamp"))).to_contain_text("Online")
    expect(page.get_by_role("row", name="story")).to_contain_text("Up")
    page.get_by_label("What to send").select_option("sfx")
    send(page, "", "lamp fade sideways")
    expect(page.locator("#toast")).to_contain_text("write lamp fade 80% 2s")
    assert [line["text"] for line in show.replay()] == ['hud text "by hand"']


def test_the_stream_is_filtered_errors_have_their_source_and_text_stays_text(page, show):
    visit(page, show)
    signal(show, "Door", "RING", MARKUP)
    signal(show, "Door", "DIVIDE", "0")
    lines = page.locator("#stream .line")
    expect(lines.filter(has_text="greet")).to_contain_text(MARKUP)
    page.get_by_role("option", name="Door").click()
    expect(page.get_by_role("textbox", name="guest")).to_have_value(MARKUP)
    page.get_by_label("Filter the stream").fill("-news -butler")
    expect(lines).to_have_text([re.compile("^errorDoor")])
    button(page, "error").click()
    expect(lines).to_have_count(0)
    page.get_by_role("tab", name="Errors").click()
    expect(page.locator("#errors .this").last).to_contain_text("<asl>rings = rings / by;</asl>")
    expect(page.locator("main img, #side img")).to_have_count(0)


def test_the_past_is_seen_while_the_show_goes_on_and_a_command_says_why(page, show):
    visit(page, show)
    with dramaturg.connect("bell", address=show.address) as bell:
        bell.send("Door", "RING", "Ada")
    page.locator("#stream .line", has_text="greet").click()
    links = page.locator("#why li")
    expect(links).to_have_count(3)
    expect(links.nth(0)).to_contain_text("Butler gave this gfx command")
    expect(links.nth(1)).to_contain_text("because Door signalled Butler")
    expect(links.nth(1)).to_contain_text("<guard>name ne 'nobody'</guard>")
    expect(links.nth(1)).not_to_contain_text("name eq")
    expect(links.nth(2)).to_contain_text("because bell signalled Door")

    rang = int(links.nth(2).get_by_role("button").inner_text().split()[1])
    door, clock = (page.get_by_role("option", name=name) for name in ("Door", "Clock"))
    links.nth(2).get_by_role("button").click()
    expect(clock).to_have_text(f"Clockticks {rang + 1}")
    expect(door).to_contain_text("rings 1")
    page.get_by_role("slider").press("ArrowLeft")
    expect(clock).to_have_text(f"Clockticks {rang}")
    expect(door).to_contain_text("rings 0")
    button(page, "Back to the stream").click()
    expect(page.locator("#stream")).not_to_contain_text("greet")

    track = page.get_by_role("slider").bounding_box()
    page.mouse.move(track["x"] + track["width"] * 0.9, track["y"] + 20)
    page.mouse.down()
    page.mouse.move(track["x"] - 20, track["y"] + 20, steps=10)
    page.mouse.up()
    expect(clock).to_have_text("Clockticks 1")
    now = int(variables(show, "Clock")["ticks"])
    until(lambda: int(variables(show, "Clock")["ticks"]) > now, "the live show to go on")
    button(page, "Back to live").click()
    expect(door).to_contain_text("rings 1")


def test_why_leads_through_an_answer_and_a_finished_command_to_the_input(page, tmp_path):
    script = tmp_path / "sentry.xml"
    script.write_text("""<show><agent name="Thief"><var name="location" value="0 0 900"/></agent>
        <agent name="Sentry">
          <action signal="WAKE"><gfxcommand done="UP">stand</gfxcommand></action>
          <action signal="UP" params="outcome"><los reply="SEEN" to="Thief"/></action>
          <action signal="SEEN" params="status sight"><gfxcommand>shout</gfxcommand></action>
        </agent></show>""")
    with booth(tmp_path, script=script) as show:
        visit(page, show)
        with dramaturg.connect("bell", address=show.address) as bell:
            bell.send("Sentry", "WAKE")
            standing = next(iter(bell))
            asked = read(show, "/v1/console/frame")["status"]["ticks"]
            until(lambda: read(show, "/v1/console/frame")["status"]["ticks"] > asked + 20, "a wait")
            standing.finish()
            page.locator("#stream .line", has_text="shout").click()
        expect(page.locator("#why li")).to_contain_text(
            [
                "Sentry gave this gfx command",
                "SEEN 'ok'",
                "answered a question",
                "UP 'ok'",
                '<gfxcommand done="UP">stand',
                "because bell signalled Sentry",
            ]
        )


def test_it_reconnects_after_a_crash_and_still_has_the_past(page, show):
    visit(page, show)
    rang = signal(show, "Door", "RING", "Ada")
    show.kill()
    expect(page.locator("#phase")).to_have_text("Reconnecting")
    expect(button(page, "Pause")).to_be_disabled()
    show.restart()
    expect(page.locator("#phase")).to_have_text("Running")
    send(page, "Door", "RING", "Bo")
    expect(page.get_by_role("option", name="Door")).to_contain_text("rings 2")
    go_to(page, rang)
    expect(page.get_by_role("option", name="Door")).to_contain_text("guest Ada")


def test_it_works_by_keyboard_with_good_contrast(page, show):
    visit(page, show)
    expect(page.get_by_role("option")).not_to_have_count(0)

    def tab_to(name):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.id") == name:
                return
        pytest.fail(f"Tab never reaches {name}")

    tab_to("roster")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#agent-name")).to_have_text("Door")
    tab_to("send-to")
    for text, key in (("Door", "Tab"), ("RING", "Tab"), ("Ada", "Enter")):
        page.keyboard.type(text)
        page.keyboard.press(key)
    expect(page.locator("#stream .line").last).to_contain_text("greet")
    tab_to("stream")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.locator("#why li")).to_have_count(3)
    assert page.evaluate(FAINT) == []
    page.keyboard.press("Escape")
    tab_to("scrub")
    page.keyboard.press("Home")
    expect(page.locator("#timeline")).to_have_attribute("data-shows", "0")
    assert page.evaluate(FAINT) == []
    page.keyboard.press("End")
    signal(show, "Door", "DIVIDE", "0")
    page.get_by_role("tab", name="Floor").focus()
    for view in ("plot", "laws", "system", "errors", "record"):
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(page.locator(f"#{view}")).to_contain_text(re.compile(r"\w"))
        expect(page.locator(f"#{view}")).to_be_visible()
        assert page.evaluate(FAINT) == []
    page.goto(f"http://{show.address}/operator/")
    expect(page.locator("#phase")).to_have_text("Running")
    assert page.evaluate(FAINT) == []


def test_ten_thousand_agents_are_scrolled_searched_and_drawn(page, tmp_path):
    script = tmp_path / "crowd.xml"
    script.write_text("""<show name="Crowd" rate="5"><agent name="Ant" count="10000">
        <var name="load" value="0"/>
        <init><asl>load = INDEX; location = %vec(INDEX mod 100, 0, INDEX / 100) * 100;</asl></init>
        </agent></show>""")
    with booth(tmp_path, script=script) as show:
        visit(page, show)
        rows = page.locator("#roster").get_by_role("option")
        expect(page.locator("#found")).to_have_text("10,001 agents")
        page.locator("#roster").evaluate("list => list.scrollTo(0, list.scrollHeight)")
        expect(rows.filter(has_text="Ant10000")).to_be_in_viewport()
        assert rows.count() < 100
        page.get_by_label("Search the agents").fill("ant load>9990 location.x<9300")
        expect(rows.locator("b")).to_have_text(["Ant9991", "Ant9992", "Ant10000"])
        page.get_by_role("tab", name="Floor").click()
        expect(page.locator("#legend")).to_have_text("Ant10,000")
        page.locator("#map").click()
        expect(page.locator("#agent-name")).to_have_text(re.compile(r"Ant\d{4}$"))


def test_the_plot_shows_its_current_step_links_and_decisions(page, tmp_path):
    with booth(tmp_path, script=ROOT / "examples" / "heist") as show:
        visit(page, show, "plot")
        expect(page.locator("#graph [aria-current]").first).to_be_visible()
        read(show, "/v1/console/control", "pause")
        assert page.locator("#graph .step").count() > 20
        assert page.locator("#graph path.open").count() > 5
        expect(page.locator("#graph")).to_contain_text("leave van")
        read(show, "/v1/console/control", "start")
        signal(show, "Doors", "BAR", "vault")
        expect(page.locator("#mediator")).to_contain_text("(drop-bar vault) ")


def test_laws_processes_and_walls_are_shown(page, tmp_path):
    with booth(tmp_path, script=ROOT / "examples" / "kitchen") as show:
        visit(page, show, "laws")
        laws, processes = (page.locator("#laws .card").nth(at) for at in (0, 1))
        expect(laws).to_contain_text("In force")
        signal(show, "Glass", "LIFT", "3500 1000 3500")
        expect(processes).to_contain_text("Glass")
        signal(show, "Visitor", "REPEAL", "mirror")
        expect(laws.get_by_role("listitem").filter(has_text="mirror")).to_contain_text("Not in")
        assert len(read(show, "/v1/console/walls")["lines"]) >= 4
        assert read(show, "/v1/console/walls?height=99000")["lines"] == []


def run_with(tmp_path, agent, xml, inputs):
    """What the show does with that XML in one of its agents."""
    tag = f'<agent name="{agent}">'
    (tmp_path / "edited.xml").write_text(BOOTH.read_text().replace(tag, tag + xml))
    (tmp_path / "inputs").write_text("\n".join(map(json.dumps, inputs)))
    command = [binary(), "sim", "edited.xml", "--input", "inputs", "--ticks", "9000", "--state"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_dragged_path_becomes_xml_that_follows_it(page, show, tmp_path):
    visit(page, show, "floor")
    button(page, "Record a path").click()
    # The plan is fitted to the butler at -2000 and the porch's far end at 3000.
    box = page.locator("#map").bounding_box()
    scale = 0.86 * box["width"] / 5000

    left, top = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def spot(x, z):
        return left + (x - 500) * scale, top + z * scale

    page.mouse.move(*spot(-2000, 0))
    page.mouse.down()
    page.mouse.move(*spot(-2000, 1000), steps=4)
    until(lambda: variables(show, "Butler")["location"] != "-2000 0 0", "the butler to follow")
    expect(page.locator("#agent-name")).to_have_text("Butler")
    page.mouse.move(*spot(2000, 0), steps=4)
    page.mouse.up()
    xml = page.locator("#record pre")
    expect(xml).to_contain_text("linearVelocity")

    def is_there(location):
        return location == pytest.approx([2000, 0, 0], abs=30)

    until(
        lambda: is_there([*map(float, variables(show, "Butler")["location"].split())]), "the drag"
    )
    lines = run_with(
        tmp_path, "Butler", xml.inner_text(), [{"tick": 1, "to": "Butler", "signal": "GO"}]
    )
    assert is_there(lines[-1]["agents"]["Butler"]["location"])


def test_takes_become_an_action_with_the_guard_that_tells_them_apart(page, show, tmp_path):
    visit(page, show, "record")
    for cue in ("lamp on", "lamp off"):
        page.get_by_label("The cue", exact=True).fill(cue)
        page.keyboard.press("Enter")
    page.get_by_label("The input’s agent").fill("Butler")  # noqa: RUF001
    page.get_by_label("The input", exact=True).fill("KNOCK")
    for cue in ("lamp on", "lamp off"):
        button(page, "Begin a take").click()
        expect(button(page, "End the take")).to_be_visible()
        button(page, cue).click()
        button(page, "End the take").click()
        expect(page.locator("#record pre")).to_contain_text(cue)
        signal(show, "Door", "OPEN")
    xml = page.locator("#record pre").inner_text()
    assert "<guard>Door.STATE eq 'shut'</guard>" in xml
    inputs = [(1, "Butler", "KNOCK"), (3000, "Door", "OPEN"), (4000, "Butler", "KNOCK")]
    inputs = [dict(zip(("tick", "to", "signal"), it, strict=True)) for it in inputs]
    assert [it["text"] for it in run_with(tmp_path, "Butler", xml, inputs)[:-1]] == [
        "lamp on",
        "lamp off",
    ]


def test_in_a_lab_it_works_over_the_bus_and_follows_an_edit(page, tmp_path):
    script = tmp_path / "booth.xml"
    script.write_text(BOOTH.read_text())
    with (
        Broker(tmp_path) as broker,
        Replica(tmp_path, "console", str(script), "--bus", broker.url) as console,
    ):
        page.goto(f"http://{console.address}/console/")
        expect(page.locator("#alarm")).to_contain_text("The show is not running")
        with booth(tmp_path, "--bus", broker.url, "--headless", "--watch", script=script):
            expect(page.locator("#phase")).to_have_text("Running")
            heard = page.evaluate("""async () => {
                const client = await (await import("/client/dramaturg.js")).connect("screen");
                const poses = client.watchPoses();
                await client.send("Door", "RING", "Ada");
                const { words } = await client.receive();
                while (!poses.get("Butler")) await new Promise((go) => setTimeout(go, 50));
                return [words, poses.get("Butler").location.x];
            }""")
            assert heard == [["greet", "Ada"], -2000]
            page.locator("#stream .line", has_text="greet").click()
            expect(page.locator("#why li").nth(2)).to_contain_text("because screen signalled Door")
            script.write_text(BOOTH.read_text().replace('"Clock"', '"Sundial"'))
            expect(page.get_by_role("option", name="Sundial")).to_be_visible()
            go_to(page, 0)
            expect(page.get_by_role("option", name="Clock")).to_have_text("Clockticks 1")
