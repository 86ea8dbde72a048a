"""Runs the fuzzers. Each goes on from its corpus in the build folder, and stops at a finding."""

import argparse
import hashlib
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from support.program import BUILD

from .generated import fault_in_code
from .seeds import SEEDS

LONGEST_INPUT = {"model": 4096, "data": 1024, "graph": 8192}
LIMITS = ["-timeout=25", "-rss_limit_mb=3000", "-malloc_limit_mb=2100"]
# Knowing where each block was allocated is of no use with an arena.
SANITIZERS = {"ASAN_OPTIONS": "malloc_context_size=0", "UBSAN_OPTIONS": "print_stacktrace=1"}
# Weighing the corpus would halve the speed, and few graphs stay valid through many mutations.
GRAPH_OPTIONS = ["-entropic=0", "-mutate_depth=2"]
RUNNING_SHARE = 0.25  # of the graph fuzzer's time, for building and running generated code
HOME = BUILD / "fuzzing"


def plant_seeds(name: str, corpus: Path, every: int) -> None:
    corpus.mkdir(parents=True)
    for seed in SEEDS[name](every):
        if len(seed) <= LONGEST_INPUT[name]:
            (corpus / f"seed-{hashlib.sha1(seed).hexdigest()}").write_bytes(seed)


def fuzz(name: str, corpus: Path, seconds: float, options: list[str]) -> bool:
    limits = [*LIMITS, f"-max_len={LONGEST_INPUT[name]}", f"-max_total_time={seconds:.0f}"]
    log = HOME / f"{name}.log"
    with log.open("w") as output, tempfile.TemporaryDirectory() as scratch:
        status = subprocess.call(
            [
                BUILD / f"bin/fuzz_{name}",
                corpus,
                f"-artifact_prefix={HOME}/{name}-",
                *limits,
                *options,
            ],
            stderr=output,
            env={**os.environ, **SANITIZERS, "TMPDIR": scratch},
        )
    lines = log.read_text(errors="replace").splitlines()
    shown = [line[:200] for line in lines[-70:]] if status else [x for x in lines if "DONE" in x]
    print(f"{name}:", *shown, sep="\n  ", flush=True)
    return status == 0


def run_generated_code(corpus: Path, seconds: float, seed: int) -> bool:
    """Of mutants in a random order, for as long as the time lasts."""
    mutants = sorted(path for path in corpus.iterdir() if not path.name.startswith("seed-"))
    random.Random(seed or None).shuffle(mutants)
    end, count, faults = time.monotonic() + seconds, 0, 0
    while mutants and time.monotonic() < end:
        path = mutants.pop()
        fault = fault_in_code(path)
        count += fault is not None
        if fault:
            faults += 1
            print(f"{shutil.copy(path, HOME / f'code-{path.name}')}: {fault[:2000]}", flush=True)
    print(f"generated code:\n  {count} models built and run, {faults} with a fault")
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FUZZER", help=f"of: {', '.join(SEEDS)}")
    parser.add_argument("--seconds", type=float, default=1200, help="for each fuzzer")
    parser.add_argument("--seed", type=int, default=0, help="start afresh, with these dice")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth seed")
    arguments = parser.parse_args()
    if not set(arguments.names) <= set(SEEDS):
        parser.error(f"the fuzzers are: {', '.join(SEEDS)}")

    passed = True
    for name in arguments.names or SEEDS:
        corpus = HOME / (f"{name}-seeded" if arguments.seed else name)
        if arguments.seed:
            shutil.rmtree(corpus, ignore_errors=True)
        if not corpus.exists():
            plant_seeds(name, corpus, arguments.every)
        running = arguments.seconds * RUNNING_SHARE * (name == "graph")
        options = [f"-seed={arguments.seed}", *GRAPH_OPTIONS * (name == "graph")]
        passed &= fuzz(name, corpus, max(arguments.seconds - running, 1), options)
        if running:
            passed &= run_generated_code(corpus, running, arguments.seed)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
