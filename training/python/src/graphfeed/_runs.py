"""The datasets that this program has itself written, and whose next loader takes the new run."""

_written: set[str] = set()


def note_written(location: str) -> None:
    _written.add(location)


def take_written(location: str) -> bool:
    """Whether it was written since the last call."""
    was = location in _written
    _written.discard(location)
    return was
