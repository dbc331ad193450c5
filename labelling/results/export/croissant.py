"""Croissant 1.1 metadata for the CSV tables (https://github.com/mlcommons/croissant)."""

import json
from pathlib import Path
from typing import Any

from django.conf import settings

from labelling.results.export.manifest import checksum
from labelling.results.export.schema import TABLES
from labelling.results.export.source import Source

TYPES = {
    "text": "sc:Text",
    "integer": "sc:Integer",
    "number": "sc:Float",
    "boolean": "sc:Boolean",
    "time": "sc:DateTime",
}
TERMS = """
    arrayShape citeAs column containedIn equivalentProperty extract field fileProperty fileObject
    fileSet format includes isArray isLiveDataset jsonPath key md5 parentField path recordSet
    references regex repeated replace samplingRate separator source subField transform
"""
# The format's standard vocabulary. Validators warn when a term is missing, used or not.
CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    **{term: {"@id": f"cr:{term}", "@type": "@json"} for term in ("data", "examples")},
    **{term: {"@container": "@language"} for term in ("name", "description")},
    **{term: f"cr:{term}" for term in TERMS.split()},
}


def croissant_json(source: Source, folder: Path) -> str:
    """`folder` already holds the CSV tables."""
    study, day = source.study, source.exported_at.date()
    name = "-".join([study.slug, *source.marks])
    about = f"{source.caveat} Judgements of whether two {source.noun.plural} are similar, "
    about += f"from “{study.title}”."
    creator = settings.LABELS_CREATOR or f"The experimenters of {study.slug}"
    dataset: dict[str, Any] = {
        "@context": CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.1",
        "name": name,
        "description": about.strip(),
        "url": (settings.PUBLIC_URL or "http://localhost") + study.get_absolute_url(),
        "creator": {"@type": "sc:Organization", "name": creator},
        "license": settings.LABELS_LICENCE or "None granted yet. See the terms in README.md.",
        "citeAs": f"@misc{{{name}, title = {{Similarity Lab study {name}}}, year = {day.year}}}",
        "datePublished": day.isoformat(),
        "version": f"{day.year}.{day.month}.{day.day}",
        "distribution": [_file(folder / f"{table}.csv") for table in TABLES],
        "recordSet": [_records(source, table) for table in TABLES],
    }
    if (catalogue := source.catalogue).is_own:
        credit = {"creditText": catalogue.creator, "license": catalogue.licence}
        dataset["isBasedOn"] = {"@type": "sc:CreativeWork", "name": catalogue.release} | {
            term: text for term, text in credit.items() if text
        }
    return json.dumps(dataset, indent=2, ensure_ascii=False)


def _file(path: Path) -> dict[str, str]:
    return {
        "@type": "cr:FileObject",
        **dict.fromkeys(["@id", "name", "contentUrl"], path.name),
        "encodingFormat": "text/csv",
        "sha256": checksum(path),
    }


def _records(source: Source, table: str) -> dict[str, Any]:
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"{table}/{field.name}",
            "name": field.name,
            "description": field.about,
            "dataType": TYPES[field.type],
            "source": {"fileObject": {"@id": f"{table}.csv"}, "extract": {"column": field.name}},
        }
        for field in source.fields(table)
    ]
    about = source.about(table)
    return {
        "@type": "cr:RecordSet",
        "@id": table,
        "name": table,
        "description": about,
        "field": fields,
    }
