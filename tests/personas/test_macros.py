import pytest

from personas.macros import expand


def say(text, **options):
    return expand(text, **{"char": "Mira", "user": "Sam"} | options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{char}} {{ USER }} <bot> <USER>", "Mira Sam Mira Sam"),
        ("a{{// note}}{{comment: x}}{{hidden_key:y}}b", "ab"),
        ("{{reverse:abc}}", "cba"),
        ("{{random:{{user}},{{user}}}}", "Sam"),
        (r"{{pick:a\,b}}", "a,b"),
        ("{{random::a,b::a,b}}", "a,b"),
        ("{{roll:3d1+2}}", "5"),
        ("{{{char}}}", "{Mira}"),
        ("{{weather}} {{roll:0}} }} {{open", "{{weather}} {{roll:0}} }} {{open"),
    ],
)
def test_macros(text, expected):
    assert say(text) == expected


def test_names_stay_text():
    name = r"{{char}},<USER>\1"
    assert say("{{random:{{user}}}}", user=name) == name


def test_the_original_prompt_is_inserted_once():
    assert say("{{original}}!{{original}}", original="Be kind") == "Be kind!"


def test_the_seed_drives_chance():
    assert {say("{{roll:d6}}", seed=str(seed)) for seed in range(80)} == set("123456")
    assert len({say("{{random:a,b,c}}{{roll:999}}", seed="same") for _ in range(9)}) == 1


def test_deep_nesting_is_left_as_text():
    text = "{{x" * 5000 + "}}" * 5000
    assert say(text) == text
