#!/usr/bin/env python3
"""Compares a decoder with llama.cpp and ONNX Runtime, or Whisper with ONNX Runtime.

All sides run in this process on one thread, and take turns. docs/generative.md has the method.
"""

import argparse
import functools
import statistics
import sys
import time
import wave
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "build/python"))
import onnxcc

Array = NDArray[Any]
CONTEXT, PROMPT, ROUNDS = 1100, 128, 7
CACHE = {"past_key_values.*": "present.*"}


def session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    return onnxruntime.InferenceSession(path, options)


class Decoder(Protocol):
    def feed(self, start: int, ids: Array) -> Array:
        """Forgets the tokens from `start` on, runs on `ids`, and gives the last one's logits."""


def inputs_at(start: int, ids: Array) -> dict[str, Array]:
    return {"input_ids": ids[None], "attention_mask": np.ones((1, start + ids.size), np.int64)}


class Ours:
    def __init__(self, path: Path, **options: Any):
        dims = {
            "batch_size": 1,
            "sequence_length": (1, PROMPT),
            "past_sequence_length": (0, CONTEXT),
        }
        last = {"logits": "sequence_length"}
        self.model = onnxcc.load(path, dim=dims, state=CACHE, last=last, target="native", **options)

    def feed(self, start: int, ids: Array) -> Array:
        self.model.state["past_sequence_length"] = start
        logits: Array = self.model.run(None, inputs_at(start, ids))[0].ravel()
        return logits


class OnnxRuntime:
    """With one buffer for each past and its present, as onnxruntime-genai has it."""

    def __init__(self, path: Path, head_size: int):
        self.session = session(path)
        self.cache = {
            each.name: onnxruntime.OrtValue.ortvalue_from_numpy(
                np.zeros((1, each.shape[1], CONTEXT, head_size), np.float32)
            )
            for each in self.session.get_inputs()[2:]
        }

    def feed(self, start: int, ids: Array) -> Array:
        binding, inputs = self.session.io_binding(), inputs_at(start, ids)
        binding.bind_output("logits")
        for name, value in inputs.items():
            binding.bind_cpu_input(name, value)
        for name, buffer in self.cache.items():
            binding.bind_ortvalue_input(name, buffer)
            binding.bind_ortvalue_output(name.replace("past_key_values", "present"), buffer)
        self.session.run_with_iobinding(binding)
        logits: Array = binding.get_outputs()[0].numpy()[0, -1]
        return logits


class LlamaCpp:
    def __init__(self, path: Path, has_flash_attention: bool):
        import llama_cpp  # only this peer needs it

        threads = {"n_threads": 1, "n_threads_batch": 1}
        self.model = llama_cpp.Llama(
            str(path), n_ctx=CONTEXT, flash_attn=has_flash_attention, verbose=False, **threads
        )
        self.logits = functools.partial(llama_cpp.llama_get_logits_ith, self.model.ctx, -1)

    def feed(self, start: int, ids: Array) -> Array:
        self.model.n_tokens = start
        self.model.eval(ids.tolist())
        return np.ctypeslib.as_array(self.logits(), (self.model.n_vocab(),))


def median_seconds(tasks: list[Callable[[], object]], times: int = 1) -> list[float]:
    samples: list[list[float]] = [[] for _ in tasks]
    for _ in range(ROUNDS):
        for task, taken in zip(tasks, samples, strict=True):
            for _ in range(times):
                start = time.perf_counter()
                task()
                taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in samples]


def mean_loss(engine: Decoder, ids: Array) -> float:
    """In nats a token. It leaves the cache filled with all but the last."""
    total = 0.0
    for place in range(ids.size - 1):
        logits = engine.feed(place, ids[place : place + 1]).astype(np.float64)
        total += float(np.logaddexp.reduce(logits) - logits[ids[place + 1]])
    return total / (ids.size - 1)


