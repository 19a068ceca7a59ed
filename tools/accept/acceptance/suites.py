"""The steps that run the bundled tests."""

import os
import sys
from pathlib import Path
from xml.etree import ElementTree

from acceptance.processes import Finished
from acceptance.results import Result, StepFailed
from acceptance.run import Run

_LISTED_TESTS = 4


def gpu_tests(run: Run) -> Result:
    every_place = str(run.workload.every_combination).lower()
    finished = run.execute(
        [run.bundle / "gpu-tests", f"--reports-dir={run.scratch / 'junit'}"],
        JAVA_OPTS=f"{os.environ.get('JAVA_OPTS', '')} -Dgraphfeed.everyPlace={every_place}",
    )
    return judge(finished, sorted(run.scratch.glob("junit/TEST-*.xml")))


def python_tests(run: Run) -> Result:
    pytest = [sys.executable, "-m", "pytest", "-v", "-p", "no:cacheprovider"]
    report = f"--junitxml={run.scratch / 'pytest.xml'}"
    finished = run.execute(
        [*pytest, report, "-m", "not needs_spark", run.bundle / "python/tests"],
        GRAPHFEED_TEST_DATASETS=str(run.bundle / "datasets"),
    )
    return judge(finished, list(run.scratch.glob("pytest.xml")))


def judge(finished: Finished, junit_reports: list[Path]) -> Result:
    tests = [test for file in junit_reports for test in ElementTree.parse(file).iter("testcase")]
    failed, skipped = _having(tests, "failure", "error"), _having(tests, "skipped")
    if failed:
        raise StepFailed(f"{len(failed)} of {len(tests)} tests failed: {_some(failed)}")
    finished.checked()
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
