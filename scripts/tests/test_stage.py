"""What the stage draws, in real Chromium, judged by its pixels."""

import re
import shutil
from pathlib import Path

import pytest
from booth import booth, place, variables
from playwright.sync_api import expect

from dramaturg import Vector
from models.paint import png
from rig import ROOT, Show, until
from stage_rig import HEIGHT, WIDTH, Picture, is_red, rehearsing

SEA = ROOT / "examples" / "sea-creatures"
# Debian's assimp-testmodels, many of which are Khronos's sample models.
FOREIGN = Path("/usr/share/assimp/models")
BLUE = (0, 0, 255)
LOOK_AHEAD = ("world background blue", "camera at 0 0 -3000")


def is_drawn(colour):
    return abs(colour[2] - 255) + colour[0] + colour[1] > 12


def test_an_occluder_hides_what_is_behind_it_and_the_cameras_picture_shows(page, tmp_path):
    with rehearsing(page, tmp_path, '<agent name="Ball"/>') as stage:
        stage.open("bare")
        stage.do(*LOOK_AHEAD)
        stage.make("Ball", "sphere", "set scale 2", "set colour red")
        whole = stage.see(
            lambda it: is_red(it.at(0.4, 0.5)) and is_red(it.at(0.6, 0.5)), "the ball"
        )

        # To one who faces +Z, +X is on the left.
        stage.make("Pole", "box", "set size 1000 3000 100", "at 500 0 -1500", role="occluder")
        half = stage.see(lambda it: it.at(0.4, 0.5) == BLUE, "half of the ball to go")
        assert is_red(half.at(0.6, 0.5))
        assert half.count(is_red) == pytest.approx(whole.count(is_red) / 2, rel=0.1)

        # Chromium's stand-in for a camera films something green.
        stage.do("world background camera")
        stage.see(lambda it: it.at(0.4, 0.45)[1] > 100 > it.at(0.4, 0.45)[2], "the room")
        stage.see(lambda it: is_red(it.at(0.6, 0.5)), "what is not hidden")

        stage.do("Pole at 500 0 1500")
        stage.see(lambda it: is_red(it.at(0.4, 0.5)), "the ball, in front of the pole")


def test_peers_and_the_camera_follow_their_agents(page, tmp_path):
    agents = """<agent name="Eye"><var name="location" value="0 0 -3000"/></agent>
        <agent name="Dot" count="2">
          <init><asl>location.x = 2000 * INDEX - 3000;</asl></init>
        </agent>"""
    with rehearsing(page, tmp_path, agents) as stage:
        stage.open()
        stage.do("world background blue", "camera follow Eye")
        stage.make("Dot", "box", "set scale 0.4", "set colour red", role="group")
        stage.see(lambda it: is_red(it.at(0.26, 0.5)) and is_red(it.at(0.74, 0.5)), "both dots")
        stage.client.set("Dot2", "location", Vector(0, 1000, 0))
        stage.see(lambda it: is_red(it.at(0.5, 0.18)) and it.at(0.26, 0.5) == BLUE, "a dot to move")
        # A negative pitch looks up.
        stage.client.set("Eye", "orientation", Vector(0, -18.4, 0))
        stage.see(lambda it: is_red(it.at(0.5, 0.5)), "the camera to look up")
        stage.do("world hide Dot")
        stage.see(lambda it: it.count(is_drawn) == 0, "the dots to go")


