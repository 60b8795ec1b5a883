// A user's kernels and a pipeline, on the device that is named.
#include <numeric>

#include "kernels.hpp"

static void run_a_pipeline(const isokern::Device& device) {
  const isokern::Arrays frame = isokern::generate("tpc-occupancy", 1000, 1);
  isokern::Input input;
  input.add(frame).set("time_bins_per_bin", 4096).set("average_bins", 0);
  const isokern::Arrays output = device.run("tpc-occupancy", input);
  const auto counts = output.view<uint16_t>("counts");
  EXPECT(counts.shape.size() == 3 && counts.shape[1] == 36 && counts.shape[2] == 152);
  EXPECT(std::accumulate(counts.begin(), counts.end(), 0) == 1000);
  THROWS(ARGUMENT, "another type", output.view<float>("counts"));

  input.set("average_bin", 1);
  THROWS(REJECTED, "does not use [\"average_bin\"]", device.run("tpc-occupancy", input));
  THROWS(REJECTED, "`average_bins`: seems to be misspelt", device.run("tpc-occupancy", input));
  isokern_pipeline_options options{};
  options.ignore_unknown = 1;
  EXPECT(device.run("tpc-occupancy", input, options).list().size() == 2);
}

int main(int, char** arguments) {
  const char* backend = arguments[1];
  EXPECT(isokern::Device::count(backend) >= 1);
  const auto device = isokern::Device::open(backend, test_kernels());
  EXPECT(device.name().rfind(backend + std::string(":0 ("), 0) == 0);
  launch_each_kind(device, device);
  auto queue = device.queue();
  launch_each_kind(device, queue);

  auto moved = device.zeroed<float>(1);
  const auto owner = std::move(moved);
  THROWS(ARGUMENT, "buffer is null", device.launch("scale", 1, moved, 1.0f));
  THROWS(ARGUMENT, "no memory holds", device.zeroed<Hit>(SIZE_MAX / 8 + 2));

  run_a_pipeline(isokern::Device::open(backend));
}
