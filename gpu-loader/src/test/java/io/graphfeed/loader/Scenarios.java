package io.graphfeed.loader;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The scenarios that every device must sample as the reference does. */
final class Scenarios {
  private static final String CHOSEN =
      """
      fanout=0
      fanout=-1,-1 int64 plain
      fanout=3,0,2 edge_ids
      fanout=63,64
      fanout=65,130 int64 edge_ids
      fanout=2147483647
      fanout=3,2,2 new
      fanout=2,0,2 new int64 task=all
      labor fanout=3,2,2 plain
      labor fanout=0,3 dependency=3
      labor fanout=-1,2 layer_dependency
      labor fanout=32,33 dependency=2 int64
      labor fanout=64,65 dependency=64
      labor fanout=1,1 layer_dependency dependency=4 new edge_ids
      labor fanout=149 dependency=2147483647
      labor fanout=2147483647
      replace fanout=5,2 edge_ids
      replace fanout=70 int64
      replace fanout=-1,0
      replace labor fanout=4,2 dependency=3 edge_ids
      replace labor fanout=66 layer_dependency
      weight edge_ids
      weight fanout=-1,70 int64
      weight fanout=33,1 new
      weight=strength edge_ids plain
      mask=mask fanout=4,-1 edge_ids
      weight replace fanout=4,2 edge_ids
      mask=mask replace fanout=67
      weight labor edge_ids
      weight labor dependency=3 fanout=65,2
      weight labor replace dependency=2 edge_ids
      mask=mask labor layer_dependency dependency=5
      types=5,11 edge_ids
      types=5,11 task=all batch=90
      types=5,11 task=all batch=90 per_type
      types=5,11 per_type edge_ids int64
      types=2,1 edge_ids
      types=1,3 per_type
      types=3,5 r0=-1,0 r2=70,1 new
      types=3,5 r0=0,0 r2=0,5 labor dependency=2 edge_ids
      types=3,5 per_type weight replace
      types=3,5 weight=strength edge_ids
      types=3,5 per_type mask=a:r2:a/mask labor
      types=3,5 split=validation ordered batch=100
      temporal edge_ids
      temporal fanout=-1,66 int64
      temporal as_of=7 task=all new
      recent edge_ids
      recent window=12 fanout=70,2
      window=1 fanout=-1,2
      window=9223372036854775807 as_of=-5
      window=25 labor dependency=2 edge_ids
      window=25 weight replace
      recent mask=mask edge_ids
      types=3,5 temporal edge_ids
      types=3,5 recent window=10 r2=1,1 edge_ids
      types=5,11 window=20 weight new int64
      task=links edge_ids
      task=links exclude=none negatives=3
      task=links exclude=seeds fanout=-1,2 negatives=1 fixed
      task=links negatives=4 never_true int64 plain
      task=links negatives=40 never_true split=validation fanout=1
      task=links replace fanout=4,2
      task=links labor dependency=2 fanout=65,1
      task=links weight negatives=2 new
      task=ratings
      task=ratings exclude=seeds_and_reverses split=test
      types=2,1 task=links negatives=2 never_true
      types=1,3 task=links ordered fanout=-1
      types=1,3 task=links reverse=r1 edge_ids
      types=1,3 task=links per_type negatives=2 never_true
      types=3,5 task=links per_type negatives=3 never_true edge_ids
      types=3,5 task=ratings negatives=2 never_true split=test int64
      types=3,5 task=links reverse=r1 per_type mask=mask replace
      types=3,5 task=links temporal negatives=2 never_true edge_ids
      types=3,5 task=ratings recent exclude=seeds_and_reverses as_of=30 edge_ids
      task=links window=30 exclude=seeds negatives=2
      node_times temporal edge_ids
      node_times plain recent window=15 edge_ids
      node_times equal_times=false weight fanout=-1,2 int64
      node_times task=links temporal negatives=30 fanout=1
      node_times types=3,5 task=links as_of=3 negatives=3 never_true weight=strength
      node_times types=5,11 recent features=x edge_features=e
      node_times types=3,5 window=6 fanout=-1,2 edge_ids
      node_times types=3,5 window=6 walks=6,2
      node_times types=2,1 window=20 walks=4,2
      history task=links equal_times=true walks=5,2
      history edge_ids fanout=-1,2
      history ignore_time task=links negatives=2 never_true edge_features=e
      history task=links split=test weight features=x edge_features=e
      history task=links split=validation equal_times=true fanout=-1 edge_ids
      history task=links split=test as_of=60 negatives=2 never_true edge_ids
      history task=all as_of=25 recent edge_ids
      history node_times types=3,5 task=ratings mask=mask labor edge_features=e int64
      rank=3,4 batch=5 edge_ids
      rank=1,2 batch=5 pad labor dependency=3
      types=3,5 task=links rank=3,4 temporal negatives=2 never_true exclude=seeds edge_ids
      types=3,5 task=links rank=1,2 per_type negatives=2 fixed pad
      features=x edge_features=e,mask
      features=x edge_features=e recent task=links negatives=2
      types=2,1 features=x edge_features=e task=all batch=50
      types=1,3 features=x edge_features=e per_type replace
      types=3,5 features=b/x,c/x int64
      types=3,5 features=x edge_features=a:r2:a/strength r0=0,0
      types=5,11 features=x edge_features=e per_type weight
      types=5,11 features=x edge_features=e temporal task=links rank=3,4
      walks=10,2 features=x
      walks=1,1 fanout=-1,0,2 int64
      walks=3,5 fanout=-1,2 new task=all batch=50
      walks=300,3 fanout=70
      walks=1,2048 fanout=2147483647 batch=3
      walks=4,3 types=2,1 per_type features=x
      walks=4,3 types=2,2 features=x
      walks=4,3 types=5,11 task=all batch=90
      walks=4,3 temporal
      walks=4,3 types=2,2 window=12 equal_times=false int64
      walks=4,3 types=3,5 node_times window=20 new
      walks=4,3 types=3,5 history task=links split=test negatives=2
      walks=6,2 task=links negatives=2 batch=30
      walks=6,2 types=2,2 task=links rank=3,4
      walks=6,2 types=1,3 task=links reverse=r1 batch=30
      walks=6,2 types=3,5 task=ratings temporal exclude=seeds_and_reverses as_of=30
      recent replace fanout=5,2 edge_ids
      recent replace mask=mask fanout=70 window=30 edge_ids
      recent replace types=3,5 task=links exclude=seeds r0=-1,3 as_of=30
      disjoint features=x edge_features=e
      disjoint fanout=-1,3 new int64 pad batch=7 rank=1,2
      disjoint fanout=1,1,1,1,1 batch=4 labor
      disjoint types=3,5 task=all batch=50 weight
      disjoint types=3,5 temporal node_times features=x new
      disjoint types=3,5 task=links recent negatives=2 edge_ids
      disjoint task=links negatives=3 fanout=2,2,1
      disjoint types=2,2 walks=4,3 window=12
      bidirectional
      bidirectional fanout=-1,70 new int64 edge_features=e
      bidirectional task=links exclude=seeds fanout=-1 edge_ids
      bidirectional types=2,3 per_type replace features=x edge_features=e
      bidirectional types=2,3 task=links exclude=seeds labor edge_ids int64
      bidirectional types=2,2 history node_times task=links split=test equal_times=true edge_features=e
      bidirectional types=2,3 disjoint recent task=links negatives=2 rank=3,4
      bidirectional types=5,11 labor replace
      bidirectional types=5,11 labor task=all batch=90
      bidirectional types=3,5 per_type weight fanout=2,0,2
      induced
      induced fanout=0 batch=30 int64 edge_features=e
      induced task=links negatives=2 mask=mask edge_ids rank=3,4
      induced types=1,3 task=links reverse=r1 labor edge_ids
      induced types=5,11 task=all batch=90
      induced types=3,5 r0=0,0 weight new features=x edge_features=e
      induced history ignore_time task=links split=test edge_ids
      first_edges induced types=3,5 per_type
      first_edges features=x
      first_edges types=3,5 task=links temporal exclude=seeds edge_features=e new fanout=2,-1
      """;

