"""Each kind of mind, through show scripts, against what others have published.

Iris is Edgar Anderson's measurements, as R. A. Fisher published them, in scikit-learn's copy.
"""

import json
import math
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy
import pytest
import skfuzzy
from skfuzzy import control
from sklearn.datasets import load_iris

from rig import PATIENCE, ROOT, Show, binary, environment, until

SHOWS = Path(__file__).parent / "minds"
PAGE = re.findall(
    r"^```(\w+)\n(.*?)^```$", (ROOT / "docs" / "minds.md").read_text("utf-8"), re.M | re.S
)


def run(folder, *words, status=0):
    command = [binary(), *map(str, words)]
    done = subprocess.run(
        command, cwd=folder, env=environment(folder), capture_output=True, text=True, check=False
    )
    assert done.returncode == status, done.stdout[-2000:] + done.stderr
    return done


def sim(folder, xml, ticks, inputs=(), seed=0):
    """The log, as (tick, text), and each agent's variables at the end."""
    (folder / "show.xml").write_text(xml)
    (folder / "in.jsonl").write_text("".join(json.dumps(line) + "\n" for line in inputs))
    flags = ["--ticks", ticks, "--seed", seed, "--input", "in.jsonl", "--state"]
    done = run(folder, "sim", "show.xml", *flags)
    assert done.stderr == ""
    *lines, state = map(json.loads, done.stdout.splitlines())
    return [(line["tick"], line["text"]) for line in lines], state["agents"]


def signals(agent, signal, rows):
    """One in every second tick."""
    return [
        {"tick": 2 * n, "to": agent, "signal": signal, "args": list(row)}
        for n, row in enumerate(rows)
    ]


def script(name):
    return (SHOWS / name).read_text()


def tips(folder, xml, meals):
    log, _ = sim(folder, xml, 2 * len(meals), signals("Diner", "MEAL", meals))
    return [float(text) for _, text in log]


def their_tipper(step):
    """The tipping problem, as scikit-fuzzy's manual sets it."""
    food = control.Antecedent(numpy.arange(0, 10 + step / 2, step), "food")
    service = control.Antecedent(numpy.arange(0, 10 + step / 2, step), "service")
    tip = control.Consequent(numpy.arange(0, 25 + step / 2, step), "tip")
    food.automf(3)
    service.automf(3)
    for name, corners in [("low", [0, 0, 13]), ("medium", [0, 13, 25]), ("high", [13, 25, 25])]:
        tip[name] = skfuzzy.trimf(tip.universe, corners)
    return food, service, tip


def their_tips(food, service, tip, meals):
    rules = [
        control.Rule(food["poor"] | service["poor"], tip["low"]),
        control.Rule(service["average"], tip["medium"]),
        control.Rule(service["good"] | food["good"], tip["high"]),
    ]
    tipper = control.ControlSystemSimulation(control.ControlSystem(rules))
    for tipper.input["food"], tipper.input["service"] in meals:
        tipper.compute()
        yield tipper.output["tip"]


TIPPER = re.sub(r"<action signal=\"START\">.*?</action>", "", PAGE[0][1], flags=re.S).replace(
    "%round(tip, 2)", "tip"
)
MEALS = [(6.5, 9.8)] + [(a * 1.25, b * 1.25) for a in range(9) for b in range(9)]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_fuzzy_tips_are_scikit_fuzzys(tmp_path):
    ours = tips(tmp_path, TIPPER, MEALS)
    theirs = list(their_tips(*their_tipper(0.05), MEALS))
    print(f"Tips differ by at most {max(abs(a - b) for a, b in zip(ours, theirs, strict=True))}")
    assert ours == pytest.approx(theirs, abs=0.001)
    # Its manual samples the curves at whole numbers.
    assert ours[0] == pytest.approx(next(their_tips(*their_tipper(1), MEALS)), abs=0.02)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_other_curves_are_scikit_fuzzys(tmp_path):
    food, service, tip = their_tipper(0.05)
    food["good"] = skfuzzy.sigmf(food.universe, 7, 1.5)
    service["average"] = skfuzzy.gbellmf(service.universe, 2, 3, 5)
    tip["medium"] = skfuzzy.gaussmf(tip.universe, 12, 3)
    tip["high"] = skfuzzy.trapmf(tip.universe, [13, 18, 22, 24])
    xml = TIPPER
    for curve, shape in [
        ('"food" name="good"', 'sigmoid="7 1.5"'),
        ('"service" name="average"', 'bell="5 2 3"'),
        ('"tip" name="medium"', 'gaussian="12 3"'),
        ('"tip" name="high"', 'trapezoid="13 18 22 24"'),
    ]:
        xml, count = re.subn(f"{curve} [^/]*", f"{curve} {shape}", xml)
        assert count == 1
    expected = list(their_tips(food, service, tip, MEALS))
    assert tips(tmp_path, xml, MEALS) == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("seed", range(5))
