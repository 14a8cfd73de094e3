#include <unistd.h>
#include <filesystem>
#include <memory>

#include "tests/faults/scenario.h"

namespace tapeline::conformance {
namespace {

// 3 x^2, with a variable and a constant in it.
Function Saveable(const Context& eager) {
  const Variable scale = NewVariable(eager, Scalar(1.5));
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    const Math m{ctx};
    return Tensors{m.Mul(m.Mul(m.Mul(in[0], in[0]), m.Read(scale)), 2)};
  };
  return Trace("graphdef", model, {Scalar(0)});
}

auto SavedAndLoaded(const char* format) {
  return [=](const Context& eager) -> Attempt {
    const Function function = Saveable(eager);
    return [=] {
      const auto text = New<tl_text>(tl_function_serialize, function, format);
      const Function loaded =
          New<tl_function>(tl_function_parse, tl_text_data(text), tl_text_size(text), nullptr);
      return Item(Call(eager, loaded, {Scalar(2)})[0]);
    };
  };
}

// The file goes with the last copy of its path.
std::shared_ptr<const std::string> TemporaryFile() {
  const auto remove = [](const std::string* path) {
    std::filesystem::remove(*path);
    delete path;
  };
  return {new std::string(testing::TempDir() + "tapeline-faults-" + std::to_string(getpid())),
          remove};
}

Attempt Weights(const Context& eager) {
  return [=, path = TemporaryFile()] {
    const char* const names[] = {"a name too long to be kept inline", "b"};
    const Tensors saved = {F64({1, 2}), Scalar(4)};
    Check(tl_weights_save(path->c_str(), names, Pointers(saved).data(), 2));
    const auto weights = New<tl_weights>(tl_weights_load, path->c_str());
    const Variable restored = NewVariable(eager, F64({0, 0}));
    tl_variable* const variable = restored;
    Check(tl_weights_restore(eager, weights, names, &variable, 1));
    return Item(SumAll(eager, HandleOf(restored))) + Item(tl_weights_find(weights, "b"));
  };
}

Attempt Array(const Context& eager) {
  return [=, path = TemporaryFile()] {
    Check(tl_npy_save(path->c_str(), F64({1, 2})));
    return Item(SumAll(eager, Do(tl_npy_load, path->c_str())));
  };
}

}  // namespace

std::vector<Scenario> FileScenarios() {
  return {{"MlirText", 12, SavedAndLoaded("mlir")},
          {"GraphDef", 12, SavedAndLoaded("pb")},
          {"Weights", 7, Weights},
          {"Array", 3, Array}};
}

}  // namespace tapeline::conformance
