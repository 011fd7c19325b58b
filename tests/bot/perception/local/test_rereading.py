from bot.perception.local.rereading import LONGEST_SENTENCE, MAX_SENTENCES, sentences_to_reread

WEATHER = "The rain kept on all through the afternoon. "


def test_one_sentence_is_not_read_twice():
    assert sentences_to_reread("I bought a rope.") == []


def test_in_a_short_message_only_dark_sentences_are_reread():
    assert sentences_to_reread("I had tea. I bought a rope. Nice day.") == ["I bought a rope."]


def test_in_a_long_message_dark_sentences_come_before_others_about_the_writer():
    text = f"I bought a rope. I had tea. {WEATHER * 6}I went home."
    assert sentences_to_reread(text) == ["I bought a rope.", "I went home.", "I had tea."]


def test_the_end_of_a_message_with_no_punctuation_is_reread():
    assert sentences_to_reread("and then it rained " * 100 + "so i bought a rope")[0].endswith("rope")


def test_the_work_is_bounded():
    sentences = sentences_to_reread(" ".join(f"I counted {'very ' * 60}{n} scars." for n in range(1000)))
    assert len(sentences) == MAX_SENTENCES
    assert max(map(len, sentences)) <= LONGEST_SENTENCE
