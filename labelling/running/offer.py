from django.db.models import Max

from models_catalog.models import Build


def newest_builds() -> list[Build]:
    """What a new study can choose from: the newest build of each model, by name."""
    newest = Build.objects.usable().values("name").annotate(last=Max("id")).values("last")
    return list(
        Build.objects.filter(id__in=newest).select_related("upload__owner").order_by("name")
    )
