"""Who a person is, as far as the settings let the operator see."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from bot.core.pseudonyms import numbered_pseudonym, pseudonym
from bot.state.services import Services
from storage import reports
from storage.database import Connection


class Account(BaseModel):
    platform: str
    member_id: str = Field(description="Their id on that platform.")
    name: str
    username: str = Field(description="Without the `@`, as of their last message. Empty if they have none.")


class Identity(BaseModel):
    user_id: int
    name: str = Field(description="A pseudonym, unless MOODRING_ADMIN_SHOWS_PEOPLE is on.")
    pseudonym: str = Field(description="With their number, as `/why` gives it to them.")
    former_pseudonyms: list[str] = Field(description="What `/why` gave them before they linked accounts.")
    accounts: list[Account] | None = Field(description="Null unless MOODRING_ADMIN_SHOWS_PEOPLE is on.")


async def identities_of(services: Services, db: Connection, person_ids: Sequence[int]) -> dict[int, Identity]:
    shows_people = services.settings.admin_shows_people
    accounts: dict[int, list[Account]] = {each: [] for each in person_ids}
    former: dict[int, list[str]] = {each: [] for each in person_ids}
    for row in await reports.accounts_of(db, person_ids) if shows_people else ():
        accounts[row["person_id"]].append(Account(**row))
    for row in await reports.former_numbers_of(db, person_ids):
        former[row["person_id"]].append(numbered_pseudonym(row["number"]))
    return {
        person_id: Identity(
            user_id=person_id,
            name=next((each.name for each in theirs if each.name), pseudonym(person_id)),
            pseudonym=numbered_pseudonym(person_id),
            former_pseudonyms=former[person_id],
            accounts=theirs if shows_people else None,
        )
        for person_id, theirs in accounts.items()
    }
