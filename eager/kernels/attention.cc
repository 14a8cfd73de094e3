// Fused attention, forward and backward. A task takes a few vectors' worth of queries and holds
// their scores transposed, so memory grows with the number of keys and not with its square, and the
// keys and values are read where they are, in any layout.

#include <algorithm>
#include <limits>

#include "eager/kernels/attention_softmax.h"
#include "eager/kernels/matrices.h"
#include "ops/matrices.h"

namespace tapeline {
namespace {

// Some consecutive queries of one head.
struct Queries {
  int64_t head, first, count;
  int64_t lanes;  // The count, rounded up to whole vectors. What the spare ones give is dropped.
  int64_t keys;   // How many they can see.
};

// What the two passes share: the sizes, and the way from queries to their weights.
template <typename T>
class AttentionPass {
 protected:
  AttentionPass(const KernelArgs& args, size_t mask_index, int64_t least_width)
      : args_(args),
        mask_(args.inputs.size() > mask_index ? &args.input(mask_index) : nullptr),
        batch_(args.output().shape().first(args.output().rank - 2)),
        heads_(NumElements(batch_)),
        queries_(args.input(0).dim(-2)),
        keys_(args.input(1).dim(-2)),
        features_(args.input(0).dim(-1)),
        value_features_(args.input(2).dim(-1)),
        width_(std::min(std::max(gemm_.panel_width(), least_width), WholeVectors(queries_))),
        blocks_((queries_ + width_ - 1) / width_),
        causal_(args.attr(0).as_bool()),
        scale_(static_cast<T>(AttentionScale(args.attr(1), features_))),
        factors_(AddStrip(1)),
        panel_(AddStrip(std::max(features_, value_features_))),
        weights_(AddStrip(keys_)) {}

  using Array = ScratchLayout::Array<T>;

  int64_t WholeVectors(int64_t count) const { return (count + gemm_.lanes() - 1) & -gemm_.lanes(); }

  Array AddStrip(int64_t rows) { return per_worker_.Add<T>(rows, width_); }

  // How many tasks of `blocks` blocks each are worth a thread's while.
  int64_t Grain(int64_t blocks) const {
    const double work =
        static_cast<double>(blocks * width_) * keys_ * (features_ + value_features_);
    return static_cast<int64_t>((256 << 10) / work) + 1;
  }

  Queries QueriesOf(int64_t head, int64_t block) const {
    const int64_t first = block * width_, count = std::min(width_, queries_ - first);
    return {head, first, count, WholeVectors(count),
            causal_ ? std::min(keys_, first + count) : keys_};
  }

  Strided<const T> Operand(size_t index, int64_t head) const {
    return MatrixAt<T>(args_.input(index), batch_, head);
  }

  // Leaves the queries' rows of an input in `panel_`, as its columns.
  Strided<T> LoadPanel(const Queries& queries, size_t index, void* memory) const {
    const Strided<T> panel = {panel_.In(memory), width_};
    const int64_t features = args_.input(index).dim(-1);
    if (queries.count < queries.lanes) std::fill_n(panel.data, features * width_, T{0});
    gemm_.Copy(Operand(index, queries.head).From(queries.first, 0).Transposed(), panel, features,
               queries.count);
    return panel;
  }

  // Leaves the weights, not yet divided by their sums, in `weights_`, and those sums' inverses in
  // `factors_`.
  Strip<T> Weigh(const Queries& queries, void* memory) const {
    const Strided<T> panel = LoadPanel(queries, 0, memory), scores = {weights_.In(memory), width_};
    T* const factors = factors_.In(memory);
    std::fill_n(factors, queries.lanes, scale_);
    strips_.scale({panel.data, features_, queries.lanes, width_}, factors);

    if (mask_ != nullptr) LoadMask(queries, scores);
    gemm_.Multiply(Operand(1, queries.head), panel, scores, queries.keys, features_, queries.lanes,
                   mask_ != nullptr);
    for (int64_t key = queries.first + 1; causal_ && key < queries.keys; ++key) {
      std::fill_n(&scores(key, 0), key - queries.first, kMasked);
    }
    const Strip<T> weights = {scores.data, queries.keys, queries.lanes, width_};
    strips_.exponentiate(weights, factors);
    return weights;
  }

