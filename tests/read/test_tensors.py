"""Elements from raw_data, typed fields, sparse tensors, external files and .npy files."""

import hashlib
import io
from pathlib import Path

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

from support.probe import probe, read_error, shown, with_weights

TYPES = TensorProto.DataType.keys()[1:]


def sample(type_name):
    if type_name == "STRING":
        return np.array(["a", "", "é", "b c", "d"], dtype=object)
    dtype = helper.tensor_dtype_to_np_dtype(TensorProto.DataType.Value(type_name))
    return np.array([1, 2, 1, 4, 3] if type_name != "BOOL" else [1, 0, 0, 1, 1]).astype(dtype)


@pytest.mark.parametrize("type_name", TYPES)
def test_raw_typed_and_sparse_forms_agree(type_name):
    x = sample(type_name)
    raw = numpy_helper.from_array(x, "raw")
    typed = helper.make_tensor("typed", raw.data_type, x.shape, x)
    sparse = helper.make_sparse_tensor(
        numpy_helper.from_array(x[::-1]), numpy_helper.from_array(np.arange(5)[::-1]), [5]
    )
    assert probe("weights", with_weights(raw, typed, sparse)) == shown(x) * 3


def test_scalars_empty_tensors_and_odd_bools():
    arrays = [np.array(7, np.int16), np.zeros((2, 0), np.float32)]
    bools = TensorProto(data_type=TensorProto.BOOL, dims=[2], raw_data=b"\0\xff")
    printed = probe("weights", with_weights(*map(numpy_helper.from_array, arrays), bools))
    assert printed == "".join(map(shown, [*arrays, np.array([False, True])]))


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"data_type": 777}, "unknown element type 777"),
        ({"dims": [1] * 17}, "rank 17"),
        ({"dims": [-1]}, "negative dimension"),
        ({"dims": [0, 2**40, 2**40]}, "limit of 2^48"),
        ({"dims": [3], "raw_data": b"12345"}, "needs 12 bytes, but raw_data has 5"),
        ({"dims": [3], "float_data": [1]}, "needs 3 values, but float_data has 1"),
        ({"data_type": TensorProto.STRING, "string_data": [b"a\0b"]}, "NUL"),
    ],
)
def test_a_bad_tensor_is_named(fields, words):
    said = read_error(with_weights(TensorProto(**{"name": "w", "data_type": 1, **fields})))
    assert "'w'" in said and words in said


def sparse_model(indices, dims):
    values = numpy_helper.from_array(np.float32([5, 6]), "w")
    indices = numpy_helper.from_array(np.int64(indices))
    return with_weights(helper.make_sparse_tensor(values, indices, dims))


def test_sparse_coordinates():
    dense = np.float32([[0, 5, 0], [0, 0, 6]])
    assert probe("weights", sparse_model([[0, 1], [1, 2]], [2, 3])) == shown(dense)
    assert "index 3, where the size is 3" in read_error(sparse_model([[0, 3], [1, 2]], [2, 3]))
    assert "but has int64[1]" in read_error(sparse_model([0], [2, 3]))
    assert "limit of 1 GiB" in read_error(sparse_model([0, 1], [2**20, 2**20]))


EXTERNAL = np.int32([1, 2])


def external_model(location, folder="model", **entries):
    tensor = TensorProto(name="w", data_type=TensorProto.INT32, dims=[2], data_location="EXTERNAL")
    for key, value in {"location": location, **entries}.items():
        tensor.external_data.add(key=key, value=str(value))
    Path(folder, "sub").mkdir(parents=True, exist_ok=True)
    Path(folder, "sub/data").write_bytes(b"x" + EXTERNAL.tobytes())
    Path(folder, "model.onnx").write_bytes(with_weights(tensor))
    return Path(folder, "model.onnx")


@pytest.mark.parametrize("location", ["sub/data", "./sub/../sub/data", "sub\\data"])
def test_external_data(location):
    assert probe("weights", external_model(location, offset=1, length=8)) == shown(EXTERNAL)


