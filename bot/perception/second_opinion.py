"""What the local reader may change in a model's reading. It can spare someone; it never costs them points."""

from dataclasses import replace
from typing import Any

from bot.perception.appraisal import DISTRESS, HOSTILE, Appraisal

SURE = 0.6
COSTLESS_RISK = 4


def reconcile(model: Appraisal, local: Appraisal, *, model_is_small: bool) -> Appraisal:
    """A large model saw the conversation and the local reader did not, so only a small one is overruled."""
    reading = model

    def overrule(check: str, **changes: Any) -> None:
        nonlocal reading
        reading = replace(reading, **changes, checks=(*reading.checks, check))

    if local.crisis and not model.crisis:
        overrule("crisis_raised", crisis=True)
    if not model_is_small:
        return reading

    hears_distress = local.emotion in DISTRESS and local.trigger not in HOSTILE
    if hears_distress and local.confidence >= SURE and model.emotion not in DISTRESS:
        overrule("distress_heard", raw_emotion=local.raw_emotion, confidence=local.confidence)

    if model.trigger in HOSTILE and local.trigger not in HOSTILE:
        overrule("hostility_vetoed", trigger="sharing" if local.trigger == "sharing" else "none")
    elif local.trigger == "insult" and model.trigger in ("sharing", "compliment", "affection"):
        overrule("reward_withheld", trigger="none")

    # The local reader misses much that is creepy, so its silence is not enough: it must hear distress.
    if model.gate != "NORMAL" and hears_distress:
        overrule("gate_vetoed", gate="NORMAL", risk=0)
    elif local.gate == "CREEPY" and model.gate != "CREEPY" and not reading.in_distress:
        overrule("boundary_raised", gate="CREEPY", risk=COSTLESS_RISK)
    return reading
