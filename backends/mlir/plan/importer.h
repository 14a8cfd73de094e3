// The state of Import, shared by the files that each read one family of ops.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "backends/mlir/plan/import.h"
#include "backends/mlir/plan/view_layout.h"
#include "backends/table.h"

namespace tapeline::compiler {

class Importer {
 public:
  Importer(MlirBlock body, const Processor& processor, Results results);

  Imported& result() { return result_; }

 private:
  // Each of these gives false if the op is not of its kind, or is better left to the library.
  bool ImportConstant();
  bool ImportIota();
  bool ImportView();
  bool ImportMap();
  bool ImportReduction();
  bool ImportProduct();
  bool ImportSliceUpdate();
  bool ImportConcat();
  void ImportEager();
  void ImportResult(MlirValue value, Results results);

  // A product of which one side is a vector, as a sum along rows or columns.
  bool ImportThinProduct(MlirValue matrix, MlirValue vector, int64_t count, int64_t depth,
                         bool depth_is_inner);

  // Where Gelu has the same operand, leaves only a product to `node`, and has the slope computed
  // with Gelu, at little more cost.
  bool SplitGeluGrad(Node& node);

  // True at the positions of `shape` that lie in `window`, which must not be all of them.
  Operand Inside(const Shape& shape, const Window& window);

  Graph& graph() { return result_.graph; }
  const Operand& Read(MlirValue value) const { return operands_.at(value.ptr); }
  // The value of every element, or NaN if it is not a constant.
  double Number(MlirValue value) const;
  // How a loop reads `value`, given the map from the loop's positions to the value's. If it
  // would be slow, the loop reads a copy in the order of its own axes.
  Operand ReadThrough(MlirValue value, const Layout& layout, const AxisOrder& order = {});
  // Has the library copy a view. Later readers use the same copy.
  Operand Flatten(MlirValue view, const AxisOrder& order = {});
  AxisOrder OrderOf(MlirValue value) const;

  Operand Add(Node node, Origin origin = {});
  int Define(MlirValue value, Node node, MlirOperation op = {}, const AxisOrder& order = {});
  bool Alias(MlirValue same);

  const Processor& processor_;
  Imported result_;
  Table<const void*, Operand> operands_;
  Table<int, double> numbers_;
  std::unordered_map<const void*, AxisOrder> orders_;
  std::map<std::pair<const void*, AxisOrder>, int> copies_;
  std::map<Operand, int> gelus_;
  int last_eager_ = -1;

  // The op being read.
  MlirOperation op_{};
  std::vector<MlirValue> inputs_;
  std::vector<MlirValue> outputs_;
};

}  // namespace tapeline::compiler
