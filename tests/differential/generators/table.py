"""Which function makes the operands of which operator."""

from collections.abc import Callable, Sequence

from ..case import Case
from ..draft import Draft, Operand

Operands = Sequence[Operand]
Generator = Callable[[Case, Draft], Operands]

GENERATORS: dict[str, Generator] = {}
WITH_EDGES: set[str] = set()


def generates(operators: str, edges: str = "") -> Callable[[Generator], Generator]:
    """Those in `edges` are also given NaN, infinities and the extreme integers."""

    def register(generator: Generator) -> Generator:
        GENERATORS.update(dict.fromkeys(f"{operators} {edges}".split(), generator))
        WITH_EDGES.update(edges.split())
        return generator

    return register
