#include "tapeline/random.h"

#include "c_api/handles.h"
#include "ops/expr.h"

namespace tapeline {

template <>
struct ObjectOf<tl_generator> : std::type_identity<Tensor> {};

namespace {

// Scrambled, so that no two seeds that anyone would choose start a few steps apart.
Expr StateFor(Builder& builder, uint64_t seed) {
  const Expr key = builder.IntScalar(static_cast<int64_t>(seed), DType::kUInt64);
  return Call<"RandomBits">(key, Shape());
}

Expr NextKey(Builder& builder, tl_generator* generator) {
  if (!generator) return builder.Fail(InvalidArgument("'generator' is NULL"));
  return Call<"NextRandomKey">(builder.Borrow(Unwrap(generator)));
}

tl_status* NewGenerator(tl_context* ctx, tl_generator** out,
                        absl::FunctionRef<Expr(Builder&)> initial_state) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(ctx);
    Builder builder(*Unwrap(ctx));
    *out = WrapAs<tl_generator>(Call<"NewVariable">(initial_state(builder)).Take().Leak());
    return builder.status();
  });
}

tl_status* Draw(tl_context* ctx, tl_tensor** out,
                absl::FunctionRef<absl::StatusOr<Expr>(Builder&)> draw) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(ctx);
    Builder builder(*Unwrap(ctx));
    TL_ASSIGN_OR_RETURN(Expr values, draw(builder));
    *out = Deliver(builder.context(), std::move(values).Take());
    return builder.status();
  });
}

template <OpName kName, typename... Bounds>
tl_status* DrawShaped(tl_context* ctx, tl_generator* generator, const int64_t* dims, int32_t rank,
                      tl_dtype dtype, tl_tensor** out, Bounds... bounds) {
  return Draw(ctx, out, [&](Builder& builder) -> absl::StatusOr<Expr> {
    TL_ASSIGN_OR_RETURN(const Shape shape, ToShape(dims, rank, /*allow_unknown=*/false));
    TL_ASSIGN_OR_RETURN(const DType checked, ToDType(dtype));
    return Call<kName>(NextKey(builder, generator), shape, bounds..., checked);
  });
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

tl_status* tl_generator_new(tl_context* ctx, uint64_t seed, tl_generator** out) {
  return NewGenerator(ctx, out, [&](Builder& builder) { return StateFor(builder, seed); });
}

tl_status* tl_generator_split(tl_context* ctx, tl_generator* generator, tl_generator** out) {
  return NewGenerator(ctx, out, [&](Builder& builder) {
    return Call<"RandomBits">(NextKey(builder, generator), Shape());
  });
}

tl_status* tl_generator_over(tl_variable* state, tl_generator** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(state);
    Tensor& variable = *Unwrap(state);
    if (variable.dtype() != DType::kUInt64 || variable.rank() != 0) {
      return InvalidArgument("a generator's state must be a uint64 scalar, but this is ",
                             ToString(variable));
    }
    *out = RetainHandle(WrapAs<tl_generator>(&variable));
    return absl::OkStatus();
  });
}

tl_generator* tl_generator_retain(tl_generator* generator) { return RetainHandle(generator); }
void tl_generator_release(tl_generator* generator) { ReleaseHandle(generator); }

tl_status* tl_generator_seed(tl_context* ctx, tl_generator* generator, uint64_t seed) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_REQUIRE(generator);
    Builder builder(*Unwrap(ctx));
    Call<"AssignVariable">(builder.Borrow(Unwrap(generator)), StateFor(builder, seed));
    return builder.status();
  });
}

tl_variable* tl_generator_state(tl_generator* generator) {
  return WrapAs<tl_variable>(Unwrap(generator));
}

tl_status* tl_generator_uniform(tl_context* ctx, tl_generator* generator, const int64_t* dims,
                                int32_t rank, tl_dtype dtype, tl_tensor** out) {
  return DrawShaped<"RandomUniform">(ctx, generator, dims, rank, dtype, out);
}

tl_status* tl_generator_normal(tl_context* ctx, tl_generator* generator, const int64_t* dims,
                               int32_t rank, tl_dtype dtype, tl_tensor** out) {
  return DrawShaped<"RandomNormal">(ctx, generator, dims, rank, dtype, out);
}

tl_status* tl_generator_integer(tl_context* ctx, tl_generator* generator, const int64_t* dims,
                                int32_t rank, int64_t low, int64_t high, tl_dtype dtype,
                                tl_tensor** out) {
  return DrawShaped<"RandomInteger">(ctx, generator, dims, rank, dtype, out, low, high);
}

tl_status* tl_generator_permutation(tl_context* ctx, tl_generator* generator, int64_t count,
                                    tl_tensor** out) {
  return Draw(ctx, out, [&](Builder& builder) -> absl::StatusOr<Expr> {
    return Call<"RandomPermutation">(NextKey(builder, generator), count);
  });
}

tl_status* tl_generator_dropout(tl_context* ctx, tl_generator* generator, tl_tensor* x, double rate,
                                tl_tensor** out) {
  return Draw(ctx, out, [&](Builder& builder) -> absl::StatusOr<Expr> {
    TL_REQUIRE(x);
    TL_ASSIGN_OR_RETURN(TensorRef value, ValueOf(builder.context(), *Unwrap(x)));
    return Call<"Dropout">(Expr(builder, std::move(value)), NextKey(builder, generator), rate);
  });
}
