from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps


class AccountsConfig(AppConfig):
    default = True
    name = "accounts"


class AdminConfig(admin_apps.AdminConfig):
    """Stands in for `django.contrib.admin`, so that `admin.site` is this project's."""

    default = False
    default_site = "accounts.admin_site.AdminSite"
