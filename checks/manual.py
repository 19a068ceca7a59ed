"""Reads the Markdown pages: runs their code as it is printed, and follows their links."""

import itertools
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

FENCE = re.compile(r"^(<!-- not run.*-->\n)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)
DECIMAL = re.compile(r"\d+\.\d+")
# Training rounds differently on each processor. Every other character must be as shown.
DECIMAL_TOLERANCE = 0.03
# How to run a script in each language, and how it prints the form feed that ends a block's output.
LANGUAGES = {
    "sh": (["bash", "-euo", "pipefail", "-c"], r"printf '\f'"),
    "python": (["python", "-c"], r"print(end='\f')"),
}


@dataclass
class Snippet:
    language: str
    code: str
    shown_output: str | None = None


def snippets(markdown: str) -> list[Snippet]:
    """A `text` block is the output of the block before it. `<!-- not run ... -->` skips one."""
    found: list[Snippet] = []
    for skipped, language, code in FENCE.findall(markdown):
        if skipped or language == "mermaid":
            continue
        if language == "text":
            assert found and found[-1].shown_output is None, f"no code prints this:\n{code}"
            found[-1].shown_output = code
        else:
            assert language in LANGUAGES, f"cannot run '{language}':\n{code}"
            found.append(Snippet(language, code))
    return found


def same_output(shown: str, printed: str) -> bool:
    pairs = zip(DECIMAL.findall(shown), DECIMAL.findall(printed), strict=False)
    return DECIMAL.split(shown) == DECIMAL.split(printed) and all(
        abs(float(a) - float(b)) <= DECIMAL_TOLERANCE for a, b in pairs
    )


def run(markdown: str, folder: Path, env: dict[str, str]) -> None:
    """Blocks that follow each other in one language share a process, as a reader's would."""
    for language, group in itertools.groupby(snippets(markdown), lambda s: s.language):
        blocks = list(group)
        command, end_of_block = LANGUAGES[language]
        script = "".join(f"{block.code}{end_of_block}\n" for block in blocks)
        done = subprocess.run(
            [*command, script], cwd=folder, env=env, capture_output=True, text=True, timeout=600
        )
        assert done.returncode == 0, f"this failed:\n{script}\n{done.stderr[-4000:]}"
        for block, printed in zip(blocks, done.stdout.split("\f")[:-1], strict=True):
            assert block.shown_output is None or same_output(block.shown_output, printed), (
                f"this:\n{block.code}\nprinted:\n{printed}\nand not:\n{block.shown_output}"
            )


def anchors(markdown: str) -> set[str]:
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", markdown), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(file: Path, root: Path) -> list[str]:
    """Relative links in a page or notebook, and pages that any file names by their `docs/` path."""
    text = file.read_text(errors="replace")
    links = [(root, path) for path in re.findall(r"(?<![\w/])docs/[\w-]+\.md(?:#[\w-]+)?", text)]
    if file.suffix in (".md", ".ipynb"):
        targets = re.findall(r"\]\(([^)\s]+)\)", FENCE.sub("", text))
        links += [(file.parent, target) for target in targets if not re.match(r"\w+:", target)]

    def resolves(base: Path, link: str) -> bool:
        path, _, anchor = unquote(link).partition("#")
        target = base / path if path else file
        return target.exists() and (not anchor or anchor in anchors(target.read_text()))

    return [link for base, link in links if not resolves(base, link)]
