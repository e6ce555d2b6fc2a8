import re
from html.parser import HTMLParser
from itertools import product
from statistics import NormalDist
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from persv.lab.evaluate import Result
from persv.lab.report import report
from persv.lab.report.charts import det_chart
from persv.models.error_rates import Ranking
from persv.verdict import Reason, Verdict

pytestmark = pytest.mark.filterwarnings("error")

SETUP = {"System": "default", "Channel": "door"}
THRESHOLD = 3.0


class Page(HTMLParser):
    def __init__(self, results, title="trials", log_ratios=True):
        super().__init__()
        self.tags, self.attributes, self._words = set(), set(), []
        self.html = report(results, title, SETUP, log_ratios)
        self.feed(self.html)
        self.text = " ".join(" ".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self._words.append(data)


def trial(speaker, claim, score, label=None):
    label = ("target" if speaker == claim else "impostor") if label is None else label
    if score is None:
        return Result(claim, "a.wav", "12345", label, Verdict(Reason.SILENT), speaker)
    reason = Reason.MATCH if score > THRESHOLD else Reason.OTHER_VOICE
    verdict = Verdict(reason, score, THRESHOLD, {"hmm": score / 2, "gmm": -score})
    return Result(claim, "a.wav", "12345", label, verdict, speaker)


def site(people, impostor=lambda speaker, claim: -5.0):
    return [trial(a, b, 9.0 if a == b else impostor(a, b)) for a, b in product(map(str, range(people)), repeat=2)]


def test_figures_on_a_case_worked_by_hand():
    results = [trial("ann", "ann", 9.0), trial("ann", "ann", 5.0), trial("bo", "bo", 2.0), trial("bo", "bo", 8.0)]
    results += [trial("ann", "bo", 4.0), trial("ann", "bo", 0.0), trial("bo", "ann", -2.0), trial("bo", "ann", -9.0)]
    text = Page(results).text
    assert "right digits 25% 1 of 4" in text.replace("25.0%", "25%")
    assert "Equal error rate 25.0% 25.0% 75.0%" in text  # of the fusion, and of parts that agree and disagree with it
    assert "Minimum DCF 0.250 0.250 1.000" in text
    assert "Minimum Cllr 0.250 0.250 1.000 Cllr 0.897 not likelihood ratios" in text
    assert "needs 1,000 impostor trials" in text
    assert "Lowest bo 1 of 2 5.00 2.00 ann 0 of 2 7.00 5.00" in text
    assert "Highest ann as bo 1 of 2 2.00 4.00 bo as ann 0 of 2" in text


def test_scores_that_are_not_likelihood_ratios_get_no_cllr():
    assert "1.000 Cllr not likelihood ratios" in Page(site(2), log_ratios=False).text


@pytest.mark.parametrize(
    ("results", "standing"),
    [
        (site(56), "met"),
        (site(6) * 110, "unproven"),  # as many trials, from few people
        (site(6, lambda speaker, claim: 5.0 * ((speaker, claim) == ("1", "2"))), "doubtful"),
        (site(6, lambda speaker, claim: 5.0), "missed"),
        (site(6), "few"),
        (site(1), "untested"),
    ],
)
def test_the_headline_claims_no_more_than_the_trials_show(results, standing):
    assert f'class="card standing {standing}"' in Page(results).html


def test_names_stay_text_and_the_page_fetches_nothing():
    names = "<script>alert(1)</script>", '"><img src=x>{{ 7 * 7 }}', "Zoë & \N{RIGHT-TO-LEFT OVERRIDE}"
    page = Page([trial(a, b, 1.0) for a, b in product(names, repeat=2)], title=f"</title>{names[0]}\udcff")
    assert all(name in page.text for name in (*names[:2], "Zoë & \\u202e"))
    assert not page.tags & {"script", "img", "link", "iframe"}
    assert not page.attributes & {"src", "href", "xlink:href"}
    assert not re.search(rb"url\(|@import", page.html.encode())


@settings(max_examples=40)
@given(
    st.lists(
        st.builds(
            trial,
            st.sampled_from(["", *"abcde"]),
            st.sampled_from("abcde"),
            st.none() | st.sampled_from([THRESHOLD, -1e3, 0.0, 7.5]),
            st.sampled_from(["target", "impostor", "replay", ""]),
        ),
        max_size=7,
    )
)
def test_any_small_list_of_trials_has_a_whole_report(results):
    page = Page(results)
    assert f"Trials: {len(results)} " in page.text
    assert not re.search(r"\b(nan|inf)\b", page.html)
    for chart in re.findall(r"<svg xmlns.*?</svg>\s*(?=<figcaption)", page.html, re.DOTALL):
        ElementTree.fromstring(chart)


def test_normal_scores_make_a_straight_det_curve_where_the_axes_say():
    rng = np.random.default_rng(0)
    drawing = det_chart({"normal": Ranking.of(rng.normal(3, 1, 200_000), rng.normal(0, 1, 200_000))})
    assert len(drawing) < 60_000
    chart = ElementTree.fromstring(drawing)
    labels = [text for text in chart.findall(".//{*}text") if re.fullmatch(r"[\d.]+", text.text)]

    def deviates(places, anchor, axis, baseline):
        ticks = [label for label in labels if label.get("text-anchor") == anchor]
        known = [NormalDist().inv_cdf(float(tick.text) / 100) for tick in ticks]
        return np.polyval(np.polyfit([float(tick.get(axis)) - baseline for tick in ticks], known, 1), places)

    x, y = np.array([p.split(",") for p in chart.find(".//*[@class='curve']").get("points").split()], float).T
    accepts, rejects = deviates(x, "middle", "x", 0), deviates(y, "end", "y", 4)
    inside = (accepts > -2.8) & (rejects > -2.8)
    assert inside.sum() > 100
    assert (accepts + rejects)[inside] == pytest.approx(-3, abs=0.06)
