#include "eager/gemm/scratch.h"

#include <algorithm>

#include "eager/gemm/microkernels.h"

namespace tapeline {

template <typename T>
void AddParts(T* total, const T* parts, int64_t count, int64_t size, Threads threads) {
  if (count == 0) return;
  const int64_t grain = std::max<int64_t>((32 << 10) / count / 64, 4) * 64;
  threads.ParallelRanges(size, grain, [&](int64_t begin, int64_t end, int) {
    GetMicrokernels<T>().add_parts(total + begin, parts + begin, count, size, end - begin,
                                   total + begin);
  });
}

template void AddParts(float*, const float*, int64_t, int64_t, Threads);
template void AddParts(double*, const double*, int64_t, int64_t, Threads);

}  // namespace tapeline