  private final Random random;
  private final List<String> words = new ArrayList<>();

  private Scenarios(int seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  /** Some for each option, then random combinations. {@code -Dgraphfeed.scenarios} adds more. */
  static List<Scenario> all(int combinations) {
    int count = Integer.getInteger("graphfeed.scenarios", combinations);
    List<String> lines =
        Stream.of(
                CHOSEN.lines(),
                IntStream.range(0, count).mapToObj(i -> new Scenarios(i).combine()),
                IntStream.range(0, count / 3).mapToObj(i -> new Scenarios(~i).combineWalks()))
            .flatMap(some -> some)
            .toList();
    return IntStream.range(0, lines.size())
        .mapToObj(i -> new Scenario("task=nodes " + lines.get(i) + " seed=" + (i - 20)))
        .toList();
  }

  private String combine() {
    String types = oneOf("1,1", "1,1", "2,1", "1,3", "2,3", "3,5", "5,11");
    boolean severalEdgeTypes = !types.endsWith(",1");
    int hops = 1 + random.nextInt(3);
    words.addAll(List.of("types=" + types, "fanout=" + fanouts(hops)));
    words.add("batch=" + oneOf("5", "9", "16", "40"));
    Stream.of("int64", "new", "ordered", "edge_ids", "features=x").forEach(word -> maybe(3, word));
    boolean temporal = maybe(3, oneOf("temporal", "window=8", "window=30"));
    boolean perType = maybe(3, "per_type") || maybe(4, "r0=" + fanouts(hops)) || temporal;
    if (perType || !severalEdgeTypes) {
      maybe(4, "edge_features=e");
    }
    maybe(3, "replace");
    if (!(temporal && maybe(3, "recent")) && maybe(3, "labor")) {
      maybe(2, "layer_dependency");
      maybe(2, "dependency=" + oneOf("2", "3", "50"));
    }
    maybe(2, oneOf("weight", "weight", "weight=strength", "mask=mask"));
    maybe(4, "split=" + oneOf("validation", "test"));
    if (maybe(2, "task=" + oneOf("links", "links", "ratings"))) {
      addLinkOptions(severalEdgeTypes);
    }
    if (temporal) {
      maybe(4, "as_of=" + random.nextInt(-25, 45));
      maybe(2, "node_times");
      maybe(2, "history");
      maybe(4, "equal_times=" + random.nextBoolean());
    }
    boolean disjoint = maybe(4, "disjoint");

    // In the larger graphs, types that lead back may hold other edges, whose ids are then refused.
    boolean hasIds = words.contains("edge_ids") || words.contains("edge_features=e");
    if (!((!hasIds || types.charAt(0) < '3') && maybe(4, "bidirectional"))
        && !temporal
        && !disjoint) {
      maybe(3, "induced");
    }
    return String.join(" ", words);
  }

  /** Any combination, without the options that walks refuse. */
  private String combineWalks() {
    String refused =
        "bidi|induced|edge_|per_type|r0=|recent|replace|labor|layer_|dependency|weight|mask";
    return combine().replaceAll(" (" + refused + ")\\S*", "")
        + " walks="
        + Scenario.join(random.nextInt(1, 12), random.nextInt(1, 5));
  }

  private void addLinkOptions(boolean hasReverseType) {
    if (!maybe(2, "exclude=" + oneOf("none", "seeds")) && maybe(2, "exclude=seeds_and_reverses")) {
      if (hasReverseType) {
        maybe(2, "reverse=r1");
      }
    }
    if (maybe(2, "negatives=" + random.nextInt(1, 5))) {
      maybe(2, "never_true");
      maybe(3, "fixed");
    }
  }

  /** Only a single hop is wide, which keeps the batches small. */
  private String fanouts(int hops) {
    return hops == 1
        ? oneOf("-1", "4", "31", "32", "33", "64", "65", "100")
        : Scenario.join(random.ints(hops, hops == 2 ? -1 : 0, 5).toArray());
  }

  private boolean maybe(int oneIn, String word) {
    return random.nextInt(oneIn) == 0 && words.add(word);
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
