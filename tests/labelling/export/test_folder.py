import json

import pytest
from django.core.management import CommandError, call_command

from labelling.results.export.contents import Contents
from labelling.results.export.folder import UNFINISHED, export_to_folder
from labelling.studies.preview import create_preview
from models_catalog.errors import InputError
from tests.factories import make_study
from tests.labelling.export.conftest import files_in

CSV_FILES = {"labels.csv", "pairs.csv", "movies.csv", "participants.csv", "survey.csv"}


def test_a_format_alone_gives_just_the_tables(played, tmp_path, capsys):
    call_command("export", "pilot", tmp_path / "new/out", format="CSV")
    assert files_in(tmp_path / "new/out").keys() == {*CSV_FILES, "manifest.json"}
    assert "6 files" in capsys.readouterr().out


def test_an_unknown_part_is_refused_with_the_choices(study, tmp_path):
    with pytest.raises(CommandError, match=r"no part 'lables'.*labels, pairs"):
        call_command("export", "pilot", tmp_path / "out", only="lables")


def test_a_preview_cannot_be_exported(study, tmp_path):
    with pytest.raises(CommandError, match="preview"):
        call_command("export", create_preview(study).slug, tmp_path / "out")


def test_an_earlier_export_goes_whole_and_the_users_files_stay(played, export):
    folder = export(played, ["labels", "trec"])
    (folder / "notes.txt").write_text("mine")
    (folder / "trec/my.run").write_text("mine")
    (folder / f"{UNFINISHED}killed").mkdir()
    (folder / f"{UNFINISHED}killed/labels.csv").write_text("old")
    export(played, ["pairs"], ["csv"])
    assert files_in(folder).keys() == {"manifest.json", "pairs.csv", "notes.txt", "trec/my.run"}
    assert not (folder / "excel").exists()


@pytest.mark.parametrize("name", ["labels.csv", "manifest.json", "excel"])
def test_a_users_file_in_the_way_is_not_overwritten(played, export, tmp_path, name):
    (folder := tmp_path / "out").mkdir()
    (folder / name).write_text("mine")
    with pytest.raises(InputError, match=f"{name} is not from an earlier export"):
        export(played, ["labels"])
    assert files_in(folder) == {name: b"mine"}


def test_an_edited_file_is_not_overwritten(played, export):
    (export(played, ["labels"]) / "labels.csv").write_text("my corrections")
    with pytest.raises(InputError, match=r"labels\.csv was edited"):
        export(played, ["pairs"])


def test_another_studys_export_is_not_replaced(played, export):
    export(played, ["labels"])
    with pytest.raises(InputError, match="holds an export of pilot"):
        export(make_study("second"), ["labels"])


def test_a_manifest_cannot_claim_files_outside_its_folder(played, export):
    folder = export(played, ["labels"], ["csv"])
    (outside := folder.parent / "copy.csv").write_bytes((folder / "labels.csv").read_bytes())
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["sha256"]["../copy.csv"] = manifest["sha256"]["labels.csv"]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    export(played, ["labels"], ["csv"])
    assert outside.exists()


def test_an_interrupted_export_leaves_the_folder_as_it_was(played, export, tmp_path):
    def interrupt(step, done=0, total=None):
        if step == "Writing files" and done == 3:
            raise KeyboardInterrupt

    before = files_in(folder := export(played, ["pairs"]))
    for target in (folder, tmp_path / "new"):
        with pytest.raises(KeyboardInterrupt):
            export_to_folder(Contents.of(played).choose(["labels"]), target, interrupt)
    assert files_in(folder) == before
    assert not (tmp_path / "new").exists()
