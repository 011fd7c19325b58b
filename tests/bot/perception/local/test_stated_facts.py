import pytest

from bot.perception.local.facts import stated_facts


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("I moved to Leeds", ["lives in Leeds"]),
        ("btw I just moved to New York last month!", ["lives in New York"]),
        ("my dog is called Rex", ["has a dog called Rex"]),
        ("My cat’s name is Mochi. Do you like it?", ["has a cat called Mochi"]),
        ("My dog Biscuit chewed my shoe", ["has a dog called Biscuit"]),
        ("I have a cat named Tofu", ["has a cat called Tofu"]),
        ("I work as a nurse and I live in Cork.", ["works as a nurse", "lives in Cork"]),
        ("Hi, my name is Sam", ["is called Sam"]),
        ("I'm a software engineer", ["is a software engineer"]),
        ("I'm allergic to peanuts, sadly", ["is allergic to peanuts"]),
        ("my favourite colour is dark green", ["favourite colour is dark green"]),
        ("my birthday is on 3 May", ["has a birthday on 3 May"]),
        ("我住在杭州，我的狗叫旺财。", ["住在杭州", "狗叫旺财"]),
        ("我上个月搬到了成都", ["住在成都"]),
        ("我是一名护士", ["是护士"]),
        ("我對花生過敏", ["对花生过敏"]),
    ],
)
def test_plain_statements_become_facts(text, facts):
    assert list(stated_facts(text)) == facts


@pytest.mark.parametrize(
    "text",
    [
        "Do I live in Leeds?",
        "I don't live in Leeds",
        "my sister lives in Leeds",
        "if I win, I moved to Paris",
        'she wrote "I live in Rome"',
        "*I moved to the window*",
        "I live in fear",
        "I love you",
        "I love talking to you",
        "I'm a terrible cook",
        "I'm studying for my exam",
        "my dog is sick",
        "我叫你别说了",
        "我妈妈住在北京",
        "我住在哪里？",
        "我老婆叫我回家",
    ],
)
def test_anything_less_plain_does_not(text):
    assert stated_facts(text) == ()
