import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from personas.schema import Persona
from personas.yaml_files import YamlError, dump_yaml, parse_yaml, read_yaml

HEAD = "id: mira\nname: 米拉\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_editor_may_save_the_file(encoding, newline):
    source = (HEAD + "voice: |-\n  a\n  b\n").replace("\n", newline).encode(encoding)
    assert parse_yaml(source, "f").data == {"id": "mira", "name": "米拉", "voice": "a\nb"}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("vioce: x", 'line 3: vioce: unknown key. Did you mean "voice"'),
        ("temperament:\n  gain: 1\n  basline: 3", 'line 5: temperament.basline: .*"baseline"'),
        ("examples:\n  - reply: a\n  - repyl: b", 'line 5: examples.1.repyl: .*"reply"'),
        ("examples:\n  - user: a", "line 4: examples.0.reply: this is required"),
        ("moods:\n  hapy: x", 'line 4: moods.hapy: .*"happy"'),
        ("temperament:\n  gain: 9", r"line 4: temperament.gain: .* 3 \(found 9\)"),
        ("temperament:\n  gain: nan", "line 4: temperament.gain"),
        ("name: again", 'line 3: "name" is already set on line 2'),
        ("moods:\n\thappy: a", "line 4: indented with a tab"),
        ("voice:\xa0a\ntagline: b", "line 3: has a no-break space"),
        ("voice：a\ntagline: b", "line 3: .*full-width"),
        ("voice: a: b", "line 3: .*put quotes"),
        ("voice: {{char}}", "line 3: .*needs quotes"),
        ("voice: *smiles", "line 3: .*Put quotes"),
        ("voice: a\x07", r"line 3: .*U\+0007"),
        ("---\nvoice: a", "line 4: a second document"),
        ("format: 2\nnew_key: 1", "Upgrade Moodring"),
        ("voice: " + "[" * 100, "levels deep"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_names_file_line_and_fix(body, message):
    with pytest.raises(YamlError, match=f"mira.yaml, .*{message}"):
        parse_yaml(HEAD + body, "mira.yaml").validate(Persona)


def test_alias_bombs_are_refused_and_plain_aliases_work():
    assert parse_yaml("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}", "f").data["b"] == {"x": 1, "y": 3}
    wide = "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))
    with pytest.raises(YamlError, match="counting aliases"):
        parse_yaml("a0: &a0 x\n" + wide, "f")
    deep = "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 100))
    with pytest.raises(YamlError, match="levels deep"):
        parse_yaml("a0: &a0 x\n" + deep, "f")


def test_text_that_looks_like_something_else_stays_text():
    data = parse_yaml("[no, 007, 22:00, 2024-01-01, '3', 3, -0.5, true, ~]", "f").data
    assert data == ["no", "007", "22:00", "2024-01-01", "3", 3, -0.5, True, None]


def test_merged_data_is_reported_at_the_documents_lines():
    document = parse_yaml("\nlength_scale: 99", "f")
    with pytest.raises(YamlError, match="line 2: length_scale"):
        document.validate(Persona, {"id": "a", "name": "A"} | document.data)


def test_unreadable_files_say_why(tmp_path):
    with pytest.raises(YamlError, match="Cannot read"):
        read_yaml(tmp_path / "absent.yaml")
    with pytest.raises(YamlError, match="UTF-8"):
        parse_yaml("name: 米拉".encode("gbk"), "f")


TEXT = st.text(st.characters(codec="utf-8")) | st.text(" \n\t:#-'\"<a0.\x85\ufeff")
SCALARS = TEXT | st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(TEXT, SCALARS | st.lists(SCALARS) | st.dictionaries(TEXT, SCALARS)))
def test_what_is_written_reads_back(data):
    assert parse_yaml(dump_yaml(data).encode(), "f").data == data
