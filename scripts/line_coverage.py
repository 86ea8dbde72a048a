#!/usr/bin/env python3
"""Reports the share of lines that ran, from gcov's counts. Fails below 90% in any of FOLDERS."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ("core/", "ops/", "plugins/")
LEAST_SHARE = 0.9


def read_counts(build: Path) -> dict[str, dict[int, int]]:
    """By file and line. A header's counts are summed over the objects that include it."""
    # These hold the kernels that run only within generated programs, where gcov cannot see them.
    kernel_tests = build / "tests/unit/cpu"
    notes = [path for path in build.rglob("*.gcno") if kernel_tests not in path.parents]
    command = ["gcov", "--json-format", "--stdout", *map(str, notes)]
    reports = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    counts: dict[str, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for report in reports.splitlines():
        for file in json.loads(report)["files"]:
            for line in file["lines"]:
                name = file["file"].removeprefix(f"{ROOT}/")
                counts[name][line["line_number"]] += line["count"]
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="which gets uncovered.txt")
    build = parser.parse_args().build
    counts = read_counts(build)

    passed = True
    with (build / "uncovered.txt").open("w") as listing:
        for folder in FOLDERS:
            files = {name: counts[name] for name in sorted(counts) if name.startswith(folder)}
            missed = [(name, n) for name, lines in files.items() for n in lines if not lines[n]]
            for name, number in missed:
                source = (ROOT / name).read_text().splitlines()[number - 1]
                print(f"{name}:{number}: {source.strip()}", file=listing)
            total = sum(map(len, files.values()))
            share = 1 - len(missed) / total
            passed &= share >= LEAST_SHARE
            print(f"{folder:8} {share:.1%} of {total:,} lines")
    print(f"The others are in {build / 'uncovered.txt'}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
