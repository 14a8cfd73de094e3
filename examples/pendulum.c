/* Recovers the stiffness and damping of a pendulum from a record of its angle, by gradient descent
 * through a traced Runge-Kutta loop. usage: pendulum [BACKEND] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tapeline/tapeline.h>

enum { STEPS = 200, ITERATIONS = 600 };
enum { ANGLE, SPEED, NUM_STATES };
enum { STIFFNESS, DAMPING, NUM_PARAMETERS };

static const double kTimeStep = 0.02;
static const double kTruth[NUM_PARAMETERS] = {2.0, 0.3};

static void check(tl_status* status) {
  if (status == NULL) return;
  fprintf(stderr, "error: %s\n", tl_status_message(status));
  tl_status_release(status);
  exit(EXIT_FAILURE);
}

/* Each `ctx` below is a pool, or is on top of one. The pool owns every tensor that is made. */

static tl_tensor* number(tl_context* ctx, double value) {
  tl_tensor* out;
  check(tl_scalar(ctx, value, TL_FLOAT64, &out));
  return out;
}

/* x + a * y */
static tl_tensor* add_scaled(tl_context* ctx, tl_tensor* x, tl_tensor* a, tl_tensor* y) {
  check(tl_mul(ctx, a, y, &y));
  check(tl_add(ctx, x, y, &x));
  return x;
}

/* angle' = speed, and speed' = -(stiffness * sin(angle) + damping * speed) */
static void slope(tl_context* ctx, tl_tensor* const* parameters, tl_tensor* const* state,
                  tl_tensor** out) {
  tl_tensor* force;
  check(tl_sin(ctx, state[ANGLE], &force));
  check(tl_mul(ctx, parameters[STIFFNESS], force, &force));
  check(tl_neg(ctx, add_scaled(ctx, force, parameters[DAMPING], state[SPEED]), &out[SPEED]));
  out[ANGLE] = state[SPEED];
}

/* The loop's body. It gives the next state, and then the angle again, for the loop to stack. */
static tl_status* advance(void* parameters, tl_context* ctx, tl_tensor* const* state,
                          size_t num_states, tl_tensor** next, size_t num_outputs) {
  static const double reach[] = {0.5, 0.5, 1, 0}, weight[] = {1. / 6, 1. / 3, 1. / 3, 1. / 6};
  tl_tensor *probe[NUM_STATES], *rate[NUM_STATES];
  for (size_t i = 0; i < num_states; ++i) next[i] = probe[i] = state[i];
  for (int stage = 0; stage < 4; ++stage) {
    slope(ctx, parameters, probe, rate);
    for (size_t i = 0; i < num_states; ++i) {
      next[i] = add_scaled(ctx, next[i], number(ctx, kTimeStep * weight[stage]), rate[i]);
      probe[i] = add_scaled(ctx, state[i], number(ctx, kTimeStep * reach[stage]), rate[i]);
    }
  }
  next[num_outputs - 1] = next[ANGLE];
  return NULL;
}

/* The angle at each step, after a release from rest at one radian. */
static tl_tensor* simulate(tl_context* ctx, tl_tensor** parameters) {
  tl_tensor *start[] = {number(ctx, 1), number(ctx, 0)}, *outputs[NUM_STATES + 1];
  check(tl_scan(ctx, advance, parameters, start, NUM_STATES, NULL, 0, STEPS, false, outputs, 1));
  return outputs[NUM_STATES];
}

/* A function that takes one step of the optimiser, and gives the mean squared error. */
static tl_function* trace_step(const char* backend, tl_tensor** parameters, tl_optimizer* adam,
                               tl_tensor* record) {
  tl_context *tracer, *ctx, *tape;
  tl_tensor *error, *gradients[NUM_PARAMETERS];
  tl_function* step;
  check(tl_tracer_new(NULL, backend, "fit", &tracer));
  check(tl_pool_new(tracer, &ctx));
  check(tl_tape_new(ctx, NULL, &tape));
  for (int i = 0; i < NUM_PARAMETERS; ++i) check(tl_tape_watch(tape, parameters[i]));
  check(tl_sub(tape, simulate(tape, parameters), record, &error));
  check(tl_square(tape, error, &error));
  check(tl_mean(tape, error, NULL, 0, false, &error));
  check(tl_tape_gradient(tape, &error, NULL, 1, parameters, NUM_PARAMETERS, gradients));
  check(tl_optimizer_step(ctx, adam, gradients, NUM_PARAMETERS));
  check(tl_tracer_finalize(ctx, &error, 1, &step));
  tl_context_release(tape);
  tl_context_release(ctx);
  tl_context_release(tracer);
  return step;
}

int main(int argc, char** argv) {
  tl_context *eager, *ctx;
  check(tl_eager_new(NULL, &eager));
  check(tl_pool_new(eager, &ctx));

  tl_variable* variables[NUM_PARAMETERS];
  tl_tensor *truth[NUM_PARAMETERS], *parameters[NUM_PARAMETERS];
  for (int i = 0; i < NUM_PARAMETERS; ++i) {
    truth[i] = number(ctx, kTruth[i]);
    check(tl_variable_new(ctx, number(ctx, 1), &variables[i]));
    parameters[i] = tl_variable_handle(variables[i]);
  }
  tl_optimizer* adam;
  check(tl_adam_new(ctx, variables, NUM_PARAMETERS, 0.05, 0.9, 0.999, 1e-8, &adam));
  tl_function* step = trace_step(argc > 1 ? argv[1] : NULL, parameters, adam, simulate(ctx, truth));

  double values[NUM_PARAMETERS], loss;
  for (int iteration = 0; iteration < ITERATIONS; ++iteration) {
    tl_tensor* error;
    check(tl_function_call(ctx, step, NULL, 0, &error, 1));
    check(tl_tensor_item(error, &loss));
    if (iteration % 100 == 0)
      printf("iteration %3d: root mean square error %.2e\n", iteration, sqrt(loss));
    check(tl_pool_clear(ctx));
  }
  for (int i = 0; i < NUM_PARAMETERS; ++i) {
    tl_tensor* value;
    check(tl_read_variable(ctx, variables[i], &value));
    check(tl_tensor_item(value, &values[i]));
    tl_variable_release(variables[i]);
  }
  printf("stiffness %.4f, damping %.4f\n", values[STIFFNESS], values[DAMPING]);

  tl_function_release(step);
  tl_optimizer_release(adam);
  tl_context_release(ctx);
  tl_context_release(eager);
  return EXIT_SUCCESS;
}
