#include "common.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace cudasim {
namespace {

std::string formatList(const char* fmt, va_list args) {
  char* text = nullptr;
  if (vasprintf(&text, fmt, args) < 0) return fmt;
  std::string result = text;
  free(text);
  return result;
}

std::string setting(const char* name, const char* fallback) {
  const char* value = getenv(name);
  return value && *value ? value : fallback;
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  for (size_t at = 0; at < text.size();) {
    size_t end = std::min(text.find(separator, at), text.size());
    parts.push_back(text.substr(at, end - at));
    at = end + 1;
  }
  return parts;
}

// Parses NAME:N[+][:CODE].
bool parseFailure(const std::string& text, Config::Failure& f) {
  auto parts = split(text, ':');
  if (parts.size() < 2 || parts.size() > 3 || parts[0].rfind("cu", 0) != 0) return false;
  f.api = parts[0].substr(0, parts[0].find("_v"));
  char* end;
  f.call = strtoull(parts[1].c_str(), &end, 10);
  f.onward = *end == '+';
  bool allocates = f.api.find("Alloc") != std::string::npos || f.api == "cuMemHostRegister";
  f.code = parts.size() == 3 ? Result(atoi(parts[2].c_str())) : allocates ? OUT_OF_MEMORY : UNKNOWN;
  return f.call > 0 && !end[f.onward] && f.code != SUCCESS;
}

Config readConfig() {
  Config c;
  auto reject = [&](const char* name, const std::string& expected) {
    c.problem = format("%s=%s is not valid: expected %s", name, getenv(name), expected.c_str());
  };
  auto number = [&](const char* name, const char* fallback, u64 low, u64 high) {
    std::string text = setting(name, fallback);
    char* end;
    u64 value = strtoull(text.c_str(), &end, 10);
    if (*end || value < low || value > high)
      reject(name, format("a number from %lu to %lu", low, high));
    return value;
  };
  c.devices = number("CUDASIM_DEVICES", "1", 0, 64);
  c.memoryBytes = number("CUDASIM_MEMORY_MB", "1024", 1, 1 << 20) << 20;
  c.sms = number("CUDASIM_SMS", "4", 1, 1024);
  c.seed = number("CUDASIM_SEED", "1", 0, ~u64(0));
  c.watchdog = number("CUDASIM_WATCHDOG", "1000", 1, u64(1) << 40) * 1000000;
  c.driverVersion = number("CUDASIM_DRIVER_VERSION", "13000", 11000, 99990);
  c.arch = number("CUDASIM_ARCH", "90", 70, 129);
  bool large = c.arch % 10 == 0 && c.arch < 110;  // the data-centre chips
  c.threadsPerSm = large ? 2048 : c.arch < 80 ? 1024 : 1536;
  c.blocksPerSm = large ? 32 : 16;
  c.sharedPerSm = (c.arch < 80 ? (large ? 96 : 64) : !large ? 100 : c.arch == 80 ? 164 : 228) << 10;
  c.sharedReserved = c.arch < 80 ? 0 : 1024;
  c.quiet = number("CUDASIM_QUIET", "0", 0, 1);
  c.ptxas = number("CUDASIM_PTXAS", "1", 0, 1);
  c.statsFile = setting("CUDASIM_STATS", "");
  c.sectors = number("CUDASIM_SECTORS", "1", 0, 1) && !c.statsFile.empty();

  std::string order = setting("CUDASIM_BLOCK_ORDER", "auto");
  c.blockOrder = order == "shuffled"    ? BlockOrder::Shuffled
                 : order == "ascending" ? BlockOrder::Ascending
                                        : BlockOrder::Auto;
  if (c.blockOrder == BlockOrder::Auto && order != "auto")
    reject("CUDASIM_BLOCK_ORDER", "auto, shuffled or ascending");

  std::string peers = setting("CUDASIM_PEERS", "all");
  c.allPeers = peers == "all";
  if (!c.allPeers && peers != "none") {
    for (auto& pair : split(peers, ',')) {
      int a = 0, b = 0;
      char rest;
      if (sscanf(pair.c_str(), "%d-%d%c", &a, &b, &rest) != 2)
        reject("CUDASIM_PEERS", "all, none or pairs like 0-1,2-3");
      c.peers.insert({{a, b}, {b, a}});
    }
  }
  for (auto& text : split(setting("CUDASIM_FAIL", ""), ',')) {
    if (!parseFailure(text, c.failures.emplace_back()))
      reject("CUDASIM_FAIL", "NAME:N[+][:CODE], as in cuMemAlloc:3");
  }
  return c;
}

}  // namespace

std::string format(const char* fmt, ...) {
  va_list args;
  va_start(args, fmt);
  std::string text = formatList(fmt, args);
  va_end(args);
  return text;
}

void fail(Result code, const char* fmt, ...) {
  va_list args;
  va_start(args, fmt);
  std::string text = formatList(fmt, args);
  va_end(args);
  throw Error{code, text};
}

void report(const std::string& message) {
  if (!config().quiet) fprintf(stderr, "cudasim: %s\n", message.c_str());
}

const char* errorName(int code) {
  switch (code) {
    case SUCCESS:
      return "CUDA_SUCCESS";
#define X(name, value, text) \
  case value:                \
    return "CUDA_ERROR_" #name;
      CUDASIM_ERRORS(X)
#undef X
  }
  return nullptr;
}

const char* errorText(int code) {
  switch (code) {
    case SUCCESS:
      return "no error";
#define X(name, value, text) \
  case value:                \
    return text;
      CUDASIM_ERRORS(X)
#undef X
  }
  return nullptr;
}

bool readFile(const std::string& path, std::string& text) {
  FILE* file = fopen(path.c_str(), "rbe");
  if (!file) return false;
  char buffer[8192];
  text.clear();
  while (size_t n = fread(buffer, 1, sizeof buffer, file)) text.append(buffer, n);
  fclose(file);
  return true;
}

void fillGarbage(void* data, size_t bytes) {
  static Rng rng{config().seed ^ 0x6a09e667f3bcc908};
  u8* out = static_cast<u8*>(data);
  u64 word = rng.next();
  for (size_t at = 0; at < bytes; at += 8, word += 0x9e3779b97f4a7c15) {
    u64 value = word | 0x4040404040404040;
    if (bytes - at >= 8)
      memcpy(out + at, &value, 8);
    else
      memcpy(out + at, &value, bytes - at);
  }
}

// Process-wide state is never destroyed: other threads may still call in while the process exits.
const Config& config() {
  static const Config* c = new Config(readConfig());
  return *c;
}

Stats& stats() {
  static Stats* s = new Stats;
  return *s;
}

}  // namespace cudasim
