"""Turn the hub's Whisper into the 8-bit model that CTranslate2 runs, without torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec

from bot.models.safetensors_file import SafetensorsFile

TOKENIZER = "tokenizer.json"
PREPROCESSOR = "preprocessor_config.json"
WEIGHTS = "model.safetensors"
SOURCE_FILES = ("config.json", "generation_config.json", PREPROCESSOR, TOKENIZER, WEIGHTS)
TIMESTAMP_SECONDS = 0.02


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    weights = SafetensorsFile(source / WEIGHTS)
    model = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _set_stack(model.encoder, weights, "model.encoder")
    _set_linear(model.encoder.conv1, weights, "model.encoder.conv1")
    _set_linear(model.encoder.conv2, weights, "model.encoder.conv2")
    _set_stack(model.decoder, weights, "model.decoder")
    model.decoder.embeddings.weight = weights["model.decoder.embed_tokens.weight"]
    model.decoder.projection.weight = model.decoder.embeddings.weight

    model.config.suppress_ids = generation["suppress_tokens"]
    model.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    model.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    model.config.alignment_heads = generation.get("alignment_heads", [])
    model.register_vocabulary(_vocabulary(source / TOKENIZER, config["vocab_size"]))
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))
    for name in (TOKENIZER, PREPROCESSOR):
        shutil.copyfile(source / name, target / name)


def _vocabulary(path: Path, size: int) -> list[str]:
    tokenizer = json.loads(path.read_bytes())
    numbers = tokenizer["model"]["vocab"] | {
        token["content"]: token["id"] for token in tokenizer["added_tokens"]
    }
    tokens = sorted(numbers, key=numbers.get)
    # Older tokenizers leave out the timestamps, which come last.
    return tokens + [f"<|{step * TIMESTAMP_SECONDS:.2f}|>" for step in range(size - len(tokens))]


def _set_stack(stack: Any, weights: SafetensorsFile, name: str) -> None:
    stack.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
    _set_norm(stack.layer_norm, weights, f"{name}.layer_norm")
    for number, layer in enumerate(stack.layer):
        own = f"{name}.layers.{number}"
        _set_attention(layer.self_attention, weights, f"{own}.self_attn", ("qkv",))
        if hasattr(layer, "attention"):
            _set_attention(layer.attention, weights, f"{own}.encoder_attn", ("q", "kv"))
        _set_linear(layer.ffn.linear_0, weights, f"{own}.fc1")
        _set_linear(layer.ffn.linear_1, weights, f"{own}.fc2")
        _set_norm(layer.ffn.layer_norm, weights, f"{own}.final_layer_norm")


def _set_attention(attention: Any, weights: SafetensorsFile, name: str, fused: tuple[str, ...]) -> None:
    for linear, parts in zip(attention.linear, (*fused, ["out"]), strict=True):
        _set_linear(linear, weights, *(f"{name}.{part}_proj" for part in parts))
    _set_norm(attention.layer_norm, weights, f"{name}_layer_norm")


def _set_linear(linear: Any, weights: SafetensorsFile, *names: str) -> None:
    def bias(name: str) -> Any:
        # Whisper's keys have none.
        return weights.get(f"{name}.bias", np.zeros(weights.shape(f"{name}.weight")[0], np.float32))

    linear.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    linear.bias = np.concatenate([bias(name) for name in names])


def _set_norm(norm: Any, weights: SafetensorsFile, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
