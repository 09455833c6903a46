class Error(RuntimeError):
    """A failure whose message names the cause and the remedy."""

    __module__ = "fpmkit"


class IncompleteSetup(Error):
    """Too little is known of the microscope. `missing` holds the keywords to give."""

    __module__ = "fpmkit"

    def __init__(self, message: str, missing: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.missing = missing
