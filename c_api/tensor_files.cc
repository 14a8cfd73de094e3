// Saving and loading tensors, as safetensors and as .npy.
#include <vector>

#include "c_api/handles.h"
#include "files/npy.h"
#include "files/safetensors.h"
#include "ops/expr.h"
#include "tapeline/files.h"

struct tl_weights {
  tapeline::NamedTensors tensors;
  std::vector<const char*> names;
};

namespace tapeline {
namespace {

absl::Status ParseInto(absl::string_view contents, tl_weights** out) {
  auto weights = std::make_unique<tl_weights>();
  TL_ASSIGN_OR_RETURN(weights->tensors, ReadSafetensors(contents));
  for (const auto& [name, tensor] : weights->tensors) weights->names.push_back(name.c_str());
  *out = weights.release();
  return absl::OkStatus();
}

absl::Status ParseInto(absl::string_view contents, tl_tensor** out) {
  TL_ASSIGN_OR_RETURN(TensorRef tensor, ReadNpy(contents));
  *out = Wrap(tensor.Leak());
  return absl::OkStatus();
}

absl::Status CheckFits(const tl_weights& weights, const char* name, const tl_variable* variable) {
  TL_REQUIRE(name);
  TL_REQUIRE(variable);
  const Tensor* saved = Unwrap(tl_weights_find(&weights, name));
  if (!saved) return Error(absl::StatusCode::kNotFound, "no tensor was saved as '", name, "'");
  if (saved->type() == Unwrap(variable)->type()) return absl::OkStatus();
  return InvalidArgument("'", name, "' was saved as ", ToString(saved->type()),
                         ", and its variable is ", ToString(Unwrap(variable)->type()));
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

tl_status* tl_weights_save(const char* path, const char* const* names, tl_tensor* const* tensors,
                           size_t count) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(path);
    TL_REQUIRE_ARRAY(names, count);
    TL_ASSIGN_OR_RETURN(const TensorSpan values, UnwrapAll(tensors, count, "tensors"));
    NamedTensors named;
    for (size_t i = 0; i < count; ++i) {
      TL_REQUIRE(names[i]);
      if (!named.emplace(names[i], Share(values[i])).second) {
        return InvalidArgument("the name '", names[i], "' is given twice");
      }
    }
    return ReplaceFile(path, [&](Append append) { return WriteSafetensors(named, append); });
  });
}

tl_status* tl_weights_parse(const void* data, size_t size, tl_weights** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE_ARRAY(data, size);
    return ParseInto({static_cast<const char*>(data), size}, out);
  });
}

tl_status* tl_weights_load(const char* path, tl_weights** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(path);
    return UseFile(path, [&](absl::string_view contents) { return ParseInto(contents, out); });
  });
}

void tl_weights_release(tl_weights* weights) { delete weights; }

size_t tl_weights_count(const tl_weights* weights) { return weights ? weights->names.size() : 0; }

const char* tl_weights_name(const tl_weights* weights, size_t index) {
  return index < tl_weights_count(weights) ? weights->names[index] : nullptr;
}

tl_tensor* tl_weights_find(const tl_weights* weights, const char* name) {
  if (!weights || !name) return nullptr;
  const auto found = weights->tensors.find(name);
  return found == weights->tensors.end() ? nullptr : Wrap(found->second.get());
}

tl_status* tl_weights_restore(tl_context* ctx, const tl_weights* weights, const char* const* names,
                              tl_variable* const* variables, size_t count) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_REQUIRE(weights);
    TL_REQUIRE_ARRAY(names, count);
    TL_REQUIRE_ARRAY(variables, count);
    for (size_t i = 0; i < count; ++i)
      TL_RETURN_IF_ERROR(CheckFits(*weights, names[i], variables[i]));
    Builder builder(*Unwrap(ctx));
    for (size_t i = 0; i < count; ++i) {
      Call<"AssignVariable">(builder.Borrow(Unwrap(variables[i])),
                             builder.Borrow(Unwrap(tl_weights_find(weights, names[i]))));
    }
    return builder.status();
  });
}

tl_status* tl_npy_save(const char* path, tl_tensor* tensor) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(path);
    TL_REQUIRE(tensor);
    return ReplaceFile(path, [&](Append append) { return WriteNpy(*Unwrap(tensor), append); });
  });
}

tl_status* tl_npy_parse(const void* data, size_t size, tl_tensor** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE_ARRAY(data, size);
    return ParseInto({static_cast<const char*>(data), size}, out);
  });
}

tl_status* tl_npy_load(const char* path, tl_tensor** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(path);
    return UseFile(path, [&](absl::string_view contents) { return ParseInto(contents, out); });
  });
}
