#include "driver.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace cudasim {
namespace {

constexpr size_t kMaxPending = 4096;  // a real queue is finite too

std::timed_mutex& driverLock = *new std::timed_mutex;
std::map<u64, WorkPtr>& pending = *new std::map<u64, WorkPtr>;
bool initialized = false;
thread_local bool inCallback = false;

void injectFailure(const std::string& api) {
  static auto& calls =
      *new std::map<std::string, u64>;  // apart from the statistics, which can be reset
  u64 call = ++calls[api];
  for (auto& f : config().failures)
    if (f.api == api && (call == f.call || (f.onward && call > f.call)))
      fail(f.code, "call %lu fails as CUDASIM_FAIL asks", call);
}

bool isEntryPoint(const std::string& api) {
  static void* self = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  return dlsym(self, api.c_str()) || dlsym(self, (api + "_v2").c_str());
}

void execute(Work& work) {
  try {
    if (work.action && !work.context->fault) work.action();
  } catch (const Error& e) {
    work.context->fault = e.code;
    stats().faults++;
    report(format("%s on device %d: %s", errorName(e.code), work.context->owner.device,
                  e.message.c_str()));
  }
  work.done = true;
  work.finished = std::chrono::steady_clock::now();
  work.action = nullptr;
  work.after.clear();
}

// Runs the work and what it depends on. Where the order is open, what was submitted last runs
// first.
void complete(WorkPtr target) {
  std::vector<WorkPtr> path{std::move(target)};
  while (!path.empty()) {
    WorkPtr work = path.back(), newest;
    for (auto& earlier : work->after)
      if (!earlier->done && (!newest || earlier->id > newest->id)) newest = earlier;
    if (newest) {
      path.push_back(newest);
      continue;
    }
    if (!work->done) execute(*work);
    pending.erase(work->id);
    path.pop_back();
  }
}

// With an even seed a wait lets all other work overtake; with an odd one it runs as little as it
// can.
void completeForHost(const WorkPtr& work) {
  if (!work) return;
  while (config().seed % 2 == 0 && !work->done) complete(pending.rbegin()->second);
  complete(work);
  work->context->checkHealthy();
}

void writeStatsAtExit() {
  if (!driverLock.try_lock_for(std::chrono::seconds(2)))
    return report("no statistics: a call was still running at exit");
  writeStats();
  driverLock.unlock();
}

std::string byReach(const u64* bytes) {
  return format("{\"device\": %lu, \"host\": %lu, \"peer\": %lu}", bytes[kReachDevice],
                bytes[kReachHost], bytes[kReachPeer]);
}

}  // namespace

Result guarded(const char* name, const std::function<void()>& body, bool needsInit) {
  std::string api(name, strcspn(name, "_"));  // without the version suffix
  std::unique_lock lock(driverLock, std::defer_lock);
  try {
    if (inCallback) fail(NOT_PERMITTED, "a host function may not call CUDA");
    lock.lock();
    stats().calls[api]++;
    if (needsInit && !initialized) fail(NOT_INITIALIZED, "cuInit has not succeeded");
    injectFailure(api);
    body();
    return SUCCESS;
  } catch (const Error& e) {
    if (!e.message.empty())
      report(format("%s: %s: %s", api.c_str(), errorName(e.code) ?: "error", e.message.c_str()));
    return e.code;
  } catch (const std::bad_alloc&) {
    report(api + ": the host is out of memory");
    return OUT_OF_MEMORY;
  }
}

void initialize() {
  if (!config().problem.empty()) fail(INVALID_VALUE, "%s", config().problem.c_str());
  for (auto& f : config().failures)
    if (!isEntryPoint(f.api))
      fail(INVALID_VALUE, "CUDASIM_FAIL names %s, which is not a driver call", f.api.c_str());
  if (!config().devices) throw Error{NO_DEVICE, ""};
  if (!initialized && !config().statsFile.empty()) atexit(writeStatsAtExit);
  initialized = true;
}