def test_a_net_learns_xor_live(seed, tmp_path):
    log, _ = sim(tmp_path, script("xor.xml"), 400, seed=seed)
    assert log[-1][1] == "[false,true,true,false]"


def asker(model, inputs, output, value):
    """A show that has a trained net think of each signal's arguments."""
    ports = "".join(f'<input name="{name}" value="0"/>' for name in inputs)
    params = ", ".join(f"p{n}" for n in range(len(inputs)))
    return f"""<agent name="Net">
      <var name="answer" value="{value}"/>
      <mind name="net" done="KNOWN">
        {ports}<output name="{output}" variable="answer"/><network model="{model}"/>
      </mind>
      <action signal="ROW" params="{params}"><think mind="net" inputs="{params}"/></action>
      <action signal="KNOWN"><asl>%log(answer);</asl></action>
    </agent>"""


def answers(folder, xml, rows):
    return [text for _, text in sim(folder, xml, 2 * len(rows), signals("Net", "ROW", rows))[0]]


def write_table(path, header, rows):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in [header, *rows]))


def test_a_net_learns_iris_from_a_table(tmp_path):
    """Five folds: each row is tried by a net that has not seen it."""
    iris = load_iris()
    rows = [
        [*sizes.tolist(), str(iris.target_names[kind])]
        for sizes, kind in zip(iris.data, iris.target, strict=True)
    ]
    right = 0
    for fold in range(5):
        seen = [row for n, row in enumerate(rows) if n % 5 != fold]
        write_table(tmp_path / "iris.csv", [*iris.feature_names, "species"], seen)
        run(tmp_path, "train", "iris.csv")
        xml = asker("iris.model.json", iris.feature_names, "species", "none")
        given = answers(tmp_path, xml, [row[:4] for row in rows[fold::5]])
        right += sum(a == row[4] for a, row in zip(given, rows[fold::5], strict=True))
    print(f"Iris: {right} of 150")
    assert right / 150 >= 0.93


def test_a_sequence_is_learnt_live_only_with_feedback(tmp_path):
    def share(feedback):
        xml = script("echo.xml").replace('value="y"', f'value="{feedback}"')
        return sim(tmp_path, xml, 3501)[1]["Pupil"]["right"] / 500

    with_it, without = share("y"), share("n")
    print(f"The echo: {with_it} right with feedback, {without} without")
    assert with_it >= 0.99
    assert without < 0.6


def test_a_sequence_is_learnt_from_a_table_only_with_feedback(tmp_path):
    dice, rows = random.Random(1), []
    for take in range(40):
        # A latch: it is lit from "on" until "off", whatever comes between.
        lit = False
        for button in dice.choices(["on", "off", "none"], [1, 1, 6], k=20):
            lit = {"on": True, "off": False}.get(button, lit)
            rows.append([take, button, lit])
    write_table(tmp_path / "latch.csv", ["take", "button", "lit"], rows)
    flags = ["--sequence", "take", "--hold-out", 0.25, "--epochs", 20, "--json"]

    def held_out(*more):
        scores = run(tmp_path, "train", "latch.csv", *flags, *more).stdout.splitlines()
        return json.loads(scores[1])["accuracy"]

    assert held_out() < 0.8
    assert held_out("--feedback") >= 0.99
    presses = [[button] for button in ["none", "on", "none", "none", "none", "off", "none", "none"]]
    given = answers(tmp_path, asker("latch.model.json", ["button"], "lit", "false"), presses)
    assert given == ["false", "true", "true", "true", "true", "false", "false", "false"]


