// What a trace is looked up by: the types of a call's tensors, and its other values, as a tree.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/tensor.h"

namespace tapeline {

using KeyWords = absl::Span<const uint64_t>;

// Items are packed into words, so that keys compare as plain memory. A key borrows its tensors.
class Key {
 public:
  enum Kind : uint8_t {
    kTensor,
    kVariable,
    kRepeat,  // a tensor that the key already has
    kBool,
    kInt,
    kFloat,
    kString,
    kName,
    kIdentity,
    kGroup,
  };

  struct Mark {
    size_t words = 0;
    size_t tensors = 0;
  };

  // Gives false if the tensor was there already.
  bool AddTensor(Tensor& tensor);
  void AddWord(Kind kind, uint64_t word);
  void AddText(Kind kind, absl::string_view text);
  // The next `count` items belong together. Names do not count.
  void AddGroup(uint32_t tag, size_t count);

  KeyWords words() const { return words_; }
  // Each tensor once.
  TensorSpan tensors() const { return tensors_; }
  // The place of a tensor among those, or their number if it is not there.
  size_t Find(const Tensor& tensor) const;

  Mark mark() const { return {words_.size(), tensors_.size()}; }
  void Rewind(Mark mark) {
    if (mark.words != words_.size()) RemoveAfter(mark);
  }

 private:
  void RemoveAfter(Mark mark);

  // Up to this many tensors, a search beats a hash table.
  static constexpr size_t kFewTensors = 24;

  // The cell of `places_` that has this tensor's place, or else is free for it.
  size_t CellOf(const Tensor* tensor) const;
  void MakeRoomForOneMore();

  std::vector<uint64_t> words_;
  std::vector<Tensor*> tensors_;
  // An open-addressed table of the places past the first few; 0 marks a free cell. They leave in
  // the reverse of the order in which they came, so it needs no marks of removal, and no new
  // memory.
  std::vector<size_t> places_;
};

uint64_t Hash(KeyWords words);

bool HasIdentity(KeyWords words, uint64_t identity);

// Where two keys first differ and what to do about it, or "" if they do not. `names` are those of
// the outermost items, and `noun` is what to call one that has none.
std::string DescribeChange(KeyWords before, KeyWords after, absl::Span<const std::string> names,
                           absl::string_view noun);

}  // namespace tapeline
