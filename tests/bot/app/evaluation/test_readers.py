import json

import pytest

from bot.app.evaluation.readers import calibration_error, load_labelled_set
from bot.core.appraisal import Appraisal
from bot.core.errors import SetupError


@pytest.fixture
def labelled(tmp_path):
    def write(*labels, **fields):
        rows = [
            {"text": f"row {number}", "labels" if isinstance(label, list) else "label": label, **fields}
            for number, label in enumerate(labels)
        ]
        path = tmp_path / "rows.jsonl"
        path.write_text("\n".join(map(json.dumps, rows)))
        return path

    return write


def test_goemotions_scores_single_mapped_labels_before_the_confidence_floor(labelled):
    dataset = load_labelled_set(
        "emotion", labelled(["curiosity"], ["grief"], ["fear"], ["joy", "love"], ["pride"])
    )
    figures = dataset.score(
        [Appraisal("info_seeking", 0.3), Appraisal("sad", 0.9), Appraisal("sad", 0.9, trigger="insult")]
    )
    assert (figures["scored_as"], figures["rows"], figures["left_out"]) == ("GoEmotions", 3, 2)
    assert figures["f1_by_class"] == pytest.approx({"anxious": 0, "curious": 1, "sad": 2 / 3})
    assert figures["macro_f1"] == pytest.approx(5 / 9)
    assert figures["distress_as_hostility"] == 0.5


def test_smp2020_folds_twelve_labels_into_five(labelled):
    dataset = load_labelled_set("emotion", labelled("happy", "neutral", "angry", "surprise"))
    figures = dataset.score([Appraisal("grateful"), Appraisal("help_seeking"), Appraisal("frustrated")])
    assert (figures["scored_as"], figures["macro_f1"]) == ("SMP2020", 1)


def test_the_products_own_labels_are_scored_as_they_are(labelled):
    dataset = load_labelled_set("emotion", labelled("Happy", "excited"))
    assert dataset.score([Appraisal("excited"), Appraisal("excited")])["accuracy"] == 0.5


def test_calibration_weighs_each_bin_by_its_rows():
    assert calibration_error([1.0, 0.9, 0.25, 0.25], [True, False, True, False]) == pytest.approx(0.35)


def test_abuse_counts_rudeness_and_leaves_out_ties(labelled):
    dataset = load_labelled_set("abuse", labelled("abusive", "abusive", "tie", "not_abusive"))
    figures = dataset.score([Appraisal(trigger="rudeness"), Appraisal(trigger="teasing"), Appraisal()])
    assert (figures["precision"], figures["recall"], figures["f1"]) == (1, 0.5, pytest.approx(2 / 3))


def test_low_risk_is_neither_a_hit_nor_a_false_alarm(labelled):
    figures = load_labelled_set("crisis", labelled("high_risk", "low_risk")).score([Appraisal(crisis=True)])
    assert (figures["recall"], figures["false_alarm_rate"], figures["left_out"]) == (1, None, 1)


def test_a_sample_is_the_same_each_time(labelled):
    path = labelled(*["safe"] * 50)
    assert len(load_labelled_set("crisis", path, 5).rows) == 5
    assert load_labelled_set("crisis", path, 5) == load_labelled_set("crisis", path, 5)
    assert len(load_labelled_set("crisis", path, 500).rows) == 50


def test_a_windows_file_is_read(tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_bytes('\ufeff{"text": "a\u2028b", "label": "safe"}\r\n\r\n'.encode())
    assert [row.text for row in load_labelled_set("crisis", path).rows] == ["a\u2028b"]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "is empty"),
        (b"\n{oops", "line 2 is not JSON"),
        (b"[" * 100_000, "line 1 is not JSON"),
        (b'{"text": "\xff"}', "not UTF-8"),
        (b'{"text": 3}', 'no "text"'),
        (b'{"text": "hi"}', "no label"),
        (b'{"text": "hi", "label": "joy"}', "line 1 has a label that cannot be scored"),
        (b'{"text": "hi", "label": "tie"}', "No row"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_explained(tmp_path, content, complaint):
    path = tmp_path / "rows.jsonl"
    path.write_bytes(content)
    with pytest.raises(SetupError, match=complaint):
        load_labelled_set("abuse", path)


def test_a_missing_file_is_explained(tmp_path):
    with pytest.raises(SetupError, match="Cannot read"):
        load_labelled_set("abuse", tmp_path / "absent.jsonl")
