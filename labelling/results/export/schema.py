"""The exported tables' columns. The files, the data card and the Croissant metadata follow this.

Descriptions are templates, which `describe` fills in with the catalogue's words.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from models_catalog.models import Catalogue
from models_catalog.wording import Noun

Type = Literal["text", "integer", "number", "boolean", "time"]


class Field(NamedTuple):
    name: str
    type: Type
    about: str


class Table(NamedTuple):
    about: str
    fields: list[Field]
    # Whether it has a column for each ranked model.
    ranked: bool = False


PARTICIPANT = Field("participant", "text", "The username; `imported:` and a pseudonym if imported")
MOVIE = Field("movie_id", "integer", "The chosen {noun}'s {id}")
CANDIDATE = Field("candidate_id", "integer", "The candidate's {id}")
MODELS = Field(
    "models", "text", "The models that proposed the pair, joined by vertical bars; empty if none"
)
ORIGIN = Field("origin", "text", "`account`, `imported` or `simulated`")
EXCLUDED = Field("excluded", "boolean", "The experimenter keeps this participant out of the scores")
REASON = Field("exclusion_reason", "text", "The same in fixed words")
# Text in an owner's catalogue, which has no ids from elsewhere.
ID_COLUMNS, LINKS = [MOVIE.name, CANDIDATE.name], ["imdb_id", "tmdb_id"]
MOVIELENS_WORDS = {
    "id": "MovieLens id",
    "ids": "MovieLens, IMDb and TMDb ids",
    "source": "MovieLens",
    "popularity": "How many ratings the catalogue has for it",
}
OWN_WORDS = {
    "id": "id, as its owner wrote it",
    "ids": "id and title",
    "source": "the catalogue",
    "popularity": "Its popularity in the catalogue; 0 if unknown",
}
MARKS = [
    Field("simulated", "boolean", "The study is simulated: no person gave its answers"),
    Field("sample_data", "boolean", "The models rest on the bundled sample's simulated ratings"),
]

TABLES = {
    "labels": Table(
        "One row per answer, those that do not count too. Attention cards are left out.",
        [
            PARTICIPANT,
            MOVIE,
            CANDIDATE,
            Field("answer", "text", "`similar`, `not_similar` or `skip`"),
            MODELS,
            Field("excluded", "boolean", "The answer is in no score; `status` says why"),
            Field("exclusion_reason", "text", "The same in fixed words"),
            ORIGIN,
            Field("task_id", "integer", "The same for one participant's answers on one {noun}"),
            Field("position", "integer", "The card's place in its deck, from 1; empty if imported"),
            Field("answered_at", "time", "When the answer was last changed; empty if imported"),
            Field("task_started_at", "time", "When the cards were dealt; empty if imported"),
            Field("task_finished", "boolean", "Every card was answered; empty if imported"),
            Field("chosen_via", "text", "`popular`, `random`, `search`, `offer` or empty"),
            Field("view", "text", "`compact`, or `full` for all details; empty if imported"),
            Field("depth", "integer", "The length to which the {noun}'s lists were cut"),
            Field(
                "status",
                "text",
                "`counted`, `excluded`, `too_fast`, `inattentive`, `late` or `repeat`",
            ),
            Field(
                "sampling",
                "text",
                "`dealt`, declared `uniform`, or `unknown`",
            ),
            Field("chance", "number", "The pair's chance of being dealt; empty if not on record"),
            Field("weight", "number", "Undoes unequal chances; 1 where they were equal"),
        ],
        ranked=True,
    ),
    "pairs": Table(
        "One row per judged pair, with its counts and majority, from the answers that count.",
        [
            MOVIE,
            CANDIDATE,
            Field("majority", "text", "`similar`, `not_similar`, `tie`, or empty if all skipped"),
            Field("similar", "integer", "Answers of `similar`"),
            Field("not_similar", "integer", "Answers of `not_similar`"),
            Field("skipped", "integer", "Answers of `skip`"),
            MODELS,
        ],
        ranked=True,
    ),
    "movies": Table(
        "Every {noun} in the labels, with its {ids}.",
        [
            Field("movie_id", "integer", "The {id}"),
            Field("title", "text", "From {source}"),
            Field("year", "integer", "From {source}"),
            Field("genres", "text", "From {source}, joined by vertical bars"),
            Field("imdb_id", "text", "Such as `tt0114709`"),
            Field("tmdb_id", "integer", "TMDb's id"),
            Field("rating_count", "integer", "{popularity}"),
        ],
    ),
    "participants": Table(
        "Everyone who consented or has answers, by pseudonym, except those who withdrew.",
        [
            PARTICIPANT,
            ORIGIN,
            EXCLUDED,
            REASON,
            Field("tasks", "integer", "Tasks with at least one answer"),
            Field("answers", "integer", "Rows in the labels"),
            Field("attention_passed", "integer", "Attention cards answered as instructed"),
            Field("attention_failed", "integer", "Attention cards answered otherwise"),
            Field("consented_at", "time", "When they consented"),
            Field("completed_at", "time", "When they ended the study"),
            Field("admitted", "boolean", "The experimenter counts them despite the screening"),
        ],
    ),
    "survey": Table(
        "One row per answered question of the exit survey.",
        [
            PARTICIPANT,
            Field("question", "text", "As it was worded for this participant"),
            Field("rating", "integer", "From 1, strongly disagree, to 5, strongly agree"),
            Field("comment", "text", "Always empty: a row without a rating stands for a comment"),
            EXCLUDED,
        ],
    ),
}


def rank_column(model: str) -> str:
    return f"rank_{model}"


def describe(about: str, catalogue: Catalogue) -> str:
    words = OWN_WORDS if catalogue.is_own else MOVIELENS_WORDS
    return about.format(noun=Noun(catalogue.noun, catalogue.plural), **words)


def for_catalogue(fields: list[Field], catalogue: Catalogue) -> list[Field]:
    own = catalogue.is_own
    return [
        Field(name, "text" if own and name in ID_COLUMNS else type, describe(about, catalogue))
        for name, type, about in fields
        if not (own and name in LINKS)
    ]


def fields_of(table: str, ranked_models: Sequence[str], assisted: Sequence[str]) -> list[Field]:
    ranks = [
        Field(rank_column(model), "integer", f"The pair's rank in {model}'s list; empty if absent")
        for model in ranked_models
    ]
    predictions = [
        Field("prediction", "number", "The assistant's, from 0 to 1; no person's answer"),
        *(
            Field(f"expected_{model}", "number", f"Its mean over {model}'s list for this {{noun}}")
            for model in assisted
        ),
    ]
    return [
        *TABLES[table].fields,
        *(ranks if TABLES[table].ranked else []),
        *(predictions if table == "labels" and assisted else []),
        *MARKS,
    ]
