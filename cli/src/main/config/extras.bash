# shellcheck shell=bash disable=SC2154
# `provide` for the launchers that download nothing. Each sets $extras to the folder for such jars.

provide() {
  provided=$extras/$1
  local folder coordinates artifact version classifier missing=()
  while read -r folder coordinates; do
    IFS=: read -r _ artifact version _ classifier <<<"$coordinates"
    if [[ $folder == "$1" && ! -f $provided/$artifact-$version${classifier:+-$classifier}.jar ]]; then
      missing+=("$coordinates")
    fi
  done <"$config/extras"
  ((${#missing[@]})) || return 0

  echo "graphfeed: this needs jars that are left out for their size. Fetch them once:" >&2
  for coordinates in "${missing[@]}"; do
    # Later versions of the plugin read the POM of RAPIDS, whose parent does not resolve.
    printf '  mvn -q %s -Dartifact=%s -DoutputDirectory=%q\n' \
      org.apache.maven.plugins:maven-dependency-plugin:2.8:copy "$coordinates" "$provided" >&2
  done
  echo "Without Maven or a network here, fetch them elsewhere and copy them into that folder." >&2
  exit 1
}
