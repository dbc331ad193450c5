"""Reading the movies and ratings of every generation of MovieLens release."""

import numpy as np
import polars as pl

from models_catalog.catalogue.release_files import ReleaseFile, ReleaseFiles
from models_catalog.errors import InputError
from models_catalog.models import Movie
from models_catalog.progress import Progress
from models_catalog.ratings import Ratings
from models_catalog.search import parse_title
from models_catalog.tables import (
    LINE,
    Column,
    Kind,
    Layout,
    Table,
    names_in,
    read_blocks,
    read_table,
)

# ml-32m has 87,585 movies, in 4 MB; the longest title has under 200 characters.
MAX_MOVIES, MAX_MOVIES_BYTES, MAX_TITLE_LENGTH = 500_000, 128 * 1024**2, 500
MAX_RATING = 1_000_000
GENRE_FLAGS = [
    "unknown", "Action", "Adventure", "Animation", "Children", "Comedy", "Crime", "Documentary",
    "Drama", "Fantasy", "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi",
    "Thriller", "War", "Western",
]  # fmt: skip
NOT_GENRES = {"", "unknown", "(no genres listed)", "imax"}
RATING_FIELDS = ["user_id", "movie_id", "rating", "timestamp"]
HEADERLESS = {
    "movies.dat": Layout("::", ["movie_id", "title", "genres"], quoted=False),
    "ratings.dat": Layout("::", RATING_FIELDS, quoted=False),
    "u.item": Layout(
        "|", ["movie_id", "title", "date", "video", "url", *GENRE_FLAGS], quoted=False
    ),
    "u.data": Layout("\t", RATING_FIELDS, quoted=False),
}
MOVIE_ID = Column("movie_id", Kind.ID, ("item_id", "movie", "item"))
MOVIE_COLUMNS = [
    MOVIE_ID,
    Column("title"),
    Column("year", Kind.INTEGER, required=False),
    Column("genres", aliases=("genre",), required=False),
    *(Column(genre, Kind.INTEGER, required=False) for genre in GENRE_FLAGS),
]
LINK_COLUMNS = [
    MOVIE_ID,
    Column("imdb_id", Kind.IMDB_ID, required=False),
    Column("tmdb_id", Kind.ID, required=False),
]
RATING_COLUMNS = [
    Column("user_id", Kind.USER, ("user",)),
    MOVIE_ID,
    Column("rating", Kind.NUMBER, allow_empty=True),
]


def read_movies(files: ReleaseFiles) -> tuple[list[Movie], int]:
    """The movies, and how many rows merely repeated one."""
    table = _read(files.movies, MOVIE_COLUMNS)
    if table.frame.height > MAX_MOVIES:
        raise InputError(f"{table.name} has over {MAX_MOVIES:,} movies, which is the limit.")
    table.refuse(
        pl.col("title").str.len_chars() > MAX_TITLE_LENGTH,
        f"the title is longer than {MAX_TITLE_LENGTH} characters.",
    )
    if "year" in table:
        table.refuse(~pl.col("year").is_between(0, 9999), "{year} is not a year.")
    frame = _one_row_per_movie(table)
    if "genres" in table:
        frame = frame.with_columns(names_in(Table(table.name, frame), "genres"))
    duplicates = table.frame.height - frame.height
    if files.links:
        links = _one_row_per_movie(_read(files.links, LINK_COLUMNS))
        frame = frame.join(links.drop(LINE), on="movie_id", how="left", maintain_order="left")
    flags = [genre for genre in GENRE_FLAGS if genre in table]
    movies = []
    for row in frame.iter_rows(named=True):
        title, year, aliases = parse_title(row["title"])
        genres = [*(row.get("genres") or []), *(genre for genre in flags if row[genre])]
        movie = Movie(
            id=row["movie_id"],
            title=title,
            year=year or row.get("year") or None,
            aliases=aliases,
            genres=_genres(genres),
            imdb_id=row.get("imdb_id") or None,
            tmdb_id=row.get("tmdb_id") or None,
        )
        movies.append(movie)
    return movies, duplicates


def read_ratings(
    file: ReleaseFile, movie_ids: list[int], progress: Progress
) -> tuple[Ratings, int, int, int]:
    """The ratings, and how many were blank, of unknown movies, and replaced by later ones."""
    layout, known = HEADERLESS.get(file.role), pl.Series(movie_ids, dtype=pl.Int32)
    # These grow in place, where joining the blocks at the end would hold every rating twice.
    users, movies, values, rows, blank = bytearray(), bytearray(), bytearray(), 0, 0
    for block in read_blocks(file.path, RATING_COLUMNS, file.name, layout, progress=progress):
        block.refuse(pl.col("rating").abs() > MAX_RATING, "{rating} is too large for a rating.")
        rated = block.frame.drop_nulls("rating")
        frame = rated.filter(pl.col("movie_id").is_in(known.implode()))
        rows += rated.height
        blank += block.frame.height - rated.height
        users += frame["user_id"].to_numpy().tobytes()
        movies += frame["movie_id"].to_numpy().tobytes()
        values += frame["rating"].cast(pl.Float32).to_numpy().tobytes()
    if not rows:
        raise InputError(f"Every rating in {file.name} is blank.")
    if not values:
        raise InputError(f"No rating in {file.name} is of a movie in the release.")
    stars = np.frombuffer(values, np.float32)
    ratings = Ratings.from_triples(
        np.frombuffer(users, np.int64), np.frombuffer(movies, np.int32), stars, movie_ids
    )
    return ratings, blank, rows - len(stars), len(stars) - len(ratings.values)


def _read(file: ReleaseFile, columns: list[Column]) -> Table:
    layout = HEADERLESS.get(file.role)
    return read_table(file.path, columns, name=file.name, layout=layout, max_bytes=MAX_MOVIES_BYTES)


def _one_row_per_movie(table: Table) -> pl.DataFrame:
    distinct = table.frame.filter(pl.struct(pl.exclude(LINE)).is_first_distinct())
    Table(table.name, distinct).refuse(
        ~pl.col("movie_id").is_first_distinct(),
        "movie {movie_id} is also on an earlier line, with other values. Keep one of the two.",
    )
    return distinct


def _genres(names: list[str]) -> list[str]:
    names = [name.replace("Children's", "Children") for name in names]
    return list(dict.fromkeys(name for name in names if name.lower() not in NOT_GENRES))
