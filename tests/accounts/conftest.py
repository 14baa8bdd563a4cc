import pytest
from django.test import Client

from accounts.models import User


@pytest.fixture
def password():
    return "kettle mast violin"


@pytest.fixture
def ada(db, password):
    """The admin."""
    return User.objects.create_superuser("Ada", password=password)


@pytest.fixture
def hal(db, password):
    """An ordinary host."""
    return User.objects.create_user("Hal", password=password, display_name="Harbour Net")


@pytest.fixture
def as_ada(ada):
    client = Client()
    client.force_login(ada)
    return client


@pytest.fixture
def as_hal(hal):
    client = Client()
    client.force_login(hal)
    return client
