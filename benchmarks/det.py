"""Draws docs/det.svg: the default system beside `per` and CAM++, on the English door trials of accuracy.py."""

from pathlib import Path

from accuracy import ENGLISH, PARTS, Tally, report, run
from material import CONDITIONS, arguments, trial_folder

from persv.lab.report.charts import det_chart
from persv.models.error_rates import Ranking

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "det.svg"
CURVES = {"default": "persv", "CAM++": "CAM++", "per": "per, the 2006 recipe"}


def main():
    args, tally, parts = arguments(__doc__), Tally(), {name: PARTS[name] for name in ("default", "per")}
    for name in ENGLISH:
        run(tally, trial_folder(args.work, name, "door", args.seed), CONDITIONS["door"], None, parts)
    report({("English", "door"): tally}, parts)
    rankings = {label: Ranking.of(*tally.split(system)) for system, label in CURVES.items()}
    PICTURE.write_text(det_chart(rankings, title="English digits at a simulated door"), encoding="utf-8")


if __name__ == "__main__":
    main()