def test_a_missing_asset_is_a_labelled_shape_and_a_bad_command_is_listed(page, tmp_path):
    (tmp_path / "show").mkdir()
    (tmp_path / "show" / "more.json").write_text('{"cube": {"file": "box", "scale": 2}}', "utf-16")
    (tmp_path / "show" / "odd.json").write_text('{"cube": {"file": "box", "size": 2}}')
    (tmp_path / "show" / "broken.json").write_text('{\n"cube" "box"}')
    with rehearsing(page, tmp_path, '<agent name="Whale"/>') as stage:
        stage.open("bare")
        stage.do(*LOOK_AHEAD, "system make Whale as character")
        assert stage.attempt("Whale set character whale.glb") == "failed"
        stage.do("world add agent Whale", "world show Whale")
        expect(page.locator("#labels")).to_have_text("Whale: no whale.glb")
        stage.see(lambda it: is_drawn(it.at(0.5, 0.5)), "a box")

        for text, cause in {
            "Whale set character ../journal/x.glb": "outside the show's folder",
            "Whale set size 1 2": "write NAME set size SIZE",
            "Whale set size 1 2 -3": "write NAME set size SIZE",
            "camera fov 200": "write camera fov DEGREES",
            "Whale loop sing": "outside the show's folder",
            "Squid set scale 2": "first say: system make Squid as character",
            "hud radar [[1]]": "[[name, right, ahead], …]",
            "hud image nothing.png": "nothing.png: it is missing",
            "system load package odd.json": "cube has size; the fields are",
            "system load package broken.json": "line 2",
            "dance wildly": "no such command",
        }.items():
            assert stage.attempt(text) == "failed"
            assert text in stage.problems()[-1]
            assert cause in stage.problems()[-1]

        stage.do("system load package more.json", "Whale SET Character cube", "Whale set color RED")
        stage.see(lambda it: is_red(it.at(0.35, 0.3)), "the cube")
        expect(page.locator("#labels")).to_be_empty()


def test_a_show_is_rehearsed_with_its_scene_bodies_and_lights(page, tmp_path):
    (tmp_path / "show").mkdir()
    (tmp_path / "show" / "room.mtl").write_text("newmtl paint\nKd 1 0 0\nnewmtl plaster\nKd 1 1 1")
    # The wall is an L, which a fan of triangles would fill in.
    (tmp_path / "show" / "room.obj").write_text(
        "mtllib room.mtl\no wall\nusemtl plaster\n"
        + "".join(
            f"v {x} {y} 0\n"
            for x, y in ((0, 150), (0, 0), (200, 0), (200, -150), (-200, -150), (-200, 150))
        )
        + "f 1 2 3 4 5 6\no door\nusemtl paint\n"
        + "v -30 -30 -5\nv 30 -30 -5\nv 30 30 -5\nv -30 30 -5\nf -4 -3 -2 -1\n"
    )
    room = """<scene file="room.obj" units="cm"/>
        <device name="wash" protocol="sacn" host="127.0.0.1" universe="1" channel="1"
                channels="red green blue"/>
        <agent name="Door"><body object="door"/></agent>
        <agent name="Keg"><var name="location" value="0 -1000 -500"/><body radius="100"/></agent>"""
    with rehearsing(page, tmp_path, room, "--mock", "*") as stage:
        stage.do("wash set green", kind="sfx")
        stage.open("hud=off")
        stage.do(*LOOK_AHEAD)
        stage.see(lambda it: is_red(it.at(0.5, 0.5)), "the door")
        stage.see(lambda it: min(it.at(0.7, 0.2)) > 100 and it.at(0.3, 0.2) == BLUE, "the wall")
        expect(page.locator("#labels")).to_have_text("Keg")
        stage.client.set("Door", "location", Vector(-1000, 0, 0))
        stage.see(
            lambda it: is_red(it.at(0.75, 0.5)) and not is_red(it.at(0.5, 0.5)), "the door to move"
        )

        # The stage joined after the light was set.
        stage.do(
            "world sun 0", "world ambient 0", "system make wash as light", "wash at 0 800 -1000"
        )
        stage.see(lambda it: it.at(0.7, 0.2)[1] > 100 > it.at(0.7, 0.2)[0], "a green wall")
        stage.do("wash fade red 0.2s", kind="sfx")
        stage.see(lambda it: is_red(it.at(0.7, 0.2)), "a red wall")
        expect(page.locator("#rack")).to_have_text("washred 100%")
        stage.do("world occlude room.obj")
        stage.see(lambda it: it.at(0.7, 0.2) == BLUE, "the wall to be only an occluder")


def test_smoke_tracers_and_a_background_image_are_drawn(page, tmp_path):
    (tmp_path / "show").mkdir()
    (tmp_path / "show" / "sky.png").write_bytes(png(4, 4, lambda _u, _v: (0, 0, 1)))
    with rehearsing(page, tmp_path, "") as stage:
        stage.open()
        stage.do("world background sky.png", "camera at 0 0 -1000")
        stage.see(lambda it: it.count(is_drawn) == 0, "the image")
        stage.do("world line -900 0 0 900 0 0 colour red for 1h")
        stage.see(lambda it: it.count(is_red) > WIDTH, "the tracer")
        stage.do("system make haze as smoke", "haze at 0 -1000 3000")
        stage.see(lambda it: it.count(is_drawn) > WIDTH * HEIGHT / 4, "the smoke")


