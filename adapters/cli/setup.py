"""`moodring setup`: ask for a bot token and a model, try each at once, and save them in `.env`."""

import os
import re
import signal
import stat
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from adapters.cli import doctor, model_doctor
from adapters.cli.env_editor import EnvEditor
from adapters.cli.questions import ask
from adapters.cli.running import StoppedError, run, start
from adapters.platform import Finding
from bot.app.logs import MIN_SECRET_LENGTH
from bot.core.env_file import read_variables
from bot.core.errors import SetupError
from bot.core.settings import Settings, settings_warnings
from bot.models.opening import OPENAI_URL
from bot.models.packages import require_chat_runtime

DISCORD, TELEGRAM = "DISCORD_TOKEN", "TELEGRAM_TOKEN"
URL, KEY, MODEL, READER = "OPENAI_BASE_URL", "OPENAI_API_KEY", "MOODRING_MODEL", "MOODRING_READER_MODEL"
PLATFORMS = {DISCORD: ("Discord", doctor.check_discord), TELEGRAM: ("Telegram", doctor.check_telegram)}
NOTHING_SET = dict.fromkeys((DISCORD, TELEGRAM, URL, KEY, MODEL, "MOODRING_READER"), "")
"""Each check sees only its own answers, so a mistake in the others cannot fail it. Trying the local
reader would download the encoder."""
SERVERS = {
    "openai": OPENAI_URL,
    "gemini": "https://generativelanguage.googleapis.com/v1beta/openai",
    "anthropic": "https://api.anthropic.com/v1",
    "deepseek": "https://api.deepseek.com/v1",
    "openrouter": "https://openrouter.ai/api/v1",
    "ollama": "http://127.0.0.1:11434/v1",
    "lmstudio": "http://127.0.0.1:1234/v1",
}
EMBEDDED, SAVE, SKIP, NONE = "embedded", "save", "skip", "none"
RUNTIME_SECONDS = 60

ABOUT_TOKENS = """
1. The bot's token
   Discord: https://discord.com/developers/applications, then New Application, Bot, Reset Token.
   Telegram: send /newbot to https://t.me/BotFather"""
ABOUT_MODELS = f"""
2. The model
   {EMBEDDED}: a small, slow one on this machine. No key; up to 6.7 GB to download when first used.
   Or a server: {", ".join(SERVERS)},
   or any OpenAI-compatible address, such as http://127.0.0.1:8080/v1"""

_TELEGRAM_TOKEN = re.compile(r"(?:bot)?(\d+:.*)")
_PASSWORD = re.compile(r"(?<=//)[^/]*@")


