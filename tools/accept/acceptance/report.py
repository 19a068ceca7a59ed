"""The Markdown report."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median

from acceptance.results import Figure
from acceptance.run import Run
from acceptance.schedule import Outcome, Step

_FOLDERS = re.compile(r"(?<![\w.])/(?:[\w.+@-]+/)+")


@dataclass
class Part:
    name: str
    steps: Sequence[Step]
    outcomes: list[Outcome] = field(default_factory=list)


def unacceptable(run: Run, parts: Sequence[Part]) -> list[Outcome]:
    return [o for part in parts for o in part.outcomes if not o.is_acceptable(run.simulated)]


def markdown(run: Run, parts: Sequence[Part], command: str) -> str:
    blocks = ["# GPU acceptance run", f"This is the report of `{command}`. {_verdict(run, parts)}"]
    if run.simulated:
        blocks.append(
            "**It ran in the CUDA simulator at a small scale, and not on a GPU.** The steps' times"
            " say nothing about speed, and no speed is given."
        )
    blocks += ["## Host", _table(["Fact", "Value"], run.facts.items())]
    for part in parts:
        blocks += [f"## {part.name.capitalize()}", _steps(part)]
        if not run.simulated:
            blocks += _measurements(part.outcomes)
    return "\n\n".join(blocks) + "\n"


def _verdict(run: Run, parts: Sequence[Part]) -> str:
    if wrong := unacceptable(run, parts):
        reasons = (f"`{o.step.name}` ({o.status.lower()})" for o in wrong)
        return f"**The run failed**, because of {', '.join(reasons)}."
    outcomes = [outcome for part in parts for outcome in part.outcomes]
    if not_run := sum(len(part.steps) for part in parts) - len(outcomes):
        return f"**The run is incomplete**: {not_run} of its steps did not run."
    return "**The run passed.**"


def _steps(part: Part) -> str:
    rows = {step.name: ["Not run", "", ""] for step in part.steps}
    for outcome in part.outcomes:
        # A message may name a file, whose folder means nothing away from this host.
        detail = _FOLDERS.sub("", outcome.result.summary)
        sentence = f"{detail[:1].upper()}{detail[1:].rstrip('.')}."
        rows[outcome.step.name] = [outcome.status, f"{outcome.seconds:.0f}", sentence]
    header = ["Step", "Outcome", "Seconds", "Detail"]
    return _table(header, ([f"`{name}`", *row] for name, row in rows.items()))


def _measurements(outcomes: Sequence[Outcome]) -> list[str]:
    blocks = []
    if figures := [figure for outcome in outcomes for figure in outcome.result.figures]:
        header = ["Figure", "Measured", "Peer", "Peer's", "Ratio (range)", "Aim", "Met"]
        blocks += [
            "### Figures",
            "A figure with a range is the median of rounds that alternate with its peer's. The aims"
            " are for an H100 on the dense graph, and a missed one does not fail the run.",
            _table(header, map(_figure, figures)),
        ]
    for table in (outcome.result.table for outcome in outcomes if outcome.result.table):
        blocks += [f"### {table.title}", table.caption, _table(table.header, table.rows)]
    return blocks


def _figure(figure: Figure) -> list[str]:
    ratios = figure.ratios
    spread = f" ({min(ratios):.2f} to {max(ratios):.2f})" if len(ratios) > 1 else ""
    verdict = ["", ""]
    if aim := figure.aim:
        bound = f"{aim.bound:,g}" + ("x" if aim.of_ratio else f" {figure.unit}")
        limit = "At most" if aim.at_most else "At least"
        verdict = [f"{limit} {bound}", "Yes" if figure.meets(aim) else "**No**"]
    return [
        figure.name,
        f"{_number(median(figure.rounds))} {figure.unit}",
        figure.peer[0].upper() + figure.peer[1:],
        _number(median(figure.peer_rounds)),
        f"{median(ratios):.2f}x{spread}",
        *verdict,
    ]


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(" ".join(c.split()).replace("|", r"\|") for c in cells) + " |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)])
