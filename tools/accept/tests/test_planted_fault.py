import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

GATHER = "io/graphfeed/loader/internal/cuda/gather.ptx"


def swap_two_words_of_each_store(jar: Path) -> None:
    """The gather still stays in bounds and reports no error, but its rows are wrong."""
    sound = jar.rename(jar.parent.parent / "sound.jar")
    with zipfile.ZipFile(sound) as source, zipfile.ZipFile(jar, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if name == GATHER:
                store = rb"(st\.global\.v4\.u32\s+\[[^]]+], \{)(%\w+), (%\w+)"
                content, count = re.subn(store, rb"\1\3, \2", content)
                assert count > 0
            target.writestr(name, content)


def test_a_wrong_gather_fails_the_run_in_the_jvm_and_in_python(
    bundle: Path, tmp_path: Path
) -> None:
    faulty = shutil.copytree(bundle, tmp_path / "bundle", symlinks=True)
    swap_two_words_of_each_store(faulty / "lib/graphfeed.jar")
    steps = ["--only=checksums", "--only=python-consumers"]
    accept = subprocess.run(
        [faulty / "accept", tmp_path, "correctness", *steps],
        env=os.environ | {"PYTHON": sys.executable},
    )
    report = (tmp_path / "correctness.md").read_text()
    assert accept.returncode == 1
    assert "**The run failed**" in report
    assert re.search(r"`checksums` \| Failed .* GPU memory \(checksum \w+, but the CPU's", report)
    assert re.search(r"`python-consumers` \| Failed .* differs from the CPU's in feat\)", report)
    assert "in the CUDA simulator" in report
