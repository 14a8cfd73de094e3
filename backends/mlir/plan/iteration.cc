#include "backends/mlir/plan/iteration.h"

#include <algorithm>
#include <numeric>

#include "backends/mlir/dialect/attributes.h"
#include "backends/mlir/dialect/types.h"
#include "backends/mlir/loops/index.h"

namespace tapeline::compiler {
namespace {

// Past these, the few nanoseconds that the library spends on a trip are lost in the work.
constexpr int64_t kMostWork = 48'000;
constexpr int64_t kMostIterationScratch = 1 << 20;
constexpr size_t kMostCalls = 48;
// These cannot fail, so they may run even if the loop makes no trip.
constexpr std::string_view kHoisted[] = {"Const",       "Iota",      "Copy", "Reshape",
                                         "BroadcastTo", "Transpose", "Slice"};

int64_t Bytes(const TensorInfo& tensor) { return ElementCount(tensor.shape) * tensor.type.bytes; }

// Empty for generated code.
std::string_view LibraryOp(const Call& call) {
  if (const auto* op = std::get_if<MlirOperation>(&call.callee)) return TypeName(*op);
  const auto* added = std::get_if<LibraryCall>(&call.callee);
  return added == nullptr ? std::string_view() : added->type;
}

// Takes the calls that no trip changes out of the body. Gives false if one is left that only the
// library can run.
bool Hoist(Iteration& loop) {
  std::vector<bool> is_invariant(loop.body.tensors.size());
  std::fill(is_invariant.begin() + loop.carries + loop.xs,
            is_invariant.begin() + std::ssize(loop.inputs), true);
  const auto invariant = [&](int tensor) -> bool { return is_invariant[tensor]; };
  std::vector<Call> calls;
  for (Call& call : loop.body.calls) {
    if (std::ranges::count(kHoisted, LibraryOp(call)) != 0 &&
        std::ranges::all_of(call.inputs, invariant)) {
      is_invariant[call.outputs[0]] = true;
      loop.hoisted.push_back(std::move(call));
      continue;
    }
    if (!LibraryOp(call).empty() && LibraryOp(call) != "Reshape") return false;
    for (const int input : call.inputs) {
      if (invariant(input) && std::ranges::count(loop.inputs, input) == 0)
        loop.inputs.push_back(input);
    }
    calls.push_back(std::move(call));
  }
  loop.body.calls = std::move(calls);
  return true;
}

// Gives false if the body is not small.
bool LayOutScratch(Iteration& loop) {
  const Program& body = loop.body;
  int64_t work = 0;
  for (const Call& call : body.calls) {
    if (const auto* kernel = std::get_if<KernelCall>(&call.callee)) {
      const LoopNest& nest = body.kernels[kernel->kernel];
      work += nest.tiling.work;
      loop.scratch_size = std::max(loop.scratch_size, nest.passes.scratch_size);
    }
  }
  for (const auto& inner : body.iterations) {
    loop.scratch_size = std::max(loop.scratch_size, inner->scratch_size);
  }
  for (int tensor = 0; tensor < std::ssize(body.tensors); ++tensor) {
    loop.offsets.push_back(loop.scratch_size);
    if (tensor < loop.carries || std::ranges::count(loop.inputs, tensor) == 0) {
      loop.scratch_size +=
          RoundUp(std::min(Bytes(body.tensors[tensor]), kMostIterationScratch), 64);
    }
  }
  return work <= kMostWork && loop.scratch_size <= kMostIterationScratch;
}

// Sets the address of each of the body's tensors as it becomes known, and writes the calls.
void EmitBody(const Program& body, Builder& b, Values& addresses, Value scratch,
              Value cancellation) {
  for (const Call& call : body.calls) {
    Values buffers;
    for (const int input : call.inputs) buffers.push_back(addresses[input]);
    for (const int output : call.outputs) buffers.push_back(addresses[output]);
    buffers.push_back(scratch);
    if (const auto* kernel = std::get_if<KernelCall>(&call.callee)) {
      body.kernels[kernel->kernel].EmitTask(b, std::move(buffers), {});
    } else if (const auto* inner = std::get_if<IterationCall>(&call.callee)) {
      // If that is cancelled, so is this loop, before its next trip.
      buffers.push_back(cancellation);
      body.iterations[inner->iteration]->Emit(b, buffers);
    } else {
      addresses[call.outputs[0]] = addresses[call.inputs[0]];
    }
  }
}

Value IsCancelled(Builder& b, Value cancellation) {
  constexpr const char* kRelaxed = "alignment = 4, ordering = 2";
  const Value counter =
      b.Load(b.Pointer(), Index(b, offsetof(tl_cancellation, count)).In(cancellation, 1));
  const Value count = b.Effect("llvm.load", b.Integer(32), {counter}, kRelaxed);
  const Value seen =
      b.Load(b.Integer(32), Index(b, offsetof(tl_cancellation, seen)).In(cancellation, 1));
  return b.Pure("arith.cmpi", b.Integer(1), {count, seen}, "predicate = 1");
}

}  // namespace

std::unique_ptr<Iteration> Iteration::Plan(const Trace& trace, MlirOperation op,
                                           const Processor& processor) {
  const bool is_scan = TypeName(op) == "Scan";
  if (!is_scan && TypeName(op) != "While") return nullptr;
  const Values operands = OperandsOf(op);
  if (std::ranges::any_of(operands, IsEmpty) || std::ranges::any_of(ResultsOf(op), IsEmpty))
    return nullptr;

  auto loop = std::make_unique<Iteration>();
  loop->carries = static_cast<int>(ReadInt(op, "num_carries"));
  if (is_scan) {
    loop->xs = static_cast<int>(ReadInt(op, "num_xs"));
    loop->length = loop->xs > 0 ? ShapeOf(operands[loop->carries])[0] : ReadInt(op, "length");
    loop->reverse = ReadInt(op, "reverse") != 0;
  }
  loop->inputs.resize(operands.size());
  std::iota(loop->inputs.begin(), loop->inputs.end(), 0);
  loop->body = Fuse(trace, trace.BodyOf(op, "body"), processor, Results::kComputed);
  if (loop->body.calls.size() > 4 * kMostCalls || !Hoist(*loop) ||
      loop->body.calls.size() > kMostCalls || !LayOutScratch(*loop)) {
    return nullptr;
  }
  return loop;
}

// Each carry goes back and forth between two places in scratch memory.
Value Iteration::Emit(Builder& b, const Values& buffers) const {
  const std::span outputs(buffers.begin() + std::ssize(inputs), body.results.size());
  const Value scratch = buffers[buffers.size() - 2];
  const Value cancellation = buffers.back();
  Values addresses;
  for (const int64_t offset : offsets) addresses.push_back(Index(b, offset).In(scratch, 1));

  // The state is the trip's number, and then each carry's place and its next place.
  Values state = {b.Int64(0)};
  for (int i = 0; i < carries; ++i) {
    b.CopyBytes(addresses[i], buffers[i], Bytes(body.tensors[i]));
    state.insert(state.end(), {addresses[i], addresses[body.results[i]]});
  }
  const auto goes_on = [&](const Values& now) {
    const Value count = length ? now[0] : b.Load(b.Integer(8), now[2 * carries - 1]);
    const Value end = b.Constant(mlirValueGetType(count), length.value_or(0));
    const Value more = b.Pure("arith.cmpi", b.Integer(1), {count, end}, "predicate = 1");
    const Value stays =
        b.Pure("arith.xori", {IsCancelled(b, cancellation), b.Constant(b.Integer(1), 1)});
    return b.Pure("arith.andi", {more, stays});
  };
  state = b.While(state, goes_on, [&](const Values& now) {
    const Index trip(b, now[0]);
    const Index slice = reverse ? trip * -1 + (*length - 1) : trip;
    const auto place = [&](int tensor, Value buffer, bool is_stacked) {
      addresses[tensor] = is_stacked ? (slice * Bytes(body.tensors[tensor])).In(buffer, 1) : buffer;
    };
    for (int i = carries; i < std::ssize(inputs); ++i)
      place(inputs[i], buffers[i], i < carries + xs);
    for (size_t i = carries; i < outputs.size(); ++i) place(body.results[i], outputs[i], true);
    Values next = {(trip + 1).value()};
    for (int i = 0; i < carries; ++i) {
      addresses[i] = now[2 * i + 1];
      addresses[body.results[i]] = now[2 * i + 2];
      next.insert(next.end(), {now[2 * i + 2], now[2 * i + 1]});
    }
    EmitBody(body, b, addresses, scratch, cancellation);
    return next;
  });
  for (int i = 0; i < carries; ++i)
    b.CopyBytes(outputs[i], state[2 * i + 1], Bytes(body.tensors[i]));
  return IsCancelled(b, cancellation);
}

}  // namespace tapeline::compiler
