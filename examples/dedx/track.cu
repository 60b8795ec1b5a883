// An experiment's own code, which calls the accumulator that was written in Rust.
#include "dedx.hpp"

#if defined(__CUDACC__) || defined(__HIP__)
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

namespace dedx = isokern::dedx;

// A charge of 0 marks a row that the track crossed without leaving a cluster.
struct Sample {
    unsigned char row;
    dedx::Charges charges;
};

HOST_DEVICE dedx::Dedx energy_loss(const Sample* first, const Sample* end, dedx::Status& status) {
    dedx::Accumulator track = dedx::start({dedx::Storage::F32}, status);
    for (const Sample* sample = first; sample != end; ++sample) {
        if (sample->charges.tot > 0) {
            dedx::add_cluster(track, sample->row, sample->charges, status);
        } else {
            dedx::add_subthreshold(track, sample->row, status);
        }
    }
    return dedx::finish(track, {0, 128}, status);
}

#if defined(__CUDACC__) || defined(__HIP__)
extern "C" __global__ void energy_losses(const Sample* samples, const unsigned* offsets,
                                         dedx::Dedx* losses, dedx::Status* statuses) {
    unsigned track = blockIdx.x * blockDim.x + threadIdx.x;
    losses[track] = energy_loss(samples + offsets[track], samples + offsets[track + 1], statuses[track]);
}
#endif
