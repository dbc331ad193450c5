from django.apps.registry import Apps
from django.db import migrations
from django.db.models import OuterRef, Q, Subquery


def move_owners_to_builds(apps: Apps, schema_editor: object) -> None:
    builds = apps.get_model("models_catalog", "Build").objects
    uploads = apps.get_model("labelling", "Upload").objects
    builds.update(owner=Subquery(uploads.filter(build=OuterRef("id")).values("owner")))
    builds.filter(Q(name="learned") | Q(name__startswith="learned-")).update(private=True)


def move_owners_to_uploads(apps: Apps, schema_editor: object) -> None:
    builds = apps.get_model("models_catalog", "Build").objects
    uploads = apps.get_model("labelling", "Upload").objects
    for build_id, owner_id in builds.exclude(owner=None).values_list("id", "owner"):
        uploads.create(build_id=build_id, owner_id=owner_id)


class Migration(migrations.Migration):
    dependencies = [("labelling", "0002_job_functions"), ("models_catalog", "0002_build_owners")]
    operations = [
        migrations.RunPython(move_owners_to_builds, move_owners_to_uploads),
        migrations.DeleteModel("Upload"),
    ]
