"""Repeats the experiments of Melin, and of Bistritz and Gutman, and prints the tables of docs/papers.md."""

import time

from material import arguments

import papers_digits  # isort: skip
import papers_sentences  # isort: skip


def main():
    args = arguments(__doc__, sentences="only the experiments on sentences", digits="only those on digits")
    if not args.digits:
        papers_sentences.run(args.seed)
    if not args.sentences:
        papers_digits.run(args.work, args.seed)
    print(f"\n{time.process_time() / 60:.1f} minutes of CPU, apart from any training of Arabic bundles")


if __name__ == "__main__":
    main()
