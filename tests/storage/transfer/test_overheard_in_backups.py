"""A backup would outlive the hour, so it holds no overheard line. A restore overrides nobody's refusal."""

import pytest

from storage.transfer.backup import back_up
from storage.transfer.restore import restore
from storage.transfer.to_postgres import copy_to_postgres
from tests.support.listening import chats, held, listening_at
from tests.support.world import CHANNEL, GROUP


async def fill(world):
    await (await listening_at(world, CHANNEL)).says("/server note Movie night")
    await world.member("Jo").says("/overhear off")
    for number in range(60):
        await chats(world.member("Overheardname", CHANNEL), f"nighttrain {number} " * 30)


async def assert_settings_hold(world):
    before = await held(world)
    await chats(world.member("Jo", CHANNEL), "opted out")
    await chats(world.member("Alex", CHANNEL), "still listening")
    assert set(await held(world)) - set(before) == {"still listening"}
    assert "Movie night" in (await world.member("Mo", CHANNEL, is_moderator=True).says("/server note")).text


async def test_a_backup_holds_the_settings_but_no_byte_of_a_line(
    world, data_dir, database_url, tmp_path, make_world
):
    await fill(world)
    await back_up(data_dir, database_url, backup := tmp_path / "moodring.backup")
    assert b"nighttrain" not in backup.read_bytes()
    assert b"overheardname" not in backup.read_bytes().lower()
    assert len(await held(world)) == 50
    await restore(tmp_path / "new", "", backup, world.clock())
    await assert_settings_hold(await make_world(data_dir=tmp_path / "new"))


async def test_a_restore_does_not_switch_overhearing_back_on(world, data_dir, database_url, tmp_path):
    await fill(world)
    moderator = await listening_at(world, GROUP)
    await back_up(data_dir, database_url, backup := tmp_path / "moodring.backup")
    await moderator.says("/channel close")
    await world.member("Kim").says("/overhear off")
    restored = await restore(data_dir, database_url, backup, world.clock())
    assert b"nighttrain" not in restored.safety_copy.read_bytes()
    await chats(world.member("Kim", CHANNEL), "opted out since")
    await chats(world.member("Alex", GROUP), "closed since")
    assert await held(world) == []
    await assert_settings_hold(world)


@pytest.mark.postgres
async def test_the_copy_to_postgres_keeps_the_settings(make_world, data_dir, postgres_url, tmp_path):
    await fill(world := await make_world())
    await back_up(data_dir, "", backup := tmp_path / "moodring.backup")
    await restore(stopped := tmp_path / "stopped", "", backup, world.clock())
    await copy_to_postgres(stopped, postgres_url)
    await assert_settings_hold(await make_world(database_url=postgres_url))
