from argparse import ArgumentParser
from typing import Any

from models_catalog.command import LabCommand


class Command(LabCommand):
    help = "Show the movies that a model finds most similar to one movie."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("movie_id", type=int, metavar="MOVIE_ID", help="a MovieLens id")
        parser.add_argument("--model", required=True, metavar="NAME", help="such as cf-cosine")
        parser.add_argument("--json", action="store_true", help="print JSON")

    def handle(self, *, movie_id: int, model: str, json: bool, **options: Any) -> None:
        from models_catalog.models import Movie
        from models_catalog.similarity.builds import similar_movies

        found = similar_movies(movie_id, model)
        if json:
            self.write_json([{"movie_id": m.id, "title": m.title, "score": s} for m, s in found])
            return
        chosen = Movie.objects.get(id=movie_id)
        if not found:
            self.stdout.write(f"{model} has no list for {chosen}.")
            return
        lines = [f"Most similar to {chosen}, by {model}:", "", "Rank    Score      Id  Movie"]
        for rank, (movie, score) in enumerate(found, start=1):
            lines.append(f"{rank:4} {score:8.4f} {movie.id:7}  {movie}")
        self.stdout.write("\n".join(lines))
