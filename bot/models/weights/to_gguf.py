"""Turn a safetensors chat model into the GGUF file that llama.cpp loads, without torch."""

import json
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from bot.core.errors import SetupError
from bot.models.weights import templates
from bot.models.weights.progress import progress_bar
from bot.models.weights.safetensors_file import SafetensorsFile

DESCRIPTION_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")
BLOCK_SIZE = 32


@dataclass(frozen=True)
class _Family:
    architecture: gguf.MODEL_ARCH
    pre_tokenizer: str
    """By llama.cpp's name for it."""
    interleaves: bool = False
    """Whether llama.cpp wants the query and key rows reordered."""
    template: str = ""
    """Replaces the model's own chat template."""


_FAMILIES = {
    "granite": _Family(gguf.MODEL_ARCH.GRANITE, "refact", interleaves=True, template=templates.GRANITE),
    "llama": _Family(gguf.MODEL_ARCH.LLAMA, "smollm", interleaves=True),
    "qwen2": _Family(gguf.MODEL_ARCH.QWEN2, "qwen2"),
    "qwen3": _Family(gguf.MODEL_ARCH.QWEN3, "qwen2"),
    "smollm3": _Family(gguf.MODEL_ARCH.SMOLLM3, "llama-bpe", interleaves=True, template=templates.SMOLLM3),
}


def check_convertible(folder: Path) -> None:
    """Needs only the description files, so that it can refuse before the weights are fetched."""
    config, tokenizer, _ = _describe(folder)
    is_known = config.get("model_type") in _FAMILIES and not config.get("rope_scaling")
    if config.get("model_type") == "llama":
        is_known = is_known and "individual_digits" in json.dumps(tokenizer.get("pre_tokenizer"))
    if not is_known:
        raise SetupError(
            "Only SmolLM2, SmolLM3, Granite 3, Qwen2 and Qwen3 convert from safetensors. "
            "Use a GGUF of this model."
        )


def convert(folder: Path, target: Path, size: str) -> None:
    """`size` is the quantisation, `Q8_0` or `Q4_0`."""
    check_convertible(folder)
    config, tokenizer, tokenizer_config = _describe(folder)
    family = _FAMILIES[config["model_type"]]
    with closing(gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[family.architecture])) as writer:
        writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{size}"])
        _add_shape(writer, config)
        _add_vocabulary(writer, config, tokenizer, tokenizer_config)
        writer.add_tokenizer_pre(family.pre_tokenizer)
        # Without a template llama.cpp uses ChatML.
        if template := family.template or tokenizer_config.get("chat_template"):
            writer.add_chat_template(template)
        with progress_bar("Converting") as show:
            _add_weights(writer, folder, config, family, gguf.GGMLQuantizationType[size], show)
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
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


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


def _add_weights(
    writer: gguf.GGUFWriter,
    folder: Path,
    config: dict[str, Any],
    family: _Family,
    quantisation: gguf.GGMLQuantizationType,
    on_progress: Callable[[float], None],
) -> None:
    names = gguf.get_tensor_name_map(family.architecture, config["num_hidden_layers"])
    files = map(SafetensorsFile, sorted(folder.glob("*.safetensors")))
    tensors = [(file, source) for file in files for source in file]
    for done, (file, source) in enumerate(tensors, start=1):
        weights = file[source]
        name = names.get_name(source, try_suffixes=(".weight", ".bias"))
        if name is None:
            raise LookupError(source)
        if family.interleaves and name.endswith(("attn_q.weight", "attn_k.weight")):
            weights = _interleave(weights, config["hidden_size"] // config["num_attention_heads"])
        if weights.ndim == 2 and weights.shape[1] % BLOCK_SIZE == 0:
            # The layers that map tokens in and out lose the most at 4 bits.
            maps_tokens = name in ("token_embd.weight", "output.weight")
            kind = gguf.GGMLQuantizationType.Q8_0 if maps_tokens else quantisation
            writer.add_tensor(name, gguf.quantize(weights, kind), raw_dtype=kind)
        else:
            writer.add_tensor(name, weights)
        on_progress(done / len(tensors))


def _interleave(weights: NDArray[np.float32], head_size: int) -> NDArray[np.float32]:
    """Rotary embedding pairs the two halves of a head in the original, and neighbours in llama.cpp."""
    return weights.reshape(-1, 2, head_size // 2, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
