"""The language server, as pygls's client finds it, and the schema, as libxml2 reads it."""

import asyncio
import json
import re
import subprocess
from contextlib import asynccontextmanager

import pytest
from lsprotocol import types
from lxml import etree
from pygls.exceptions import JsonRpcMethodNotFound
from pygls.lsp.client import LanguageClient

from rig import PATIENCE, ROOT, binary

FILES = {
    "show.xml": """<show name="Reef">
  <const name="DEEP" value="10"/>
  <client name="dome" kind="gfx"/>
  <include file="cast/fish é.xml"/>
  <agent name="Rover">
    <var name="depth" value="0"/>
    <action signal="DIVE" params="metres">
      <guard>Shark.hunger lt DEEP and Shark.STATE eq 'calm' and Fish2.speed gt 0</guard>
      <asl>var goal = depth + metres; /* 🐟 */ depth = %clamp(goal, 0, Clock.left);</asl>
      <communique to="Shark" signal="WAKE"/>
      <gfxcommand to="dome">depth {@depth}</gfxcommand>
    </action>
    <action signal="WAKE"/>
  </agent>
  <agent name="Clock"><use part="countdown" seconds="9"/></agent>
  <agent name="Bell"><use part="bell"/></agent>
</show>
""",
    "cast/fish é.xml": """<agent name="Fish" count="3" group="Life">
  <var name="speed" value="1"/>
</agent>
<!-- It sleeps until it is woken. -->
<agent name="Shark" like="Fish">
  <var name="hunger" value="0"/>
  <state name="calm"><action signal="WAKE"><become state="hunting"/></action></state>
  <state name="hunting"><action signal="FEED"><asl>hunger = speed;</asl></action></state>
</agent>
""",
    "backlot/bell.xml": """<part><var name="rings" value="0"/>
  <action signal="RING"><asl>rings++;</asl></action></part>""",
    "tests/dive.test.xml": """<test name="dive"><send to="Rover" signal="DIVE" args="1"/>
  <expect that="Rover.depth eq 1"/></test>""",
}
FISH = "cast/fish é.xml"


def position(before):
    lines = before.split("\n")
    return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)


