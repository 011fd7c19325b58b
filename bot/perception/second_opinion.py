"""What the local reader may change in a model's reading. It can spare someone; it never punishes."""

from dataclasses import replace

from bot.perception.appraisal import HOSTILE, Appraisal


def reconcile(model: Appraisal, local: Appraisal, *, model_is_small: bool) -> Appraisal:
    """A large model saw the conversation and the local reader did not, so only a small one is overruled."""
    reading = model
    if local.crisis and not model.crisis:
        reading = _changed(reading, "crisis_raised", crisis=True)
    if model_is_small and model.trigger in HOSTILE and local.trigger not in HOSTILE:
        reading = _changed(reading, "hostility_vetoed", trigger="sharing" if local.in_distress else "none")
    return reading


def _changed(reading: Appraisal, check: str, **changes: object) -> Appraisal:
    return replace(reading, checks=(*reading.checks, check), **changes)  # type: ignore[arg-type]
