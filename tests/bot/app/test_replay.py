import pytest
from sqlalchemy import select

from bot.app.admin.replay.report import replay
from bot.rules.bond import shown
from bot.rules.rulebook import tables_from
from bot.state.bonds import bond_from_row
from storage.tables import bonds, ledger, metadata
from tests.support.fakes import appraisal
from tests.support.week import RULES, play_week
from tests.support.world import CHANNEL

PRAISE = appraisal("happy", "compliment")
GENTLER = """
scoring:
  triggers: {insult: [-3, -5, -7]}
  daily_cap: 12
  repeat_factor: 0.6
  intimacy_days: [1, 3, 6, 25, 50]
cold_war: {thaw_days: 1}
appeals: {per_week: 1}
gifts: {tea: {value: 24}}
"""


def use_rules(world, text):
    (world.services.settings.data_dir / "rules.yaml").write_text(text)
    assert world.services.rulebook.refresh() == []


async def replayed(world, text, limit=1000):
    return await replay(world.services, tables_from(text), limit)


async def scores(world):
    services = world.services
    return {
        (row["person_id"], row["persona_id"]): shown(
            bond_from_row(row, services.personas.get(row["persona_id"]), services.tables, world.clock()).score
        )
        for row in await world.rows(select(bonds))
    }


def differences(decision):
    return {each.label: (each.before, each.after) for each in decision.differences}


def endings(report):
    return [(each.before.score, each.after.score) for each in report.bonds]


async def test_a_week_is_reproduced_from_any_point_and_unchanged_rules_change_nothing(world):
    use_rules(world, RULES)
    await play_week(world)
    rules = {row["rule"] for row in await world.rows(select(ledger))}
    assert {"appeal", "operator", "vouch", "vouched_for", "gift:tea", "decay", "boundary"} <= rules
    for limit in (1000, 150, 77, 20):
        report = await replayed(world, RULES + "# only a comment", limit)
        total = report.messages.replayed + report.gifts.replayed
        assert total == limit or total > 200
        assert report.reproduced == total
        assert (report.messages.changed, report.gifts.changed, report.scores.changed) == (0, 0, 0)
        assert report.decisions == report.bonds == report.blind_spots == []


async def test_it_predicts_the_scores_of_a_week_that_is_really_lived_under_other_rules(make_world, tmp_path):
    here, there = await make_world(), await make_world(data_dir=tmp_path / "there")
    began = here.clock.now
    for world, text in ((here, RULES), (there, RULES + GENTLER)):
        world.clock.now = began
        use_rules(world, text)
        await play_week(world)
    report = await replayed(here, RULES + GENTLER)
    before, after = await scores(here), await scores(there)
    predicted = {
        (each.user_id, each.persona_id): (each.before.score, each.after.score) for each in report.bonds
    }
    assert predicted == {key: (before[key], after[key]) for key in before if before[key] != after[key]}
    assert len(predicted) >= 4


async def test_it_calls_no_model_and_writes_nothing(world, sam):
    async def everything():
        return [await world.rows(select(table)) for table in metadata.sorted_tables]

    await sam.insults()
    stored, calls = await everything(), len(world.model.requests)
    assert (await replayed(world, GENTLER)).messages.changed == 1
    assert (await everything(), len(world.model.requests)) == (stored, calls)


async def test_a_cap_and_wearing_off_count_what_was_earned_before_the_replay_begins(world, sam):
    for _ in range(4):
        await sam.says("you are brilliant", PRAISE)
    report = await replayed(world, "scoring: {daily_cap: 5}", limit=2)
    assert report.reproduced == 2
    assert [differences(each)["Points"][1] for each in report.decisions] == ["0", "0"]


async def test_a_cold_war_that_would_not_have_begun_changes_later_routes(world, sam):
    await sam.starts_at(-65)
    await sam.insults()
    await sam.says("hello again")
    report = await replayed(world, "scoring: {triggers: {insult: [-1, -1, -1]}}")
    assert differences(report.decisions[0])["Route"] == ("cold_war", "normal")
    assert (report.moods.changed, report.bonds[0].after.mood) == (1, "furious")


async def test_a_cold_war_from_before_the_replay_thaws_by_its_real_beginning(world, sam):
    await sam.starts_at(-65)
    await sam.insults()
    world.clock.advance(days=4)
    await sam.says("hello again")
    await sam.insults(1)
    report = await replayed(world, "cold_war: {thaw_days: 3}", limit=2)
    assert differences(report.decisions[-1])["Route"] == ("cold_war", "normal")


async def test_a_set_score_ends_a_difference_even_at_the_same_instant(world, sam):
    await sam.insults()
    await sam.starts_at(-80)
    await sam.says("hello again")
    report = await replayed(world, GENTLER)
    assert (report.reproduced, report.messages.changed, report.bonds) == (2, 1, [])


async def test_an_appeal_is_heard_again(world, sam):
    await sam.insults()
    await sam.says("/appeal")
    assert endings(await replayed(world, GENTLER)) == []
    assert endings(await replayed(world, "appeals: {per_week: 0}")) == [(30, 12)]


async def test_a_gift_out_of_season_is_not_given(world, sam):
    await sam.says("/gift tea")
    report = await replayed(world, "gifts: {tea: {season: {from: 06-01, to: 06-02}}}")
    assert differences(report.decisions[0]) == {"On sale": ("yes", "no")}
    assert endings(report) == [(await sam.score(), 30)]


async def test_a_new_instruction_is_a_change(world, sam):
    await sam.insults()
    report = await replayed(world, "overlays: {stung: {instruction: Sulk.}}")
    assert differences(report.decisions[0])["Instructions"][1] == "Sulk."


@pytest.mark.parametrize(
    ("text", "changed", "unknown"),
    [
        ("overlays: {exam: {when: {keywords: [exam]}, set: {tone: dry}}}", 1, []),
        (
            "overlays: {exam: {when: {keywords: [quiz]}, set: {tone: calm}}}",
            0,
            ["overlays.exam.when.keywords"],
        ),
        ("overlays: {new: {when: {keywords: [soon]}}}", 1, ["overlays.new.when.keywords"]),
    ],
)
async def test_keywords_are_known_only_by_the_rules_that_fired(world, sam, text, changed, unknown):
    use_rules(world, "overlays: {exam: {when: {keywords: [exam]}, set: {tone: calm}}}")
    await sam.says("my exam is soon")
    await sam.says("hello again")
    report = await replayed(world, text)
    assert (report.messages.changed, report.blind_spots) == (changed, unknown)


async def test_it_names_the_edits_that_it_cannot_try(world):
    report = await replayed(world, "joining: {share_lines: 3}\ngifts: {tea: {price: 9}}")
    assert (report.since, report.blind_spots) == (None, ["joining", "gifts.tea.price"])


async def test_what_a_reset_erased_is_not_replayed(world, sam):
    await sam.at(CHANNEL).insults()
    await sam.presses(await sam.says("/reset"), "Yes")
    assert (await replayed(world, GENTLER)).messages.replayed == 0
