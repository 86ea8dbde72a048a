"""usage: operator_table.py ONNXCC PAGE

Rewrites the end of docs/operators.md from `onnxcc ops` and ONNX's own schemas.
"""

import json
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

import onnx

MARK = "<!-- The rest is written by scripts/operator_table.py. -->\n"


def covers(rows: list[dict[str, Any]], opset: int) -> bool:
    return any(row["first_opset"] <= opset <= (row["last_opset"] or opset) for row in rows)


def operator_table(onnxcc: str) -> str:
    listing = subprocess.run([onnxcc, "ops", "--json"], capture_output=True, check=True).stdout
    provided: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for row in json.loads(listing):
        provided.setdefault((row["domain"], row["name"]), []).append(row)

    lacking: dict[tuple[str, str], list[int]] = {}
    for schema in onnx.defs.get_all_schemas_with_history():
        key = (schema.domain, schema.name)
        versions = lacking.setdefault(key, [])
        if not schema.deprecated and not covers(provided.get(key, []), schema.since_version):
            versions.append(schema.since_version)

    text = ""
    for domain in sorted({domain for domain, _ in lacking}):
        names = sorted(name for each, name in lacking if each == domain)
        whole = [name for name in names if not lacking[domain, name]]
        rest = [
            f"{name} {', '.join(map(str, sorted(lacking[domain, name])))}"
            for name in names
            if name not in whole
        ]
        text += f"\n## {domain or 'ai.onnx'}\n\n"
        text += textwrap.fill(
            f"{len(whole)} of {len(names)} at every version: {', '.join(whole)}.", 100
        )
        text += "\n\n" + textwrap.fill(f"Not provided: {'; '.join(rest)}.", 100) if rest else ""
        text += "\n"
    vendor = sorted(name for domain, name in provided if domain == "com.microsoft")
    return f"{text}\n## com.microsoft\n\n{textwrap.fill(', '.join(vendor) + '.', 100)}\n"


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    page = Path(sys.argv[2])
    page.write_text(page.read_text().split(MARK)[0] + MARK + operator_table(sys.argv[1]))
