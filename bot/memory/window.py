"""Which of a conversation's latest lines are in view."""

from collections.abc import Sequence

from bot.models.tokens import MESSAGE_TOKENS, count_tokens
from storage.engines.statement import Row

JUMPS = (20, 8, 2)


def in_view(
    rows: Sequence[Row], tokens: int, line_tokens: int, label_tokens: int = 0, *, has_moved: bool = False
) -> list[Row]:
    """The latest rows that fit, oldest first. The start moves in jumps, to keep the prefix cache.

    With `has_moved`, earlier rows are already gone, so it jumps even if all of these fit.
    """
    fitting = 0
    for row in reversed(rows):
        if (
            tokens := tokens - min(count_tokens(row["text"]), line_tokens) - label_tokens - MESSAGE_TOKENS
        ) < 0:
            break
        fitting += 1
    if fitting == len(rows) and not has_moved:
        return list(rows)
    jump = next((jump for jump in JUMPS if fitting >= 3 * jump), 1)
    start = -(-rows[-max(fitting, 1)]["position"] // jump) * jump
    return [row for row in rows if row["position"] >= start]
