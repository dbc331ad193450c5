from django.apps.registry import Apps
from django.db import migrations

MOVED = {
    "labelling.running.jobs:upload_model": "labelling.access.ownership:upload_model",
    "labelling.running.jobs:upload_labels": "labelling.studies.jobs:upload_labels",
    "labelling.running.purge:purge_tmdb": "labelling.studies.purge:purge_tmdb",
    "labelling.evaluation.jobs:evaluate": "labelling.results.evaluation.jobs:evaluate",
    "labelling.evaluation.jobs:train": "labelling.results.evaluation.jobs:train",
}


def follow_functions(apps: Apps, schema_editor: object) -> None:
    jobs = apps.get_model("models_catalog", "Job").objects
    for old, new in MOVED.items():
        jobs.filter(function=old).update(function=new)


class Migration(migrations.Migration):
    dependencies = [("labelling", "0001_initial")]
    operations = [migrations.RunPython(follow_functions, migrations.RunPython.noop)]