def test_the_sun_casts_a_shadow_away_from_itself(page, tmp_path):
    with rehearsing(page, tmp_path, "") as stage:
        stage.open()
        expect(page.locator("#notice")).to_contain_text("nothing on the stage")
        stage.do("camera at 0 6000 -1", "camera look 0 0 0", "world ambient 0")
        stage.make("Floor", "box", "set size 9000 10 9000", "at 0 10 0")
        stage.make("Post", "box", "set size 500 2000 1000", "at 0 1000 0")
        expect(page.locator("#notice")).to_be_hidden()

        def is_lit(picture):
            """On the left, which is +X, and on the right."""
            return [min(picture.at(x, 0.5)) > 100 for x in (0.32, 0.68)]

        stage.do("world sun from 1 1 0")
        stage.see(lambda it: is_lit(it) == [True, True], "the floor")
        stage.do("world shadows on")
        stage.see(lambda it: is_lit(it) == [True, False], "a shadow")
        stage.do("world sun from -1 1 0")
        stage.see(lambda it: is_lit(it) == [False, True], "the shadow to move")
        assert stage.attempt("world sun from 0 0 0") == "failed"


def test_a_heads_body_is_hidden_from_its_own_view_and_not_from_a_monitors(page, tmp_path):
    agents = """<agent name="Head"/><agent name="Monitor"/>
        <agent name="Body"><var name="location" value="0 0 2000"/><body radius="500"/></agent>"""
    with rehearsing(page, tmp_path, agents) as stage:
        for query, is_seen in (("", False), ("camera=Monitor", True)):
            stage.open(query)
            stage.do("world background blue", "Body set colour red", "camera follow Head")
            stage.see(lambda it: is_red(it.at(0.5, 0.5)), "the body")
            stage.do("camera follow Head hiding Body", "world background green")
            seen = stage.see(lambda it: it.at(0.1, 0.9) == (0, 255, 0), "the next picture")
            assert is_red(seen.at(0.5, 0.5)) == is_seen


def test_a_clip_plays_to_its_end_and_stays_there(page, tmp_path):
    with rehearsing(page, tmp_path, '<agent name="Ada"/>') as stage:
        stage.open()
        stage.do("world background blue", "camera at 0 900 -3000")
        stage.make("Ada", "person", "set colour red")
        stage.see(lambda it: is_red(it.at(0.5, 0.4)), "her chest")
        stage.do("Ada play fall")
        stage.see(lambda it: it.at(0.5, 0.4) == BLUE and it.count(is_red) > 20, "her to lie down")
        stage.do("Ada stop")
        stage.see(lambda it: is_red(it.at(0.5, 0.4)), "her to stand")


def test_other_peoples_models_are_drawn_or_refused_with_the_cause(page, tmp_path):
    assert FOREIGN.exists(), "this test needs Debian's assimp-testmodels"
    shutil.copytree(FOREIGN / "glTF2", tmp_path / "show")
    with rehearsing(page, tmp_path, '<agent name="It"/>') as stage:
        stage.open("bare")
        stage.do("world background blue", "camera at 1000 1000 3000", "camera look It")
        stage.make("It", "box", "set size 1500 1500 1500")
        for file, clip in {
            "BoxTextured-glTF/BoxTextured.gltf": None,
            "BoxTextured-glTF-Embedded/BoxTextured.gltf": None,
            "2CylinderEngine-glTF-Binary/2CylinderEngine.glb": None,
            "textureTransform/TextureTransformTest.gltf": None,
            "simple_skin/simple_skin.gltf": "0",
            "glTF-Sample-Models/AnimatedMorphCube-glTF/AnimatedMorphCube.gltf": "Square",
        }.items():
            stage.do("world hide It", f"It set character {file}")
            stage.see(lambda it: it.count(is_drawn) == 0, "an empty stage")
            stage.do("world show It")
            area = stage.see(lambda it: it.count(is_drawn) > 500, file).count(is_drawn)
            if "Textured" in file:
                assert Picture(page).count(lambda it: it[1] > it[2] + 20) > 50, "its green hills"
            if clip:
                still = Picture(page).pixels
                stage.do(f"It loop {clip}")
                stage.see(lambda it: sum(map(tuple.__ne__, it.pixels, still)) > area / 10, clip)  # noqa: B023

        for file, cause in {
            "draco/2CylinderEngine.gltf": "KHR_draco_mesh_compression is not read",
            "MissingBin/BoxTextured.gltf": "BoxTextured0.bin: there is no such file",
            "RecursiveNodes/RecursiveNodes.gltf": "is in the scene twice",
            "IndexOutOfRange/IndexOutOfRange.gltf": "a vertex that it lacks",
            "TestNoRootNode/SceneWithoutNodes.gltf": "nothing to draw",
        }.items():
            assert stage.attempt(f"It set character {file}") == "failed"
            assert cause in stage.problems()[-1]


