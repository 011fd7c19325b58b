"""Replay: recent stored readings, decided again under today's rules and under proposed ones.

`records` reads the database, `timeline` puts each bond's past in order, `rerun` takes it through the real
rules, and `report` compares two such runs. Nothing is written, and no message is read.
"""
