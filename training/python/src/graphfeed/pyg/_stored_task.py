"""A stored dataset's task as PyG has one: as ``y`` and masks, or as the seeds of one split."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from graphfeed._attributes import MASKS
from graphfeed._errors import OptionError

Mapper = Callable[[Any], torch.Tensor]


class SplitSeeds(NamedTuple):
    key: Any
    """PyG's node or edge type."""
    rows: torch.Tensor
    labels: torch.Tensor | None
    times: torch.Tensor | None
    negatives: torch.Tensor | None


def choose(tasks: list[Any], name: str | None, on_edges: bool) -> Any:
    """The task that is named, or else the first of this kind, if there is one."""
    fitting = [task for task in tasks if task["on_edges"] == on_edges]
    if name is None:
        return next(iter(fitting), None)
    for task in fitting:
        if task["name"] == name:
            return task
    kind, names = "edges" if on_edges else "nodes", [task["name"] for task in fitting]
    raise OptionError(f"the dataset has no task '{name}' on {kind}; it has {names}")


def labels_by_node(task: Any, name: str, count: int, mapped: Mapper) -> dict[str, torch.Tensor]:
    """``y`` and the masks of one node type. A node that the task lacks has -1 or NaN.

    There are none if a label belongs to a node at a time, or to one of its repeats: a neighbour's
    label might then be from the seed's future.
    """
    sets = {split: own[name] for split, own in task["sets"].items() if name in own}
    if not sets or any(one["times"] for one in sets.values()):
        return {}
    found = {mask: torch.zeros(count, dtype=torch.bool) for mask in MASKS.values()}
    for split, one in sets.items():
        rows = mapped(one["seeds"]).long()
        found[MASKS[split]][rows] = True
        if found[MASKS[split]].sum() < len(rows):
            return {}
        if one["labels"]:
            labels = mapped(one["labels"])
            missing = torch.nan if labels.is_floating_point() else -1
            if "y" not in found:
                found["y"] = labels.new_full((count, *labels.shape[1:]), missing)
            found["y"][rows] = labels
    return found


def seeds_of(task: Any, split: str, of_type: str | None, mapped: Mapper) -> tuple[Any, ...]:
    """The type's name, and the seeds with their labels, times and negatives."""
    if task is None:
        raise OptionError("split needs a task, and the dataset has none for this kind of loader")
    if split not in task["sets"]:
        raise OptionError(f"task '{task['name']}' has {list(task['sets'])}, and no split '{split}'")
    sets = task["sets"][split]
    name = of_type or next(iter(sets))
    if name not in sets or (of_type is None and len(sets) > 1):
        raise OptionError(
            f"the split has seeds of {list(sets)}; give one type as the loader's seeds"
        )
    parts = (sets[name][part] for part in ("labels", "times", "negatives"))
    return name, mapped(sets[name]["seeds"]).long(), *(part and mapped(part) for part in parts)
