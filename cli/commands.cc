#include "cli/commands.h"

#include <algorithm>
#include <iostream>

namespace tapeline::cli {
namespace {

tl_load_options OptionsOf(const Arguments& arguments) {
  return {.struct_size = sizeof(tl_load_options),
          .backend = arguments.backend,
          .inputs = arguments.inputs.empty() ? nullptr : arguments.inputs.data(),
          .num_inputs = arguments.inputs.size(),
          .outputs = arguments.outputs.empty() ? nullptr : arguments.outputs.data(),
          .num_outputs = arguments.outputs.size()};
}

Owned<tl_function> Load(const Arguments& arguments) {
  const tl_load_options options = OptionsOf(arguments);
  tl_function* function = nullptr;
  Check(tl_function_load(arguments.words[1].c_str(), &options, &function));
  return {function, tl_function_release};
}

std::string Taken(tl_text* text) {
  const Owned<tl_text> owned(text, tl_text_release);
  return {tl_text_data(text), tl_text_size(text)};
}

std::string TypeOf(const tl_tensor* tensor) {
  std::string text = std::string(tl_dtype_name(tl_tensor_dtype(tensor))) + "[";
  for (int32_t axis = 0; axis < tl_tensor_rank(tensor); ++axis) {
    text += (axis > 0 ? ", " : "") + std::to_string(tl_tensor_dims(tensor)[axis]);
  }
  return text + "]";
}

}  // namespace

void Check(tl_status* status) {
  const Owned<tl_status> owned(status, tl_status_release);
  if (status) throw std::runtime_error(tl_status_message(status));
}

Owned<tl_context> NewPool() {
  tl_context* made = nullptr;
  Check(tl_eager_new(nullptr, &made));
  const Owned<tl_context> eager(made, tl_context_release);
  Check(tl_pool_new(eager.get(), &made));
  return {made, tl_context_release};
}

Model::Model(const Arguments& arguments) : pool_(NewPool()), function_(Load(arguments)) {}

std::vector<tl_tensor*> Model::ReadInputs(const Arguments& arguments) const {
  std::vector<std::string> paths(tl_function_num_parameters(function()));
  std::vector<std::string> unnamed;
  for (size_t word = 2; word < arguments.words.size(); ++word) {
    const std::string& given = arguments.words[word];
    const size_t equals = given.find('=');
    size_t i = 0;
    while (i < paths.size() && given.substr(0, equals) != tl_function_parameter_name(function(), i))
      ++i;
    // A file's own name may hold an equals sign.
    if (equals == given.npos || i == paths.size()) {
      unnamed.push_back(given);
    } else if (paths[i].empty()) {
      paths[i] = given.substr(equals + 1);
    } else {
      throw UsageError("the input " + given.substr(0, equals) + " is given twice");
    }
  }
  for (const std::string& path : unnamed) {
    const auto open = std::ranges::find(paths, "");
    if (open == paths.end()) throw UsageError("the function has no input for " + path);
    *open = path;
  }
  std::vector<tl_tensor*> inputs(paths.size());
  for (size_t i = 0; i < paths.size(); ++i) {
    if (paths[i].empty()) continue;
    Check(tl_npy_load(paths[i].c_str(), &inputs[i]));
    Check(tl_pool_adopt(context(), inputs[i]));
  }
  return inputs;
}

std::vector<tl_tensor*> Model::Call(tl_context* pool, const std::vector<tl_tensor*>& inputs) const {
  std::vector<tl_tensor*> outputs(tl_function_num_outputs(function()));
  Check(tl_function_call(pool, function(), inputs.data(), inputs.size(), outputs.data(),
                         outputs.size()));
  return outputs;
}

void Inspect(const Arguments& arguments) {
  const tl_load_options options = OptionsOf(arguments);
  tl_text* text = nullptr;
  Check(tl_function_summarize(arguments.words[1].c_str(), &options, &text));
  const std::string summary = Taken(text);
  std::cout << summary;
  if (summary.find("\nunsupported:\n") != summary.npos) {
    throw std::runtime_error(arguments.words[1] +
                             " cannot be loaded with these inputs and outputs");
  }
}

void Run(const Arguments& arguments) {
  const Model model(arguments);
  const size_t count = tl_function_num_outputs(model.function());
  if (!arguments.results.empty() && arguments.results.size() != count) {
    throw UsageError("give --result once for each output, of which there are " +
                     std::to_string(count));
  }
  const std::vector<tl_tensor*> inputs = model.ReadInputs(arguments);
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i]) continue;
    throw UsageError(std::string("no .npy file is given for the input ") +
                     tl_function_parameter_name(model.function(), i));
  }
  const std::vector<tl_tensor*> outputs = model.Call(model.context(), inputs);
  for (size_t i = 0; i < count; ++i) {
    const std::string path =
        arguments.results.empty() ? "output_" + std::to_string(i) + ".npy" : arguments.results[i];
    Check(tl_npy_save(path.c_str(), outputs[i]));
    std::cerr << "wrote " << path << ": " << TypeOf(outputs[i]) << '\n';
  }
}

void Convert(const Arguments& arguments) {
  Check(tl_function_save(Load(arguments).get(), arguments.words[2].c_str(), nullptr));
}

void Draw(const Arguments& arguments) {
  const Owned<tl_function> function = Load(arguments);
  if (arguments.words.size() > 2) {
    return Check(tl_function_save(function.get(), arguments.words[2].c_str(), "dot"));
  }
  tl_text* text = nullptr;
  Check(tl_function_serialize(function.get(), "dot", &text));
  std::cout << Taken(text);
}

}  // namespace tapeline::cli
