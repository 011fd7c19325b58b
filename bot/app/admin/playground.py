"""What the playground offers to try, why a reply is a stock line, and the state that its caller keeps."""

import hmac
import zlib
from base64 import b64decode, b64encode
from datetime import datetime

from pydantic import BaseModel, Field
from pydantic_core import from_json, to_json

from bot.commands.staging import filled_greetings
from bot.core.clock import date_at
from bot.core.languages import ENGLISH
from bot.core.settings import Settings
from bot.models.base import TokenLimitError
from bot.rules.bond import shown
from bot.rules.life import about_today
from bot.rules.preferences import Preferences
from bot.rules.schema import GiftKind, Tables
from bot.state.records import dump, load
from bot.turn.dry_run import DryTurn, State
from bot.turn.dry_run_member import SPEAKER, zone_at
from personas.schema import Persona
from storage import migrations


class GiftOption(BaseModel):
    id: str
    label: str
    kind: GiftKind
    price: int
    is_in_season: bool


class Options(BaseModel):
    name: str
    baseline: int
    day: str = Field(description="What the persona is doing today and at this hour, from its `life`.")
    greetings: list[str] = Field(description="With their macros filled in.")
    gifts: list[GiftOption]


def options_for(persona: Persona, tables: Tables, hour: int | None, now: float) -> Options:
    zone = Preferences(time_zone=zone_at(hour, now)).zone
    on_sale = tables.gifts_on_sale(date_at(now))
    return Options(
        name=persona.name,
        baseline=shown(persona.temperament.baseline),
        day=about_today(persona.life, now, None if hour is None else zone),
        greetings=filled_greetings(persona, persona.greetings, SPEAKER, datetime.fromtimestamp(now, zone)),
        gifts=[
            GiftOption(
                id=key,
                label=tables.gift_label(key, ENGLISH),
                kind=gift.kind,
                price=gift.price,
                is_in_season=key in on_sale,
            )
            for key, gift in tables.gifts.items()
        ],
    )


def stock_reason(turn: DryTurn) -> str:
    """Empty unless the reply is a stock line."""
    drafts = [call for call in turn.calls if call.step == "compose"]
    if turn.words is not None:
        return ""
    if not drafts and turn.decision.route == "crisis":
        return "A small model is not trusted to answer someone in crisis."
    if not drafts:
        return "The model was not asked, because the bot answers this kind of message itself."
    if (error := drafts[-1].error) == str(TokenLimitError()):
        return error
    if error:
        return f"The model could not write a reply. {error}"
    return "What the model wrote could not be used: it was empty, a repeat, or not fit to send."


def sealed(state: State, settings: Settings) -> str:
    """Signed, since its rows are loaded as they are."""
    packed = b64encode(zlib.compress(to_json(dump(state)))).decode()
    return f"{_signature(packed, settings)}.{packed}"


def unsealed(text: str, settings: Settings) -> State | None:
    """None if it was changed, or was sealed under another admin token or an earlier schema."""
    signature, _, packed = text.partition(".")
    if not (text.isascii() and hmac.compare_digest(signature, _signature(packed, settings))):
        return None
    return load(State, from_json(zlib.decompress(b64decode(packed))))


def _signature(packed: str, settings: Settings) -> str:
    signed = f"playground {migrations.revisions()[-1]} {packed}"
    return hmac.digest(settings.admin_token.get_secret_value().encode(), signed.encode(), "sha256").hex()