void writeStats() {
  std::string path = config().statsFile;
  if (path.empty()) return;
  if (size_t at = path.find("%p"); at != std::string::npos)
    path.replace(at, 2, std::to_string(getpid()));
  FILE* file = fopen(path.c_str(), "we");
  if (!file) return report("cannot write " + path);
  const Stats& s = stats();
  u64 launches = 0, instructions = 0, allocations = 0;
  for (auto& [name, k] : s.kernels) launches += k.launches, instructions += k.instructions;
  for (auto& [base, a] : memory().live)
    allocations += a.kind != Allocation::Variable && !a.freeQueued;
  fprintf(file,
          "{\n  \"launches\": %lu,\n  \"graphLaunches\": %lu,\n  \"blockingSyncs\": %lu,\n  "
          "\"faults\": %lu,\n",
          launches, s.graphLaunches, s.blockingSyncs, s.faults);
  fprintf(file, "  \"instructions\": %lu,\n  \"liveAllocations\": %lu,\n  \"peakDeviceBytes\": [",
          instructions, allocations);
  for (int d = 0; d < config().devices; d++)
    fprintf(file, "%s%lu", d ? ", " : "", memory().peak[d]);
  fprintf(file,
          "],\n  \"bytes\": {\"hostToDevice\": %lu, \"deviceToHost\": %lu, \"deviceToDevice\": "
          "%lu, \"peer\": %lu},\n",
          s.bytesH2D, s.bytesD2H, s.bytesD2D, s.bytesPeer);
  fputs("  \"kernels\": {", file);
  const char* separator = "";
  for (auto& [name, k] : s.kernels) {
    u64 permille = k.sectors ? 1000 * k.requestedBytes / (32 * k.sectors)
                             : 1000;  // integers ignore the locale
    fprintf(file,
            "%s\n    \"%s\": {\"launches\": %lu, \"instructions\": %lu, \"bytesRead\": %s, "
            "\"bytesWritten\": %s, ",
            separator, name.c_str(), k.launches, k.instructions, byReach(k.bytesRead).c_str(),
            byReach(k.bytesWritten).c_str());
    fprintf(file, "\"requests\": %lu, \"sectors\": %lu, \"sectorEfficiency\": %lu.%03lu}",
            k.requests, k.sectors, permille / 1000, permille % 1000);
    separator = ",";
  }
  fputs("\n  },\n  \"calls\": {", file);
  separator = "";
  for (auto& [name, count] : s.calls)
    fprintf(file, "%s\n    \"%s\": %lu", separator, name.c_str(), count), separator = ",";
  fputs("\n  }\n}\n", file);
  fclose(file);
}

// ---- objects

std::map<Handle, std::shared_ptr<Object>>& objects() {
  static auto* all = new std::map<Handle, std::shared_ptr<Object>>;
  return *all;
}

void addObject(std::shared_ptr<Object> object, Context* context) {
  static Handle next = 0x10000;
  object->handle = next += 16;
  object->context = context;
  objects()[next] = std::move(object);
}

Node& Graph::add(const Node& node, std::set<size_t> after) {
  auto copy = std::make_shared<Node>(node);
  addObject(copy, nullptr);
  copy->after = std::move(after), copy->index = nodes.size();
  return *nodes.emplace_back(copy.get());
}

void Graph::destroy() {
  for (Node* node : nodes) objects().erase(Handle(node->handle));
  objects().erase(Handle(handle));
}

void Context::checkHealthy() const {
  if (!active) fail(CONTEXT_IS_DESTROYED, "the context has been destroyed or released");
  if (fault) throw Error{fault, ""};  // reported when it happened
}

std::vector<Handle>& contextStack() {
  thread_local std::vector<Handle> stack;
  return stack;
}

Context& currentContext() {
  if (contextStack().empty()) fail(INVALID_CONTEXT, "this thread has no current context");
  Context& context = get<Context>(contextStack().back());
  context.checkHealthy();
  return context;
}

Stream& getStream(Handle handle) {
  Context& context = currentContext();
  if (handle <= kStreamLegacy) return *context.legacy;
  if (handle == kStreamPerThread) {
    Stream*& stream = context.perThread[std::this_thread::get_id()];
    return stream ? *stream : *(stream = &create<Stream>(&context));
  }
  Stream& stream = get<Stream>(handle);
  stream.context->checkHealthy();
  return stream;
}

// ---- work

