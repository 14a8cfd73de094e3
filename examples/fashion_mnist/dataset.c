#include "dataset.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { SIDE = 28, CLASSES = 10, IDX_BYTES = 0x800, MAX_COUNT = 1 << 20, MAX_PATH = 4096 };

static tl_status* bad_file(tl_code code, const char* path, const char* problem) {
  char message[MAX_PATH + 256];
  snprintf(message, sizeof(message),
           "%s: %s (Debian's dataset-fashion-mnist has the data; --data names its folder)", path,
           problem);
  return tl_status_new(code, message);
}

/* An IDX file opens with big-endian words: its type and rank, and then each dimension. */
static const char* read_header(gzFile file, int rank, int64_t* count) {
  for (int i = 0; i <= rank; ++i) {
    unsigned char b[4];
    if (gzread(file, b, 4) != 4) return "the file is cut off";
    const int64_t word = (int64_t)b[0] << 24 | b[1] << 16 | b[2] << 8 | b[3];
    if (i == 1) *count = word;
    if (i == 1 ? word > MAX_COUNT : word != (i == 0 ? IDX_BYTES + rank : SIDE)) {
      return "this is not a Fashion-MNIST file";
    }
  }
  return NULL;
}

static const char* read_body(gzFile file, unsigned char* bytes, int size) {
  const bool is_whole = gzread(file, bytes, (unsigned)size) == size;
  /* Only at the end of the file does zlib compare the checksum. */
  const bool has_more = is_whole && gzgetc(file) != -1;
  int error;
  gzerror(file, &error);
  if (has_more || (error != Z_OK && error != Z_BUF_ERROR)) return "the file is damaged";
  return is_whole && error == Z_OK ? NULL : "the file is cut off";
}

/* Reads labels (rank 1) or images (rank 3), of which there must be `least` to `most`. */
static tl_status* read_idx(const char* path, int rank, int64_t least, int64_t most,
                           tl_tensor** out) {
  gzFile file = gzopen(path, "rb");
  if (file == NULL) return bad_file(TL_NOT_FOUND, path, strerror(errno));
  int64_t dims[2] = {0, rank == 1 ? 1 : SIDE * SIDE};
  unsigned char* bytes = NULL;
  const char* problem = read_header(file, rank, &dims[0]);
  if (!problem && (dims[0] < least || dims[0] > most)) problem = "wrong number of examples";
  if (!problem) {
    bytes = malloc((size_t)(dims[0] * dims[1]));
    problem = bytes ? read_body(file, bytes, (int)(dims[0] * dims[1])) : "out of memory";
  }
  for (int64_t i = 0; !problem && rank == 1 && i < dims[0]; ++i) {
    if (bytes[i] >= CLASSES) problem = "a label is out of range";
  }
  gzclose(file);
  if (problem) {
    free(bytes);
    return bad_file(TL_DATA_LOSS, path, problem);
  }
  return tl_tensor_wrap(NULL, TL_UINT8, dims, NULL, rank == 1 ? 1 : 2, bytes, free, bytes, out);
}

tl_status* dataset_load(const char* folder, const char* part, int64_t min_count, Dataset* out) {
  char path[MAX_PATH];
  *out = (Dataset){NULL, NULL};
  snprintf(path, sizeof(path), "%s/%s-images-idx3-ubyte.gz", folder, part);
  tl_status* status = read_idx(path, 3, min_count, MAX_COUNT, &out->images);
  if (status) return status;
  const int64_t count = tl_tensor_dims(out->images)[0];
  snprintf(path, sizeof(path), "%s/%s-labels-idx1-ubyte.gz", folder, part);
  status = read_idx(path, 1, count, count, &out->labels);
  if (status) {
    tl_tensor_release(out->images);
    out->images = NULL;
  }
  return status;
}

void dataset_release(Dataset dataset) {
  tl_tensor_release(dataset.images);
  tl_tensor_release(dataset.labels);
}
