#include "tapeline/scope.h"

#include <algorithm>

#include "c_api/handles.h"
#include "c_api/host_rule.h"
#include "core/registry.h"
#include "eager/host_call.h"
#include "ops/control_flow.h"
#include "ops/rewrite.h"

namespace tapeline {

struct Scope final : Object {
  Scope(tl_scope_enter on_enter, tl_scope_exit on_exit, UserData owned)
      : enter(on_enter), exit(on_exit), user_data(std::move(owned)) {}

  // Takes over the body's status.
  absl::Status Exit(Context& pool, tl_tensor* value, tl_status* body) const {
    const std::unique_ptr<tl_status, decltype(&tl_status_release)> owner(body, tl_status_release);
    return Import(exit(user_data.get(), Wrap(&pool), value, body));
  }

  tl_scope_enter enter;
  tl_scope_exit exit;
  UserData user_data;
};

template <>
struct ObjectOf<tl_scope> : std::type_identity<Scope> {};

namespace {

// Marks the start of the scope. A trace also learns how to leave it after a failure.
absl::Status MarkEntry(Context& context, const Scope& scope, tl_tensor* value) {
  if (context.root().kind() != Context::kTracer) return SendScopeEnter(context, nullptr);
  const auto exit = [&](Context& tracer, TensorSpan) -> absl::StatusOr<TensorRefs> {
    const auto pool = MakeRef<Pool>(tracer);
    tl_status* const aborted = tl_status_new(TL_ABORTED, "an op failed");
    // Without memory it has another code, and the exit would take this call for the real one.
    if (tl_status_code(aborted) != TL_ABORTED) return Import(aborted);
    TL_RETURN_IF_ERROR(scope.Exit(*pool, value, aborted));
    return TensorRefs();
  };
  TL_ASSIGN_OR_RETURN(const FunctionRef unwind,
                      TraceFunction(&context, nullptr, "unwind", {}, exit));
  return SendScopeEnter(context, unwind.get());
}

absl::Status RunScope(Context& context, const Scope& scope, tl_scope_body body, void* user_data,
                      absl::Span<TensorRef> out) {
  const auto pool = MakeRef<Pool>(context);
  std::vector<tl_tensor*> outputs(out.size());
  tl_tensor* value = nullptr;
  TL_RETURN_IF_ERROR(Import(scope.enter(scope.user_data.get(), Wrap(pool.get()), &value)));
  // Running out of memory from here on must not skip the exit either.
  absl::Status status = Import(Guard([&]() -> absl::Status {
    TL_RETURN_IF_ERROR(MarkEntry(context, scope, value));
    absl::Status ran = Import(Guard([&]() -> absl::Status {
      TL_RETURN_IF_ERROR(
          Import(body(user_data, Wrap(pool.get()), value, outputs.data(), outputs.size())));
      TL_ASSIGN_OR_RETURN(TensorRefs results, TakeOutputs(context, outputs));
      std::ranges::move(results, out.begin());
      return absl::OkStatus();
    }));
    ran.Update(context.Execute({kOp<"ScopeExit">, {}, {Attr(false)}}, nullptr));
    return ran;
  }));
  status.Update(scope.Exit(*pool, value, Export(status)));
  return status;
}

class Callback final : public HostCallback {
 public:
  Callback(tl_host_function function, Ref<const SharedUserData> user_data)
      : function_(function), user_data_(std::move(user_data)) {}

  absl::Status Run(Context& context, TensorSpan inputs, absl::Span<TensorRef> out) const override {
    const auto pool = MakeRef<Pool>(context);
    std::vector<tl_tensor*> outputs(out.size());
    TL_RETURN_IF_ERROR(Import(function_(user_data_->data.get(), Wrap(pool.get()), Wrap(inputs),
                                        inputs.size(), outputs.data(), outputs.size())));
    TL_ASSIGN_OR_RETURN(TensorRefs results, TakeOutputs(context, outputs));
    std::ranges::move(results, out.begin());
    return absl::OkStatus();
  }

