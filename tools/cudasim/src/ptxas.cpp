// A second opinion on PTX from the real assembler.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "ptx.h"

namespace cudasim {
namespace {

constexpr int kCommandNotFound = 127;

int assemble(const std::string& text, std::string& log) {
  const char* temporary = getenv("TMPDIR");
  std::string folder =
      std::string(temporary && *temporary && !strchr(temporary, '\'') ? temporary : "/tmp") +
      "/cudasim-XXXXXX";
  if (!mkdtemp(folder.data())) fail(UNKNOWN, "cannot create %s for ptxas", folder.c_str());
  if (FILE* file = fopen((folder + "/module.ptx").c_str(), "we")) {
    fwrite(text.data(), 1, text.size(), file);
    fclose(file);
  }
  int status = -1;
  if (FILE* pipe = popen(format("cd '%s' && ptxas -v -arch=sm_%d -o module.cubin module.ptx 2>&1",
                                folder.c_str(), config().arch)
                             .c_str(),
                         "re")) {
    char buffer[4096];
    while (size_t n = fread(buffer, 1, sizeof buffer, pipe)) log.append(buffer, n);
    status = pclose(pipe);
  }
  for (const char* name : {"/module.ptx", "/module.cubin", ""}) remove((folder + name).c_str());
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

// ptxas takes seconds, and tests start hundreds of processes that load the same modules.
int assembleOnce(const std::string& text, std::string& log) {
  const char* folder = getenv("CUDASIM_PTXAS_LOGS");
  if (!folder) return assemble(text, log);
  const std::string kept = format("%s/sm_%d-%zu-%zx", folder, config().arch, text.size(),
                                  std::hash<std::string>{}(text));
  if (readFile(kept.c_str(), log)) return 0;
  const int status = assemble(text, log);
  const std::string staged = format("%s.%d", kept.c_str(), getpid());
  if (status == 0 && std::ofstream(staged).write(log.data(), log.size()).flush()) {
    rename(staged.c_str(), kept.c_str());
  }
  return status;
}

}  // namespace

std::map<std::string, u32> checkWithPtxas(const std::string& text) {
  static auto& known = *new std::map<std::string, std::map<std::string, u32>>;
  if (auto it = known.find(text); it != known.end()) return it->second;
  std::string log;
  int status = config().ptxas ? assembleOnce(text, log) : kCommandNotFound;
  if (log.find("Unsupported .version") != std::string::npos ||
      log.find("'gpu-name'") != std::string::npos)
    report(
        "the ptxas on PATH does not know this PTX version or architecture, so the module is not "
        "checked by it");
  else if (status && status != kCommandNotFound)
    fail(INVALID_PTX, "ptxas rejects the module:\n%s", log.substr(0, 2000).c_str());

  std::map<std::string, u32> registers;
  const std::string entry = "Compiling entry function '";
  for (size_t at = 0; (at = log.find(entry, at)) != std::string::npos;) {
    at += entry.size();
    size_t used = log.find(": Used ", at);
    if (used != std::string::npos)
      registers[log.substr(at, log.find('\'', at) - at)] = std::max(1, atoi(&log[used + 7]));
  }
  return known[text] = registers;
}

}  // namespace cudasim
