from argparse import ArgumentParser
from typing import Any

from django.utils.text import capfirst

from models_catalog.command import LabCommand


class Command(LabCommand):
    help = "Show the items that a model finds most similar to one item."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("movie_id", metavar="ID", help="its id in the catalogue")
        parser.add_argument("--model", required=True, metavar="NAME", help="such as cf-cosine")
        parser.add_argument("--json", action="store_true", help="print JSON")

    def handle(self, *, movie_id: str, model: str, json: bool, **options: Any) -> None:
        from models_catalog.models import catalogue_noun, require_movies
        from models_catalog.similarity.builds import similar_movies

        found = similar_movies(movie_id, model)
        if json:
            self.write_json(
                [{"movie_id": m.public_id, "title": m.title, "score": s} for m, s in found]
            )
            return
        [chosen] = require_movies([movie_id])
        if not found:
            self.stdout.write(f"{model} has no list for {chosen}.")
            return
        width = max(7, *(len(movie.key) for movie, _ in found))
        header = f"Rank    Score {'Id':>{width}}  {capfirst(str(catalogue_noun()))}"
        lines = [f"Most similar to {chosen}, by {model}:", "", header]
        for rank, (movie, score) in enumerate(found, start=1):
            lines.append(f"{rank:4} {score:8.4f} {movie.public_id:>{width}}  {movie}")
        self.stdout.write("\n".join(lines))
