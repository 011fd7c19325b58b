"""The reasons why someone may not get a real reply, as short codes that are safe to store."""

from typing import Literal

ModelFault = Literal[
    "unreachable", "timeout", "key_refused", "out_of_credit", "no_such_model", "provider_limit", "loading",
    "not_started", "server_error", "bad_answer", "rejected", "too_long", "filtered", "unusable",
    "nothing_usable", "slow_reminder", "token_limit", "server_token_limit",
]  # fmt: skip
SendFault = Literal["send_refused", "no_permission", "send_failed", "platform_limit", "token_refused"]
ConnectionFault = Literal["disconnected", "token_refused", "token_in_use", "misconfigured"]
TurnFault = Literal[
    "fallback", "on_and_off", "malformed", "rate_limit", "flood", "crowded", "late", "set_aside", "backlog",
    "not_running",
]  # fmt: skip
FaultCode = Literal[ModelFault, SendFault, ConnectionFault, TurnFault]
