// Entry points for streams, events, capture and graphs.
#include "driver.h"

namespace cudasim {
namespace {

constexpr unsigned kNonBlocking = 1, kDisableTiming = 2;

struct Event : Object {
  static constexpr const char* kName = "event";
  bool timed = true;
  WorkPtr work;
  std::shared_ptr<Capture> capture;  // if it was last recorded during one
  std::set<size_t> frontier;
};

struct GraphExec : Object {
  static constexpr const char* kName = "executable graph";
  std::vector<Node> nodes;
  WorkPtr lastLaunch;
};

Handle createStream(unsigned flags, int priority) {
  require(flags <= kNonBlocking, "unknown flags");
  Stream& stream = create<Stream>(&currentContext());
  stream.blocking = !flags, stream.priority = std::clamp(priority, kGreatestPriority, 0);
  return stream.handle;
}

// What a host that waits for the stream waits for.
WorkPtr streamEnd(Handle handle) {
  Stream& stream = getStream(handle);
  refuseIfCapturing(stream);
  refuseIfUnsafeForCapture();
  bool implicit = &stream == stream.context->legacy && !stream.context->sinceLegacy.empty();
  return implicit ? enqueue(stream, nullptr) : stream.tail;
}

WorkPtr eventEnd(Handle handle) {
  Event& event = get<Event>(handle);
  event.context->checkHealthy();
  if (event.capture)
    breakCapture(*event.capture, CAPTURED_EVENT, "the event was last recorded during a capture");
  refuseIfUnsafeForCapture();
  return event.work;
}

void record(Handle eventHandle, Handle streamHandle) {
  Stream& stream = getStream(streamHandle);
  Event& event = get<Event>(eventHandle);
  if (event.context != stream.context)
    fail(INVALID_HANDLE, "the event and the stream belong to different contexts");
  event.work = stream.capture ? nullptr : enqueue(stream, nullptr);
  event.capture = stream.capture, event.frontier = stream.frontier;
}

void joinCapture(Stream& stream, Event& event) {
  Capture& capture = *event.capture;
  if (capture.ended)
    fail(CAPTURED_EVENT, "the event was last recorded in a capture that has ended");
  if (&stream == stream.context->legacy)
    breakCapture(capture, STREAM_CAPTURE_IMPLICIT, "the legacy stream cannot join a capture");
  if (stream.capture && stream.capture != event.capture)
    breakCapture(capture, STREAM_CAPTURE_MERGE, "the event belongs to another capture");
  if (!stream.capture) capture.streams.push_back(&stream);
  stream.capture = event.capture;
  stream.frontier.insert(event.frontier.begin(), event.frontier.end());
}

bool allJoined(const Capture& capture) {
  auto& nodes = capture.graph->nodes;
  std::set<size_t> reached = capture.streams[0]->frontier;
  for (size_t n = nodes.size(); n--;) {
    if (!reached.count(n)) return false;
    reached.insert(nodes[n]->after.begin(), nodes[n]->after.end());
  }
  return true;
}

Handle addNode(Handle handle, const Handle* dependencies, size_t count, const Node& node) {
  Graph& graph = get<Graph>(handle);
  std::set<size_t> after;
  require(dependencies || !count, "the dependencies are null");
  for (size_t n = 0; n < count; n++) {
    Node& earlier = get<Node>(dependencies[n]);
    require(earlier.index < graph.nodes.size() && graph.nodes[earlier.index] == &earlier,
            "a dependency is in another graph");
    after.insert(earlier.index);
  }
  return graph.add(node, after).handle;
}

void setKernel(Node& node, const KernelNodeParams* params) {
  require(params && node.type == kNodeKernel, "a kernel node and its parameters are wanted");
  Node changed = kernelNode(*params, node.launch->cooperative);
  require(changed.runsIn == node.runsIn, "the function belongs to another context");
  node.action = changed.action, node.function = changed.function, node.launch = changed.launch;
}

}  // namespace

// ---- streams

API cuStreamCreate(Handle* stream, unsigned flags) {
  return guarded(__func__, [&] { out(stream) = createStream(flags, 0); });
}

API cuStreamCreateWithPriority(Handle* stream, unsigned flags, int priority) {
  return guarded(__func__, [&] { out(stream) = createStream(flags, priority); });
}

API cuStreamDestroy_v2(Handle handle) {
  return guarded(__func__, [&] {
    if (auto capture = get<Stream>(handle).capture) {
      endCapture(*capture);
      capture->graph->destroy();
    }
    objects().erase(handle);
  });
}

API cuStreamGetFlags(Handle stream, unsigned* flags) {
  return guarded(__func__, [&] { out(flags) = getStream(stream).blocking ? 0 : kNonBlocking; });
}

API cuStreamGetPriority(Handle stream, int* priority) {
  return guarded(__func__, [&] { out(priority) = getStream(stream).priority; });
}

API cuStreamGetCtx(Handle stream, Handle* context) {
  return guarded(__func__, [&] { out(context) = getStream(stream).context->handle; });
}

API cuStreamSynchronize(Handle stream) {
  return guarded(__func__, [&] { await(streamEnd(stream)); });
}

API cuStreamQuery(Handle stream) {
  return guarded(__func__, [&] { poll(streamEnd(stream)); });
}

API cuStreamWaitEvent(Handle streamHandle, Handle eventHandle, unsigned flags) {
  return guarded(__func__, [&] {
    Stream& stream = getStream(streamHandle);
    Event& event = get<Event>(eventHandle);
    if (flags) fail(NOT_SUPPORTED, "external event nodes are not simulated");
    if (event.capture) return joinCapture(stream, event);
    if (!event.work) return;
    if (stream.capture)
      breakCapture(*stream.capture, STREAM_CAPTURE_ISOLATION,
                   "the event was recorded outside the capture");
    enqueue(stream, nullptr, {event.work});
  });
}

API cuLaunchHostFunc(Handle handle, void (*function)(void*), void* data) {
  return guarded(__func__, [&] {
    Stream& stream = getStream(handle);
    require(function, "the function is null");
    auto calls = std::make_shared<int>();
    submit(stream, makeNode(kNodeHost, stream, [=] {
             if (++*calls > 1)
               fail(LAUNCH_FAILED,
                    "a graph ran a host function twice, but JCuda 12.6.0 frees one after its first "
                    "call");
             runOnCallbackThread([=] { function(data); });
           }));
  });
}

API cuStreamAddCallback(Handle handle, void (*function)(Handle, Result, void*), void* data,
                        unsigned flags) {
  return guarded(__func__, [&] {
    require(function && !flags, "a function and flags of 0 are wanted");
    enqueue(getStream(handle),
            [=] { runOnCallbackThread([=] { function(handle, SUCCESS, data); }); });
  });
}

// ---- events

API cuEventCreate(Handle* handle, unsigned flags) {
  return guarded(__func__, [&] {
    require(flags < 8, "unknown flags");
    Event& event = create<Event>(&currentContext());
    event.timed = !(flags & kDisableTiming);
    out(handle) = event.handle;
  });
}

API cuEventDestroy_v2(Handle event) {
  return guarded(__func__, [&] { get<Event>(event), objects().erase(event); });
}

API cuEventRecord(Handle event, Handle stream) {
  return guarded(__func__, [&] { record(event, stream); });
}

API cuEventRecordWithFlags(Handle event, Handle stream, unsigned flags) {
  return guarded(__func__, [&] {
    if (flags) fail(NOT_SUPPORTED, "external event nodes are not simulated");
    record(event, stream);
  });
}

API cuEventSynchronize(Handle event) {
  return guarded(__func__, [&] { await(eventEnd(event)); });
}

API cuEventQuery(Handle event) {
  return guarded(__func__, [&] { poll(eventEnd(event)); });
}

API cuEventElapsedTime(float* milliseconds, Handle start, Handle end) {
  return guarded(__func__, [&] {
    WorkPtr first = eventEnd(start), last = eventEnd(end);
    if (!first || !last || !get<Event>(start).timed || !get<Event>(end).timed ||
        first->context != last->context)
      fail(INVALID_HANDLE, "both events must be recorded, in one context, with timing enabled");
    if (!first->done || !last->done) throw Error{NOT_READY, ""};
    out(milliseconds) =
        std::chrono::duration<float, std::milli>(last->finished - first->finished).count();
  });
}

// ---- capture

API cuStreamBeginCapture_v2(Handle handle, CaptureMode mode) {
  return guarded(__func__, [&] {
    Stream& stream = getStream(handle);
    require(mode >= kCaptureGlobal && mode <= kCaptureRelaxed, "unknown mode");
    if (&stream == stream.context->legacy)
      fail(STREAM_CAPTURE_UNSUPPORTED, "the legacy stream cannot be captured");
    if (stream.capture) fail(ILLEGAL_STATE, "the stream is already being captured");
    stream.capture = std::make_shared<Capture>(
        Capture{&create<Graph>(nullptr), {&stream}, std::this_thread::get_id(), mode});
    captures().push_back(stream.capture);
  });
}

API cuStreamEndCapture(Handle handle, Handle* graph) {
  return guarded(__func__, [&] {
    Stream& stream = getStream(handle);
    auto capture = stream.capture;
    out(graph) = 0;
    if (!capture) fail(ILLEGAL_STATE, "the stream is not being captured");
    if (capture->streams[0] != &stream)
      breakCapture(*capture, STREAM_CAPTURE_UNMATCHED, "the capture began in another stream");
    if (capture->mode != kCaptureRelaxed && capture->thread != std::this_thread::get_id())
      breakCapture(*capture, STREAM_CAPTURE_WRONG_THREAD, "the capture began in another thread");
    Result result = capture->invalidated  ? STREAM_CAPTURE_INVALIDATED
                    : allJoined(*capture) ? SUCCESS
                                          : STREAM_CAPTURE_UNJOINED;
    endCapture(*capture);
    if (result) capture->graph->destroy(), fail(result, "%s", errorText(result));
    *graph = capture->graph->handle;
  });
}

API cuStreamIsCapturing(Handle handle, int* status) {
  return guarded(__func__, [&] {
    auto& capture = getStream(handle).capture;
    out(status) = !capture ? 0 : capture->invalidated ? 2 : 1;
  });
}

API cuThreadExchangeStreamCaptureMode(CaptureMode* mode) {
  return guarded(__func__, [&] { std::swap(out(mode), threadCaptureMode()); });
}

// ---- graphs

API cuGraphCreate(Handle* graph, unsigned flags) {
  return guarded(__func__, [&] {
    require(!flags, "flags must be 0"), out(graph) = create<Graph>(nullptr).handle;
  });
}

API cuGraphDestroy(Handle graph) {
  return guarded(__func__, [&] { get<Graph>(graph).destroy(); });
}

API cuGraphAddEmptyNode(Handle* node, Handle graph, const Handle* dependencies, size_t count) {
  return guarded(__func__, [&] {
    out(node) = addNode(graph, dependencies, count, makeNode(kNodeEmpty, getStream(0), nullptr));
  });
}

API cuGraphAddKernelNode_v2(Handle* node, Handle graph, const Handle* dependencies, size_t count,
                            const KernelNodeParams* params) {
  return guarded(__func__, [&] {
    require(params, "the parameters are null");
    out(node) = addNode(graph, dependencies, count, kernelNode(*params));
  });
}

API cuGraphGetNodes(Handle handle, Handle* nodes, size_t* count) {
  return guarded(__func__, [&] {
    if (nodes)
      fail(NOT_SUPPORTED,
           "JCuda 12.6.0 passes an uninitialised array length here; keep the nodes from "
           "cuGraphAddKernelNode");
    out(count) = get<Graph>(handle).nodes.size();
  });
}

API cuGraphNodeGetType(Handle node, NodeType* type) {
  return guarded(__func__, [&] { out(type) = get<Node>(node).type; });
}

API cuGraphKernelNodeGetParams_v2(Handle handle, KernelNodeParams* params) {
  return guarded(__func__, [&] {
    Node& node = get<Node>(handle);
    require(node.type == kNodeKernel, "the node is not a kernel");
    const Launch& l = *node.launch;
    node.paramPointers.clear();
    for (auto& param : l.kernel->params)
      node.paramPointers.push_back(const_cast<u8*>(l.params.data()) + param.offset);
    out(params) = {node.function,
                   {l.grid[0], l.grid[1], l.grid[2]},
                   {l.block[0], l.block[1], l.block[2]},
                   l.sharedBytes,
                   node.paramPointers.data(),
                   nullptr,
                   0,
                   node.runsIn->handle};
  });
}

API cuGraphKernelNodeSetParams_v2(Handle node, const KernelNodeParams* params) {
  return guarded(__func__, [&] { setKernel(get<Node>(node), params); });
}

API cuGraphInstantiateWithFlags(Handle* handle, Handle graph, u64 flags) {
  return guarded(__func__, [&] {
    auto& nodes = get<Graph>(graph).nodes;
    require(!(flags & ~u64(9)),
            "unknown or unsupported flags");  // auto-free and node priority change nothing here
    GraphExec& exec = create<GraphExec>(&currentContext());
    for (Node* node : nodes) exec.nodes.push_back(*node);
    out(handle) = exec.handle;
  });
}

API cuGraphExecKernelNodeSetParams_v2(Handle exec, Handle handle, const KernelNodeParams* params) {
  return guarded(__func__, [&] {
    auto& nodes = get<GraphExec>(exec).nodes;
    size_t index = get<Node>(handle).index;
    require(index < nodes.size() && nodes[index].handle == handle,
            "the node is not from the graph that was instantiated");
    setKernel(nodes[index], params);
  });
}

API cuGraphUpload(Handle exec, Handle stream) {
  return guarded(__func__, [&] { get<GraphExec>(exec), refuseIfCapturing(getStream(stream)); });
}

API cuGraphLaunch(Handle handle, Handle streamHandle) {
  return guarded(__func__, [&] {
    Stream& stream = getStream(streamHandle);
    GraphExec& exec = get<GraphExec>(handle);
    for (Node& node : exec.nodes) node.runsIn->checkHealthy();
    WorkPtr start = enqueue(stream, nullptr, {exec.lastLaunch});
    std::vector<WorkPtr> steps;
    for (Node& node : exec.nodes) {
      std::vector<WorkPtr> after{start};
      for (size_t earlier : node.after) after.push_back(steps[earlier]);
      steps.push_back(schedule(*node.runsIn, node.action, after));
    }
    exec.lastLaunch = enqueue(stream, nullptr, steps);
    stats().graphLaunches++;
  });
}

API cuGraphExecDestroy(Handle exec) {
  return guarded(__func__, [&] { get<GraphExec>(exec), objects().erase(exec); });
}

}  // namespace cudasim
