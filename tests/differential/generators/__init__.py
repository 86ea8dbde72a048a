"""A generator for each operator, or the reason that it has none."""

from . import containers, elementwise, layers, ml, movement, quantised, windows
from .table import GENERATORS, WITH_EDGES

__all__ = ["GENERATORS", "NOT_GENERATED", "WITH_EDGES"]
__all__ += ["containers", "elementwise", "layers", "ml", "movement", "quantised", "windows"]

REASONS = {
    "Bernoulli Multinomial RandomNormal RandomNormalLike RandomUniform RandomUniformLike": (
        "the spec does not fix the random numbers"
    ),
    "CastMap DictVectorizer ZipMap": "a map cannot be a constant for the references; see test_ml",
    "DequantizePacked": "random bytes are not valid blocks; the conformance cases have each format",
    "Gradient": "neither reference has it; see test_gradient",
    "ImageDecoder": "its input is a file; see test_image_decoder",
}
NOT_GENERATED = {op: reason for ops, reason in REASONS.items() for op in ops.split()}
