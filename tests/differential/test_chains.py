"""Simplified formulas give NumPy's bits, and the C compiler finds nothing to warn of."""

import os
import shutil

import numpy as np
import pytest

from differential.case import Case
from differential.chains import Chain
from support.batch import Failure, run_batch


@pytest.mark.parametrize("seed", range(int(os.environ.get("ONNXCC_CHAIN_SEEDS", "6"))))
def test_chains_on_edge_values(seed, monkeypatch):
    if seed % 2 and shutil.which("clang"):
        monkeypatch.setenv("CC", "clang")
    with np.errstate(all="ignore"):
        chains = [Chain(Case([seed, i], {"": 21})) for i in range(150)]
    outcomes = run_batch([chain.case.job() for chain in chains], [])
    for chain, outcome in zip(chains, outcomes, strict=True):
        assert not isinstance(outcome, Failure), f"{chain.case}\n{outcome.message}"
        expected = chain.values[chain.last]
        np.testing.assert_array_equal(outcome[0], expected, str(chain.case), strict=True)
