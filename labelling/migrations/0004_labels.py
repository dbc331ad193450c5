from typing import Any

import django.core.validators
import django.db.models.deletion
import django.db.models.functions.comparison
import django.utils.timezone
from django.db import migrations, models
from django.db.models import Count, F, Min, OuterRef
from django.db.models.functions import Coalesce

COPY = """
    INSERT INTO labelling_label (
        task_id, position, candidate_id, ranks, instructed_answer, answer, revision, changed_at,
        late, batch_id
    )
    SELECT card.task_id, card.position, card.candidate_id, card.ranks, card.instructed_answer,
        card.answer, card.revision, card.changed_at, FALSE, participant.batch_id
    FROM labelling_card card
    JOIN labelling_task task ON task.id = card.task_id
    JOIN labelling_participant participant ON participant.id = task.participant_id
    WHERE card.answer <> '' OR card.changed_at IS NOT NULL
    ORDER BY card.id
"""


def move_answers(apps: Any, schema_editor: Any) -> None:
    studies, people, tasks, cards, batches = (
        apps.get_model("labelling", name).objects
        for name in ("Study", "Participant", "Task", "Card", "Batch")
    )
    # What a killed import left behind.
    studies.filter(preview_of=F("id")).delete()
    for study in studies.filter(participants__origin="imported").distinct():
        batch = batches.create(study=study, state="landed")
        people.filter(study=study, origin="imported").update(batch=batch)
    schema_editor.execute(COPY)
    cards.filter(task__participant__origin="imported").delete()
    pairs = cards.filter(task=OuterRef("id"), instructed_answer="").values("task")
    tasks.update(size=Coalesce(pairs.annotate(size=Count("id")).values("size"), 0))

    joined = people.exclude(origin="account", consented_at=None).filter(study=OuterRef("id"))
    first = joined.values("study").annotate(first=Min(Coalesce("consented_at", "created_at")))
    studies.update(plan_fixed_at=first.values("first"))
    # A rule that was not in their plan must not take answers out of them now.
    studies.exclude(plan_fixed_at=None).update(screening=False)
    studies.filter(slug="demo").update(screening=False)
    # PostgreSQL alters no table that has checks pending.
    schema_editor.connection.check_constraints()


def refuse_to_lose_labels(apps: Any, schema_editor: Any) -> None:
    if apps.get_model("labelling", "Label").objects.exists():
        raise RuntimeError("Going back would delete every answer. Restore a backup instead.")


class Migration(migrations.Migration):
    dependencies = [
        ("labelling", "0003_build_owners"),
        ("models_catalog", "0002_build_owners"),
    ]

    operations = [
        migrations.CreateModel(
            name="Amendment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("excluded", "Excluded"),
                            ("admitted", "Admitted"),
                            ("withdrew", "Withdrew"),
                        ],
                        max_length=8,
                    ),
                ),
                ("participants", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("staging", "Staging"),
                            ("landed", "Landed"),
                            ("abandoned", "Abandoned"),
                        ],
                        default="staging",
                        max_length=9,
                    ),
                ),
                ("uniform", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name_plural": "batches",
            },
        ),
        migrations.CreateModel(
            name="Conclusion",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="labelling.study",
                    ),
                ),
                ("figures", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("ranks", models.BinaryField()),
                ("chance", models.FloatField(blank=True, null=True)),
                (
                    "instructed_answer",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("similar", "Similar"),
                            ("not_similar", "Not Similar"),
                            ("skip", "Skip"),
                        ],
                        max_length=11,
                    ),
                ),
                (
                    "answer",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("similar", "Similar"),
                            ("not_similar", "Not Similar"),
                            ("skip", "Skip"),
                        ],
                        max_length=11,
                    ),
                ),
                ("revision", models.BigIntegerField(default=0)),
                ("changed_at", models.DateTimeField(blank=True, null=True)),
                ("late", models.BooleanField(default=False)),
            ],
            options={
                "default_related_name": "labels",
            },
        ),
        migrations.AlterModelOptions(
            name="card",
            options={"default_related_name": "cards"},
        ),
        migrations.RemoveConstraint(
            model_name="card",
            name="known_answer",
        ),
        migrations.RenameField(
            model_name="task",
            old_name="complete",
            new_name="finished",
        ),
        migrations.RenameField(
            model_name="task",
            old_name="finished_at",
            new_name="locked_at",
        ),
        migrations.AddField(
            model_name="card",
            name="chance",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="participant",
            name="admitted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="study",
            name="attention_limit",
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
            name="concluded_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="study",
            name="plan_fixed_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="study",
            name="screening",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="study",
            name="switched_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="task",
            name="size",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="card",
            name="task",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, to="labelling.task"
            ),
        ),
        migrations.AlterField(
            model_name="participant",
            name="username",
            field=models.CharField(db_index=True, max_length=120),
        ),
        migrations.AddField(
            model_name="amendment",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="amendments",
                to="labelling.study",
            ),
        ),
        migrations.AddField(
            model_name="batch",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="batches",
                to="labelling.study",
            ),
        ),
        migrations.AddField(
            model_name="participant",
            name="batch",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                to="labelling.batch",
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="batch",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                to="labelling.batch",
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="batch",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                to="labelling.batch",
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="candidate",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="models_catalog.movie",
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="task",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, to="labelling.task"
            ),
        ),
        migrations.AddConstraint(
            model_name="batch",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "staging")),
                fields=("study",),
                name="one_import_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(
                models.F("task"),
                models.F("candidate"),
                django.db.models.functions.comparison.Coalesce("batch", 0),
                name="one_label_per_pair",
            ),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.CheckConstraint(
                condition=models.Q(("answer__in", ["", "similar", "not_similar", "skip"])),
                name="known_answer",
            ),
        ),
        migrations.RunPython(move_answers, refuse_to_lose_labels),
        migrations.RemoveField(
            model_name="card",
            name="answer",
        ),
        migrations.RemoveField(
            model_name="card",
            name="changed_at",
        ),
        migrations.RemoveField(
            model_name="card",
            name="revision",
        ),
    ]
