"""Three `serve` processes share one PostgreSQL, behind a round-robin webhook."""

import asyncio

import pytest

from storage import tables
from tests.support.cards import card_json
from tests.support.echo_model import tags_in
from tests.support.postgres_cluster import Cluster
from tests.support.processes import eventually

pytestmark = pytest.mark.postgres

TOKENS_A_CALL = 20


@pytest.fixture
async def cluster():
    async with Cluster() as cluster:
        yield cluster


@pytest.fixture
def database_url(cluster):
    return cluster.url


@pytest.fixture
def machines(deployment):
    return deployment.machines(3)


async def serve_all(deployment, machines, **environment):
    """All at once, so that they race to create the tables."""
    processes = await asyncio.gather(*(deployment.serve(**each, **environment) for each in machines))
    await deployment.telegram.until(lambda: len(deployment.telegram.called("setWebhook")) == len(machines))
    return processes


async def say_to(deployment, machine, person, words):
    telegram = deployment.telegram
    everyone = telegram.webhook_targets
    telegram.webhook_targets = [f"http://127.0.0.1:{machine['MOODRING_TELEGRAM_WEBHOOK_PORT']}/"]
    telegram.says(person, words)
    await telegram.all_confirmed()
    telegram.webhook_targets = everyone


async def test_a_kill_and_a_database_crash_lose_nothing(deployment, cluster, machines):
    telegram, model = deployment.telegram, deployment.model
    processes = await serve_all(deployment, machines)
    steps = [(machine, step) for machine in machines for step in ("appraisal", "reply")]
    said = {person: [f"tag{person}{number}" for number in range(6)] for person in range(1, len(steps) + 1)}
    holds = []
    for (machine, step), (person, tags) in zip(steps, said.items(), strict=True):
        holds.append(model.hold(step, tags[0]))
        await say_to(deployment, machine, person, f"thanks {tags[0]}")
        await model.reached(step, tags[0])

    def everyone_says(number):
        for person, tags in said.items():
            # Too long to be folded into one reply, so each is a turn of its own.
            telegram.says(person, f"thanks {tags[number]} " + "so much " * 100)

    for number in (1, 2, 3):
        everyone_says(number)
    await telegram.all_confirmed()
    assert len({turn["worker"] for turn in await deployment.rows(tables.turns)}) == 3

    await processes[0].kill()
    everyone_says(4)
    await telegram.all_confirmed()
    await cluster.crash()
    everyone_says(5)
    for hold in holds:
        hold.set()
    for survivor in processes[1:]:
        await survivor.logged("PostgreSQL is not available")
    assert len(telegram.unconfirmed) == len(said)
    await cluster.start()
    await deployment.settled()

    scored = await deployment.scored()
    for person, tags in said.items():
        assert [tag for tag in scored if tag in tags] == tags
        assert [tag for sent in deployment.unread(person) for tag in tags_in(sent.text)] == tags
    assert await deployment.changes() == ["thanks"] * len(scored)
    assert all(survivor.is_running for survivor in processes[1:])


async def test_the_rate_limit_counts_every_process(deployment, machines):
    await serve_all(deployment, machines, MOODRING_USER_MESSAGES_PER_MINUTE="4")
    for number in range(12):  # four for each process
        deployment.telegram.says(1, f"hello tag{number}")
    await deployment.settled()

    assert await deployment.scored() == ["tag0", "tag1", "tag2", "tag3"]
    assert sum("That's a lot at once" in sent.text for sent in deployment.unread(1)) == 1


async def test_the_token_limit_counts_every_process(deployment, machines):
    allowed_calls = 4
    await serve_all(deployment, machines, MOODRING_DAILY_TOKEN_LIMIT=str(allowed_calls * TOKENS_A_CALL))
    in_flight = deployment.model.hold("appraisal", "tag1")
    await say_to(deployment, machines[0], 1, "hello tag1")
    await deployment.model.reached("appraisal", "tag1")

    # A call counts at its estimate until it ends, and that alone is past this limit.
    await say_to(deployment, machines[1], 2, "hello tag2")
    assert "today's limit" in await deployment.reply(2)
    in_flight.set()
    assert tags_in(await deployment.reply(1)) == ["tag1"]
    await say_to(deployment, machines[2], 3, "hello tag3")
    assert tags_in(await deployment.reply(3)) == ["tag3"]
    for person, machine in enumerate(machines, start=4):
        await say_to(deployment, machine, person, "hello")
        assert "today's limit" in await deployment.reply(person)

    assert deployment.model.calls == allowed_calls


async def test_an_imported_persona_reaches_every_process(deployment, machines, tmp_path):
    await serve_all(deployment, machines)
    card = tmp_path / "card.json"
    card.write_bytes(card_json(name="Marlow", first_mes="Ahoy."))
    importing = await deployment.start("persona", "import", card, **machines[0])
    assert await importing.ended() == 0

    for person, machine in enumerate(machines, start=1):

        async def knows_marlow(person=person, machine=machine):
            await say_to(deployment, machine, person, "/persona marlow")
            return "Ahoy." in await deployment.reply(person)

        await eventually(knows_marlow)


SPY = (
    "CREATE TABLE spied (operation text, hour timestamptz DEFAULT date_trunc('hour', now(), 'UTC'))",
    """CREATE FUNCTION spy() RETURNS trigger LANGUAGE plpgsql
       AS 'BEGIN INSERT INTO spied VALUES (TG_OP); RETURN NULL; END'""",
    "CREATE TRIGGER spy AFTER INSERT OR DELETE ON cooldowns EXECUTE FUNCTION spy()",
)


async def test_a_scheduled_job_runs_once(deployment, cluster, machines):
    """Each process bids for two jobs with an insert. The hourly one ends with a delete."""
    import asyncpg

    await deployment.rows(tables.cooldowns)  # creates the tables
    spy = await asyncpg.connect(cluster.url)
    await spy.execute(";".join(SPY))

    async def hours_of(operation):
        return [
            row["hour"] for row in await spy.fetch("SELECT hour FROM spied WHERE operation = $1", operation)
        ]

    async def all_have_bid():
        return len(await hours_of("INSERT")) >= 2 * len(machines) and await hours_of("DELETE")

    await serve_all(deployment, machines)
    await eventually(all_have_bid)
    for person, machine in enumerate(machines, start=1):  # a whole turn takes longer than the job would
        await say_to(deployment, machine, person, "hello")
        await deployment.reply(person)

    runs = await hours_of("DELETE")
    await spy.close()
    assert len(runs) == len(set(runs))


async def test_a_second_persona_answers_once_after_its_process_is_killed(deployment, machines):
    telegram, model = deployment.telegram, deployment.model
    processes = await serve_all(deployment, machines)
    first = model.hold("reply", "tag1")
    await say_to(deployment, machines[0], 1, "Luna and Thorn, thanks tag1")
    await model.reached("reply", "tag1")
    model.words, second = (lambda: "Over to tag2."), model.hold("reply", "tag2")
    first.set()
    await model.reached("reply", "tag2")  # Thorn's prompt ends with Luna's reply
    await processes[0].kill()
    model.words = lambda: "My turn."
    second.set()
    assert ["My turn." in (await telegram.heard(1)).text for _ in range(2)] == [False, True]
    thanked = [row["persona_id"] for row in await deployment.rows(tables.ledger) if row["rule"] == "thanks"]
    assert sorted(thanked) == ["luna", "thorn"]
    assert len(await deployment.rows(tables.turns)) == 2
