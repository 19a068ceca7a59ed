"""One loader in the JVM, from its opening to its close."""

import functools
import logging
import os
from collections.abc import Callable, Mapping
from typing import Any

import torch

from graphfeed import _options, _placing, _seeds, _server
from graphfeed._batch import Batch
from graphfeed._errors import GraphFeedError, OptionError
from graphfeed._ipc import Inbox
from graphfeed._receiver import Receiver
from graphfeed._schema import Schema

_log = logging.getLogger("graphfeed")
_NO_CUDA = "this torch cannot use a GPU"


class Feed:
    def __init__(
        self,
        path: str | os.PathLike[str],
        options: dict[str, Any],
        seeds: Any,
        device: str | torch.device,
        handoff: str,
        retain_limit: int,
        conf: Mapping[str, str],
    ) -> None:
        target = _placing.target(device)
        if handoff not in ("copy", "ipc"):
            raise OptionError(f"handoff is 'copy' or 'ipc', not {handoff!r}")
        if handoff == "ipc" and target.torch_gpu is None:
            why = "device is 'cpu'" if target.kind == "cpu" else _NO_CUDA
            raise OptionError(f"handoff='ipc' needs a GPU, but {why}")
        retain_limit = _options.whole("retain_limit", retain_limit, 1 << 31)
        listed = _seeds.Listed(seeds)
        self.warnings = []
        if _placing.add_rank(options) and listed.encoded:
            self.warnings.append(
                f"the seeds are divided among {options['ranks']} ranks, so each must list the same"
                " ones; state rank and ranks if they do, or ranks=1 if these are this rank's own"
            )
        request = {
            "location": _options.location(path),
            "conf": dict(conf),
            "options": _options.encode({**options, "device": target.kind}),
            "seeds": listed.encoded,
            "gpu": target.gpu,
            "cpu_reason": None if target.torch_gpu else _NO_CUDA,
        }
        self._pass = 0
        self._receiver: Receiver | None = None
        self._server: _server.Server | None
        server, self._number = _server.join(self)
        self._server = server
        try:
            inbox = (
                server.inbox(target.torch_gpu) if target.torch_gpu and handoff == "ipc" else None
            )
            described = self.call("open", consumer_event=inbox and inbox.handle, **request)
            self.schema = Schema(described, str(options.get("expand")).lower() == "new", listed)
            listed.check_masks(self.schema.node_types)
            self._adopt(described, target)
            self._receiver = Receiver(
                server, self.schema, self.device, _connect(inbox, described), retain_limit
            )
        except BaseException:
            self.close()
            raise

    def _adopt(self, described: Any, target: _placing.Target) -> None:
        self.steps: int = described["steps"]
        self.warnings += described["warnings"]
        self.device = torch.device("cpu")
        if described["device"] == "cuda" and target.torch_gpu:
            self.device = target.torch_gpu
        elif described["device"] == "cuda":
            self.warnings.append(f"batches are made on a GPU but arrive on the CPU: {_NO_CUDA}")
        for note in described["notes"]:
            _log.info(note)

    def call(self, action: str, **arguments: object) -> Any:
        if self._server is None:
            raise GraphFeedError("the loader is closed")
        with self._server.turn():
            return self._server.request(action, loader=self._number, **arguments)

    def start(self, epoch: int, first_batch: int) -> tuple[int, Callable[[], Batch]]:
        """The number of batches to come, and what takes each."""
        epoch = _options.whole("the epoch", epoch, 1 << 31)
        first_batch = _options.whole("start_batch", first_batch, 1 << 63)
        self._pass += 1
        take = functools.partial(self._take, self._pass)
        return self.call("start", epoch=epoch, first_batch=first_batch), take

    def _take(self, own_pass: int) -> Batch:
        if self._receiver is None:
            raise GraphFeedError("the loader is closed")
        if own_pass != self._pass:
            raise GraphFeedError("a newer iterator of this loader has replaced this one")
        return self._receiver.next_batch(self._number)

    def close(self) -> None:
        server, self._server, self._receiver = self._server, None, None
        if server is not None:
            server.leave(self._number)


def _connect(inbox: Inbox | None, described: Any) -> Inbox | None:
    if inbox is None or described["ready_event"] is None:
        return None
    inbox.connect(described["ready_event"])
    return inbox
