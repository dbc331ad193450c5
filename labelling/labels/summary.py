from dataclasses import dataclass

from labelling.analysis.report.wording import counted


@dataclass(frozen=True)
class LeftOut:
    """How many rows were not imported, by cause."""

    unanswered: int
    unknown: int
    self_pairs: int
    duplicates: int
    # From this study's own export: its accounts' answers, and those of anyone who withdrew.
    own: int
    unknown_ids: list[int]

    def lines(self) -> list[str]:
        ids = ", ".join(map(str, self.unknown_ids[:3])) + "…" * (len(self.unknown_ids) > 3)
        causes = {
            "that have no answer": self.unanswered,
            f"with an id outside the catalogue ({counted(len(self.unknown_ids), 'id')}: {ids})": (
                self.unknown
            ),
            "that pair a movie with itself": self.self_pairs,
            "that repeat another row": self.duplicates,
            "that this study itself collected, or that were withdrawn from it": self.own,
        }
        return [f"Rows left out {cause}: {rows:,}." for cause, rows in causes.items() if rows]


@dataclass(frozen=True)
class ImportSummary:
    participants: int
    added: int
    changed: int
    unchanged: int
    # Answers that are kept, but count for no model.
    unproposed: int
    # Participants whom the file marks as excluded.
    excluded: int
    left_out: LeftOut

    def __str__(self) -> str:
        lines = [
            f"Imported {counted(self.added + self.changed, 'answer')}: {self.added:,} new and "
            f"{self.changed:,} changed. {self.unchanged:,} already there. "
            f"The file has answers from {counted(self.participants, 'participant')}."
        ]
        if self.unproposed:
            lines.append(f"Answers kept on pairs that no model proposed: {self.unproposed:,}.")
        if self.excluded:
            lines.append(f"Participants excluded, as the file marks them: {self.excluded:,}.")
        return "\n".join([*lines, *self.left_out.lines()])
