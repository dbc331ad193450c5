"""The task that the labelling tools are given: two real movies, and three answers."""

from random import Random

from benchmarks.speed.bench import Bench
from benchmarks.speed.releases import real_movies

# Potato saves an annotator's whole state with each answer, so its speed depends on this.
PAIRS = 2000


def pair_texts(bench: Bench) -> list[str]:
    movies = [f"{movie['title']}: {movie['plot'][:170]}" for movie in real_movies(bench)]
    rng = Random(0)
    return ["\n".join(rng.sample(movies, 2)) for _ in range(PAIRS)]
