"""Lets the JVM and Python share the process's signals.

Java code raises SIGSEGV as a matter of course, so the JVM's handler must come first. It passes the
faults that are not its own to the handler that it found when it started.
"""

import contextlib
import ctypes
import faulthandler
import functools
import os
import signal
from collections.abc import Iterator
from typing import Any

_FAULTS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL)
_SUSPEND_SIGNAL = "_JAVA_SR_SIGNUM"
_STDERR = 2

_sigaction = ctypes.PyDLL(None).sigaction
# Room for a struct sigaction, which starts with the handler.
_Action = ctypes.c_size_t * 32
_jvm_actions: dict[int, Any] = {}


def _action(number: int) -> Any:
    action = _Action()
    _sigaction(number, None, action)
    return action


@contextlib.contextmanager
def starting_jvm() -> Iterator[None]:
    # While faulthandler is on, enabling it again changes only its file. So it goes beneath the
    # JVM's handler and stays on, and disabling it, as pytest does, only silences it.
    if not faulthandler.is_enabled():
        faulthandler.enable(_STDERR)
    # The JVM's default is SIGUSR2, with which schedulers announce the end of a job.
    os.putenv(_SUSPEND_SIGNAL, os.environ.get(_SUSPEND_SIGNAL, str(signal.SIGRTMAX - 3)))
    try:
        yield
    finally:
        if _SUSPEND_SIGNAL not in os.environ:
            os.unsetenv(_SUSPEND_SIGNAL)
    faulthandler.disable = functools.partial(faulthandler.enable, os.open(os.devnull, os.O_WRONLY))
    _jvm_actions.update({number: _action(number) for number in _FAULTS})


def restore_jvm_handlers() -> None:
    """Before Java runs, in case a library has since installed a crash handler of its own."""
    if _jvm_actions and _action(signal.SIGSEGV)[0] != _jvm_actions[signal.SIGSEGV][0]:
        for number, action in _jvm_actions.items():
            _sigaction(number, action, None)
