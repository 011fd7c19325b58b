"""Which proxy serves an address, and what to say when it fails. Every client asks here.

The variables are read from the process's environment, where `load_settings` puts those of `.env`.
"""

import ipaddress
import os
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from bot.core.errors import SetupError

PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")
# Names are always resolved by the proxy, since a network that needs one often gives false addresses.
_SCHEMES = {"http": "http", "https": "https", "socks": "socks5h", "socks5": "socks5h", "socks5h": "socks5h"}
_PORTS = {"http": 80, "https": 443, "socks5h": 1080}


@dataclass(frozen=True)
class Proxy:
    source: str
    """The variable that named it."""
    scheme: str
    host: str
    port: int
    user: str = field(default="", repr=False)
    password: str = field(default="", repr=False)

    @property
    def is_socks(self) -> bool:
        return self.scheme == "socks5h"

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def url(self) -> str:
        """It holds the password, so it is never shown."""
        login = f"{quote(self.user, safe='')}:{quote(self.password, safe='')}@" if self.user else ""
        return f"{self.scheme}://{login}{self.address}"

    def unreachable(self) -> str:
        return self._says("cannot be reached. Check that it is running")

    def refused_login(self) -> str:
        if self.user:
            return self._says("refused the user name and password. Check them")
        return self._says("asks for a login. Put USER:PASSWORD@ before its host")

    def refused(self, host: str, answer: str) -> str:
        return self._says(
            f"would not connect to {host} ({answer}). Check its rules, or list the host in NO_PROXY"
        )

    def broke_off(self, host: str) -> str:
        other = "socks5" if self.scheme == "http" else "http"
        return self._says(
            f"gave no working connection to {host}. Check that it can reach that host, "
            f"and whether its address should start with {other}://"
        )

    def untrusted(self, host: str) -> str:
        return self._says(
            f"led to a certificate that is not trusted for {host}. "
            "If it inspects traffic, set SSL_CERT_FILE to its authority's certificate"
        )

    def _says(self, what: str) -> str:
        return f"The proxy at {self.address} ({self.source}) {what}."


def proxy_for(url: str) -> Proxy | None:
    """None to go direct. Raises `SetupError` if the proxy that applies is written wrongly."""
    parts = urlsplit(url)
    host = (parts.hostname or "").rstrip(".")
    if _is_loopback(host):
        return None
    import urllib.request

    # With no variable set, these are the system's settings on Windows and macOS.
    given = urllib.request.getproxies()
    scheme = "https" if parts.scheme in ("https", "wss") else "http"
    kind = next((each for each in (scheme, "all") if given.get(each, "").strip()), None)
    if kind is None or _is_exempt(host, parts.port or _PORTS[scheme], given.get("no", "")):
        return None
    if urllib.request.getproxies_environment():
        variable = f"{kind}_proxy"
        return parse_proxy(variable if variable in list(os.environ) else variable.upper(), given[kind])
    return None if urllib.request.proxy_bypass(host) else parse_proxy("the system's settings", given[kind])


def parse_proxy(source: str, value: str) -> Proxy:
    scheme, _, rest = value.strip().partition("://") if "://" in value else ("http", "", value.strip())
    # Split by hand, since people paste passwords that hold `/`, `#` or `@` without escaping them.
    login, _, address = rest.rpartition("@")
    user, _, password = login.partition(":")
    if not (known := _SCHEMES.get(scheme.lower())):
        raise SetupError(
            f"The proxy in {source} is of a kind that is not supported. "
            "Start its address with http://, https:// or socks5://."
        )
    try:
        parts = urlsplit(f"//{address}")
        host, port = parts.hostname or "", parts.port or _PORTS[known]
        host.encode("idna")
    except ValueError:
        host = ""
    if not host or " " in host or parts.path.strip("/"):
        raise SetupError(f"The proxy in {source} is not an address. Write it as http://127.0.0.1:7890.")
    user, password = unquote(user), unquote(password)
    if known == "socks5h" and not all(each.isascii() and len(each) < 256 for each in (user, password)):
        raise SetupError(
            f"The SOCKS user name and password in {source} must be ASCII, and under 256 characters."
        )
    return Proxy(source, known, host, port, user, password)


def proxy_passwords() -> set[str]:
    """As written and as sent, for the log to hide."""
    values = (value for name, value in os.environ.items() if name.upper() in PROXY_VARIABLES)
    written = {value.split("://", 1)[-1].rpartition("@")[0].partition(":")[2] for value in values}
    return written | set(map(unquote, written))


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified  # servers print 0.0.0.0, and people copy it


def _is_exempt(host: str, port: int, no_proxy: str) -> bool:
    for entry in no_proxy.lower().replace(",", " ").replace(";", " ").split():
        name = entry.removesuffix(f":{port}").lstrip("*.").rstrip(".").strip("[]")
        if entry == "*" or host in (name, entry) or host.endswith(f".{name}") or _is_in_network(host, entry):
            return True
    return False


def _is_in_network(host: str, network: str) -> bool:
    try:
        return ipaddress.ip_address(host) in ipaddress.ip_network(network, strict=False)
    except ValueError:
        return False
