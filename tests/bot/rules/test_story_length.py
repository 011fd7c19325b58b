import pytest

from bot.rules.story_length import MAX_LENGTH, MIN_LENGTH, USUAL_LENGTH, story_length
from personas.reply_length import asked_length
from personas.schema import Persona


def card(**fields):
    return Persona(id="vex", name="Vex", **fields)


@pytest.mark.parametrize("part", ["system_prompt", "post_history", "voice"])
@pytest.mark.parametrize(
    ("text", "length"),
    [
        ("Write 300 words.", 2250),
        ("- use at MOST 300 words per <CHR>", 2250),
        ("Replies are 200-400 words long.", 3000),
        ("Keep each response to no more than 1,000 words.", 7500),
        ("Each reply must be at least 300 words.", 3600),
        ("Response length: 300+ words", 3600),
        ("Always write a three hundred word reply.", 2250),
        ("Write two to four paragraphs.", 2500),
        ("Write at least 1 paragraph, up to 4.", 2500),
        ("Answer in a single sentence.", 150),
        ("Keep replies under 500 tokens.", 2500),
        ("Messages stay below 800 characters.", 1000),
        ("Replies: 300 words. Then list her thoughts, up to 20 words.", 2250),
        ("每次回复不少于500字。", 1000),
        ("回复控制在300到800字之间。", 1000),
        ("字数：八百字以上", 1600),
        ("每次回复两三段。", 750),
    ],
)
def test_the_length_that_a_card_asks_for_is_read(part, text, length):
    assert asked_length(card(**{part: text})) == length


@pytest.mark.parametrize(
    "text",
    [
        "She is 300 years old, and replies slowly.",
        "She wrote a novel of 90,000 words.",
        "Her spell has three words.",
        "She knows at least 500 words of Elvish.",
        "You will write for two characters.",
        "She has 40 unread messages. She is a woman of 12 words.",
        "She keeps a diary, 200 words a day.",
        "她300岁，写过一本5000字的小说。",
        "她每次都会想起一段往事。",
        "她每次见面都会说一句你好。",
    ],
)
def test_other_numbers_in_a_description_are_no_length(text):
    assert story_length(card(voice=text)) == USUAL_LENGTH


@pytest.mark.parametrize(
    ("text", "length"),
    [
        ("{{original}} Write about 100 words.", 750),
        ("About 300 words each time.", 2250),
        ("[300-400 words]", 3000),
        ("Stay in character and write 3-4 paragraphs.", 2500),
        ("Third person, 2-4 paragraphs, vivid prose.", 2500),
        ("End with a one paragraph recap.", USUAL_LENGTH),
        ("She knows 500 words of Elvish.", USUAL_LENGTH),
    ],
)
def test_in_an_instruction_a_long_length_needs_no_word_about_replies(text, length):
    assert story_length(card(system_prompt=text)) == length


def test_without_a_length_a_card_gets_room_to_write_as_its_greeting_and_examples_do():
    assert story_length(card(greetings="Hi.")) == USUAL_LENGTH
    assert story_length(card(greetings="x" * 2400)) == 3000
    assert story_length(card(examples=[{"reply": "x" * 4000}])) == 5000


def test_a_length_has_bounds():
    assert story_length(card(post_history="Write one sentence.")) == MIN_LENGTH
    assert story_length(card(post_history="Write 9000 words.")) == MAX_LENGTH
