// The time from starting a process to its first gradient, and its peak memory by then.
#include <benchmark/benchmark.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <string>

namespace {

// The figure that wait4 gives would count this process too, from before the exec.
double PeakMebibytes(pid_t process) {
  std::ifstream status("/proc/" + std::to_string(process) + "/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes / 1024;
}

// Starts the program with `channel` as its input and output, and closes that. Gives 0 on failure.
pid_t Start(int channel) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO);
  char program[] = FIRST_GRADIENT_PROGRAM;
  char* const arguments[] = {program, nullptr};
  pid_t process = 0;
  if (posix_spawn(&process, program, &actions, nullptr, arguments, environ) != 0) process = 0;
  posix_spawn_file_actions_destroy(&actions);
  close(channel);
  return process;
}

void FirstGradient(benchmark::State& state) {
  for (auto _ : state) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
      return state.SkipWithError("there is no channel to the program");
    }
    const auto start = std::chrono::steady_clock::now();
    const pid_t process = Start(ends[1]);
    std::string answer(2, ' ');
    const bool is_right = read(ends[0], answer.data(), answer.size()) > 0 && answer == "6\n";
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    state.SetIterationTime(taken.count());
    state.counters["peak_MiB"] = PeakMebibytes(process);
    close(ends[0]);
    if (process != 0) waitpid(process, nullptr, 0);
    if (!is_right) return state.SkipWithError("the program gave no gradient");
  }
}

BENCHMARK(FirstGradient)->Name("first_gradient")->UseManualTime();

}  // namespace
