"""That the differential test leaves nothing out unnoticed."""

from differential.faults import FAULTS
from differential.generators import GENERATORS, NOT_GENERATED
from differential.plan import SCHEMAS, batch_of
from differential.references import Answer
from differential.verdict import difference
from support import ROOT


def test_every_schema_has_a_generator_or_a_reason():
    assert sorted([*GENERATORS, *NOT_GENERATED]) == sorted({each.name for each in SCHEMAS})


def test_the_docs_list_every_known_fault():
    page = (ROOT / "docs/testing.md").read_text()
    assert [fault.reason for fault in FAULTS if fault.reason not in page] == []


def test_a_seed_decides_the_cases():
    first, again, other = ([case.job() for case in batch_of(seed, 0, "")] for seed in (1, 1, 2))
    assert first == again
    assert first != other


def test_a_small_error_is_a_difference():
    case = batch_of(0, 0, "^Exp$")[0]
    x = case.floats(9)
    case.arrays.clear()
    assert not difference(case, [x], Answer("", [x.copy()]))
    assert difference(case, [x * 1.001], Answer("", [x]))
