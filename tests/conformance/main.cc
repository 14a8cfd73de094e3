// The conformance suite as a program, which is installed for the authors of backends.
#include <iostream>
#include <string_view>

#include "tests/conformance/chosen_backends.h"
#include "tests/conformance/fixtures.h"

namespace {

constexpr char kUsage[] =
    "usage: tapeline-conformance [BACKEND...] [GoogleTest's options]\n"
    "A BACKEND is the name of an installed backend, or the path of a plugin that has one.\n"
    "The default is every installed backend.\n\n";

const char* Load(const char* argument) {
  using tapeline::conformance::Check;
  const char* name = argument;
  if (std::string_view(argument).find_first_of("/.") != std::string_view::npos) {
    Check(tl_plugin_load(argument, &name));
    if (!name) throw std::runtime_error(std::string(argument) + " has no backend");
  }
  tapeline::conformance::Tracer(name);
  return name;
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace tapeline::conformance;
  for (int i = 1; i < argc; ++i) {
    const std::string_view argument = argv[i];
    if (argument == "--help" || argument == "-h") std::cout << kUsage << std::flush;
    if (!argument.starts_with('-')) ChooseBackend(Load(argv[i]));
  }
  if (Backends().empty()) throw std::runtime_error("no backend is installed");
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
} catch (const std::exception& error) {
  std::cerr << "tapeline-conformance: " << error.what() << "\n";
  return 2;
}
