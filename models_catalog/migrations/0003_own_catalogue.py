from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("models_catalog", "0002_build_owners"),
    ]

    operations = [
        migrations.AddField(
            model_name="catalogue",
            name="creator",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="catalogue",
            name="is_own",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="catalogue",
            name="licence",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="catalogue",
            name="noun",
            field=models.CharField(default="movie", max_length=40),
        ),
        migrations.AddField(
            model_name="catalogue",
            name="plural",
            field=models.CharField(default="movies", max_length=40),
        ),
        migrations.AddField(
            model_name="movie",
            name="key",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="movie",
            name="shown",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="catalogue",
            name="interactions",
            field=models.CharField(
                blank=True,
                choices=[("ratings", "Ratings"), ("counts", "Counts"), ("clicks", "Clicks")],
                default="ratings",
                max_length=7,
            ),
        ),
        migrations.AddField(
            model_name="catalogue",
            name="columns",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="movie",
            name="retired",
            field=models.BooleanField(default=False),
        ),
        migrations.AddConstraint(
            model_name="movie",
            constraint=models.UniqueConstraint(
                condition=models.Q(("key", ""), _negated=True), fields=("key",), name="one_key"
            ),
        ),
    ]
