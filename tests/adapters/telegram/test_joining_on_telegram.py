from bot.app.jobs import join_in

SAM, KIM, MO, GROUP, TOPIC = 7, 8, 9, -100, 5


async def test_an_open_question_in_a_topic_is_answered_there(telegram, world, settled, ask):
    telegram.admins.add(MO)
    here = {"chat": GROUP, "topic": TOPIC}
    await ask(MO, "/channel chatty 3", **here)
    world.model.replies.extend(["淀粉回生了。", "就是淀粉变硬。"])
    assert await ask(SAM, "有人知道面包为什么会变硬吗？", **here) is None
    world.clock.advance(31)
    await join_in(world.harness)
    [remark] = await settled(GROUP)
    assert remark.text.startswith("Luna\n淀粉回生了。")
    assert "我是 AI" in remark.text
    assert int(remark.fields["message_thread_id"]) == TOPIC
    assert not telegram.called("sendChatAction")
    assert "就是淀粉变硬" in (await ask(SAM, "什么意思？", **here)).text
    assert await ask(KIM, "真的吗？", reply_to=remark, **here)
    assert await ask(SAM, "闭嘴", **here) is None
    assert list(telegram.reactions.values()) == ["🙊"]
    world.clock.advance(3000)
    await ask(SAM, "今晚的月亮特别圆", **here)
    world.clock.advance(20)
    await join_in(world.harness)
    assert await settled(GROUP) == []
