// Index and the scatters. All the indices are checked, and turned into offsets, before any element
// is moved, so a failure leaves a tensor that is updated in place as it was.

#include <algorithm>
#include <cstring>
#include <limits>

#include "eager/axes/nest.h"
#include "eager/axes/offsets.h"
#include "eager/elementwise/box.h"
#include "eager/kernel.h"
#include "eager/kernels/copy.h"
#include "eager/prefetch.h"
#include "ops/axes.h"

namespace tapeline {
namespace {

// Elements move between the tensor that is indexed, and the selection: Index's result, or updates.
enum Side { kTable, kSelection };
enum Action { kRead, kWrite, kAdd };

struct Loop {
  int64_t count = 1;
  Nest<2>::Offsets steps = {};
};

// Three nested loops. In the table, the middle one follows the offsets.
struct Move {
  char* table;
  char* selection;
  Loop rows;
  Loop batch;
  Loop slice;
  const int64_t* offsets;
  ElementwiseLoop add;  // Of the op Add.
  bool table_is_cold;
  // Slices whose offsets are outside this range belong to another thread.
  int64_t low = std::numeric_limits<int64_t>::min();
  int64_t high = std::numeric_limits<int64_t>::max();
};

template <Action kAction, typename T>
void MoveElement(T& table, T& selection) {
  if constexpr (kAction == kRead) selection = table;
  if constexpr (kAction == kWrite) table = selection;
  if constexpr (kAction == kAdd) table += selection;
}

// In the processor's widest vectors.
template <Action kAction, typename T>
void MoveLongSlice(T* table, T* selection, int64_t count, [[maybe_unused]] ElementwiseLoop add) {
  const int64_t bytes = count * static_cast<int64_t>(sizeof(T));
  if constexpr (kAction == kRead) CopyRow(table, selection, bytes);
  if constexpr (kAction == kWrite) CopyRow(selection, table, bytes);
  if constexpr (kAction == kAdd) {
    const void* const terms[] = {table, selection};
    add(table, terms, 0, count);
  }
}

template <Action kAction, typename T>
void MoveSlice(T* __restrict table, T* __restrict selection, Loop slice, ElementwiseLoop add) {
  if (slice.count >= 8 && slice.steps[kTable] == 1 && slice.steps[kSelection] == 1) {
    if (slice.count >= 128) return MoveLongSlice<kAction>(table, selection, slice.count, add);
    if constexpr (kAction == kRead) std::memcpy(selection, table, slice.count * sizeof(T));
    if constexpr (kAction == kWrite) std::memcpy(table, selection, slice.count * sizeof(T));
    if constexpr (kAction == kAdd) {
      for (int64_t i = 0; i < slice.count; ++i) table[i] += selection[i];
    }
    return;
  }
  for (int64_t i = 0; i < slice.count; ++i) {
    MoveElement<kAction>(table[i * slice.steps[kTable]], selection[i * slice.steps[kSelection]]);
  }
}

template <Action kAction, typename T>
void RunMove(const Move& shared) {
  const Move move = shared;  // a copy that stores cannot alias
  const int64_t step = move.batch.steps[kSelection];
  // The processor cannot foresee where a slice starts, so the start is fetched a few slices ahead.
  const int64_t bytes = move.slice.count * static_cast<int64_t>(sizeof(T));
  const int64_t fetched =
      move.table_is_cold && move.slice.steps[kTable] == 1 ? std::min<int64_t>(bytes, 512) : 0;
  const int64_t ahead = std::clamp<int64_t>(4096 / bytes, 1, 16);
  for (int64_t row = 0; row < move.rows.count; ++row) {
    T* const table = reinterpret_cast<T*>(move.table) + row * move.rows.steps[kTable];
    T* const selection = reinterpret_cast<T*>(move.selection) + row * move.rows.steps[kSelection];
    if (move.slice.count == 1 && move.low == Move{}.low && move.high == Move{}.high) {
      for (int64_t i = 0; i < move.batch.count; ++i) {
        MoveElement<kAction>(table[move.offsets[i]], selection[i * step]);
      }
      continue;
    }
    const auto is_mine = [&](int64_t offset) { return offset >= move.low && offset < move.high; };
    for (int64_t i = 0; i < move.batch.count; ++i) {
      if (fetched > 0 && i + ahead < move.batch.count && is_mine(move.offsets[i + ahead])) {
        Prefetch<Cache::kSecond>(table + move.offsets[i + ahead], fetched);
      }
      const int64_t offset = move.offsets[i];
      if (!is_mine(offset)) continue;
      MoveSlice<kAction>(table + offset, selection + i * step, move.slice, move.add);
    }
  }
}

// The indices' broadcast shape.
Dims BatchShape(absl::Span<const View> indices) {
  Dims dims;
  for (const View& index : indices) {
    if (index.rank > std::ssize(dims)) dims.insert(dims.begin(), index.rank - dims.size(), 1);
    for (int i = 1; i <= index.rank; ++i) {
      if (index.dim(-i) != 1) dims[dims.size() - i] = index.dim(-i);
    }
  }
  return dims;
}

template <size_t kFirstIndex>
size_t OffsetBytes(const KernelArgs& args) {
  return NumElements(BatchShape(args.inputs.subspan(kFirstIndex))) * sizeof(int64_t);
}

class Mover {
 public:
  Mover(const KernelArgs& args, const View& table, const View& selection, size_t first_index)
      : args_(args),
        table_(table),
        selection_(selection),
        indices_(args.inputs.subspan(first_index)),
        shape_(BatchShape(indices_)),
        axis_(FromFront(args.attr(0).as_int(), table.rank)) {
    const int batch_rank = static_cast<int>(shape_.size());
    const int end = axis_ + static_cast<int>(indices_.size());
    const int rank = table.rank - end + axis_ + batch_rank;
    const auto loop = [&](int axis) {
      const int own = axis < axis_ ? axis : axis - table.rank + rank;
      return Loop{table.dims[axis], {table.strides[axis], BroadcastStride(selection, rank, own)}};
    };
    // The slice is as many of the last axes as make one run.
    int last = table.rank;
    for (; last > end; --last) {
      const Loop next = loop(last - 1);
      if (slice_.count == 1) slice_.steps = next.steps;
      const auto fits = [&](Side side) {
        return next.steps[side] == slice_.steps[side] * slice_.count;
      };
      if (next.count != 1 && !(fits(kTable) && fits(kSelection))) break;
      slice_.count *= next.count;
    }
    for (int axis = 0; axis < last; ++axis) {
      if (axis < axis_ || axis >= end) rows_.Add(loop(axis).count, loop(axis).steps);
    }
    for (int i = 0; i < batch_rank; ++i) {
      batch_.Add(shape_[i], {BroadcastStride(selection, rank, axis_ + i)});
    }
  }

