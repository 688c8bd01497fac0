"""The short form of the fault drills."""

import logging
import random
import sys

import pytest

from faults.drills import DRILLS, sabotage

FAULTS = {"kill": 12, "kill-replicated": 6, "broker": 2, "full-disk": 1, "bad-clients": 3}


@pytest.mark.parametrize("name", DRILLS)
def test_nothing_is_lost_or_doubled(name, tmp_path, caplog):
    if name == "full-disk" and sys.platform != "linux":
        pytest.skip("only on Linux can this drill fill a disk")
    assert DRILLS[name](tmp_path, random.Random(1), FAULTS[name]).problems == []
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []


def test_a_real_loss_is_found(tmp_path):
    problems = sabotage(tmp_path, random.Random(1), 2).problems
    assert any("inputs" in problem and "lost" in problem for problem in problems), problems
