"""From an owner's files to a catalogue with the models that its data supports."""

from models_catalog.catalogue.own.importing import import_items
from models_catalog.catalogue.own.options import Files, Options
from models_catalog.errors import keeping
from models_catalog.progress import Progress, silent
from models_catalog.similarity.building import absent_models, build_models


def import_catalogue(
    files: Files, options: Options, progress: Progress = silent, *, build: bool = True
) -> str:
    lines = [str(import_items(files, options, progress))]
    if build:
        with keeping(lines):
            lines += [built.announcement for built in build_models(progress=progress)]
        lines += absent_models()
    return "\n".join(lines)