  absl::Status CheckIndices() const {
    return ComputeOffsets(indices_, shape_, table_.dims + axis_, table_.strides + axis_,
                          static_cast<int64_t*>(args_.scratch), args_.threads);
  }

  // Threads share the rows, and then parts of each. Readers split the batch. Writers split the
  // table, so that updates of one element keep their order.
  void Run(void (*run)(const Move&), bool writes) const {
    const int64_t tile = std::min(slice_.count, kTaskElements);
    const int64_t row_cost = batch_.size() * (tile + 4);
    if (row_cost == 0) return;
    int64_t parts = writes ? 1 : std::min(batch_.size(), DivideUp(row_cost, kTaskElements));
    if (writes && tile >= 16 && rows_.size() == 1 && row_cost >= 2 * kTaskElements) {
      parts = args_.threads.count();
    }
    const int64_t tiles = DivideUp(slice_.count, tile);
    const int64_t rows = rows_.size();
    const ElementwiseLoop add = FindKernel(*kOp<"Add">)->loops[Index(table_.dtype)];
    ShareItems(args_.threads, tiles * parts * rows, row_cost / parts,
               [&](int64_t begin, int64_t end, int) {
                 for (int64_t group = begin / rows; group * rows < end; ++group) {
                   const int64_t part = group % parts;
                   const int64_t first = group / parts * tile;
                   Move move{.slice = {std::min(tile, slice_.count - first), slice_.steps},
                             .add = add,
                             .table_is_cold = IsCold(table_.size * SizeOf(table_.dtype))};
                   int64_t from = 0;
                   int64_t to = batch_.size();
                   if (parts > 1 && writes) {
                     move.low = DivideUp(table_.size, parts) * part;
                     move.high = move.low + DivideUp(table_.size, parts);
                   } else if (parts > 1) {
                     from = DivideUp(to, parts) * part;
                     to = std::min(to, from + DivideUp(to, parts));
                   }
                   RunPart(run, move, first,
                           {std::max<int64_t>(begin - group * rows, 0),
                            std::min(end - group * rows, rows)},
                           {from, to});
                 }
               });
  }

 private:
  struct Range {
    int64_t begin;
    int64_t end;
  };

