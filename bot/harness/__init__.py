"""The life of a turn: accept, appraise, decide, compose, send."""
