"""A short form of scripts/fuzz.py."""

from fuzz import try_out


def test_damaged_shows_and_journals_are_run_or_refused():
    assert {try_out(seed) for seed in range(40)} >= {0, 2}