  // Moves a part of each slice, which starts at `first`.
  void RunPart(void (*run)(const Move&), Move& move, int64_t first, Range rows, Range batch) const {
    const auto size = static_cast<int64_t>(SizeOf(table_.dtype));
    rows_.ForEachRun(rows.begin, rows.end, [&](int64_t, const auto& row, int64_t row_count) {
      move.rows = {row_count, {rows_.step(kTable), rows_.step(kSelection)}};
      move.table = table_.as<char>() + (row[kTable] + first * slice_.steps[kTable]) * size;
      const int64_t start = row[kSelection] + first * slice_.steps[kSelection];
      batch_.ForEachRun(batch.begin, batch.end,
                        [&](int64_t position, const auto& at, int64_t count) {
                          move.batch = {count, {0, batch_.step(0)}};
                          move.selection = selection_.as<char>() + (start + at[0]) * size;
                          move.offsets = static_cast<const int64_t*>(args_.scratch) + position;
                          run(move);
                        });
    });
  }

  const KernelArgs& args_;
  const View& table_;
  const View& selection_;
  absl::Span<const View> indices_;
  Dims shape_;
  int axis_;
  Nest<2> rows_;
  Nest<1> batch_;
  Loop slice_;
};

// Gives how many elements it moved before an index that is negative or out of range. The accesses
// are scalar, because gather instructions are no faster.
template <Action kAction, typename T>
int64_t MovePlain(T* table, uint64_t dim, int64_t step, const int64_t* indices, T* selection,
                  int64_t count) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) {
    const auto index = static_cast<uint64_t>(indices[i]);
    if (index >= dim) return i;
    MoveElement<kAction>(table[indices[i] * step], selection[i]);
  }
  return count;
}

// Takes single elements along an axis, with int64 indices and operands that are contiguous, or one
// vector. If the indices are shared, the axis is the last, and every row has the same ones.
template <typename U>
absl::Status TakeElements(const KernelArgs& args, bool shares_indices) {
  const Lines lines(args.input(0), args.attr(0).as_int());
  const int64_t block = args.output().size / lines.outer;
  const int64_t step = args.input(0).contiguous ? lines.inner : args.input(0).stride(0);
  const auto take = [dim = lines.length, inner = lines.inner, step, block,
                     shared = shares_indices ? block : 0, x = args.input(0).as<U>(),
                     indices = args.input(1).as<int64_t>(),
                     out = args.output().as<U>()](int64_t at, int64_t end) {
    int64_t column = at % inner;
    for (int64_t outer = at / block; at < end; ++outer) {
      U* const table = x + outer * dim * inner;
      const int64_t* next = indices + (at - outer * shared);
      const int64_t stop = std::min(end, (outer + 1) * block);
      if (inner == 1 && block >= 8) {
        const int64_t taken = MovePlain<kRead>(table, dim, step, next, out + at, stop - at);
        at += taken;
        next += taken;
      }
      for (; at < stop; ++at, ++next) {
        const uint64_t index = Resolved(*next, dim);
        if (index >= static_cast<uint64_t>(dim)) return IndexError(*next, dim);
        out[at] = table[static_cast<int64_t>(index) * step + column];
        if (inner > 1 && ++column == inner) column = 0;
      }
    }
    return absl::OkStatus();
  };
  return ShareChecked(args.threads, args.output().size, 4, take);
}

absl::Status Take(const KernelArgs& args, bool shares_indices) {
  return VisitWidth(args.output().dtype,
                    [&]<typename U>() { return TakeElements<U>(args, shares_indices); });
}

// Whether an Index needs no offsets.
bool TakesElements(const KernelArgs& args) {
  const View& x = args.input(0);
  return args.inputs.size() == 2 && (x.contiguous || x.rank == 1) && args.input(1).contiguous &&
         args.input(1).dtype == DType::kInt64 &&
         FromFront(args.attr(0).as_int(), x.rank) == x.rank - 1;
}

size_t IndexScratchSize(const KernelArgs& args) {
  return TakesElements(args) ? 0 : OffsetBytes<1>(args);
}

absl::Status RunIndex(const KernelArgs& args) {
  if (TakesElements(args)) return Take(args, true);
  const View& x = args.input(0);
  const Mover mover(args, x, args.output(), 1);
  TL_RETURN_IF_ERROR(mover.CheckIndices());
  mover.Run(VisitWidth(x.dtype, []<typename U>() { return &RunMove<kRead, U>; }), false);
  return absl::OkStatus();
}

absl::Status RunScatter(const KernelArgs& args) {
  const View& out = args.output();
  const Mover mover(args, out, args.input(1), 2);
  TL_RETURN_IF_ERROR(mover.CheckIndices());
  Copy(args.input(0), out, args.threads);
  mover.Run(args.def == kOp<"ScatterAdd">
                ? VisitArithmetic(out.dtype, []<typename T>() { return &RunMove<kAdd, T>; })
                : VisitWidth(out.dtype, []<typename U>() { return &RunMove<kWrite, U>; }),
            true);
  return absl::OkStatus();
}

