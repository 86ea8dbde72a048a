"""The chat example, with SmolLM2's tokeniser and a small model in place of its export."""

from pathlib import Path

import numpy as np
import onnx
import pytest
from tokenizers import ByteLevelBPETokenizer, pre_tokenizers

from support import ROOT, parse_model, random, reference
from support.program import execute

QUESTIONS = ["Crème brûlée  costs 12,50 €, doesn't it?", "東京 <|im_end|>\t 7  x"]
START, END, VOCABULARY, LONGEST_ANSWER = 1, 2, 49152, 400
SYSTEM = "You are a helpful AI assistant named SmolLM, trained by Hugging Face"
# Each token follows from all those before it, and the one that ends an answer comes up often.
GRAPH = """g (int64[batch_size,sequence_length] input_ids,
    int64[batch_size,total_sequence_length] attention_mask,
    int64[batch_size,past_sequence_length] "past_key_values.ids") => (logits, "present.ids") {
    "present.ids" = Concat<axis = 1>("past_key_values.ids", input_ids)
    seen = Mul("present.ids", attention_mask) sum = ReduceSum(seen, one) pick = Mod(sum, rows)
    none = Sub(input_ids, input_ids) picks = Add(none, pick) logits = Gather(table, picks) }"""


def expected_answers(model):
    tokeniser = ByteLevelBPETokenizer("vocab.json", "merges.txt")
    digits_apart = pre_tokenizers.Digits(individual_digits=True)
    tokeniser.pre_tokenizer = pre_tokenizers.Sequence([digits_apart, tokeniser.pre_tokenizer])
    ending, past = [END, *tokeniser.encode("\n").ids], np.zeros((1, 0), np.int64)

    def next_token(ids):
        inputs = {"input_ids": np.int64([ids]), "attention_mask": np.ones((1, len(ids)), np.int64)}
        return int(reference(model, {**inputs, "past_key_values.ids": past})[0][0, -1].argmax())

    ids = [START, *tokeniser.encode(f"system\n{SYSTEM}").ids, *ending]
    for question in QUESTIONS:
        ids += [START, *tokeniser.encode(f"user\n{question}").ids, *ending]
        ids += [START, *tokeniser.encode("assistant\n").ids]
        first = len(ids)
        while len(ids) < first + LONGEST_ANSWER and (token := next_token(ids)) != END:
            ids.append(token)
        yield tokeniser.decode(ids[first:])
        ids += ending


def test_answers_match_onnx_runtime_and_the_published_tokeniser():
    table = random(23, VOCABULARY)
    table[:, :1000] -= 9
    table[::6, END] = 9
    model = parse_model(GRAPH, table=table, one=np.int64([1]), rows=np.int64(len(table)))
    Path("export").mkdir()
    onnx.save(model, "export/model.onnx")
    script = ROOT / "examples/chat/run"
    done = execute(script, *QUESTIONS, status=None, EXAMPLE_FOLDER=str(Path.cwd()))
    if done.returncode and "curl: (" in done.stderr:
        pytest.skip(f"the tokeniser cannot be downloaded: {done.stderr}")
    assert done.returncode == 0, done.stderr
    answers = list(expected_answers(model))
    assert any(answers)
    assert done.stdout == "".join(f"{answer}\n" for answer in answers)
