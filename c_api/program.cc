#include "tapeline/program.h"

#include "c_api/host_rule.h"
#include "c_api/op_handle.h"
#include "tracing/hooks.h"

namespace tapeline {
namespace {

using KeptOps = std::vector<const OpDef*>;

tl_status* DecomposePoint(void* keep, tl_function* function, tl_function** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(function);
    TL_ASSIGN_OR_RETURN(FunctionRef result, Decomposed(*Unwrap(function), *static_cast<KeptOps*>(keep)));
    *out = Wrap(result.Leak());
    return absl::OkStatus();
  });
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

tl_status* tl_function_with_hook(tl_function* function, const tl_program_hook* hook,
                                 tl_function** out) {
  UserData owned = UserDataOf(hook);
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(hook);
    TL_ASSIGN_OR_RETURN(const tl_program_hook given, ReadOptions(hook));
    const Ref<const SharedUserData> user_data = MakeRef<SharedUserData>(std::move(owned));
    TL_REQUIRE(function);
    TL_ASSIGN_OR_RETURN(FunctionRef hooked,
                        WithHook(*Unwrap(function), {ToPoint(given.before_append_backward, user_data),
                                                     ToPoint(given.after_append_backward, user_data),
                                                     ToPoint(given.after_infer, user_data)}));
    *out = Wrap(hooked.Leak());
    return absl::OkStatus();
  });
}

tl_status* tl_decompose_hook(const char* const* keep, size_t num_keep, tl_program_hook* out) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(out);
    TL_ASSIGN_OR_RETURN(KeptOps kept, ToOpDefs(keep, num_keep));
    *out = {sizeof(tl_program_hook),
            DecomposePoint,
            DecomposePoint,
            DecomposePoint,
            new KeptOps(std::move(kept)),
            [](void* list) { delete static_cast<KeptOps*>(list); }};
    return absl::OkStatus();
  });
}

tl_status* tl_function_decompose(tl_function* function, const char* const* keep, size_t num_keep,
                                 tl_function** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(KeptOps kept, ToOpDefs(keep, num_keep));
    return Import(DecomposePoint(&kept, function, out));
  });
}

tl_status* tl_function_program(tl_function* function, tl_function** forward, tl_function** backward,
                               tl_function** inference) {
  for (tl_function** out : {forward, backward, inference}) {
    if (out) *out = nullptr;
  }
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(function);
    TL_REQUIRE(forward);
    TL_REQUIRE(backward);
    TL_REQUIRE(inference);
    TL_ASSIGN_OR_RETURN(Program program, TrainingProgram(*Unwrap(function)));
    *forward = Wrap(program.forward.Leak());
    *backward = Wrap(program.backward.Leak());
    *inference = RetainHandle(function);
    return absl::OkStatus();
  });
}
