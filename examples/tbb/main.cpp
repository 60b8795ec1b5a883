// An event loop on oneTBB. Kernels run on its threads, in each event's own memory.
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <cmath>
#include <cstdio>
#include <isokern.hpp>

extern "C" const isokern_library* track_kernels();

// CMSSW's layout: one allocation, in which each column starts at a multiple of 128 bytes.
class TrackSoA {
 public:
  explicit TrackSoA(size_t rows)
      : rows_(rows), lines_((padded(1) + 6 * padded(sizeof(float))) / sizeof(Line)) {}

  std::byte* data() { return reinterpret_cast<std::byte*>(lines_.data()); }
  size_t bytes() const { return lines_.size() * sizeof(Line); }
  uint8_t* is_good() { return reinterpret_cast<uint8_t*>(data()); }
  float* pt() { return floats(0); }
  float* state(size_t parameter) { return floats(1 + parameter); }

 private:
  struct alignas(128) Line {
    std::byte bytes[128];
  };

  size_t padded(size_t element) const { return (rows_ * element + 127) / 128 * 128; }
  float* floats(size_t column) {
    return reinterpret_cast<float*>(data() + padded(1) + column * padded(sizeof(float)));
  }

  size_t rows_;
  std::vector<Line> lines_;
};

int main() {
  // Isolation keeps a thread that waits for a kernel from taking up another event meanwhile.
  const auto on_tbb = [](size_t count, const auto& body) {
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(size_t{0}, count, body); });
  };
  const auto device = isokern::Device::on_thread_pool(
      on_tbb, tbb::this_task_arena::max_concurrency(), track_kernels());

  constexpr float min_pt = 0.9f;
  std::atomic<size_t> good{0}, wrong{0};
  tbb::parallel_for(0, 16, [&](int event) {
    const size_t rows = 30000 + 1001 * event;
    TrackSoA tracks(rows);
    float* const q_over_pt = tracks.state(2);
    for (size_t i = 0; i < rows; ++i) q_over_pt[i] = (float((i + event) % 400) - 199.5f) / 100;

    const auto shared = device.borrow<std::byte>(tracks.data(), tracks.bytes());
    device.launch("grade_tracks", rows, shared, min_pt);

    for (size_t i = 0; i < rows; ++i) {
      const float pt = 1 / std::abs(q_over_pt[i]);
      if (tracks.pt()[i] != pt || tracks.is_good()[i] != (pt > min_pt)) ++wrong;
      good += tracks.is_good()[i];
    }
  });
  std::printf("%zu good tracks; %zu differ from C++\n", good.load(), wrong.load());
  return wrong == 0 ? 0 : 1;
}
