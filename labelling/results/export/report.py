"""The report's files: one HTML page that needs nothing else, and its pieces for a paper."""

import json
from base64 import b64encode

from django.template.loader import render_to_string

from labelling.analysis.report.building import build_report
from labelling.analysis.report.details import further_listings
from labelling.analysis.report.listings import main_listings
from labelling.analysis.report.wording import finality, notes
from labelling.results.export.contents import FIGURES, File
from labelling.results.export.figures import draw_figure
from labelling.results.export.latex import latex_table
from labelling.results.export.source import Source
from labelling.results.report import context_of, movie_names


class ReportFiles:
    def __init__(self, source: Source) -> None:
        report = build_report(source.scored, context_of(source.study, source.scored), movie_names)
        self._source, self._report = source, report
        self._images: dict[tuple[str, str], bytes] = {}

    def render(self, file: File) -> bytes:
        match file.kind:
            case "figure":
                return self._image(file.subject, file.name.rpartition(".")[2])
            case "latex":
                listing = main_listings(self._report)[file.subject]
                return latex_table(file.subject, listing, self._source.caveat).encode()
            case "json":
                return json.dumps(self._report, indent=2, ensure_ascii=False).encode()
            case _:
                return self._page().encode()

    def _image(self, name: str, format: str) -> bytes:
        if (name, format) not in self._images:
            self._images[name, format] = draw_figure(
                self._report, name, format, self._source.caveat
            )
        return self._images[name, format]

    def _page(self) -> str:
        report = self._report
        figures = {
            name: {"title": title, "svg": b64encode(self._image(name, "svg")).decode()}
            for name, title in FIGURES.items()
        }
        context = {
            "source": self._source,
            "noun": self._source.noun,
            "report": report,
            "notes": [note for note in notes(report) if note not in self._source.caveat],
            "finality": finality(report),
            "uses_tmdb": any(build.from_tmdb for build in self._source.study.builds),
            "figures": figures,
            "tables": main_listings(report),
            "further_tables": further_listings(report).values(),
        }
        return render_to_string("labelling/export/report.html", context)
