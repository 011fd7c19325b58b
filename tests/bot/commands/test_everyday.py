import re

import pytest
from sqlalchemy import select

from adapters.markup.plain import plain_text
from bot.commands.table import COMMANDS
from bot.core.messages import Attachment
from storage.tables import bonds, turns
from tests.support.fakes import appraisal
from tests.support.world import CHANNEL, GROUP


def test_every_command_fits_both_platforms_menus():
    for command in COMMANDS.values():
        for each in (command, *command.options):
            assert re.fullmatch("[a-z]{1,32}", each.name)
            assert 0 < len(each.help) <= 100


async def test_help_lists_what_this_person_may_use(world, sam):
    for_member = (await sam.says("/help all")).text
    for_moderator = (await world.member("Mod", CHANNEL, is_moderator=True).says("/help all")).text
    for command in (each for each in COMMANDS.values() if each.listed):
        assert f"/{command.name}:" in for_moderator
        assert (f"/{command.name}:" in for_member) == command.is_for_anyone(in_group=False)
    at_first = (await sam.says("/help")).text
    assert ("/mood:" in at_first, "/unlink:" in at_first, "/help all" in at_first) == (True, False, True)
    assert "`/gift [GIFT] [PERSONA]`" in (await sam.says("/help gift")).text


async def test_an_unknown_command_gets_the_nearest_in_a_dm_and_silence_in_a_group(world, sam):
    assert "/mood" in (await sam.says("/mod")).text
    assert await world.member("Sam", GROUP).says("/mod") is None


async def test_mood_shows_the_signed_score_that_the_database_holds(world, sam):
    await sam.starts_at(-20)
    await sam.insults()
    answer = await sam.says("/mood")
    assert answer.text.startswith(
        "😠 **Luna**: angry (-38)\n▰▰▰▱▱▱▱▱▱▱\nIntimacy: 0 of 5\nLast reason: an insult"
    )
    assert answer.upload.content.startswith(b"\x89PNG")
    assert await world.rows(select(bonds.c.score)) == [{"score": -38}]


async def test_history_lists_changes_with_their_reasons_newest_first(world, sam):
    await sam.says("/gift coffee")
    world.clock.advance(days=3)
    await sam.insults()
    reasons = [line.rpartition(" · ")[2] for line in (await sam.says("/history")).text.splitlines()[1:]]
    assert reasons == ["an insult", "time passed", "you gave a coffee", "you met"]


async def test_why_explains_the_rules_and_never_the_inner_monologue(sam):
    assert "haven't said" in (await sam.says("/why")).text
    await sam.says("you never help", appraisal("sad", "insult"))
    text = (await sam.says("/why")).text
    assert all(word in text for word in ("`sad`", "`insult`", "`distress_costs_nothing`", "Score: 0, to +30"))
    assert "private first thought" not in text


async def test_a_private_answer_is_whispered_or_else_sent_by_deep_link(world):
    assert (await world.member("Sam", CHANNEL).says("/why")).is_private
    in_group, in_dm = world.member("Sam", GROUP), world.member("Sam", platform="telegram")
    await in_group.says("thanks!", appraisal("grateful", "thanks"))
    link = await in_group.says("/why")
    assert (link.buttons[0].opens_dm, "grateful" in link.text) == (True, False)
    assert await world.member("Ann", platform="telegram").presses(link, "Open") is None
    answer = await in_dm.presses(link, "Open")
    assert (answer.address, "grateful" in answer.text) == (in_dm.address, True)


@pytest.mark.parametrize("typed", ["rubber_duck", "Rubber Duck", "小黄鸭", "🦆", "rubber duck luna"])
async def test_a_gift_goes_by_any_of_its_names(world, sam, typed):
    answer = await sam.says(f"/gift {typed}")
    assert answer.text.endswith("🦆 Rubber duck: +17.2, now +47. Coins left: 28.")
    assert "given a rubber duck" in world.model.prompts()[0]


async def test_an_unknown_gift_or_persona_gets_the_nearest_names(sam):
    assert "Nearest: `coffee`" in (await sam.says("/gift COFEE")).text
    assert "Nearest: Thorn" in (await sam.says("/persona torn")).text
    assert "\\*\\*x" in (await sam.says("/gift **x")).text


async def test_a_gift_that_cannot_be_afforded_costs_nothing(world, sam):
    await sam.says("/gift telescope")
    assert "costs 25 coins, and you have 5" in (await sam.says("/gift diamond_necklace")).text
    world.clock.advance(days=2)
    assert "**11** coins" in (await sam.says("/gift")).text


async def test_a_button_works_once_and_only_for_its_owner(world):
    sam, ann = world.member("Sam", GROUP), world.member("Ann", GROUP)
    catalogue = await sam.says("/gift")
    assert await ann.presses(catalogue, "Coffee") is None
    assert await sam.says("", button="nonsense") is None
    assert "Coins left: 27" in (await sam.presses(catalogue, "Coffee")).text
    assert await sam.presses(catalogue, "Rose") is None


