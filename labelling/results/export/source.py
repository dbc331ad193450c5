"""What every part of an export knows about its study."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Self

from django.utils import timezone

from labelling.analysis.report.wording import CAVEATS
from labelling.analysis.scored import Scored
from labelling.labels.loading import load_labels
from labelling.labels.names import aliases
from labelling.models import Study
from labelling.results.export.contents import Contents, reveals_list
from labelling.results.export.schema import TABLES, Field, describe, fields_of, for_catalogue
from models_catalog.models import Build, Catalogue
from models_catalog.wording import Noun


@dataclass(frozen=True)
class Source:
    study: Study
    catalogue: Catalogue
    # The builds whose ranks and lists may be exported.
    ranked: list[Build]
    # In place of imported names.
    aliases: dict[str, str]
    exported_at: datetime

    @classmethod
    def read(cls, contents: Contents) -> Self:
        study = Study.objects.named(contents.study.slug)
        ranked = [build for build in study.builds if reveals_list(build, contents.tmdb_lists)]
        hidden = aliases(study.participants.all())
        return cls(study, Catalogue.require(), ranked, hidden, timezone.now())

    @cached_property
    def scored(self) -> Scored:
        return Scored.counted(load_labels(self.study))

    @property
    def ranked_models(self) -> list[str]:
        return [build.name for build in self.ranked]

    def fields(self, table: str) -> list[Field]:
        assisted = self.study.model_names if self.study.assist else []
        return for_catalogue(fields_of(table, self.ranked_models, assisted), self.catalogue)

    def about(self, table: str) -> str:
        return describe(TABLES[table].about, self.catalogue)

    @property
    def noun(self) -> Noun:
        return Noun(self.catalogue.noun, self.catalogue.plural)

    @property
    def marks(self) -> list[str]:
        """Short words for what is not real, to go in file names and in formats without notes."""
        return ["simulated"] * self.study.simulated + ["sample"] * self.catalogue.is_sample

    @property
    def caveat(self) -> str:
        """The same in sentences; empty for a real study."""
        return " ".join(CAVEATS[mark] for mark in self.marks)

    def public_name(self, username: str) -> str:
        return self.aliases.get(username, username)
