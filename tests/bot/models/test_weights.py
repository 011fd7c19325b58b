import json
import re
from types import SimpleNamespace

import gguf
import huggingface_hub
import numpy as np
import pytest

from bot.app.first_run import announce_downloads
from bot.core.errors import SetupError
from bot.core.settings import Settings
from bot.models.embedded.model import source_of
from bot.models.weights import hub
from bot.models.weights.chat_model import find_weights
from bot.models.weights.safetensors_file import SafetensorsFile
from bot.models.weights.templates import GRANITE, template_for


@pytest.fixture
def offered(tmp_path, monkeypatch):
    """The files of an imitation hub, by name."""
    files = {}

    def describe(url, timeout):
        if url.rpartition("/")[2] not in files:
            error = OSError("403 for url with hf_secret")
            error.response = SimpleNamespace(status_code=403)
            raise error
        return SimpleNamespace(size=2_000_000)

    def fetch(repo, name, local_dir):
        (local_dir / name).write_bytes(files[name])

    monkeypatch.setattr(hub, "cache_dir", lambda: tmp_path / "cache")
    monkeypatch.setattr(hub, "list_files", lambda repo: [next(iter(files)), *files])
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", describe)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
    return files


def test_a_download_states_its_size_and_then_needs_no_hub(offered, capsys):
    offered |= {"a": b"1", "b": b"2"}
    folder = hub.download("some/model", ["a", "b"])
    offered.clear()
    assert hub.download("some/model", ["a", "b"]) == folder
    out, err = capsys.readouterr()
    assert (out, err.count("some/model (4 MB)"), (folder / "b").read_bytes()) == ("", 1, b"2")


def test_a_refused_download_is_explained(offered):
    with pytest.raises(SetupError, match=r"some/model.*403.*Check the name") as raised:
        hub.download("some/model", ["a"])
    assert "hf_secret" not in str(raised.value)


@pytest.mark.parametrize(("source", "chosen"), [("a/b", "b-Q8_0.gguf"), ("a/b:q2_k", "b-Q2_K.gguf")])
def test_one_gguf_is_chosen_and_then_found_offline(offered, source, chosen):
    offered |= dict.fromkeys(["b-F16.gguf", "b-Q2_K.gguf", "a-mmproj-Q8_0.gguf", "b-Q8_0.gguf"], b"")
    assert find_weights(source).name == chosen
    offered.clear()
    assert find_weights(source).name == chosen


@pytest.fixture
def gguf_refused(offered, monkeypatch):
    def list_files(repo):
        if repo.endswith("-GGUF"):
            raise SetupError("refused")
        return list(offered)

    offered |= tiny_model("granite")[0]
    monkeypatch.setattr(hub, "list_files", list_files)


def test_the_default_is_the_publishers_gguf(offered):
    offered["granite-3.3-2b-instruct-Q4_0.gguf"] = b""
    path = find_weights(source_of(Settings()))
    assert path.parent.name == "ibm-granite--granite-3.3-2b-instruct-GGUF"
    assert template_for(path.name) == GRANITE
    assert template_for("Qwen3-1.7B-Q8_0.gguf") == ""


@pytest.mark.usefixtures("gguf_refused")
def test_the_default_is_converted_where_its_gguf_is_refused_and_then_needs_no_hub(monkeypatch, capsys):
    path = find_weights(source_of(Settings()))
    assert quantisations(path)["blk.0.attn_q.weight"] == "Q4_0"
    assert re.search("Converting.*100%", capsys.readouterr().err)
    monkeypatch.setattr(hub, "list_files", None)
    assert find_weights(source_of(Settings())) == path


@pytest.mark.usefixtures("gguf_refused")
def test_a_first_run_states_its_whole_download_before_fetching_any(offered, tmp_path, capsys):
    offered["sentencepiece.bpe.model"] = b""
    announce_downloads(Settings())
    assert "14 MB in all: the chat model (2 MB), the encoder for reading" in capsys.readouterr().err
    assert not (tmp_path / "cache").exists()
    find_weights(source_of(Settings()))
    capsys.readouterr()
    announce_downloads(Settings(encoder=False))
    assert capsys.readouterr().err == ""


def test_an_unconvertible_model_is_refused_before_its_weights_are_fetched(offered):
    offered |= dict.fromkeys(["tokenizer.json", "tokenizer_config.json", "model.safetensors"], b"{}")
    offered["config.json"] = b'{"model_type": "gpt2"}'
    with pytest.raises(SetupError, match="Use a GGUF"):
        find_weights("a/b")
    assert not (hub.folder_of("a/b") / "model.safetensors").exists()


