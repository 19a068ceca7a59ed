// The driver's objects and its queue of deferred work. One lock guards all of it.
#pragma once
#include <chrono>
#include <functional>
#include <thread>

#include "machine.h"

#define API extern "C" __attribute__((visibility("default"))) Result

namespace cudasim {

// Runs the body of an entry point: takes the lock, counts the call, injects failures, reports
// errors.
Result guarded(const char* name, const std::function<void()>& body, bool needsInit = true);
void initialize();
void writeStats();

inline void require(bool condition, const char* problem) {
  if (!condition) fail(INVALID_VALUE, "%s", problem);
}

template <class T>
T& out(T* pointer) {
  require(pointer, "a result pointer is null");
  return *pointer;
}

// ---- objects. Handles are never reused, so a stale one is always noticed.

struct Context;

struct Object {
  virtual ~Object() = default;
  Handle handle = 0;
  Context* context = nullptr;  // destroying it destroys this object
};

std::map<Handle, std::shared_ptr<Object>>& objects();
void addObject(std::shared_ptr<Object> object, Context* context);

template <class T>
T& create(Context* context) {
  auto object = std::make_shared<T>();
  addObject(object, context);
  return *object;
}

template <class T>
T& get(Handle handle) {
  auto it = objects().find(handle);
  T* object = it == objects().end() ? nullptr : dynamic_cast<T*>(it->second.get());
  if (!object)
    fail(std::is_same_v<T, Context> ? INVALID_CONTEXT : INVALID_HANDLE, "0x%lx is not a live %s",
         handle, T::kName);
  return *object;
}

using Action = std::function<void()>;

struct Work {
  u64 id;
  Context* context;
  Action action;
  std::vector<std::shared_ptr<Work>> after;
  bool done = false;
  u32 queries = 0;
  std::chrono::steady_clock::time_point finished = {};
};
using WorkPtr = std::shared_ptr<Work>;

struct Node : Object {
  static constexpr const char* kName = "graph node";
  NodeType type = kNodeEmpty;
  Context* runsIn = nullptr;
  Action action;
  std::set<size_t> after;  // indices of earlier nodes
  size_t index = 0;

  // For kernel nodes.
  Handle function = 0;
  std::shared_ptr<const Launch> launch;
  std::vector<void*> paramPointers;
};

struct Graph : Object {
  static constexpr const char* kName = "graph";
  std::vector<Node*> nodes;
  Node& add(const Node& node, std::set<size_t> after);
  void destroy();
};

struct Stream;

struct Capture {
  Graph* graph;
  std::vector<Stream*> streams;  // the first began the capture
  std::thread::id thread;
  CaptureMode mode;
  bool invalidated = false, ended = false;
};

struct Stream : Object {
  static constexpr const char* kName = "stream";
  bool blocking = true;  // ordered with the legacy stream
  int priority = 0;
  WorkPtr tail;
  std::shared_ptr<Capture> capture;
  std::set<size_t> frontier;  // what the next captured node depends on
};

// Contexts are never freed, so plain pointers to them stay valid.
struct Context : Object {
  static constexpr const char* kName = "context";
  MemoryOwner owner;
  bool active = false, primary = false;
  unsigned flags = 0, retains = 0;
  Result fault = SUCCESS;  // sticky, as on a real device
  Stream* legacy = nullptr;
  std::map<std::thread::id, Stream*> perThread;
  std::map<Handle, WorkPtr> sinceLegacy;  // the tails of blocking streams
  std::map<int, size_t> limits;

  void checkHealthy() const;
};

std::vector<Handle>& contextStack();  // of the calling thread
Context& currentContext();            // fails unless it is healthy
Stream& getStream(Handle handle);
Node kernelNode(const KernelNodeParams& params, bool cooperative = false);

// ---- work. Nothing runs until something waits for it.

WorkPtr schedule(Context& context, Action action, std::vector<WorkPtr> after);
WorkPtr enqueue(Stream& stream, Action action, std::vector<WorkPtr> after = {});
void submit(Stream& stream, const Node& node);  // enqueues it, or adds it to the stream's capture
Node makeNode(NodeType type, Stream& stream, Action action);
void await(const WorkPtr& work);  // a blocking sync; fails if its context has faulted
void drain(Context& context);     // runs all its work, and does not fail
void awaitAll(Context& context);
void poll(const WorkPtr& work);  // fails with NOT_READY the first few times
void runOnCallbackThread(const Action& action);

// ---- capture

std::vector<std::shared_ptr<Capture>>& captures();  // those in progress
CaptureMode& threadCaptureMode();
[[noreturn]] void breakCapture(Capture& capture, Result code, const char* why);
void refuseIfUnsafeForCapture();
void refuseIfCapturing(Stream& stream);
void endCapture(Capture& capture);

}  // namespace cudasim
