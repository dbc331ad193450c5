import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Build",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.SlugField()),
                ("file", models.CharField(max_length=200)),
                ("parameters", models.JSONField(default=dict)),
                ("inputs", models.JSONField(default=dict)),
                ("coverage", models.IntegerField()),
                ("from_tmdb", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("purged_at", models.DateTimeField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Movie",
            fields=[
                ("id", models.IntegerField(primary_key=True, serialize=False)),
                ("title", models.TextField()),
                ("year", models.SmallIntegerField(blank=True, null=True)),
                ("aliases", models.JSONField(blank=True, default=list)),
                ("genres", models.JSONField(blank=True, default=list)),
                ("imdb_id", models.IntegerField(blank=True, null=True)),
                ("tmdb_id", models.IntegerField(blank=True, null=True)),
                ("rating_count", models.IntegerField(default=0)),
                ("mean_rating", models.FloatField(blank=True, null=True)),
                ("plot", models.TextField(blank=True)),
                ("cast", models.JSONField(blank=True, default=list)),
                ("directors", models.JSONField(blank=True, default=list)),
                ("writers", models.JSONField(blank=True, default=list)),
                ("countries", models.JSONField(blank=True, default=list)),
                ("mpaa", models.TextField(blank=True)),
                ("runtime", models.IntegerField(blank=True, null=True)),
                ("metascore", models.SmallIntegerField(blank=True, null=True)),
                ("revenue", models.BigIntegerField(blank=True, null=True)),
                ("poster_url", models.TextField(blank=True)),
                ("oscar_nominations", models.SmallIntegerField(blank=True, null=True)),
                ("oscar_wins", models.SmallIntegerField(blank=True, null=True)),
                ("from_tmdb", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Catalogue",
            fields=[
                ("id", models.SmallIntegerField(default=1, primary_key=True, serialize=False)),
                ("release", models.CharField(max_length=200)),
                ("ratings_folder", models.CharField(max_length=200)),
                ("search_folder", models.CharField(max_length=200)),
                ("rating_count", models.BigIntegerField()),
                ("user_count", models.IntegerField()),
                ("imported_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("revision", models.UUIDField(default=uuid.uuid4)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_catalogue")
                ],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("function", models.CharField(max_length=200)),
                ("arguments", models.JSONField(default=dict)),
                ("page", models.CharField(blank=True, db_index=True, max_length=200)),
                ("lock", models.CharField(blank=True, max_length=100)),
                ("upload", models.CharField(blank=True, max_length=100)),
                ("upload_name", models.CharField(blank=True, max_length=255)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=9,
                    ),
                ),
                ("run", models.PositiveIntegerField(default=0)),
                ("interruptions", models.PositiveSmallIntegerField(default=0)),
                ("cancel_requested", models.BooleanField(default=False)),
                ("step", models.TextField(blank=True)),
                ("done", models.BigIntegerField(default=0)),
                ("total", models.BigIntegerField(blank=True, null=True)),
                ("message", models.TextField(blank=True)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(
                            ("state", "running"), models.Q(("lock", ""), _negated=True)
                        ),
                        fields=("lock",),
                        name="one_job_per_lock",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="MovieFacts",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[("file", "File"), ("tmdb", "TMDb"), ("omdb", "OMDb")], max_length=8
                    ),
                ),
                ("values", models.JSONField(default=dict)),
                ("fetched_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "movie",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="facts",
                        to="models_catalog.movie",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("movie", "source"), name="one_per_source")
                ],
            },
        ),
    ]
