from dataclasses import dataclass

from labelling.analysis.report.wording import counted
from labelling.labels.reading import LabelFile
from models_catalog.models import catalogue_noun

UNKNOWN_SAMPLING = (
    "How their pairs were chosen is unknown, so they show in the counts and precisions but decide "
    "nothing. If they were drawn uniformly from this study's pooled lists, import them again and "
    "declare so."
)


@dataclass(frozen=True)
class ImportSummary:
    file: LabelFile
    uniform: bool
    participants: int
    added: int
    changed: int
    unchanged: int
    # Answers that are kept, but count for no model.
    unproposed: int
    # Participants whom the file marks as excluded.
    excluded: int
    # Rows left out: without an answer, and by this study's accounts or anyone who withdrew.
    unanswered: int
    own: int

    def __str__(self) -> str:
        lines = [
            f"Imported {counted(self.added + self.changed, 'answer')}: {self.added:,} new and "
            f"{self.changed:,} changed. {self.unchanged:,} already there. "
            f"The file has answers from {counted(self.participants, 'participant')}."
        ]
        if self.participants:
            lines.append("Declared uniform, so they decide." if self.uniform else UNKNOWN_SAMPLING)
        file, unmatched = self.file, [movie["movie"] for movie in self.file.unmatched]
        examples = ", ".join(unmatched[:3]) + "…" * (len(unmatched) > 3)
        noun = catalogue_noun()
        missing = counted(len(unmatched), noun.that_is("unmatched"))
        counts = {
            "Answers kept on pairs that no model proposed": self.unproposed,
            "Participants excluded, as the file marks them": self.excluded,
            "Rows left out that have no answer": self.unanswered,
            f"Rows left out for {missing} ({examples})": file.unmatched_rows,
            f"Rows left out that pair {noun.a} with itself": file.self_pairs,
            "Rows left out that repeat another row": file.duplicates,
            "Rows left out that their own study set aside, or took after its end": file.uncounted,
            "Rows left out that this study itself collected, or that were withdrawn": self.own,
        }
        return "\n".join([*lines, *(f"{what}: {n:,}." for what, n in counts.items() if n)])
