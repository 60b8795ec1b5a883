#include "track.cu"

#include <cstdio>

int main() {
    if (const char* reason = dedx::why_bits_differ()) {
        std::fprintf(stderr, "this build would not agree with a GPU: %s\n", reason);
        return 1;
    }

    // The missing row counts as the least charge around it: (60 + 30 + 30) / 3.
    const Sample samples[] = {{12, {60, 20}}, {11, {0, 0}}, {10, {30, 11}}};
    dedx::Status status;
    dedx::Dedx loss = energy_loss(samples, samples + 3, status);
    if (!status.ok()) {
        std::fprintf(stderr, "%s\n", status.message());
        return 1;
    }
    std::printf("dE/dx is %g in total and %g at the peak\n", loss.tot[4], loss.max[4]);
    return loss.tot[4] == 40 && loss.max[4] == 14 && loss.hits[0] == 2 ? 0 : 1;
}
