import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from adapters.markup.discord import discord_parts
from adapters.markup.plain import plain_text
from adapters.markup.runs import read_runs
from adapters.markup.splitting import utf16_length
from adapters.markup.telegram import telegram_parts
from tests.support.telegram_markup import entities_seen, parse_html

PIECES = [
    *"*_`~[]()<>&\\#|@!-. \n\t",
    *["**", "***", "~~", "```", "\n```py\n", "\n\n", "\n> ", "\n- ", "\n1. ", "\n# ", "\n  - ", "\r\n"],
    *["word", "two words. ", "你好。", "😀", "👩‍👩‍👧", "é", "<b>", "</i>", "&amp;", "\x00"],
    *["@someone", "@everyone", "/mood", "<@12>", "](tg://user?id=7)", "](https://a.example/b)"],
    "https://a.example/@some_one",
]
markdown = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=80).map("".join)
limits = st.integers(150, 400)
seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)


def visible(text):
    return re.sub(r"[\s\u200b\u2060]", "", text)


def escaped(text):
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def on_telegram(text):
    return "\n".join(parse_html(part)["text"] for part in telegram_parts(text))


@pytest.mark.parametrize(
    "text",
    [
        "I <3 snake_case_names & 2 * 3 (really).",
        "one line\nand the next\n\nand a paragraph",
        "<b>not bold</b> <br> &amp;",
        ">_< sorry ^_^ again ^_^",
        "42.",
        "[note]: kept",
        "see https://a.example/some_page_(x)?a_=1&b=2.",
        "write to sam@a.example",
        "#",
    ],
)
def test_ordinary_text_is_seen_as_written(text):
    assert plain_text(text) == text
    assert on_telegram(text) == text
    assert [part.replace("\\", "") for part in discord_parts(text)] == [text]


def test_discord_is_not_sent_needless_backslashes():
    text = "I <3 snake_case_names & 2 * 3 (really). https://a.example/b_c"
    assert discord_parts(text) == [text]


@pytest.mark.parametrize(
    ("source", "telegram", "discord", "plain"),
    [
        ("*waves* hi", "<i>waves</i> hi", "*waves* hi", "*waves* hi"),
        ("__a__ ~~b~~ `c<`", "<b>a</b> <s>b</s> <code>c&lt;</code>", "**a** ~~b~~ `c<`", "a b c<"),
        ("**好。**然后", "<b>好。</b>然后", "**好。**然后", "好。然后"),
        ("2*3*4", "2*3*4", r"2\*3\*4", "2*3*4"),
        ("# Hi\n- a\n  - b", "<b>Hi</b>\n• a\n  • b", "**Hi**\n• a\n  • b", "Hi\n• a\n  • b"),
        ("> a\n> b\n\nc", "<blockquote>a\nb</blockquote>\n\nc", "> a\n> b\n\nc", "> a\n> b\n\nc"),
        ("[a](http://b.c)", '<a href="http://b.c">a</a>', "[a](http://b.c)", "a (http://b.c)"),
        ("[Sam](tg://user?id=7)", "Sam", "Sam", "Sam"),
        ("```py\n@a\n```", '<pre><code class="language-py">@a</code></pre>', "```py\n@a\n```", "@a"),
        ("```\ncut short", "<pre>cut short</pre>", "```\ncut short\n```", "cut short"),
        ("\x1b[2Jhi", "[2Jhi", "[2Jhi", "[2Jhi"),
    ],
)
def test_markup_is_translated(source, telegram, discord, plain):
    assert telegram_parts(source) == [telegram]
    assert discord_parts(source) == [discord]
    assert plain_text(source) == plain


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("https://a.example*waves*", "<https://a.example>*waves*"),
        ("(https://a.example), then", "(https://a.example), then"),
        ("snake_case and `x_`", r"snake\_case and `x_`"),
        ("**a `b**c`**", "**a** `b**c`"),
    ],
)
def test_discord_code_and_links_do_not_disturb_their_neighbours(source, written):
    assert discord_parts(source) == [written]


