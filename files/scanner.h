// Reads text token by token. The first error sticks: from then on the text seems to have ended, so
// a reader's loops stop, and it asks for the status once.
#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "core/status.h"

namespace tapeline {

// Every call first skips white space, and comments that start with "//".
class Scanner {
 public:
  explicit Scanner(absl::string_view text) : text_(text), rest_(text) {}

  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }
  // Keeps the first error, with the line and column. Gives whether all is well so far.
  bool Check(const absl::Status& status);
  void Fail(absl::string_view message) { Check(absl::InvalidArgumentError(message)); }
  // Fails with "expected `what`", and says what is there instead.
  void Expected(absl::string_view what);

  // The next character, or 0 at the end.
  char Peek();
  bool AtEnd() { return Peek() == '\0' && rest_.empty(); }
  bool Take(absl::string_view token);
  void Expect(absl::string_view token);

  // Letters, digits and any of "_.$".
  absl::string_view Word();
  // A number as it is written, in any notation.
  absl::string_view Number();
  int64_t Decimal();
  // A string in double quotes, with MLIR's escapes.
  std::string String();
  // All that comes before the next `end`, which is taken too.
  absl::string_view Until(char end);

  // Calls `item` for each of a list that commas separate and `end` closes. A comma may come last.
  template <typename Item>
  void List(absl::string_view end, const Item& item) {
    while (ok() && !Take(end)) {
      item();
      if (!Take(",")) return Expect(end);
    }
  }

 private:
  absl::string_view TakeWhile(bool (*accepts)(char), const char* what);

  absl::string_view text_;
  absl::string_view rest_;
  absl::Status status_;
};

}  // namespace tapeline
