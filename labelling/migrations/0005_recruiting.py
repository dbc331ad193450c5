from django.apps.registry import Apps
from django.db import migrations, models


def name_platforms(apps: Apps, schema_editor: object) -> None:
    """By the completion address if it tells, or else by the id parameter."""
    for study in apps.get_model("labelling", "Study").objects.exclude(id_parameter=""):
        completion = study.completion.lower()
        if ".sona-systems." in completion or "survey_code=" in completion:
            study.platform = "sona"
        elif ".prolific." in completion:
            study.platform = "prolific"
        else:
            usual = {"prolific_pid": "prolific", "survey_code": "sona", "sona_id": "sona"}
            study.platform = usual.get(study.id_parameter.lower(), "other")
        study.save(update_fields=["platform"])


class Migration(migrations.Migration):
    dependencies = [
        ("labelling", "0004_labels"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="participant",
            name="one_participant_per_platform_id",
        ),
        migrations.AddField(
            model_name="participant",
            name="consent_text",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="study",
            name="platform",
            field=models.CharField(
                blank=True,
                choices=[("prolific", "Prolific"), ("sona", "SONA"), ("other", "Another site")],
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="study",
            name="consent_text",
            field=models.TextField(
                default="You will pick movies you know and say which other movies feel similar to them. There are no right answers, and you can stop whenever you like.\n\nWe keep your answers, their times, your survey and any movie ratings and watchlist under a random username. We do not store your name, email or IP address. The answers may be published, under that username, for research. Comments that you write go only to the researchers.\n\nYou can download your data, or withdraw, from your account page at any time.",
                max_length=20000,
            ),
        ),
        migrations.RunPython(name_platforms, migrations.RunPython.noop),
    ]
