"""The messages are model-written."""

import pytest

from bot.rules.leaving import leaving_in


def each(text):
    return pytest.mark.parametrize(
        "text", [one.strip() for line in text.strip().splitlines() for one in line.split("|")]
    )


def read(text):
    return leaving_in(text, ["Luna"])


@each("""
    Have a great day! | have a good night and talk to you soon | cya tomorrow | im headin to bed now | gtg
    ok night luna | I should get going | heading to bed | Bye!! | byeee 👋 | good night, Luna | gn
    see you tomorrow | I'm deleting this app | won't be around for a while | ok I have to go now, bye
    I’m off to bed | talk later? | anyway, I think I'll go to bed early | gotta go make dinner | time for bed
    thanks luna bye | brb | I'm out | 我去睡了 | 先下了 | 晚安Luna | 好啦，明天见 | 886 | 我得走了
    我先去忙了 | 今天就聊到这吧 | 我要卸载这个软件了 | 該睡了
    good night and sweet dreams | *waves* bye! | adiós, buenas noches | bonne nuit | tschüss | おやすみ
""")
def test_a_plain_farewell(text):
    leaving = read(text)
    assert (leaving.asks, leaving.has_news, leaving.sounds_final) == (False, False, False)


@each("""
    he hits me, I need to leave | there's a party on friday, I think I'll go | ok I'll go
    later, we had pizza | I need to sleep but I can't | the vet called and I have to say goodbye
    我爷爷昨天去世了，走了 | I said goodbye to my dog | how do you say goodbye in French | last night
    I had a good night | what a night | she left without saying goodbye | he said, goodbye
    what does gtg mean? | what does "good night" mean | we're gtg | I have to go to the dentist tomorrow
    I'm leaving my job | I'm off today | are you going to bed? | I can't sleep | should I go to bed?
    I don't want to go to bed | I hate going to bed | it was a hard goodbye | I see you like cats
    I'm deleting this photo | I won't be on time | Goodnight Moon is my favourite book | I take care of my mum
    my dad won't be around for a while | I'm going to work on my essay | I'm done
    I have to go through it again | I'm not leaving | I need to sleep more | I'm going to leave him
    I'm out of milk | translate goodbye | bye? | 我昨天很早就睡了 | 他走了 | 奶奶去世了，走了三年了
    再见用法语怎么说 | 你睡了吗 | 我睡不着 | 他没跟我说晚安 | 下雨了 | 我不想上班了 | 她说，再见 | 我该怎么办
    我想再见他一面 | 我们去拜拜 | 88 | ciao Luna, come stai? | boa noite
""")
def test_a_look_alike_is_no_farewell(text):
    assert read(text) is None


@each("""
    gtg, what's 12 times 12? | how long do I boil rice, gotta go | 晚安，明天会下雨吗 | wish me luck, bye
    before I go, why?
""")
def test_a_farewell_that_asks(text):
    assert read(text).asks


@each("I passed! bye | my cat is at the vet so I have to go | i got the job gtg | 我考上了！先下了")
def test_a_farewell_with_news(text):
    leaving = read(text)
    assert (leaving.has_news, leaving.asks) == (True, False)


@each("""
    goodbye forever | bye. you won't hear from me again | I won't be around anymore | 永别了 | 再见，下辈子见
""")
def test_a_farewell_that_sounds_final(text):
    assert read(text).sounds_final


def test_a_long_message_is_read_at_its_ends():
    talk = "and then we walked on for a while. " * 500
    assert read(f"{talk} gtg")
    assert read(f"{talk} bye. {talk}") is None
