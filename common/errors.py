from http import HTTPStatus


class Refused(Exception):
    """An action that the rules do not allow. Its text is a sentence for the person who tried."""

    status: int = HTTPStatus.UNPROCESSABLE_ENTITY
    # The form field that is at fault, if the refusal knows better than the view does.
    field: str | None = None

    def __init__(self, sentence: object, *, status: int = 0, field: str | None = None) -> None:
        super().__init__(sentence)
        self.status, self.field = status or self.status, field or self.field
