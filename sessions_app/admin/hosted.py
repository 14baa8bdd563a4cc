"""What the admin can do about a session or a series whose hosts have gone."""

from typing import Any, ClassVar

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html

from accounts.models import User
from accounts.views.access import signed_in_admin
from common import refusals
from sessions_app.admin.base import ReadOnlyAdmin
from sessions_app.domain.hosts import Change


class _HostField(forms.ModelChoiceField[User]):
    def label_from_instance(self, obj: User) -> str:
        return obj.both_names


class _OrganizerForm(forms.Form):
    organizer = _HostField(User.objects.filter(is_active=True), label="New organizer")


class HostedAdmin(ReadOnlyAdmin):
    actions = ["step_in", "hand_over"]
    add_cohost: ClassVar[Change]
    change_organizer: ClassVar[Change]

    @admin.action(description="Become a co-host (shown in the public log)")
    def step_in(self, request: HttpRequest, chosen: QuerySet[Any]) -> None:
        me = signed_in_admin(request)
        self._change_each(request, chosen, type(self).add_cohost, me, "{} now co-hosts {}.")

    @admin.action(description="Hand over to another organizer (shown in the public log)")
    def hand_over(self, request: HttpRequest, chosen: QuerySet[Any]) -> HttpResponse | None:
        form = _OrganizerForm(request.POST if "organizer" in request.POST else None)
        if form.is_valid():
            change, host = type(self).change_organizer, form.cleaned_data["organizer"]
            self._change_each(request, chosen, change, host, "{} is now the organizer of {}.")
            return None
        context = {"title": "Hand over", "opts": self.opts, "chosen": chosen, "form": form}
        context |= self.admin_site.each_context(request)
        return render(request, "admin/hand_over.html", context)

    def _change_each(
        self, request: HttpRequest, chosen: QuerySet[Any], change: Change, host: User, done: str
    ) -> None:
        for hosted in chosen:
            with refusals.Attempt() as attempt:
                change(hosted, signed_in_admin(request), host)
            if attempt.refusal:
                self.message_user(request, f"{hosted}: {attempt.refusal}", messages.WARNING)
            else:
                link = format_html('<a href="{}">{}</a>', hosted.dashboard_url, hosted)
                self.message_user(request, format_html(done, host, link))
