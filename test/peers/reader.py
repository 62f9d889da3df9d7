"""The best span of each case under PyTorch, by the tokeniser's own offsets: reader.py FOLDER CASES_AS_JSON."""

import json
import sys

import torch
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

folder, cases = sys.argv[1:]
tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModelForQuestionAnswering.from_pretrained(folder)


def best_span(question, context):
    inputs = tokenizer(question, context, return_offsets_mapping=True, return_tensors="pt")
    offsets = inputs.pop("offset_mapping")[0].tolist()
    with torch.no_grad():
        output = model(**inputs)
    places = [place for place, part in enumerate(inputs.sequence_ids()) if part == 1]
    spans = [
        [offsets[a][0], offsets[b][1], float(output.start_logits[0, a] + output.end_logits[0, b])]
        for a in places
        for b in places
        if a <= b
    ]
    return max(spans, key=lambda span: span[2])


print(json.dumps([best_span(**case) for case in json.loads(cases)]))
