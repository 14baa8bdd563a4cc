from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.domain.invitations import invite_host, redate_invitations
from accounts.models import Invitation

pytestmark = pytest.mark.django_db


def test_an_invitation_made_while_the_clock_was_ahead_lasts_no_longer(ada, time_machine):
    start = timezone.now()
    time_machine.move_to(start + timedelta(days=365))
    invite_host(ada, "Misdated")
    time_machine.move_to(start - timedelta(days=2))
    invite_host(ada, "Older")
    usable = []
    for days in (0, 13, 15):
        time_machine.move_to(start + timedelta(days))
        redate_invitations()
        usable.append({each.note for each in Invitation.objects.usable()})
    assert usable == [{"Misdated", "Older"}, {"Misdated"}, set()]
