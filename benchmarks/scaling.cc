// Ten times the ops must take at most twelve times as long to trace, compile and run once, and at
// most twelve times the memory. The exit status says whether that holds.
#include <malloc.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <regex>
#include <stdexcept>
#include <string>
#include <vector>

#include "tapeline/tapeline.h"

namespace {

constexpr double kMostGrowth = 12;

void Check(tl_status* status) {
  if (status != nullptr) throw std::runtime_error(tl_status_message(status));
}

template <typename Call, typename... Arguments>
tl_tensor* Do(Call call, Arguments... arguments) {
  tl_tensor* out = nullptr;
  Check(call(arguments..., &out));
  return out;
}

// Each adds about `ops` ops to a pool, starting from an 8 x 8 matrix, and gives the outputs.
using Tensors = std::vector<tl_tensor*>;

Tensors Chain(tl_context* ctx, tl_tensor* x, int ops) {
  tl_tensor* y = x;
  for (int i = 0; i < ops; i += 4) {
    y = Do(tl_add, ctx, Do(tl_mul, ctx, Do(tl_tanh, ctx, y), x), Do(tl_scalar, ctx, i, TL_FLOAT32));
  }
  return {y};
}

Tensors Layers(tl_context* ctx, tl_tensor* x, int ops) {
  tl_tensor* y = x;
  for (int i = 0; i < ops; i += 4) {
    y = Do(tl_add, ctx, y, Do(tl_softmax, ctx, Do(tl_relu, ctx, Do(tl_matmul, ctx, y, x)), -1));
  }
  return {y};
}

Tensors Fan(tl_context* ctx, tl_tensor* x, int ops) {
  Tensors outputs;
  for (int i = 0; i < ops; i += 2) {
    outputs.push_back(Do(tl_mul, ctx, x, Do(tl_scalar, ctx, i, TL_FLOAT32)));
  }
  return outputs;
}

Tensors Gradient(tl_context* ctx, tl_tensor* x, int ops) {
  tl_context* tape = nullptr;
  Check(tl_tape_new(ctx, nullptr, &tape));
  Check(tl_tape_watch(tape, x));
  tl_tensor* slope = Do(tl_tape_gradient, tape, Chain(tape, x, ops / 3).data(), nullptr, 1, &x, 1);
  tl_context_release(tape);
  return {slope};
}

struct Program {
  const char* name;
  Tensors (*build)(tl_context*, tl_tensor*, int);
};
constexpr Program kPrograms[] = {
    {"chain", Chain}, {"layers", Layers}, {"fan", Fan}, {"gradient", Gradient}};

struct Cost {
  double seconds;
  double bytes;  // on the heap while the function lives
};

double HeapBytes() { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); }

Cost Measure(const char* backend, const Program& program, int ops) {
  const double bytes = HeapBytes();
  const auto start = std::chrono::steady_clock::now();
  const int64_t dims[] = {8, 8};
  tl_context *eager = nullptr, *results = nullptr, *tracer = nullptr, *symbols = nullptr;
  tl_function* function = nullptr;
  Check(tl_eager_new(nullptr, &eager));
  Check(tl_pool_new(eager, &results));
  Check(tl_tracer_new(nullptr, backend, nullptr, &tracer));
  Check(tl_pool_new(tracer, &symbols));
  tl_tensor* parameter = Do(tl_tracer_add_parameter, symbols, nullptr, TL_FLOAT32, dims, 2);
  Tensors outputs = program.build(symbols, parameter, ops);
  Check(tl_tracer_finalize(symbols, outputs.data(), outputs.size(), &function));
  tl_tensor* x = Do(tl_full, results, dims, 2, 0.5, TL_FLOAT32);
  Check(tl_function_call(results, function, &x, 1, outputs.data(), outputs.size()));
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  const Cost cost = {time.count(), HeapBytes() - bytes};
  tl_function_release(function);
  for (tl_context* ctx : {symbols, tracer, results, eager}) tl_context_release(ctx);
  return cost;
}

// In a process of its own, so that it inherits no other try's heap.
Cost MeasureApart(const char* backend, const Program& program, int ops) {
  static Cost* const shared = static_cast<Cost*>(
      mmap(nullptr, sizeof(Cost), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  if (fork() == 0) {
    Measure(backend, program, 10);
    *shared = Measure(backend, program, ops);
    _exit(0);
  }
  if (int status = 0; wait(&status) < 0 || status != 0) throw std::runtime_error("a try failed");
  return *shared;
}

struct Round {
  Cost small, large;

  double growth() const { return large.seconds / small.seconds; }
};

// A shared machine changes its pace, and a short try finds a quiet spell more easily than a long
// one. So a round is the mean of ten short tries around a long one, and the median round counts.
Round MedianRound(const char* backend, const Program& program, int most) {
  std::array<Round, 5> rounds = {};
  for (Round& round : rounds) {
    for (int i = 0; i < 10; ++i) {
      if (i == 5) round.large = MeasureApart(backend, program, most);
      const Cost cost = MeasureApart(backend, program, most / 10);
      round.small = {round.small.seconds + cost.seconds / 10, cost.bytes};
    }
  }
  std::ranges::sort(rounds, {}, &Round::growth);
  return rounds[rounds.size() / 2];
}

}  // namespace

int main(int argc, char** argv) try {
  const int most = argc > 1 ? std::stoi(argv[1]) : 50'000;
  bool holds = true;
  std::printf("%-9s %-9s %6d ops %6d ops   time  memory\n", "backend", "program", most / 10, most);
  std::fflush(stdout);
  for (size_t i = 0; i < tl_num_backends(); ++i) {
    const char* backend = tl_backend_name(i);
    for (const Program& program : kPrograms) {
      if (argc > 2 &&
          !std::regex_search(backend + std::string(" ") + program.name, std::regex(argv[2])))
        continue;
      const auto [small, large] = MedianRound(backend, program, most);
      const double time = large.seconds / small.seconds, memory = large.bytes / small.bytes;
      std::printf("%-9s %-9s %8.3f s %8.3f s %5.1fx %6.1fx\n", backend, program.name, small.seconds,
                  large.seconds, time, memory);
      std::fflush(stdout);
      holds &= std::max(time, memory) <= kMostGrowth;
    }
  }
  return holds ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "scaling: %s\n", error.what());
  return 2;
}
