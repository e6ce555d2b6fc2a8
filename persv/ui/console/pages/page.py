"""What the pages have in common."""

from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical

from persv.ui.console.background import Loader
from persv.ui.console.dialogs import Complaint
from persv.ui.console.listing import Listing
from persv.ui.console.session import Session

T = TypeVar("T")


class Page(Vertical, Generic[T]):
    """The page in view is read and shown again after every look at the site. Its class's name is on its tab."""

    ABOUT: ClassVar[str]  # for the help
    ON_A_ROW: ClassVar[tuple[str, ...]] = ()  # the actions that need one under the cursor

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._complaint = Complaint()
        self._loader = Loader(self, self.read, self.show, self._report)
        self.display = False

    def compose(self) -> ComposeResult:
        yield self._complaint
        yield from self.contents()

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def read(self) -> T:
        """In a thread."""
        raise NotImplementedError

    def show(self, found: T) -> None:
        raise NotImplementedError

    @property
    def door_in_hand(self) -> str | None:
        """The door that the operator would most likely mean."""
        return None

    def follow(self) -> None:
        self._loader.request()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        focused = self.screen.focused
        return action not in self.ON_A_ROW or (isinstance(focused, Listing) and bool(focused.items))

    def _report(self, cause: str) -> None:
        self._complaint.say("" if self.session.watch.fault else cause)  # then a banner says it
