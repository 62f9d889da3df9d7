"""Converts SmolLM2 to a 32-bit GGUF file: to_gguf.py FOLDER OUTPUT. conda-forge's llama.cpp has no converter."""

import json
import sys
from pathlib import Path

import gguf
from safetensors.torch import load_file

folder, output = map(Path, sys.argv[1:])
config, tokenizer, settings = (
    json.loads((folder / f"{name}.json").read_text("utf-8")) for name in ("config", "tokenizer", "tokenizer_config")
)
heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]

writer = gguf.GGUFWriter(output, "llama")
writer.add_name(folder.name)
writer.add_file_type(gguf.LlamaFileType.ALL_F32)
writer.add_vocab_size(config["vocab_size"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_block_count(config["num_hidden_layers"])
writer.add_head_count(heads)
writer.add_head_count_kv(kv_heads)
writer.add_rope_dimension_count(config["hidden_size"] // heads)
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
writer.add_tokenizer_model("gpt2")
# The rule that splits text before merging. Under another one, digits and spaces get the wrong tokens.
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_pad_token_id(config["pad_token_id"])
writer.add_add_bos_token(False)
writer.add_chat_template(settings["chat_template"])


def interleave(weight, count):
    """transformers rotates the two halves of a head against each other, and llama.cpp rotates neighbours."""
    return weight.reshape(count, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, weight in load_file(folder / "model.safetensors").items():
    if name.endswith("q_proj.weight"):
        weight = interleave(weight, heads)
    elif name.endswith("k_proj.weight"):
        weight = interleave(weight, kv_heads)
    # conda-forge's build is about three times slower on 16-bit weights.
    writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), weight.float().numpy())

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
