"""Runs the examples of docs/your-own-model.md as they stand on the page."""

import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from django.core.management import CommandError

from labelling.models import Study
from models_catalog.models import Build
from tests import factories
from tests.labelling.evaluation.world import run

PAGE = (Path(__file__).parents[3] / "docs" / "your-own-model.md").read_text()


def blocks(heading):
    section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
    found = dict(re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL))
    assert sum(len(block.splitlines()) for block in found.values()) < 20
    return found


@pytest.fixture(autouse=True)
def first_study(world, monkeypatch):
    monkeypatch.chdir(world.parent)
    run("build_models", "tfidf")
    run("create_study", "first", "--tasks", "3")
    factories.make_answers(Study.objects.get(), "someone", 1, {5: "similar", 6: "not_similar"})


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a module on the path with the records that an installer writes for its project."""

    def install(module, project_file):
        project, site = tomllib.loads(project_file)["project"], tmp_path / "site"
        (records := site / f"{project['name']}-{project['version']}.dist-info").mkdir(parents=True)
        (site / f"{project['name']}.py").write_text(module)
        (records / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}")
        ((group, points),) = project["entry-points"].items()
        lines = [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
        (records / "entry_points.txt").write_text("\n".join(lines))
        monkeypatch.syspath_prepend(site)

    yield install
    sys.modules.pop("era", None)


def run_commands(script):
    commands = [shlex.split(line) for line in script.splitlines()]
    return "".join(run(*words) for program, *words in commands if program == "similarity-lab")


def test_the_file_example_runs():
    example = blocks("From a file of lists")
    subprocess.run([sys.executable, "-c", example["python"]], check=True)
    assert "80 of 80 movies have a list" in run_commands(example["sh"])
    second = Study.objects.named("second")
    assert ([build.name for build in second.builds], second.task_quota) == (["tfidf", "genres"], 3)


def test_the_class_example_runs(install):
    example = blocks("From a Python class")
    install(example["python"], example["toml"])
    assert re.search(r"^era +[01]\.\d{3} ", run_commands(example["sh"]), re.MULTILINE)
    assert [build.name for build in Study.objects.named("third").builds] == ["era", "tfidf"]


FAULTY = """
from models_catalog.similarity.interface import SimilarityModel
from models_catalog.similarity.lists import Lists

class Era(SimilarityModel):
    def lists(self, progress):
        lists = Lists.empty(self.corpus.movie_ids)
        lists.candidates[0, :2] = {}
        return lists
"""


@pytest.mark.parametrize(
    ("module", "cause"),
    [
        ("import absent_library", "absent_library"),
        ("class Era: pass", "subclass of SimilarityModel"),
        (FAULTY.format([2, 1]), "with itself"),
        (FAULTY.format([2, 2]), "repeat a candidate"),
        (FAULTY.format([2, 999]), "outside the catalogue"),
        (FAULTY.format([-1, 2]), "have a gap"),
    ],
    ids=range(6),
)
def test_a_faulty_plug_in_is_refused_with_its_cause(install, module, cause):
    install(module, blocks("From a Python class")["toml"])
    with pytest.raises(CommandError, match=cause):
        run("build_models", "era")
    assert Build.objects.newest("era") is None
