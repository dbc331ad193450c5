from typing import Any

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

# A deck served three participants. This turns the uses left into those made, and back.
USES = "UPDATE labelling_deck SET uses = 3 - uses"


def order_by_ratings(apps: Any, editor: Any) -> None:
    database = editor.connection.alias
    movies = apps.get_model("models_catalog", "Movie").objects.using(database)
    ids = list(movies.order_by("-rating_count", "id").values_list("id", flat=True))
    apps.get_model("labelling", "Strata").objects.using(database).update(by_ratings=ids)


class Migration(migrations.Migration):
    dependencies = [
        ("labelling", "0006_mark_revisions"),
    ]

    operations = [
        migrations.RenameField("deck", "uses_left", "uses"),
        migrations.AddField(
            model_name="deck",
            name="contenders",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="deck",
            name="tasks",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="strata",
            name="by_ratings",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="study",
            name="among",
            field=models.PositiveIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(100000000),
                ],
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="assist",
            field=models.SlugField(blank=True, db_index=False),
        ),
        migrations.AddField(
            model_name="study",
            name="challenger",
            field=models.SlugField(blank=True, db_index=False),
        ),
        migrations.AddField(
            model_name="study",
            name="choice",
            field=models.CharField(
                choices=[("free", "free"), ("offered", "offered"), ("assigned", "assigned")],
                default="free",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="depth",
            field=models.PositiveIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(20),
                ],
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="focus",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="study",
            name="goal",
            field=models.CharField(
                choices=[("rank", "rank"), ("best", "best")], default="rank", max_length=4
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="margin",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="task",
            name="via",
            field=models.CharField(
                blank=True,
                choices=[
                    ("popular", "Popular"),
                    ("random", "Random"),
                    ("search", "Search"),
                    ("offer", "Offer"),
                ],
                max_length=8,
            ),
        ),
        migrations.CreateModel(
            name="Offer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("movies", models.JSONField(default=list)),
                ("passed", models.JSONField(default=list)),
                ("passes", models.PositiveIntegerField(default=0)),
                (
                    "participant",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="labelling.participant",
                    ),
                ),
            ],
        ),
        migrations.RunSQL(USES, USES),
        migrations.RunPython(order_by_ratings, migrations.RunPython.noop),
    ]
