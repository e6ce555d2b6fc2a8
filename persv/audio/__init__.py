"""Samples in and out. Inside persv, audio is mono float32 in [-1, 1] at `RATE`."""

RATE = 8000
