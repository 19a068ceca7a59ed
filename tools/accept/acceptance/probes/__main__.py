"""Calls a module's ``main`` with arguments in JSON, and prints its answer likewise."""

import importlib
import json
import sys

name, arguments = sys.argv[1:]
answer = importlib.import_module(f"acceptance.probes.{name}").main(**json.loads(arguments))
print(json.dumps({"answer": answer}))
