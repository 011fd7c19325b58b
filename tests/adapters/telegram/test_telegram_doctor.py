import pytest

from adapters.telegram.doctor import check
from bot.core.settings import Settings

WEBHOOK = {"telegram_webhook_url": "https://bot.example/telegram", "telegram_webhook_secret": "s" * 32}


async def complaints(telegram, **settings):
    findings = await check(Settings(**telegram.settings() | settings))
    assert findings
    assert not any("Secret" in finding.text for finding in findings)
    return [f"{finding.verdict}: {finding.text}" for finding in findings if finding.verdict != "ok"]


@pytest.mark.parametrize("settings", [{}, WEBHOOK])
async def test_a_healthy_bot_is_only_asked_questions(telegram, settings):
    assert await complaints(telegram, **settings) == []
    assert [method for method, _ in telegram.calls] == ["getMe", "getWebhookInfo"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"telegram_token": "1:Secret"}, "problem: Telegram refused the token"),
        ({"telegram_token": "Secret"}, "problem: A Telegram token looks like"),
        (WEBHOOK | {"telegram_webhook_secret": ""}, "problem: A Telegram webhook needs"),
        (WEBHOOK | {"telegram_webhook_secret": "abc"}, "warning: MOODRING_TELEGRAM_WEBHOOK_SECRET is short"),
    ],
)
async def test_bad_settings(telegram, settings, expected):
    [complaint] = await complaints(telegram, **settings)
    assert complaint.startswith(expected)


async def test_no_connection(telegram):
    telegram.drop("getMe")
    [complaint] = await complaints(telegram)
    assert complaint.startswith("problem: Cannot reach Telegram")


async def test_privacy_mode(telegram):
    telegram.me["can_read_all_group_messages"] = False
    [complaint] = await complaints(telegram)
    assert complaint.startswith("warning: Telegram privacy mode is on")
    assert all(part in complaint for part in ("names", "follow-ups", "listen", "chatty"))


async def test_it_says_that_deletions_never_arrive(telegram):
    findings = await check(Settings(**telegram.settings()))
    assert any("Deletions are never reported" in each.text for each in findings)


async def test_someone_elses_webhook(telegram):
    telegram.webhook = {"url": "https://other.example/Secret"}
    [complaint] = await complaints(telegram)
    assert "other.example" in complaint


async def test_a_failing_webhook(telegram):
    telegram.says(7, "hello")
    telegram.webhook, telegram.webhook_error = {"url": WEBHOOK["telegram_webhook_url"]}, "Connection refused"
    [complaint] = await complaints(telegram, **WEBHOOK)
    assert complaint.startswith("problem: Telegram cannot deliver to bot.example (Connection refused)")
