"""What every part of an export knows about its study."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Self

from django.utils import timezone

from labelling.analysis.report.wording import CAVEATS
from labelling.analysis.scored import Scored
from labelling.labels.loading import load_labels
from labelling.models import Study
from labelling.results.export.contents import Contents, reveals_list
from models_catalog.models import Build, Catalogue

WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Source:
    study: Study
    catalogue: Catalogue
    # The builds whose ranks and lists may be exported.
    ranked: list[Build]
    # Keyed by their first word, in lower case.
    platform_ids: dict[str, list[str]]
    exported_at: datetime

    @classmethod
    def read(cls, contents: Contents) -> Self:
        study = Study.objects.named(contents.study.slug)
        ranked = [build for build in study.builds if reveals_list(build, contents.tmdb_lists)]
        ids: dict[str, list[str]] = {}
        for id in study.participants.exclude(platform_id="").values_list("platform_id", flat=True):
            for word in WORD.findall(id.lower())[:1]:
                ids.setdefault(word, []).append(id)
        return cls(study, Catalogue.require(), ranked, ids, timezone.now())

    @cached_property
    def scored(self) -> Scored:
        return Scored.counted(load_labels(self.study))

    @property
    def ranked_models(self) -> list[str]:
        return [build.name for build in self.ranked]

    @property
    def marks(self) -> list[str]:
        """Short words for what is not real, to go in file names and in formats without notes."""
        return ["simulated"] * self.study.simulated + ["sample"] * self.catalogue.is_sample

    @property
    def caveat(self) -> str:
        """The same in sentences; empty for a real study."""
        return " ".join(CAVEATS[mark] for mark in self.marks)

    def redact(self, text: str) -> str:
        """People paste their Prolific id into comments, and experimenters into their reasons."""
        found = {
            id for word in WORD.findall(text.lower()) for id in self.platform_ids.get(word, [])
        }
        for id in sorted(found, key=len, reverse=True):
            text = re.sub(rf"(?i)(?<!\w){re.escape(id)}(?!\w)", "[platform id]", text)
        return text
