package io.graphfeed.dataset.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.ScratchArray;
import io.graphfeed.dataset.StoredArray;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SharedResourcesTest {
  private final SharedResources shared = new SharedResources();
  private final List<String> freed = new ArrayList<>();

  private SharedResources.Lease lease(String... keys) {
    SharedResources.Lease lease = shared.lease();
    for (String key : keys) {
      lease.get(key, AutoCloseable.class, () -> () -> freed.add(key));
    }
    return lease;
  }

  @Test
  void aFailedBuildFreesWhatOnlyItUsed() {
    SharedResources.Lease other = lease("context", "graph");
    lease("context", "graph", "features").close();
    assertThat(freed).containsExactly("features");
    other.close();
    assertThat(freed).containsExactly("features", "graph", "context");
  }

  @Test
  void whatNamesATemporaryArrayGoesWithItsLastLoader() {
    record Key(List<StoredArray> arrays) implements SharedResources.ArraysKey {}
    try (ScratchArray lasting = ScratchArray.create(DType.INT32, 1);
        ScratchArray passing = ScratchArray.create(DType.INT32, 1)) {
      StoredArray graph = lasting.finish();
      Key both = new Key(List.of(graph, passing.finishTemporary()));
      List<SharedResources.Lease> leases = List.of(lease(), lease());
      for (SharedResources.Lease lease : leases) {
        lease.get(new Key(List.of(graph)), AutoCloseable.class, () -> () -> freed.add("graph"));
        lease.get(both, AutoCloseable.class, () -> () -> freed.add("both"));
        lease.keep();
      }
      leases.get(0).close();
      assertThat(freed).isEmpty();
      leases.get(1).close();
      assertThat(freed).containsExactly("both");
    }
  }

  @Test
  void keptResourcesLastUntilTheDatasetAndItsLoadersClose() {
    try (SharedResources.Lease first = lease("graph")) {
      first.keep();
    }
    SharedResources.Lease second = lease("graph");
    shared.close();
    assertThat(freed).isEmpty();
    second.close();
    assertThat(freed).containsExactly("graph");
  }
}
