"""The reader that asks the chat model."""

import logging
from dataclasses import replace

from bot.expression.prompt import opening_prompt
from bot.models.base import ChatModel, ModelError, Request
from bot.models.fitting import ask
from bot.perception.appraisal import Appraisal
from bot.perception.appraisal_parsing import parse_appraisal
from bot.perception.appraisal_prompt import appraisal_request
from bot.scene import Scene
from personas.schema import Persona

log = logging.getLogger(__name__)


async def appraise(model: ChatModel, scene: Scene) -> Appraisal:
    """Raises `ModelError` when no answer comes. An unreadable answer is an appraisal that changes nothing."""
    completion = await ask(model, scene, appraisal_request)
    appraisal = parse_appraisal(completion.text)
    if not model.profile.is_small:
        return appraisal
    from bot.perception.local.facts import stated_facts

    # A small model misses plain facts and invents others, so it is not asked for any.
    return replace(appraisal, facts=stated_facts(scene.text))


async def warm_up(model: ChatModel, persona: Persona, *, will_appraise: bool = True) -> None:
    """Have an embedded model read the unchanging start of each prompt before anyone is waiting."""
    profile = model.profile
    if not profile.is_embedded:
        return
    scene = Scene(persona, speaker="", text="", now=0)
    requests = [appraisal_request(profile, scene)] if will_appraise else []
    requests.append(Request(opening_prompt(profile, scene), max_tokens=1, temperature=0))
    try:
        for request in requests:
            await model.complete(replace(request, max_tokens=1, only_primes=True))
    except ModelError as error:
        log.warning("Could not warm the model up. %s", error)
