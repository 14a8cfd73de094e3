/* Trains a 784-256-10 classifier on Fashion-MNIST: eagerly, and traced by each backend. The model
 * and its training step are written once, against a context. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tapeline/tapeline.h>
#include <time.h>

#include "dataset.h"

enum { PIXELS = 784, HIDDEN = 256, CLASSES = 10, BATCH = 128, EPOCHS = 5, MAX_BACKENDS = 8 };
enum { W1, B1, W2, B2, NUM_WEIGHTS };

typedef struct {
  tl_variable* variables[NUM_WEIGHTS];
  tl_tensor* weights[NUM_WEIGHTS]; /* the variables, as operands */
  tl_optimizer* adam;
} Model;

typedef struct {
  double accuracy, seconds_per_epoch;
} Result;

static void check(tl_status* status) {
  if (status == NULL) return;
  fprintf(stderr, "error: %s\n", tl_status_message(status));
  tl_status_release(status);
  exit(EXIT_FAILURE);
}

/* Each `ctx` below is a pool, or is on top of one. The pool owns every tensor that is made. */

static Model new_model(tl_context* ctx, tl_generator* random) {
  static const int64_t dims[][2] = {{PIXELS, HIDDEN}, {1, HIDDEN}, {HIDDEN, CLASSES}, {1, CLASSES}};
  Model model;
  for (int i = 0; i < NUM_WEIGHTS; ++i) {
    const double spread = i == B1 || i == B2 ? 0 : 1 / sqrt((double)dims[i][0]);
    tl_tensor *initial, *scale;
    check(tl_generator_normal(ctx, random, dims[i], 2, TL_FLOAT32, &initial));
    check(tl_scalar(ctx, spread, TL_FLOAT32, &scale));
    check(tl_mul(ctx, initial, scale, &initial));
    check(tl_variable_new(ctx, initial, &model.variables[i]));
    model.weights[i] = tl_variable_handle(model.variables[i]);
  }
  check(tl_adam_new(ctx, model.variables, NUM_WEIGHTS, 1e-3, 0.9, 0.999, 1e-8, &model.adam));
  return model;
}

/* Gives each image a score for each class. */
static tl_tensor* predict(tl_context* ctx, const Model* model, tl_tensor* images) {
  tl_tensor *x, *scale;
  check(tl_cast(ctx, images, TL_FLOAT32, &x));
  check(tl_scalar(ctx, 1.0 / 255, TL_FLOAT32, &scale));
  check(tl_mul(ctx, x, scale, &x));
  check(tl_matmul(ctx, x, model->weights[W1], &x));
  check(tl_add(ctx, x, model->weights[B1], &x));
  check(tl_relu(ctx, x, &x));
  check(tl_matmul(ctx, x, model->weights[W2], &x));
  check(tl_add(ctx, x, model->weights[B2], &x));
  return x;
}

/* Learns from the examples whose numbers are in `batch`, and gives their mean loss. */
static tl_tensor* train_step(tl_context* ctx, const Model* model, Dataset data, tl_tensor* batch) {
  tl_tensor *images, *labels, *loss, *gradients[NUM_WEIGHTS];
  check(tl_gather(ctx, data.images, batch, 0, &images));
  check(tl_gather(ctx, data.labels, batch, 0, &labels));

  tl_context* tape;
  check(tl_tape_new(ctx, NULL, &tape));
  for (int i = 0; i < NUM_WEIGHTS; ++i) check(tl_tape_watch(tape, model->weights[i]));
  check(tl_cross_entropy(tape, predict(tape, model, images), labels, &loss));
  check(tl_mean(tape, loss, NULL, 0, false, &loss));
  check(tl_tape_gradient(tape, &loss, NULL, 1, model->weights, NUM_WEIGHTS, gradients));
  tl_context_release(tape);

  check(tl_optimizer_step(ctx, model->adam, gradients, NUM_WEIGHTS));
  return loss;
}

/* Sent to a tracer, the same step becomes a function from a batch to its loss. */
static tl_function* trace_step(const char* backend, const Model* model, Dataset data) {
  const int64_t size = BATCH;
  tl_context *tracer, *ctx;
  tl_tensor* batch;
  tl_function* step;
  check(tl_tracer_new(NULL, backend, "train_step", &tracer));
  check(tl_pool_new(tracer, &ctx));
  check(tl_tracer_add_parameter(ctx, "batch", TL_INT64, &size, 1, &batch));
  tl_tensor* loss = train_step(ctx, model, data, batch);
  check(tl_tracer_finalize(ctx, &loss, 1, &step));
  tl_context_release(ctx);
  tl_context_release(tracer);
  return step;
}

