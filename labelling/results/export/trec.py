"""TREC judgements and runs. The query is the chosen movie, and the document is the candidate."""

from pathlib import Path

import polars as pl

from labelling.models import Answer
from labelling.results.export.source import Source
from labelling.results.export.tables import Tables
from models_catalog.keys import keys_of
from models_catalog.similarity.builds import load_lists
from models_catalog.similarity.lists import TOP

RELEVANCE = {Answer.SIMILAR.value: 1, Answer.NOT_SIMILAR.value: 0}


def write_qrels(source: Source, tables: Tables, path: Path) -> None:
    """Pairs without a majority stay unjudged."""
    # Readers ignore the second column, the one place in the format that can carry a mark.
    tables.scan("pairs").join(_queries(tables), on="movie_id", maintain_order="left").select(
        _token("movie_id"),
        pl.lit("-".join(source.marks) or "0"),
        _token("candidate_id"),
        pl.col("majority").replace_strict(RELEVANCE, default=None),
    ).drop_nulls().sink_csv(path, separator=" ", include_header=False, quote_style="never")


def write_run(source: Source, tables: Tables, model: str, path: Path) -> None:
    """The model's list for each chosen movie, cut as the study cut it.

    Scores follow the ranks, because readers order by score and would break ties their own way.
    """
    lists = load_lists(source.ranked[source.ranked_models.index(model)])
    tag = "-".join([model, *source.marks])
    rows = [
        (movie, candidate, rank)
        for movie, depth in _queries(tables).collect().iter_rows()
        for rank, (candidate, _) in enumerate(lists.of(movie)[:depth], start=1)
    ]
    run = pl.DataFrame(rows, dict.fromkeys(["movie", "candidate", "rank"], pl.Int64), orient="row")
    named = run.select(_token("movie"), _token("candidate"), "rank")
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for movie, candidate, rank in named.iter_rows():
            file.write(f"{movie} Q0 {candidate} {rank} {TOP + 1 - rank} {tag}\n")


def _token(column: str) -> pl.Expr:
    """The format splits at white space, and has no quoting."""
    return keys_of(pl.col(column)).str.replace_all(r"\s", "%20")


def _queries(tables: Tables) -> pl.LazyFrame:
    """Movies with lists and a majority, and their depths. ranx needs the same in every file."""
    judged = tables.scan("pairs").filter(pl.col("majority").is_in(list(RELEVANCE)))
    counted = tables.scan("labels").filter(~pl.col("excluded"), pl.col("depth") > 0)
    depths = counted.group_by("movie_id").agg(pl.max("depth"))
    return depths.join(judged, on="movie_id", how="semi").sort("movie_id")
