package io.graphfeed.notebooks;

/** A key for JFreeChart, which would merge two series or bars whose cut names are the same. */
record ChartKey(int place, String text) implements Comparable<ChartKey> {
  @Override
  public int compareTo(ChartKey other) {
    return Integer.compare(place, other.place);
  }

  @Override
  public String toString() {
    return text.isEmpty() ? "\"\"" : Text.brief(text, Chart.MAX_NAME_CHARS);
  }
}
