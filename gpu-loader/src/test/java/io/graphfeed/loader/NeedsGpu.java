package io.graphfeed.loader;

import io.graphfeed.loader.internal.cuda.driver.CopyBandwidth;
import io.graphfeed.loader.internal.cuda.driver.NoGpuException;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips a test class, aloud, if there is no GPU. {@code -Dgraphfeed.requireGpu=true} fails it. */
public final class NeedsGpu implements ExecutionCondition {
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    if (context.getTestMethod().isPresent()) {
      return ConditionEvaluationResult.enabled("its class is");
    }
    try {
      return ConditionEvaluationResult.enabled(CopyBandwidth.measure(0, 4096).gpuName());
    } catch (NoGpuException e) {
      if (Boolean.getBoolean("graphfeed.requireGpu")) {
        throw e;
      }
      System.err.println("Skipping " + context.getDisplayName() + ": " + e.reason());
      return ConditionEvaluationResult.disabled(e.reason());
    }
  }
}
