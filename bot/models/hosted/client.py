"""The OpenAI SDK's client for one server, on our transport. It gives raw responses, and never retries."""

from functools import cache

import httpx2
import openai

from bot.models.hosted.transport import Transport


class Client:
    def __init__(self, url: str, key: str) -> None:
        self._http = openai.DefaultAsyncHttpxClient(
            transport=Transport(httpx2.create_ssl_context()), trust_env=False
        )
        # Given no key, the SDK would send this server the one in the environment.
        sdk = self._sdk = openai.AsyncOpenAI(
            base_url=url, api_key=key or "none", max_retries=0, timeout=None, http_client=self._http
        )
        given = {**sdk.default_headers, **sdk.auth_headers, "Accept-Encoding": "gzip"}
        self._headers = httpx2.Headers(
            {name: value for name, value in given.items() if isinstance(value, str)}
        )
        self._url_of = cache(lambda path: httpx2.URL(f"{url}{path}" if path.startswith("/") else path))

    async def close(self) -> None:
        await self._sdk.close()

    async def get(self, path: str) -> httpx2.Response:
        return await self._sdk.get(path, cast_to=httpx2.Response)

    async def post(self, path: str, content: bytes) -> httpx2.Response:
        """The SDK's own `post` works out the address and headers anew, which costs a tenth of a turn."""
        request = httpx2.Request("POST", self._url_of(path), headers=self._headers, content=content)
        return await self._http.send(request, stream=True)

    async def upload(
        self, path: str, fields: dict[str, str], filename: str, content: bytes
    ) -> httpx2.Response:
        return await self._sdk.post(
            path,
            cast_to=httpx2.Response,
            body=fields,
            files=[("file", (filename, content))],
            options={"headers": {"Content-Type": "multipart/form-data"}},
        )
