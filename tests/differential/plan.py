"""Which cases a batch holds. They share their opsets, and follow from the seed and its number."""

import math
import re
from functools import cache

import numpy as np
from onnx import defs

from . import graphs
from .case import Case
from .draft import Draft
from .generators import GENERATORS, WITH_EDGES

BATCH = 100
GRAPHS_EVERY = 11  # a prime, so that opsets and targets meet in every combination
SCHEMAS = sorted(defs.get_all_schemas_with_history(), key=lambda s: (s.name, s.since_version))
NEWEST = {s.domain: s.since_version for s in sorted(SCHEMAS, key=lambda s: s.since_version)}


@cache
def schemas_at(domain: str, opset: int) -> list[defs.OpSchema]:
    latest = {s.name: s for s in SCHEMAS if s.domain == domain and s.since_version <= opset}
    return [s for s in latest.values() if not s.deprecated and s.name in GENERATORS]


@cache
def share(domain: str, name: str, version: int) -> float:
    """A version that serves few opsets is drawn more often in those, and so is a complex one."""
    served = sum(
        (s.name, s.since_version) == (name, version)
        for opset in range(1, NEWEST[domain] + 1)
        for s in schemas_at(domain, opset)
    )
    schema = defs.get_schema(name, version, domain)
    return NEWEST[domain] / served * math.sqrt(len(schema.inputs) + len(schema.attributes)) + 0.5


def node_case(case: Case, schema: defs.OpSchema) -> Case:
    draft = Draft(case, schema)
    draft.has_edges = schema.name in WITH_EDGES and case.chance(0.4)
    draft.add_to_case(GENERATORS[schema.name](case, draft))
    return case


def batch_of(seed: int, number: int, pattern: str) -> list[Case]:
    """`pattern` selects operators by name, and graphs as 'graph'."""
    has_graphs = number % GRAPHS_EVERY == 1 or pattern == "graph"
    if has_graphs and re.search(pattern, "graph"):
        cases = [Case([seed, number, i], {"": graphs.OPSET}) for i in range(BATCH)]
        for case in cases:
            (graphs.float_graph if case.chance(0.7) else graphs.quantised_graph)(case)
        return cases

    opsets = {domain: newest - 7 * number % newest for domain, newest in sorted(NEWEST.items())}
    schemas = [
        s for each in opsets.items() for s in schemas_at(*each) if re.search(pattern, s.name)
    ]
    if not schemas:
        return []
    shares = np.array([share(s.domain, s.name, s.since_version) for s in schemas])
    drawn = np.random.default_rng([seed, number]).choice(
        len(schemas), BATCH, p=shares / shares.sum()
    )
    return [node_case(Case([seed, number, i], opsets), schemas[k]) for i, k in enumerate(drawn)]