// With int64 indices and no broadcasting, there is no need to find offsets first.
bool HasPlainIndices(const Op& op) {
  const int64_t axis = op.attr(0).as_int();
  return op.input(1).dtype() == DType::kInt64 &&
         WithDim(op.input(0), axis, 0) == WithDim(op.input(1), axis, 0);
}

absl::Status RunTakeAlongAxis(const KernelArgs& args) { return Take(args, false); }

template <typename T>
absl::Status AddAlongAxis(const KernelArgs& args) {
  const Lines lines(args.input(0), args.attr(0).as_int());
  const int64_t block = lines.length * lines.inner;
  const auto add = [dim = args.attr(1).as_int(), inner = lines.inner, block,
                    g = args.input(0).as<T>(), indices = args.input(1).as<int64_t>(),
                    out = args.output().as<T>()](int64_t outer, int64_t end) {
    for (; outer < end; ++outer) {
      T* const table = out + outer * dim * inner;
      std::fill_n(table, dim * inner, 0);
      int64_t at = outer * block;
      if (inner == 1) at += MovePlain<kAdd>(table, dim, 1, indices + at, g + at, block);
      for (int64_t column = 0; at < (outer + 1) * block; ++at) {
        const uint64_t index = Resolved(indices[at], dim);
        if (index >= static_cast<uint64_t>(dim)) return IndexError(indices[at], dim);
        table[index * inner + column] += g[at];
        if (inner > 1 && ++column == inner) column = 0;
      }
    }
    return absl::OkStatus();
  };
  return ShareChecked(args.threads, lines.outer, 4 * block + args.output().size / lines.outer, add);
}

absl::Status RunTakeAlongAxisGrad(const KernelArgs& args) {
  return VisitFloat(args.output().dtype, [&]<typename T>() { return AddAlongAxis<T>(args); });
}

bool HasWideIndices(const Op& op) { return op.input(1).dtype() == DType::kInt64; }

absl::Status RunResolveIndex(const KernelArgs& args) {
  return ResolveIndices(args.input(0), args.attr(0).as_int(), args.output().as<int64_t>(),
                        args.threads);
}

absl::Status RunOneHot(const KernelArgs& args) {
  const View& out = args.output();
  const int64_t depth = args.attr(0).as_int();
  auto* const places = static_cast<int64_t*>(args.scratch);
  TL_RETURN_IF_ERROR(ResolveIndices(args.input(0), depth, places, args.threads));
  VisitWidth(out.dtype, [&]<typename U>() {
    U one = 0;
    StoreDouble(1, out.dtype, &one);
    ShareItems(args.threads, out.size / depth, depth, [&](int64_t begin, int64_t end, int) {
      std::fill(out.as<U>() + begin * depth, out.as<U>() + end * depth, 0);
      for (int64_t row = begin; row < end; ++row) out.as<U>()[row * depth + places[row]] = one;
    });
  });
  return absl::OkStatus();
}

// An empty result would not be run, and its indices must still be checked.
bool HasDepth(const Op& op) { return op.attr(0).as_int() > 0; }

const DefineKernel kOneHot("OneHot",
                           {.run = RunOneHot, .scratch_size = OffsetBytes<0>, .accepts = HasDepth});
const DefineKernel kIndex("Index", {.run = RunIndex, .scratch_size = IndexScratchSize});
const DefineKernel kGather("Gather", {.run = RunIndex, .scratch_size = IndexScratchSize});
const DefineKernel kScatterAdd("ScatterAdd", {.run = RunScatter,
                                              .scratch_size = OffsetBytes<2>,
                                              .widens_halves = true,
                                              .may_overwrite = {0b01}});
const DefineKernel kScatterUpdate("ScatterUpdate", {.run = RunScatter,
                                                    .scratch_size = OffsetBytes<2>,
                                                    .may_overwrite = {0b01}});
const DefineKernel kTakeAlongAxis("TakeAlongAxis", {.run = RunTakeAlongAxis,
                                                    .accepts = HasPlainIndices,
                                                    .contiguous_inputs = kAllInputs});
const DefineKernel kTakeAlongAxisGrad("TakeAlongAxisGrad", {.run = RunTakeAlongAxisGrad,
                                                            .accepts = HasWideIndices,
                                                            .contiguous_inputs = kAllInputs,
                                                            .widens_halves = true});
const DefineKernel kResolveIndex("ResolveIndex", {.run = RunResolveIndex});

}  // namespace
}  // namespace tapeline
