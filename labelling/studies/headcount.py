"""How many take part in a study. As in the report, a participant has an answer that counts."""

from labelling.analysis.scored import Scored
from labelling.analysis.table import LabelTable


def counted_ids(table: LabelTable) -> set[int]:
    return set(table.judges.id[Scored.counted(table).judges].tolist())
