"""The package's version, which is that of its jar, spelt as Python's packages are."""

import email
import zipfile

from graphfeed._java import JAR

with zipfile.ZipFile(JAR) as _jar:
    _MANIFEST = email.message_from_bytes(_jar.read("META-INF/MANIFEST.MF"))

__version__: str = _MANIFEST["Implementation-Version"].replace("-SNAPSHOT", ".dev0")
