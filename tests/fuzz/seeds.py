"""The valid files that each fuzzer starts from."""

import importlib
import inspect
import io
import itertools
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

import numpy as np
import onnx
from google.protobuf import json_format, text_format
from onnx import helper, numpy_helper

from conformance.cases import case_folders
from differential.plan import batch_of
from support.models import parse_model
from support.program import BUILD, ROOT

# Among those of options.c.
OPTIONS = ["--target=generic", "--target=avx2", "-O0", "--target=avx512", "--target=avx2"]
OPTIONS += ["--target=cortex-m4", "--target=cortex-m55 --max-ram=2000"]
LARGEST_WEIGHT = 2000  # in bytes
NODE_BATCHES, GRAPH_BATCHES = 14, 4


def conformance_folders(every: int) -> list[Path]:
    """The plain build's cases are used if it has them, for they take a while to make."""
    usual = ROOT / "build"
    return case_folders(usual if usual.exists() else BUILD)[::every]


def with_inputs_as_constants(folder: Path) -> onnx.ModelProto:
    """All tensors but the first, for shapes and weights are constants in most real models."""
    model = onnx.load(folder / "model.onnx")
    for i, declared in list(enumerate(model.graph.input))[:0:-1]:
        if declared.type.HasField("tensor_type"):
            tensor = onnx.load_tensor(folder / f"test_data_set_0/input_{i}.pb")
            model.graph.initializer.append(
                numpy_helper.from_array(numpy_helper.to_array(tensor), declared.name)
            )
            del model.graph.input[i]
    return model


def alone(node: onnx.NodeProto, whole: onnx.ModelProto) -> onnx.ModelProto:
    """Large weights become inputs, to keep the file small."""
    model = onnx.ModelProto(ir_version=whole.ir_version, opset_import=whole.opset_import)
    model.graph.node.append(node)
    model.graph.input.extend(each for each in whole.graph.input if each.name in node.input)
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in node.output if name)
    for each in whole.graph.initializer:
        if each.name in node.input and len(each.raw_data) > LARGEST_WEIGHT:
            declared = helper.make_tensor_value_info(each.name, each.data_type, each.dims)
            model.graph.input.append(declared)
        elif each.name in node.input:
            model.graph.initializer.append(each)
    return model


def microsoft_models() -> list[onnx.ModelProto]:
    """These operators have no generators, so the nodes come from their tests."""
    modules = ["", "_caches", "_layers", "_variants"]
    tests = [vars(importlib.import_module(f"ops.test_microsoft{each}")) for each in modules]
    with mock.patch.object(tests[0]["Cases"], "compare", autospec=True) as compare:
        for name, test in itertools.chain.from_iterable(each.items() for each in tests):
            if name.startswith("test_") and "compare(" in inspect.getsource(test):
                marks = getattr(test, "pytestmark", [])
                first = marks[0].args[1][0] if marks else ()
                test(*first if isinstance(first, tuple) else [first])
    models = [call.args[0].model() for call in compare.call_args_list]
    return [alone(node, model) for model in models for node in model.graph.node]


def valid_models(every: int) -> Iterator[onnx.ModelProto]:
    for number, folder in enumerate(conformance_folders(every)):
        if number % 2:
            yield with_inputs_as_constants(folder)
        else:
            yield onnx.load(folder / "model.onnx")
    yield from microsoft_models()[::every]
    batches = [(n, "^[A-Z]") for n in range(0, NODE_BATCHES, every)]
    batches += [(n, "graph") for n in range(0, GRAPH_BATCHES, every)]
    with warnings.catch_warnings(action="ignore"):
        for number, pattern in batches:
            yield from (case.job().model for case in batch_of(0, number, pattern))


def graph_seeds(every: int) -> Iterator[bytes]:
    for model, options in zip(valid_models(every), itertools.cycle(OPTIONS)):
        model.doc_string = options
        for output in model.graph.output:
            output.ClearField("type")  # or most mutations would contradict it
        yield model.SerializeToString()


def unusual_model() -> onnx.ModelProto:
    """With what the conformance cases lack: a function, and sparse and external tensors."""
    model = parse_model(
        """g (float[n,4] x) => (float[n,4] y) { t = Add(x, outside) y = own.Twice<k = 2.0>(t) }
        <domain: "own", opset_import: ["": 21]>
        Twice <k> (a) => (b) { c = Constant<value_float: float = @k>() b = Mul(a, c) }""",
        {"": 21, "own": 1},
    )
    outside = model.graph.initializer.add(name="outside", data_type=1, dims=[4], data_location=1)
    for key, value in [("location", "weights.data"), ("offset", "16"), ("length", "16")]:
        outside.external_data.add(key=key, value=value)
    for name, indices in [("flat", [1, 4]), ("by_axis", [[0, 1], [1, 1]])]:
        values = numpy_helper.from_array(np.ones(2, np.float32), name)
        model.graph.sparse_initializer.append(
            helper.make_sparse_tensor(values, numpy_helper.from_array(np.array(indices)), [2, 3])
        )
    return model


def model_seeds(every: int) -> Iterator[bytes]:
    for model in [unusual_model(), *itertools.islice(valid_models(every * 7), 0, None, 2)]:
        yield model.SerializeToString()
        yield text_format.MessageToString(model, as_one_line=True).encode()
        yield json_format.MessageToJson(model, indent=None).encode()
        yield onnx.printer.to_text(model).encode()
    yield text_format.MessageToString(unusual_model()).encode("utf-16")


def data_seeds(every: int) -> Iterator[bytes]:
    for folder in conformance_folders(every):
        yield from (path.read_bytes() for path in folder.glob("*/*_0.pb"))
    ones = [np.ones((), np.float32)] * 2
    by_label = helper.make_map("", onnx.TensorProto.INT64, [0, 1], numpy_helper.from_list(ones))
    yield by_label.SerializeToString()
    yield onnx.SequenceProto(map_values=[by_label]).SerializeToString()
    for dtype, order in itertools.product("? i1 >i4 <u8 <f2 >f8 >c8 S3 <U3 >U2".split(), "CF"):
        saved = io.BytesIO()
        array = np.arange(6).reshape(2, 3).astype(dtype)
        np.save(saved, np.asfortranarray(array) if order == "F" else array)
        yield saved.getvalue()


SEEDS: dict[str, Callable[[int], Iterator[bytes]]] = {
    "model": model_seeds,
    "data": data_seeds,
    "graph": graph_seeds,
}
