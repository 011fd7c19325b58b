"""A kill loses no story's turn, retry or card, and does none of them twice."""

import pytest

from storage import tables
from tests.support.cards import card_json
from tests.support.echo_model import tags_in


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def database_url(request):
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else ""


async def test_kill_during_a_line_a_retry_and_an_import(deployment):
    telegram, model = deployment.telegram, deployment.model
    playing, retrying, importing = 1, 2, 3
    deployment.environment["MOODRING_MEMBER_CHARACTERS"] = "1"
    first = await deployment.serve()
    for person, text in ((playing, "/story on"), (retrying, "/story on"), (retrying, "I knock tag2")):
        telegram.says(person, text)
        await deployment.settled()
        deployment.unread(person)
    model.words = lambda: "The door opens."
    holds = [model.hold("reply", "tag1"), model.hold("reply", "tag2"), telegram.hold("getFile")]
    telegram.says(playing, "I wait tag1")
    telegram.says(retrying, "/retry")
    telegram.says(importing, "/character add", document=telegram.file(card_json(), file_name="mira.json"))
    await model.reached("reply", "tag1")
    await model.reached("reply", "tag2")
    await telegram.until(lambda: telegram.called("getFile"))

    await first.kill()
    for hold in holds:
        hold.set()
    await deployment.serve()
    await deployment.settled()

    assert [tags_in(sent.text) for sent in deployment.unread(playing)] == [["tag1"]]
    assert ["door" in each.text for each in telegram.showing(retrying) if "tag2" in each.text] == [True]
    tries = [line["tries"] for line in await deployment.rows(tables.messages) if line["tries"]]
    assert [len(each["versions"]) for each in tries] == [2]
    assert await deployment.scored() == ["tag2", "tag1"]
    assert "is ready" in await deployment.reply(importing)
    assert len(await deployment.rows(tables.characters)) == 1
