"""Checks and times graphfeed on this host's GPU, and writes a report and a log into OUT."""

import argparse
import os
import signal
import sys
import tempfile
from pathlib import Path

from acceptance import machine, report
from acceptance.parts import HOST, PARTS
from acceptance.processes import Processes
from acceptance.run import Run
from acceptance.schedule import run_steps
from acceptance.workloads import SIMULATED

_GRAPHS_BYTES = 6 << 30
_LOADS_RAM = 48 << 30


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="accept", description=__doc__)
    parser.add_argument("out", metavar="OUT", type=Path)
    parser.add_argument("part", nargs="?", choices=PARTS, help="default: both, one after the other")
    parser.add_argument("--only", metavar="STEP", action="append", help="may be repeated")
    parser.add_argument("--minutes", type=float, default=9, help="each part's limit; default: 9")
    arguments = parser.parse_args()
    arguments.parts = [arguments.part] if arguments.part else list(PARTS)
    known = dict.fromkeys(step.name for part in arguments.parts for step in PARTS[part])
    if unknown := set(arguments.only or ()) - set(known):
        parser.error(f"there is no step '{min(unknown)}'; the steps are {', '.join(known)}")
    if not arguments.minutes > 0:
        parser.error("--minutes is above 0")
    return arguments


def _accept(run: Run, arguments: argparse.Namespace, file: Path) -> bool:
    parts = [report.Part(name, PARTS[name]) for name in arguments.parts]
    command = f"accept OUT {arguments.part or ''}".strip()
    file.write_text(report.markdown(run, parts, command), "utf-8")
    for part in parts:
        chosen = [s for s in part.steps if s is HOST or s.name in (arguments.only or [s.name])]
        for outcome in run_steps(run, chosen, 60 * arguments.minutes):
            part.outcomes.append(outcome)
            print(f"{outcome.step.name}: {outcome.status.lower()}", file=sys.stderr, flush=True)
            # After every step, so that a run that is killed still leaves a report.
            file.write_text(report.markdown(run, parts, command), "utf-8")
    return not report.unacceptable(run, parts)


def main() -> int:
    arguments = _arguments()
    arguments.out.mkdir(parents=True, exist_ok=True)
    file = arguments.out / f"{arguments.part or 'acceptance'}.md"
    processes = Processes(file.with_suffix(".log"))

    def interrupt(*_: object) -> None:
        processes.interrupted = True

    # The steps have process groups of their own, which these signals do not reach.
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, interrupt)
    parent = machine.folder_for(_GRAPHS_BYTES, _LOADS_RAM)
    with tempfile.TemporaryDirectory(prefix="graphfeed-accept-", dir=parent) as scratch:
        run = Run(Path(__file__).resolve().parent.parent, Path(scratch), processes)
        if "CUDASIM" in os.environ:
            run.simulated, run.workload = True, SIMULATED
        passed = _accept(run, arguments, file)
    print(file.read_text("utf-8"), end="")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