def test_a_net_learns_a_number(tmp_path):
    rows = [[x / 10, 100 + 50 * math.sin(x / 10)] for x in range(63)]
    write_table(tmp_path / "wave.csv", ["x", "y"], rows)
    run(tmp_path, "train", "wave.csv")
    given = answers(tmp_path, asker("wave.model.json", ["x"], "y", 0), [[0.55], [3.05], [4.75]])
    expected = [100 + 50 * math.sin(x) for x in (0.55, 3.05, 4.75)]
    assert list(map(float, given)) == pytest.approx(expected, abs=2)


def test_the_first_format_of_model_is_still_read(tmp_path):
    xml = asker(ROOT / "tests/samples/1/xor.model.json", ["a", "b"], "differs", "false")
    rows = [[a, b] for a in (False, True) for b in (False, True)]
    assert answers(tmp_path, xml, rows) == ["false", "true", "true", "false"]


TABLE = "size,kind\n1.5,small\n2.5,small\n8.25,large\n"


@pytest.mark.parametrize(
    "saved",
    [
        TABLE.replace("\n", "\r\n").encode("utf-16"),
        TABLE.replace(",", ";").replace(".", ",").encode("utf-8-sig"),
        ("My table\n\n" + TABLE.replace(",", "\t") + "\t\n\n").encode(),
        b',size,kind\n0, 1.5 ,"small"\n1,2.5,Small\n2,8.25,large',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved, tmp_path):
    (tmp_path / "clean.csv").write_text(TABLE)
    (tmp_path / "saved.csv").write_bytes(saved)
    for name in ["clean", "saved"]:
        run(tmp_path, "train", f"{name}.csv", "--epochs", 3)
    clean, other = ((tmp_path / f"{it}.model.json").read_text() for it in ["clean", "saved"])
    assert other == clean


@pytest.mark.parametrize(
    ("table", "flags", "said"),
    [
        (TABLE + "\n\nn/a,small\n", [], 'line 7 has "n/a" for size'),
        (TABLE + "3,\n", [], "line 5 has nothing for kind"),
        (TABLE + "3,5,large\n", [], "line 5 has more cells"),
        (TABLE + '3,"large\n4,large\n', [], "a cell on line 5 runs over several lines"),
        ("1,2\n3,4\n", [], "its first row must name the columns"),
        ("", [], "it needs two columns"),
        (TABLE, ["--outputs", "knid"], "did you mean kind?"),
        (TABLE, ["--hold-out", 1], "nothing to train on"),
        (TABLE, ["--hidden", 257], "from 1 to 256 hidden units"),
        (TABLE, ["--out", "bad.csv"], "is not a model, so it was left alone"),
    ],
)
def test_a_bad_table_is_refused(table, flags, said, tmp_path):
    (tmp_path / "bad.csv").write_text(table)
    assert said in run(tmp_path, "train", "bad.csv", *flags, status=2).stderr


@pytest.mark.parametrize("seed", range(2))
def test_ants_find_the_short_branch_and_adapt(seed, tmp_path):
    changes = [
        {"tick": tick, "to": "Bridge", "set": {"blocked": branch}}
        for tick, branch in [(900, "short"), (2100, "")]
    ]
    log, _ = sim(tmp_path, script("bridge.xml"), 4000, changes, seed)

    def short(start, end):
        choices = [branch for tick, branch in log if start <= tick < end]
        return choices.count("short") / len(choices)

    shares = [short(0, 20), short(700, 900), short(1900, 2100), short(3800, 4000)]
    print(f"The short branch's share: {shares}")
    assert 0.1 < shares[0] < 0.9
    assert shares[1] > 0.9
    assert shares[2] < 0.1
    assert shares[3] > 0.9


def shortest_tour(folder, xml, seed):
    places = json.loads(re.search(r'"PLACES" value="(.*?)"', xml, re.S)[1])
    lengths = []
    for _, text in sim(folder, xml, 52 * 40 + 2, seed=seed)[0]:
        tour = list(map(int, json.loads(text)))
        assert sorted(tour) == list(range(52))
        legs = zip(tour, tour[1:] + tour[:1], strict=True)
        lengths.append(sum(int(math.dist(places[a], places[b]) + 0.5) for a, b in legs))
    print(f"berlin52: {min(lengths)}")
    return min(lengths)


def test_ants_come_within_a_twentieth_of_berlin52s_optimum(tmp_path):
    assert 7542 <= shortest_tour(tmp_path, script("tour.xml"), 0) <= 7542 * 1.05


def test_ants_that_ignore_the_trails_do_not(tmp_path):
    xml = script("tour.xml").replace('"ALPHA" value="1"', '"ALPHA" value="0"')
    assert shortest_tour(tmp_path, xml, 0) > 7542 * 1.05


@pytest.mark.parametrize("shade", [80, 15])
def test_genes_evolve_by_breeding_and_in_place(shade, tmp_path):
    change = [{"tick": 300, "to": "Bark", "set": {"shade": shade}}]
    log, agents = sim(tmp_path, script("genes.xml"), 601, change)
    moths = {name: it for name, it in agents.items() if name.startswith("Moth")}
    assert len(moths) == 30
    assert all(int(name[4:]) > 10 and 1 <= it["family"] <= 10 for name, it in moths.items())
    # The elder half has lived through a generation.
    for moth in list(moths.values())[:15]:
        assert (moth["spots"], moth["pattern"], moth["isStill"]) == (3, "mottled", True)
        assert moth["shade"] == pytest.approx(shade, abs=2)
    assert float(log[0][1]) == -110
    assert max(float(text) for _, text in log[-50:]) > 18


def test_the_seed_decides_what_minds_draw(tmp_path):
    first, again, other = (sim(tmp_path, script("genes.xml"), 20, seed=n) for n in (1, 1, 2))
    assert first == again != other


def test_categories_form_and_generalise(tmp_path):
    dice = random.Random(0)
    kinds = [(150, 2, "eat"), (1600, 8, "flee"), (1500, 1, "ignore")]
    met = [
        (size + dice.uniform(-100, 100), speed + dice.uniform(-0.7, 0.7), right)
        for size, speed, right in kinds * 12
    ]
    unmet = [(260, 2.9, ""), (900, 10, ""), (10, 5.5, "")]
    inputs = signals("Pup", "MEET", met + unmet)
    log = [json.loads(text) for _, text in sim(tmp_path, script("stimuli.xml"), 80, inputs)[0]]
    assert [category for _, category, _ in log[:36]] == [1, 2, 3] * 12
    assert [response for response, *_ in log[:3]] != ["eat", "flee", "ignore"]
    assert [response for response, *_ in log[24:36]] == ["eat", "flee", "ignore"] * 4
    assert log[36:] == [["eat", 1, False], ["flee", 4, True], ["eat", 5, True]]


def test_an_exception_to_a_category_gets_its_own(tmp_path):
    shown = [(150, 2, "eat"), (170, 2, "eat"), (150, 3.5, "flee")] * 2
    log, _ = sim(tmp_path, script("stimuli.xml"), 12, signals("Pup", "SHOW", shown))
    assert [json.loads(text)[:2] for _, text in log[3:]] == [["eat", 1], ["eat", 1], ["flee", 2]]


def test_a_mind_in_python_keeps_its_memory_when_both_programs_die(tmp_path):
    (_, xml), (_, program) = PAGE[-2:]

    def visit(show, *rooms):
        before = len(guesses(show))
        for room in rooms:
            run(tmp_path, "send", "Guide", "VISIT", room, "--connect", show.address)
        return until(lambda: guesses(show)[before + len(rooms) - 1 :], "the guesses")[-1]

    def guesses(show):
        return [line["words"][-1] for line in show.replay() if line["kind"] == "gfx"]

    def provider(show):
        settings = {"DRAMATURG_CONNECT": show.address, "PYTHONPATH": f"{ROOT}/clients/python/src"}
        return subprocess.Popen(
            [sys.executable, "-c", program], env=environment(tmp_path) | settings
        )

    def offers(show):
        return sum(line["text"] == "ready" for line in show.replay())

    ready = """<reflex edge="y"><guard>%hasService('markov')</guard>
      <asl>%log('ready');</asl></reflex>"""
    (tmp_path / "guide.xml").write_text(xml.replace("</agent>", f"{ready}</agent>"))
    with Show(tmp_path, tmp_path / "guide.xml") as show:
        # A journal has nothing to replay until a tick is committed.
        run(tmp_path, "send", "Guide", "HELLO", "--connect", show.address, "--timeout", PATIENCE)
        for life, rooms, expected in [(1, "hall fish hall", "fish"), (2, "fish", "hall")]:
            with provider(show) as service:
                try:
                    until(lambda life=life: offers(show) >= life, "the service")
                    assert visit(show, *rooms.split()) == expected
                finally:
                    service.kill()
                    service.wait(PATIENCE)
            show.restart()
            show.wait_until_listening()
