/* Reads Fashion-MNIST from its gzipped IDX files. */
#ifndef FASHION_MNIST_DATASET_H_
#define FASHION_MNIST_DATASET_H_

#include <tapeline/tapeline.h>

typedef struct {
  tl_tensor* images; /* uint8[count, 784] */
  tl_tensor* labels; /* uint8[count] */
} Dataset;

/* `part` is "train" or "t10k". It must have at least `min_count` examples. */
tl_status* dataset_load(const char* folder, const char* part, int64_t min_count, Dataset* out);
void dataset_release(Dataset dataset);

#endif /* FASHION_MNIST_DATASET_H_ */
