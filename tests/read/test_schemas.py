"""What is derived from the onnx package still agrees with it."""

import sys
from pathlib import Path

from google.protobuf import descriptor_pb2
from onnx import onnx_data_pb2, onnx_ml_pb2

from support import ROOT
from support.program import execute

Field = descriptor_pb2.FieldDescriptorProto


def outline(message):
    return {
        "fields": {
            field.name: (
                field.number,
                field.label,
                Field.TYPE_BYTES if field.type == Field.TYPE_STRING else field.type,
                field.type_name,
                field.HasField("oneof_index"),
            )
            for field in message.field
        },
        "enums": {e.name: {v.name: v.number for v in e.value} for e in message.enum_type},
        "nested": {each.name: outline(each) for each in message.nested_type},
    }


def test_our_messages_are_those_of_onnx():
    execute("protoc-c", "-I", ROOT / "core/front/read", "--descriptor_set_out=ours", "onnx.proto")
    ours = descriptor_pb2.FileDescriptorSet.FromString(Path("ours").read_bytes()).file[0]
    theirs = [
        message
        for module in (onnx_ml_pb2, onnx_data_pb2)
        for message in descriptor_pb2.FileDescriptorProto.FromString(
            module.DESCRIPTOR.serialized_pb
        ).message_type
    ]
    assert {m.name: outline(m) for m in ours.message_type} == {m.name: outline(m) for m in theirs}


def test_the_operator_schemas_are_current():
    execute(sys.executable, ROOT / "scripts/generate_schemas.py", "--check")
