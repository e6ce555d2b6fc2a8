"""Verdicts, records and advice in words, for the operator. A visitor is told less."""
