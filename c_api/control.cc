#include "tapeline/control.h"

#include <algorithm>

#include "c_api/handles.h"
#include "eager/eager_context.h"
#include "ops/control_flow.h"
#include "ops/expr.h"
#include "ops/rewrite.h"
#include "ops/tracer.h"

namespace tapeline {
namespace {

absl::StatusOr<TensorRefs> RunBody(Context& context, tl_body_function body, void* user_data,
                                   TensorSpan inputs, size_t num_outputs) {
  const auto pool = MakeRef<Pool>(context);
  std::vector<tl_tensor*> outputs(num_outputs);
  TL_RETURN_IF_ERROR(Import(
      body(user_data, Wrap(pool.get()), Wrap(inputs), inputs.size(), outputs.data(), num_outputs)));
  return TakeOutputs(context, outputs);
}

// A body is given the values of any variables among its op's operands.
TensorRefs ValuesLike(TensorSpan operands) {
  TensorRefs examples;
  for (const Tensor* operand : operands) examples.push_back(Placeholder(operand->type()));
  return examples;
}

absl::StatusOr<FunctionRef> TraceBody(Context& context, const char* name, tl_body_function body,
                                      void* user_data, TensorSpan examples, size_t num_outputs) {
  if (!body) return InvalidArgument("'", name, "' is NULL");
  return TraceFunction(&context, nullptr, name, Borrow(ValuesLike(examples)),
                       [&](Context& tracer, TensorSpan inputs) {
                         return RunBody(tracer, body, user_data, inputs, num_outputs);
                       });
}

// Runs a call whose first operands are `inputs`, and whose `count` results go to `outputs`.
template <typename Sender>
tl_status* SendOp(tl_context* ctx, tl_tensor* const* inputs, size_t num_inputs, tl_tensor** outputs,
                  size_t count, size_t room, Sender send) {
  return Guard(outputs, std::min(count, room), [&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_ASSIGN_OR_RETURN(const TensorSpan operands, UnwrapAll(inputs, num_inputs, "inputs"));
    return RunInto(*Unwrap(ctx), count, outputs, room, [&](TensorRef* out) -> absl::Status {
      TL_ASSIGN_OR_RETURN(const TensorRefs results, send(*Unwrap(ctx), operands));
      std::copy_n(results.end() - count, count, out);
      return absl::OkStatus();
    });
  });
}

size_t CountOutputs(const tl_function* function, size_t otherwise) {
  return function ? Unwrap(function)->outputs().size() : otherwise;
}

using Results = absl::StatusOr<TensorRefs>;

}  // namespace
}  // namespace tapeline

using namespace tapeline;

tl_status* tl_cond(tl_context* ctx, tl_tensor* predicate, tl_body_function if_true,
                   tl_body_function if_false, void* user_data, tl_tensor* const* inputs,
                   size_t num_inputs, tl_tensor** outputs, size_t num_outputs) {
  return SendOp(ctx, inputs, num_inputs, outputs, num_outputs, num_outputs,
                [&](Context& context, TensorSpan operands) -> Results {
                  TL_REQUIRE(predicate);
    TL_ASSIGN_OR_RETURN(const FunctionRef first, TraceBody(context, "if_true", if_true, user_data, operands, num_outputs));
    TL_ASSIGN_OR_RETURN(const FunctionRef second, TraceBody(context, "if_false", if_false, user_data, operands, num_outputs));
                  return SendIf(context, *Unwrap(predicate), *first, *second, operands);
                });
}

tl_status* tl_while_loop(tl_context* ctx, tl_body_function condition, tl_body_function body,
                         void* user_data, tl_tensor* const* carries, size_t num_carries,
                         tl_tensor** outputs) {
  return SendOp(
      ctx, carries, num_carries, outputs, num_carries, num_carries,
      [&](Context& context, TensorSpan state) -> Results {
        TL_ASSIGN_OR_RETURN(const FunctionRef test,
                            TraceBody(context, "condition", condition, user_data, state, 1));
        TL_ASSIGN_OR_RETURN(const FunctionRef step,
                            TraceBody(context, "body", body, user_data, state, num_carries));
        return SendWhile(context, *test, *step, state);
      });
}

tl_status* tl_fori_loop(tl_context* ctx, int64_t lower, int64_t upper, tl_body_function body,
                        void* user_data, tl_tensor* const* carries, size_t num_carries,
                        tl_tensor** outputs) {
  return SendOp(ctx, carries, num_carries, outputs, num_carries, num_carries,
                [&](Context& context, TensorSpan given) -> Results {
                  TL_REQUIRE(body);
                  int64_t length = 0;
                  if (upper > lower && __builtin_sub_overflow(upper, lower, &length))
                    return InvalidArgument("the loop has too many trips");
                  Builder builder(context);
                  const Expr counter = builder.IntScalar(lower, DType::kInt64);
                  TL_RETURN_IF_ERROR(builder.status());
                  const auto state = Joined<TensorPointers>(TensorSpan{counter.get()}, given);
                  const auto trip = [&](Context& tracer, TensorSpan inputs) -> Results {
      TL_ASSIGN_OR_RETURN(TensorRefs next, RunBody(tracer, body, user_data, inputs, num_carries));
                    Builder inner(tracer);
                    next.insert(next.begin(), (inner.Borrow(inputs[0]) + 1).Take());
                    TL_RETURN_IF_ERROR(inner.status());
                    return next;
                  };
    TL_ASSIGN_OR_RETURN(const FunctionRef step, TraceFunction(&context, nullptr, "body", Borrow(ValuesLike(state)), trip));
                  return SendScan(context, *step, state, {}, length, false);
                });
}

