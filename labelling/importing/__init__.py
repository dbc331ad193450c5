"""Adding answers that were collected elsewhere. It imports polars: import it where it is used."""

from labelling.importing.merging import import_labels
from labelling.importing.summary import ImportSummary

__all__ = ["ImportSummary", "import_labels"]
