from django import template

from battleship_site.upkeep import status

register = template.Library()
register.simple_tag(status.backup_failure)
