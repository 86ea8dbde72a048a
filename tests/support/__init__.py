"""What the Python tests share. docs/testing.md has examples."""

from .checks import check, check_op, reference, refusal
from .compare import assert_same
from .models import make_model, op_model, parse_model, random
from .program import BUILD, ROOT, Compiled, compile_model, onnxcc

__all__ = [
    "BUILD",
    "ROOT",
    "Compiled",
    "assert_same",
    "check",
    "check_op",
    "compile_model",
    "make_model",
    "onnxcc",
    "op_model",
    "parse_model",
    "random",
    "reference",
    "refusal",
]
