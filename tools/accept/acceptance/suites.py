"""The steps that run the bundled tests."""

import os
import sys
from pathlib import Path
from xml.etree import ElementTree

from acceptance.processes import Command, Finished
from acceptance.results import Result, StepFailed
from acceptance.run import Run, in_parallel

_LISTED_TESTS = 4
_LONG_SUITES = [rf".*\.Cuda{name}Test\b.*" for name in ("Sampler", "Loader", "(Typed)?Tiers")]


def gpu_tests(run: Run) -> Result:
    """In several JVMs, since most of the hundreds of tests wait for a new CUDA context."""
    every_place = str(run.workload.every_combination).lower()
    java_options = f"{os.environ.get('JAVA_OPTS', '')} -Dgraphfeed.everyPlace={every_place}"
    filters = [f"--include-classname={classes}" for classes in _LONG_SUITES]
    filters.append(f"--exclude-classname={'|'.join(_LONG_SUITES)}")

    def run_share(number: int) -> Finished:
        reports = f"--reports-dir={run.scratch / f'junit-{number}'}"
        command: Command = [run.bundle / "gpu-tests", filters[number], reports]
        return run.execute(command, JAVA_OPTS=java_options)

    finished = in_parallel(run_share, range(len(filters)))
    return judge(finished, sorted(run.scratch.glob("junit-*/TEST-*.xml")))


def python_tests(run: Run) -> Result:
    pytest = [sys.executable, "-m", "pytest", "-v", "-p", "no:cacheprovider"]
    report = f"--junitxml={run.scratch / 'pytest.xml'}"
    finished = run.execute(
        [*pytest, report, "-m", "not needs_spark", run.bundle / "python/tests"],
        GRAPHFEED_TEST_DATASETS=str(run.bundle / "datasets"),
    )
    return judge([finished], list(run.scratch.glob("pytest.xml")))


def judge(finished: list[Finished], junit_reports: list[Path]) -> Result:
    tests = [test for file in junit_reports for test in ElementTree.parse(file).iter("testcase")]
    failed, skipped = _having(tests, "failure", "error"), _having(tests, "skipped")
    if failed:
        raise StepFailed(f"{len(failed)} of {len(tests)} tests failed: {_some(failed)}")
    for process in finished:
        process.checked()
    if len(skipped) == len(tests):
        raise StepFailed("no test ran")
    left_out = f"{len(skipped)} skipped: {_some(skipped)}" if skipped else "none skipped"
    return Result(f"{len(tests) - len(skipped)} tests passed, with {left_out}")


def _having(tests: list[ElementTree.Element], *tags: str) -> list[str]:
    return [
        f"`{test.get('classname', '').rpartition('.')[2]}.{test.get('name')}`"
        for test in tests
        if any(child.tag in tags for child in test)
    ]


def _some(names: list[str]) -> str:
    return ", ".join(names[:_LISTED_TESTS]) + (" and others" if names[_LISTED_TESTS:] else "")
