"""What the JVM takes from the environment, and what it shows there."""

import pytest
from test_hosting import run

pytestmark = pytest.mark.needs_spark

SITE = """<configuration><property>
<name>fs.site.impl</name><value>named.in.CoreSite</value>
</property></configuration>"""


def test_hadoop_conf_dir_is_read_and_a_password_is_not_shown(tmp_path):
    (tmp_path / "core-site.xml").write_text(SITE)
    script = """
try:
    loader()
except graphfeed.GraphFeedError as error:
    print(error)
"""
    uri = "site://ann:hunter2@name/graph"
    done = run(script, uri, HADOOP_CONF_DIR=str(tmp_path), GRAPHFEED_LOG="debug")
    assert "named.in.CoreSite" in done.stdout and "ann:***@" in done.stdout
    assert "hunter2" not in done.stdout + done.stderr
