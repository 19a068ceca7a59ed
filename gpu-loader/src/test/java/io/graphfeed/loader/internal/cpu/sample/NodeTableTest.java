package io.graphfeed.loader.internal.cpu.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

class NodeTableTest {
  @Property(tries = 50, seed = "1")
  void theDirectTableSurvivesItsBaseWrappingAround(
      @ForAll @Size(max = 20) List<@Size(max = 60) List<@LongRange(max = 39) Long>> batches) {
    try (NodeTable table = new DirectNodeTable(40, 50)) {
      batches.forEach(ids -> assertNumbersByFirstOccurrence(table, ids, false));
    }
  }

  @Property(tries = 50, seed = "1")
  void theHashedTableHoldsIdsBeyond32Bits(
      @ForAll @Size(max = 5) List<List<@LongRange(max = 1L << 40) Long>> batches) {
    try (NodeTable table = new HashedNodeTable(true)) {
      batches.forEach(ids -> assertNumbersByFirstOccurrence(table, ids, true));
    }
  }

  private static void assertNumbersByFirstOccurrence(
      NodeTable table, List<Long> ids, boolean wide) {
    List<Long> distinct = ids.stream().distinct().toList();
    try (HostBuffer one = new HostBuffer(16);
        HostBuffer nodes = new HostBuffer(8L * ids.size() + 8)) {
      table.clear();
      for (long id : ids) {
        Memory.putLong(one.address(), 0, id);
        table.number(one.address(), 1, nodes.address(), one.address() + 8);
        int position = Memory.getInt(one.address(), 2);
        assertThat(position).isEqualTo(distinct.indexOf(id));
        assertThat(Memory.getIndex(nodes.address(), position, wide)).isEqualTo(id);
      }
      assertThat(table.size()).isEqualTo(distinct.size());
    }
  }
}
