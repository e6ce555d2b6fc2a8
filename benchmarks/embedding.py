"""What CAM++ adds as a third subsystem. Half of the `gsc` speakers are enrolled, and the others are the impostors."""

from material import CONDITIONS, arguments, print_table, trial_folder

import peer  # isort: skip
from persv.engine import Engine
from persv.lab.evaluate import enrol, read_trials, score, summarise


def main():
    args, rows = arguments(__doc__), []
    peer.CamPlusPlus()  # builds the file
    for condition in ("door", "phone"):
        folder = trial_folder(args.work, "gsc", condition, args.seed)
        trials = read_trials(folder)
        speakers = {row["file"]: row["claim"] for row in trials if row["label"] == "target"}
        for name, engine in (("default", Engine()), ("with CAM++", Engine(embedding_model=str(peer.MODEL)))):
            site = dict(list(enrol(engine, folder).items())[::2])
            fair = [
                row
                for row in trials
                if row["claim"] in site
                and (speakers[row["file"]] in site) == (row["label"] == "target")
                and row["label"] != "replay"
            ]
            figures = summarise(score(engine, site, fair, CONDITIONS[condition]))
            rows.append([condition, name, *figures.values()])
    print_table("Percent", ["Condition", "System", *figures], rows)


if __name__ == "__main__":
    main()
