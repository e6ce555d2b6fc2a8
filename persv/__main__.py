"""`python -m persv`, for where the `persv` command is not on the path."""

from persv.cli import main

main(prog_name="persv")
