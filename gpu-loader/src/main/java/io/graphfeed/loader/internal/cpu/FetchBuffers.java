package io.graphfeed.loader.internal.cpu;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.HostAllocator;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.batch.ArrayCopy;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The large buffers of a batch, which a slot has only from its fetch on. */
final class FetchBuffers implements AutoCloseable {
  private final Scope scope = new Scope();
  private final HostAllocator allocator;
  private final List<HostBuffer> features;
  private final Map<Integer, HostBuffer> outputs = new HashMap<>();
  private final BitSet made = new BitSet();

  FetchBuffers(int featureCount, HostAllocator allocator) {
    this.allocator = allocator;
    features = scope.orClose(() -> Stream.generate(this::buffer).limit(featureCount).toList());
  }

  private HostBuffer buffer() {
    return scope.own(new HostBuffer(0, allocator));
  }

  HostBuffer feature(int index) {
    return features.get(index);
  }

  /** Makes each array that the batch does not already hold in one piece. */
  void convert(List<List<ArrayCopy>> arrays) {
    for (int output = 0; output < arrays.size(); output++) {
      List<ArrayCopy> copies = arrays.get(output);
      if (copies.size() > 1
          || copies.stream().anyMatch(one -> one.kind() != ArrayCopy.Kind.BYTES)) {
        long bytes = copies.stream().mapToLong(ArrayCopy::targetBytes).sum();
        long next = outputs.computeIfAbsent(output, absent -> buffer()).reserve(bytes, 0);
        for (ArrayCopy copy : copies) {
          HostExport.run(copy.to(next));
          next += copy.targetBytes();
        }
        made.set(output);
      }
    }
  }

  long converted(int output) {
    return made.get(output) ? requireNonNull(outputs.get(output)).address() : 0;
  }

  void forgetConverted() {
    made.clear();
  }

  @Override
  public void close() {
    scope.close();
  }
}
