"""Whether two values are the same: arrays, and lists, dicts or optionals of them."""

from typing import Any

import numpy as np

RTOL, ATOL = 1e-4, 1e-5


def assert_same_outline(got: Any, expected: Any) -> None:
    assert got.shape == expected.shape, f"shape {got.shape}, expected {expected.shape}"
    both_text = got.dtype.kind in "OU" and expected.dtype.kind in "OU"
    assert both_text or got.dtype == expected.dtype, f"{got.dtype}, expected {expected.dtype}"


def assert_same_array(got: Any, expected: Any, rtol: float, atol: float) -> None:
    assert_same_outline(got, expected)
    if "float" in expected.dtype.name or expected.dtype.kind == "c":
        wide = np.complex128 if expected.dtype.kind == "c" else np.float64
        np.testing.assert_allclose(got.astype(wide), expected.astype(wide), rtol=rtol, atol=atol)
    else:
        np.testing.assert_array_equal(got, expected)


def assert_same(got: Any, expected: Any, rtol: float = RTOL, atol: float = ATOL) -> None:
    """Types and shapes must be equal, and so must all elements but floats."""
    if isinstance(expected, dict):
        assert sorted(got) == sorted(expected), "the keys differ"
        assert_same([got[key] for key in expected], list(expected.values()), rtol, atol)
    elif isinstance(expected, list):
        assert len(got) == len(expected), f"{len(got)} values, expected {len(expected)}"
        for each, wanted in zip(got, expected, strict=True):
            assert_same(each, wanted, rtol, atol)
    elif expected is None:
        assert got is None, "a value, expected none"
    else:
        assert_same_array(np.asarray(got), np.asarray(expected), rtol, atol)
