"""Settings, from the environment and from `.env`. `.env.example` explains each one."""

import ast
import json
import os
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from bot.core import settings_mistakes as mistakes
from bot.core.env_file import pass_on, read_lines, read_variables
from bot.core.errors import SetupError


def _split(value: Any) -> Any:
    return _narrow(value).replace(",", " ").split() if isinstance(value, str) else value


def _narrow(text: str) -> str:
    """A Chinese keyboard types full-width digits and commas."""
    return unicodedata.normalize("NFKC", text)


def _unambiguous(number: str) -> str:
    if re.fullmatch(r"\+?[1-9]\d*[.,]\d{3}", number):
        raise ValueError(
            "is ambiguous, since its point or comma may mark thousands or a fraction. "
            "Write thousands with digits alone, such as 200000"
        )
    if re.fullmatch(r"[1-9]\d{0,2}([ ,.'’])\d{3}(\1\d{3})*", number):
        return re.sub(r"\D", "", number)
    return number


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _web_address(value: str) -> str:
    parts = urlsplit(value)
    if value and (parts.scheme not in ("http", "https", "ws", "wss") or not parts.hostname):
        raise ValueError("should be a full address, such as http://127.0.0.1:8080")
    return value


def _without_login(address: str) -> str:
    """It would take the header that carries the key, and show in error messages."""
    if urlsplit(address).username is not None:
        raise ValueError("cannot hold a user name or password; put the server's key in its API_KEY setting")
    return address


def _numeric(ids: frozenset[str]) -> frozenset[str]:
    if not all(each.removeprefix("-").isdecimal() for each in ids):
        raise ValueError("should be numeric ids separated by commas, not names")
    return ids


def _json_object(value: Any) -> Any:
    """Providers document their fields in Python, so `{'enable_thinking': False}` is read too."""
    if isinstance(value, dict):
        return value
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            if isinstance(fields := parse(value), dict):
                return json.loads(json.dumps(fields, allow_nan=False))
    raise ValueError("""should be a JSON object in single quotes, such as '{"top_k": 40}'""")


JsonObject = Annotated[dict[str, Any], BeforeValidator(_json_object)]
Ids = Annotated[frozenset[str], BeforeValidator(_split), AfterValidator(_numeric)]
Link = Annotated[str, AfterValidator(_web_address)]
Url = Annotated[Link, AfterValidator(lambda address: address.rstrip("/"))]
"""An address to which paths are added."""
ModelUrl = Annotated[Url, AfterValidator(_without_login)]
UNSET = SecretStr("")
UNPREFIXED = ("discord_token", "telegram_token", "openai_base_url", "openai_api_key")


