"""In a story, `(OOC: …)` is real talk. This parts it from the fiction."""

import re

_ASIDE = re.compile(r"\(\s*OOC\s*:(.*?)(?:\)|\Z)", re.IGNORECASE | re.DOTALL)


def split_asides(text: str) -> tuple[str, str]:
    """The fiction, and what is said out of character. Either may be empty."""
    return _ASIDE.sub("", text).strip(), " ".join(each.strip() for each in _ASIDE.findall(text))
