// Journals of what host calls gave. A journal is known by a number, so that it can pass through
// loops and functions as any int64 scalar does. The tensor that JournalOpen gave keeps it alive.
#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

#include "eager/dense.h"
#include "eager/eager_context.h"

namespace tapeline {
namespace {

// One writer or reader of a list of entries.
struct Cursor {
  std::shared_ptr<std::vector<TensorRefs>> entries;
  size_t next = 0;
};

class Journals {
 public:
  // A destructor calls this, so it must not allocate.
  static Journals& Get() {
    alignas(Journals) static char storage[sizeof(Journals)];
    static Journals& journals = *new (storage) Journals;
    return journals;
  }

  void Add(int64_t number, std::shared_ptr<Cursor> cursor) {
    const std::lock_guard lock(mutex_);
    cursors_.emplace(number, std::move(cursor));
  }

  // The entries are freed after the lock, since they may hold other journals.
  void Remove(int64_t number) {
    decltype(cursors_)::node_type removed;
    const std::lock_guard lock(mutex_);
    removed = cursors_.extract(number);
  }

  absl::StatusOr<std::shared_ptr<Cursor>> Find(const Op& op) {
    Types types;
    TL_RETURN_IF_ERROR(InferTypes(op, types));
    const std::lock_guard lock(mutex_);
    const auto found = cursors_.find(*op.input(0).view().as<int64_t>());
    if (found == cursors_.end()) return Blame(op, InvalidArgument("there is no such journal"));
    return found->second;
  }

 private:
  std::mutex mutex_;
  std::map<int64_t, std::shared_ptr<Cursor>> cursors_;
};

struct Registration final : Object {
  ~Registration() override { Journals::Get().Remove(number); }
  int64_t number = static_cast<int64_t>(NewTensorIds());
};

absl::Status Open(EagerContext&, const Op& op, TensorRef* out) {
  auto entries = std::make_shared<std::vector<TensorRefs>>();
  if (!op.inputs.empty()) {
    TL_ASSIGN_OR_RETURN(const std::shared_ptr<Cursor> writer, Journals::Get().Find(op));
    entries = writer->entries;
  }
  const auto registration = MakeRef<Registration>();
  Journals::Get().Add(registration->number, std::make_shared<Cursor>(Cursor{std::move(entries)}));
  TL_ASSIGN_OR_RETURN(
      *out, Dense::Over(*registration, &registration->number, DType::kInt64, {}, nullptr));
  return absl::OkStatus();
}

absl::Status Write(EagerContext&, const Op& op, TensorRef* out) {
  TL_ASSIGN_OR_RETURN(const std::shared_ptr<Cursor> writer, Journals::Get().Find(op));
  writer->entries->push_back(ShareAll(op.inputs.subspan(1)));
  TL_ASSIGN_OR_RETURN(*out, Dense::Alias(op.input(0)));
  return absl::OkStatus();
}

absl::Status Read(EagerContext&, const Op& op, TensorRef* out) {
  TL_ASSIGN_OR_RETURN(const std::shared_ptr<Cursor> reader, Journals::Get().Find(op));
  Types types;
  TL_RETURN_IF_ERROR(InferTypes(op, types));
  const auto fits = [](const TensorRef& value, const TensorType& type) {
    return value->dtype() == type.dtype && Compatible(value->shape(), type.shape);
  };
  if (reader->next == reader->entries->size() ||
      !std::ranges::equal((*reader->entries)[reader->next], types, fits)) {
    return Unimplemented(
        "HostCall: a gradient of control flow needs calls that the forward run did not make");
  }
  for (const TensorRef& value : (*reader->entries)[reader->next++]) {
    TL_ASSIGN_OR_RETURN(*out++, Dense::Alias(*value));
  }
  return absl::OkStatus();
}

const DefineEagerHandler kJournalHandlers[] = {
    {"JournalOpen", Open}, {"JournalWrite", Write}, {"JournalRead", Read}};

}  // namespace
}  // namespace tapeline
