// Building the ops that hold functions. The functions given here take the op's own operands as
// parameters, and may capture more; in the op, those have become trailing operands.
#pragma once

#include <vector>

#include "core/context.h"
#include "core/function.h"

namespace tapeline {

// The positions of the attributes.
enum IfAttr : uint8_t { kIfTrue, kIfFalse };
enum WhileAttr : uint8_t { kWhileCondition, kWhileBody, kWhileCarries };
enum ScanAttr : uint8_t { kScanBody, kScanCarries, kScanXs, kScanLength, kScanReverse };

// The operands of a While or a Scan.
struct LoopOperands {
  explicit LoopOperands(const Op& loop);
  TensorSpan carries;
  TensorSpan xs;
  TensorSpan invariants;
};

// A Scan's number of trips, or kUnknownDim. If its `length` is -1, that is the first dimension of
// its xs, or with none, the value of its last operand.
int64_t ScanLength(const Op& scan);

// Whether its number of trips is the value of its last operand.
bool IsCounted(const Op& scan);

// The type of one slice of a stack, and the reverse.
TensorType SliceType(const Tensor& stack);
TensorType StackType(const Tensor& slice, int64_t length);

// What to trace the body of a Scan with.
TensorRefs ScanExamples(TensorSpan carries, TensorSpan xs);

absl::StatusOr<TensorRefs> SendIf(Context& context, Tensor& predicate, const Function& if_true,
                                  const Function& if_false, TensorSpan inputs);
absl::StatusOr<TensorRefs> SendWhile(Context& context, const Function& condition,
                                     const Function& body, TensorSpan carries);
absl::StatusOr<TensorRefs> SendScan(Context& context, const Function& body, TensorSpan carries,
                                    TensorSpan xs, int64_t length, bool reverse);
// With as many trips as an int64 scalar says.
absl::StatusOr<TensorRefs> SendCountedScan(Context& context, const Function& body,
                                           TensorSpan carries, Tensor& trips, bool reverse = false);
// With the length and direction of another.
absl::StatusOr<TensorRefs> SendScanLike(Context& context, const Op& scan, const Function& body,
                                        TensorSpan carries, TensorSpan xs);
absl::StatusOr<TensorRefs> SendCheckpoint(Context& context, const Function& body,
                                          TensorSpan inputs);

// Marks the start of a scope, whose exit after a failure is `unwind`; that may be null.
absl::Status SendScopeEnter(Context& context, const Function* unwind);

// The two attributes that give the types of a host call's outputs.
std::vector<Attr> TypeAttrs(const Types& types);

// Context::Execute, with the outputs as a list.
absl::StatusOr<TensorRefs> Send(Context& context, const Op& op);

}  // namespace tapeline
