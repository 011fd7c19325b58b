import json

import pytest

from adapters.cli.evaluation import eval_memory
from bot.core.errors import SetupError

SAMPLE = {
    "conversation": {
        "speaker_a": "Ana",
        "session_1_date_time": "1:56 pm on 8 May, 2023",
        "session_1": [{"speaker": "Ana", "dia_id": "D1:1", "text": "I bought a violin"}],
        "session_2": [{"speaker": "Ben", "dia_id": "D2:1", "text": "Soup again"}],
    },
    "qa": [
        {"question": "What did Ana buy?", "evidence": ["D1:1", "D9:9"], "category": 1},
        {"question": "Who has a violin?", "evidence": ["D1:1", "D2:1"], "category": 2},
        {"question": "Who knows?", "evidence": ["D9:9"]},
    ],
}


@pytest.fixture
def measure(monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)

    def run(file, encoder="false"):
        monkeypatch.setenv("MOODRING_ENCODER", encoder)
        eval_memory(file, as_json=True)
        return json.loads(capsys.readouterr().out)

    return run


def test_recall_is_the_mean_share_of_the_evidence_that_exists(measure, tmp_path):
    (tmp_path / "talk.json").write_text(json.dumps([SAMPLE]))
    report = measure(tmp_path / "talk.json")
    assert (report["recall_at_10"], report["questions"]) == (0.75, 2)
    assert report["by_category"] == {"1": 1, "2": 0.5}


@pytest.mark.parametrize(
    ("at", "recall"), [(None, 1), ("08.05.2023, 13:56:00", 1), ("2023-03-01T09:00:00", 0), (["soon"], 1)]
)
def test_a_turn_has_its_own_time_or_else_its_sessions(measure, tmp_path, at, recall):
    turn = {"speaker": "Ana", "dia_id": "D1:1", "text": "I bought a violin", "at": at}
    sample = {
        "conversation": SAMPLE["conversation"] | {"session_1": [turn]},
        "qa": [{"question": "What did Ana say on 8 May 2023?", "evidence": ["D1:1"]}],
    }
    (tmp_path / "talk.json").write_text(json.dumps(sample))
    assert measure(tmp_path / "talk.json")["recall_at_10"] == recall


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (None, "Cannot read"),
        (b"\xff\xfe", "not UTF-8"),
        (b"", "LoCoMo's format"),
        (b"[" * 100_000, "LoCoMo's format"),
        (b'[{"conversation": {"session_1": [{}]}, "qa": []}]', "speaker"),
        (b"[]", "No question"),
    ],
    ids=["missing", "binary", "empty", "nested", "no speaker", "no questions"],
)
def test_a_bad_file_gets_one_clear_error(measure, tmp_path, content, complaint):
    if content is not None:
        (tmp_path / "talk.json").write_bytes(content)
    with pytest.raises(SetupError, match=complaint):
        measure(tmp_path / "talk.json")


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "encoder", "target"),
    [
        ("locomo5", "false", 0.77),
        ("locomo5", "true", 0.79),
        ("realtalk", "false", 0.61),
        ("realtalk", "true", 0.66),
    ],
)
def test_recall_on_public_chats(measure, shared, name, encoder, target):
    assert measure(shared / f"data/memory/{name}.json", encoder)["recall_at_10"] >= target
