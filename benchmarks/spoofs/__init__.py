"""The parts of spoofing.py. Each `report` prints one table of docs/security.md."""
