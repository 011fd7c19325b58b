"""The HTTP client for one OpenAI-compatible server. It gives raw responses, and never retries.

OpenAI's SDK would add only a few headers to this, for a second of start-up and 20 MiB.
"""

import os
from functools import cache

import httpx2

from bot.models.hosted.transport import Transport

_HEADER_VARIABLES = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}


class Client:
    def __init__(self, url: str, key: str) -> None:
        self._http = httpx2.AsyncClient(
            transport=Transport(httpx2.create_ssl_context()),
            follow_redirects=True,
            timeout=None,
            trust_env=False,
        )
        self._headers = _headers(key)
        self._json_headers = httpx2.Headers(self._headers)
        self._json_headers.setdefault("Content-Type", "application/json")
        self._url_of = cache(lambda path: httpx2.URL(f"{url}{path}"))

    async def close(self) -> None:
        await self._http.aclose()

    async def get(self, path: str) -> httpx2.Response:
        return await self._http.get(self._url_of(path), headers=self._headers)

    async def post(self, path: str, content: bytes) -> httpx2.Response:
        """The response is still to be read, since it may be a stream."""
        request = httpx2.Request("POST", self._url_of(path), headers=self._json_headers, content=content)
        return await self._http.send(request, stream=True)

    async def upload(
        self, path: str, fields: dict[str, str], filename: str, content: bytes
    ) -> httpx2.Response:
        files = {"file": (filename, content)}
        return await self._http.post(self._url_of(path), headers=self._headers, data=fields, files=files)


def _headers(key: str) -> httpx2.Headers:
    """With those that OpenAI's own tools take from the environment."""
    headers = httpx2.Headers(
        {
            "Accept": "application/json",
            "Accept-Encoding": "gzip",
            "Authorization": f"Bearer {key or 'none'}",
            "User-Agent": "Moodring",
        }
    )
    headers.update({name: os.environ[each] for name, each in _HEADER_VARIABLES.items() if each in os.environ})
    for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n"):
        name, colon, value = line.partition(":")
        if colon:
            headers[name.strip()] = value.strip()
    return headers
