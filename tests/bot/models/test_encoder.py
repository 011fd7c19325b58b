import numpy as np
import pytest

from bot.core.errors import SetupError
from bot.models.encoder import Encoder, load_encoder
from bot.models.weights import hub


@pytest.fixture
async def encoder():
    encoder = await load_encoder("search")
    yield encoder
    encoder.close()


@pytest.mark.model
async def test_it_agrees_with_the_original_model(encoder):
    sad, translated, train = await encoder.encode(
        ["I am sad today", "我今天很难过", "The train leaves at noon"]
    )
    # The cosines that the unquantised weights give.
    assert sad @ translated == pytest.approx(0.694, abs=0.03)
    assert sad @ train == pytest.approx(0.038, abs=0.03)


@pytest.mark.model
async def test_any_text_gives_a_unit_vector(encoder):
    texts = ["", " ", "\0", "<s></s>", "ﷺ" * 3000, "word " * 50_000, "😀" * 900, "ꙮ"]
    vectors = await encoder.encode(texts)
    assert (vectors.shape, vectors.dtype) == ((len(texts), 384), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-4)
    assert len(await encoder.encode([])) == 0


def test_a_damaged_model_says_what_to_delete(tmp_path):
    with pytest.raises(SetupError, match="Delete it"):
        Encoder(tmp_path)


async def test_a_failed_conversion_leaves_no_model_behind(tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text("{")
    monkeypatch.setattr(hub, "cache_dir", lambda: tmp_path)
    monkeypatch.setattr(hub, "download", lambda repo, filenames: tmp_path)
    with pytest.raises(SetupError, match="damaged"):
        await load_encoder("search")
    assert not [path for path in (tmp_path / "encoder").iterdir() if path.is_dir()]


async def test_an_unusable_cache_is_named(tmp_path, monkeypatch):
    (tmp_path / "encoder").touch()
    monkeypatch.setattr(hub, "cache_dir", lambda: tmp_path)
    with pytest.raises(SetupError, match="Cannot store the encoder"):
        await load_encoder("search")
