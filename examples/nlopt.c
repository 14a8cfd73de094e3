/* NLopt minimises Rosenbrock's function. Its objective is our compiled value and gradient, as a
 * plain C function, so none of this file runs inside the loop. */
#include <nlopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <tapeline/tapeline.h>

enum { SIZE = 4 };

static void check(tl_status* status) {
  if (!status) return;
  fprintf(stderr, "%s\n", tl_status_message(status));
  exit(EXIT_FAILURE);
}

/* sum(100 * (x[1:] - x[:-1]^2)^2 + (1 - x[:-1])^2) */
static tl_tensor* rosenbrock(tl_context* ctx, tl_tensor* x) {
  const int64_t zero = 0, one = 1, last = SIZE - 1, end = SIZE;
  tl_tensor *head, *tail, *number, *valley, *miss, *total;
  check(tl_slice(ctx, x, &zero, 1, &last, 1, &one, 1, &head));
  check(tl_slice(ctx, x, &one, 1, &end, 1, &one, 1, &tail));
  check(tl_square(ctx, head, &valley));
  check(tl_sub(ctx, tail, valley, &valley));
  check(tl_square(ctx, valley, &valley));
  check(tl_scalar(ctx, 100, TL_FLOAT64, &number));
  check(tl_mul(ctx, number, valley, &valley));
  check(tl_scalar(ctx, 1, TL_FLOAT64, &number));
  check(tl_sub(ctx, number, head, &miss));
  check(tl_square(ctx, miss, &miss));
  check(tl_add(ctx, valley, miss, &total));
  check(tl_sum(ctx, total, NULL, 0, false, &total));
  return total;
}

static tl_function* trace_value_and_gradient(void) {
  const int64_t size = SIZE;
  tl_context *tracer, *pool, *tape;
  tl_tensor *x, *outputs[2];
  tl_function* function;
  check(tl_tracer_new(NULL, NULL, "rosenbrock", &tracer));
  check(tl_pool_new(tracer, &pool));
  check(tl_tape_new(pool, NULL, &tape));
  check(tl_tracer_add_parameter(pool, "x", TL_FLOAT64, &size, 1, &x));
  check(tl_tape_watch(tape, x));
  outputs[0] = rosenbrock(tape, x);
  check(tl_tape_gradient(tape, outputs, NULL, 1, &x, 1, &outputs[1]));
  check(tl_tracer_finalize(tracer, outputs, 2, &function));
  tl_context_release(tape);
  tl_context_release(pool);
  tl_context_release(tracer);
  return function;
}

int main(void) {
  tl_context* eager;
  tl_prepared* prepared;
  tl_closure* objective;
  tl_function* function = trace_value_and_gradient();
  check(tl_eager_new(NULL, &eager));
  check(tl_prepared_new(eager, function, NULL, 0, &prepared));
  check(tl_closure_new(prepared, "f64(count u32, const f64*, f64*, void*)", &objective));
  tl_prepared_release(prepared);
  tl_function_release(function);
  tl_context_release(eager);

  double x[SIZE] = {-1.2, 1, -1.2, 1}, minimum = 0;
  nlopt_opt solver = nlopt_create(NLOPT_LD_LBFGS, SIZE);
  nlopt_set_min_objective(solver, (nlopt_func)tl_closure_function(objective), NULL);
  nlopt_set_xtol_rel(solver, 1e-10);
  const nlopt_result result = nlopt_optimize(solver, x, &minimum);
  check(tl_closure_take_error(objective));
  printf("%s after %d calls: %.2g at %.4f %.4f %.4f %.4f\n", nlopt_result_to_string(result),
         nlopt_get_numevals(solver), minimum, x[0], x[1], x[2], x[3]);
  nlopt_destroy(solver);
  tl_closure_release(objective);
  return result > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
