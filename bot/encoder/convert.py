"""Turn the hub's MiniLM (BERT weights with a unigram tokenizer) into the GGUF file that llama.cpp runs."""

import base64
import json
from pathlib import Path
from typing import Any

import gguf

from bot.models.safetensors_file import SafetensorsFile

SOURCE_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_QUANTISED = gguf.GGMLQuantizationType.Q8_0
_KEPT_EXACT = ("position_embd.weight", "token_types.weight")


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    writer = gguf.GGUFWriter(target, "bert")
    try:
        _add_shape(writer, config)
        _add_tokenizer(writer, tokenizer)
        _add_weights(
            writer,
            SafetensorsFile(source / "model.safetensors"),
            layers=config["num_hidden_layers"],
            tokens=len(tokenizer["model"]["vocab"]),
        )
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)


def _add_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict[str, Any]) -> None:
    pieces, scores = zip(*tokenizer["model"]["vocab"], strict=True)
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    # Marked unused, a special token that a user types is read as the letters that spell it.
    kinds = [gguf.TokenType.UNUSED if piece in special else gguf.TokenType.NORMAL for piece in pieces]
    writer.add_tokenizer_model("t5")
    writer.add_token_list(pieces)
    writer.add_token_scores(scores)
    writer.add_token_types(kinds)
    writer.add_precompiled_charsmap(base64.b64decode(tokenizer["normalizer"]["precompiled_charsmap"]))
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    writer.add_bos_token_id(special["<s>"])
    writer.add_eos_token_id(special["</s>"])
    writer.add_unk_token_id(special["<unk>"])
    writer.add_pad_token_id(special["<pad>"])
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)


def _add_weights(writer: gguf.GGUFWriter, weights: SafetensorsFile, *, layers: int, tokens: int) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, layers)
    for original in weights:
        name = names.get_name(original, try_suffixes=(".weight", ".bias"))
        if name is None or original.startswith("pooler."):
            continue
        # The table of word vectors is padded beyond the vocabulary.
        tensor = weights[original][:tokens]
        if tensor.ndim == 2 and name not in _KEPT_EXACT:
            writer.add_tensor(name, gguf.quantize(tensor, _QUANTISED), raw_dtype=_QUANTISED)
        else:
            writer.add_tensor(name, tensor)
