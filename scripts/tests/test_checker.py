"""The checker of the fault drills can fail, and says how."""

import pytest

from faults.checker import Witness, check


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
