"""`/export` and `/forget`: a person's data is theirs."""

from bot.care.erased_cries import answer_before_erasing
from bot.clock import MINUTE
from bot.commands.call import Answer, Call, Choice
from bot.commands.declaration import Command, Option
from bot.harness.records import account_digest
from bot.i18n import mark
from bot.messages import DM_PLACE
from storage import cooldowns, personal_data


async def export(call: Call) -> Answer:
    return Answer(call.text("Here is everything that I have stored about you."), upload="export")


async def forget(call: Call) -> Answer:
    if call.option("confirm") == "cancel":
        return Answer(call.text("Nothing has changed."))
    if not call.option("confirm"):
        question = call.text(
            "Erase everything about you? Messages, memories, moods and coins will go, with every persona, in "
            "every place and on linked accounts. It can't be undone; `/export` gives you a copy first.\n"
            "`/forget confirm` skips this question."
        )
        yes = Choice(call.text("Yes, erase it all"), "forget", {"confirm": "confirm"})
        return Answer(question, (yes, Choice(call.text("Cancel"), "forget", {"confirm": "cancel"})))
    # Erasing clears the rate limit too, so it must not be a way round it.
    if call.services.settings.user_messages_per_minute and not await cooldowns.claim(
        call.db, f"forget {account_digest(call.inbound)}", call.now, call.now + MINUTE
    ):
        raise call.refusal("I did that less than a minute ago. Wait a moment, then ask again.")
    await answer_before_erasing(call.services, call.db, call.person.id)
    await call.services.memories.erase_facts(call.db, call.person.id)
    await personal_data.erase(call.db, call.person.id, DM_PLACE)
    return Answer(
        call.text("Done. I have erased everything about you. If you write again, we start as strangers.")
    )


COMMANDS = (
    Command("export", mark("Get a copy of all your data"), export, audience="private"),
    Command(
        "forget",
        mark("Erase all your data, everywhere"),
        forget,
        (Option("confirm", mark("Skip the question"), choices=("confirm", "cancel")),),
        audience="quiet",
    ),
)