class Settings(BaseModel):
    """Only `load_settings` reads the environment, so `Settings()` is the same on every machine."""

    model_config = ConfigDict(frozen=True, extra="forbid", protected_namespaces=())

    discord_token: SecretStr = UNSET
    discord_api_url: Url = ""
    discord_gateway_url: Url = ""
    discord_shards: str = Field("", pattern=r"^(\d+(-\d+)?/\d+)?$")

    telegram_token: SecretStr = UNSET
    telegram_api_url: Url = ""
    telegram_webhook_url: Url = ""
    telegram_webhook_secret: SecretStr = UNSET
    telegram_webhook_host: str = "127.0.0.1"
    telegram_webhook_port: int = Field(8002, ge=1, le=65535)
    pace_sends: bool = True

    openai_base_url: ModelUrl = ""
    openai_api_key: SecretStr = UNSET
    model: str = ""
    small_model: bool | None = None
    extra_body: JsonObject = {}
    context_tokens: int = Field(4096, ge=2048)
    """Counts only when it is given. The size in use is the model's `Profile.context_tokens`."""
    history_tokens: int = Field(16_000, ge=200)
    polish: Annotated[Literal["auto", "always", "off"], BeforeValidator(_lower)] = "auto"
    stream: bool = True
    vision: bool | None = None
    fallback_base_url: ModelUrl = ""
    fallback_api_key: SecretStr = UNSET
    fallback_model: str = ""
    fallback_extra_body: JsonObject = {}
    embedded_model: str = ""
    turn_seconds: float | None = Field(None, gt=0, le=540)
    reader: Annotated[Literal["llm", "local"], BeforeValidator(_lower)] = "llm"
    """With the embedded model, it counts only when it is given."""
    reader_model: str = ""
    encoder: bool | None = None
    transcription_model: str = ""
    whisper_model: str = "openai/whisper-base"
    speech_model: str = ""
    local_voices: str = "rhasspy/piper-voices"

    data_dir: Annotated[Path, AfterValidator(Path.expanduser)] = Field(
        default_factory=lambda: platformdirs.user_data_path("moodring", appauthor=False)
    )
    database_url: SecretStr = UNSET
    retention_days: int = Field(0, ge=0)

    allowed_servers: Ids = frozenset()
    allowed_users: Ids = frozenset()
    user_messages_per_minute: int = Field(20, ge=0)
    daily_token_limit: int = Field(0, ge=0)
    server_daily_token_limit: int = Field(0, ge=0)

    romance: bool = False
    member_characters: int = Field(0, ge=0, le=20)
    region: Annotated[str, AfterValidator(str.upper)] = ""
    crisis_contact: str = Field("", pattern=r"^((discord|telegram):\d+)?$")
    contact: str = Field("", max_length=200)
    privacy_policy_url: Link = ""

    admin_token: SecretStr = UNSET
    admin_host: str = "127.0.0.1"
    admin_port: int = Field(8001, ge=1, le=65535)
    admin_shows_people: bool = False
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(_lower)] = "info"

    @field_validator("*", mode="before")
    @classmethod
    def _read_number(cls, value: Any, info: ValidationInfo) -> Any:
        kind = cls.model_fields[info.field_name or ""].annotation
        is_number = kind in (int, float, int | None, float | None)
        return _unambiguous(_narrow(value)) if is_number and isinstance(value, str) else value

    @property
    def uses_embedded_model(self) -> bool:
        return not (self.openai_base_url or self.openai_api_key)

    @property
    def given_context_tokens(self) -> int | None:
        return self.context_tokens if "context_tokens" in self.model_fields_set else None

    @property
    def model_timeout(self) -> float:
        """How many seconds one model call may take."""
        return self.turn_seconds or (180 if self.uses_embedded_model else 60)

    @property
    def reads_locally_first(self) -> bool:
        """The chat model then reads only what the local reader is unsure of."""
        return self.uses_embedded_model and "reader" not in self.model_fields_set

    @property
    def uses_encoder(self) -> bool:
        if self.encoder is None:
            return self.uses_embedded_model or self.reader == "local"
        return self.encoder

    @property
    def needs_encoder(self) -> bool:
        """One that the operator did not ask for is done without, if it cannot be had."""
        return bool(self.encoder) or self.reader == "local"

    @property
    def secrets(self) -> list[str]:
        return [value.get_secret_value() for _, value in self if isinstance(value, SecretStr) and value]


def variable_name(field: str) -> str:
    return field.upper() if field in UNPREFIXED else f"MOODRING_{field.upper()}"


def load_settings(environment: Mapping[str, str] = os.environ, env_file: Path = Path(".env")) -> Settings:
    """The environment wins over the file, and an empty value means the default.

    The variables for proxies, certificates and the model hub take effect for the whole process.
    """
    given = read_variables(environment, env_file)
    pass_on(given)
    values: dict[str, Any] = {
        field: value
        for field in Settings.model_fields
        if (value := given.get(variable_name(field), "").strip())
    }
    try:
        settings = Settings(**values)
    except ValidationError as error:
        # The values are left out, since one may be a token on the wrong line.
        problems = (
            f"{variable_name(str(each['loc'][0]))}: {each['msg'].removeprefix('Value error, ')}."
            for each in error.errors()
        )
        raise SetupError(f"{' '.join(problems)} Correct it in .env or the environment.") from None
    if settings.reader == "local" and not settings.uses_encoder:
        raise SetupError("MOODRING_READER=local needs the encoder. Remove MOODRING_ENCODER=false.")
    return settings


def settings_warnings(
    environment: Mapping[str, str] = os.environ, env_file: Path = Path(".env")
) -> list[str]:
    known = [variable_name(field) for field in Settings.model_fields]
    lines, given = read_lines(env_file), read_variables(environment, env_file)
    warnings = (
        *mistakes.unknown_in_file(lines, known),
        *mistakes.unknown_in_environment(environment, given, known),
        *mistakes.contradictions(lines),
        *mistakes.cut_contact(lines),
        *mistakes.bad_proxies(given),
    )
    return list(dict.fromkeys(warnings))
