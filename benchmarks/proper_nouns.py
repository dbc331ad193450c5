"""How well do proper nouns leave the plots? Compares our rule with dslim/bert-base-NER.

    pip install torch transformers
    python -m benchmarks.proper_nouns metadata.csv

Prints the table of docs/models.md. The rule was tuned on the first 300 plots of the shuffle.
"""

import argparse
import csv
import random
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from models_catalog.similarity.words import ProperNouns, sentences, split_words, word_term

REFERENCE = "dslim/bert-base-NER"
TUNING_PLOTS = 300


def terms(words: Iterable[str]) -> Counter[str]:
    """What TF-IDF would count of these words, which leaves out stop words."""
    return Counter(filter(None, map(word_term, words)))


def tagged_names(plots: list[str]) -> list[Counter[str]]:
    from transformers import pipeline

    tag = pipeline("ner", REFERENCE, aggregation_strategy="first")
    return [
        terms(word for name in tag(plot) for word in split_words(plot[name["start"] : name["end"]]))
        for plot in plots
    ]


def table_row(
    label: str, keep: Callable[[str], list[str]], plots: list[str], names: list[Counter[str]]
) -> str:
    removed = [terms(split_words(plot)) - terms(keep(plot)) for plot in plots]
    both = sum((ours & theirs).total() for ours, theirs in zip(removed, names, strict=True))
    precision, recall = (both / sum(map(Counter.total, side)) for side in (removed, names))
    return f"| {label} | {precision:.1%} | {recall:.1%} |"


def without_capitals(plot: str, spared: int) -> list[str]:
    return [
        word
        for words in sentences(plot)
        for place, word in enumerate(words)
        if place < spared or not word[0].isupper()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("metadata", type=Path, help="a CSV file with a plot column")
    parser.add_argument("--plots", type=int, default=300)
    arguments = parser.parse_args()
    with arguments.metadata.open(encoding="utf-8", newline="") as file:
        everything = [row["plot"] for row in csv.DictReader(file) if row["plot"]]
    random.Random(0).shuffle(everything)
    plots = everything[TUNING_PLOTS : TUNING_PLOTS + arguments.plots]
    names = tagged_names(plots)
    methods: dict[str, Callable[[str], list[str]]] = {
        f"Our rule, having seen {len(everything):,} plots": ProperNouns(everything).remove,
        f"Our rule, having seen only these {len(plots):,}": ProperNouns(plots).remove,
        "Remove every capitalised word": lambda plot: without_capitals(plot, 0),
        "The same, sparing each sentence's first": lambda plot: without_capitals(plot, 1),
    }
    print(f"{REFERENCE} tags {sum(map(Counter.total, names)):,} words in {len(plots):,} plots.\n")
    print("| Method | Precision | Recall |\n|---|---|---|")
    for label, keep in methods.items():
        print(table_row(label, keep, plots, names))


if __name__ == "__main__":
    main()