class Setup:
    """Each step saves its own answers, so stopping halfway loses nothing that has passed its check."""

    def __init__(self, path: Path) -> None:
        self._file = EnvEditor(path)
        self._links: dict[str, list[str]] = {}
        """For each token that works, the findings that say how to reach the bot."""
        self._is_model_ready = False

    def run(self) -> bool:
        """True when a token and a model have both passed their checks."""
        # What would stop it later is reported before anything is typed.
        self._file.check_usable()
        _settings_with({})
        print(f"Your answers go into {self._file.path}. Tokens and keys do not show as you type.")
        try:
            self._choose_token()
            self._choose_model()
        except EOFError:
            print(f"\nThe input ended. Whatever was saved above is in {self._file.path}.")
            return False
        except (KeyboardInterrupt, StoppedError):
            print(f"\nStopped. Whatever was saved above is in {self._file.path}.")
            raise StoppedError from None
        return self._finish()

    def _choose_token(self) -> None:
        print(ABOUT_TOKENS)
        tokens = self._current(DISCORD, TELEGRAM)
        names = " and ".join(PLATFORMS[name][0] for name in tokens)
        hint = f"Enter keeps what is set for {names}" if tokens else "Enter skips this"
        answer = ask(f"Paste either token ({hint})", is_secret=True)
        given = _token_in(answer)
        untried = tokens | given
        while failed := {
            name: token for name, token in untried.items() if not self._try_token(name, token, given)
        }:
            hint = f"`{SAVE}` keeps it anyway, and Enter skips this" if given else "Enter skips this"
            answer = ask(f"Paste a token again ({hint})", is_secret=True)
            if answer.lower() == SAVE:
                self._save({name: token for name, token in given.items() if name in failed})
            untried = given = _token_in(answer)

    def _try_token(self, name: str, token: str, given: Mapping[str, str]) -> bool:
        platform, check = PLATFORMS[name]
        print(f"Asking {platform}…", flush=True)
        findings = _check(check, {name: token})
        # A problem beside a good finding is with the bot's settings on the platform, not with its token.
        if not (accepted := [finding.text for finding in findings if finding.verdict == "ok"]):
            return False
        self._links[name] = [text for text in accepted if "https://" in text]
        if name in given:
            self._save({name: token})
        return True

    def _choose_model(self) -> None:
        print(ABOUT_MODELS)
        answers = current = dict.fromkeys((URL, KEY, MODEL), "") | self._current(URL, KEY, MODEL)
        hint, tried = "", None
        while (choice := ask(f"Model server [{_label(answers)}]{hint}")).lower() != SKIP:
            if choice.lower() == SAVE and tried:
                self._save(tried)
                return
            url = _address_in(choice) if choice else _address_of(answers)
            if url is None:
                print(
                    "That is neither a name from the list nor an address that starts with http:// or https://"
                )
                continue
            if url:
                tried = answers = self._try_server(url, answers if url == _address_of(answers) else current)
            else:
                answers = dict.fromkeys((URL, KEY, MODEL), "")
                tried = answers | {READER: ""}
                self._is_model_ready = _report([_check_embedded()])
            if self._is_model_ready:
                self._save(tried)
                return
            hint = f" (`{SAVE}` keeps those answers anyway, and `{SKIP}` changes nothing)"

    def _try_server(self, url: str, earlier: Mapping[str, str]) -> dict[str, str]:
        # A key is never offered to a server other than the one that it was given for.
        key, model = (earlier[KEY], earlier[MODEL]) if url == _address_of(earlier) else ("", "")
        hint = f"Enter keeps the one given, and `{NONE}` removes it" if key else "Enter if it needs none"
        key = _or_none(ask(f"API key ({hint})", is_secret=True) or key)
        question = f"Model name [{model}]" if model else "Model name (Enter asks the server)"
        answers = {URL: url, KEY: key, MODEL: _or_none(ask(question) or model)}
        while True:
            print("Trying the model…", flush=True)
            findings = _check(model_doctor.check, answers)
            self._is_model_ready = not (
                problems := [each.text for each in findings if each.verdict == "problem"]
            )
            wants_name = not answers[MODEL] and any(MODEL in text for text in problems)
            if not (wants_name and (model := ask("Model name (Enter goes back)"))):
                return answers
            answers[MODEL] = model

    def _current(self, *names: str) -> dict[str, str]:
        """What `serve` would use now."""
        given = read_variables(os.environ, self._file.path)
        return {name: value for name in names if (value := given.get(name, "").strip())}

    def _save(self, answers: Mapping[str, str]) -> None:
        saved = self._file.values()
        # A secret that is kept in the environment is not copied to the disk.
        changes = {
            name: value
            for name, value in answers.items()
            if value != saved.get(name, "") and not (value and name == KEY and value == os.environ.get(name))
        }
        if changes:
            was_shared = self._is_shared_with_a_group()
            self._file.update(changes)
            print(f"Saved in {self._file.path}")
            if was_shared:
                advice = "If a service reads it through its group, run `chmod g+r` on it."
                _report([Finding("warning", f"Now only its owner can read that file. {advice}")])
        for name, value in answers.items():
            if os.environ.get(name, value).strip() != value:
                text = f"{name} is also set in the environment, which overrides .env. Unset it there."
                _report([Finding("warning", text)])

    def _is_shared_with_a_group(self) -> bool:
        if sys.platform == "win32" or not self._file.path.exists():
            return False
        return self._file.path.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH) == stat.S_IRGRP

    def _finish(self) -> bool:
        print()
        _report([Finding("warning", text) for text in settings_warnings()])
        for lines in self._links.values():
            print(*lines, sep="\n")
        program = "./run" if Path("run").is_file() and Path("pyproject.toml").is_file() else "moodring"
        if not self._is_model_ready:
            print(f"No model has passed its check. Run `{program} setup` again, or `{program} doctor`.")
        elif not self._links:
            print(f"No token has passed its check. Talk here with `{program} chat`, or run setup again.")
        else:
            print(f"Start the bot with `{program} serve`. To add the other platform, run setup again.")
        return self._is_model_ready and bool(self._links or not self._current(DISCORD, TELEGRAM))


