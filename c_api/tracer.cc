// Choosing a backend, and tracing.
#include "ops/tracer.h"

#include "c_api/handles.h"
#include "core/backends.h"
#include "tapeline/function.h"

namespace tapeline {
namespace {

absl::StatusOr<Tracer*> TracerOf(tl_context* ctx) {
  TL_REQUIRE(ctx);
  if (Tracer* tracer = Tracer::Under(*Unwrap(ctx))) return tracer;
  return FailedPrecondition("the context is not tracing; open one with tl_tracer_new");
}

absl::StatusOr<TensorRef> AddParameter(tl_context* ctx, const char* name, tl_dtype dtype,
                                       const int64_t* dims, int32_t rank, bool is_variable) {
  TL_ASSIGN_OR_RETURN(Tracer* tracer, TracerOf(ctx));
  TL_ASSIGN_OR_RETURN(const DType checked, ToDType(dtype));
  TL_ASSIGN_OR_RETURN(Shape shape, ToShape(dims, rank, /*allow_unknown=*/true));
  return tracer->AddParameter(name ? name : "", {checked, std::move(shape)}, is_variable);
}

absl::StatusOr<const Backend*> ChooseBackend(const Context* outer, const char* name) {
  const Tracer* enclosing = outer ? Tracer::Under(*outer) : nullptr;
  if (!name && enclosing && enclosing->backend()) return enclosing->backend();
  return name ? FindBackend(name) : DefaultBackend();
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

size_t tl_num_backends(void) {
  size_t count = 0;
  while (tl_backend_name(count)) ++count;
  return count;
}

const char* tl_backend_name(size_t index) {
  const char* name = nullptr;
  tl_status_release(Guard([&] {
    const std::vector<const char*> names = BackendNames();
    if (index < names.size()) name = names[index];
    return absl::OkStatus();
  }));
  return name;
}

tl_status* tl_default_backend(const char** name) {
  return Guard(name, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(*name, DefaultBackendName());
    return absl::OkStatus();
  });
}

tl_status* tl_set_default_backend(const char* name) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(name);
    return SetDefaultBackend(name);
  });
}

tl_status* tl_tracer_new(tl_context* outer, const char* backend, const char* name,
                         tl_context** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(const Backend* chosen, ChooseBackend(Unwrap(outer), backend));
    TL_ASSIGN_OR_RETURN(Ref<Tracer> tracer, Tracer::Open(Unwrap(outer), chosen, name ? name : "function"));
    *out = Wrap(tracer.Leak());
    return absl::OkStatus();
  });
}

tl_status* tl_tracer_add_parameter(tl_context* ctx, const char* name, tl_dtype dtype,
                                   const int64_t* dims, int32_t rank, tl_tensor** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(TensorRef symbol, AddParameter(ctx, name, dtype, dims, rank, false));
    *out = Deliver(*Unwrap(ctx), std::move(symbol));
    return absl::OkStatus();
  });
}

tl_status* tl_tracer_add_variable(tl_context* ctx, const char* name, tl_dtype dtype,
                                  const int64_t* dims, int32_t rank, tl_variable** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(TensorRef symbol, AddParameter(ctx, name, dtype, dims, rank, true));
    *out = WrapAs<tl_variable>(symbol.Leak());
    return absl::OkStatus();
  });
}

tl_status* tl_tracer_set_locator(tl_context* ctx, tl_locator locator, void* user_data,
                                 tl_destructor destructor) {
  UserData owned(user_data, destructor);
  return Guard([&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(Tracer* tracer, TracerOf(ctx));
    TL_REQUIRE(locator);
    tracer->set_locator([locator, user = MakeRef<SharedUserData>(std::move(owned))](OpInfo& info) {
      if (const char* file = locator(user->data.get(), &info.line)) info.file = file;
    });
    return absl::OkStatus();
  });
}

tl_status* tl_tracer_finalize(tl_context* ctx, tl_tensor* const* outputs, size_t num_outputs,
                              tl_function** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(Tracer* tracer, TracerOf(ctx));
    TL_ASSIGN_OR_RETURN(const TensorSpan results, UnwrapAll(outputs, num_outputs, "outputs"));
    TL_ASSIGN_OR_RETURN(FunctionRef function, tracer->Finalize(results));
    *out = Wrap(function.Leak());
    return absl::OkStatus();
  });
}
