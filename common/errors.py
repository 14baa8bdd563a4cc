from http import HTTPStatus


class Refused(Exception):
    """An action that the rules do not allow. Its text is a sentence for the person who tried."""

    status = HTTPStatus.UNPROCESSABLE_ENTITY
    # The form field that is at fault, if the refusal knows better than the view does.
    field: str | None = None