def compare_decoders(arguments: argparse.Namespace) -> None:
    path = arguments.export / "model.onnx"
    tokeniser = Tokenizer.from_file(str(arguments.export / "tokenizer.json"))
    ids = np.array(tokeniser.encode(arguments.text.read_text()).ids[:1001])
    if ids.size < 1001:
        sys.exit(f"{arguments.text} has only {ids.size} tokens, but 1,001 are needed")
    engines: dict[str, Decoder] = {
        "onnxcc": Ours(path),
        "onnxcc, `--state-type float16`": Ours(path, state_type="float16"),
        "ONNX Runtime": OnnxRuntime(path, arguments.head_size),
    }
    if arguments.gguf:
        engines["llama.cpp"] = LlamaCpp(arguments.gguf, False)
        engines["llama.cpp, flash attention"] = LlamaCpp(arguments.gguf, True)
    losses = [mean_loss(engine, ids) for engine in engines.values()]

    def speeds(start: int, count: int, times: int) -> list[float]:
        piece = ids[start : start + count]
        tasks = [functools.partial(each.feed, start, piece) for each in engines.values()]
        return [count / seconds for seconds in median_seconds(list(tasks), times)]

    late, early, prompt = speeds(1000, 1, 12), speeds(16, 1, 12), speeds(0, PROMPT, 1)
    print(f"| engine | prompt of {PROMPT} | decode at 16 | decode at 1,000 | loss |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for name, *rates, loss in zip(engines, prompt, early, late, losses, strict=True):
        print(f"| {name} | {' | '.join(f'{rate:.0f}' for rate in rates)} | {loss:.4f} |")


# English, transcribed, with no timestamps.
OPENING, END, LONGEST_TEXT = [50258, 50259, 50359, 50363], 50257, 224


def greedy(step: Callable[[list[int], bool], Array]) -> list[int]:
    ids = [int(step(OPENING, False)[: END + 1].argmax())]
    while ids[-1] != END and len(ids) < LONGEST_TEXT:
        ids.append(int(step(ids[-1:], True)[: END + 1].argmax()))
    return ids[:-1]


def our_whisper(export: Path) -> Callable[[Array], list[int]]:
    encoder = onnxcc.load(export / "encoder_model.onnx", dim={"batch_size": 1}, target="native")
    dims = {
        "batch_size": 1,
        "decoder_sequence_length": (1, len(OPENING)),
        "encoder_sequence_length": 1500,
        "past_decoder_sequence_length": (0, 448),
    }
    last = {"logits": "decoder_sequence_length"}
    path = export / "decoder_model_merged.onnx"
    decoder = onnxcc.load(path, dim=dims, state=CACHE, last=last, target="native")

    def step(heard: Array, ids: list[int], has_past: bool) -> Array:
        inputs = {
            "input_ids": [ids],
            "encoder_hidden_states": heard,
            "use_cache_branch": [has_past],
        }
        logits: Array = decoder.run(None, inputs)[0].ravel()
        return logits

    return lambda bands: greedy(
        functools.partial(step, encoder.run(None, {"input_features": bands})[0])
    )


def their_whisper(export: Path) -> Callable[[Array], list[int]]:
    encoder, first, later = (
        session(export / f"{name}_model.onnx")
        for name in ("encoder", "decoder", "decoder_with_past")
    )
    cache: dict[str, Array] = {}

    def step(heard: Array, ids: list[int], has_past: bool) -> Array:
        model, more = (later, cache) if has_past else (first, {"encoder_hidden_states": heard})
        logits, *presents = model.run(None, {"input_ids": [ids], **more})
        for output, value in zip(model.get_outputs()[1:], presents, strict=True):
            cache[output.name.replace("present", "past_key_values")] = value
        last: Array = logits[0, -1]
        return last

    return lambda bands: greedy(
        functools.partial(step, encoder.run(None, {"input_features": bands})[0])
    )


def compare_whisper(arguments: argparse.Namespace) -> None:
    with wave.open(str(arguments.recording)) as recording:
        if recording.getparams()[:3] != (1, 2, 16000):
            sys.exit(f"{arguments.recording} must have one channel of 16 bits at 16 kHz")
        heard = np.frombuffer(recording.readframes(480000), "<i2").astype(np.float32) / 32768
    samples = {"samples": np.pad(heard, (0, 480000 - heard.size))[None]}
    mel = arguments.export / "mel.onnx"
    sides = [
        (onnxcc.load(mel, target="native").run, our_whisper(arguments.export)),
        (session(mel).run, their_whisper(arguments.export)),
    ]

    def transcript(side: int) -> list[int]:
        features, rest = sides[side]
        return rest(features(None, samples)[0])

    ids = transcript(0)
    if ids != transcript(1):
        sys.exit("the transcripts differ")
    print(Tokenizer.from_file(str(arguments.export / "tokenizer.json")).decode(ids))
    ours, theirs = median_seconds([functools.partial(transcript, side) for side in (0, 1)])
    print(f"{len(ids)} tokens: {ours:.3f} s, against {theirs:.3f} s; speed-up {theirs / ours:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    decoder = commands.add_parser("decoder", help="tokens a second, and the loss on a text")
    decoder.add_argument("export", type=Path, help="a folder from onnxruntime-genai's builder")
    decoder.add_argument("text", type=Path, help="of at least 1,001 tokens")
    decoder.add_argument("--gguf", type=Path, help="the same model for llama-cpp-python")
    decoder.add_argument("--head-size", type=int, default=64)
    decoder.set_defaults(compare=compare_decoders)
    whisper = commands.add_parser("whisper", help="seconds from samples to tokens")
    whisper.add_argument("export", type=Path, help="the folder that examples/transcribe makes")
    whisper.add_argument("recording", type=Path, help="a WAV file")
    whisper.set_defaults(compare=compare_whisper)
    arguments = parser.parse_args()
    arguments.compare(arguments)


if __name__ == "__main__":
    main()
