"""Writing a bundle's files into an empty folder."""

from pathlib import Path

from labelling.labels.snapshot import read_snapshot
from labelling.results.export.card import data_card, settings_json
from labelling.results.export.contents import Contents, File
from labelling.results.export.croissant import croissant_json
from labelling.results.export.formats import WRITERS
from labelling.results.export.manifest import Manifest, checksum
from labelling.results.export.plan import plan_page
from labelling.results.export.schema import TABLES
from labelling.results.export.source import Source
from labelling.results.export.tables import Tables
from labelling.results.export.trec import write_qrels, write_run
from labelling.studies.concluding import settle
from models_catalog.progress import Progress, silent

# The tables behind each kind of file that is not itself a table.
TABLES_NEEDED = {"qrels": ["pairs"], "run": ["pairs"], "card": list(TABLES)}


def write_bundle(contents: Contents, folder: Path, progress: Progress = silent) -> Manifest:
    """Write the files and their manifest. Working files stay behind, for the caller to discard."""
    files = contents.files
    needed = {table for file in files for table in TABLES_NEEDED.get(file.kind, [file.part])}
    settle(contents.study)
    # All reading comes first, so the snapshot is over before the slower writing begins.
    with read_snapshot():
        source = Source.read(contents)
        tables = Tables(source, folder)
        if needed & TABLES.keys():
            tables.read(needed, progress)
        settings = settings_json(source) if any(file.kind == "settings" for file in files) else ""
        plan = plan_page(source) if "plan" in needed else ""
        if "report" in needed:
            progress("Computing the report")
            # Matplotlib and SciPy take a second to load, which the tables alone need not wait for.
            from labelling.results.export.report import ReportFiles

            report = ReportFiles(source)
    checksums = {}
    for number, file in enumerate(files):
        progress("Writing files", number, len(files))
        path = folder / file.name
        path.parent.mkdir(exist_ok=True)
        if file.part == "report":
            path.write_bytes(report.render(file))
        elif file.kind == "plan":
            path.write_text(plan, "utf-8")
        elif file.kind == "settings":
            path.write_text(settings, "utf-8")
        else:
            _write(file, path, source, tables)
        checksums[file.name] = checksum(path)
    manifest = Manifest(source.study.slug, source.exported_at.isoformat(), source.marks, checksums)
    manifest.save(folder)
    return manifest


def _write(file: File, path: Path, source: Source, tables: Tables) -> None:
    match file.kind:
        case "qrels":
            write_qrels(source, tables, path)
        case "run":
            write_run(source, tables, file.subject, path)
        case "card":
            path.write_text(data_card(source, tables), "utf-8")
        case "croissant":
            path.write_text(croissant_json(source, path.parent), "utf-8")
        case format:
            WRITERS[format](tables, file.subject, path)
