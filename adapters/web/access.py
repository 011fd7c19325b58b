"""Authentication: the admin token, browser sessions, and a rate limit on guesses."""

import math
import secrets
from dataclasses import dataclass
from typing import TypeVar

from fastapi import HTTPException, Request

from bot.core.clock import HOUR, MINUTE, Clock
from bot.core.errors import SetupError
from bot.core.settings import Settings

MIN_TOKEN_LENGTH = 16
COOKIE = "moodring_session"
SESSION_SECONDS = 12 * HOUR
MAX_SESSIONS = 100
MAX_GUESSES, GUESS_SECONDS = 10, MINUTE
MAX_ADDRESSES = 10_000

Value = TypeVar("Value")


def check_token(settings: Settings) -> None:
    token = settings.admin_token.get_secret_value()
    if len(token) < MIN_TOKEN_LENGTH:
        raise SetupError(
            f"MOODRING_ADMIN_TOKEN is {'too short' if token else 'not set'}: the dashboard needs one of "
            f"{MIN_TOKEN_LENGTH} characters or more. Make one with: "
            'python -c "import secrets; print(secrets.token_urlsafe())"'
        )


def same(given: bytes, expected: str) -> bool:
    return secrets.compare_digest(given, expected.encode())


@dataclass(frozen=True)
class Session:
    id: str
    csrf_token: str
    until: float


class Access:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        check_token(settings)
        self._token = settings.admin_token.get_secret_value()
        self._clock = clock
        self._sessions: dict[str, Session] = {}
        self._wrong_guesses: dict[str, list[float]] = {}

    def try_token(self, request: Request, guess: bytes) -> None:
        """Past the limit the right token is refused too, or guessing would still work."""
        address, now = request.client.host if request.client else "", self._clock()
        wrong = [at for at in self._wrong_guesses.get(address, ()) if abs(now - at) < GUESS_SECONDS]
        if len(wrong) >= MAX_GUESSES:
            wait = math.ceil(wrong[0] + GUESS_SECONDS - now)
            message = f"Too many wrong tokens. Try again in {wait} seconds."
            raise HTTPException(429, message, {"Retry-After": str(wait)})
        if not same(guess, self._token):
            _put_bounded(self._wrong_guesses, address, [*wrong, now], MAX_ADDRESSES)
            raise HTTPException(401, "That is not the admin token.", {"WWW-Authenticate": "Bearer"})

    def sign_in(self) -> Session:
        session = Session(secrets.token_urlsafe(), secrets.token_urlsafe(), self._clock() + SESSION_SECONDS)
        _put_bounded(self._sessions, session.id, session, MAX_SESSIONS)
        return session

    def session_of(self, request: Request) -> Session | None:
        session = self._sessions.get(request.cookies.get(COOKIE, ""))
        return session if session and self._clock() < session.until else None

    def sign_out(self, request: Request) -> None:
        self._sessions.pop(request.cookies.get(COOKIE, ""), None)


def _put_bounded(table: dict[str, Value], key: str, value: Value, limit: int) -> None:
    table[key] = value
    if len(table) > limit:
        del table[next(iter(table))]
