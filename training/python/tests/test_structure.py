import ast
import graphlib
from pathlib import Path

import graphfeed

MODULES = {file.stem: file for file in Path(graphfeed.__file__).parent.glob("*.py")}


def imports_of(file):
    """The package's own modules that a file imports, also inside functions."""
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = f"graphfeed.{node.module or ''}".rstrip(".") if node.level else node.module
            names = [f"{parent}.{alias.name}" for alias in node.names]
        else:
            continue
        for package, module, *_ in (f"{name}.".split(".") for name in names):
            if package == "graphfeed":
                yield module if module in MODULES else "__init__"


def test_no_module_is_in_an_import_cycle():
    graph = {name: set(imports_of(file)) for name, file in MODULES.items()}
    assert {"_feed", "_options"} <= graph["_loader"]
    # The loader imports these by name, when their output is asked for.
    graph["_loader"] |= {"_pyg", "_dgl"}
    graphlib.TopologicalSorter(graph).prepare()
