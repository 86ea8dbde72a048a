"""usage: export_masked_lm.py REPOSITORY OUTPUT

Exports a BERT model from Hugging Face with the interface of its published ONNX file.
"""

import sys

import torch
import transformers

INPUTS = ["input_ids", "attention_mask", "token_type_ids"]


def export(repository: str, path: str) -> None:
    model = transformers.AutoModelForMaskedLM.from_pretrained(
        repository, attn_implementation="eager"
    )
    example = tuple(torch.ones((2, 8), dtype=torch.int64) for _ in INPUTS)
    axes = {0: "batch_size", 1: "sequence_length"}
    torch.onnx.export(
        model.eval(),
        example,
        path,
        input_names=INPUTS,
        output_names=["logits"],
        dynamic_axes=dict.fromkeys([*INPUTS, "logits"], axes),
        opset_version=17,
        dynamo=False,
    )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    export(sys.argv[1], sys.argv[2])
