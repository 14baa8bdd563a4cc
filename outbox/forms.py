"""The forms of a destination, of who gets a private message, and of a browser's subscription."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from cryptography.hazmat.primitives.asymmetric import ec
from django import forms
from django.conf import settings
from django.core.validators import RegexValidator
from django.http import QueryDict
from django.utils.html import escape
from django.utils.http import urlsafe_base64_decode
from django.utils.translation import gettext_lazy as _

from common import refusals
from outbox.domain.news import Topic, offered_topics
from outbox.domain.private_messages import Recipient
from outbox.domain.services import SERVICES, default_topics, service_of
from outbox.models import Delivery, Destination, Owner
from outbox.rules import addresses
from outbox.rules.addresses import AddressError, Fault
from sessions_app.forms.settings import zone_choices

_BAD_KEY = _("Your browser gave a key that cannot be used.")
_FAULTS = {
    Fault.MALFORMED: _("That is not a whole address. Paste all of it, starting with https://."),
    Fault.HAS_PASSWORD: _("The address must not have a user name or password before its server."),
    Fault.NOT_HTTPS: _(
        "The address must start with https://, so that nobody can read it on the way."
    ),
    Fault.NOT_PUBLIC: _(
        "That is a private address, and destinations must be public. For one on this site’s own "
        "network, the admin can set BATTLESHIP_PRIVATE_DESTINATIONS=1."
    ),
}
_TAKEN_CARE_OF = (Delivery.State.SENT, Delivery.State.WAITING)
# Every Discourse forum has these groups, and a message to a group reaches all its members.
_GROUPS = re.compile(r"everyone|admins|moderators|staff|trust_level_\d", re.IGNORECASE)
_VERBATIM = {"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}


class ForumNameField(forms.CharField):
    """One user of a Discourse forum. A comma would name several, so it is refused."""

    default_validators = [
        RegexValidator(
            r"\A[\w.-]{1,60}\Z",
            _("A forum name has only letters, digits, dots, dashes and underscores."),
        )
    ]

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(widget=forms.TextInput(_VERBATIM), **kwargs)

    def to_python(self, value: Any) -> str:
        return str(value or "").strip().removeprefix("@")


class DestinationForm(forms.Form):
    """For one kind. Given a `destination`, a secret that is left empty stays as it is."""

    template_name = "outbox/parts/form.html"

    kind = forms.CharField(required=False, widget=forms.HiddenInput)
    url = forms.CharField(
        max_length=2000, widget=forms.TextInput({**_VERBATIM, "inputmode": "url"})
    )
    api_key = forms.RegexField(
        r"\A[!-~]+\Z",
        label=_("API key"),
        max_length=500,
        strip=True,
        widget=forms.TextInput(_VERBATIM),
        error_messages={"invalid": _("An API key has only letters and digits, with no spaces.")},
    )
    api_username = ForumNameField(
        label=_("User name"),
        help_text=_(
            "The forum user who makes the posts. It should be a staff user, or the one who started "
            "the topic: anybody else is refused after three replies in a row."
        ),
    )
    # Unticked boxes are not sent, so this tells "none of them" from a POST that leaves a new
    # destination with the usual topics.
    chosen = forms.BooleanField(required=False, initial=True, widget=forms.HiddenInput)

    def __init__(
        self,
        data: QueryDict | None,
        owner: Owner,
        kind: str,
        destination: Destination | None = None,
    ) -> None:
        super().__init__(data, auto_id=f"{kind}-%s", initial={"kind": kind})
        self.service, self.destination = SERVICES[kind], destination
        self.heading, self.instructions = self.service.heading, self.service.instructions
        self.fields["url"].label = str(self.service.url_label)
        if not self.service.takes_key:
            del self.fields["api_key"], self.fields["api_username"]
        self._topics = destination.topics if destination else default_topics(kind)
        self._offered = offered_topics(owner)
        for topic in self._offered:
            self.fields[f"topic_{topic}"] = forms.BooleanField(
                label=topic.label, required=False, initial=topic in self._topics
            )
        if destination:
            self._keep_secrets(destination)

    def access_fields(self) -> list[forms.BoundField]:
        return [each for each in self.visible_fields() if not each.name.startswith("topic_")]

    def topic_fields(self) -> list[forms.BoundField]:
        return [self[f"topic_{topic}"] for topic in self._offered]

    def clean_url(self) -> str:
        if not (text := self.cleaned_data["url"]):
            return ""
        try:
            url = addresses.parse_address(text, allow_private=settings.PRIVATE_DESTINATIONS)
        except AddressError as error:
            raise forms.ValidationError(_FAULTS[error.fault]) from None
        with refusals.as_invalid():
            return self.service.clean_address(url)

    def clean(self) -> None:
        if not self.destination and self.cleaned_data.get("kind") != self.initial["kind"]:
            self.add_error(None, _("Choose Discord, Discourse or a webhook."))
        if self.errors:
            return
        if not set(self.topics()).intersection(self._offered):
            self.add_error(None, _("Tick at least one thing to send."))
        if self.destination and self.service.takes_key and not self.cleaned_data["api_key"]:
            # Else a co-host could have the key sent to a server of theirs, or post as anybody.
            access = self.access()
            is_same_user = access["api_username"] == self.destination.api_username
            if not (is_same_user and service_of(self.destination).has_same_users(access["url"])):
                self.add_error("api_key", _("For another forum or user, give the key again."))

    def access(self) -> dict[str, str]:
        kept = (self.destination or Destination()).access
        return {name: self.cleaned_data.get(name) or kept[name] for name in kept}

    def topics(self) -> list[str]:
        ticked = [topic.value for topic in self._offered if self.cleaned_data[f"topic_{topic}"]]
        if not (ticked or self.destination or self.cleaned_data["chosen"]):
            return list(self._topics)
        return [*ticked, *(topic for topic in self._topics if Topic(topic) not in self._offered)]

    def _keep_secrets(self, destination: Destination) -> None:
        for name, ends in (("url", destination.shown_url), ("api_key", destination.shown_key)):
            if field := self.fields.get(name):
                words = _("It is now %(ends)s. Leave this empty to keep it.")
                field.required, field.help_text = False, escape(words % {"ends": ends})
        self.initial["api_username"] = destination.api_username


class RecipientsForm(forms.Form):
    """Its fields are named by seat, so a preview cannot pass from a player to their substitute."""

    def __init__(self, data: QueryDict | None, recipients: Sequence[Recipient]) -> None:
        super().__init__(data)
        self.recipients = recipients
        for each in recipients:
            has_had_one = each.earlier is not None and each.earlier.state in _TAKEN_CARE_OF
            tick = f"send_{each.seat_id}"
            is_ticked = each.is_name_known and not has_had_one
            self.fields[tick] = forms.BooleanField(required=False, initial=is_ticked)
            name = self.fields[f"to_{each.seat_id}"] = ForumNameField(
                label=_("Forum name of %(name)s") % {"name": each.name},
                initial=each.likely_forum_name,
                required=data is not None and tick in data,
                error_messages={"required": _("Give their forum name, or untick them.")},
            )
            if not name.required:
                name.validators = []

    def rows(self) -> list[tuple[Recipient, forms.BoundField, forms.BoundField]]:
        return [
            (each, self[f"send_{each.seat_id}"], self[f"to_{each.seat_id}"])
            for each in self.recipients
        ]

    def clean(self) -> None:
        if self.errors:
            return
        addressed = self.addressed()
        if not addressed:
            self.add_error(None, _("Tick at least one player."))
        first_with: dict[str, Recipient] = {}
        for each, forum_name in addressed:
            if _GROUPS.fullmatch(forum_name):
                words = _("That is the name of a group, whose members would all see the ships.")
                self.add_error(f"to_{each.seat_id}", words)
            elif (first := first_with.setdefault(forum_name.casefold(), each)) is not each:
                words = _("%(name)s has that forum name too. Nobody may see two players’ ships.")
                self.add_error(f"to_{each.seat_id}", words % {"name": first.name})

    def addressed(self) -> list[tuple[Recipient, str]]:
        values = self.cleaned_data
        return [
            (each, values[f"to_{each.seat_id}"])
            for each in self.recipients
            if values[f"send_{each.seat_id}"]
        ]


class SubscriptionForm(forms.Form):
    """What a browser's `PushSubscription` holds. Its two keys come in URL-safe base64."""

    endpoint = forms.RegexField(r"^[!-~]+\Z", max_length=2000)
    p256dh = forms.CharField()
    auth = forms.CharField()
    time_zone = forms.CharField(required=False)

    def clean_time_zone(self) -> str:
        """With a zone that this site does not know, times are given in the game's."""
        name: str = self.cleaned_data["time_zone"]
        return name if name in dict(zone_choices()) else ""

    def clean_p256dh(self) -> bytes:
        key = self._key("p256dh", 65)
        try:
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), key)
        except ValueError:
            raise forms.ValidationError(_BAD_KEY) from None
        return key

    def clean_auth(self) -> bytes:
        return self._key("auth", 16)

    def _key(self, name: str, length: int) -> bytes:
        with suppress(ValueError):
            if len(key := urlsafe_base64_decode(self.cleaned_data[name])) == length:
                return key
        raise forms.ValidationError(_BAD_KEY)
