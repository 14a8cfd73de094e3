#include "ops/tracer.h"

#include <algorithm>
#include <charconv>
#include <exception>

#include "absl/cleanup/cleanup.h"
#include "core/registry.h"
#include "ops/dispatch.h"
#include "ops/expansion.h"

namespace tapeline {
namespace {

// Looking a symbol up, and freeing a tracer, recurse through the contexts that it was opened from.
constexpr int kMaxDepth = 512;
// Every pass recurses through the functions that ops hold. Control flow has a lower limit, but an
// op that is built by name does not pass that.
constexpr int kMaxFunctionDepth = 128;

bool IsTooDeep(const Attr& attr) {
  return attr.kind() == AttrKind::kFunction && !attr.is_list() &&
         attr.as_function().depth() >= kMaxFunctionDepth;
}

// Running out of memory can leave the trace half changed, so it ends the trace. A status without a
// message needs no memory.
auto CloseOnException(absl::Status& closed) {
  return absl::Cleanup([&closed, before = std::uncaught_exceptions()] {
    if (std::uncaught_exceptions() > before) closed = absl::ResourceExhaustedError("");
  });
}

// Symbols are made in batches, which keeps a long trace together in memory. A batch is freed with
// its last symbol.
struct BatchedSymbol final : Symbol {
  using Symbol::Symbol;

  void Destroy() const override {
    const Ref<Object> last = std::move(batch);
    this->~BatchedSymbol();
  }

  mutable Ref<Object> batch;
};

}  // namespace

struct Tracer::Batch final : Object {
  static constexpr int kSymbols = 32;