def test_discord_mentions_survive_unless_a_user_wrote_them():
    assert discord_parts("<#1> <@&2> **<@3>**") == ["<#1> <@&2> **<@3>**"]
    assert discord_parts(escaped("<@3> [a](b) ||c||")) == [r"\<@3> [a]\(b) \|\|c\|\|"]
    assert "@everyone" not in discord_parts("hi @everyone")[0]


def test_commands_stay_tappable_on_telegram():
    [part] = telegram_parts("Try /mood, **/gift** or /help@some_bot")
    assert entities_seen(part).count("BotCommand") == 3


def test_deep_nesting_loses_nothing():
    assert "the end" in plain_text("> " * 200 + "- " * 200 + "the end")


def test_blank_text_has_no_parts():
    assert telegram_parts(" \n") == discord_parts("") == []


@pytest.mark.parametrize("unit", ["A whole sentence is here. ", "这是一个完整的句子。", "A line\n", "👩‍👩‍👧"])
def test_long_text_is_cut_at_a_boundary(unit):
    parts = discord_parts(unit * 100, 190)
    assert len(parts) > 1
    assert all(not part.replace(unit.strip(), "").strip() for part in parts)


def test_a_fence_is_reopened_with_its_language_and_indent():
    lines = [f"    print({number})" for number in range(400)]
    parts = discord_parts("\n".join(["```python", *lines, "```"]))
    assert len(parts) > 1
    assert all(part.startswith("```python\n") and part.endswith("\n```") for part in parts)
    assert [line for part in parts for line in part.split("\n")[1:-1]] == lines


def test_a_mention_is_never_cut():
    parts = discord_parts("<@123456789012345678>" * 30, 200)
    assert all(re.fullmatch(r"(<@\d+>)+", part) for part in parts)


@seeded
@given(markdown, limits)
def test_telegram_accepts_every_part_and_pings_nobody(source, limit):
    parts = telegram_parts(source, limit)
    for part in parts:
        assert 0 < utf16_length(parse_html(part)["text"]) <= limit
        assert not {"Mention", "MentionName"} & set(entities_seen(part))
    shown = "".join(parse_html(part)["text"] for part in parts)
    assert visible(shown) == visible("".join(run.text for run in read_runs(source)))


@seeded
@given(markdown, limits)
def test_discord_parts_fit_and_close_their_fences(source, limit):
    for part in discord_parts(source, limit):
        assert part.strip()
        assert utf16_length(part) <= limit
        assert part.count("```") % 2 == 0


@seeded
@given(st.text(st.characters(min_codepoint=32, max_codepoint=126), min_size=1).filter(str.strip))
def test_escaped_text_stays_text(text):
    source = escaped(text)
    assert plain_text(source) == text.strip()
    assert visible(on_telegram(source)) == visible(text)
    [part] = discord_parts(source)
    [line] = MarkdownIt("commonmark", {"html": False}).disable(["entity", "autolink"]).parseInline(part)
    assert visible("".join(token.content for token in line.children)) == visible(text)


def test_a_servers_emoji_is_shown_on_discord_and_never_cut():
    said = "Ha <:kekw:123> *so <a:_big__cat_:456>* `<:kekw:123>`"
    assert discord_parts(said) == ["Ha <:kekw:123> *so* *<a:_big__cat_:456>* `<:kekw:123>`"]
    assert all(re.fullmatch(r"(<:kekw:123>)+", part) for part in discord_parts("<:kekw:123>" * 60, 200))


def test_an_action_may_run_over_paragraphs_and_messages():
    prose = '*She turns.\n\nThe door shuts.* "Go." 2 * 3\n\n4 * 5'
    assert telegram_parts(prose) == ['<i>She turns.</i>\n\n<i>The door shuts.</i> "Go." 2 * 3\n\n4 * 5']
    assert discord_parts(prose) == ['*She turns.*\n\n*The door shuts.* "Go." 2 * 3\n\n4 * 5']
    parts = discord_parts("*" + "The rain goes on. " * 200 + "It stops.*")
    assert [(part[:2], part[-2:]) for part in parts] == [("*T", ".*")] * 2
