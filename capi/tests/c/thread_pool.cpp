// On the host's pool, isokern works in the host's memory and starts no thread.
#include <filesystem>
#include <functional>
#include <thread>

#include "kernels.hpp"

static size_t threads_in_process() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

int main() {
  size_t loops = 0;
  std::function<void()> meanwhile = [] {};
  const auto backwards = [&](size_t count, const auto& body) {
    ++loops;
    meanwhile();
    while (count > 0) body(--count);
  };
  const auto device = isokern::Device::on_thread_pool(backwards, 4, test_kernels());
  device.preload();
  launch_each_kind(device, device);
  auto queue = device.queue();
  launch_each_kind(device, queue);

  Floats values(1 << 20, 3);
  const auto borrowed = device.borrow<float>(values.data(), values.size());
  loops = 0;
  meanwhile = [&] { THROWS(BUSY, "another thread", borrowed.to_vector()); };
  device.launch("scale", values.size(), borrowed, 2.0f);
  EXPECT(loops > 0 && values == Floats(1 << 20, 6));
  meanwhile = [] {};

  const auto pipelines = isokern::Device::on_thread_pool(backwards, 4);
  const isokern::Arrays frame = isokern::generate("tpc-occupancy", 200000, 1);
  loops = 0;
  pipelines.run("tpc-occupancy", isokern::Input().add(frame).set("time_bins_per_bin", 4096));
  EXPECT(loops > 0 && threads_in_process() == 1);

  THROWS(ARGUMENT, "`threads` is 0", isokern::Device::on_thread_pool(backwards, 0));

  // Each thread has its own last error.
  std::thread([&] { THROWS(ARGUMENT, "not \"other\"", device.launch("other", 1)); }).join();
  EXPECT(strstr(isokern_last_error(), "`threads`"));
}
