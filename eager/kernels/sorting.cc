// ArgSort, Sort, TopK and SearchSorted. They work on keys, which are unsigned integers.

#include <algorithm>

#include "eager/axes/nest.h"
#include "eager/axes/order.h"
#include "eager/axes/search.h"
#include "eager/axes/sort_line.h"
#include "eager/elementwise/box.h"
#include "eager/kernel.h"

namespace tapeline {
namespace {

// The cost of sorting an element, against that of adding it.
constexpr int64_t kSortCost = 32;

// The lines of the input. Each worker has the sort's two buffers, and a third for a strided line.
struct Sorting {
  explicit Sorting(const KernelArgs& args)
      : is_top_k(args.def == kOp<"TopK">),
        lines(args.input(0), args.attr(is_top_k ? 1 : 0).as_int()),
        count(lines.outer * lines.inner),
        line{.dtype = args.input(0).dtype,
             .descending = is_top_k || args.attr(1).as_bool(),
             .length = lines.length,
             .wanted = is_top_k ? args.attr(0).as_int() : lines.length,
             .threads = count == 1 ? args.threads : Threads(1)},
        room(WholeLines(line.room())),
        worker_words(2 * room + (lines.inner > 1 ? WholeLines(lines.length) : 0)) {}

  static int64_t WholeLines(int64_t words) { return DivideUp(words, 8) * 8; }

  bool is_top_k;
  Lines lines;
  int64_t count;
  LineSort line;
  int64_t room;
  int64_t worker_words;
};

size_t SortScratchSize(const KernelArgs& args) {
  const Sorting sorting(args);
  return sorting.worker_words * sizeof(uint64_t) *
         std::min<int64_t>(sorting.count, args.threads.count());
}

void CopyLine(void* from, int64_t from_step, void* to, int64_t to_step, int64_t count, int size) {
  CopyBox({static_cast<char*>(from), &from_step}, {static_cast<char*>(to), &to_step}, {&count, 1},
          size);
}

absl::Status RunSort(const KernelArgs& args) {
  const Sorting sorting(args);
  const View& input = args.input(0);
  const LineSorter sort = FindLineSorter(input.dtype);
  const auto size = static_cast<int>(SizeOf(input.dtype));
  char* const values = args.def == kOp<"ArgSort"> ? nullptr : args.output().as<char>();
  int64_t* const indices = args.def == kOp<"Sort"> ? nullptr : args.outputs.back().as<int64_t>();
  const int64_t n = sorting.lines.length;
  const int64_t inner = sorting.lines.inner;
  const int64_t cost = n * (sorting.line.keeps_few() ? 4 : kSortCost);
  ShareItems(args.threads, sorting.count, cost, [&](int64_t begin, int64_t end, int worker) {
    LineSort line = sorting.line;
    line.words = static_cast<uint64_t*>(args.scratch) + worker * sorting.worker_words;
    line.spare = line.words + sorting.room;
    for (int64_t i = begin; i < end; ++i) {
      if (inner == 1) {
        line.x = input.as<char>() + i * n * size;
        if (values != nullptr) line.values = values + i * line.wanted * size;
        if (indices != nullptr) line.indices = indices + i * line.wanted;
        sort(line);
        continue;
      }
      uint64_t* const packed = line.spare + sorting.room;
      CopyLine(input.as<char>() + (i / inner * n * inner + i % inner) * size, inner, packed, 1, n,
               size);
      line.x = packed;
      if (values != nullptr) line.values = line.spare;
      if (indices != nullptr) line.indices = reinterpret_cast<int64_t*>(line.words);
      sort(line);
      const int64_t to = i / inner * line.wanted * inner + i % inner;
      if (values != nullptr) CopyLine(line.values, 1, values + to * size, inner, line.wanted, size);
      if (indices != nullptr) {
        CopyLine(line.indices, 1, indices + to, inner, line.wanted, sizeof(int64_t));
      }
    }
  });
  return absl::OkStatus();
}

// Several searches go in step and without branches, so that their loads overlap.
template <typename U>
void SearchGroup(const View& sorted, const U* values, int64_t count, bool right, int64_t* out) {
  constexpr int kGroup = 16;
  const Order<U> order(sorted.dtype);
  const U* const table = sorted.as<U>();
  const int64_t stride = sorted.strides[0];
  for (int64_t first = 0; first < count; first += kGroup) {
    const int64_t size = std::min<int64_t>(kGroup, count - first);
    U keys[kGroup];
    int64_t places[kGroup] = {};
    for (int64_t i = 0; i < size; ++i) keys[i] = order.Key(values[first + i]);
    // The answer is among `choices` places, from the present one on.
    for (int64_t choices = sorted.size + 1; choices > 1; choices -= choices / 2) {
      const int64_t half = choices / 2;
      for (int64_t i = 0; i < size; ++i) {
        const U key = order.Key(table[(places[i] + half - 1) * stride]);
        places[i] += half & -static_cast<int64_t>(right ? key <= keys[i] : key < keys[i]);
      }
    }
    std::copy_n(places, size, out + first);
  }
}

absl::Status RunSearchSorted(const KernelArgs& args) {
  const View& values = args.input(1);
  ShareItems(args.threads, values.size, kSortCost, [&](int64_t begin, int64_t end, int) {
    VisitWidth(values.dtype, [&]<typename U>() {
      begin += SearchInVectors(args.input(0), values.as<U>() + begin, end - begin,
                               args.attr(0).as_bool(), args.output().as<int64_t>() + begin);
      SearchGroup(args.input(0), values.as<U>() + begin, end - begin, args.attr(0).as_bool(),
                  args.output().as<int64_t>() + begin);
    });
  });
  return absl::OkStatus();
}

constexpr Kernel kSorting{
    .run = RunSort, .scratch_size = SortScratchSize, .contiguous_inputs = kAllInputs};

const DefineKernel kArgSort("ArgSort", kSorting);
const DefineKernel kSort("Sort", kSorting);
const DefineKernel kTopK("TopK", kSorting);
const DefineKernel kSearchSorted("SearchSorted",
                                 {.run = RunSearchSorted, .contiguous_inputs = 0b10});

}  // namespace
}  // namespace tapeline
