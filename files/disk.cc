#include "files/disk.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>

#include "absl/cleanup/cleanup.h"

namespace tapeline {
namespace {

absl::Status Failure(const char* action, const std::string& path) {
  const int error = errno;
  return absl::ErrnoToStatus(error, absl::StrCat("cannot ", action, " the file ", path));
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (is_open()) close(number_);
  }

  bool is_open() const { return number_ >= 0; }
  int get() const { return number_; }

 private:
  int number_;
};

absl::Status Fill(const Descriptor& file, const std::string& path,
                  absl::FunctionRef<absl::Status(Append)> write) {
  if (!file.is_open()) return Failure("write", path);
  return write([&](absl::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t count = ::write(file.get(), bytes.data(), bytes.size());
      if (count < 0 && errno != EINTR) return Failure("write", path);
      if (count > 0) bytes.remove_prefix(count);
    }
    return absl::OkStatus();
  });
}

// Unlike mkstemp, this leaves the permissions to the umask.
int CreateIn(const std::filesystem::path& folder, std::string& path) {
  static std::atomic<uint64_t> count{0};
  while (true) {
    path = folder / absl::StrCat(".tapeline-", getpid(), "-", count++, ".tmp");
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0 || errno != EEXIST) return file;
  }
}

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat facts{};
  if (!file.is_open() || fstat(file.get(), &facts) != 0) return Failure("read", path);
  // A pipe does not tell its size.
  std::string bytes((S_ISREG(facts.st_mode) ? facts.st_size : 0) + 4096, '\0');
  for (size_t size = 0;;) {
    if (size == bytes.size()) bytes.resize(2 * size);
    const ssize_t count = read(file.get(), &bytes[size], bytes.size() - size);
    if (count < 0 && errno != EINTR) return Failure("read", path);
    if (count > 0) size += count;
    if (count == 0) {
      bytes.resize(size);
      return bytes;
    }
  }
}

}  // namespace

absl::Status UseFile(const std::string& path, UseContents use) {
  TL_ASSIGN_OR_RETURN(const std::string contents, ReadFile(path));
  const absl::Status status = use(contents);
  return status.ok() ? status : Error(status.code(), path, ": ", status.message());
}

absl::Status ReplaceFile(const std::string& path, absl::FunctionRef<absl::Status(Append)> write) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  // A pipe or a terminal holds nothing to protect, and must not be replaced by a file.
  if (exists && !S_ISREG(old.st_mode)) {
    return Fill(Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC)), path, write);
  }
  // A symbolic link stays one.
  std::error_code error;
  const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  if (error)
    return absl::ErrnoToStatus(error.value(), absl::StrCat("cannot write the file ", path));
  const std::filesystem::path folder = target.has_parent_path() ? target.parent_path() : ".";

  std::string temporary;
  const Descriptor file(CreateIn(folder, temporary));
  if (!file.is_open()) return Failure("write", path);
  absl::Cleanup discard = [&] { unlink(temporary.c_str()); };
  // Not every file system has permissions, or can sync a folder; neither is a reason to fail.
  if (exists) fchmod(file.get(), old.st_mode & 0777);
  TL_RETURN_IF_ERROR(Fill(file, path, write));
  if (fsync(file.get()) != 0 || rename(temporary.c_str(), target.c_str()) != 0) {
    return Failure("write", path);
  }
  std::move(discard).Cancel();
  const Descriptor entries(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (entries.is_open()) fsync(entries.get());
  return absl::OkStatus();
}

}  // namespace tapeline
