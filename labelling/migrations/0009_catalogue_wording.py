from django.db import migrations, models

import labelling.models.studies
import labelling.models.texts


class Migration(migrations.Migration):
    dependencies = [
        ("labelling", "0008_machines"),
    ]

    operations = [
        migrations.AlterField(
            model_name="study",
            name="consent_text",
            field=models.TextField(default=labelling.models.texts.consent, max_length=20000),
        ),
        migrations.AlterField(
            model_name="study",
            name="recommendations",
            field=models.BooleanField(default=labelling.models.studies.can_recommend),
        ),
        migrations.AlterField(
            model_name="study",
            name="survey_statements",
            field=models.TextField(
                blank=True, default=labelling.models.texts.survey_statements, max_length=5000
            ),
        ),
    ]
