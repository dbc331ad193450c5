"""Django's admin, for admins only: experimenters' accounts, and who owns which study."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest

from labelling.models import Study


class Site(admin.AdminSite):
    site_header = site_title = "Similarity Lab"
    index_title = "Experimenters and their studies"
    site_url = "/console/"

    def has_permission(self, request: HttpRequest) -> bool:
        if request.user.is_authenticated and not request.user.is_superuser:
            raise PermissionDenied("Only an admin can manage experimenters.")
        return super().has_permission(request)


site = Site()


@admin.register(User, site=site)
class ExperimenterAdmin(UserAdmin):
    change_form_template = "frontend/console/admin_user.html"
    fieldsets = [(None, {"fields": ["username", "is_active", "is_superuser"]})]
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2", "is_superuser"]})]
    list_display = ["username", "is_active", "is_superuser", "last_login"]
    list_filter = []

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.is_staff = True
        super().save_model(request, obj, form, change)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        # So that the last admin cannot lock everyone out.
        return ["is_active", "is_superuser"] if obj == request.user else []

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # An account is deactivated instead, and its studies keep their owner.


@admin.register(Study, site=site)
class StudyAdmin(admin.ModelAdmin):
    fields = ["slug", "owner"]
    readonly_fields = ["slug"]
    list_display = ["slug", "title", "owner", "status"]
    view_on_site = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Study]:
        return Study.objects.managed_by(request.user)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.save(update_fields=["owner"])

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
