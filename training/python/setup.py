"""In a checkout, builds the jar that the package links to and takes its version from."""

import subprocess
from pathlib import Path

from setuptools import setup

here = Path(__file__).resolve().parent
if (here / "src/graphfeed/jvm/graphfeed.jar").is_symlink():
    subprocess.run([here.parents[1] / "graphfeed", "--version"], check=True)
setup()
