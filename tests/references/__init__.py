"""Reference values that were computed without efviz. Each case says how, or why it is refused."""

import json
from pathlib import Path

import numpy as np
import pytest


def cases(task, *, refused=False):
    listed = json.loads((Path(__file__).parent / f"{task}.json").read_text(encoding="utf-8"))
    return [pytest.param(case, id=case["id"]) for case in listed if ("refuses" in case) == refused]


def assert_matches(got, expected, tolerance):
    """Entry by entry, |got − expected| ≤ tolerance · max(1, |expected|)."""
    got, expected = np.asarray(got, dtype=float), np.asarray(expected, dtype=float)
    assert got.shape == expected.shape
    assert np.all(np.abs(got - expected) <= tolerance * np.maximum(1, np.abs(expected))), (
        f"{got} is not within {tolerance} of {expected}"
    )
