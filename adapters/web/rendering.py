"""Templates, which escape everything, and the filters and chart helpers that they share."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from bot.rules.bond import BANDS


def signed(value: float, places: int = 0) -> str:
    return f"{value:+.{places}f}".replace("-", "−") if round(value, places) else "0"


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def _short(count: int) -> str:
    """Narrow enough to stand over a column."""
    return str(count) if count < 1000 else f"{count / 1000:.{1 if count < 9950 else 0}f}k"


def _moment(at: float, layout: str = "%d %b %Y, %H:%M") -> str:
    return datetime.fromtimestamp(at, UTC).strftime(layout)


def across(index: int, count: int) -> float:
    """Positions in the SVG charts are percentages of the drawing."""
    return round(100 * index / (count - 1), 2) if count > 1 else 100


def down(value: float, limit: float) -> float:
    """For a scale from `limit` at the top to its negative at the bottom."""
    return round(50 - 50 * value / limit, 2)


def line(values: Sequence[float], limit: float) -> str:
    """A lone value is drawn flat across the whole width."""
    values = [*values, *values] if len(values) == 1 else values
    return " ".join(
        f"{across(index, len(values))},{down(value, limit)}" for index, value in enumerate(values)
    )


_templates = Environment(
    loader=PackageLoader("adapters.web"),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "signed": signed,
    "duration": _duration,
    "moment": _moment,
    "short": _short,
    "grouped": "{:,}".format,
    "share": lambda part, whole: f"{part / whole if whole else 0:.1%}",
    "words": lambda name: name.replace("_", " "),
}
_templates.globals |= {
    "charts": {"across": across, "down": down, "line": line},
    "BANDS": BANDS,
    "API": "/api/v1/admin",
}


def render(
    request: Request, name: str, *, status: int = 200, headers: Mapping[str, str] | None = None, **values: Any
) -> HTMLResponse:
    csrf_token = getattr(request.state, "csrf_token", "")
    page = _templates.get_template(name).render(path=request.url.path, csrf_token=csrf_token, **values)
    return HTMLResponse(page, status, headers)
