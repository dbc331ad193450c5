from argparse import ArgumentParser
from typing import Any

from labelling.management.options import add_label_options, load_labels, name_list
from labelling.models import Study
from models_catalog.command import LabCommand
from models_catalog.progress import terminal_progress


class Command(LabCommand):
    help = "Score models against a study's answers, or against a file of judged pairs."
    reads_tables = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_label_options(parser)
        parser.add_argument("--models", default="", help="a,b,… (default: every model)")
        parser.add_argument("--json", action="store_true", help="print every figure as JSON")

    def handle(self, *args: Any, models: str, **options: Any) -> None:
        from labelling.results.evaluation.evaluating import evaluate_models
        from labelling.results.evaluation.text import evaluation_text
        from models_catalog.similarity.builds import newest_build, newest_builds

        names = dict.fromkeys(name_list(models))
        builds = [newest_build(name) for name in names] or newest_builds()
        with terminal_progress() as progress:
            labels = load_labels(options["labels"], options["study"], progress)
            result = evaluate_models(labels, builds, progress)
        if options["json"]:
            self.write_json(result)
        else:
            study = Study.objects.named(options["study"]) if options["study"] else None
            self.stdout.write(evaluation_text(result, study))
