"""The first release had Django's admin, whose log would keep users from being deleted."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("frontend", "0001_initial")]

    operations = [
        migrations.RunSQL(
            [
                "DROP TABLE IF EXISTS django_admin_log",
                "DELETE FROM django_migrations WHERE app = 'admin'",
            ],
            migrations.RunSQL.noop,
        ),
    ]