  alignas(BatchedSymbol) char slots[kSymbols][sizeof(BatchedSymbol)];
};

Tracer::Tracer(Context* outer, const Backend* backend)
    : Context(kTracer), outer_(Share(outer)), backend_(backend) {}

absl::StatusOr<Ref<Tracer>> Tracer::Open(Context* outer, const Backend* backend, std::string name) {
  int depth = 0;
  for (const Context* link = outer; link; ++depth) {
    link = link->kind() == kTracer ? static_cast<const Tracer*>(link)->outer() : link->parent();
  }
  if (depth >= kMaxDepth) {
    return InvalidArgument("tracers and the contexts under them can be nested only ", kMaxDepth,
                           " deep");
  }
  auto tracer = Ref<Tracer>::Adopt(new Tracer(outer, backend));
  if (const Tracer* enclosing = outer ? Under(*outer) : nullptr) {
    tracer->locator_ = enclosing->locator_;
  }
  if (backend) {
    TL_ASSIGN_OR_RETURN(tracer->body_.trace, backend->NewTrace(name));
  }
  tracer->body_.backend = backend;
  tracer->body_.name = std::move(name);
  return tracer;
}

Tracer* Tracer::Under(const Context& context) {
  Context& root = context.root();
  return root.kind() == kTracer ? static_cast<Tracer*>(&root) : nullptr;
}

absl::Status Tracer::CheckOpen() const {
  if (closed_.ok()) return closed_;
  return FailedPrecondition(closed_.message().empty() ? "the trace has failed: out of memory"
                                                      : closed_.message());
}

// The backend's trace and the op list must not drift apart, so its first error ends the trace.
absl::Status Tracer::Tell(const absl::Status& from_backend) {
  if (!from_backend.ok()) {
    closed_ = FailedPrecondition("the trace has failed: ", from_backend.message());
  }
  return from_backend;
}

// The names that were made by counting are not listed, since a long trace has little else.
bool Tracer::IsTaken(const std::string& name) const {
  if (name_counts_.contains(name)) return true;
  const size_t mark = name.rfind('_');
  if (mark == std::string::npos || name[mark + 1] < '1' || name[mark + 1] > '9') return false;
  int number = 0;
  const char* const end = name.data() + name.size();
  const auto [stop, error] = std::from_chars(&name[mark + 1], end, number);
  const auto stem = name_counts_.find(name.substr(0, mark));
  return stop == end && error == std::errc() && stem != name_counts_.end() &&
         number <= stem->second;
}

std::string Tracer::UniqueName(const std::string& wanted) {
  const bool is_taken = IsTaken(wanted);
  int& count = name_counts_[wanted];
  if (!is_taken) return wanted;
  std::string name;
  do {
    name = absl::StrCat(wanted, "_", ++count);
  } while (name_counts_.contains(name));
  return name;
}

void Tracer::Reserve(size_t ops) {
  body_.nodes.reserve(ops);
  body_.values.reserve(body_.values.size() + ops);
}

Tensor* Tracer::NewValue(TensorType type, bool is_variable) {
  const int index = static_cast<int>(body_.values.size());
  const int slot = index % Batch::kSymbols;
  if (slot == 0) batch_ = Ref<Object>::Adopt(new Batch);
  auto* symbol = new (static_cast<Batch&>(*batch_).slots[slot])
      BatchedSymbol(std::move(type), is_variable, id_, index);
  symbol->batch = batch_;
  return body_.values.emplace_back(TensorRef::Adopt(symbol)).get();
}

absl::StatusOr<Tensor*> Tracer::NewInput(const std::string& name, TensorType type,
                                         bool is_variable) {
  Tensor* symbol = NewValue(std::move(type), is_variable);
  if (body_.trace) TL_RETURN_IF_ERROR(Tell(body_.trace->AddInput(name, *symbol)));
  return symbol;
}

absl::StatusOr<TensorRef> Tracer::AddParameter(const std::string& name, TensorType type,
                                               bool is_variable) {
  TL_RETURN_IF_ERROR(CheckOpen());
  const auto watch = CloseOnException(closed_);
  std::string unique =
      UniqueName(name.empty() ? absl::StrCat("input_", body_.inputs.size()) : name);
  TL_ASSIGN_OR_RETURN(Tensor* symbol, NewInput(unique, std::move(type), is_variable));
  body_.input_names.push_back(std::move(unique));
  body_.inputs.push_back(symbol);
  return Share(symbol);
}

absl::StatusOr<TensorRef> Tracer::AddParameterLike(const Tensor& example, const std::string& name) {
  return AddParameter(name, example.type(), example.is_variable());
}

absl::StatusOr<TensorRefs> Tracer::AddParametersOf(const Function& function) {
  TensorRefs parameters;
  for (size_t i = 0; i < function.inputs().size(); ++i) {
    TL_ASSIGN_OR_RETURN(parameters.emplace_back(),
                        AddParameterLike(*function.inputs()[i], function.input_name(i)));
  }
  return parameters;
}

bool Tracer::Encloses(uint64_t trace) const {
  const Tracer* enclosing = outer_ ? Under(*outer_) : nullptr;
  return enclosing && (enclosing->id_ == trace || enclosing->Encloses(trace));
}

absl::StatusOr<Tensor*> Tracer::Resolve(Tensor& handle) {
  if (const Symbol* symbol = Symbol::From(handle)) {
    if (symbol->trace() == id_) return &handle;
    if (!Encloses(symbol->trace())) {
      return InvalidArgument("the symbol of type ", ToString(handle), " belongs to another trace");
    }
  }
  if (const auto found = captured_.find(handle.id()); found != captured_.end()) {
    return found->second;
  }
  const auto watch = CloseOnException(closed_);
  std::string name = UniqueName(absl::StrCat("capture_", capture_inputs_.size()));
  TL_ASSIGN_OR_RETURN(Tensor* symbol, NewInput(name, handle.type(), handle.is_variable()));
  capture_names_.push_back(std::move(name));
  capture_inputs_.push_back(symbol);
  body_.captures.push_back(Share(&handle));
  captured_.emplace(handle.id(), symbol);
  return symbol;
}

absl::Status Tracer::Execute(const Op& op, TensorRef* out) {
  if (const absl::Status status = CheckOpen(); !status.ok()) return Blame(op, status);
  if (op.def == kOp<"Call">) return Expand(*this, op, out);
  if (HasKnownShapeInput(op)) return ExecuteWithShapeAttr(*this, op, out);
  return Record(op, out);
}

absl::Status Tracer::Record(const Op& op, TensorRef* out) {
  if (std::ranges::any_of(op.attrs, IsTooDeep)) {
    return Blame(op, InvalidArgument("functions can be nested only ", kMaxFunctionDepth, " deep"));
  }
  Node node{.def = op.def,
            .inputs = {},
            .outputs = {},
            .attrs = {op.attrs.begin(), op.attrs.end()},
            .info = op.info ? *op.info : OpInfo(),
            .no_grad = op.no_grad};
  if (locator_ && node.info.file.empty()) {
    // The host's locator may replace itself, or end the trace.
    const Locator locator = locator_;
    locator(node.info);
    if (const absl::Status status = CheckOpen(); !status.ok()) return Blame(op, status);
  }
  for (Tensor* input : op.inputs) {
    const absl::StatusOr<Tensor*> symbol = Resolve(*input);
    if (!symbol.ok()) return Blame(node.op(), symbol.status());
    node.inputs.push_back(*symbol);
  }
  Types types;
  TL_RETURN_IF_ERROR(InferTypes(node.op(), types));
  const auto watch = CloseOnException(closed_);
  node.info.name = UniqueName(node.info.is_named ? node.info.name : op.def->type);
  for (TensorType& type : types) {
    node.outputs.push_back(NewValue(std::move(type), op.def == kOp<"NewVariable">));
    *out++ = Share(node.outputs.back());
  }
  const Node& kept = body_.nodes.emplace_back(std::move(node));
  return body_.trace ? Tell(body_.trace->AddOp(kept.op(), kept.outputs)) : absl::OkStatus();
}

absl::StatusOr<FunctionRef> Tracer::Finalize(TensorSpan outputs, TensorRefs* lifted) {
  TL_RETURN_IF_ERROR(CheckOpen());
  std::vector<Tensor*> symbols;
  for (Tensor* output : outputs) {
    TL_ASSIGN_OR_RETURN(const TensorRef value, ValueOf(*this, *output));
    TL_ASSIGN_OR_RETURN(symbols.emplace_back(), Resolve(*value));
  }
  const auto watch = CloseOnException(closed_);
  if (body_.trace) TL_RETURN_IF_ERROR(Tell(body_.trace->Finish(symbols)));
  closed_ = FailedPrecondition("the trace of '", body_.name, "' has been finalized");
  body_.outputs = std::move(symbols);
  std::ranges::copy(capture_inputs_, std::back_inserter(body_.inputs));
  std::ranges::move(capture_names_, std::back_inserter(body_.input_names));
  if (lifted) {
    std::ranges::move(body_.captures, std::back_inserter(*lifted));
    body_.captures.clear();
  }
  locator_ = nullptr;
  return FunctionRef(MakeRef<Function>(std::move(body_)));
}

}  // namespace tapeline
