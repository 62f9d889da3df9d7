"""Exports a Llama model with the inputs and outputs that transformers.js expects: to_onnx.py FOLDER OUTPUT."""

import sys
import warnings

import onnx
import torch
from transformers import AutoModelForCausalLM, DynamicCache

folder, output = sys.argv[1:]
model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32, attn_implementation="eager").eval()
config = model.config


class Step(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.model = model.model
        self.head = model.lm_head

    def forward(self, input_ids, attention_mask, position_ids, *past):
        cache = DynamicCache()
        for layer in range(config.num_hidden_layers):
            cache.update(past[2 * layer], past[2 * layer + 1], layer)
        # transformers' own mask cannot be traced. Given one of four dimensions, it uses it as it is.
        keys = torch.arange(attention_mask.shape[1])
        queries = torch.arange(input_ids.shape[1]) + past[0].shape[2]
        visible = (keys[None, :] <= queries[:, None]) & attention_mask[:, None, None, :].bool()
        # Finite, so that a padding token, which sees nothing, gives no NaN.
        mask = torch.where(visible, 0.0, torch.finfo(torch.float32).min)
        hidden = self.model(input_ids, mask, position_ids, past_key_values=cache).last_hidden_state
        logits = self.head(hidden)
        return logits, *(tensor for layer in cache.layers for tensor in (layer.keys, layer.values))


slots = [f"{layer}.{kind}" for layer in range(config.num_hidden_layers) for kind in ("key", "value")]
inputs = {
    "input_ids": {0: "batch_size", 1: "sequence_length"},
    "attention_mask": {0: "batch_size", 1: "total_sequence_length"},
    "position_ids": {0: "batch_size", 1: "sequence_length"},
    **{f"past_key_values.{slot}": {0: "batch_size", 2: "past_sequence_length"} for slot in slots},
}
outputs = {
    "logits": {0: "batch_size", 1: "sequence_length"},
    **{f"present.{slot}": {0: "batch_size", 2: "total_sequence_length"} for slot in slots},
}
# No size is 0 or 1, which the trace could take for a special case.
batch, length, before = 2, 4, 5
example = (
    torch.ones(batch, length, dtype=torch.long),
    torch.ones(batch, before + length, dtype=torch.long),
    torch.arange(before, before + length).repeat(batch, 1),
    *(torch.zeros(batch, config.num_key_value_heads, before, config.head_dim) for _ in slots),
)
with torch.no_grad(), warnings.catch_warnings(action="ignore"):
    torch.onnx.export(
        Step().eval(),
        example,
        output,
        input_names=list(inputs),
        output_names=list(outputs),
        dynamic_axes=inputs | outputs,
        opset_version=17,
        dynamo=False,
    )
onnx.checker.check_model(output)
