"""The locked console."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from persv.errors import PersvError
from persv.office import Office, shell_operator, sign_in
from persv.office.operators import PASSWORD_LENGTHS
from persv.site import Site
from persv.ui.console.banners import Banners
from persv.ui.console.fields import Line
from persv.ui.console.forms import Answers, Form, Question
from persv.ui.console.watch import Watch

FIRST = "This site has no operator yet. Choose a name and a password for yourself. You can add others later."
FORGOTTEN = "Forgotten? Ask another operator, or use `persv operators passwd`."


class SignIn(Form):
    CANCEL = "Quit"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "nothing", show=False),
        Binding("ctrl+q", "app.quit", "Quit"),
    ]

    def __init__(self, site: Site, watch: Watch, then: Callable[[str], None], why: str = "") -> None:
        """`then` is given the operator's name. `why` says why the console has locked."""
        self._site, self._site_watch = site, watch
        self._banners = Banners(watch)
        self._first = not watch.seen.operators
        name = Line("name", "Name", note="One word, such as your first name." if self._first else "")
        self._secrets = new_password() if self._first else [Line("password", "Password", note=FORGOTTEN, secret=True)]
        heading, verb = ("Welcome to persv", "Create operator") if self._first else ("Sign in to persv", "Sign in")
        super().__init__(
            Question(heading, verb, FIRST if self._first else why, [name, *self._secrets]), self._try, then
        )

    @property
    def outdated(self) -> bool:
        """Whether the first operator has been made elsewhere."""
        return self._first and bool(self._site_watch.seen.operators) and not self._working

    def compose(self) -> ComposeResult:
        yield self._banners
        yield from super().compose()

    def follow(self) -> None:
        self._banners.follow()

    def action_nothing(self) -> None:
        pass

    def action_close(self) -> None:
        self.app.exit()

    def refused(self, cause: str) -> None:
        super().refused(cause)
        if not self._first:  # a password that is left behind would sign in whoever came next
            self._secrets[0].control.clear()
            self.set_focus(self._secrets[0].control)

    def _try(self, answers: Answers) -> str:
        if self._first:
            with self._site.store.transaction():
                if self._site.store.operators.names():
                    raise PersvError("someone has made the first operator meanwhile")
                Office(self._site, shell_operator()).operators.add(answers["name"], repeated_password(answers))
        return sign_in(self._site, answers["name"], answers["password"])


def new_password() -> list[Line]:
    note = f"At least {PASSWORD_LENGTHS[0]} characters. A few words make a good one."
    return [Line("password", "Password", note=note, secret=True), Line("again", "Again", note=note, secret=True)]


def repeated_password(answers: Answers) -> str:
    if answers["password"] != answers["again"]:
        raise PersvError("the two passwords differ")
    return answers["password"]
