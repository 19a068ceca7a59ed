package io.graphfeed.loader.internal.cuda;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.NeedsGpu;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import java.nio.file.Path;
import jcuda.NativePointerObject;
import jcuda.driver.CUstream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("gpu")
@ExtendWith(NeedsGpu.class)
class ConsumerStreamTest {
  /** JCuda shows a stream's handle only to subclasses. */
  private static final class Handle extends NativePointerObject {
    Handle(CUstream stream) {
      super(stream);
    }

    long value() {
      return getNativePointer();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSlotIsNotReusedBeforeTheConsumersWorkHasRun(boolean ownStream, @TempDir Path directory) {
    try (Scope scope = new Scope()) {
      RacingConsumer consumer = new RacingConsumer(directory, scope);
      CUstream stream = ownStream ? CudaStreams.stream(consumer.gpu, scope, false) : new CUstream();
      for (Minibatch batch : consumer.loader.epoch(0)) {
        consumer.readAsync(batch.number(), batch.seeds().address(), stream);
        if (ownStream) {
          batch.release(new Handle(stream).value());
        }
      }
      consumer.assertReadEveryNodeInOrder(stream);
    }
  }
}
