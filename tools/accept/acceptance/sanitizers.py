"""The steps that run small loads under ``compute-sanitizer``."""

import re
from typing import Any

from acceptance.cases import all_cases
from acceptance.checksums import compare_loads, judge
from acceptance.processes import Command
from acceptance.results import Result, StepFailed, StepSkipped
from acceptance.run import Run, printed_json

TOOLS = ("memcheck", "racecheck", "synccheck")

_FLAGS = (
    *("--error-exitcode", "86"),
    *("--target-processes", "all"),
    # A JVM can take longer than the default to make its first CUDA call.
    *("--launch-timeout", "120"),
    # The loader checks every call's result itself, and recovers from some errors.
    *("--report-api-errors", "no"),
    # Several run at once, and each takes a port.
    *("--max-connections", "64"),
    *("--print-limit", "10"),
)
_SUMMARY = re.compile(r"^=+ (?:ERROR|RACECHECK) SUMMARY: (\d+).*", re.MULTILINE)


def check(tool: str, run: Run) -> Result:
    sanitizer = run.nvidia_tool("compute-sanitizer")

    def ask_sanitized(load: Command) -> Any:
        finished = run.execute([sanitizer, "--tool", tool, *_FLAGS, *load])
        printed = finished.stdout + finished.stderr
        if "Device not supported" in printed:
            raise StepSkipped("`compute-sanitizer` does not support this device")
        summaries = list(_SUMMARY.finditer(printed))
        # Racecheck's warnings are findings too, whatever the exit status.
        if findings := [summary[0] for summary in summaries if int(summary[1])]:
            raise StepFailed(findings[0].lstrip("= "))
        if error := re.search(r"^=+ Error: (.*)", printed, re.MULTILINE):
            raise StepFailed(f"the sanitizer says: {error[1]}")
        finished.checked()
        if not summaries:
            raise StepFailed("the sanitizer printed no summary")
        return printed_json(finished)

    cases = all_cases(run, run.workload.sanitized, every_combination=False)
    return Result(f"no findings, and {judge(compare_loads(run, cases, ask_sanitized))}")
