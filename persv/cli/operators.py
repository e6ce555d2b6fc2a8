"""Commands for the people who run a site."""

import click

from persv.cli.inputs import new_secret
from persv.cli.output import print_list, say
from persv.cli.site import json_option, open_office, open_site

NEW_PASSWORD = "PERSV_NEW_PASSWORD"


@click.group()
def operators() -> None:
    """Say who may sign in to the console.

    A new password is asked for in a terminal. Otherwise it is $PERSV_NEW_PASSWORD, or a line of standard input.
    """


@operators.command()
@click.argument("name")
def add(name: str) -> None:
    """Add an operator."""
    open_office().operators.add(name, new_secret("password", NEW_PASSWORD))
    say(f"Added the operator {name}.")


@operators.command()
@click.argument("name")
def passwd(name: str) -> None:
    """Set an operator's password, which also ends their lockout."""
    open_office().operators.set_password(name, new_secret("password", NEW_PASSWORD))
    say(f"Changed the password of {name}.")


@operators.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove an operator, unless they are the last."""
    open_office().operators.remove(name)
    say(f"Removed the operator {name}.")


@operators.command("list")
@json_option
def list_operators(as_json: bool) -> None:
    """List the operators."""
    names, nobody = open_site().store.operators.names(), "Nobody yet. Add someone with `persv operators add`."
    print_list(names, as_json, lambda name: {"name": name}, "OPERATOR", lambda name: [name], nobody)
