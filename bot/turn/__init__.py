"""Running an accepted turn: appraise, decide, compose, send. Start at `runner.py`."""