WorkPtr schedule(Context& context, Action action, std::vector<WorkPtr> after) {
  static u64 nextId = 0;
  if (pending.size() >= kMaxPending) complete(pending.begin()->second);
  std::erase_if(after, [](const WorkPtr& work) { return !work || work->done; });
  nextId++;
  return pending[nextId] =
             std::make_shared<Work>(Work{nextId, &context, std::move(action), std::move(after)});
}

WorkPtr enqueue(Stream& stream, Action action, std::vector<WorkPtr> after) {
  Context& context = *stream.context;
  refuseIfCapturing(stream);
  after.push_back(stream.tail);
  if (&stream == context.legacy) {
    for (auto& [handle, tail] : context.sinceLegacy) after.push_back(tail);
    context.sinceLegacy.clear();
  } else if (stream.blocking) {
    after.push_back(context.legacy->tail);
  }
  stream.tail = schedule(context, std::move(action), std::move(after));
  if (stream.blocking && &stream != context.legacy)
    context.sinceLegacy[stream.handle] = stream.tail;
  return stream.tail;
}

Node makeNode(NodeType type, Stream& stream, Action action) {
  Node node;
  node.type = type, node.runsIn = stream.context, node.action = std::move(action);
  return node;
}

void submit(Stream& stream, const Node& node) {
  if (!stream.capture) return void(enqueue(stream, node.action));
  if (stream.capture->invalidated) throw Error{STREAM_CAPTURE_INVALIDATED, ""};
  stream.frontier = {stream.capture->graph->add(node, stream.frontier).index};
}

void await(const WorkPtr& work) {
  stats().blockingSyncs++;
  completeForHost(work);
}

void drain(Context& context) {
  std::vector<WorkPtr> own;
  for (auto& [id, work] : pending)
    if (work->context == &context) own.push_back(work);
  for (; !own.empty(); own.pop_back()) complete(own.back());
}

void awaitAll(Context& context) {
  stats().blockingSyncs++;
  drain(context);
  context.checkHealthy();
}

void poll(const WorkPtr& work) {
  if (work && !work->done && work->queries++ <= (work->id + config().seed) % 3)
    throw Error{NOT_READY, ""};
  completeForHost(work);
}

void runOnCallbackThread(const Action& action) {
  std::thread([&] {
    inCallback = true;
    action();
  }).join();
}

// ---- capture

std::vector<std::shared_ptr<Capture>>& captures() {
  static auto* all = new std::vector<std::shared_ptr<Capture>>;
  return *all;
}

CaptureMode& threadCaptureMode() {
  thread_local CaptureMode mode = kCaptureGlobal;
  return mode;
}

void breakCapture(Capture& capture, Result code, const char* why) {
  capture.invalidated = true;
  fail(code, "%s", why);
}

void refuseIfUnsafeForCapture() {
  if (threadCaptureMode() == kCaptureRelaxed) return;
  for (auto& c : captures()) {
    if (c->mode != kCaptureRelaxed && c->thread == std::this_thread::get_id())
      breakCapture(*c, STREAM_CAPTURE_UNSUPPORTED,
                   "not allowed while this thread captures a stream");
    if (c->mode == kCaptureGlobal && threadCaptureMode() == kCaptureGlobal)
      breakCapture(*c, STREAM_CAPTURE_UNSUPPORTED,
                   "not allowed while another thread captures a stream in global mode");
  }
}

void refuseIfCapturing(Stream& stream) {
  if (stream.capture)
    breakCapture(*stream.capture, STREAM_CAPTURE_UNSUPPORTED,
                 "not allowed on a stream that is being captured");
  if (&stream != stream.context->legacy) return;
  for (auto& c : captures())
    for (Stream* other : c->streams)
      if (other->blocking && other->context == stream.context)
        breakCapture(*c, STREAM_CAPTURE_IMPLICIT,
                     "the legacy stream would wait for a stream that is being captured");
}

void endCapture(Capture& capture) {
  capture.ended = true;
  for (Stream* stream : capture.streams) stream->capture = nullptr, stream->frontier.clear();
  std::erase_if(captures(), [&](auto& c) { return c.get() == &capture; });
}

}  // namespace cudasim