  // Stores weightsᵀ times input `index` in the queries' rows of the first output.
  void Mix(const Queries& queries, Strided<T> weights, size_t index, const T* factors,
           void* memory) const {
    const int64_t features = args_.output().dim(-1);
    const Strided<T> panel = {panel_.In(memory), width_};
    gemm_.Multiply(Operand(index, queries.head).Transposed(), weights, panel, features,
                   queries.keys, queries.lanes, false);
    if (factors != nullptr) strips_.scale({panel.data, features, queries.lanes, width_}, factors);
    T* const rows = args_.output().as<T>() + (queries.head * queries_ + queries.first) * features;
    gemm_.Copy(panel.Transposed(), {rows, features}, queries.count, features);
  }

  const KernelArgs& args_;
  SerialGemm<T> gemm_;
  const StripKernels<T>& strips_ = GetStripKernels<T>();
  ScratchLayout per_worker_;
  const View* mask_;
  DimSpan batch_;
  int64_t heads_, queries_, keys_, features_, value_features_;
  int64_t width_, blocks_;
  bool causal_;
  T scale_;
  Array factors_, panel_, weights_;

 private:
  static constexpr T kMasked = -std::numeric_limits<T>::infinity();

  void LoadMask(const Queries& queries, Strided<T> scores) const {
    if (queries.count < queries.lanes) std::fill_n(scores.data, queries.keys * width_, T{0});
    if (mask_->dtype != DType::kBool) {
      const Strided<const T> mask = MatrixAt<T>(*mask_, batch_, queries.head);
      return gemm_.Copy(mask.From(queries.first, 0).Transposed(), scores, queries.keys,
                        queries.count);
    }
    constexpr T kBias[] = {kMasked, 0};
    const auto mask = MatrixAt<bool>(*mask_, batch_, queries.head).From(queries.first, 0);
    for (int64_t key = 0; key < queries.keys; ++key) {
      if (mask.row_stride == 0) {
        std::fill_n(&scores(key, 0), queries.count, kBias[mask(0, key)]);
        continue;
      }
      for (int64_t i = 0; i < queries.count; ++i) scores(key, i) = kBias[mask(i, key)];
    }
  }
};

template <typename T>
class AttentionForward : AttentionPass<T> {
 public:
  explicit AttentionForward(const KernelArgs& args)
      : AttentionPass<T>(args, 3, 1),
        workers_(layout_.Add<char>(this->per_worker_.bytes(), args.threads.count())) {}

  size_t scratch_bytes() const { return layout_.bytes(); }

  void Run() const {
    const auto attend = [&](int64_t begin, int64_t end, int worker) {
      void* const memory = workers_.In(this->args_.scratch) + worker * this->per_worker_.bytes();
      for (int64_t task = begin; task < end; ++task) {
        const Queries queries = this->QueriesOf(task / this->blocks_, task % this->blocks_);
        const Strip<T> weights = this->Weigh(queries, memory);
        this->Mix(queries, {weights.data, weights.stride}, 2, this->factors_.In(memory), memory);
      }
    };
    this->args_.threads.ParallelRanges(this->heads_ * this->blocks_, this->Grain(1), attend);
  }

 private:
  ScratchLayout layout_;
  ScratchLayout::Array<char> workers_;
};

// Every query adds to the gradients of its head's keys and values. A task therefore takes a whole
// head, unless heads are few: then each of several parts of a head keeps sums of its own.
template <typename T>
class AttentionBackward : AttentionPass<T> {
 public:
  explicit AttentionBackward(const KernelArgs& args)
      : AttentionPass<T>(args, 4, kLeastQueries),
        parts_(std::clamp<int64_t>(8 / this->heads_, 1, (this->blocks_ + 1) / 2)),
        gradient_(this->AddStrip(this->keys_)),
        rows_(this->AddStrip(std::max(this->features_, this->value_features_))),
        workers_(layout_.Add<char>(this->per_worker_.bytes(), args.threads.count())),
        partial_{layout_.Add<T>(args.output(1).size, parts_ - 1),
                 layout_.Add<T>(args.output(2).size, parts_ - 1)} {}

