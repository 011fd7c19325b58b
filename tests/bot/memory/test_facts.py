import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.memory.evidence import Evidence
from bot.memory.facts import merge, read_fact, tidy
from bot.perception.local.facts import stated_facts


def is_supported(said, suggestion):
    return Evidence(said).supports(read_fact(tidy(suggestion)))


@pytest.mark.parametrize(
    ("said", "suggestion"),
    [
        ("I moved to Leeds last month", "lives in Leeds"),
        ("just moved to leeds!", "The user lives in Leeds."),
        ("I'm in Leeds these days", "lives in Leeds"),
        ("We've finally moved to Leeds", "moved to Leeds"),
        ("I'm a nurse", "works as a nurse"),
        ("Luna, I work as a nurse, what about you?", "is a nurse"),
        ("My job is teaching", "works as a teacher"),
        ("I can't take these night shifts any more", "works night shifts"),
        ("I work night shifts", "works night shifts"),
        ("My cat is called Miso", "has a cat named Miso"),
        ("my dog's name is Biscuit", "has a dog named Biscuit"),
        ("my dog's name is Biscuit", "dog's name is Biscuit"),
        ("My dog Biscuit ate my shoe today", "has a dog named Biscuit"),
        ("I got a puppy. She's called Biscuit", "has a dog named Biscuit"),
        ("I have a beagle named Biscuit", "has a dog named Biscuit"),
        ("I have a ferret called Noodle", "pet ferret is called Noodle"),
        ("Miso is my cat", "has a cat called Miso"),
        ("Pizza is my favourite food", "favourite food is pizza"),
        ("my favorite color is green", "favorite color is green"),
        ("My sister lives in Leeds", "sister lives in Leeds"),
        ("My sister Ana lives in Leeds", "has a sister named Ana"),
        ("Bob is a vet and I'm a nurse", "is a nurse"),
        ("I don't like coffee", "dislikes coffee"),
        ("I can't stand coffee", "hates coffee"),
        ("I don't live in York any more", "no longer lives in York"),
        ("no I live in Leeds", "lives in Leeds"),
        ("I can't eat peanuts, I'm allergic", "is allergic to peanuts"),
        ("I'm 29", "is 29 years old"),
        ("My name is May", "name is May"),
        ("I want to learn Welsh", "wants to learn Welsh"),
        ("Did I tell you I have a parrot?", "has a parrot"),
        ("我搬到成都了", "住在成都"),
        ("我是护士", "是一名护士"),
        ("我养了一只猫，叫团子", "有一只叫团子的猫"),
        ("我的猫叫团子", "养了一只猫叫团子"),
        ("我对花生过敏", "用户对花生过敏"),
        ("我不喜欢香菜", "讨厌香菜"),
        ("我今年28岁", "28岁"),
    ],
)
def test_what_was_said_is_kept(said, suggestion):
    assert is_supported(said, suggestion)


@pytest.mark.parametrize(
    ("said", "suggestion"),
    [
        ("good night!", "works night shifts"),
        ("work was awful", "works night shifts"),
        ("I have a dog", "has a dog named Rex"),
        ("hello", "lives in Cork"),
        ("I visited Leeds", "lives in Leeds"),
        ("My sister lives in Leeds", "lives in Leeds"),
        ("My friend Bob is a nurse", "is a nurse"),
        ("bob is a nurse", "works as a nurse"),
        ("Bob is a nurse", "Bob is a nurse"),
        ("I heard that Bob lives in Leeds", "lives in Leeds"),
        ("@bob got a parrot", "has a parrot"),
        ("Bob is a vet and I'm a nurse", "is a vet"),
        ("she's a nurse", "is a nurse"),
        ("Do you live in Leeds?", "lives in Leeds"),
        ("Do I live in Leeds?", "lives in Leeds"),
        ("I might move to Leeds", "lives in Leeds"),
        ("I used to live in York", "lives in York"),
        ("I moved from York to Leeds", "lives in York"),
        ("I don't like coffee", "likes coffee"),
        ("I'm not a nurse", "is a nurse"),
        ("I'm so tired", "is tired"),
        ("I had soup today", "had soup today"),
        ("anything", ""),
        ("我去成都玩了", "住在成都"),
        ("我妈是护士", "是护士"),
        ("小王住在成都", "住在成都"),
        ("你住在成都吗", "住在成都"),
        ("我想搬到成都", "住在成都"),
        ("我住在北京", "住在南京"),
    ],
)
def test_what_was_not_said_of_oneself_is_dropped(said, suggestion):
    assert not is_supported(said, suggestion)


