/* Prints the slope of x * x at 3, and then waits for its input to close, so that it can be
 * measured. start_up.cc runs it. */
#include <stdio.h>
#include <tapeline/tapeline.h>

int main(void) {
  tl_context *eager, *pool, *tape;
  tl_tensor *x, *y, *slope;
  double value;
  if (tl_eager_new(NULL, &eager) || tl_pool_new(eager, &pool) || tl_tape_new(pool, NULL, &tape) ||
      tl_scalar(pool, 3, TL_FLOAT32, &x) || tl_tape_watch(tape, x) || tl_mul(tape, x, x, &y) ||
      tl_tape_gradient(tape, &y, NULL, 1, &x, 1, &slope) || tl_tensor_item(slope, &value)) {
    return 1;
  }
  printf("%g\n", value);
  fflush(stdout);
  getchar();
  tl_context_release(tape);
  tl_context_release(pool);
  tl_context_release(eager);
  return 0;
}
