"""Which of a study's machines a judge's answers go to. One name never mixes two sources."""

import re

from labelling.models import Machine, MachineKind, Study
from models_catalog.errors import InputError

NAME = re.compile(r"[A-Za-z0-9_-]{1,50}")


def judge_named(study: Study, name: str, model: str = "", prompt: str = "") -> Machine:
    """Unsaved if it is new. A file has no `model` or `prompt`."""
    require_lists(study)
    if not NAME.fullmatch(name):
        raise InputError("A machine's name has up to 50 letters, digits, hyphens or underscores.")
    machine = study.machines.filter(name=name).first() or Machine(study=study, name=name)
    if not takes(machine, model, prompt):
        if machine.kind != MachineKind.JUDGE:
            source = f"the {machine.get_kind_display()} of that name"
        elif machine.model:
            source = f"asking {machine.model}" + " with another prompt" * (machine.model == model)
        else:
            source = "a file"
        raise InputError(f"The predictions of {name} come from {source}. Choose another name.")
    machine.model, machine.prompt = model, prompt
    return machine


def takes(machine: Machine, model: str, prompt: str) -> bool:
    same = (machine.model, machine.prompt) == (model, prompt)
    is_empty = not (machine.id and machine.movies.exists())
    return machine.kind == MachineKind.JUDGE and (same or is_empty)


def require_lists(study: Study) -> None:
    if study.preview_of_id:
        raise InputError(f"{study} is a throwaway preview, so it has no machine judge.")
    if study.purged:
        raise InputError(f"The TMDb lists of {study} were purged, so it has no pairs to judge.")
