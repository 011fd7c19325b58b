"""Turn the hub's MiniLM, a BERT, into the 8-bit model that CTranslate2 runs."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerEncoderModelSpec, TransformerEncoderSpec

from bot.encoder.model_folder import TOKENIZER
from bot.models.safetensors_file import SafetensorsFile

SOURCE_FILES = ("config.json", TOKENIZER, "model.safetensors")


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    weights = SafetensorsFile(source / "model.safetensors")
    encoder = TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
    )
    _set_embeddings(encoder, weights)
    for number, layer in enumerate(encoder.layer):
        _set_layer(layer, weights, f"encoder.layer.{number}")

    model = TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    # The encoder is given token numbers, so the vocabulary only has to be of the right size.
    model.register_vocabulary([model.config.unk_token, *map(str, range(1, config["vocab_size"]))])
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))
    shutil.copyfile(source / TOKENIZER, target / TOKENIZER)


def _set_embeddings(encoder: Any, weights: SafetensorsFile) -> None:
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # Every token belongs to the first sentence, so that sentence's vector is added once, here.
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    _set_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")


def _set_layer(layer: Any, weights: SafetensorsFile, name: str) -> None:
    attention = layer.self_attention
    fused = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
    _set_linear(attention.linear[0], weights, *fused)
    _set_linear(attention.linear[1], weights, f"{name}.attention.output.dense")
    _set_norm(attention.layer_norm, weights, f"{name}.attention.output.LayerNorm")
    _set_linear(layer.ffn.linear_0, weights, f"{name}.intermediate.dense")
    _set_linear(layer.ffn.linear_1, weights, f"{name}.output.dense")
    _set_norm(layer.ffn.layer_norm, weights, f"{name}.output.LayerNorm")


def _set_linear(linear: Any, weights: SafetensorsFile, *names: str) -> None:
    linear.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    linear.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _set_norm(norm: Any, weights: SafetensorsFile, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
