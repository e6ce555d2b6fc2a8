"""Four played calls to a throw-away site. The voices are synthetic; everything else is the real thing."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from persv.access.messages import Ending
from persv.office import Office
from persv.site import Site
from persv.ui.call import play_call
from persv.voices import Voices

CALLS = [  # script, title, and whether the caller should succeed
    ("enrol.yaml", "Alex enrols", True),
    ("admitted.yaml", "Alex calls", True),
    ("stranger.yaml", "A stranger claims to be Alex", False),
    ("replay.yaml", "Someone replays Alex's call", False),
]


def run_demo(write: Callable[[str], None]) -> bool:
    """Write each call's transcript and a summary, and tell whether every call ended as it should."""
    endings: list[Ending] = []
    write("Four telephone calls to a throw-away site. The callers' voices are synthetic.")
    with TemporaryDirectory(prefix="persv-demo-") as folder, Site.create(Path(folder)) as site:
        Office(site, "demo").people.add("alex", "Alex Example", keypad="1001")
        voices = Voices(site)
        for number, (script, title, _) in enumerate(CALLS, start=1):
            write(f"\n{number}. {title}")
            endings.append(play_call(site, voices, Path(__file__).parent / script, write))
    write("\nSummary")
    for (_, title, _), ending in zip(CALLS, endings, strict=True):
        write(f"  {title:<30}{ending}")
    return [ending.succeeded for ending in endings] == [should_succeed for *_, should_succeed in CALLS]
