from persv.office import Office
from piloting import ASYNC, console

pytestmark = ASYNC

PAGES = {  # words from each page, and its last key hint
    "People": ("Alice Example", "c Codes for all"),
    "Rules": ("No holidays", "h Add holiday"),
    "Doors": ("it moves no lock", "Enter Unlock this door"),
    "Lockouts": ("Nobody is locked out",),
    "Audit": ("signed in", "x Export"),
    "Accuracy": ("Press m", "p Measure for the telephone"),
    "Operators": ("olga (you)", "Del Remove"),
    "Live": ("main ● locked",),
}


async def test_every_page_fits_at_80x24_on_either_database_and_after_a_tiny_window(either_site):
    Office(either_site, "tester").people.add("alice", "Alice Example")
    async with console(either_site) as screen:
        await screen.pilot.resize_terminal(10, 4)
        await screen.pilot.resize_terminal(80, 24)
        for words in PAGES.values():
            await screen.press("right")
            await screen.see(*words, *PAGES, "q Quit")
