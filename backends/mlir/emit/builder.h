// Writes functions in MLIR's scf, arith, math, vector and llvm dialects. It goes through MLIR's C
// interface, whose headers compile in no time, and numbers values so that no pass has to.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "mlir-c/IR.h"

namespace tapeline::compiler {

using Value = MlirValue;
using Values = std::vector<Value>;

class Builder {
 public:
  explicit Builder(MlirModule module);

  // Defines `int32_t name(void* const* buffers, int64_t task)`. `body` gives an i1 that
  // is true for a failure.
  void Function(const std::string& name, const std::function<Value(Value, Value)>& body);

  MlirType Integer(int bits) const;
  MlirType Float(int bits) const;
  MlirType Pointer() const { return pointer_; }
  static MlirType Vector(int64_t lanes, MlirType element);
  static int64_t LanesOf(Value vector);
  static MlirType ElementOf(Value vector);
  // A vector with as many lanes as `vector`.
  static MlirType Like(Value vector, MlirType element) { return Vector(LanesOf(vector), element); }

  // An op without effects, or an equal one from earlier. `attributes` are in MLIR's syntax.
  Value Pure(std::string_view name, MlirType type, const Values& operands,
             const std::string& attributes = "");
  // The same, for an op whose result has the type of its last operand.
  Value Pure(std::string_view name, const Values& operands, const std::string& attributes = "");
  // An op that reads or writes memory. `type` is null if it has no result.
  Value Effect(std::string_view name, MlirType type, const Values& operands,
               const std::string& attributes = "");

  // A scalar, or a vector of equal lanes, with these bits.
  Value Constant(MlirType type, uint64_t bits);
  Value Constants(MlirType element, std::span<const int64_t> lanes);
  Value Int64(int64_t value) { return Constant(Integer(64), value); }
  // A mask whose first `count` lanes are set.
  Value FirstLanes(int64_t lanes, int64_t count);
  Value Bitcast(Value vector, MlirType element);
  Value Shuffle(Value a, Value b, std::span<const int64_t> lanes);

  Value Offset(Value pointer, Value index, int bytes);
  Value Load(MlirType type, Value pointer);
  void Store(Value value, Value pointer);
  void CopyBytes(Value to, Value from, int64_t bytes);
  Value StackBuffer(int64_t bytes);
  // Calls a function of this process that returns nothing.
  void Call(uintptr_t function, const Values& arguments);

  // `body` takes the counter and the carried values, and gives their next values.
  Values For(Value begin, Value end, int64_t step, const Values& initial,
             const std::function<Values(Value, const Values&)>& body);
  Values While(const Values& initial, const std::function<Value(const Values&)>& condition,
               const std::function<Values(const Values&)>& body);
  Values If(Value condition, const std::function<Values()>& then,
            const std::function<Values()>& otherwise);

 private:
  Values Append(std::string_view name, const std::vector<MlirType>& types, const Values& operands,
                const std::vector<MlirRegion>& regions);
  MlirOperation Create(std::string_view name, const std::vector<MlirType>& types,
                       const Values& operands, const std::string& attributes,
                       const std::vector<MlirRegion>& regions = {});
  const std::vector<MlirNamedAttribute>& Parse(const std::string& attributes);
  // Makes a region of one block. `fill` takes its arguments, and must end it.
  MlirRegion Region(const std::vector<MlirType>& arguments,
                    const std::function<void(const Values&)>& fill);
  // An op at the function's start, where every block sees it.
  Value AtEntry(std::string_view name, MlirType type, const Values& operands,
                const std::string& attributes);
  Value Literal(MlirType type, const std::string& text);

  MlirContext context_;
  MlirLocation location_;
  MlirType pointer_;
  MlirBlock block_;
  MlirBlock entry_{};
  MlirOperation last_at_entry_{};
  std::unordered_map<std::string, std::vector<MlirNamedAttribute>> parsed_;
  std::unordered_map<std::string, Value> literals_;
  std::unordered_map<const void*, uint64_t> constant_bits_;
  std::unordered_map<std::string, Value> numbered_;
  // The keys of `numbered_` in order, so that a region can forget its own.
  std::vector<std::string> history_;
};

}  // namespace tapeline::compiler
