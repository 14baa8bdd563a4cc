"""The only things that the admin writes: who the community is, and its own rules (R16)."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator

from accounts.views.access import signed_in_admin
from common.fields import LineField
from sessions_app.domain.community import describe_community, publish_rules
from sessions_app.forms.fields import ParagraphsField
from sessions_app.models import Community, CommunityRules

_ONE_BUTTON = {"show_save_and_continue": False, "show_save_and_add_another": False}


class _CommunityForm(forms.ModelForm[Community]):
    name = LineField(max_length=80, widget=forms.TextInput({"class": "vTextField"}))
    independence = ParagraphsField(
        label="Statement of independence",
        max_length=1000,
        required=False,
        rows=5,
        help_text="Shown at the foot of every page. Name the services that the community relies "
        "on, and deny that they sponsor, endorse or administer the game, are associated with it, "
        "or judge or verify results. The default is shown in each reader's language, and your own "
        "words as you wrote them. Empty the box to go back to the default.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["independence"] = self.instance.disclaimer


@admin.register(Community)
class CommunityAdmin(admin.ModelAdmin[Community]):
    form = _CommunityForm
    fields = ["name", "independence", "tryouts"]

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        """There is only one, so go straight to it."""
        if pk := Community.load().pk:
            return redirect("admin:sessions_app_community_change", pk)
        return redirect("admin:sessions_app_community_add")

    def get_model_perms(self, request: HttpRequest) -> dict[str, bool]:
        # The index offers "Change" even while the defaults stand in for a row.
        return {**super().get_model_perms(request), "add": False}

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return forms.model_to_dict(Community.load(), exclude=["id"])

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context |= {**_ONE_BUTTON, "title": "Community", "subtitle": None}
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Community, form: Any, change: bool) -> None:
        obj.pk = describe_community(obj.name, obj.independence, tryouts=obj.tryouts).pk

    def has_delete_permission(self, request: HttpRequest, obj: Community | None = None) -> bool:
        return False


class _RulesForm(forms.ModelForm[CommunityRules]):
    text = ParagraphsField(
        label="Rules",
        rows=16,
        help_text="Plain text, shown on the rules page beside the games' own rules. Saving "
        "publishes a new version, which cannot be changed or deleted. Players who have already "
        "registered stay on record with the version that they accepted.",
    )

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        current = CommunityRules.objects.first()
        if current and current.text == text:
            raise forms.ValidationError(f"Version {current.version} already says exactly this.")
        return text


@admin.register(CommunityRules)
class CommunityRulesAdmin(admin.ModelAdmin[CommunityRules]):
    form = _RulesForm
    list_display = ["__str__", "opening", "published_by", "published_at"]
    list_select_related = ["published_by"]
    search_fields = ["text"]

    def opening(self, rules: CommunityRules) -> str:
        return Truncator(rules.text).chars(100)

    def get_fields(self, request: HttpRequest, obj: CommunityRules | None = None) -> list[Any]:
        return ["text", *self.get_readonly_fields(request, obj)]

    def get_readonly_fields(
        self, request: HttpRequest, obj: CommunityRules | None = None
    ) -> list[str]:
        return ["published_by", "published_at"] if obj else []

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        current = CommunityRules.objects.first()
        return {"text": current.text} if current else {}

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if context["original"] is None:
            version = CommunityRules.current_version() + 1
            context |= {**_ONE_BUTTON, "title": f"Publish version {version} of the community rules"}
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(
        self, request: HttpRequest, obj: CommunityRules, form: Any, change: bool
    ) -> None:
        published = publish_rules(signed_in_admin(request), obj.text)
        obj.pk, obj.version = published.pk, published.version

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