/* Takes the whole batches of a fresh shuffle, eagerly if `step` is NULL. Gives the mean loss. */
static double train_epoch(tl_context* ctx, const Model* model, tl_function* step, Dataset data,
                          tl_generator* random) {
  const int64_t count = tl_tensor_size(data.labels), batches = count / BATCH, stride = 1;
  tl_tensor *order, *batch, *loss;
  check(tl_generator_permutation(ctx, random, count, &order));
  tl_tensor_retain(order); /* It must outlast the clearing of the pool. */
  double total = 0, value;
  for (int64_t i = 0; i < batches; ++i) {
    const int64_t begin = i * BATCH, end = begin + BATCH;
    check(tl_slice(ctx, order, &begin, 1, &end, 1, &stride, 1, &batch));
    if (step == NULL) {
      loss = train_step(ctx, model, data, batch);
    } else {
      check(tl_function_call(ctx, step, &batch, 1, &loss, 1));
    }
    check(tl_tensor_item(loss, &value));
    total += value;
    check(tl_pool_clear(ctx));
  }
  tl_tensor_release(order);
  return total / (double)batches;
}

static double accuracy(tl_context* ctx, const Model* model, Dataset data) {
  const int64_t class_axis = 1;
  tl_tensor *guesses, *right;
  double fraction;
  check(tl_argmax(ctx, predict(ctx, model, data.images), &class_axis, false, &guesses));
  check(tl_cast(ctx, guesses, TL_UINT8, &guesses));
  check(tl_equal(ctx, guesses, data.labels, &right));
  check(tl_cast(ctx, right, TL_FLOAT32, &right));
  check(tl_mean(ctx, right, NULL, 0, false, &right));
  check(tl_tensor_item(right, &fraction));
  return fraction;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static Result train(const char* backend, Dataset training, Dataset test) {
  tl_context *eager, *ctx;
  tl_generator* random;
  check(tl_eager_new(NULL, &eager));
  check(tl_pool_new(eager, &ctx));
  check(tl_generator_new(ctx, 1, &random));
  const Model model = new_model(ctx, random);

  const double start = now(); /* Tracing and compiling count as training time. */
  tl_function* step = strcmp(backend, "eager") == 0 ? NULL : trace_step(backend, &model, training);
  for (int epoch = 1; epoch <= EPOCHS; ++epoch) {
    const double loss = train_epoch(ctx, &model, step, training, random);
    fprintf(stderr, "%-8s  epoch %d/%d  loss %.4f\n", backend, epoch, EPOCHS, loss);
  }
  Result result = {.seconds_per_epoch = (now() - start) / EPOCHS};
  result.accuracy = accuracy(ctx, &model, test);

  tl_function_release(step);
  tl_optimizer_release(model.adam);
  for (int i = 0; i < NUM_WEIGHTS; ++i) tl_variable_release(model.variables[i]);
  tl_generator_release(random);
  tl_context_release(ctx);
  tl_context_release(eager);
  return result;
}

int main(int argc, char** argv) {
  const char* folder = "/usr/share/datasets/fashion-mnist";
  const char* backends[MAX_BACKENDS] = {"eager"};
  size_t count = 1;
  for (; count <= tl_num_backends() && count < MAX_BACKENDS; ++count) {
    backends[count] = tl_backend_name(count - 1);
  }
  for (int i = 1; i < argc; i += 2) {
    if (strcmp(argv[i], "--backend") == 0 && i + 1 < argc) {
      backends[0] = argv[i + 1];
      count = 1;
    } else if (strcmp(argv[i], "--data") == 0 && i + 1 < argc) {
      folder = argv[i + 1];
    } else {
      const bool asked = strcmp(argv[i], "--help") == 0;
      fputs("usage: demo [--backend eager|graphdef|mlir] [--data FOLDER]\n",
            asked ? stdout : stderr);
      return asked ? EXIT_SUCCESS : 2;
    }
  }

  Dataset training, test;
  check(dataset_load(folder, "train", BATCH, &training));
  check(dataset_load(folder, "t10k", 1, &test));
  Result results[MAX_BACKENDS];
  for (size_t i = 0; i < count; ++i) results[i] = train(backends[i], training, test);
  for (size_t i = 0; i < count; ++i) {
    printf("%s: test accuracy %.3f, %.2f s/epoch\n", backends[i], results[i].accuracy,
           results[i].seconds_per_epoch);
  }
  dataset_release(training);
  dataset_release(test);
  return EXIT_SUCCESS;
}
