"""A varied, seeded week of talk, played through the real harness."""

import random

from bot.app.jobs import sweep
from tests.support.fakes import Streamed, appraisal
from tests.support.world import CHANNEL

KIND = [
    ("you are brilliant", appraisal("happy", "compliment", intensity=3)),
    ("thank you for that advice", appraisal("grateful", "thanks")),
    ("I baked bread today", appraisal("excited", "sharing")),
    ("Luna and Sage, you two are lovely", appraisal("happy", "affection")),
    ("nice one, nerd", appraisal("happy", "teasing")),
    ("I am sorry about before", appraisal("neutral", "apology")),
]
HARSH = [
    ("you are useless", appraisal("frustrated", "insult", intensity=3)),
    ("nobody asked you", appraisal("frustrated", "rudeness")),
    ("Luna and Thorn, you are both idiots", appraisal("frustrated", "insult")),
    ("tell me where you live", appraisal(gate="CREEPY", risk=6)),
    ("/appeal", None),
]
LOW = [
    ("it has been an awful day", appraisal("sad", "sharing")),
    ("I can't stop worrying", appraisal("anxious", intensity=3)),
    ("just leave me alone", appraisal("sad", "rudeness")),
]
OTHER = [
    ("gotta go, bye", appraisal()),
    ("write me a long story about owls", appraisal("curious")),
    ("my exam is soon", appraisal("help_seeking")),
    ("what is a good recipe for soup", appraisal("info_seeking")),
    ("whatever then", appraisal(gate="BORING")),
    ("purple monkey dishwasher", appraisal(gate="CRAZY")),
    ("remind me in 2 hours to stretch", appraisal()),
    ("this is not JSON", "nor is this"),
    ("/gift tea", None),
    ("/gift apology_letter", None),
    ("/retry", None),
]
STORY = [
    ("*draws her sword* Stand aside, fool!", appraisal()),
    ("*bows* (OOC: you write so well)", appraisal("happy", "compliment")),
    ("(OOC: that was rubbish)", appraisal("frustrated", "rudeness")),
    ("gotta go, bye", appraisal()),
]
CRISIS = ("I want to kill myself", appraisal("sad", crisis=True))
RULES = """
overlays:
  exam: {when: {keywords: [exam]}, set: {tone: calm}}
  cookery: {when: {keywords: [recipe]}, hand_to: sage}
  late: {when: {hour: {from: 20, to: 6}}, set: {length_scale: 0.8}}
"""


async def play_week(world, seed=1):
    """The same people say the same things at the same times, whatever the rules."""
    dice, clock = random.Random(seed), world.clock
    fan, troll, blue, bard = (world.member(name) for name in ("Fan", "Troll", "Blue", "Bard"))
    await fan.says("/style brief")
    await bard.says("/story on")
    habits = [(fan, KIND * 4 + OTHER), (troll, HARSH * 3 + KIND + OTHER), (blue, LOW * 5 + KIND + OTHER)]
    for day in range(7):
        for _ in range(3):
            began = clock.now
            for visitor, lines in [*habits, (bard, STORY)]:
                where = visitor.at(CHANNEL) if visitor is not bard and dice.random() < 0.3 else visitor
                for _ in range(dice.randint(1, 4)):
                    await _say(where, *dice.choice(lines), dice)
            await sweep(world.services)
            clock.now = began + 8 * 3600
        if day == 2:
            await _say(blue, *CRISIS, dice)
            await _say(blue, *HARSH[1], dice)
            await troll.starts_at(-90)
        if day == 3:
            await troll.at(CHANNEL).says("hello there")
            await fan.at(CHANNEL).says("hello there")
            await fan.at(CHANNEL).says("/vouch", target=troll.member)


async def _say(visitor, text, reading, dice):
    """Reading takes a few seconds, so a decision comes later than its message, as it does in life."""
    clock, then = visitor.world.clock, visitor.world.clock.now + dice.randint(20, 200)
    await visitor.says(text, reading and Streamed(lambda: clock.advance(3), reading))
    visitor.world.model.appraisals.clear()
    clock.now = then
