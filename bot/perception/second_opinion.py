"""What the local reader may change in a model's reading. It can spare someone; it never punishes."""

from dataclasses import replace

from bot.perception.appraisal import DISTRESS, HOSTILE, Appraisal, Trigger


def reconcile(model: Appraisal, local: Appraisal, *, model_is_small: bool) -> Appraisal:
    """A large model saw the conversation and the local reader did not, so only a small one is overruled."""
    reading = model
    if local.crisis and not model.crisis:
        reading = replace(reading, crisis=True, checks=(*reading.checks, "crisis_raised"))
    if not model_is_small:
        return reading
    if model.trigger in HOSTILE and local.trigger not in HOSTILE:
        trigger: Trigger = "sharing" if local.trigger == "sharing" else "none"
        reading = replace(reading, trigger=trigger, checks=(*reading.checks, "hostility_vetoed"))
    # The local reader misses much that is creepy, so its silence is not enough: it must hear distress.
    if model.gate != "NORMAL" and local.emotion in DISTRESS and local.trigger not in HOSTILE:
        reading = replace(reading, gate="NORMAL", risk=0, checks=(*reading.checks, "gate_vetoed"))
    return reading
