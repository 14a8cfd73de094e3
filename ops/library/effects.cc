// The marks that scopes leave in a trace, and calls into the host.
#include "core/function.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

absl::Status InferScopeEnter(const Op& op, Types&) {
  if (op.attr(1).is_none()) return absl::OkStatus();
  const Function& unwind = op.attr(1).as_function();
  if (!unwind.outputs().empty()) return InvalidArgument("`unwind` must have no outputs");
  return unwind.CheckInputs(op.inputs);
}

// The last two attributes are the outputs' dtypes and shapes.
size_t CountGiven(const Op& op) { return op.attrs.back().count(); }

absl::Status InferGiven(const Op& op, Types& out) {
  const AttrSpan dtypes = op.attrs.last(2)[0].items();
  const AttrSpan shapes = op.attrs.back().items();
  if (dtypes.size() != shapes.size()) return InvalidArgument("needs one shape for each dtype");
  for (size_t i = 0; i < dtypes.size(); ++i)
    out.push_back({dtypes[i].as_dtype(), shapes[i].as_shape()});
  return absl::OkStatus();
}

absl::Status InferJournal(const Op& op, Types& out) {
  const TensorType number{DType::kInt64, Shape()};
  if (!op.inputs.empty() && op.input(0).type() != number)
    return InvalidArgument("a journal is an int64 scalar");
  return op.attrs.empty() ? Give(out, number.dtype, number.shape) : InferGiven(op, out);
}

const DefineOps kEffectsOps{
    {.signature = "ScopeEnter(operands[], name: string?, unwind: function?) -> ()",
     .doc = "Begins a scope; one with a name is a profile range. If an op fails before the scope "
            "ends, `unwind` is run on the operands.",
     .traits = kStateful | kPassesVariables | kInternal,
     .infer = InferScopeEnter},
    {.signature = "ScopeExit(is_range: bool) -> ()",
     .doc = "Ends the innermost scope.",
     .traits = kStateful | kInternal,
     .infer = [](const Op&, Types&) { return absl::OkStatus(); }},
    {.signature =
         "HostCall(operands[], callback: opaque, dtypes: dtype[], shapes: shape[]) -> outputs[]",
     .doc = "Calls the host, which gives outputs of these types.",
     .traits = kStateful | kExternal | kInternal,
     .infer = InferGiven,
     .count_outputs = CountGiven},
    {.signature = "JournalOpen(journal?)",
     .doc = "A new journal, or a reader that is at the start of one.",
     .traits = kStateful | kExternal | kInternal,
     .infer = InferJournal},
    {.signature = "JournalWrite(journal, values[])",
     .doc = "Appends an entry to a journal, and gives that journal.",
     .traits = kStateful | kExternal | kInternal,
     .infer = InferJournal},
    {.signature = "JournalRead(reader, operands[], dtypes: dtype[], shapes: shape[]) -> outputs[]",
     .doc = "The next entry of a journal, in place of a host call on these operands.",
     .traits = kStateful | kExternal | kInternal,
     .infer = InferJournal,
     .count_outputs = CountGiven},
};

}  // namespace
}  // namespace tapeline
