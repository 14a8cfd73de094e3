// Saving and loading. A path comes as bytes, in the file system's encoding.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings/python/src/functions.h"
#include "bindings/python/src/scope.h"
#include "bindings/python/src/tensor.h"

namespace tapeline::python {
namespace {

using Names = std::vector<std::string>;
using Text = std::optional<std::string>;
using OwnedWeights = std::unique_ptr<tl_weights, Releaser<tl_weights_release>>;
using OwnedText = std::unique_ptr<tl_text, Releaser<tl_text_release>>;

const char* WithoutZeros(const char* text, size_t size) {
  if (std::string_view(text).size() != size)
    Raise("InvalidArgumentError", "a name holds a zero byte");
  return text;
}

const char* PathIn(const nb::bytes& path) { return WithoutZeros(path.c_str(), path.size()); }

// It ends with a null, so that even an empty list has an address.
std::vector<const char*> Pointers(const Names& names) {
  std::vector<const char*> pointers(names.size() + 1);
  std::ranges::transform(names, pointers.begin(), [](const std::string& name) {
    return WithoutZeros(name.c_str(), name.size());
  });
  return pointers;
}

FunctionHandle LoadFunction(const nb::bytes& source, bool is_path,
                            const std::optional<Names>& inputs, const std::optional<Names>& outputs,
                            const Text& backend, int64_t max_expansion) {
  const std::vector<const char*> fed = inputs ? Pointers(*inputs) : std::vector<const char*>();
  const std::vector<const char*> fetched =
      outputs ? Pointers(*outputs) : std::vector<const char*>();
  const tl_load_options options{.struct_size = sizeof(options),
                                .backend = OrNull(backend),
                                .inputs = inputs ? fed.data() : nullptr,
                                .num_inputs = inputs ? inputs->size() : 0,
                                .outputs = outputs ? fetched.data() : nullptr,
                                .num_outputs = outputs ? outputs->size() : 0,
                                .max_expansion = max_expansion};
  const char* const bytes = is_path ? PathIn(source) : source.c_str();
  const size_t size = source.size();
  tl_function* function = nullptr;
  CheckUnlocked([&] {
    return is_path ? tl_function_load(bytes, &options, &function)
                   : tl_function_parse(bytes, size, &options, &function);
  });
  return {OwnedFunction(function)};
}

void Save(const FunctionHandle& function, const nb::bytes& path, const Text& format) {
  CheckUnlocked([&, file = PathIn(path)] {
    return tl_function_save(function.handle.get(), file, OrNull(format));
  });
}

nb::bytes Serialize(const FunctionHandle& function, const char* format) {
  tl_text* text = nullptr;
  CheckUnlocked([&] { return tl_function_serialize(function.handle.get(), format, &text); });
  const OwnedText owned(text);
  return nb::bytes(tl_text_data(text), tl_text_size(text));
}

void SaveWeights(const nb::bytes& path, const Names& names, nb::handle tensors) {
  const Handles handles(tensors);
  CheckUnlocked([&, file = PathIn(path), keys = Pointers(names)] {
    return tl_weights_save(file, keys.data(), handles.data(),
                           std::min(names.size(), handles.size()));
  });
}

OwnedWeights ReadWeights(const nb::bytes& path) {
  tl_weights* weights = nullptr;
  CheckUnlocked([&, file = PathIn(path)] { return tl_weights_load(file, &weights); });
  return OwnedWeights(weights);
}

nb::dict LoadWeights(const nb::bytes& path) {
  const OwnedWeights weights = ReadWeights(path);
  nb::dict tensors;
  while (const char* name = tl_weights_name(weights.get(), tensors.size())) {
    tensors[name] = ShareTensor(tl_weights_find(weights.get(), name));
  }
  return tensors;
}

void RestoreWeights(const nb::bytes& path, const Names& names, const nb::list& variables) {
  Buffer<tl_variable*> handles;
  for (const nb::handle variable : variables) handles.push_back(RequireVariable(variable));
  const OwnedWeights weights = ReadWeights(path);
  CheckUnlocked([&, context = CurrentContext(), keys = Pointers(names)] {
    return tl_weights_restore(context, weights.get(), keys.data(), handles.data(),
                              std::min(names.size(), handles.size()));
  });
}

}  // namespace

void BindFiles(nb::module_& module) {
  module.def("load_function", LoadFunction, nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg().none(), nb::arg().none(), nb::arg());
  module.def("save_function", Save, nb::arg(), nb::arg(), nb::arg().none());
  module.def("serialize_function", Serialize);
  module.def("save_weights", SaveWeights);
  module.def("load_weights", LoadWeights);
  module.def("restore_weights", RestoreWeights);
}

}  // namespace tapeline::python
