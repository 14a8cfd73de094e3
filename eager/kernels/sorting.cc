// ArgSort, Sort, TopK and SearchSorted. They work on keys, which are unsigned integers.

#include <algorithm>
#include <limits>
#include <utility>

#include "eager/axes/nest.h"
#include "eager/axes/order.h"
#include "eager/axes/ranks.h"
#include "eager/kernel.h"

namespace tapeline {
namespace {

// The cost of sorting an element, against that of adding it.
constexpr int64_t kSortCost = 64;

template <typename Word>
struct Entry {
  bool operator<(const Entry& other) const {
    return key < other.key || (key == other.key && index < other.index);
  }
  Word key;
  Word index;
};

// Each element goes to its rank, after any equal ones that came before it.
template <typename Word, typename Source>
void SortByRank(Source entry, int64_t n, Entry<Word>* sorted) {
  Word keys[kMostRanked];
  Word ranks[kMostRanked];
  uint8_t ties[kMostRanked] = {};
  for (int64_t i = 0; i < n; ++i) keys[i] = entry(i).key;
  CountLesser(keys, n, ranks);
  for (int64_t i = 0; i < n; ++i)
    sorted[ranks[i] + ties[ranks[i]]++] = {keys[i], static_cast<Word>(i)};
}

// A pass for each byte of the keys, from the lowest, in which they differ. Gives whichever
// buffer holds the result.
template <typename Word>
Entry<Word>* SortByRadix(Entry<Word>* from, Entry<Word>* to, int64_t n, Threads threads) {
  constexpr int64_t kMostParts = 16;
  const int64_t parts =
      std::min({kMostParts, int64_t{threads.count()}, DivideUp(n, kTaskElements)});
  const int64_t part_size = DivideUp(n, parts);
  Word places[kMostParts][256];
  const auto for_each_part = [&](auto body) {
    if (parts == 1) return body(0, n, places[0]);
    threads.ParallelFor(parts, [&](int64_t part, int) {
      body(part * part_size, std::min(n, (part + 1) * part_size), places[part]);
    });
  };

  Word differences = 0;
  for (int64_t i = 0; i < n; ++i) differences |= from[i].key ^ from[0].key;
  for (size_t shift = 0; shift < 8 * sizeof(Word); shift += 8) {
    if ((differences >> shift & 255) == 0) continue;
    for_each_part([=](int64_t begin, int64_t end, Word* counts) {
      std::fill_n(counts, 256, 0);
      for (int64_t i = begin; i < end; ++i) ++counts[from[i].key >> shift & 255];
    });
    Word place = 0;
    for (int digit = 0; digit < 256; ++digit) {
      for (int64_t part = 0; part < parts; ++part)
        place += std::exchange(places[part][digit], place);
    }
    for_each_part([=](int64_t begin, int64_t end, Word* next) {
      for (int64_t i = begin; i < end; ++i) {
        const Entry<Word> entry = from[i];
        to[next[entry.key >> shift & 255]++] = entry;
      }
    });
    std::swap(from, to);
  }
  return from;
}

// The lines of the input, and how many of each one's first entries are wanted.
struct Sorting {
  explicit Sorting(const KernelArgs& args)
      : is_top_k(args.def == kOp<"TopK">),
        lines(args.input(0), args.attr(is_top_k ? 1 : 0).as_int()),
        count(lines.outer * lines.inner),
        wanted(is_top_k ? args.attr(0).as_int() : lines.length),
        uses_heap(wanted <= lines.length / 64),
        is_wide(SizeOf(args.input(0).dtype) == 8 ||
                lines.length > std::numeric_limits<uint32_t>::max()),
        worker_bytes(DivideUp((uses_heap ? wanted : 2 * lines.length) * (is_wide ? 16 : 8), 64) *
                     64) {}

  bool is_top_k;
  Lines lines;
  int64_t count;
  int64_t wanted;
  bool uses_heap;
  bool is_wide;
  int64_t worker_bytes;
};

template <typename Word, typename U>
const Entry<Word>* SortLine(const Sorting& sorting, const U* x, Order<U> order,
                            Entry<Word>* entries, Threads threads) {
  const int64_t n = sorting.lines.length;
  const int64_t stride = sorting.lines.inner;
  const auto entry = [=](int64_t i) {
    return Entry<Word>{order.Key(x[i * stride]), static_cast<Word>(i)};
  };
  if (!sorting.uses_heap && n <= LongestRanked()) {
    SortByRank(entry, n, entries);
    return entries;
  }
  const int64_t kept = sorting.uses_heap ? sorting.wanted : n;
  for (int64_t i = 0; i < kept; ++i) entries[i] = entry(i);
  if (!sorting.uses_heap) return SortByRadix(entries, entries + n, n, threads);
  std::make_heap(entries, entries + kept);
  for (int64_t i = kept; i < n; ++i) {
    if (entry(i).key >= entries[0].key) continue;
    std::pop_heap(entries, entries + kept);
    entries[kept - 1] = entry(i);
    std::push_heap(entries, entries + kept);
  }
  std::sort_heap(entries, entries + kept);
  return entries;
}

template <typename Word, typename U>
void SortLines(const KernelArgs& args, const Sorting& sorting) {
  const View& input = args.input(0);
  const bool descending = sorting.is_top_k || args.attr(1).as_bool();
  const Order<U> order = descending ? Order<U>(input.dtype).Reversed(true) : Order<U>(input.dtype);
  U* const values = args.def == kOp<"ArgSort"> ? nullptr : args.output().as<U>();
  int64_t* const indices = args.def == kOp<"Sort"> ? nullptr : args.outputs.back().as<int64_t>();
  const int64_t n = sorting.lines.length;
  const int64_t inner = sorting.lines.inner;
  const Threads within_line = sorting.count == 1 ? args.threads : Threads(1);
  const int64_t cost = n * (sorting.uses_heap ? 4 : kSortCost);
  ShareItems(args.threads, sorting.count, cost, [&](int64_t begin, int64_t end, int worker) {
    void* const buffer = static_cast<char*>(args.scratch) + worker * sorting.worker_bytes;
    for (int64_t line = begin; line < end; ++line) {
      const U* const x = input.as<U>() + line / inner * n * inner + line % inner;
      const Entry<Word>* const sorted =
          SortLine(sorting, x, order, static_cast<Entry<Word>*>(buffer), within_line);
      const int64_t to = line / inner * sorting.wanted * inner + line % inner;
      ShareItems(within_line, sorting.wanted, 2, [&](int64_t first, int64_t last, int) {
        for (int64_t i = first; i < last; ++i) {
          if (values != nullptr) values[to + i * inner] = x[sorted[i].index * inner];
          if (indices != nullptr) indices[to + i * inner] = static_cast<int64_t>(sorted[i].index);
        }
      });
    }
  });
}

size_t SortScratchSize(const KernelArgs& args) {
  const Sorting sorting(args);
  return sorting.worker_bytes * std::min<int64_t>(sorting.count, args.threads.count());
}

absl::Status RunSort(const KernelArgs& args) {
  const Sorting sorting(args);
  VisitWidth(args.input(0).dtype, [&]<typename U>() {
    if constexpr (sizeof(U) < 8) {
      if (!sorting.is_wide) return SortLines<uint32_t, U>(args, sorting);
    }
    SortLines<uint64_t, U>(args, sorting);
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