@pytest.mark.parametrize(
    ("location", "entries", "words"),
    [
        ("absent", {}, "'absent', which cannot be opened"),
        ("sub", {}, "not a regular file"),
        ("sub/../../private", {}, "outside the model's folder"),
        ("/private", {}, "outside the model's folder"),
        ("link", {}, "a link that leads outside"),
        ("sub/data", {"offset": 2}, "truncated at 9"),
        ("sub/data", {"offset": 2**64 - 1}, "truncated at 9"),
        ("sub/data", {"offset": -1}, "not a count of bytes"),
        ("sub/data", {"length": 9}, "needs 8 bytes"),
        ("sub/data", {"checksum": hashlib.sha1(b"other").hexdigest()}, "SHA-1 checksum"),
    ],
)
def test_bad_external_data(location, entries, words):
    model = external_model(location, **entries)
    Path("private").write_bytes(bytes(8))
    Path("model/link").symlink_to("../private")
    assert words in read_error(model)


def test_a_hugging_face_cache():
    external_model("weights", folder="blobs", offset=1)
    Path("snapshots/main").mkdir(parents=True)
    Path("snapshots/main/model.onnx").symlink_to("../../blobs/model.onnx")
    Path("snapshots/main/weights").symlink_to("../../blobs/sub/data")
    assert probe("weights", Path("snapshots/main/model.onnx")) == shown(EXTERNAL)


@pytest.mark.parametrize("covered", [b"x" + EXTERNAL.tobytes(), EXTERNAL.tobytes()])
def test_a_checksum_of_the_file_or_of_the_tensor(covered):
    model = external_model("sub/data", offset=1, checksum=hashlib.sha1(covered).hexdigest().upper())
    assert probe("weights", model) == shown(EXTERNAL)


def cached_model(location, shared):
    """The files named in `shared` are in the store that a cache's repositories share."""
    model = external_model(location, offset=1)
    snapshot, blobs = Path("hub/repo/snapshots/main"), Path("hub/repo/blobs")
    for folder in snapshot, blobs, Path("hub/blobs/mo"), Path("hub/blobs/da"):
        folder.mkdir(parents=True)
    Path("hub/blobs/.huggingface-shared-blobs").touch()
    for file in model, Path("model/sub/data"):
        name = file.name
        (snapshot / name).symlink_to(f"../../blobs/{name}")
        if name in shared:
            file.rename(f"hub/blobs/{name[:2]}/{name}")
            (blobs / name).symlink_to(f"../../blobs/{name[:2]}/{name}")
        else:
            file.rename(blobs / name)
    return snapshot / model.name


@pytest.mark.parametrize("shared", [["data"], ["model.onnx"], ["data", "model.onnx"]])
def test_hugging_faces_shared_store(shared):
    assert probe("weights", cached_model("data", shared)) == shown(EXTERNAL)


def test_a_model_cannot_name_the_shared_store():
    assert "outside" in read_error(cached_model("../../../blobs/da/data", ["data"]))


def test_a_folder_is_not_the_shared_store_by_its_name_alone():
    model = cached_model("data", ["data"])
    Path("hub/blobs/.huggingface-shared-blobs").unlink()
    assert "a link that leads outside" in read_error(model)


def npy(array, version=None):
    saved = io.BytesIO()
    np.lib.format.write_array(saved, array, version)
    return saved.getvalue()


@pytest.mark.parametrize("code", "? i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8 c16 U3 S3".split())
def test_npy_in_any_order(code):
    x = np.arange(24).reshape(2, 3, 4).astype(code)
    expected = shown(x.astype(str).astype(object) if code[0] in "US" else x)
    assert probe("data", npy(x)) == expected
    assert probe("data", npy(np.asfortranarray(x.astype(f">{code}")), (2, 0))) == expected


def test_npy_scalars_and_faults():
    assert probe("data", npy(np.array(2.5))) == shown(np.array(2.5))
    assert "truncated" in probe("data", npy(np.zeros(3))[:-1], status=1)
    assert "truncated" in probe("data", npy(np.zeros(3))[:20], status=1)
    assert "'|O'" in probe("data", npy(np.array([None])), status=1)
