"""The part of `doctor` that tries the chat model."""

import time
from collections.abc import Iterator
from contextlib import suppress

from adapters.platform import Finding
from bot.app.model_trial import MESSAGE, Role, Trial, roles_in, try_out
from bot.app.startup import open_encoder, warm_up
from bot.core.appraisal import Appraisal
from bot.core.clock import day_of
from bot.core.errors import SetupError
from bot.core.settings import Settings
from bot.expression.budget import cuts
from bot.models.base import ChatModel
from bot.models.hosted.model import HostedModel
from bot.models.opening import open_model
from bot.models.persona_models import open_persona_models
from bot.models.untrusted import quoted
from bot.rules.rulebook import bundled_tables
from bot.state.services import DEFAULT_PERSONA
from personas.errors import PersonaError
from personas.files import load_persona
from personas.library import BUNDLED, PersonaLibrary
from personas.schema import Persona, Sampler
from storage import usage
from storage.database import open_database
from storage.errors import StorageError

SHOWN_TOKENS = 40


async def check(settings: Settings) -> list[Finding]:
    """A call that fails is a `problem`. Raises `SetupError` if no model can be opened."""
    findings: list[Finding] = []
    spent: list[int] = []
    # Not the operator's, whose files may be what is broken.
    persona, tables = load_persona(BUNDLED / f"{DEFAULT_PERSONA}.yaml"), bundled_tables()
    personas = _operators_personas(settings)
    async with open_model(settings) as model, open_persona_models(settings, model) as own_models:
        for role in roles_in(model, settings):
            await warm_up(role.model, persona, will_appraise=role.reads)
            if isinstance(role.model, HostedModel):
                await role.model.load()  # or the first timing would include an import
            trial = await try_out(role, settings, persona, tables)
            spent += trial.tokens
            findings += _findings(role, trial)
        usual = next(roles_in(model, settings)).model
        for each in personas:
            own = await own_models.open(each)
            if own or (each.sampler != Sampler() and not settings.uses_embedded_model):
                role = Role(own or usual, f"Model of {each.id}", reads=False, writes=True)
                trial = await try_out(role, settings, each, tables)
                spent += trial.tokens
                findings += _findings(role, trial)
            findings += _unused_by(each, own or usual, settings)
    with suppress(StorageError):  # already reported
        async with (
            open_database(settings.data_dir, settings.database_url.get_secret_value()) as database,
            database.write() as db,
        ):
            await usage.add(db, day_of(time.time()), "doctor", tokens=sum(spent), calls=len(spent))
    if settings.reader == "local" or settings.reads_locally_first:
        findings += await _local_reading()
    return findings


def _findings(role: Role, trial: Trial) -> list[Finding]:
    if trial.error:
        return [Finding("problem", f"{role.title}: {trial.error}")]
    profile = role.model.profile
    context = f"{profile.context_tokens:,} tokens ({profile.context_source})"
    prompts = ", and the prompts for small models" if profile.is_small else ""
    findings = [Finding("ok", f"{role.title}: {profile.name} answers, with a context of {context}{prompts}")]
    if reading := trial.reading:
        took = f"A reading took {trial.reading_seconds:.1f} s"
        advice = "Use a stronger model, or set MOODRING_READER=local."
        if reading.is_blocked:
            findings.append(Finding("problem", f"{took}, and the provider's filter blocked it. {advice}"))
        elif reading.is_unread or reading.malformed:
            findings.append(Finding("warning", f"{took}, and was not the JSON asked for. {advice}"))
        else:
            findings.append(Finding("ok", f"{took}: {_labels(reading)}"))
    if trial.reply is not None:
        took = f"A reply took {trial.reply_seconds:.1f} s"
        findings.append(
            Finding("ok", f"{took}: {quoted(trial.reply, SHOWN_TOKENS)}")
            if trial.reply
            else Finding("problem", f"{took}, and held nothing usable in two tries. Use another model.")
        )
    if isinstance(role.model, HostedModel):
        adjusted = "; ".join(role.model.adjustments) or "nothing"
        findings.append(Finding("ok", f"Adjusted for {profile.name}: {adjusted}"))
    return findings


async def _local_reading() -> list[Finding]:
    from bot.perception.local.reader import LocalReader

    with suppress(SetupError):  # the encoder has a check of its own
        async with open_encoder("reading", is_wanted=True) as encoder:
            assert encoder
            reader, start = LocalReader(encoder), time.perf_counter()
            labels = _labels(await reader.read(MESSAGE))
            return [
                Finding(
                    "ok", f"A reading by the local reader took {time.perf_counter() - start:.2f} s: {labels}"
                )
            ]
    return []


def _labels(reading: Appraisal) -> str:
    return f"emotion {reading.emotion}, trigger {reading.trigger}, gate {reading.gate}"


def _operators_personas(settings: Settings) -> list[Persona]:
    try:
        return PersonaLibrary(settings.data_dir / "personas").all()
    except PersonaError:  # already reported
        return []


def _unused_by(persona: Persona, writer: ChatModel, settings: Settings) -> Iterator[Finding]:
    """What the persona's file holds, and its replies go without."""
    if persona.model and settings.uses_embedded_model:
        yield Finding("warning", f"The model of {persona.id} is not used, since it needs a model server.")
    values = persona.sampler.model_dump(exclude_none=True)
    if isinstance(writer, HostedModel) and (refused := writer.sampling.refused(values)):
        yield Finding("warning", f"The server refuses these values of {persona.id}: {', '.join(refused)}.")
    if cut := cuts(persona, writer.profile.context_tokens):
        advice = "Shorten it, or use a larger context."
        yield Finding("warning", f"Cut from the prompts of {persona.id}: {'; '.join(cut)}. {advice}")
