"""The moderator's preview of pasted orders, as a browser would send it back."""

import re
from html import unescape


def paste_preview_fields(preview, *, tick_all=False):
    """The paste, each message's sender and its ticks. The hidden fields are not among them."""
    page = preview.text
    message = re.search(r'<textarea name="message"[^>]*>\n?([^<]*)', page)[1]
    fields = {"message": unescape(message)}
    for name, options in re.findall(r'<select [^>]*name="([\w-]+)"(.*?)</select>', page, re.S):
        fields[name] = re.findall(r'value="(\d*)" selected', options)
    for name, cell, checked in re.findall(r'name="(ticked-\d+)" value="(\w+)"( checked)?', page):
        if checked or tick_all:
            fields.setdefault(name, []).append(cell)
    return fields
