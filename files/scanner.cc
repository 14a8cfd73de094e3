#include "files/scanner.h"

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace tapeline {

bool Scanner::Check(const absl::Status& status) {
  if (status.ok() || !ok()) return ok();
  const absl::string_view read = text_.substr(0, text_.size() - rest_.size());
  const size_t column = read.size() - (read.rfind('\n') + 1) + 1;
  status_ = Error(status.code(), "line ", std::ranges::count(read, '\n') + 1, ", column ", column,
                  ": ", status.message());
  rest_ = {};
  return false;
}

void Scanner::Expected(absl::string_view what) {
  if (AtEnd()) return Fail(absl::StrCat("expected ", what, ", but the text is cut off"));
  const absl::string_view next = rest_.substr(0, std::min<size_t>(rest_.find('\n'), 24));
  Fail(absl::StrCat("expected ", what, ", and found '", absl::CHexEscape(next), "'"));
}

char Scanner::Peek() {
  while (true) {
    rest_ = absl::StripLeadingAsciiWhitespace(rest_);
    if (!absl::StartsWith(rest_, "//")) return rest_.empty() ? '\0' : rest_.front();
    rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
  }
}

bool Scanner::Take(absl::string_view token) {
  return Peek() == token.front() && absl::ConsumePrefix(&rest_, token);
}

void Scanner::Expect(absl::string_view token) {
  if (!Take(token)) Expected(absl::StrCat("'", token, "'"));
}

absl::string_view Scanner::TakeWhile(bool (*accepts)(char), const char* what) {
  Peek();
  const absl::string_view taken =
      rest_.substr(0, std::ranges::find_if_not(rest_, accepts) - rest_.begin());
  rest_.remove_prefix(taken.size());
  if (taken.empty()) Expected(what);
  return taken;
}

absl::string_view Scanner::Word() {
  return TakeWhile([](char c) { return absl::ascii_isalnum(c) || absl::StrContains("_.$", c); },
                   "a name");
}

absl::string_view Scanner::Number() {
  return TakeWhile([](char c) { return absl::ascii_isalnum(c) || absl::StrContains("+-.", c); },
                   "a number");
}

int64_t Scanner::Decimal() {
  Peek();
  int64_t value = 0;
  const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
  if (error == std::errc()) {
    rest_.remove_prefix(end - rest_.data());
  } else {
    Expected("a 64-bit integer");
  }
  return value;
}

std::string Scanner::String() {
  Expect("\"");
  std::string text;
  while (ok()) {
    const size_t special = std::min(rest_.find_first_of("\"\\\n"), rest_.size());
    text.append(rest_.data(), special);
    rest_.remove_prefix(special);
    if (absl::ConsumePrefix(&rest_, "\"")) break;
    if (!absl::ConsumePrefix(&rest_, "\\") || rest_.size() < 2) {
      Fail("a string is cut off");
    } else if (absl::ascii_isxdigit(rest_[0]) && absl::ascii_isxdigit(rest_[1])) {
      text += absl::HexStringToBytes(rest_.substr(0, 2));
      rest_.remove_prefix(2);
    } else if (const size_t i = absl::string_view("\"\\nt").find(rest_[0]); i != rest_.npos) {
      text += "\"\\\n\t"[i];
      rest_.remove_prefix(1);
    } else {
      Expected("an escape");
    }
  }
  return text;
}

absl::string_view Scanner::Until(char end) {
  const absl::string_view taken = rest_.substr(0, rest_.find(end));
  rest_.remove_prefix(taken.size());
  Expect({&end, 1});
  return taken;
}

}  // namespace tapeline
