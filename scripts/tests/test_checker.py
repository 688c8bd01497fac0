"""The checker of the fault drills can fail, and says how."""

import pytest

from faults.checker import Witness, check, check_devices


def ledger(*numbers):
    return [(line, f"{line} note ann {number}") for line, number in enumerate(numbers, 1)]


SOUND = ledger(1, 2, 3)


def test_a_sound_history_passes():
    assert check({"ann": Witness(3, SOUND)}, SOUND) == []


@pytest.mark.parametrize(
    ("noted", "problem"),
    [
        ((1, 3), "1 lost, first 2"),
        ((1, 2), "1 lost, first 3"),
        ((1, 2, 2, 3), "1 doubled, first 2"),
        ((1, 2, 3, 4), "1 made up, first 4"),
        ((1, 3, 2), "2 out of order, first 3"),
    ],
)
def test_a_fault_in_the_inputs_is_found(noted, problem):
    replayed = ledger(*noted)
    assert check({"ann": Witness(3, replayed)}, replayed) == [f"ann's inputs: {problem}"]


@pytest.mark.parametrize(
    ("saw", "problem"),
    [
        (SOUND[:2], "1 lost"),
        (SOUND + SOUND[2:], "1 doubled"),
        ([*SOUND, (4, "4 dice 0.5")], "1 made up"),
        (SOUND[::-1], "2 out of order"),
    ],
)
def test_a_fault_in_the_commands_is_found(saw, problem):
    [found] = check({"ann": Witness(3, saw)}, SOUND)
    assert found.startswith(f"ann's commands: {problem}")


def test_lost_state_and_an_empty_run_are_found():
    forgetful = [(1, "1 note ann 1"), (2, "1 note ann 2")]
    assert "lost its state" in check({"ann": Witness(2, forgetful)}, forgetful)[0]
    assert "proves nothing" in check({"ann": Witness(0, [])}, [])[0]


@pytest.mark.parametrize(
    ("then", "problem"),
    [
        (["BELL 3", "DIAL 3"], None),
        (["DIAL 3", "SHUT"], None),
        (["OPEN", "SHUT", "DIAL 3"], "the lock went to its safe state"),
        (["LAMP 0", "LAMP 255", "DIAL 3"], "the lamp went to its safe state"),
        (["DIAL 3", "DIAL 2"], "the dial ended at [2], and not at 3"),
        (["DIAL 3", "BELL 2"], "the bell: 1 doubled, first 2"),
        (["DIAL 3", "BELL 4"], "the bell: 1 made up, first 4"),
        (["DIAL 3", "BELL 1"], "the bell: 2 out of order, first 2"),
    ],
)
def test_a_fault_at_a_device_is_found(then, problem):
    heard = ["OPEN", "LAMP 0", "SHUT", "LAMP 255", "BELL 2", *then]
    assert check_devices(heard, 3) == ([problem] if problem else [])
