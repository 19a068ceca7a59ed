# shellcheck shell=bash disable=SC2034 # launch.bash reads these variables
# Runs graphfeed from the Python package, which finds Spark's jars for it.
set -euo pipefail

config=$(dirname "$0")
jar=$(readlink -f "$config/graphfeed.jar")
spark=${GRAPHFEED_SPARK_JARS:-}
options=(-Dgraphfeed.command=graphfeed
  "-Dgraphfeed.sparkRemedy=run 'pip install pyspark', or set SPARK_HOME to a Spark installation")

# What is written later stays out of the package, since pip would leave it behind.
cache=${XDG_CACHE_HOME:-${HOME:-}/.cache}/graphfeed
archives=$cache/archives-$(cksum <<<"$jar" | cut -d' ' -f1)
extras=$cache/extras-$(cksum <"$config/extras" | cut -d' ' -f1)
mkdir -p "$archives" 2>/dev/null || true

# shellcheck source=cli/src/main/config/extras.bash
source "$config/extras.bash"
# shellcheck source=cli/src/main/config/launch.bash
source "$config/launch.bash"
