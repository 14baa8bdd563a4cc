from django.urls import URLPattern

app_name = "salvo"
urlpatterns: list[URLPattern] = []
