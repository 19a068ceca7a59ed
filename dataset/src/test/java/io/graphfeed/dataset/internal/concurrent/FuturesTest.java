package io.graphfeed.dataset.internal.concurrent;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.GraphFeedException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class FuturesTest {
  @Test
  void anUncheckedFailureArrivesAsItself() {
    for (Throwable failure : List.of(new IllegalStateException(), new InternalError())) {
      assertThatThrownBy(() -> Futures.resultOf("training", failedFuture(failure)::get))
          .isSameAs(failure);
    }
  }

  @Test
  void aCheckedFailureKeepsItsMessage() {
    IOException failure = new IOException("the disk is full");
    assertThatThrownBy(() -> Futures.resultOf("training", failedFuture(failure)::get))
        .isInstanceOf(GraphFeedException.class)
        .hasMessageContainingAll("training", "the disk is full")
        .hasRootCause(failure);
  }

  @Test
  void anInterruptEndsTheWaitAndStaysSet() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> Futures.resultOf("training", new CompletableFuture<>()::get))
        .hasMessage("interrupted while training");
    assertThat(Thread.interrupted()).isTrue();
  }
}