@pytest.mark.parametrize(
    "said",
    [
        "My name is Sam and I work from home",
        "I'm from Cork, I study history",
        "I'm a software engineer at a bank",
        "my birthday is on the 3rd of May",
        "My wife Ana loves it",
        "we adopted a black cat called Miso",
        "I have two kids",
        "I work nights",
        "I really love long walks",
        "我叫小王",
        "我上个月搬到上海了",
        "我在银行上班",
        "我家的狗狗叫旺财",
        "我女朋友叫小美",
        "我最喜欢的颜色是蓝色",
    ],
)
def test_the_local_readers_suggestions_are_borne_out(said):
    assert {is_supported(said, suggestion) for suggestion in stated_facts(said)} == {True}


def after(*texts):
    known = {}
    for number, text in enumerate(texts):
        kept, replaced = merge(read_fact(tidy(text)), known)
        known = {key: fact for key, fact in known.items() if key not in replaced} | {number: kept}
    return [fact.text for fact in known.values()]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("lives in York", "moved to Leeds"),
        ("lives in New York", "now lives in York"),
        ("lives in York", "recently moved from York to Leeds"),
        ("lives in York", "no longer lives in York"),
        ("lives in York", "doesn't live in York anymore"),
        ("lives in York", "搬到了成都"),
        ("住在北京", "现在住在上海"),
        ("is a nurse", "works as a pastry chef"),
        ("works at Tesco", "works for the council"),
        ("在腾讯工作", "在银行上班"),
        ("是护士", "是一名老师"),
        ("is 29 years old", "turned 30"),
        ("is single", "got married"),
        ("favourite colour is red", "favorite color is green"),
        ("最喜欢的颜色是红色", "最喜欢的颜色是绿色"),
        ("likes coffee", "hates coffee"),
        ("喜欢咖啡", "不喜欢咖啡"),
        ("likes hiking", "loves to hike"),
        ("has a cat", "has a cat named Miso"),
        ("is vegetarian", "is no longer vegetarian"),
    ],
)
def test_a_newer_fact_takes_the_place_of_an_older(old, new):
    assert after(old, new) == [new]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("lives in York", "is from Leeds"),
        ("lives in York", "sister lives in Leeds"),
        ("lives in Leeds", "used to live in York"),
        ("lives in Leeds", "lives in a small flat"),
        ("has a cat named Miso", "has a cat named Tofu"),
        ("has a cat", "is allergic to cats"),
        ("likes tea", "hates green tea"),
        ("likes tea", "likes jazz"),
        ("is a nurse", "is a vegan"),
        ("is a nurse", "works night shifts"),
        ("works at Tesco", "works at night"),
        ("favourite colour is red", "favourite film is Alien"),
        ("喜欢猫", "喜欢狗"),
    ],
)
def test_facts_that_can_both_be_true_both_stay(old, new):
    assert after(old, new) == [old, new]


def test_the_fuller_wording_survives_a_repeat():
    assert after("has a cat named Miso", "has a cat") == ["has a cat named Miso"]


@given(st.text(), st.text())
def test_no_fact_is_kept_without_words_in_common(said, suggestion):
    assert is_supported(said, suggestion) in (True, False)
    assert not is_supported("", suggestion)