def tiny_model(model_type):
    """The files of a repository with one random layer."""
    sizes = ["hidden_size", "intermediate_size", "max_position_embeddings", "rope_theta"]
    scales = ["attention_multiplier", "embedding_multiplier", "residual_multiplier", "logits_scaling"]
    config = dict.fromkeys(sizes, 32) | dict(zip(scales, (0.5, 12.0, 0.25, 8.0), strict=True))
    config |= {"model_type": model_type, "num_hidden_layers": 1, "num_attention_heads": 4}
    config |= {"rms_norm_eps": 1e-5, "vocab_size": 32, "bos_token_id": 0}
    weights = np.random.default_rng(0).normal(size=(32, 32)).astype("<f4")
    header = {
        name: {"dtype": "F32", "shape": [32, 32], "data_offsets": [0, weights.nbytes]}
        for name in ("model.embed_tokens.weight", "model.layers.0.self_attn.q_proj.weight")
    }
    described = {
        "config.json": config,
        "tokenizer.json": {"model": {"vocab": {"a": 0, "b": 1}, "merges": ["a b"]}, "added_tokens": []},
        "tokenizer_config.json": {"eos_token": "b", "chat_template": "its own"},
    }
    files = {name: json.dumps(content).encode() for name, content in described.items()}
    return files | {"model.safetensors": safetensors(weights.tobytes(), header)}, weights


def quantisations(path):
    return {tensor.name: tensor.tensor_type.name for tensor in gguf.GGUFReader(path).tensors}


def test_four_bits_are_used_only_when_asked_for(offered):
    offered |= tiny_model("smollm3")[0]
    small, plain = find_weights("a/b:q4_0"), find_weights("a/b")
    assert quantisations(small) == {"token_embd.weight": "Q8_0", "blk.0.attn_q.weight": "Q4_0"}
    assert set(quantisations(plain).values()) == {"Q8_0"}
    offered.clear()
    assert [find_weights(f"a/b{size}") for size in (":Q4_0", "", ":Q8_0")] == [small, plain, plain]


def test_a_size_that_cannot_be_made_is_refused(offered):
    offered |= tiny_model("smollm3")[0]
    with pytest.raises(SetupError, match=r"no Q4_K_M file\. Ask for Q8_0 or Q4_0"):
        find_weights("a/b:Q4_K_M")


def test_granite_keeps_its_scales_and_has_its_rows_reordered(offered):
    files, weights = tiny_model("granite")
    offered |= files
    model = gguf.GGUFReader(find_weights("a/b"))
    names = ("attention.scale", "embedding_scale", "residual_scale", "logit_scale")
    assert [model.fields[f"granite.{name}"].contents() for name in names] == [0.5, 12, 0.25, 8]
    [query] = [tensor for tensor in model.tensors if "attn_q" in tensor.name]
    first_head = gguf.dequantize(query.data, query.tensor_type)[:8]
    assert np.allclose(first_head, weights[[0, 4, 1, 5, 2, 6, 3, 7]], atol=0.05)


def test_a_local_file_or_its_folder_is_used_as_it_is(offered, tmp_path):
    (path := tmp_path / "mine.gguf").touch()
    assert find_weights(str(path)) == find_weights(str(tmp_path)) == path.resolve()


@pytest.mark.parametrize("source", ["models/missing.gguf", "../../up/there", "just-a-word"])
def test_a_missing_path_is_not_taken_for_a_hub_name(offered, source):
    with pytest.raises(SetupError, match="no model at"):
        find_weights(source)


def safetensors(data, tensors=None):
    header = json.dumps(tensors or {"w": {"dtype": "BF16", "shape": [1, 2], "data_offsets": [0, 4]}}).encode()
    return len(header).to_bytes(8, "little") + header + data


def test_bfloat16_is_read(tmp_path):
    (path := tmp_path / "model.safetensors").write_bytes(safetensors(bytes.fromhex("c03f00c0")))
    weights = SafetensorsFile(path)["w"]
    assert (weights.tolist(), weights.dtype) == ([[1.5, -2.0]], np.float32)


@pytest.mark.parametrize("content", [b"", b"<html>Not found</html>", safetensors(b"\0")])
def test_a_damaged_safetensors_file_is_explained(tmp_path, content):
    (path := tmp_path / "model.safetensors").write_bytes(content)
    with pytest.raises(SetupError, match="damaged"):
        SafetensorsFile(path)
