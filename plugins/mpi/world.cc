#include "plugins/mpi/world.h"

#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <mutex>

namespace tapeline::mpi {
namespace {

enum Purpose : uint8_t { kLeave, kAllReduce, kBroadcast, kAllGather };

// MPI counts in an int.
constexpr int64_t kMostAtOnce = int64_t{1} << 30;

MPI_Comm world = MPI_COMM_NULL;
int rank = 0;
int size = 1;
pid_t process = 0;
bool has_lost_a_rank = false;
std::mutex mutex;

tl_status* Checked(int code) {
  if (code == MPI_SUCCESS) return nullptr;
  char message[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(code, message, &length);
  return tl_status_new(TL_UNAVAILABLE, message);
}

int64_t Bytes(const tl_buffer* buffer) {
  return tl_buffer_size(buffer) * static_cast<int64_t>(tl_dtype_size(tl_buffer_dtype(buffer)));
}

// Never 0, which stands for leaving.
uint64_t Fingerprint(Purpose purpose, int root, const tl_kernel_call* call) {
  uint64_t hash = purpose;
  const auto mix = [&](int64_t value) { hash = (hash ^ value) * 0x9e3779b97f4a7c15 + 1; };
  mix(root);
  for (size_t i = 0; i < tl_kernel_num_inputs(call); ++i) {
    const tl_buffer* input = tl_kernel_input(call, i);
    mix(-tl_buffer_dtype(input));
    std::for_each_n(tl_buffer_dims(input), tl_buffer_rank(input), mix);
  }
  return hash >> 1 | 1;
}

tl_status* Agree(uint64_t fingerprint) {
  if (!has_lost_a_rank) {
    const auto mine = static_cast<int64_t>(fingerprint);
    int64_t extremes[] = {mine, -mine};
    if (tl_status* status =
            Checked(MPI_Allreduce(MPI_IN_PLACE, extremes, 2, MPI_INT64_T, MPI_MIN, world)))
      return status;
    if (extremes[0] == -extremes[1]) return nullptr;
    has_lost_a_rank = extremes[0] == kLeave;
  }
  if (has_lost_a_rank) return tl_status_new(TL_UNAVAILABLE, "another rank has ended");
  return tl_status_new(TL_INVALID_ARGUMENT,
                       "the ranks differ in the op, its root, or its dtypes or shapes");
}

// Calls `move(input, from, to, bytes)` on runs of each input's bytes.
template <typename Move>
tl_status* Exchange(Purpose purpose, int root, const tl_kernel_call* call, Move move) {
  const std::lock_guard lock(mutex);
  if (tl_status* status = Agree(Fingerprint(purpose, root, call))) return status;
  for (size_t i = 0; i < tl_kernel_num_inputs(call); ++i) {
    const tl_buffer* input = tl_kernel_input(call, i);
    for (int64_t first = 0; first < Bytes(input); first += kMostAtOnce) {
      const int bytes = static_cast<int>(std::min(kMostAtOnce, Bytes(input) - first));
      const char* from = static_cast<char*>(tl_buffer_data(input)) + first;
      char* to = static_cast<char*>(tl_buffer_data(tl_kernel_output(call, i))) + first;
      if (tl_status* status = Checked(move(input, from, to, bytes))) return status;
    }
  }
  return nullptr;
}

MPI_Datatype TypeOf(tl_dtype dtype) {
  if (dtype == TL_FLOAT32) return MPI_FLOAT;
  if (dtype == TL_FLOAT64) return MPI_DOUBLE;
  // Sums wrap, so the sign makes no difference.
  return tl_dtype_size(dtype) == 4 ? MPI_UINT32_T : MPI_UINT64_T;
}

// A process that fails must not finalize: that would wait for the others, who may be waiting for
// it. Ending without it makes mpirun end the job.
void Leave(int exit_status, void* /*unused*/) {
  if (exit_status != 0 || getpid() != process || !mutex.try_lock()) return;
  tl_status_release(Agree(kLeave));
  MPI_Finalize();
}

}  // namespace

tl_status* Join() {
  int is_started = 0;
  MPI_Initialized(&is_started);
  if (is_started == 0) {
    int level = 0;
    if (tl_status* status =
            Checked(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level)))
      return status;
    process = getpid();
    on_exit(Leave, nullptr);
  }
  if (tl_status* status = Checked(MPI_Comm_dup(MPI_COMM_WORLD, &world))) return status;
  MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
  MPI_Comm_rank(world, &rank);
  return Checked(MPI_Comm_size(world, &size));
}

int Rank() { return rank; }
int Size() { return size; }

tl_status* AllReduce(const tl_kernel_call* call) {
  return Exchange(kAllReduce, 0, call,
                  [](const tl_buffer* input, const char* from, char* to, int bytes) {
                    const tl_dtype dtype = tl_buffer_dtype(input);
                    return MPI_Allreduce(from, to, bytes / static_cast<int>(tl_dtype_size(dtype)),
                                         TypeOf(dtype), MPI_SUM, world);
                  });
}

tl_status* Broadcast(const tl_kernel_call* call, int root) {
  return Exchange(kBroadcast, root, call,
                  [&](const tl_buffer*, const char* from, char* to, int bytes) {
                    if (rank == root) std::memcpy(to, from, bytes);
                    return MPI_Bcast(to, bytes, MPI_BYTE, root, world);
                  });
}

tl_status* AllGather(const tl_kernel_call* call) {
  return Exchange(kAllGather, 0, call,
                  [](const tl_buffer* input, const char* from, char* to, int bytes) {
                    // Each rank's run goes one whole input further on.
                    MPI_Datatype run = MPI_DATATYPE_NULL;
                    MPI_Datatype spaced = MPI_DATATYPE_NULL;
                    MPI_Type_contiguous(bytes, MPI_BYTE, &run);
                    MPI_Type_create_resized(run, 0, Bytes(input), &spaced);
                    MPI_Type_commit(&spaced);
                    const int code = MPI_Allgather(from, bytes, MPI_BYTE, to, 1, spaced, world);
                    MPI_Type_free(&spaced);
                    MPI_Type_free(&run);
                    return code;
                  });
}

}  // namespace tapeline::mpi
