"""Which proxy an address gets. Nothing here connects."""

import logging
import urllib.request

import pytest

from bot.app.logs import RedactingFormatter
from bot.core.errors import SetupError
from bot.core.proxies import parse_proxy, proxy_for, proxy_passwords


@pytest.mark.parametrize(
    ("names", "url", "used"),
    [
        ("HTTP_PROXY HTTPS_PROXY ALL_PROXY", "https://a.test", "HTTPS_PROXY"),
        ("HTTP_PROXY HTTPS_PROXY ALL_PROXY", "wss://a.test", "HTTPS_PROXY"),
        ("HTTP_PROXY HTTPS_PROXY ALL_PROXY", "ws://a.test", "HTTP_PROXY"),
        ("HTTP_PROXY all_proxy", "https://a.test", "all_proxy"),
        ("HTTP_PROXY", "https://a.test", None),
    ],
)
def test_the_scheme_chooses_the_variable(monkeypatch, names, url, used):
    for name in names.split():
        monkeypatch.setenv(name, "proxy.test:3128")
    assert getattr(proxy_for(url), "source", None) == used


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "127.8.9.1", "LocalHost.", "a.localhost", "[::1]", "[::ffff:127.0.0.1]", "0.0.0.0"]
)
def test_loopback_is_direct_whatever_is_set(monkeypatch, host):
    monkeypatch.setenv("ALL_PROXY", "nonsense://")
    assert proxy_for(f"http://{host}:11434/v1") is None


@pytest.mark.parametrize(
    ("no_proxy", "direct", "proxied"),
    [
        ("b.test, A.test", "api.a.test", "aa.test"),
        (".a.test", "a.test", "a.test.b.test"),
        ("b.test;*.a.test", "api.a.test", "c.test"),
        ("a.test:8080", "a.test:8080", "a.test:8081"),
        ("192.0.2.0/25", "192.0.2.7", "192.0.2.200"),
        ("2001:db8::80", "[2001:db8::80]", "[2001:db8::2]"),
        ("[2001:db8::1]:8080", "[2001:db8::1]:8080", "[2001:db8::1]"),
    ],
)
def test_no_proxy_is_honoured(monkeypatch, no_proxy, direct, proxied):
    monkeypatch.setenv("ALL_PROXY", "socks://proxy.test")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert (proxy_for(f"http://{direct}"), proxy_for(f"http://{proxied}").host) == (None, "proxy.test")
    monkeypatch.setenv("NO_PROXY", "*")
    assert proxy_for(f"http://{proxied}") is None


def test_with_no_variable_the_systems_settings_apply(monkeypatch):
    monkeypatch.setattr(urllib.request, "getproxies", lambda: {"https": "http://proxy.test:8080"})
    monkeypatch.setattr(urllib.request, "proxy_bypass", lambda host: host == "near.test")
    assert (proxy_for("https://far.test").port, proxy_for("https://near.test")) == (8080, None)


@pytest.mark.parametrize(
    ("value", "url"),
    [
        (" 127.0.0.1:7890 ", "http://127.0.0.1:7890"),
        ("SOCKS://[::1]/", "socks5h://[::1]:1080"),
        ("http://ann:p@ss/w#rd@proxy.test:3128/", "http://ann:p%40ss%2Fw%23rd@proxy.test:3128"),
        ("socks5://ann:p%40ss@proxy.test:9", "socks5h://ann:p%40ss@proxy.test:9"),
    ],
)
def test_an_address_is_read_as_people_write_it(value, url):
    assert parse_proxy("ALL_PROXY", value).url == url


@pytest.mark.parametrize(
    "value",
    [
        "socks4://a:hunter2@b",
        "http://a:hunter2",
        "http://a:hunter2@",
        "http://a:hunter2@b:99999",
        "http://a:hunter2@b/proxy.pac",
        "http://a:hunter2@[::1",
        "socks5://a:hunter2密@b",
    ],
)
def test_a_bad_address_is_named_but_never_quoted(value):
    with pytest.raises(SetupError, match="ALL_PROXY") as caught:
        parse_proxy("ALL_PROXY", value)
    assert "hunter2" not in str(caught.value)


def test_the_log_hides_a_proxys_password(monkeypatch):
    monkeypatch.setenv("https_proxy", "http://ann:hunter%402@proxy.test")
    record = logging.makeLogRecord({"msg": "hunter%402 or hunter@2"})
    assert RedactingFormatter(proxy_passwords()).format(record) == "[secret] or [secret]"
