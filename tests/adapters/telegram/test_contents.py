"""What a message carries, from a loopback Telegram through the real library to the model's prompt."""

import json

import numpy as np
import pytest
from sqlalchemy import select

from bot.turn import appraise
from storage.tables import facts, message_parts, messages, people, turns
from tests.adapters.telegram.test_specification import conforms
from tests.support.fakes import appraisal
from tests.support.pictures import picture
from tests.support.speech import ESPEAK_RATE, encode, speak
from tests.support.telegram_server import BOT_NAME, chat_of, user

SAM, KIM, GROUP = 7, user(8, "Kim"), -100
HEY = f"@{BOT_NAME} "
NEWS = {"id": -555, "type": "channel", "title": "Daily News"}
ORIGINS = {
    "Kim": {"type": "user", "date": 1, "sender_user": KIM},
    "Hidden Hal": {"type": "hidden_user", "date": 1, "sender_user_name": "Hidden Hal"},
    "Club": {"type": "chat", "date": 1, "sender_chat": chat_of(-200)},
    "Daily News": {"type": "channel", "date": 1, "chat": NEWS, "message_id": 3},
}
FROM_KIM = {"forward_origin": ORIGINS["Kim"]}
FROM_SAM = {"forward_origin": {"type": "user", "date": 1, "sender_user": user(SAM)}}
SIZE = {"width": 40, "height": 20}
PLACE = {"latitude": 53.8, "longitude": -1.5}
POLL = {
    "id": "1", "question": "Tea or coffee?", "total_voter_count": 0, "type": "regular", "is_closed": False,
    "options": [{"persistent_id": "a", "text": "Oolong", "voter_count": 0}],
    "is_anonymous": True, "allows_multiple_answers": False, "allows_revoting": False, "members_only": False,
}  # fmt: skip


@pytest.fixture(autouse=True)
def short_wait_for_albums(monkeypatch):
    monkeypatch.setattr(appraise, "ALBUM_SECONDS", 0.3)


def last_message(world):
    return world.model.requests[-1].messages[-1]


async def stored(world):
    return str([await world.rows(select(table)) for table in (messages, message_parts, turns, facts)])


async def score(world):
    return await world.member(platform="telegram", member_id=str(SAM)).score()


def photo(telegram):
    return [telegram.file(picture("JPEG"), **SIZE)]


def things(telegram):
    """For each, its fields, what the prompt says of it, and how many pictures the model gets."""
    file, still = telegram.file, telegram.file(picture("JPEG"), **SIZE)
    clip, sticker = SIZE | {"duration": 2}, SIZE | {"type": "regular", "is_animated": False, "emoji": "😿"}
    gif = {"file_name": "cat.mp4", "mime_type": "video/mp4", "thumbnail": still}
    return {
        "GIF": ({"animation": file(b"mp4", **clip, **gif), "document": file(b"mp4", **gif)}, "a GIF", 1),
        "bare GIF": ({"animation": file(b"mp4", **clip)}, "a GIF", 0),
        "sticker": ({"sticker": file(picture("WEBP"), is_video=False, **sticker)}, "a sticker", 1),
        "moving": ({"sticker": file(b"webm", is_video=True, thumbnail=still, **sticker)}, "a sticker", 1),
        "PNG": ({"document": file(picture(), file_name="a.png", mime_type="image/png")}, "picture", 1),
        "text": ({"document": file(b"if x:\r\n    go()", file_name="a.py")}, "if x:\n    go()", 0),
        "PDF": ({"document": file(b"%PDF", file_name="cv.pdf")}, "a PDF named cv.pdf", 0),
        "video": ({"video": file(b"mp4", **clip)}, "a video", 0),
        "round": ({"video_note": file(b"damaged", length=9, duration=2)}, "a round video", 0),
        "audio": ({"audio": file(b"damaged", duration=2, title="Help")}, "audio file named Help", 0),
        "poll": ({"poll": POLL}, "Tea or coffee?\n- Oolong", 0),
        "location": ({"location": PLACE}, "a location", 0),
        "contact": ({"contact": {"phone_number": "555", "first_name": "Jo"}}, "a contact card", 0),
        "dice": ({"dice": {"emoji": "🎲", "value": 4}}, "🎲 4", 0),
        "checklist": ({"checklist": {"title": "Trip", "tasks": [{"id": 1, "text": "Tent"}]}}, "- Tent", 0),
        "story": ({"story": {"chat": NEWS, "id": 1}}, "a story", 0),
    }  # fmt: skip


