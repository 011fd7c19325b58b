import pytest

from bot.core.appraisal import Appraisal
from bot.core.scene import Line
from bot.expression.composer import Composer
from bot.models.base import ContextOverflowError, ModelError, PicturesRefusedError
from tests.support.model_server import ScriptedModel
from tests.support.scenes import decision, exchanges, scene, text_of


async def compose(*arguments, **options):
    written = await Composer().compose(*arguments, **options)
    return written and written.words.text


async def composed(model, avoid="", **changes):
    return await compose(model, scene(history=exchanges(2), **changes), decision(), Appraisal(), avoid=avoid)


async def test_a_good_reply_takes_one_call():
    assert await composed(ScriptedModel("Luna: Fine, thanks.")) == "Fine, thanks."


@pytest.mark.parametrize("bad", ["", "<think>hm", "Replaced.", "I am a real human."])
async def test_a_bad_reply_gets_one_more_try(bad):
    assert await composed(ScriptedModel(bad, "Fresh."), avoid="Replaced.") == "Fresh."
    assert await composed(ScriptedModel(bad, bad), avoid="Replaced.") is None


@pytest.mark.parametrize(("reply", "sent"), [("Good night!", "Good night!"), ("A long reply. " * 5, None)])
async def test_a_repeat_gets_one_more_try_and_only_a_short_one_is_then_sent(reply, sent):
    given = scene(history=(Line("Luna", reply, "luna"),))
    assert await compose(ScriptedModel(reply, "Fresh."), given, decision(), Appraisal()) == "Fresh."
    assert await compose(ScriptedModel(reply, reply), given, decision(), Appraisal()) == sent


async def test_a_model_fault_reaches_the_caller():
    with pytest.raises(ModelError):
        await composed(ScriptedModel(ModelError("Down.")))


async def test_an_overflow_drops_the_oldest_history():
    model = ScriptedModel(ContextOverflowError(), "Fine.")
    assert await composed(model) == "Fine."
    assert "question 0" not in text_of(model.requests[1].messages)
    assert "question 1" in text_of(model.requests[1].messages)


async def test_a_model_that_refuses_a_picture_says_that_it_cannot_see():
    model = ScriptedModel(PicturesRefusedError(), "I can't see it.", can_see=True)
    await composed(model, pictures=(b"jpeg",))
    first, second = (request.messages[-1] for request in model.requests)
    assert (first.pictures, "cannot see" in first.text) == ((b"jpeg",), False)
    assert (second.pictures, "cannot see" in second.text) == ((), True)


async def test_a_small_model_may_not_echo_the_person():
    assert await composed(ScriptedModel("How are you?", "Fine.", is_small=True)) == "Fine."


async def test_only_a_large_model_answers_a_crisis():
    crisis = decision(route="crisis")
    assert await compose(ScriptedModel("I'm here."), scene(), crisis, Appraisal()) == "I'm here."
    assert await compose(ScriptedModel(is_small=True), scene(), crisis, Appraisal()) is None
