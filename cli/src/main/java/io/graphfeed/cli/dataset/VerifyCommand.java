package io.graphfeed.cli.dataset;

import io.graphfeed.cli.flags.DatasetFlags;
import io.graphfeed.cli.flags.StoreFlags;
import io.graphfeed.cli.output.Output;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.Verification;
import io.graphfeed.dataset.internal.util.Sizes;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(name = "verify", description = "Checks a dataset's checksums and structure.")
public final class VerifyCommand implements Callable<Integer> {
  @Mixin private DatasetFlags dataset;
  @Mixin private StoreFlags store;

  @Mixin private Output output;

  record Verdict(boolean ok, int files, long bytes, List<String> problems)
      implements Output.Report {
    @Override
    public String text() {
      return ok
          ? Output.format("ok: %d files, %s", files, Sizes.bytes(bytes))
          : Output.format("failed: %d problem%s", problems.size(), problems.size() == 1 ? "" : "s");
    }
  }

  @Override
  public Integer call() {
    Verification result = dataset.verify(store.conf, output.log());
    List<String> problems = result.problems().stream().map(DatasetException::getMessage).toList();
    problems.forEach(problem -> output.log().println("graphfeed: " + problem));
    output.print(new Verdict(result.passed(), result.fileCount(), result.byteCount(), problems));
    return result.passed() ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}
