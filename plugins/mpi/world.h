// The processes of the job, and the exchanges between them.
//
// Every exchange starts with all the ranks comparing what they are about to do. So a rank that has
// other shapes, or that has ended, causes an error on the others where MPI alone would hang.
#pragma once

#include "tapeline/plugin.h"

namespace tapeline::mpi {

// Starts MPI, unless the host has.
tl_status* Join();

int Rank();
int Size();

// Each takes a kernel's inputs to its outputs.
tl_status* AllReduce(const tl_kernel_call* call);
tl_status* Broadcast(const tl_kernel_call* call, int root);
tl_status* AllGather(const tl_kernel_call* call);

}  // namespace tapeline::mpi
