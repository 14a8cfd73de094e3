// The `tapeline` command: inspects, runs, converts, draws and times saved functions.
#include <algorithm>
#include <iostream>

#include "cli/commands.h"

namespace tapeline::cli {
namespace {

struct Command {
  const char* name;
  void (*run)(const Arguments&);
  // How many words may follow the command's name.
  size_t least;
  size_t most;
};

constexpr Command kCommands[] = {{"inspect", Inspect, 1, 1},
                                 {"run", Run, 1, SIZE_MAX},
                                 {"convert", Convert, 2, 2},
                                 {"draw", Draw, 1, 2},
                                 {"bench", Bench, 1, SIZE_MAX}};

void Dispatch(const Arguments& arguments) {
  if (arguments.words.empty()) throw UsageError("no command is given");
  const std::string& name = arguments.words[0];
  const Command* command = std::ranges::find(kCommands, name, &Command::name);
  if (command == std::end(kCommands)) throw UsageError("there is no command '" + name + "'");
  const size_t count = arguments.words.size() - 1;
  if (count < command->least) throw UsageError(name + " needs the name of a file");
  if (count > command->most) throw UsageError(name + " has too many arguments");
  if (!arguments.results.empty() && command->run != Run)
    throw UsageError("only run takes --result");
  for (const char* plugin : arguments.plugins) Check(tl_plugin_load(plugin, nullptr));
  command->run(arguments);
}

}  // namespace
}  // namespace tapeline::cli

int main(int argc, char** argv) {
  using namespace tapeline::cli;
  try {
    const Arguments arguments = ParseArguments(argc, argv);
    if (arguments.wants_help) {
      std::cout << kHelp;
    } else if (arguments.wants_version) {
      std::cout << "tapeline " << tl_version() << '\n';
    } else {
      Dispatch(arguments);
    }
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return 0;
  } catch (const UsageError& error) {
    std::cerr << "tapeline: " << error.what() << "\nTry 'tapeline --help'.\n";
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "tapeline: " << error.what() << '\n';
    return 1;
  }
}
