// A traced function as an MLIR module in the `tl` dialect, built op by op as the library sends it.
#pragma once

#include <map>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "backends/mlir/dialect/dialect.h"
#include "backends/mlir/dialect/handles.h"
#include "backends/mlir/dialect/library.h"
#include "backends/table.h"

namespace tapeline::compiler {

class Trace;

// One func.func of a trace's module: the traced function, or one that an op holds.
class FunctionWriter {
 public:
  // Its callbacks take a FunctionWriter.
  static const tl_trace_sink kSink;

  FunctionWriter(Trace& trace, std::string_view name);
  FunctionWriter(const FunctionWriter&) = delete;
  FunctionWriter& operator=(const FunctionWriter&) = delete;
  ~FunctionWriter();

  Trace& trace() const { return trace_; }
  const std::string& symbol() const { return symbol_; }
  MlirBlock body() const { return body_; }

 private:
  void AddInput(const char* name, tl_tensor* symbol);
  absl::Status AddOp(const tl_op* op, std::span<tl_tensor* const> outputs);
  absl::Status Finish(std::span<tl_tensor* const> outputs);
  absl::StatusOr<MlirValue> Find(const tl_tensor* symbol) const;

  Trace& trace_;
  std::string symbol_;
  MlirBlock body_;
  // The module owns the body once it is finished.
  bool finished_ = false;
  std::vector<MlirAttribute> input_attributes_;
  Table<uint64_t, MlirValue> values_;
};

class Trace {
 public:
  explicit Trace(std::string_view name) : module_(context_.get()), main_(*this, name) {}

  MlirContext context() const { return context_.get(); }
  const OwnedModule& module() const { return module_; }
  FunctionWriter& main() { return main_; }
  MlirBlock body() const { return main_.body(); }
  // Even reading a module can add to its context, so one thread uses a trace at a time.
  std::mutex& mutex() { return mutex_; }

  // The body of the function that is an op's attribute.
  MlirBlock BodyOf(MlirOperation op, std::string_view attribute) const;
  // The library's op for one of this module's, in `context`, with all but its inputs.
  absl::StatusOr<OwnedOp> Rebuild(MlirOperation op, tl_context* context) const;

 private:
  friend class FunctionWriter;

  absl::StatusOr<std::string> SymbolOf(tl_function* function);

  DialectContext context_;
  OwnedModule module_;
  // MLIR cannot hold a callback or a live function, so ops keep the library's own attributes too.
  Table<const void*, std::vector<std::pair<std::string, OwnedAttr>>> attributes_;
  std::unordered_map<const tl_function*, std::string> functions_;
  std::map<std::string, MlirBlock, std::less<>> bodies_;
  std::mutex mutex_;
  FunctionWriter main_;
};

// The op's type in the library: its name without the dialect's.
std::string_view TypeName(MlirOperation op);

// Ends `body` with a return of `results`, and appends it to `module` as a function.
void AppendFunction(MlirModule module, std::string_view symbol, MlirBlock body,
                    std::span<const MlirValue> results,
                    std::vector<MlirNamedAttribute> attributes = {});

}  // namespace tapeline::compiler
