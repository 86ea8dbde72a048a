#!/usr/bin/env python3
"""Writes kit/schemas.h: the signature of each version of each operator in the onnx package."""

import argparse
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import onnx
from onnx.defs import OpSchema

HEADER = Path(__file__).resolve().parent.parent / "include/onnxcc/kit/schemas.h"
PREFIXES = {
    "": "onnx",
    "ai.onnx.ml": "ml",
    "ai.onnx.preview": "preview",
    "ai.onnx.preview.training": "training",
}
TYPE_ORDER = (
    "float double float16 bfloat16 int8 int16 int32 int64 uint8 uint16 uint32 uint64 bool string "
    "complex64 complex128 float8e4m3fn float8e4m3fnuz float8e5m2 float8e5m2fnuz float8e8m0 "
    "float6e2m3 float6e3m2 float4e2m1 int4 uint4 int2 uint2"
).split()
WRAPPERS = ("{}", "seq({})", "optional({})", "optional(seq({}))")
# Until the macros are named, a list of element types is kept between these marks.
LIST = re.compile("«(.*?)»")


def spell_types(allowed: list[str]) -> str:
    left = {re.sub(r"tensor\((\w+)\)", r"\1", each) for each in allowed}
    parts = []
    for wrapper in WRAPPERS:
        if names := [name for name in TYPE_ORDER if wrapper.format(name) in left]:
            parts.append(wrapper.format(f"«{' | '.join(names)}»"))
            left -= {wrapper.format(name) for name in names}
    if any("map(" not in each for each in left):
        raise ValueError(f"TYPE_ORDER lacks one of {left}")
    return " | ".join(parts + sorted(left))


def spell_value(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(spell_value, value))}]"
    if isinstance(value, bytes):
        return f'\\"{value.decode()}\\"'
    return str(np.float32(value) if isinstance(value, float) else value)


def spell_attribute(attribute: OpSchema.Attribute) -> str:
    kind = str(attribute.type).removeprefix("AttrType.").lower()
    if attribute.default_value.type:
        default = onnx.helper.get_attribute_value(attribute.default_value)
        return f"{attribute.name}: {kind} = {spell_value(default)}"
    return f"{attribute.name}{'' if attribute.required else '?'}: {kind}"


def spell_operand(operand: OpSchema.FormalParameter) -> str:
    variadic = operand.option == OpSchema.FormalParameterOption.Variadic
    optional = operand.option == OpSchema.FormalParameterOption.Optional
    mark = ("..." if operand.min_arity else "?...") if variadic else "?" if optional else ""
    types = spell_types([operand.type_str]) if "(" in operand.type_str else operand.type_str
    own_type = "~" if variadic and not operand.is_homogeneous else ""
    return f"{operand.name.rstrip('.')}{mark}: {own_type}{types}"


def spell_signature(schema: OpSchema) -> str:
    attributes = ", ".join(spell_attribute(each) for _, each in sorted(schema.attributes.items()))
    inputs = ", ".join(map(spell_operand, schema.inputs))
    outputs = ", ".join(map(spell_operand, schema.outputs))
    where = ", ".join(
        f"{each.type_param_str}: {spell_types(list(each.allowed_type_strs))}"
        for each in schema.type_constraints
    )
    signature = f"({inputs}) -> ({outputs})"
    signature = f"<{attributes}> {signature}" if attributes else signature
    return f'"{signature} where {where}"' if where else f'"{signature}"'


def spell_operator(versions: list[OpSchema]) -> str:
    rows = []
    previous = None
    for schema in versions:
        # A version that is deprecated and then corrected was still written by exporters.
        withdrawn = schema.deprecated and schema is versions[-1]
        signature = "NULL" if withdrawn else spell_signature(schema)
        if signature != previous:
            rows.append(f"    {{{schema.since_version}, {signature}}}")
        previous = signature
    return (
        f"OCC_{PREFIXES[versions[0].domain].upper()}({versions[0].name},\n"
        + ",\n".join(rows)
        + ");"
    )


def name_type_lists(body: str) -> tuple[list[str], str]:
    """Macros for the long lists that recur, and the body that uses them."""
    uses = Counter(LIST.findall(body))
    shared = [names for names, count in uses.most_common() if count > 1 and names.count("|") > 1]
    macros = {names: f"OCC_TYPES_{number}" for number, names in enumerate(shared, 1)}
    body = LIST.sub(
        lambda found: f'" {macros[found[1]]} "' if found[1] in macros else found[1], body
    )
    return [f'#define {macro} "{names}"' for names, macro in macros.items()], body.replace(
        ' ""}', "}"
    )


def generate() -> str:
    operators = defaultdict(list)
    for schema in sorted(onnx.defs.get_all_schemas_with_history(), key=lambda s: s.since_version):
        operators[schema.domain, schema.name].append(schema)
    macros, body = name_type_lists(
        "\n".join(spell_operator(operators[key]) for key in sorted(operators))
    )
    newest = onnx.defs.C.schema_version_map()
    domains = [
        f"#define OCC_{prefix.upper()}(name, ...) "
        f'OCC_SCHEMA({prefix}_##name, "{domain}", #name, {newest[domain][1]}, __VA_ARGS__)'
        for domain, prefix in PREFIXES.items()
    ]
    lines = [
        f"/* Written by scripts/generate_schemas.py from ONNX {onnx.__version__} (Apache-2.0).",
        " * Do not edit. Each entry defines an occ_schema such as onnx_Relu or ml_ZipMap. */",
        "#ifndef ONNXCC_KIT_SCHEMAS_H",
        "#define ONNXCC_KIT_SCHEMAS_H",
        "",
        "#include <onnxcc/plugin.h>",
        "",
        "/* clang-format off */",
        "#ifndef OCC_SCHEMA /* a test defines its own, to visit them all */",
        "#define OCC_SCHEMA(variable, domain, name, newest_opset, ...) \\",
        "    static const occ_schema variable __attribute__((unused)) = \\",
        "        {domain, name, NULL, (const occ_version[]){__VA_ARGS__, {0, NULL}}, newest_opset}",
        "#endif",
        *domains,
        "",
        *macros,
        "",
        body,
        "/* clang-format on */",
        "",
        "#endif",
    ]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only say whether it is current")
    if not parser.parse_args().check:
        HEADER.write_text(generate())
    elif HEADER.read_text() != generate():
        sys.exit(f"{HEADER} is out of date: run {sys.argv[0]}")


if __name__ == "__main__":
    main()
