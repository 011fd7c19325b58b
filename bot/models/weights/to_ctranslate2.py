"""Turn sentence encoders (BERT or XLM-RoBERTa) and Whisper into 8-bit CTranslate2 models, without torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerEncoderModelSpec, TransformerEncoderSpec, WhisperSpec

from bot.models.weights.safetensors_file import SafetensorsFile

WEIGHTS = "model.safetensors"
TIMESTAMP_SECONDS = 0.02


def convert_encoder(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    weights = SafetensorsFile(source / WEIGHTS)
    encoder = TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
    )
    # RoBERTa counts positions from the number after its padding token's.
    first_position = config["pad_token_id"] + 1 if config["model_type"] == "xlm-roberta" else 0
    _set_bert_embeddings(encoder, weights, first_position)
    for number, layer in enumerate(encoder.layer):
        _set_bert_layer(layer, weights, f"encoder.layer.{number}")

    model = TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    # The encoder is given token numbers, so the vocabulary only has to be of the right size.
    model.register_vocabulary([model.config.unk_token, *map(str, range(1, config["vocab_size"]))])
    _save(model, target, source / "sentencepiece.bpe.model")


def _set_bert_embeddings(encoder: Any, weights: SafetensorsFile, first_position: int) -> None:
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # Every token belongs to the first sentence, so that sentence's vector is added once, here.
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"][first_position:]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    _set_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")


def _set_bert_layer(layer: Any, weights: SafetensorsFile, name: str) -> None:
    attention = layer.self_attention
    fused = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
    _set_linear(attention.linear[0], weights, *fused)
    _set_linear(attention.linear[1], weights, f"{name}.attention.output.dense")
    _set_norm(attention.layer_norm, weights, f"{name}.attention.output.LayerNorm")
    _set_linear(layer.ffn.linear_0, weights, f"{name}.intermediate.dense")
    _set_linear(layer.ffn.linear_1, weights, f"{name}.output.dense")
    _set_norm(layer.ffn.layer_norm, weights, f"{name}.output.LayerNorm")


def convert_whisper(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    weights = SafetensorsFile(source / WEIGHTS)
    model = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _set_whisper_stack(model.encoder, weights, "model.encoder")
    _set_linear(model.encoder.conv1, weights, "model.encoder.conv1")
    _set_linear(model.encoder.conv2, weights, "model.encoder.conv2")
    _set_whisper_stack(model.decoder, weights, "model.decoder")
    model.decoder.embeddings.weight = weights["model.decoder.embed_tokens.weight"]
    model.decoder.projection.weight = model.decoder.embeddings.weight

    model.config.suppress_ids = generation["suppress_tokens"]
    model.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    model.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    model.config.alignment_heads = generation.get("alignment_heads", [])
    model.register_vocabulary(_whisper_vocabulary(source / "tokenizer.json", config["vocab_size"]))
    _save(model, target, source / "tokenizer.json", source / "preprocessor_config.json")


def _whisper_vocabulary(path: Path, size: int) -> list[str]:
    tokenizer = json.loads(path.read_bytes())
    numbers = tokenizer["model"]["vocab"] | {
        token["content"]: token["id"] for token in tokenizer["added_tokens"]
    }
    tokens = sorted(numbers, key=numbers.get)
    # Older tokenizers leave out the timestamps, which come last.
    return tokens + [f"<|{step * TIMESTAMP_SECONDS:.2f}|>" for step in range(size - len(tokens))]


def _set_whisper_stack(stack: Any, weights: SafetensorsFile, name: str) -> None:
    stack.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
    _set_norm(stack.layer_norm, weights, f"{name}.layer_norm")
    for number, layer in enumerate(stack.layer):
        own = f"{name}.layers.{number}"
        _set_whisper_attention(layer.self_attention, weights, f"{own}.self_attn", ("qkv",))
        if hasattr(layer, "attention"):
            _set_whisper_attention(layer.attention, weights, f"{own}.encoder_attn", ("q", "kv"))
        _set_linear(layer.ffn.linear_0, weights, f"{own}.fc1")
        _set_linear(layer.ffn.linear_1, weights, f"{own}.fc2")
        _set_norm(layer.ffn.layer_norm, weights, f"{own}.final_layer_norm")


def _set_whisper_attention(
    attention: Any, weights: SafetensorsFile, name: str, fused: tuple[str, ...]
) -> None:
    for linear, parts in zip(attention.linear, (*fused, ["out"]), strict=True):
        _set_linear(linear, weights, *(f"{name}.{part}_proj" for part in parts))
    _set_norm(attention.layer_norm, weights, f"{name}_layer_norm")


def _set_linear(linear: Any, weights: SafetensorsFile, *names: str) -> None:
    matrices = {name: weights[f"{name}.weight"] for name in names}
    # Whisper's keys have no bias.
    biases = [weights.get(f"{name}.bias", np.zeros(len(each), np.float32)) for name, each in matrices.items()]
    linear.weight, linear.bias = np.concatenate(list(matrices.values())), np.concatenate(biases)


def _set_norm(norm: Any, weights: SafetensorsFile, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def _save(model: Any, target: Path, *companion_files: Path) -> None:
    model.validate()
    model.optimize(quantization="int8")
    target.mkdir()
    model.save(str(target))
    for path in companion_files:
        shutil.copyfile(path, target / path.name)
