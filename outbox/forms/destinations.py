"""Adding a destination, and changing one."""

from typing import Any

from django import forms
from django.conf import settings
from django.core.validators import RegexValidator
from django.http import QueryDict
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _

from outbox.domain.destinations import Access, access_of, is_same_forum
from outbox.domain.news import default_topics, offered_topics
from outbox.models import Destination, Owner, Topic
from outbox.rules import addresses
from outbox.rules.addresses import AddressError, Fault

Kind = Destination.Kind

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
    Fault.NOT_DISCORD: _(
        "That is not the address of a Discord webhook, which ends in /api/webhooks/, a number and "
        "a token. Use “Copy Webhook URL” in the channel’s settings."
    ),
    Fault.NOT_A_TOPIC: _(
        "That is not the address of a topic, which ends in /t/, its name and its number. Open the "
        "topic and copy the address from the browser."
    ),
}
_URL_LABELS = {
    "discord": _("The webhook’s address"),
    "discourse": _("The topic’s address"),
    "webhook": _("The bot’s address"),
}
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
    """For one kind. Given a `destination`, a field that is left empty stays as it is."""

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
    # Unticked boxes are not sent, so this tells "none of them" from a POST that does not choose.
    chosen = forms.BooleanField(required=False, initial=True, widget=forms.HiddenInput)

    def __init__(
        self,
        data: QueryDict | None,
        owner: Owner,
        kind: str,
        destination: Destination | None = None,
    ) -> None:
        super().__init__(data, auto_id=f"{kind}-%s", initial={"kind": kind})
        self.service, self.destination = kind, destination
        self.fields["url"].label = _URL_LABELS[kind]
        if kind != Kind.DISCOURSE:
            del self.fields["api_key"], self.fields["api_username"]
        self._topics = destination.topics if destination else default_topics(kind)
        self._offered = offered_topics(owner)
        for topic in self._offered:
            self.fields[f"topic_{topic}"] = forms.BooleanField(
                label=topic.label, required=False, initial=topic in self._topics
            )
        if destination:
            self._keep_what_is_left_empty(destination)

    def access_fields(self) -> list[forms.BoundField]:
        return [each for each in self.visible_fields() if not each.name.startswith("topic_")]

    def topic_fields(self) -> list[forms.BoundField]:
        return [self[f"topic_{topic}"] for topic in self._offered]

    def clean_url(self) -> str:
        if not (text := self.cleaned_data["url"]):
            return ""
        try:
            url = addresses.parse_address(text, allow_private=settings.PRIVATE_DESTINATIONS)
            if self.service == Kind.DISCORD and not addresses.is_discord_webhook(url):
                raise AddressError(Fault.NOT_DISCORD)
            if self.service == Kind.DISCOURSE:
                topic = addresses.forum_topic(url)
                return f"{topic.forum}/t/{topic.number}"
        except AddressError as error:
            raise forms.ValidationError(_FAULTS[error.fault]) from None
        return str(url)

    def clean(self) -> None:
        if not self.destination and self.cleaned_data.get("kind") != self.service:
            self.add_error(None, _("Choose Discord, Discourse or a webhook."))
        if self.errors:
            return
        if not set(self.topics()).intersection(self._offered):
            self.add_error(None, _("Tick at least one thing to send."))
        if self.destination and self.service == Kind.DISCOURSE and not self.cleaned_data["api_key"]:
            # Else a co-host could have the key sent to a server of theirs, or post as anybody.
            access = self.access()
            is_same_user = access.api_username == self.destination.api_username
            if not (is_same_user and is_same_forum(self.destination, access.url)):
                self.add_error("api_key", _("For another forum or user, give the key again."))

    def access(self) -> Access:
        kept = vars(access_of(self.destination)) if self.destination else {}
        names = ("url", "api_key", "api_username")
        return Access(*(self.cleaned_data.get(name) or kept.get(name, "") for name in names))

    def topics(self) -> list[str]:
        ticked = [topic.value for topic in self._offered if self.cleaned_data[f"topic_{topic}"]]
        if not (ticked or self.cleaned_data["chosen"]):
            return list(self._topics)
        return [*ticked, *(topic for topic in self._topics if Topic(topic) not in self._offered)]

    def _keep_what_is_left_empty(self, destination: Destination) -> None:
        shown = {"url": destination.shown_url, "api_key": destination.shown_key}
        for name in {"url", "api_key", "api_username"}.intersection(self.fields):
            self.fields[name].required = False
            if name in shown:
                words = _("It is now %(ends)s. Leave this empty to keep it.")
                self.fields[name].help_text = escape(words % {"ends": shown[name]})
        self.initial["api_username"] = destination.api_username
