"""Turn a safetensors chat model into the GGUF file that llama.cpp loads, without torch."""

import json
from contextlib import closing
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from bot.core.errors import SetupError
from bot.models.weights.safetensors_file import SafetensorsFile

DESCRIPTION_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")
Q8_BLOCK = 32

# Each family's architecture, and llama.cpp's name for its pre-tokenizer.
_FAMILIES = {
    "llama": (gguf.MODEL_ARCH.LLAMA, "smollm"),
    "qwen2": (gguf.MODEL_ARCH.QWEN2, "qwen2"),
    "qwen3": (gguf.MODEL_ARCH.QWEN3, "qwen2"),
}


def check_convertible(folder: Path) -> None:
    """Needs only the description files, so that it can refuse before the weights are fetched."""
    config, tokenizer, _ = _describe(folder)
    is_known = config.get("model_type") in _FAMILIES and not config.get("rope_scaling")
    if config.get("model_type") == "llama":
        is_known = is_known and "individual_digits" in json.dumps(tokenizer.get("pre_tokenizer"))
    if not is_known:
        raise SetupError("Only SmolLM2, Qwen2 and Qwen3 convert from safetensors. Use a GGUF of this model.")


def convert(folder: Path, target: Path) -> None:
    """Weights become 8-bit."""
    check_convertible(folder)
    config, tokenizer, tokenizer_config = _describe(folder)
    architecture, splitter = _FAMILIES[config["model_type"]]
    with closing(gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])) as writer:
        _add_shape(writer, config)
        _add_vocabulary(writer, config, tokenizer, tokenizer_config)
        writer.add_tokenizer_pre(splitter)
        _add_weights(writer, folder, config, architecture)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()


def _describe(folder: Path) -> list[dict[str, Any]]:
    try:
        return [dict(json.loads((folder / name).read_bytes())) for name in DESCRIPTION_FILES]
    except (OSError, ValueError, TypeError):
        raise SetupError(
            f"{folder} needs a readable {', '.join(DESCRIPTION_FILES)}. Fetch them again."
        ) from None


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    heads = config["num_attention_heads"]
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config.get("num_key_value_heads", heads))
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_freq_base(config.get("rope_theta") or config["rope_parameters"]["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_vocabulary(
    writer: gguf.GGUFWriter,
    config: dict[str, Any],
    tokenizer: dict[str, Any],
    tokenizer_config: dict[str, Any],
) -> None:
    tokens = [f"[PAD{number}]" for number in range(config["vocab_size"])]
    kinds = [gguf.TokenType.UNUSED] * len(tokens)
    for text, number in tokenizer["model"]["vocab"].items():
        tokens[number], kinds[number] = text, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    merges = [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges(merges)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(tokens.index(tokenizer_config["eos_token"]))
    writer.add_add_bos_token(False)
    # Without a template llama.cpp uses ChatML, which all three families speak.
    if template := tokenizer_config.get("chat_template"):
        writer.add_chat_template(template)


def _add_weights(
    writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any], architecture: gguf.MODEL_ARCH
) -> None:
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for path in sorted(folder.glob("*.safetensors")):
        for source, weights in SafetensorsFile(path).items():
            name = names.get_name(source, try_suffixes=(".weight", ".bias"))
            if name is None:
                raise LookupError(source)
            if architecture == gguf.MODEL_ARCH.LLAMA and name.endswith(("attn_q.weight", "attn_k.weight")):
                weights = _interleave(weights, config["hidden_size"] // config["num_attention_heads"])
            if weights.ndim == 2 and weights.shape[1] % Q8_BLOCK == 0:
                kind = gguf.GGMLQuantizationType.Q8_0
                writer.add_tensor(name, gguf.quantize(weights, kind), raw_dtype=kind)
            else:
                writer.add_tensor(name, weights)


def _interleave(weights: NDArray[np.float32], head_size: int) -> NDArray[np.float32]:
    """Rotary embedding pairs the two halves of a head in the original, and neighbours in llama.cpp."""
    return weights.reshape(-1, 2, head_size // 2, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