  size_t scratch_bytes() const { return layout_.bytes(); }

  void Run() const {
    const KernelArgs& args = this->args_;
    const auto run_parts = [&](int64_t begin, int64_t end, int worker) {
      void* const memory = workers_.In(args.scratch) + worker * this->per_worker_.bytes();
      for (int64_t task = begin; task < end; ++task) RunPart(task / parts_, task % parts_, memory);
    };
    args.threads.ParallelRanges(this->heads_ * parts_, this->Grain(2 * this->blocks_ / parts_),
                                run_parts);
    for (const size_t output : {1, 2}) {
      AddParts(args.output(output).as<T>(), partial_[output - 1].In(args.scratch), parts_ - 1,
               args.output(output).size, args.threads);
    }
  }

 private:
  // The queries of a block are the depth of two products, whose tiles must be worth storing.
  static constexpr int64_t kLeastQueries = 32;

  // Where a part adds up the gradient of its head's keys (output 1) or values (output 2).
  Strided<T> Sums(size_t output, int64_t head, int64_t part) const {
    const View& view = this->args_.output(output);
    T* const all = part == 0
                       ? view.as<T>()
                       : partial_[output - 1].In(this->args_.scratch) + (part - 1) * view.size;
    return {all + head * this->keys_ * view.dim(-1), view.dim(-1)};
  }

  void RunPart(int64_t head, int64_t part, void* memory) const {
    const Strided<T> dk = Sums(1, head, part), dv = Sums(2, head, part);
    std::fill_n(dk.data, this->keys_ * dk.row_stride, T{0});
    std::fill_n(dv.data, this->keys_ * dv.row_stride, T{0});
    const Strided<T> gradient = {gradient_.In(memory), this->width_};
    // Parts take turns, which keeps them even under a causal mask.
    for (int64_t block = part; block < this->blocks_; block += parts_) {
      const Queries queries = this->QueriesOf(head, block);
      const Strip<T> weights = this->Weigh(queries, memory);
      const Strided<const T> dy = this->Operand(3, head).From(queries.first, 0);
      this->gemm_.Multiply(this->Operand(2, head), this->LoadPanel(queries, 3, memory), gradient,
                           queries.keys, this->value_features_, queries.lanes, false);
      this->strips_.backpropagate(weights, this->factors_.In(memory), gradient.data, this->scale_);

      AddProduct(queries, {weights.data, weights.stride}, dy, dv, memory);
      AddProduct(queries, gradient, this->Operand(0, head).From(queries.first, 0), dk, memory);
      this->Mix(queries, gradient, 1, nullptr, memory);
    }
  }

  // Adds a strip, times a row for each of its queries, to `sums`.
  void AddProduct(const Queries& queries, Strided<T> strip, Strided<const T> rows, Strided<T> sums,
                  void* memory) const {
    const int64_t features = sums.row_stride;
    const Strided<T> dense = {rows_.In(memory), features};
    this->gemm_.Copy(rows, dense, queries.count, features);
    this->gemm_.Multiply(strip, dense, sums, queries.keys, queries.count, features, true);
  }

  int64_t parts_;
  ScratchLayout::Array<T> gradient_, rows_;
  ScratchLayout layout_;
  ScratchLayout::Array<char> workers_;
  ScratchLayout::Array<T> partial_[2];
};

// One or two queries would leave most lanes idle, and their scores are small anyway.
bool IsWorthFusing(const Op& op) {
  return op.input(0).dim(-2) > 2 && std::all_of(op.inputs.begin(), op.inputs.end(),
                                                [](const Tensor* x) { return x->size() > 0; });
}

template <template <typename> class Pass>
constexpr Kernel FusedKernel() {
  Kernel kernel = FloatKernel<Pass>();
  kernel.accepts = IsWorthFusing;
  return kernel;
}

const DefineKernel kAttention("Attention", FusedKernel<AttentionForward>());
const DefineKernel kAttentionGrad("AttentionGrad", FusedKernel<AttentionBackward>());

}  // namespace
}  // namespace tapeline
