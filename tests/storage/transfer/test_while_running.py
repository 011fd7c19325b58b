"""A restore under the real harness."""

from sqlalchemy import select

from storage.tables import messages
from storage.transfer.backup import back_up
from storage.transfer.restore import restore
from tests.support.fakes import appraisal


async def test_the_bot_carries_on_from_the_backup(world, sam, data_dir, database_url, tmp_path):
    await sam.says("my cat is called Biscuit", appraisal("happy", "compliment"))
    score = await sam.score()
    await back_up(data_dir, database_url, tmp_path / "saved")
    await sam.says("my parrot is called Pickle")
    await sam.insults()

    world.model.gate.clear()
    world.model.called.clear()
    world.model.appraisals.append(appraisal("frustrated", "insult"))
    await world.harness.accept(sam.inbound("caught in flight"))
    await world.model.called.wait()
    await restore(data_dir, database_url, tmp_path / "saved", world.clock())
    world.model.gate.set()
    await world.harness.idle()

    assert await sam.score() == score
    assert await sam.says("what are my cat and my parrot called?")
    assert "Biscuit" in world.model.prompts()[-1]
    assert "Pickle" not in world.model.prompts()[-1]
    assert not await world.rows(select(messages).where(messages.c.text == "caught in flight"))
