"""`/gift`: the catalogue, and finding the gift that was meant."""

from difflib import get_close_matches

from bot.bonds import purse_of
from bot.commands.call import Answer, Call, Choice, Speak
from bot.commands.declaration import Command, Option
from bot.commands.talk import MOST_BUTTONS, PERSONA
from bot.i18n import mark, translate
from bot.rules.schema import GiftKind, Tables
from bot.text import escape
from personas.names import fold

KINDS: dict[GiftKind, str] = {
    "ordinary": mark("Everyday"),
    "romantic": mark("From the heart"),
    "apology": mark("Apologies"),
    "luxury": mark("Luxury"),
}


async def give(call: Call) -> Answer | Speak:
    if not call.option("gift"):
        return _catalogue(call)
    known = spellings(call.services.tables)
    # Typed arguments are split at the first space, but a gift's name may hold one too.
    words = f"{call.option('gift')} {call.option('persona')}".split()[:12]
    for length in range(len(words), 0, -1):
        if gift_id := known.get(_plain(" ".join(words[:length]))):
            return Speak("gift", gift_id, call.find_persona(" ".join(words[length:])))
    wanted = _plain(call.option("gift"))[:60]
    close = [*(name for name in known if wanted in name), *get_close_matches(wanted, known, cutoff=0.5)]
    nearest = list(dict.fromkeys(known[name] for name in close))[:3] or list(call.services.tables.gifts)[:3]
    raise call.refusal(
        "There is no gift called “{name}”. Nearest: {nearest}. /gift shows them all.",
        name=escape(call.option("gift"), 60),
        nearest=", ".join(f"`{gift_id}`" for gift_id in nearest),
    )


def spellings(tables: Tables) -> dict[str, str]:
    """Gift ids by every name that they go by."""
    names = {
        _plain(name): gift_id
        for gift_id, gift in tables.gifts.items()
        for name in (gift.emoji, *gift.names.values())
    }
    return names | {_plain(gift_id): gift_id for gift_id in tables.gifts}


def priced(tables: Tables, gift_id: str, language: str) -> str:
    price = tables.gifts[gift_id].price
    return f"{tables.gift_label(gift_id, language)} ({price or translate('free', language)})"


def _plain(name: str) -> str:
    return fold(name.replace("_", " ").replace("-", " "))


def _catalogue(call: Call) -> Answer:
    tables, persona = call.services.tables, call.find_persona(call.option("persona"))
    purse = purse_of(call.person, tables, call.now)
    lines = [
        call.text(
            "You have **{coins}** coins, and get {daily} more a day. The first gift of a day counts most.",
            coins=purse.coins,
            daily=tables.coins.daily,
        )
    ]
    for kind, heading in KINDS.items():
        gifts = [
            escape(priced(tables, key, call.language))
            for key, gift in tables.gifts.items()
            if gift.kind == kind
        ]
        lines.append(f"- **{translate(heading, call.language)}**: {', '.join(gifts)}")
    lines.append("\n" + call.text("Give {name} one, as in `/gift coffee`.", name=escape(persona.name)))
    affordable = [key for key, gift in tables.gifts.items() if gift.price <= purse.coins][:MOST_BUTTONS]
    choices = (
        Choice(priced(tables, key, call.language), "gift", {"gift": key, "persona": persona.id})
        for key in affordable
    )
    return Answer("\n".join(lines), tuple(choices))


COMMANDS = (
    Command(
        "gift",
        mark("Give a gift, or see the catalogue and your coins"),
        give,
        (Option("gift", mark("Which gift"), suggests=True), PERSONA),
    ),
)
