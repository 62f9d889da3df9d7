"""Exports an extractive question-answering model as transformers.js reads it: reader_to_onnx.py FOLDER OUTPUT."""

import sys
import warnings

import torch
from transformers import AutoModelForQuestionAnswering

folder, output = sys.argv[1:]
model = AutoModelForQuestionAnswering.from_pretrained(folder, attn_implementation="eager", return_dict=False)
inputs, outputs = ["input_ids", "attention_mask"], ["start_logits", "end_logits"]
with torch.no_grad(), warnings.catch_warnings(action="ignore"):
    torch.onnx.export(
        model.eval(),
        tuple(torch.ones(2, 5, dtype=torch.long) for _ in inputs),
        output,
        input_names=inputs,
        output_names=outputs,
        dynamic_axes={name: {0: "batch_size", 1: "sequence_length"} for name in inputs + outputs},
        opset_version=17,
        dynamo=False,
    )
