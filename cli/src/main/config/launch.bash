# shellcheck shell=bash disable=SC2154
# Starts the JVM for the launchers of the checkout, the archive and the wheel. Each sets the paths
# $jar, $spark (empty for none), $config and $archives, and the JVM's first $options. It also
# defines `provide rapids|djl`, which sets $provided to those jars' folder.

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
classpath=$jar${spark:+:$spark/*}
logging=-Dlog4j2.configurationFile=$config/log4j2.properties

# archive_classes FILE load|preprocess: writes a class-data archive of what the command loads.
archive_classes() {
  local jars=$jar status=0
  [[ $2 == load ]] || jars=$classpath
  local quick=("@$config/jvm.options" -XX:TieredStopAtLevel=1 -cp "$jars")
  find "$archives" -maxdepth 1 -name '*classes-*.jsa*' ! -newer "$jar" -delete
  # A static archive, because Java 17 leaves picocli's old class files out of a dynamic one.
  "$java" "${quick[@]}" "-XX:DumpLoadedClassList=$1.list" "$logging" io.graphfeed.cli.ClassListRehearsal "$2" &&
    "$java" "${quick[@]}" -Xshare:dump "-XX:SharedClassListFile=$1.list" \
      "-XX:SharedArchiveFile=$1.part" &&
    mv -f "$1.part" "$1" || status=$?
  rm -f "$1.list" "$1.part"
  return "$status"
}

if ! binary=$(command -v "$java"); then
  echo "graphfeed: cannot find $java; set JAVA_HOME to a JDK 17 or 21" >&2
  exit 1
fi

# The JVM asks for this once it has parsed a command that needs those jars; see LauncherJars.
if [[ ${1:-} == --provide && $# == 2 ]]; then
  provide "$2"
  printf %s "$provided"
  exit
fi

# For spark-submit's --jars, and for notebooks.
if [[ $* == --djl-jars ]]; then
  provide djl
  printf '%s\n' "$provided"/*.jar | paste -sd,
  exit
fi

# Loading classes is most of a short command. An archive of them fits one jar and one JDK.
key=$(stat --dereference --format='%n %s %Y' "$jar" "$binary" | cksum)
classes=$archives/classes-${key%% *}.jsa
if [[ ! -e $classes && -w $archives ]]; then
  # An empty file says that this JVM cannot.
  { flock --nonblock 8 && { archive_classes "$classes" load || touch "$classes"; }; } \
    8<"$jar" </dev/null &>/dev/null || true
fi

# Spark's take a minute to archive, so no command waits for that unless it asks to.
spark_classes=$archives/spark-${classes##*/}
if [[ $* == --archive-spark ]]; then
  if [[ ! -w $archives ]]; then
    echo "graphfeed: cannot write to $archives" >&2
    exit 1
  fi
  {
    flock 8
    if [[ ! -s $spark_classes ]]; then
      echo "graphfeed: archiving Spark's classes, which takes about a minute" >&2
      problem=$(archive_classes "$spark_classes" preprocess 2>&1 >/dev/null) ||
        { echo "$problem" >&2 && exit 1; }
    fi
  } 8<"$jar"
  echo "$spark_classes"
  exit
fi
if [[ ${1:-} =~ ^(preprocess|demo)$ && -s $spark_classes ]]; then
  classes=$spark_classes
elif [[ ${1:-} =~ ^(preprocess|demo)$ && ! -e $spark_classes && -n $spark && -w $archives &&
  -z ${GRAPHFEED_NO_ARCHIVE:-} ]]; then
  # Once this command has ended, and at the lowest priority.
  (
    while kill -0 $$; do sleep 1; done
    renice -n 19 -p "$BASHPID" || true
    flock --nonblock 8 && [[ ! -e $spark_classes ]] &&
      { archive_classes "$spark_classes" preprocess || touch "$spark_classes"; }
  ) 8<"$jar" </dev/null &>/dev/null &
fi
if [[ -s $classes ]]; then
  options+=("-XX:SharedArchiveFile=$classes" "@$config/classes.options")
fi

# Hadoop finds its settings on the class path. They come last, since an archive fits only its start.
classpath+=${HADOOP_CONF_DIR:+:$HADOOP_CONF_DIR}

# Java parses and checks every flag, but it cannot resize its own heap.
if [[ " $* " =~ \ --memory[=\ ]([1-9][0-9]*[mMgG])\  ]]; then
  options+=("-Xmx${BASH_REMATCH[1]}")
  heap_is_stated=1
fi

# Java refuses two collectors, so a user's choice turns this tuning off.
chosen="${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}"
if [[ ${1:-} == preprocess && $chosen != *Use*GC* ]]; then
  options+=("@$config/preprocess.options")
  # It will fill a stated heap anyway, and collects less often if it has all of it from the start.
  if [[ -n ${heap_is_stated:-} ]]; then
    options+=(-XX:InitialRAMPercentage=100 -XX:-UseAdaptiveSizePolicy)
  fi
fi

# The demo ends before the optimising compiler pays.
if [[ ${1:-} == demo ]]; then
  options+=(-XX:TieredStopAtLevel=1)
fi

# For LauncherJars, and for the commands that the demo suggests.
[[ $0 == */* ]] && launcher=$0 || launcher=./$0
options+=("-Dgraphfeed.launcher=$launcher")

# shellcheck disable=SC2086 # JAVA_OPTS holds several words
exec "$java" "@$config/jvm.options" "${options[@]}" "$logging" ${JAVA_OPTS:-} \
  -cp "$classpath" io.graphfeed.cli.Main "$@"
