"""The operator's page and a show's own, in Chromium."""

import re
import shutil

from booth import TOKENS, booth, call, read, variables
from playwright.sync_api import expect

from rig import ROOT, until


def test_floor_staff_sign_in_and_run_a_group_through(page, tmp_path):
    with booth(tmp_path, *TOKENS) as show:
        page.goto(f"http://{show.address}/")
        for token in ("wrong", "O"):
            page.get_by_label("This show needs its token").fill(token)
            page.keyboard.press("Enter")
            if token == "wrong":
                expect(page.get_by_role("alert")).to_contain_text("not one of its tokens")
        expect(page).to_have_url(f"http://{show.address}/operator/")
        assert page.evaluate("document.cookie") == ""

        halve, dialog = page.get_by_role("button", name="Halve"), page.get_by_role("dialog")
        expect(page.locator("#phase")).to_have_text("Running")
        expect(halve).to_be_disabled()
        expect(page.get_by_role("listitem")).to_have_text(["lampOnline", "screenOffline"])
        page.get_by_label("Ring for").fill("<b>0451</b>")
        page.get_by_role("button", name="Send").click()
        expect(page.locator(".readout b")).to_have_text("<b>0451</b>")
        assert halve.bounding_box()["height"] >= 56
        halve.click()
        dialog.get_by_role("button", name="Halve").click()
        until(lambda: variables(show, "Door", token="V")["rings"] == "0.5", "the press")

        page.get_by_role("button", name="Solve The lock").click()
        dialog.get_by_role("button", name="Solve").click()
        expect(page.locator(".puzzle .pill")).to_have_text("Solved")
        page.get_by_role("button", name="Next group").click()
        expect(dialog.get_by_label("The door is open")).to_be_checked()
        expect(dialog.get_by_role("button", name="Next group")).to_be_disabled()
        dialog.get_by_label("The mat is straight").check()
        dialog.get_by_role("button", name="Next group").click()
        expect(page.locator(".puzzle .pill")).to_have_text("Not solved")

        read(show, "/v1/console/control", "pause", "A")
        expect(page.get_by_role("button", name="Send")).to_be_disabled()
        show.kill()
        expect(page.locator("#phase")).to_have_text("Reconnecting")
        show.restart()
        expect(page.locator("#phase")).to_have_text("Paused")


def test_a_viewer_sees_the_console_and_can_touch_nothing(page, tmp_path):
    with booth(tmp_path, *TOKENS) as show:
        page.goto(f"http://{show.address}/console/?token=V#agents")
        expect(page).to_have_url(f"http://{show.address}/console/#agents")
        page.get_by_role("option", name="Door").click()
        expect(page.get_by_role("textbox", name="rings")).not_to_be_editable()
        for name in ("Pause", "Stop", "Send"):
            expect(page.get_by_role("button", name=name)).to_be_disabled()


def test_another_sites_page_cannot_drive_the_show(page, tmp_path):
    (tmp_path / "other").mkdir()
    with booth(tmp_path, *TOKENS) as show, booth(tmp_path / "other") as other:
        page.goto(f"http://{show.address}/operator/?token=A")
        # Another port of the same host is sent the cookie too. Its JSON has no security policy.
        page.goto(f"http://{other.address}/v1/show.json")
        is_open = page.evaluate(
            """async (address) => {
              const options = { method: "POST", mode: "no-cors", credentials: "include" };
              await fetch(`http://${address}/v1/console/control`, { ...options, body: '"pause"' });
              const socket = new WebSocket(`ws://${address}/v1/connect`);
              return new Promise((say) => {
                socket.onopen = socket.onerror = ({ type }) => say(type === "open");
              });
            }""",
            show.address,
        )
        assert not is_open
        assert read(show, "/v1/console/frame", token="V")["status"]["phase"] != "paused"


def test_the_kiosks_own_page_plays_with_an_operators_token(page, tmp_path):
    kiosk = shutil.copytree(ROOT / "examples" / "kiosk", tmp_path / "kiosk")
    hours = (kiosk / "hours.xml").read_text().replace("10:00", "00:00").replace("18:00", "24:00")
    (kiosk / "hours.xml").write_text(hours)
    with booth(tmp_path, "--headless", *TOKENS, script=kiosk) as show:
        assert call(show, "/console/", token="A").status == 404
        page.goto(f"http://{show.address}/pages?token=O")
        page.get_by_text("Touch to begin").click()
        page.get_by_role("button", name="Deutsch").click()
        page.get_by_role("button", name="Kreide").click()
        expect(page.locator("#subtitle")).to_contain_text(re.compile("^Kreide besteht"))
        desk = read(show, "/v1/operator", token="O")["sections"]
        assert desk[0]["items"][0]["value"] == "1"
        assert {"name": "screen", "online": True} in desk[1]["items"][0]["things"]
        assert show.stop() == 0
        show.restart()
        expect(page.get_by_text("Touch to begin")).to_be_visible()
