"""Each part's steps. The one whose time is the least certain is last, to get all that is left."""

from functools import partial

from acceptance import checksums, host, kernel_times, sanitizers, speed, suites
from acceptance.schedule import Step

HOST = Step("host", 20, host.describe)

PARTS = {
    "correctness": [
        HOST,
        Step("checksums", 170, checksums.in_the_jvm),
        Step("python-batches", 60, checksums.in_python),
        Step("python-consumers", 30, checksums.with_late_readers),
        *(Step(tool, 25, partial(sanitizers.check, tool)) for tool in sanitizers.TOOLS),
        Step("python-tests", 45, suites.python_tests),
        Step("gpu-tests", 120, suites.gpu_tests),
    ],
    "speed": [
        HOST,
        Step("bench", 130, speed.bench),
        Step("python-rate", 100, speed.python_rate),
        Step("training", 60, speed.training),
        Step("pinned", 30, speed.pinned),
        Step("ncu", 50, kernel_times.profile, may_be_skipped=True),
        Step("large-table", 130, speed.large_table, may_be_skipped=True),
    ],
}
