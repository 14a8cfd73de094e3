#include "files/safetensors_header.h"

#include <nlohmann/json.hpp>

#include "absl/strings/escaping.h"

namespace tapeline {
namespace {

using Json = nlohmann::json;

class Reader final : public Json::json_sax_t {
 public:
  bool key(std::string& name) override {
    if (depth_ == kHeader) tensor_ = &(tensors[name] = {});
    if (depth_ == kTensor) field_ = name;
    return true;
  }

  bool string(std::string& value) override {
    if (depth_ == kTensor && field_ == "dtype") tensor_->dtype = value;
    return null();
  }

  bool number_unsigned(uint64_t value) override {
    if (counts_ && *counts_) (*counts_)->push_back(static_cast<int64_t>(value));
    return true;
  }

  // Anything else in a list of counts spoils it.
  bool null() override {
    if (counts_) counts_->reset();
    return true;
  }
  bool boolean(bool) override { return null(); }
  bool number_integer(int64_t) override { return null(); }
  bool number_float(double, const std::string&) override { return null(); }
  bool binary(Json::binary_t&) override { return null(); }

  bool start_array(size_t) override {
    if (depth_ == kTensor && field_ == "shape") counts_ = &tensor_->shape;
    if (depth_ == kTensor && field_ == "data_offsets") counts_ = &tensor_->data_offsets;
    if (counts_) counts_->emplace();
    return start_object(0);
  }

  bool start_object(size_t) override {
    field_.clear();
    if (++depth_ <= kList) return true;
    status = InvalidArgument("its header is nested more than ", int{kList}, " deep");
    return false;
  }

  bool end_array() override { return end_object(); }
  bool end_object() override {
    field_.clear();
    counts_ = nullptr;
    --depth_;
    return true;
  }

  bool parse_error(size_t, const std::string&, const Json::exception& error) override {
    status = InvalidArgument("its header is not JSON: ", absl::CHexEscape(error.what()));
    return false;
  }

  std::map<std::string, TensorDescription> tensors;
  absl::Status status;

 private:
  static constexpr int kHeader = 1, kTensor = 2, kList = 3;

  int depth_ = 0;
  TensorDescription ignored_;  // for a header that is not an object
  TensorDescription* tensor_ = &ignored_;
  std::string field_;
  std::optional<Dims>* counts_ = nullptr;
};

}  // namespace

absl::StatusOr<std::map<std::string, TensorDescription>> ParseSafetensorsHeader(
    absl::string_view text) {
  Reader reader;
  Json::sax_parse(text.begin(), text.end(), &reader);
  TL_RETURN_IF_ERROR(reader.status);
  return std::move(reader.tensors);
}

}  // namespace tapeline
