"""The short form of the fault drills."""

import logging
import random
import sys

import pytest

from faults.drills import DRILLS, sabotage
from faults.takeovers import impatient_devices

FAULTS = {"kill": 12, "kill-replicated": 6, "broker": 2, "full-disk": 1, "bad-clients": 3}
FAULTS |= {"standby": 9, "lab": 1, "latency": 1}


@pytest.mark.parametrize("name", DRILLS)
def test_nothing_is_lost_or_doubled(name, tmp_path, caplog):
    if name in ("full-disk", "standby") and sys.platform != "linux":
        pytest.skip("only on Linux can this drill fill a disk")
    assert DRILLS[name](tmp_path, random.Random(1), FAULTS[name]).problems == []
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []


def test_a_real_loss_is_found(tmp_path):
    problems = sabotage(tmp_path, random.Random(1), 2).problems
    assert any("inputs" in problem and "lost" in problem for problem in problems), problems


def test_a_lock_that_is_really_released_is_found(tmp_path):
    problems = impatient_devices(tmp_path, random.Random(1)).problems
    assert problems == ["the lock went to its safe state", "the lamp went to its safe state"]