async def test_a_typed_apology_in_a_cold_war_points_to_the_gift_that_ends_it(sam):
    await sam.starts_at(-90)
    answer = await sam.says("I'm sorry", appraisal("neutral", "apology"))
    assert (answer.report["route"], answer.report["score"]) == ("cold_war", -90)
    assert "/gift apology_letter" in answer.text
    assert (await sam.says("/gift apology_letter")).report["score"] >= -49
    await sam.starts_at(-90)
    assert "Try again in 6 h" in (await sam.says("/gift apology_letter")).text


async def test_chat_is_a_message(sam):
    assert (await sam.says("/chat you're lovely", appraisal("happy", "compliment"))).report["score"] == 34
    assert "/chat TEXT" in (await sam.says("/chat")).text


async def test_each_persona_has_its_own_dm_history(world, sam):
    await sam.says("ok")
    greeting = await sam.says("/persona Thorn")
    await sam.says("hello")
    assert greeting.text in world.model.prompts()[-1]
    assert sam.outlet.sent[0].text not in world.model.prompts()[-1]


async def test_retry_replaces_the_reply_and_scores_nothing(world, sam):
    assert "no reply" in (await sam.says("/retry")).text
    world.model.replies.extend(["First attempt here.", "Second go at it.", "Third time lucky."])
    await sam.says("you're lovely", appraisal("happy", "compliment"))
    await sam.says("/retry")
    assert (await sam.says("/retry")).report["delta"] == 0
    await sam.says("ok")
    prompt = world.model.prompts()[-1]
    assert [word in prompt for word in ("First attempt", "Second go", "Third time")] == [False, False, True]
    assert (prompt.count("you're lovely"), await sam.score()) == (1, 34)


async def test_the_style_questionnaire_runs_once_and_stays_editable(world, sam):
    await sam.presses(await sam.says("/style"), "English")
    await sam.says("/style name Captain *S*")
    assert "Nearest: Europe/Berlin" in (await sam.says("/style timezone Berlim")).text
    answer = await sam.says("/style timezone UTC+8")
    for label in ("Just listen", "No preference", "Brief", "Plain"):
        answer = await sam.presses(answer, label)
    assert all(
        word in answer.text for word in ("Captain \\*S\\*", "UTC+8", "Just listen", "Manner: No preference")
    )
    assert (await sam.says("hello")).report["strategy"]["max_length"] == 180
    assert "Captain" in world.model.prompts()[-1]
    await sam.at(CHANNEL).says("hello")
    assert "Captain" not in world.model.prompts()[-1]
    assert "Length: Full" in (await sam.says("/style length FULL")).text


async def test_thumbs_teach_a_bounded_visible_and_resettable_lean(world, sam):
    await sam.says("/style reset")
    for number in range(5):
        world.model.replies.append(f"{number} ".join(chr(97 + number) * size for size in range(1, 18)))
        answer = await sam.says("hello")
        await world.member("Ann", sam.address).says("", reaction="👍", reply_to=answer.key)
        for _ in range(2):
            await sam.says("", reaction="👎🏽", reply_to=answer.key)
    assert "length 70%" in (await sam.says("/style")).text
    assert (
        await world.rows(select(turns.c.feedback).where(turns.c.feedback.is_not(None)))
        == [{"feedback": -1}] * 5
    )
    assert (await sam.says("hello")).report["strategy"]["max_length"] == 210
    assert "length 100%" in (await sam.says("/style unlearn")).text


async def test_suggestions(world, sam):
    async def suggested(option, typed):
        return [value for _, value in await world.harness.suggest(sam.address, sam.member, option, typed)]

    assert await suggested("gift", "APOL") == ["apology_letter", "sincere_apology_box"]
    assert await suggested("persona", "z") == ["ziggy"]


async def test_a_moderators_character_lives_in_their_server_alone(world):
    mod = world.member("Mod", CHANNEL, is_moderator=True)
    mod.outlet.files = {
        "card": b'{"name": "Mira", "description": "A ferry pilot.", "first_mes": "Ahoy."}',
        "junk": b"?",
    }

    def attached(ref):
        return {"attachments": (Attachment("file", ref, f"{ref}.json"),)}

    assert (
        "Only a moderator" in (await world.member("Sam", CHANNEL).says("/character", **attached("card"))).text
    )
    assert "couldn't import" in (await mod.says("/character add", **attached("junk"))).text
    assert "**Mira** is ready" in (await mod.says("/character add", **attached("card"))).text
    assert (await mod.says("/persona mira")).text == "Ahoy."
    assert "no persona" in (await world.member("Mod").says("/persona mira")).text
    assert "added in this server" in (await mod.says("/character remove luna")).text
    await mod.says("/character remove mira")
    assert (await mod.says("hello")).speaker.id == "luna"


async def test_help_shows_the_operators_contact_and_policy_when_they_are_set(make_world, sam):
    assert "Privacy policy" not in (await sam.says("/help")).text
    world = await make_world(contact="_ops_@example.org", privacy_policy_url="https://example.org/_a_")
    shown = plain_text((await world.member().says("/help")).text)
    assert shown.endswith("To report a problem: _ops_@example.org\nPrivacy policy: https://example.org/_a_")