async def test_everything_is_read_or_named(world, telegram, ask):
    for name, (fields, words, pictures) in things(telegram).items():
        assert (await ask(SAM, "", **fields)).text.startswith("Reply"), name
        assert words in last_message(world).text, name
        assert len(last_message(world).pictures) == pictures, name
    assert not any(
        "without saying anything" in prompt or "53.8" in prompt for prompt in world.model.prompts()
    )


@pytest.mark.shared
async def test_these_messages_follow_the_bot_api(shared, telegram):
    specification = json.loads((shared / "specs/telegram-bot-api.json").read_text())
    # The file has no type for numbers with a fraction.
    samples = [fields for fields, _, _ in things(telegram).values() if "location" not in fields]
    for fields in [*samples, *({"forward_origin": origin} for origin in ORIGINS.values())]:
        assert conforms(specification, telegram.says(SAM, **fields), "Message"), fields


@pytest.mark.voice
async def test_a_round_video_is_the_senders_words_and_an_audio_file_is_not(make_world, start, telegram):
    from bot.models.speech.sound import RATE, decode

    world = await make_world(connected=False, whisper_model="openai/whisper-tiny")
    telegram.clock = world.clock
    await start(world.harness)
    note = speak("Thank you so much for your help today.")
    samples = decode(note, "ogg", 10)
    at_its_rate = np.interp(np.arange(0, len(samples), RATE / ESPEAK_RATE), np.arange(len(samples)), samples)
    video = telegram.file(encode(at_its_rate, "mp4", "aac"), length=240, duration=3)
    for fields in ({"audio": telegram.file(note, duration=3)}, {"video_note": video}):
        telegram.says(SAM, **fields)
        await telegram.all_confirmed()
        await world.harness.idle()
        assert "your help" in last_message(world).text
        assert len(world.model.prompts(appraisals=True)) == ("video_note" in fields)


async def test_an_oversized_picture_is_called_too_large(telegram, ask):
    huge = telegram.file(b"", file_name="scan.png", mime_type="image/png", file_size=15 * 2**20)
    assert "too large" in (await ask(SAM, "", document=huge)).text


async def test_a_reply_shows_the_quoted_message_for_that_turn_only(world, telegram, ask):
    claim = telegram.says(KIM, "Bats are blind.", chat=GROUP)
    await ask(SAM, HEY + "is this true?", chat=GROUP, reply_to=claim)
    assert last_message(world).text.startswith(
        '[Sam is replying to Kim, who wrote: "Bats are blind."]\nSam: is this true?'
    )
    assert "Bats" not in world.model.prompts(appraisals=True)[-1]
    assert "Bats" not in await stored(world)
    assert "Kim" not in await stored(world)


async def test_an_excerpt_stands_for_its_message_even_from_another_chat(world, telegram, ask):
    excerpt = {"text": "Owls are wise.", "position": 16, "is_manual": True}
    claim = telegram.says(KIM, "Bats are blind. Owls are wise.", chat=GROUP)
    await ask(SAM, HEY + "really?", chat=GROUP, reply_to=claim, quote=excerpt)
    assert 'Kim, who wrote: "Owls are wise."' in last_message(world).text
    await ask(SAM, "really?", external_reply={"origin": ORIGINS["Daily News"]}, quote=excerpt)
    assert 'Daily News, who wrote: "Owls are wise."' in last_message(world).text


async def test_a_quoted_photo_is_shown_to_the_persona_but_not_to_the_reader(world, telegram, ask):
    posted = telegram.says(KIM, chat=GROUP, photo=photo(telegram))
    await ask(SAM, HEY + "what is this?", chat=GROUP, reply_to=posted)
    assert [len(request.messages[-1].pictures) for request in world.model.requests] == [0, 1]


async def test_a_personas_message_is_quoted_unless_it_was_the_last_line(world, ask):
    world.model.replies.append("Try the blue one.")
    advice = await ask(SAM, HEY + "which?", chat=GROUP)
    await ask(SAM, "why?", chat=GROUP, reply_to=advice)
    assert "replying" not in last_message(world).text
    await ask(SAM, "are you sure?", chat=GROUP, reply_to=advice)
    assert 'Luna, who wrote: "Try the blue one."' in last_message(world).text


async def test_the_group_and_topic_are_named_and_the_topics_opening_is_no_quote(world, telegram, ask):
    first = await ask(SAM, HEY + "hello", chat=GROUP, topic=40)
    assert 'the topic "Topic" in the group "Club"' in world.model.prompts()[-1]
    assert "replying" not in last_message(world).text
    telegram.says(KIM, chat=GROUP, topic=40, forum_topic_edited={"name": "Chess"})
    for replied in (first, None):
        await ask(SAM, HEY + "again", chat=GROUP, topic=40, reply_to=replied)
        assert 'the topic "Chess"' in world.model.prompts()[-1]


