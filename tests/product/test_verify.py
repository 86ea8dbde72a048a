"""verify, and the options that choose and name outputs."""

import re
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

from support import check, compile_model, onnxcc, parse_model, random, reference, refusal
from support.data import save_data, small_network
from support.program import save_inputs, save_model

TWO_OUTPUTS = "g (float[2,3] x) => (a, b) { inner = Abs(x) a = Sqrt(inner) b = Neg(inner) }"
X = random(2, 3)


def save_output(folder, number, value, name=None):
    onnx.save_tensor(numpy_helper.from_array(value, name), folder / f"output_{number}.pb")


def verify(model, folder, *options, status=0):
    return onnxcc("verify", save_model(model), "--data", folder, *options, status=status)


def test_every_data_set_is_compared():
    model, inputs = small_network("n")
    Path("data").mkdir()
    for i in range(2):
        save_data(model, {"x": inputs["x"][i:]}).rename(f"data/test_data_set_{i}")
    table = onnxcc("verify", compile_model(model).path, "--data", "data").stdout
    assert re.findall(r"y +(\S+) +\S+ +ok", table) == ["float[3,5]", "float[2,5]"]


def test_the_first_difference_is_named():
    model = parse_model(TWO_OUTPUTS)
    folder = save_data(model, {"x": X})
    wrong = -abs(X)
    wrong[1, 1:] += np.float32([0.25, 0.5])
    save_output(folder, 1, wrong)
    done = verify(model, folder, status=1)
    assert re.search(r"a .* ok .*\n +b .* 0\.5 +2 WRONG", done.stdout)
    assert "the output 'b' differs" in done.stderr and "element [1,1] is" in done.stderr
    verify(model, folder, "--atol", 0.6)


@pytest.mark.parametrize(
    ("expected", "words"),
    [
        (np.full((2, 3), np.nan, np.float32), "but nan is expected"),
        (np.full((2, 3), np.inf, np.float32), "but inf is expected"),
        (-abs(X).reshape(3, 2), "but float[3,2] is expected"),
        (None, "no output_N.pb or output_N.npy for output 1, 'b'"),
    ],
)
def test_what_no_tolerance_allows(expected, words):
    model = parse_model(TWO_OUTPUTS)
    folder = save_data(model, {"x": X})
    (folder / "output_1.pb").unlink()
    if expected is not None:
        np.save(folder / "output_1.npy", expected)
    assert words in verify(model, folder, "--rtol", 1e9, status=1).stderr


def test_labelled_rows_are_compared_by_key():
    zip_map = "g (float[2,3] x) => (y) { y = ai.onnx.ml.ZipMap<classlabels_int64s = [7, 8, 9]>(x) }"
    model, folder = parse_model(zip_map, {"": 21, "ai.onnx.ml": 1}), save_inputs([X])
    rows = [{9: row[2], 7: row[0], 8: row[1]} for row in X]
    (folder / "output_0.pb").write_bytes(numpy_helper.from_list(rows).SerializeToString())
    assert " ok " in verify(model, folder).stdout


def test_kept_and_chosen_outputs_find_their_files_by_name():
    model = parse_model(TWO_OUTPUTS)
    folder = save_data(model, {"x": X})
    assert re.search("inner .* no expected", verify(model, folder, "--keep", "inner").stdout)
    save_output(folder, 2, abs(X), "inner")
    table = verify(model, folder, "--outputs-only", "inner,c", "--rename", "b=c").stdout
    assert re.findall(r"(\w+) +float.* ok .*output_(\d)", table) == [("inner", "2"), ("c", "1")]


def test_keep_adds_an_output():
    model = parse_model(TWO_OUTPUTS)
    expected = [*reference(model, {"x": X}), abs(X)]
    options = ["--keep", "inner", "--keep", "a", "--rename", "inner=size", "--rename", "x=in put"]
    header = check(model, {"x": X}, options=options, expected=expected).header
    assert "const float *in_put, float *a, float *b, float *size)" in header


def test_outputs_only_cuts_before_the_survey():
    graph = "g (float[2,3] x) => (y) { inner = Abs(x) y = acme.Decode(inner) }"
    model = parse_model(graph, {"": 21, "acme": 1})
    assert "no plugin provides" in refusal(model)
    check(model, {"x": X}, options=["--outputs-only", "inner"], expected=[abs(X)])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--keep rectfied", "did you mean 'rectified'?"),
        ("--outputs-only y,", "--outputs-only names ''"),
        ("--rename y=flat", "'flat' to a second tensor"),
        ("--dim bacth=1", "did you mean 'batch'?"),
        ("--target avx", "did you mean 'avx2'?"),
        ("--state x=z", "not an output"),
        ("--state x=y", "--state needs tensors of one rank"),
        ("--state x=y --dim batch=1", "one type and count"),
        ("--extern-op acme::Absent=f", "which the model does not use"),
        ("--program-memory --target avx2", "is for the target generic"),
        ("--program-memory --weights embed", "needs the weights in the C source"),
    ],
)
def test_options_that_do_not_fit_the_model(options, words):
    assert words in refusal(small_network("batch")[0], *options.split())
