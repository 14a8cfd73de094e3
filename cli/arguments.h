// The command line, and the ways in which a command can fail.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace tapeline::cli {

// The command line makes no sense. Any other exception means that the work failed.
struct UsageError : std::runtime_error {
  using runtime_error::runtime_error;
};

struct Arguments {
  std::vector<std::string> words;  // the command, the file, and the rest
  std::vector<const char*> inputs;
  std::vector<const char*> outputs;
  std::vector<const char*> plugins;
  std::vector<std::string> results;
  const char* backend = nullptr;
  int64_t batch = 1;
  double seconds = 1;
  bool wants_help = false;
  bool wants_version = false;
};

Arguments ParseArguments(int argc, char** argv);

extern const char kHelp[];

}  // namespace tapeline::cli
