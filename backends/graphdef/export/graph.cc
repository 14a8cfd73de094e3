#include "backends/graphdef/export/graph.h"

#include <algorithm>
#include <unordered_map>

#include "absl/strings/str_split.h"
#include "backends/graphdef/export/op_defs.h"
#include "backends/graphdef/failure.h"

namespace tapeline::graphdef::exporter {
namespace {

// A constant of at most so many elements is written once.
constexpr int64_t kMaxShared = 16;

using Words = std::vector<std::string>;

Words WordsOf(const char* text) { return absl::StrSplit(text, ' ', absl::SkipEmpty()); }

const OpDef& DefOf(const std::string& type) {
  static const auto& defs = *new std::unordered_map<std::string, const OpDef*>([] {
    std::unordered_map<std::string, const OpDef*> by_type;
    for (const OpDef& def : kOpDefs) {
      for (const std::string& name : WordsOf(def.types)) by_type[name] = &def;
    }
    return by_type;
  }());
  const auto found = defs.find(type);
  if (found == defs.end()) Fail(TL_INTERNAL, "TensorFlow's op ", type, " is not declared");
  return *found->second;
}

tl_dtype ResultType(const std::string& word, const Attrs& attrs) {
  if (word == "bool") return TL_BOOL;
  if (word == "int32") return TL_INT32;
  return word == "list" ? kTensorList : std::get<Type>(attrs.at(word)).dtype;
}

}  // namespace

Types TypesOf(const Terms& terms) {
  Types types;
  for (const Term& term : terms) types.push_back({term.dtype});
  return types;
}

std::string OutputName(const std::string& type, int output) {
  const Words names = WordsOf(DefOf(type).outputs);
  return names.size() == 1 ? absl::StrCat(names[0], ":", output) : names.at(output) + ":0";
}

Terms Graph::AddAll(const std::string& type, Terms inputs, Attrs attrs, const Types& outputs) {
  const Words words = WordsOf(DefOf(type).inputs);
  auto input = inputs.begin();
  for (const std::string& word : words) {
    const int64_t count = std::ssize(inputs) - std::ssize(words) + 1;
    if (word.ends_with("...")) {
      attrs[word.substr(0, word.size() - 3)] = TypesOf({input, input + count});
      input += count;
    } else if (word.ends_with("[]")) {
      attrs[word.substr(0, word.size() - 2)] = Type{input->dtype};
      attrs["N"] = count;
      input += count;
    } else if (const tl_dtype dtype = input++->dtype; word != "-") {
      attrs.try_emplace(word, Type{dtype});
    }
  }
  Terms results;
  for (const Type& output : outputs) {
    results.push_back(
        {this, static_cast<int>(nodes_.size()), static_cast<int>(results.size()), output.dtype});
  }
  nodes_.push_back({type, std::move(inputs), std::move(attrs), ""});
  return results;
}

Term Graph::Add(const std::string& type, Terms inputs, Attrs attrs) {
  Term result = AddAll(type, std::move(inputs), std::move(attrs), {{0}})[0];
  if (const char* word = DefOf(type).result) result.dtype = ResultType(word, nodes_.back().attrs);
  return result;
}

Term Graph::AddInput(const std::string& name, tl_dtype dtype, const Shape& shape) {
  const Term input = Add("Placeholder", {}, {{"dtype", Type{dtype}}, {"shape", shape}});
  nodes_.back().name = name;
  return input;
}

Term Graph::Constant(const Tensor& value) {
  const auto add = [&] {
    return Add("Const", {}, {{"dtype", Type{value.dtype()}}, {"value", value}});
  };
  if (value.size() > kMaxShared) return add();
  std::string bytes(value.size() * tl_dtype_size(value.dtype()), '\0');
  Check(tl_tensor_read(value.get(), bytes.data(), bytes.size()));
  Term& shared = small_constants_[{value.shape().dims, bytes + tl_dtype_name(value.dtype())}];
  if (!shared.graph) shared = add();
  return shared;
}

Term Graph::Scalar(double value, tl_dtype dtype) {
  return Constant(Tensor::Of({&value, 1}, {}, dtype));
}

Term Graph::Int(int64_t value, tl_dtype dtype) {
  return Constant(Tensor::Of({&value, 1}, {}, dtype));
}

Term Graph::Vector(const Dims& elements, tl_dtype dtype) {
  return Constant(Tensor::Of(elements, {std::ssize(elements)}, dtype));
}

}  // namespace tapeline::graphdef::exporter
