from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from labelling.management.options import add_label_options, load_labels
from models_catalog.command import LabCommand
from models_catalog.errors import InputError, keeping
from models_catalog.models import Build, catalogue_noun, is_own_catalogue
from models_catalog.progress import Progress, terminal_progress

if TYPE_CHECKING:
    from labelling.results.evaluation.labels import Labels


class Command(LabCommand):
    help = "Compute each item's most similar items, by default with the paper's models."
    reads_tables = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "names",
            nargs="*",
            metavar="NAME",
            help="cf-cosine, cf-pearson, cf-pearson-shrunk, tfidf, embedding, learned or a plug-in",
        )
        add_label_options(parser)
        parser.add_argument(
            "--encoder",
            default="",
            metavar="MODEL",
            help="for the embedding: an ONNX model on Hugging Face, or its folder",
        )
        parser.add_argument(
            "--no-embedding", action="store_true", help="train learned without the embedding"
        )
        parser.add_argument(
            "--with-tmdb",
            action="store_true",
            help="train learned on what came from TMDb too, if you have TMDb's permission",
        )

    def handle(self, *, names: list[str], **options: Any) -> None:
        from models_catalog.similarity.building import absent_models, build_models
        from models_catalog.similarity.builds import how_to_get
        from models_catalog.similarity.registry import LEARNED

        others, trains = [name for name in names if name != LEARNED], LEARNED in names
        if not trains and (options["labels"] or options["study"]):
            raise InputError("Only learned is trained on labels. Run `build_models learned …`.")
        with terminal_progress() as progress:
            # Read first, so that a faulty file stops the command before anything is built.
            labels = load_labels(options["labels"], options["study"], progress) if trains else None
            lines: list[str] = []
            if others or not trains:
                lines += map(_built, build_models(others, progress, encoder=options["encoder"]))
            if labels:
                with keeping(lines):
                    lines += _train(labels, progress, options)
        self.stdout.write("\n".join(lines if names else [*lines, *absent_models()]))
        if not names and not is_own_catalogue() and Build.objects.newest("tmdb") is None:
            self.stdout.write(f"The paper's fourth model, tmdb, is absent. {how_to_get('tmdb')}")


def _train(labels: "Labels", progress: Progress, options: dict[str, Any]) -> list[str]:
    from labelling.results.evaluation.text import training_text
    from labelling.results.evaluation.training import train_learned

    build = train_learned(
        labels,
        progress,
        embedding=not options["no_embedding"],
        encoder=options["encoder"],
        with_tmdb=options["with_tmdb"],
    )
    return [_built(build), training_text(build)]


def _built(build: Build) -> str:
    movies = build.inputs["movies"]
    plural = catalogue_noun().plural
    built = f"Built {build.name}: {build.coverage:,} of {movies:,} {plural} have a list."
    return f"{built} {build.basis}".strip()
