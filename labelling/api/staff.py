from django.shortcuts import get_object_or_404
from rest_framework.views import APIView

from labelling.models import Study


class StaffView(APIView):
    """An endpoint for experimenters. Someone else's study looks like one that does not exist."""

    def study(self) -> Study:
        studies = Study.objects.managed_by(self.request.user)
        return get_object_or_404(studies, slug=self.kwargs["slug"])