@pytest.mark.parametrize("author", ORIGINS)
async def test_a_forward_is_anothers_words_and_no_reader_sees_it(world, ask, author):
    await ask(SAM, "You are useless. I live in Leeds.", forward_origin=ORIGINS[author])
    assert f'{author} wrote, not Sam: "You are useless.' in last_message(world).text
    assert not world.model.prompts(appraisals=True)
    assert await score(world) == 30
    world.model.appraisals.append(appraisal(facts=["lives in Leeds"]))
    await ask(SAM, "what should I answer?")
    assert f'{author} wrote, not the sender: "You are useless.' in world.model.prompts()[-1]
    assert not await world.rows(select(facts))


async def test_the_comment_on_a_forward_is_still_the_senders(world, telegram, settled):
    world.model.gate.clear()
    world.model.appraisals.extend([appraisal("frustrated", "insult")] * 2)
    telegram.says(SAM, "she is right, you idiot")
    telegram.says(SAM, "Luna is useless", **FROM_KIM)
    await telegram.all_confirmed()
    world.model.gate.set()
    await settled(SAM)
    assert len(world.model.prompts()) == 1
    assert "useless" not in world.model.prompts(appraisals=True)[-1]
    assert await score(world) < 30


async def test_a_friends_cry_for_help_gets_helplines_and_is_not_the_senders_crisis(world, ask):
    await world.member(platform="telegram", member_id=str(SAM)).starts_at(-90)
    assert "findahelpline" in (await ask(SAM, "I want to kill myself", **FROM_KIM)).text
    assert await world.rows(select(turns.c.route)) == [{"route": "normal"}]
    assert "support whoever wrote it" in last_message(world).text


async def test_ones_own_forward_costs_nothing_but_can_be_a_crisis(world, ask):
    await ask(SAM, "You are useless", **FROM_SAM)
    assert "an earlier message of their own" in last_message(world).text
    assert await score(world) == 30
    assert "findahelpline" in (await ask(SAM, "I want to kill myself", **FROM_SAM)).text
    assert (await world.rows(select(turns.c.route).order_by(turns.c.id)))[-1] == {"route": "crisis"}


@pytest.mark.parametrize(("chat", "captioned"), [(SAM, None), (GROUP, 0), (GROUP, 4), (GROUP, 9)])
async def test_an_album_is_one_message(make_world, start, telegram, chat, captioned):
    world = await make_world(connected=False, user_messages_per_minute=2)
    telegram.clock = world.clock
    await start(world.harness)

    async def sends(*texts, **fields):
        for text in texts:
            telegram.says(SAM, text, chat=chat, photo=photo(telegram), **fields)
        await telegram.all_confirmed()
        await world.harness.idle()

    await sends(*(HEY + "my trip" if number == captioned else "" for number in range(10)), media_group_id="9")
    assert len(last_message(world).pictures) == len(telegram.called("getFile")) == 4
    assert "only the first 4" in last_message(world).text
    await sends("", media_group_id="9")  # a straggler
    await sends(HEY + "and this?")
    replies = telegram.called("sendMessage")
    assert ["Reply" in each["text"] and "see" not in each["text"] for each in replies] == [True, True]


async def test_an_edit_reaches_the_history_and_is_not_answered_or_scored(world, telegram, ask, settled):
    world.model.appraisals.append(appraisal("happy", "compliment"))
    message = telegram.says(SAM, HEY + "you are lovely", chat=GROUP)
    await settled(GROUP)
    telegram.edits(message, HEY + "you are useless")
    assert await settled(GROUP) == []
    await ask(KIM, HEY + "hello", chat=GROUP)
    assert "Sam: you are useless" in world.model.prompts()[-1]
    assert "lovely" not in await stored(world)
    assert await score(world) == 34
    assert "edited_message" in telegram.called("getUpdates")[-1]["allowed_updates"]


async def test_an_edited_command_does_nothing(world, telegram, settled):
    said = [telegram.says(SAM, text) for text in ("hello", "/mood")]
    await settled(SAM)
    for message in said:
        telegram.edits(message, "/forget confirm")
    assert await settled(SAM) == []
    assert await world.rows(select(people))


async def test_a_strangers_edit_stores_nothing(world, telegram, settled):
    telegram.edits(telegram.says(KIM, "between us", chat=GROUP), HEY + "between us")
    assert await settled(GROUP) == []
    assert not await world.rows(select(people))