def test_a_newcomer_opens_the_printed_address_and_plays_sea_creatures(page, tmp_path):
    page.set_viewport_size({"width": WIDTH, "height": 2 * HEIGHT})
    page.add_init_script("if (top !== self) requestAnimationFrame = (f) => setTimeout(f, 1000)")
    with Show(tmp_path, SEA) as show:
        page.goto(until(lambda: re.search(r"is at (\S+)", show.said()), "the address")[1])
        stage = page.frame_locator("#stage iframe")
        expect(stage.locator("#radar .blip")).to_have_count(4)
        expect(stage.locator("#readouts")).to_contain_text("0 of 4")
        expect(stage.locator("#status")).to_be_empty()
        page.keyboard.down("ArrowUp")
        until(lambda: variables(show, "Rover")["location"] != "0 2000 0", "the Rover to move")
        page.keyboard.up("ArrowUp")
        until(lambda: variables(show, "Rover")["speed"] == "0", "it to stop")
        place(show, "Rover", variables(show, "Ammonite")["location"])
        expect(stage.locator("#panel")).to_contain_text("A cousin of the squid")
        expect(stage.locator("#readouts")).to_contain_text("1 of 4")
        height = float(variables(show, "Rover")["location"].split()[1])
        stage.get_by_role("button", name="Rise").press("Enter")
        until(lambda: float(variables(show, "Rover")["location"].split()[1]) > height, "it to rise")
        assert stage.locator("#problem-list li").all_text_contents() == []
        expect(stage.locator("#labels")).to_be_empty()
        page.goto("about:blank")


def test_the_training_exercise_is_played_on_the_stage(page, tmp_path):
    page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
    with booth(tmp_path, "--sound", "off", script=ROOT / "examples" / "training") as show:
        page.goto(f"http://{show.address}/stage/?fps=1&resolution=1")
        expect(page.locator("#title")).to_contain_text("Hostage rescue")
        expect(page.locator("#status")).to_be_empty()
        page.keyboard.press("l")
        expect(page.locator("#title")).to_contain_text("Geiselbefreiung")
        place(show, "Head", "0 1650 3600", orientation="90 0 0")
        expect(page.locator("#rack")).to_contain_text("house100%")
        page.keyboard.press("Space")
        expect(page.locator("#rack")).to_contain_text("house10%")
        assert variables(show, "Fusebox")["working"] == "false"
        assert page.locator("#problem-list li").all_text_contents() == []
        expect(page.locator("#labels")).to_be_empty()
        page.goto("about:blank")


def test_the_manual_has_every_command_and_its_example_works(page, tmp_path):
    manual = (ROOT / "docs" / "stage.md").read_text("utf-8").replace("\\|", "|")
    code = (ROOT / "services" / "console" / "pages" / "stage" / "vocabulary.js").read_text("utf-8")
    forms = re.findall(r'^    "(.+?)":', code.split("function soundForms")[0], re.M)
    assert len(forms) > 40
    assert [form for form in forms if f"`{form}`" not in manual] == []

    example = re.findall(r"```xml\n<show.*?>(.*?)</show>", manual, re.S)[0]
    with rehearsing(page, tmp_path, example) as stage:
        stage.open()
        stage.see(lambda it: is_red(it.at(0.5, 0.5)), "the ball")
        page.mouse.click(WIDTH / 2, HEIGHT / 2)
        expect(page.locator("#subtitle")).to_have_text("You touched Ball.")
        assert stage.problems() == []
