// Tril and Triu. A large matrix is taken in bands of rows, and little is read outside the triangle.

#include <algorithm>
#include <cstring>

#include "eager/axes/nest.h"
#include "eager/kernel.h"
#include "eager/kernels/copy.h"

namespace tapeline {
namespace {

constexpr int64_t kSmall = 1024;
constexpr int64_t kBandRows = 32;

class Triangle {
 public:
  explicit Triangle(const KernelArgs& args)
      : x_(args.input(0)),
        out_(args.output()),
        rows_(out_.dim(-2)),
        columns_(out_.dim(-1)),
        size_(static_cast<int64_t>(SizeOf(out_.dtype))),
        is_lower_(args.def == kOp<"Tril">),
        diagonal_(std::clamp(args.attr(0).as_int(), -rows_, columns_)) {}

  void Run(Threads threads) const {
    const int64_t matrices = out_.size / (rows_ * columns_), bands = DivideUp(rows_, kBandRows);
    if (out_.size <= kSmall) {
      Copy(x_, out_, threads);
      for (int64_t matrix = 0; matrix < matrices; ++matrix) Clear(matrix, 0, rows_);
      return;
    }
    const int64_t cost = std::min(rows_, kBandRows) * columns_;
    ShareItems(threads, matrices * bands, cost, [&](int64_t band, int64_t last, int) {
      for (; band < last; ++band) {
        const int64_t begin = band % bands * kBandRows, end = std::min(begin + kBandRows, rows_);
        CopyBand(band / bands, begin, end);
        Clear(band / bands, begin, end);
      }
    });
  }

 private:
  // The column at which a row's kept part ends or, in an upper triangle, starts.
  int64_t Cut(int64_t row) const {
    return std::clamp<int64_t>(row + diagonal_ + (is_lower_ ? 1 : 0), 0, columns_);
  }

  char* Place(int64_t matrix, int64_t row, int64_t column) const {
    return out_.as<char>() + ((matrix * rows_ + row) * columns_ + column) * size_;
  }

  void CopyBand(int64_t matrix, int64_t begin, int64_t end) const {
    const int64_t first = is_lower_ ? 0 : Cut(begin);
    const int64_t dims[] = {end - begin, (is_lower_ ? Cut(end - 1) : columns_) - first};
    if (dims[1] == 0) return;
    const int64_t* const steps = x_.strides + x_.rank - 2;
    int64_t offset = begin * steps[0] + first * steps[1];
    for (int64_t axis = x_.rank - 3, rest = matrix; rest > 0; rest /= x_.dims[axis--]) {
      offset += rest % x_.dims[axis] * x_.strides[axis];
    }
    const int64_t packed[] = {columns_, 1};
    Copy(MakeView(x_.as<char>() + offset * size_, x_.dtype, dims, steps),
         MakeView(Place(matrix, begin, first), x_.dtype, dims, packed), Threads(1));
  }

  void Clear(int64_t matrix, int64_t begin, int64_t end) const {
    for (int64_t row = begin; row < end; ++row) {
      const int64_t cut = Cut(row);
      std::memset(Place(matrix, row, is_lower_ ? cut : 0), 0,
                  (is_lower_ ? columns_ - cut : cut) * size_);
    }
  }

  const View& x_;
  const View& out_;
  int64_t rows_, columns_, size_;
  bool is_lower_;
  int64_t diagonal_;
};

absl::Status RunTriangle(const KernelArgs& args) {
  Triangle(args).Run(args.threads);
  return absl::OkStatus();
}

// For many small matrices or short rows, selecting by a mask is faster.
bool HasFewOrLongRows(const Op& op) {
  const Tensor& x = op.input(0);
  return x.size() <= kSmall || (x.dim(-1) >= 64 && x.dim(-2) * x.dim(-1) > kSmall);
}

constexpr Kernel kTriangle{.run = RunTriangle, .accepts = HasFewOrLongRows};

const DefineKernel kTril("Tril", kTriangle);
const DefineKernel kTriu("Triu", kTriangle);

}  // namespace
}  // namespace tapeline
