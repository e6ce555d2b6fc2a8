"""The telephone server. Each kind of line has an exchange, a process that does its I/O; dialogues run in the server."""