class Editor:
    def __init__(self, folder):
        self.folder, self.client, self.opened = folder, LanguageClient("test", "1"), set()
        self.diagnostics, self.news = {}, asyncio.Event()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.diagnostics[params.uri] = list(params.diagnostics)
            self.news.set()

    def uri(self, path):
        return (self.folder / path).as_uri()

    def type(self, path, text):
        uri = self.uri(path)
        if path in self.opened:
            change = types.TextDocumentContentChangeWholeDocument(text)
            document = types.VersionedTextDocumentIdentifier(version=2, uri=uri)
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(document, [change])
            )
        else:
            item = types.TextDocumentItem(uri, "xml", 1, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.opened.add(path)

    async def until(self, path, count):
        """A file's diagnostics, once there are so many."""
        while len(self.diagnostics.get(self.uri(path), [None] * (count + 1))) != count:
            self.news.clear()
            await self.news.wait()
        return self.diagnostics[self.uri(path)]

    def at(self, path, text):
        """Types a text, and gives the place of its ¦."""
        self.type(path, text.replace("¦", ""))
        return types.TextDocumentIdentifier(self.uri(path)), position(text.split("¦")[0])

    def on(self, path, marked):
        assert marked.replace("¦", "") in FILES[path]
        return self.at(path, FILES[path].replace(marked.replace("¦", ""), marked, 1))


@asynccontextmanager
async def editor(folder, files=FILES):
    for path, text in files.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(text, "utf-8")
    it = Editor(folder.resolve())
    await it.client.start_io(str(binary()), "lsp", "--stdio")
    try:
        await it.client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        it.client.initialized(types.InitializedParams())
        yield it
    finally:
        await it.client.shutdown_async(None)
        it.client.exit(None)
        await it.client.stop()


def session(test):
    def run(tmp_path):
        async def inside():
            async with editor(tmp_path) as it:
                await test(it)

        asyncio.run(asyncio.wait_for(inside(), PATIENCE))

    return run


@session
async def test_diagnostics_are_those_of_check_and_follow_what_is_unsaved(it):
    it.type(FISH, FILES[FISH])
    await it.until(FISH, 0)
    edited = FILES[FISH].replace("hunger", "hungar").replace('"hunting"/>', '"hunting"/><nap/>')
    it.type(FISH, edited.replace("\n", "\r\n"))
    found = [(path, (await it.until(path, 1))[0]) for path in ["show.xml", FISH]]

    (it.folder / FISH).write_text(edited, "utf-8")
    printed = subprocess.run(
        [binary(), "check", it.folder, "--json"], capture_output=True, check=False
    )
    (it.folder / FISH).write_text(FILES[FISH], "utf-8")
    assert [
        (path, one.range.start.line + 1, one.range.start.character + 1, one.message.split("\n"))
        for path, one in found
    ] == [
        (line["file"], line["line"], line["column"], [line["message"], *line["hints"]])
        for line in map(json.loads, printed.stdout.splitlines())
    ]

    closed = types.TextDocumentIdentifier(it.uri(FISH))
    it.client.text_document_did_close(types.DidCloseTextDocumentParams(closed))
    await it.until("show.xml", 0)
    await it.until(FISH, 0)


@session
async def test_a_column_is_a_unit_of_utf_16(it):
    text = FILES["show.xml"].replace("*/ depth", "*/ dpeth")
    it.type("show.xml", text)
    [found] = await it.until("show.xml", 1)
    before = text.split("dpeth")[0]
    assert found.range == types.Range(position(before), position(before + "dpeth"))


@session
async def test_files_that_are_in_no_show(it):
    it.type("pom.xml", "<project><name/></project>")
    it.type("unused.xml", "<part><param name='a'/></part>")
    it.type("venue.xml", "<venue><device name='lamp'/></venue>")
    it.type("new.xml", "<agent name='A' cuont='2'/>")
    assert "did you mean count?" in (await it.until("new.xml", 1))[0].message
    assert "needs either type" in (await it.until("unused.xml", 1))[0].message
    await it.until("pom.xml", 0)
    await it.until("venue.xml", 0)
    with pytest.raises(JsonRpcMethodNotFound):
        await it.client.workspace_symbol_async(types.WorkspaceSymbolParams("A"))


@session
async def test_completion_in_a_tag_that_is_being_typed(it):
    for path, after, typed, some, none in [
        ("show.xml", '"metres">', "<¦", "guard communique case", "agent var"),
        ("show.xml", '"metres">', '<communique to="Shark" ¦', "signal after", "to state"),
        ("show.xml", '"metres">', '<communique to="¦', "Shark Life Clock SYSTEM", "dome depth"),
        ("show.xml", '"metres">', '<gfxcommand to="¦', "dome", "Shark"),
        ("show.xml", '"metres">', '<communique to="Shark" signal="¦', "WAKE FEED", "DIVE"),
        ("show.xml", '"metres">', '<communique signal="F¦" to="Shark"/>', "FEED", "DIVE"),
        ("show.xml", '"metres">', "<guard>Shark.¦", "hunger speed location STATE", "depth"),
        ("show.xml", '"metres">', "<guard>de¦</guard>", "depth metres DEEP Shark SELF", "hunger"),
        ("show.xml", '"metres">', "<guard>Shark.STATE eq '¦", "calm hunting", "WAKE"),
        ("show.xml", '"metres">', "<asl>%¦", "clamp tr think inRegion", "depth"),
        ("show.xml", '"metres">', "<gfxcommand>say {@¦", "depth", "clamp"),
        ("show.xml", '"metres">', "<gfxcommand>say d¦", "", "depth"),
        ("show.xml", '"metres">', "<!-- <¦ -->", "", "guard"),
        ("show.xml", '"metres">', "</¦", "action", "agent"),
        ("show.xml", '"Rover">', '<action signal="¦', "START FEED", "Shark"),
        ("show.xml", '"Rover">', '<use part="¦', "flock countdown", "Shark"),
        ("show.xml", '"Rover">', '<use part="patrol" ¦', "speed order", "seconds"),
        ("show.xml", '"Rover">', '<use part="patrol"><point ¦', "at rest", "speed"),
        (FISH, '"FEED">', '<become state="¦', "calm hunting", "WAKE"),
        ("backlot/bell.xml", '"RING">', "<guard>¦", "rings", "depth"),
        ("tests/dive.test.xml", '"dive">', "<¦", "send expect checkpoint", "guard"),
        ("tests/dive.test.xml", '"dive">', '<set agent="Shark" variable="¦', "hunger", "depth"),
    ]:
        place = it.at(path, FILES[path].replace(after, after + typed + "\n", 1))
        items = await it.client.text_document_completion_async(types.CompletionParams(*place))
        labels = {item.label for item in items}
        assert set(some.split()) <= labels, typed
        assert not set(none.split()) & labels, typed
        it.type(path, FILES[path])


@session
async def test_definitions(it):
    for path, marked, there, declared in [
        ("show.xml", 'to="Sh¦ark"', FISH, 'name="¦Shark"'),
        ("show.xml", "Shark¦.hunger", FISH, 'name="¦Shark"'),
        ("show.xml", "Shark.¦hunger", FISH, 'name="¦hunger"'),
        ("show.xml", "Fi¦sh2", FISH, 'name="¦Fish"'),
        ("show.xml", "'ca¦lm'", FISH, 'name="¦calm"'),
        ("show.xml", 'signal="WA¦KE"', FISH, 'signal="¦WAKE"'),
        ("show.xml", "lt DE¦EP", "show.xml", 'name="¦DEEP"'),
        ("show.xml", "🐟 */ ¦depth", "show.xml", 'name="¦depth"'),
        ("show.xml", "{@de¦pth}", "show.xml", 'name="¦depth"'),
        ("show.xml", "+ met¦res", "show.xml", 'params="¦metres"'),
        ("show.xml", "(go¦al", "show.xml", "var ¦goal"),
        ("show.xml", "Clock.le¦ft", "show.xml", 'part="¦countdown"'),
        (FISH, 'state="hun¦ting"', FISH, 'name="¦hunting"'),
        (FISH, "= spe¦ed", FISH, 'name="¦speed"'),
        ("tests/dive.test.xml", "DI¦VE", "show.xml", 'signal="¦DIVE"'),
        ("tests/dive.test.xml", "Rover.dep¦th", "show.xml", 'name="¦depth"'),
    ]:
        asked = types.DefinitionParams(*it.on(path, marked))
        found = await it.client.text_document_definition_async(asked)
        _, start = it.on(there, declared)
        assert [(one.uri, one.range.start) for one in found] == [(it.uri(there), start)], marked


@session
async def test_hover(it):
    for marked, says in [
        ("Sha¦rk.", '<agent name="Shark" like="Fish">\n\nIt sleeps until it is woken.'),
        ("Shark.hun¦ger", '<var name="hunger" value="0">'),
        ('signal="WA¦KE"', '<action signal="WAKE">'),
        ("'ca¦lm'", '<state name="calm">'),
        ("%cla¦mp", "%clamp(x, low, high)\n\nThe number, kept between two others."),
        ("<gu¦ard>", "<guard>\n\nA condition."),
        ("gt ¦0", None),
    ]:
        found = await it.client.text_document_hover_async(
            types.HoverParams(*it.on("show.xml", marked))
        )
        assert (found and found.contents.value) == says


@session
async def test_no_place_in_a_file_that_is_cut_short_ends_the_server(it):
    text = FILES["show.xml"].replace("<asl>", "<!-- é --><asl><![CDATA[ < ]]>")
    for end in range(0, len(text), 3):
        document, place = it.at("show.xml", text[:end] + "¦" + text[end : end + end % 7])
        place.line += end % 50 == 0
        await it.client.text_document_definition_async(types.DefinitionParams(document, place))
    found = await it.client.text_document_hover_async(
        types.HoverParams(*it.on("show.xml", "<¦guard>"))
    )
    assert found is not None


@pytest.fixture(scope="module")
def schema():
    return etree.XMLSchema(etree.fromstring(subprocess.check_output([binary(), "schema"])))


def faults(schema, text):
    """A file with several outermost elements is given one round them, as the manual says."""
    outer = etree.fromstring(f"<show>{re.sub(r'<[?].*?[?]>', '', text)}</show>")
    tops = outer.findall("*")
    schema.validate(tops[0] if len(tops) == 1 else outer)
    return [error.message for error in schema.error_log]


def test_every_example_and_part_fits_the_schema(schema):
    folders = ["examples", "libs/engine/backlot", "libs/qualitative/library"]
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*.xml")]
    assert len(paths) > 100
    found = {str(path): faults(schema, path.read_text("utf-8")) for path in paths}
    assert {path: said for path, said in found.items() if said} == {}


@pytest.mark.parametrize(
    "xml",
    [
        "<agent/>",
        "<agent name='A' cuont='2'/>",
        "<show><var name='a'/></show>",
        "<agent name='A'>text</agent>",
        "<agent name='A'><var name='a'>1</var></agent>",
        "<agent name='A'><reflex><communique to='A'/></reflex></agent>",
        "<agent name='A'><mind name='m'><input name='a' topic='b'/></mind></agent>",
    ],
)
def test_the_schema_and_check_refuse_the_same(schema, xml, tmp_path):
    (tmp_path / "show.xml").write_text(xml)
    checked = subprocess.run([binary(), "check", tmp_path], capture_output=True, check=False)
    assert checked.returncode == 2
    assert faults(schema, xml)


def test_a_file_can_name_the_schema(schema, tmp_path):
    [xml] = re.findall(r"```xml\n(.*?)```", (ROOT / "docs/editor.md").read_text("utf-8"), re.S)
    (tmp_path / "show.xml").write_text(xml)
    assert subprocess.check_output([binary(), "check", tmp_path, "--json"]) == b""
    assert faults(schema, xml) == []