def _settings_with(answers: Mapping[str, str]) -> Settings:
    return start(as_service=False, warn=False, **{**NOTHING_SET, **answers})


def _check(check: doctor.Check, answers: Mapping[str, str]) -> list[Finding]:
    try:
        findings = run(doctor.findings_of(check, _settings_with(answers)))
    except SetupError as error:
        findings = [Finding("problem", str(error))]
    finally:  # uvloop leaves its handlers behind, and Ctrl-C would do nothing at the next question
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
    for name in (DISCORD, TELEGRAM, KEY):
        if len(secret := answers.get(name, "")) >= MIN_SECRET_LENGTH:
            findings = [Finding(each.verdict, each.text.replace(secret, "[secret]")) for each in findings]
    _report(findings)
    return findings


def _check_embedded() -> Finding:
    """Only its runtime is tried, in a process of its own, since the wrong processor makes it crash."""
    try:
        require_chat_runtime()
        command = [sys.executable, "-P", "-c", "import xllamacpp"]
        subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=RUNTIME_SECONDS, check=True
        )
    except SetupError as error:
        return Finding("problem", str(error))
    except subprocess.SubprocessError:
        return Finding("problem", "xllamacpp does not load. It needs libgomp1 on Linux, and AVX2 on x86.")
    return Finding(
        "ok", "The embedded model's runtime loads. `serve` or `chat` downloads the model if need be."
    )


def _report(findings: list[Finding]) -> bool:
    for finding in findings:
        doctor.show(finding)
    return all(finding.verdict != "problem" for finding in findings)


def _token_in(answer: str) -> dict[str, str]:
    """Only Telegram's tokens hold a colon."""
    if answer.lower() in ("", SAVE, SKIP):
        return {}
    if ":" in answer:
        return {TELEGRAM: match[1] if (match := _TELEGRAM_TOKEN.fullmatch(answer)) else answer}
    return {DISCORD: answer.removeprefix("Bot ")}


def _address_in(choice: str) -> str | None:
    """Empty for the embedded model, and None for an answer that makes no sense."""
    if (name := choice.lower().replace(" ", "")) in (EMBEDDED, *SERVERS):
        return SERVERS.get(name, "")
    try:
        parts = urlsplit(choice)
    except ValueError:
        return None
    is_address = parts.scheme in ("http", "https") and parts.hostname
    return choice.rstrip("/").removesuffix("/chat/completions") if is_address else None


def _address_of(answers: Mapping[str, str]) -> str:
    return answers[URL].rstrip("/") or (SERVERS["openai"] if answers[KEY] else "")


def _label(answers: Mapping[str, str]) -> str:
    url = _address_of(answers)
    names = {address: name for name, address in SERVERS.items()} | {"": EMBEDDED}
    if url in names:
        return names[url]
    # What is no address may be a key on the wrong line.
    return _PASSWORD.sub("…@", url).partition("?")[0] if _address_in(url) else "not an address"


def _or_none(answer: str) -> str:
    return "" if answer.lower() == NONE else answer
