"""A folder of Parquet files or a table, which is touched only once all its rows are written."""

import contextlib
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from graphfeed._errors import GraphFeedError, OptionError

_OWN_FILE = re.compile(r"part-.*\.parquet|_SUCCESS|\..*\.crc")


class LocalFiles:
    def names(self, folder: str) -> list[str] | None:
        """None if nothing is there. Whatever is not a file in a folder ends with a slash."""
        if not os.path.isdir(folder):
            return ["/"] if os.path.lexists(folder) else None
        return [file.name + "/" * (not file.is_file()) for file in Path(folder).iterdir()]

    def rename(self, source: str, target: str) -> None:
        os.rename(source, target)

    def touch(self, file: str) -> None:
        Path(file).touch()

    def delete(self, folder: str) -> None:
        if os.path.islink(folder):
            os.unlink(folder)
        shutil.rmtree(folder, ignore_errors=True)


class HadoopFiles(LocalFiles):
    """The same through a Spark session, for the file system of one URI."""

    def __init__(self, spark: Any, uri: str) -> None:
        self._path = spark._jvm.org.apache.hadoop.fs.Path
        settings = spark._jsparkSession.sessionState().newHadoopConf()
        self._files = self._path(uri).getFileSystem(settings)

    def names(self, folder: str) -> list[str] | None:
        if not self._files.exists(self._path(folder)):
            return None
        listed = self._files.listStatus(self._path(folder))
        return [file.getPath().getName() + "/" * (not file.isFile()) for file in listed]

    def rename(self, source: str, target: str) -> None:
        # Hadoop would move it into a folder that is there.
        taken = self._files.exists(self._path(target))
        if taken or not self._files.rename(self._path(source), self._path(target)):
            raise GraphFeedError(f"cannot rename {source} to {target}")

    def touch(self, file: str) -> None:
        self._files.create(self._path(file)).close()

    def delete(self, folder: str) -> None:
        self._files.delete(self._path(folder), True)

    def upload(self, local: str, target: str) -> None:
        self._files.copyFromLocalFile(self._path(f"file:{local}"), self._path(target))


class Destination:
    """Its rows wait in a hidden folder: beside the output, or for a table in Spark's warehouse."""

    def __init__(self, folder: str | None, table: str | None, overwrite: bool, spark: Any) -> None:
        """``folder`` is a path if there is no session, and otherwise a URI."""
        self._folder, self._table, self._overwrite, self._spark = folder, table, overwrite, spark
        self._parent: str = (
            folder.rpartition("/")[0] if folder else spark.conf.get("spark.sql.warehouse.dir")
        )
        self.files = HadoopFiles(spark, f"{self._parent}/") if spark else LocalFiles()
        self._check_free()

    def _check_free(self) -> bool:
        """Whether there is something to replace."""
        names = self.files.names(self._folder) if self._folder else None
        exists = self._spark.catalog.tableExists(self._table) if self._table else names is not None
        if exists and not self._overwrite:
            raise OptionError(
                f"{self._folder or self._table} exists; replace it with overwrite=True"
            )
        if not all(map(_OWN_FILE.fullmatch, names or [])):
            raise OptionError(
                f"{self._folder} holds something else than predictions, so it is not replaced"
            )
        return bool(exists)

    def _hidden(self, suffix: str) -> str:
        # Readers of the parent folder skip a name with an underscore.
        return f"{self._parent}/_graphfeed-{uuid.uuid4().hex}.{suffix}"

    @contextlib.contextmanager
    def staging(self) -> Iterator[str]:
        """A new folder's name. What is not published by the end is deleted."""
        hidden = self._hidden("partial")
        try:
            yield f"{hidden}/rows"
        finally:
            self.files.delete(hidden)

    def publish(self, staged: str, count: int) -> None:
        """Checks that the files have this many rows."""
        if self._spark:
            frame = self._spark.read.option("__globPaths__", False).parquet(staged)
            found = frame.count()
        else:
            from pyarrow import parquet

            found = sum(parquet.read_metadata(file).num_rows for file in Path(staged).iterdir())
        if found != count:
            raise GraphFeedError(
                f"{staged} has {found} of the {count} rows; every process must see that folder"
            )
        exists = self._check_free()
        if self._folder is None:
            frame.write.saveAsTable(self._table, mode="overwrite" if exists else "error")
            return
        old = self._hidden("old")
        with contextlib.ExitStack() as undo:
            if exists:
                self.files.rename(self._folder, old)
                undo.callback(self.files.rename, old, self._folder)
            self.files.rename(staged, self._folder)
            undo.pop_all()
        # Last, since an object store moves a folder file by file.
        self.files.touch(f"{self._folder}/_SUCCESS")
        self.files.delete(old)
