#include "cli/arguments.h"

#include <getopt.h>

#include <charconv>
#include <cmath>
#include <cstring>

namespace tapeline::cli {

const char kHelp[] = R"(usage: tapeline COMMAND FILE [ARGUMENT...] [OPTION...]

FILE is a saved function: MLIR text, or a frozen TensorFlow GraphDef.

commands:
  inspect FILE                 list its inputs, outputs and ops, and what is not supported
  run FILE [[NAME=]X.npy...]   call it, and write output_0.npy, output_1.npy, ...
  convert FILE NEW             write it as NEW, which ends in .mlir, .pb or .pbtxt
  draw FILE [NEW.dot]          draw it for Graphviz, by default to standard output
  bench FILE [[NAME=]X.npy...] time it; inputs that are not given are made up

options:
  --input TENSOR    a GraphDef's tensor to take as an input, as NODE or NODE:K; repeat for each
  --output TENSOR   the same for an output
  --backend NAME    what compiles the function: mlir or graphdef
  --plugin PATH     load a plugin first; repeat for each
  -o, --result NPY  for run: where to write an output; repeat for each
  --batch N         for bench: the size of unknown dimensions (default 1)
  --seconds S       for bench: how long to measure (default 1)
  -h, --help        show this text
  --version         show the version

The exit status is 0 on success, 1 on failure, and 2 for a wrong command line. inspect fails if
the file has something that is not supported.
)";

namespace {

enum Key {
  kResult = 'o',
  kHelpKey = 'h',
  kInput = 256,
  kOutput,
  kBackend,
  kPlugin,
  kBatch,
  kSeconds,
  kVersion
};

constexpr option kOptions[] = {{"input", required_argument, nullptr, kInput},
                               {"output", required_argument, nullptr, kOutput},
                               {"backend", required_argument, nullptr, kBackend},
                               {"plugin", required_argument, nullptr, kPlugin},
                               {"result", required_argument, nullptr, kResult},
                               {"batch", required_argument, nullptr, kBatch},
                               {"seconds", required_argument, nullptr, kSeconds},
                               {"help", no_argument, nullptr, kHelpKey},
                               {"version", no_argument, nullptr, kVersion},
                               {}};

template <typename T>
T Positive(const char* name, const char* text) {
  T value{};
  const auto [end, error] = std::from_chars(text, text + std::strlen(text), value);
  if (error == std::errc() && *end == '\0' && value > 0 && std::isfinite(value)) return value;
  throw UsageError(std::string(name) + " needs a positive number, not '" + text + "'");
}

}  // namespace

Arguments ParseArguments(int argc, char** argv) {
  Arguments arguments;
  for (int key = 0; (key = getopt_long(argc, argv, ":ho:", kOptions, nullptr)) != -1;) {
    switch (key) {
      case kInput:
        arguments.inputs.push_back(optarg);
        break;
      case kOutput:
        arguments.outputs.push_back(optarg);
        break;
      case kPlugin:
        arguments.plugins.push_back(optarg);
        break;
      case kResult:
        arguments.results.emplace_back(optarg);
        break;
      case kBackend:
        arguments.backend = optarg;
        break;
      case kBatch:
        arguments.batch = Positive<int64_t>("--batch", optarg);
        break;
      case kSeconds:
        arguments.seconds = Positive<double>("--seconds", optarg);
        break;
      case kHelpKey:
        arguments.wants_help = true;
        break;
      case kVersion:
        arguments.wants_version = true;
        break;
      case ':':
        throw UsageError(std::string(argv[optind - 1]) + " needs a value");
      default:
        throw UsageError("there is no option " + (optopt > 0 && optopt < kInput
                                                      ? std::string{'-', static_cast<char>(optopt)}
                                                      : argv[optind - 1]));
    }
  }
  arguments.words.assign(argv + optind, argv + argc);
  return arguments;
}

}  // namespace tapeline::cli
