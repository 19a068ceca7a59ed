"""Where Java, graphfeed's jar and Spark's jars are, and the JVM's options."""

import importlib.util
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from graphfeed._errors import GraphFeedError

_FILES = Path(__file__).parent / "jvm"
_OLDEST_JAVA = 17

JAR = str(_FILES / "graphfeed.jar")
"""The path of the bundled jar, as for ``spark.jars``."""


def executable() -> str:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(os.path.join(home, "bin", "java") if home else "java")
    if java is None:
        place = f"in JAVA_HOME, {home}" if home else "on the PATH, and JAVA_HOME is not set"
        raise GraphFeedError(f"graphfeed needs Java 17 or newer, but there is no java {place}")
    return java


def options() -> list[str]:
    lines = (_FILES / "jvm.options").read_text().splitlines()
    return [
        *(line for line in lines if line.startswith("-")),
        f"-Dlog4j2.configurationFile={_FILES / 'log4j2.properties'}",
        # Ctrl-C and the signals that end a process stay Python's, and so does stdout.
        "-Xrs",
        "-XX:+DisplayVMOutputToStderr",
        "-Xlog:disable",
        "-Xlog:all=warning:stderr",
        # The JVM is never shut down, and would leave that file behind.
        "-XX:-UsePerfData",
        # Optimising what runs once a batch would take a core for seconds, and gain nothing.
        "-XX:Tier4InvocationThreshold=60000",
        "-XX:Tier4MinInvocationThreshold=6000",
        "-XX:Tier4CompileThreshold=150000",
        *shlex.split(os.environ.get("JAVA_OPTS", "")),
    ]


def library(jvm_options: list[str]) -> Path:
    """Finds ``libjvm.so`` by running Java, since a JVM that fails to start ends its process."""
    java = executable()
    trial = subprocess.run(
        [java, *jvm_options, "-XshowSettings:properties", "-version"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="surrogateescape",
    )
    found = dict(re.findall(r"^ +(java\.[\w.]+) = (.*)$", trial.stdout, re.MULTILINE))
    if trial.returncode != 0:
        raise GraphFeedError(
            f"{java} does not start; graphfeed needs Java 17 or newer, and JAVA_OPTS that it"
            f" accepts. It said: {trial.stdout.strip()}"
        )
    if float(version := found["java.specification.version"]) < _OLDEST_JAVA:
        raise GraphFeedError(f"graphfeed needs Java 17 or newer, but {java} is Java {version}")
    return Path(found["java.home"], "lib", "server", "libjvm.so")


def _spark_jars() -> Path | None:
    """Their folder, in SPARK_HOME or else in an installed pyspark, which is not imported."""
    home = os.environ.get("SPARK_HOME")
    if not home:
        pyspark = importlib.util.find_spec("pyspark")
        home = os.path.dirname(pyspark.origin) if pyspark and pyspark.origin else None
    return Path(home, "jars") if home else None


def class_path() -> list[Path]:
    """Spark's jars read remote file systems. Spark itself is never started."""
    spark = _spark_jars()
    jars = sorted(spark.glob("*.jar")) if spark else []
    # Hadoop finds its settings on the class path.
    settings = os.environ.get("HADOOP_CONF_DIR", "").split(os.pathsep)
    return [Path(JAR), *jars, *(Path(folder) for folder in settings if folder)]


def launcher(*arguments: str) -> list[str]:
    """The words that run a command of graphfeed's in a JVM of its own."""
    spark = f"GRAPHFEED_SPARK_JARS={_spark_jars() or ''}"
    return ["env", spark, "bash", str(_FILES / "wheel.bash"), *arguments]
