#include "tracing/key.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include "absl/hash/hash.h"

namespace tapeline {
namespace {

// An item's first word has its kind, a detail, and the number of words that follow.
constexpr uint64_t Header(Key::Kind kind, uint32_t detail, size_t length) {
  return kind | uint64_t{detail & 0xffff} << 8 | uint64_t{length} << 24;
}

struct Item {
  explicit Item(KeyWords rest) : words(rest.first(1 + (rest[0] >> 24))) {}

  Key::Kind kind() const { return static_cast<Key::Kind>(words[0] & 0xff); }
  uint32_t detail() const { return (words[0] >> 8) & 0xffff; }
  uint64_t value() const { return words[1]; }
  absl::string_view text() const {
    return {reinterpret_cast<const char*>(words.data() + 1), (words.size() - 1) * 8 - detail()};
  }

  KeyWords words;
};

std::string FloatText(double value) {
  char digits[32];
  std::string text(digits, std::to_chars(digits, digits + sizeof(digits), value).ptr);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string Describe(const Item& item) {
  switch (item.kind()) {
    case Key::kTensor:
    case Key::kVariable:
      return absl::StrCat(item.kind() == Key::kVariable ? "a variable of " : "",
                          Name(static_cast<DType>(item.detail())),
                          ToString(Dims(item.words.begin() + 1, item.words.end())));
    case Key::kRepeat:
      return absl::StrCat("the call's tensor ", item.value(), " over again");
    case Key::kBool:
      return item.value() ? "true" : "false";
    case Key::kInt:
      return absl::StrCat(static_cast<int64_t>(item.value()));
    case Key::kFloat:
      return FloatText(std::bit_cast<double>(item.value()));
    case Key::kString:
    case Key::kName:
      return absl::StrCat("'", item.text().substr(0, 80), "'");
    case Key::kIdentity:
      return absl::StrCat("object #", item.value());
    case Key::kGroup:
      break;
  }
  return item.value() == 0 ? "an empty value" : absl::StrCat("a collection of ", item.value());
}

const char* Advice(const Item& item) {
  switch (item.kind()) {
    case Key::kTensor:
    case Key::kVariable:
    case Key::kRepeat:
      return "Each dtype and shape has its own trace: pad inputs to a few sizes.";
    case Key::kInt:
    case Key::kFloat:
      return "Each value has its own trace: pass a number that keeps changing as a tensor.";
    case Key::kIdentity:
      return "Each object has its own trace: make it once, and pass the same one.";
    default:
      return "Each value has its own trace: keep to a few.";
  }
}

// Follows the items of a key, and knows the path to the next one.
class Path {
 public:
  Path(absl::Span<const std::string> names, absl::string_view noun) : names_(names), noun_(noun) {}

  void Pass(const Item& item) {
    if (item.kind() == Key::kName) {
      levels_.back().name = item.text();
    } else if (item.kind() == Key::kGroup && item.value() > 0) {
      levels_.push_back({item.value()});
    } else {
      while (++levels_.back().index == levels_.back().count) levels_.pop_back();
      levels_.back().name = {};
    }
  }

  std::string text() const {
    const Level& top = levels_[0];
    const absl::string_view name =
        top.name.empty() && top.index < names_.size() ? names_[top.index] : top.name;
    std::string path =
        name.empty() ? absl::StrCat(noun_, " ", top.index) : absl::StrCat(noun_, " ", name);
    for (const Level& level : absl::MakeSpan(levels_).subspan(1)) {
      path += level.name.empty() ? absl::StrCat("[", level.index, "]")
                                 : absl::StrCat("['", level.name, "']");
    }
    return path;
  }

 private:
  struct Level {
    uint64_t count;
    uint64_t index = 0;
    absl::string_view name = {};
  };

  absl::Span<const std::string> names_;
  absl::string_view noun_;
  std::vector<Level> levels_ = {{UINT64_MAX}};
};

}  // namespace

size_t Key::CellOf(const Tensor* tensor) const {
  const size_t mask = places_.size() - 1;
  size_t cell = absl::Hash<const Tensor*>()(tensor) & mask;
  while (places_[cell] != 0 && tensors_[places_[cell]] != tensor) cell = (cell + 1) & mask;
  return cell;
}

void Key::MakeRoomForOneMore() {
  if (2 * tensors_.size() < places_.size()) return;
  places_ = std::vector<size_t>(std::bit_ceil(4 * tensors_.size()));
  for (size_t i = kFewTensors; i < tensors_.size(); ++i) places_[CellOf(tensors_[i])] = i;
}

size_t Key::Find(const Tensor& tensor) const {
  const size_t few = std::min(tensors_.size(), kFewTensors);
  for (size_t i = 0; i < few; ++i) {
    if (tensors_[i] == &tensor) return i;
  }
  if (few == tensors_.size()) return few;
  const size_t place = places_[CellOf(&tensor)];
  return place == 0 ? tensors_.size() : place;
}

bool Key::AddTensor(Tensor& tensor) {
  const size_t place = Find(tensor);
  if (place < tensors_.size()) {
    AddWord(kRepeat, place);
    return false;
  }
  const DimSpan dims = tensor.dims();
  words_.push_back(
      Header(tensor.is_variable() ? kVariable : kTensor, Index(tensor.dtype()), dims.size()));
  for (int64_t dim : dims) words_.push_back(dim);
  if (place >= kFewTensors) MakeRoomForOneMore();
  tensors_.push_back(&tensor);
  if (place >= kFewTensors) places_[CellOf(&tensor)] = place;
  return true;
}

void Key::AddWord(Kind kind, uint64_t word) {
  words_.push_back(Header(kind, 0, 1));
  words_.push_back(word);
}

void Key::AddText(Kind kind, absl::string_view text) {
  const size_t length = (text.size() + 7) / 8;
  words_.push_back(Header(kind, length * 8 - text.size(), length));
  words_.resize(words_.size() + length);
  if (length > 0) std::memcpy(&words_[words_.size() - length], text.data(), text.size());
}

void Key::AddGroup(uint32_t tag, size_t count) {
  words_.push_back(Header(kGroup, tag, 1));
  words_.push_back(count);
}

void Key::RemoveAfter(Mark mark) {
  for (size_t i = tensors_.size(); i-- > std::max(mark.tensors, kFewTensors);) {
    places_[CellOf(tensors_[i])] = 0;
  }
  words_.erase(words_.begin() + mark.words, words_.end());
  tensors_.erase(tensors_.begin() + mark.tensors, tensors_.end());
}

uint64_t Hash(KeyWords words) {
  // Equal hashes are confirmed word by word, so a weak and quick mix will do.
  uint64_t hash = 0;
  for (uint64_t word : words) hash = std::rotl(hash, 11) + word;
  return hash;
}

bool HasIdentity(KeyWords words, uint64_t identity) {
  while (!words.empty()) {
    const Item item(words);
    if (item.kind() == Key::kIdentity && item.value() == identity) return true;
    words.remove_prefix(item.words.size());
  }
  return false;
}

std::string DescribeChange(KeyWords before, KeyWords after, absl::Span<const std::string> names,
                           absl::string_view noun) {
  Path path(names, noun);
  while (!before.empty() && !after.empty()) {
    const Item old_item(before), new_item(after);
    if (old_item.words != new_item.words) {
      const std::string from = Describe(old_item), to = Describe(new_item);
      const std::string change = from == to ? "its type" : absl::StrCat("from ", from, " to ", to);
      return absl::StrCat(path.text(), " changed ", change, ". ", Advice(new_item));
    }
    path.Pass(new_item);
    before.remove_prefix(new_item.words.size());
    after.remove_prefix(new_item.words.size());
  }
  if (before.empty() && after.empty()) return "";
  return absl::StrCat(path.text(), after.empty() ? " was left out" : " was added",
                      ". Each way of calling has its own trace: keep to a few.");
}

}  // namespace tapeline
