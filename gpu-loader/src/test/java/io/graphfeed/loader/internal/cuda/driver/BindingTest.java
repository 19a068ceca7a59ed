package io.graphfeed.loader.internal.cuda.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.loader.internal.cuda.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;

class BindingTest {
  public static void main(String[] arguments) {
    try {
      Driver.requireStarted();
    } catch (NoGpuException e) {
      // The library was tried all the same.
    }
    System.out.println("temporary: " + System.getProperty("java.io.tmpdir"));
  }

  @Test
  @EnabledOnOs(architectures = "amd64")
  void itIsLoadedFromTheUsersOwnFolder(@TempDir Path cache, @TempDir Path shared) throws Exception {
    String log =
        ChildJvm.run(
            Map.of("XDG_CACHE_HOME", cache.toString()),
            List.of("-Djava.io.tmpdir=" + shared),
            BindingTest.class);
    assertThat(log).contains("temporary: " + shared);
    assertThat(cache).isDirectoryRecursivelyContaining("glob:**/libJCudaDriver*");
    // JCuda would have unpacked a copy of its own, had it looked there.
    assertThat(shared).isEmptyDirectory();
  }
}
