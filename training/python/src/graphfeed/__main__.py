"""The command line, as ``graphfeed`` and ``python -m graphfeed``."""

import os
import sys
from typing import NoReturn

from graphfeed import _java


def main() -> NoReturn:
    """Becomes the launcher, so that signals and the exit status are Java's own."""
    command = _java.launcher(*sys.argv[1:])
    try:
        os.execvp(command[0], command)
    except OSError as problem:
        sys.exit(f"graphfeed: cannot run {command[0]}: {problem.strerror}")


if __name__ == "__main__":
    main()
