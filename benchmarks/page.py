"""Figures as Markdown, and their place in a page."""

import re
import statistics
from collections.abc import Iterable, Sequence
from pathlib import Path


def line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join([line(head), "|---" * len(head) + "|", *map(line, rows)])


def rate(values: Iterable[float]) -> str:
    median = statistics.median(values)
    return f"{median:,.{2 if median < 10 else 1 if median < 100 else 0}f}"


def ratio(pairs: Iterable[tuple[float, float]]) -> str:
    """The median and range of each pair's first value over its second."""
    ratios = [ours / theirs for ours, theirs in pairs]
    digits = 2 if statistics.median(ratios) < 2 else 1
    low, middle, high = (f"{pick(ratios):.{digits}f}" for pick in (min, statistics.median, max))
    return f"{middle}x ({low} to {high})"


def share(pairs: Iterable[tuple[float, float]], limit: str) -> str:
    return f"{statistics.median(used / most for used, most in pairs):.0%} of {limit}"


def find(page: Path, name: str) -> re.Match[str]:
    """What stands between the comments `<!-- name -->` and `<!-- end -->`."""
    pattern = f"(?<=<!-- {re.escape(name)} -->\n).*?(?=<!-- end -->)"
    found = list(re.finditer(pattern, page.read_text(), re.DOTALL))
    if len(found) != 1:
        raise SystemExit(f"{page} needs one <!-- {name} --> and an <!-- end --> after it")
    return found[0]


def replace(page: Path, name: str, text: str) -> None:
    old = find(page, name)
    page.write_text(f"{old.string[: old.start()]}\n{text}\n\n{old.string[old.end() :]}")


def rows(page: Path, name: str) -> list[dict[str, str]]:
    """Reads a table back, as each row's cells by their headings."""
    lines = find(page, name)[0].strip().splitlines()
    head, _, *body = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return [dict(zip(head, cells, strict=True)) for cells in body]