tl_status* tl_scan(tl_context* ctx, tl_body_function body, void* user_data,
                   tl_tensor* const* carries, size_t num_carries, tl_tensor* const* xs,
                   size_t num_xs, int64_t length, bool reverse, tl_tensor** outputs,
                   size_t num_ys) {
  const size_t count = num_carries + num_ys;
  return SendOp(ctx, carries, num_carries, outputs, count, count,
                [&](Context& context, TensorSpan state) -> Results {
    TL_ASSIGN_OR_RETURN(const TensorSpan stacks, UnwrapAll(xs, num_xs, "xs"));
                  const TensorRefs examples = ScanExamples(state, stacks);
    TL_ASSIGN_OR_RETURN(const FunctionRef step, TraceBody(context, "body", body, user_data, Borrow(examples), count));
                  return SendScan(context, *step, state, stacks, length, reverse);
                });
}

tl_status* tl_checkpoint(tl_context* ctx, tl_body_function body, void* user_data,
                         tl_tensor* const* inputs, size_t num_inputs, tl_tensor** outputs,
                         size_t num_outputs) {
  return SendOp(ctx, inputs, num_inputs, outputs, num_outputs, num_outputs,
                [&](Context& context, TensorSpan operands) -> Results {
    TL_ASSIGN_OR_RETURN(const FunctionRef traced, TraceBody(context, "body", body, user_data, operands, num_outputs));
                  return SendCheckpoint(context, *traced, operands);
                });
}

tl_status* tl_body_tracer_new(tl_context* outer, const char* name, tl_context** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(outer);
    TL_ASSIGN_OR_RETURN(Ref<Tracer> tracer, Tracer::Open(Unwrap(outer), nullptr, name ? name : "body"));
    *out = Wrap(tracer.Leak());
    return absl::OkStatus();
  });
}

tl_status* tl_cond_functions(tl_context* ctx, tl_tensor* predicate, tl_function* if_true,
                             tl_function* if_false, tl_tensor* const* inputs, size_t num_inputs,
                             tl_tensor** outputs, size_t num_outputs) {
  return SendOp(ctx, inputs, num_inputs, outputs, CountOutputs(if_true, num_outputs), num_outputs,
                [&](Context& context, TensorSpan operands) -> Results {
                  TL_REQUIRE(predicate);
                  TL_REQUIRE(if_true);
                  TL_REQUIRE(if_false);
                  return SendIf(context, *Unwrap(predicate), *Unwrap(if_true), *Unwrap(if_false),
                                operands);
                });
}

tl_status* tl_while_loop_functions(tl_context* ctx, tl_function* condition, tl_function* body,
                                   tl_tensor* const* carries, size_t num_carries,
                                   tl_tensor** outputs) {
  return SendOp(ctx, carries, num_carries, outputs, num_carries, num_carries,
                [&](Context& context, TensorSpan state) -> Results {
                  TL_REQUIRE(condition);
                  TL_REQUIRE(body);
                  return SendWhile(context, *Unwrap(condition), *Unwrap(body), state);
                });
}

tl_status* tl_scan_function(tl_context* ctx, tl_function* body, tl_tensor* const* carries,
                            size_t num_carries, tl_tensor* const* xs, size_t num_xs, int64_t length,
                            bool reverse, tl_tensor** outputs, size_t num_outputs) {
  return SendOp(ctx, carries, num_carries, outputs, CountOutputs(body, num_outputs), num_outputs,
                [&](Context& context, TensorSpan state) -> Results {
                  TL_REQUIRE(body);
                  TL_ASSIGN_OR_RETURN(const TensorSpan stacks, UnwrapAll(xs, num_xs, "xs"));
                  return SendScan(context, *Unwrap(body), state, stacks, length, reverse);
                });
}

tl_status* tl_checkpoint_function(tl_context* ctx, tl_function* body, tl_tensor* const* inputs,
                                  size_t num_inputs, tl_tensor** outputs, size_t num_outputs) {
  return SendOp(ctx, inputs, num_inputs, outputs, CountOutputs(body, num_outputs), num_outputs,
                [&](Context& context, TensorSpan operands) -> Results {
                  TL_REQUIRE(body);
                  return SendCheckpoint(context, *Unwrap(body), operands);
                });
}

void tl_context_cancel(tl_context* ctx) {
  if (EagerContext* eager = ctx ? EagerContext::Under(*Unwrap(ctx)) : nullptr) eager->Cancel();
}
