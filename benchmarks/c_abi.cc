// The cost of small operations through the C ABI. torch/counterparts.cc times the same in libtorch.
#include <benchmark/benchmark.h>

#include <cmath>
#include <stdexcept>
#include <string>

#include "benchmarks/expected.h"
#include "tapeline/tapeline.h"

namespace {

void Check(tl_status* status) {
  if (status != nullptr) throw std::runtime_error(tl_status_message(status));
}

// An eager context, and a pool that owns a benchmark's inputs.
class Session {
 public:
  Session() {
    Check(tl_eager_new(nullptr, &eager));
    Check(tl_pool_new(eager, &pool));
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    tl_context_release(pool);
    tl_context_release(eager);
  }

  tl_tensor* Scalar(double value) const {
    tl_tensor* scalar = nullptr;
    Check(tl_scalar(pool, value, TL_FLOAT32, &scalar));
    return scalar;
  }

  tl_tensor* Four() const {
    const int64_t size = 4;
    tl_tensor* vector = nullptr;
    Check(tl_tensor_new(pool, TL_FLOAT32, &size, 1, kFour, sizeof(kFour), &vector));
    return vector;
  }

  static constexpr float kFour[] = {1, 2, 3, 4};
  tl_context *eager = nullptr, *pool = nullptr;
};

// Sets `grads` to the gradients for a and b of 100 steps of x = sin(x) * a + b, given {a, b, x}.
void DifferentiateRecurrence(tl_context* pool, tl_tensor* const* inputs, tl_tensor** grads) {
  tl_context* tape = nullptr;
  Check(tl_tape_new(pool, nullptr, &tape));
  Check(tl_tape_watch(tape, inputs[0]));
  Check(tl_tape_watch(tape, inputs[1]));
  tl_tensor* x = inputs[2];
  for (int step = 0; step < kSteps; ++step) {
    Check(tl_sin(tape, x, &x));
    Check(tl_mul(tape, x, inputs[0], &x));
    Check(tl_add(tape, x, inputs[1], &x));
  }
  Check(tl_tape_gradient(tape, &x, nullptr, 1, inputs, 2, grads));
  tl_context_release(tape);
}

void Add4(benchmark::State& state) {
  const Session session;
  tl_tensor *a = session.Four(), *b = session.Four();
  for (auto _ : state) {
    tl_tensor* sum = nullptr;
    Check(tl_add(session.eager, a, b, &sum));
    tl_tensor_release(sum);
  }
}

void Tape300(benchmark::State& state) {
  const Session session;
  tl_tensor* const inputs[] = {session.Scalar(kA), session.Scalar(kB), session.Scalar(kX)};
  tl_context* pool = nullptr;
  Check(tl_pool_new(session.eager, &pool));
  double slope = 0;
  for (auto _ : state) {
    tl_tensor* grads[2];
    DifferentiateRecurrence(pool, inputs, grads);
    Check(tl_tensor_item(grads[0], &slope));
    Check(tl_pool_clear(pool));
  }
  tl_context_release(pool);
  ExpectRecurrenceSlope(state, slope);
}

// Traces `body(pool, parameters, outputs)`, on parameters like `examples`.
template <size_t kInputs, typename Body>
tl_function* Trace(const char* backend, tl_tensor* const (&examples)[kInputs], size_t num_outputs,
                   const Body& body) {
  tl_context *tracer = nullptr, *pool = nullptr;
  Check(tl_tracer_new(nullptr, backend, nullptr, &tracer));
  Check(tl_pool_new(tracer, &pool));
  tl_tensor *parameters[kInputs], *outputs[2];
  for (size_t i = 0; i < kInputs; ++i) {
    Check(tl_tracer_add_parameter(pool, nullptr, TL_FLOAT32, tl_tensor_dims(examples[i]),
                                  tl_tensor_rank(examples[i]), &parameters[i]));
  }
  body(pool, parameters, outputs);
  tl_function* function = nullptr;
  Check(tl_tracer_finalize(pool, outputs, num_outputs, &function));
  tl_context_release(pool);
  tl_context_release(tracer);
  return function;
}

void Add(tl_context* pool, tl_tensor* const* inputs, tl_tensor** sum) {
  Check(tl_add(pool, inputs[0], inputs[1], sum));
}

void CalledAdd4(benchmark::State& state, const char* backend) {
  const Session session;
  tl_tensor* const inputs[] = {session.Four(), session.Four()};
  tl_function* function = Trace(backend, inputs, 1, Add);
  tl_tensor* sum = nullptr;
  Check(tl_function_call(session.pool, function, inputs, 2, &sum, 1));  // It compiles.
  for (auto _ : state) {
    Check(tl_function_call(session.eager, function, inputs, 2, &sum, 1));
    tl_tensor_release(sum);
  }
  tl_function_release(function);
}

// Releases the function.
template <size_t kInputs, size_t kOutputs>
void TimePrepared(benchmark::State& state, const Session& session, tl_function* function,
                  const void* const (&inputs)[kInputs], void* const (&outputs)[kOutputs]) {
  tl_prepared* prepared = nullptr;
  Check(tl_prepared_new(session.eager, function, nullptr, 0, &prepared));
  for (auto _ : state) Check(tl_prepared_run(prepared, inputs, kInputs, outputs, kOutputs));
  tl_prepared_release(prepared);
  tl_function_release(function);
}

void PreparedAdd4(benchmark::State& state, const char* backend) {
  const Session session;
  float sum[4] = {};
  TimePrepared(state, session, Trace(backend, {session.Four(), session.Four()}, 1, Add),
               {Session::kFour, Session::kFour}, {sum});
  if (sum[3] != 8) state.SkipWithError("the sum is wrong");
}

void PreparedTape300(benchmark::State& state, const char* backend) {
  const Session session;
  tl_tensor* const scalar = session.Scalar(0);
  float slopes[2] = {};
  TimePrepared(state, session, Trace(backend, {scalar, scalar, scalar}, 2, DifferentiateRecurrence),
               {&kA, &kB, &kX}, {&slopes[0], &slopes[1]});
  ExpectRecurrenceSlope(state, slopes[0]);
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::RegisterBenchmark("add_4", Add4);
  benchmark::RegisterBenchmark("tape_300", Tape300);
  for (size_t i = 0; i < tl_num_backends(); ++i) {
    const char* backend = tl_backend_name(i);
    const auto name = [&](const std::string& workload) { return workload + "/" + backend; };
    benchmark::RegisterBenchmark(name("add_4/called").c_str(), CalledAdd4, backend);
    benchmark::RegisterBenchmark(name("add_4/prepared").c_str(), PreparedAdd4, backend);
    benchmark::RegisterBenchmark(name("tape_300/prepared").c_str(), PreparedTape300, backend);
  }
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