 private:
  tl_host_function function_;
  Ref<const SharedUserData> user_data_;
};

absl::Status CallHost(Context& context, const tl_host_callback& callback,
                      const Ref<const SharedUserData>& user_data, TensorSpan given,
                      const Types& types, TensorRef* out) {
  TensorRefs values;
  for (Tensor* input : given) {
    TL_ASSIGN_OR_RETURN(values.emplace_back(), ValueOf(context, *input));
  }
  const TensorPointers inputs = Borrow(values);
  std::vector<Attr> attrs = TypeAttrs(types);
  attrs.insert(attrs.begin(), Attr::Opaque(MakeRef<Callback>(callback.function, user_data)));
  const bool has_rule = callback.gradient_function && !types.empty();
  const Op call{kOp<"HostCall">, inputs, attrs, nullptr, /*no_grad=*/has_rule};
  if (!has_rule) return context.Execute(call, out);
  TL_ASSIGN_OR_RETURN(const TensorRefs results, Send(context, call));
  const Attr rule[] = {Attr::Opaque(HostRule(callback.gradient_function, user_data)), types.size()};
  return context.Execute(
      {kOp<"CustomGradient">, Joined<TensorPointers>(inputs, Borrow(results)), rule}, out);
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

tl_status* tl_scope_new(tl_scope_enter enter, tl_scope_exit exit, void* user_data,
                        tl_destructor destructor, tl_scope** out) {
  UserData owned(user_data, destructor);
  return Guard(out, [&]() -> absl::Status {
    if (!enter || !exit) {
      return InvalidArgument("the scope is missing its ", enter  ? "exit"
                                                          : exit ? "enter"
                                                                 : "enter and exit");
    }
    *out = WrapAs<tl_scope>(MakeRef<Scope>(enter, exit, std::move(owned)).Leak());
    return absl::OkStatus();
  });
}

void tl_scope_release(tl_scope* scope) { ReleaseHandle(scope); }

tl_status* tl_scope_run(tl_context* ctx, tl_scope* scope, tl_scope_body body, void* user_data,
                        tl_tensor** outputs, size_t num_outputs) {
  return Guard(outputs, num_outputs, [&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_REQUIRE(scope);
    TL_REQUIRE(body);
    TL_RETURN_IF_ERROR(CheckNesting(*Unwrap(ctx)));
    return RunInto(*Unwrap(ctx), num_outputs, outputs, num_outputs, [&](TensorRef* results) {
      return RunScope(*Unwrap(ctx), *Share(Unwrap(scope)), body, user_data, {results, num_outputs});
    });
  });
}

tl_status* tl_name_scope_new(tl_context* parent, const char* name, tl_context** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(parent);
    TL_REQUIRE(name);
    TL_RETURN_IF_ERROR(CheckNesting(*Unwrap(parent)));
    *out = Wrap(MakeRef<NameScope>(*Unwrap(parent), name).Leak());
    return absl::OkStatus();
  });
}

tl_status* tl_host_call(tl_context* ctx, const tl_host_callback* callback, tl_tensor* const* inputs,
                        size_t num_inputs, const tl_dtype* output_dtypes,
                        const int32_t* output_ranks, const int64_t* output_dims,
                        tl_tensor** outputs, size_t num_outputs) {
  UserData owned = UserDataOf(callback);
  return Guard(outputs, num_outputs, [&]() -> absl::Status {
    TL_REQUIRE(callback);
    TL_ASSIGN_OR_RETURN(const tl_host_callback given, ReadOptions(callback));
    const Ref<const SharedUserData> user_data = MakeRef<SharedUserData>(std::move(owned));
    TL_REQUIRE(ctx);
    if (!given.function) return InvalidArgument("the callback's 'function' is NULL");
    TL_ASSIGN_OR_RETURN(const TensorSpan operands, UnwrapAll(inputs, num_inputs, "inputs"));
    TL_ASSIGN_OR_RETURN(const Types types, ToTypes(output_dtypes, output_ranks, output_dims, num_outputs, /*allow_unknown=*/true));
    return RunInto(*Unwrap(ctx), num_outputs, outputs, num_outputs, [&](TensorRef* results) {
      return CallHost(*Unwrap(ctx), given, user_data, operands, types, results);
    });
  });
}
