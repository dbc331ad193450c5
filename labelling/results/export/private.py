"""The free text that an export leaves out, since it may name someone or hold a password."""

import re
from collections.abc import Iterator

from labelling.labels.names import aliases
from labelling.models import Participant, Study
from labelling.spreadsheet import CONVERTED, spreadsheet_csv

COLUMNS = ["participant", "kind", "question", "text"]


def private_csv(study: Study) -> bytes:
    """`participant` is as in the export's tables."""
    people = list(study.participants.present().order_by("id"))
    hidden = aliases(study.participants.all())
    rows = (
        (hidden.get(person.username, person.username), kind, question, _unconverted(text))
        for person in people
        for kind, question, text in _texts(person, person.username in hidden)
        if text
    )
    return spreadsheet_csv([COLUMNS, *rows])


def _texts(person: Participant, name_hidden: bool) -> Iterator[tuple[str, str, str]]:
    if name_hidden:
        yield "imported_name", "", person.username
    for item in person.survey:
        if isinstance(item["answer"], str):
            yield "comment", item["question"], item["answer"]
    yield "exclusion_reason", "", person.exclusion_reason
    yield "consent", "", person.consent_text


def _unconverted(text: str) -> str:
    return re.sub(CONVERTED, r"'\1", text)
