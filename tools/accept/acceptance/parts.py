"""Each part's steps. The one whose time is the least certain is last, to get all that is left."""

from functools import partial

from acceptance import checksums, host, kernel_times, sanitizers, speed, suites
from acceptance.schedule import Step

HOST = Step("host", 15, host.describe)

PARTS = {
    "correctness": [
        HOST,
        Step("checksums", 140, checksums.in_the_jvm),
        Step("python-batches", 55, checksums.in_python),
        Step("python-consumers", 30, checksums.with_late_readers),
        *(Step(tool, 25, partial(sanitizers.check, tool)) for tool in sanitizers.TOOLS),
        Step("python-tests", 90, suites.python_tests),
        Step("gpu-tests", 115, suites.gpu_tests),
    ],
    "speed": [
        HOST,
        Step("bench", 120, speed.bench),
        Step("python-rate", 100, speed.python_rate),
        Step("training", 60, speed.training),
        Step("pinned", 30, speed.pinned),
        Step("ncu", 50, kernel_times.profile, may_be_skipped=True),
        Step("large-table", 145, speed.large_table, may_be_skipped=True),
    ],
}
