"""What sgfkit raises."""


class Error(Exception):
    """A game cannot be read, or a question about it cannot be answered."""


class BadArgument(Error, ValueError):
    """An argument would be wrong for any game."""


class IllegalMove(Error, ValueError):
    """The rules forbid a move."""


class NoSuchFile(Error, FileNotFoundError):
    """A path that was given does not exist."""


class WriteError(Error):
    """A result could not be written. The files are as they were."""


class EngineError(Error):
    """KataGo did not start, stopped answering, or refused a game."""


class NoReview(Error):
    """The record holds no review, and no engine was given."""


class ReadError(Error):
    """A file or a game could not be read. `game` is None if the whole file is concerned."""

    def __init__(self, path: str, game: int | None, cause: str) -> None:
        super().__init__(path, game, cause)
        self.path = path
        self.game = game
        self.cause = cause

    def __str__(self) -> str:
        game = "" if self.game is None else f" (game {self.game})"
        text = f"{self.path}{game}: {self.cause}"
        return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


class MixedBoards(ReadError, ValueError):
    """A game's board differs from that of the batches before it."""


class ReadWarning(UserWarning):
    """A file or a game could not be read, and the reading went on."""
