"""Makes transformers.js's `q8` file, with dynamic 8-bit quantisation: quantize.py INPUT OUTPUT."""

import logging
import sys

import onnx
from onnxruntime.quantization import QuantType, quantize_dynamic

source, output = sys.argv[1:]
logging.disable(logging.WARNING)
model = onnx.load(source)
quantize_dynamic(
    model,
    output,
    weight_type=QuantType.QInt8,
    per_channel=True,
    # Full-range products can saturate on x86 processors without VNNI.
    reduce_range=True,
    # Quantising these too moves the next-token distribution eight times as far (in KL) from the full model's.
    nodes_to_exclude=[node.name for node in model.graph.node if "down_proj" in node.name],
)
