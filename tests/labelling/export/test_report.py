import json
import shutil
import subprocess

import pytest

from labelling.analysis.report.listings import Listing
from labelling.models import Label, Study
from labelling.results.export.contents import Contents
from labelling.results.export.latex import latex_table
from labelling.results.report import study_report
from models_catalog.models import Catalogue, Movie
from tests.labelling.export.conftest import files_in

MARKUP = "<script>alert(1)</script>"


def test_the_report_has_the_scoreboards_numbers_and_keeps_text_as_text(played, export):
    Study.objects.update(title=MARKUP)
    Movie.objects.update(title=MARKUP)
    played.participants.filter(username="p7").update(exclusion_reason=MARKUP)
    played.participants.filter(username="p0").update(survey=[{"question": MARKUP, "answer": 4}])
    files, report = files_in(export(played, ["report"])), study_report(played)
    assert json.loads(files["report.json"])["models"] == report["models"]
    page = files["report.html"].decode()
    for model in report["models"]:
        assert f"<td>{model['precision']:.1%}</td>" in page
        assert f"{model['precision'] * 100:.1f}\\%" in files["latex/results.tex"].decode()
    assert page.count("&lt;script&gt;") > 3 and "<script" not in page
    assert "://" not in page
    assert files["figures/fdr.pdf"].startswith(b"%PDF") and b"<svg" in files["figures/fdr.svg"]


def test_without_skips_the_fdr_interval_mirrors_that_of_precision(played):
    Label.objects.filter(answer="skip").update(answer="similar")
    for model in study_report(played)["models"]:
        low, high = model["precision_ci"]
        assert model["fdr_ci"] == pytest.approx([1 - high, 1 - low])


def test_a_study_without_answers_exports_whole(study, export):
    files = files_in(export(study))
    assert files.keys() == {"manifest.json", *(file.name for file in Contents.of(study).files)}
    assert files["labels.csv"].startswith(b"participant,movie_id,candidate_id,answer,models,")
    assert files["labels.csv"].count(b"\n") == 1
    assert b"No answers yet" in files["report.html"]


def test_a_simulation_on_the_sample_is_marked_in_every_file(played, export):
    Study.objects.update(simulated=True)
    Catalogue.objects.update(release=Catalogue.SAMPLE)
    played.participants.update(survey=[{"question": "Easy?", "answer": 4}])
    for name, content in files_in(export(played, ["report", "trec", "card"])).items():
        if name.endswith(".csv"):
            assert all(row.endswith(b",true,true") for row in content.splitlines()[1:]), name
        elif not name.endswith(".pdf"):
            assert b"simulated" in content.lower() and b"sample" in content, name


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_tables_compile_whatever_their_text(played, export):
    folder = export(played, ["report"]) / "latex"
    odd = r"[1] \undefined{ 50% & $x_y^2 # ~"
    (folder / "odd.tex").write_text(latex_table("odd", Listing(odd, [odd], [[odd], [odd]]), ""))
    inputs = "".join(rf"\input{{{path.stem}}}" for path in folder.glob("*.tex"))
    preamble = r"\documentclass{article}\usepackage{booktabs}"
    (folder / "paper.tex").write_text(rf"{preamble}\begin{{document}}{inputs}\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
