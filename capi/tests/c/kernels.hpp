// Launches with each kind of parameter, for any device.
#include <isokern.hpp>

#include <cmath>

#include "expect.h"

#define THROWS(code, text, ...)                                                \
  try {                                                                        \
    __VA_ARGS__;                                                               \
    EXPECT(!"an exception");                                                   \
  } catch (const isokern::Error& error) {                                      \
    EXPECT(error.status() == ISOKERN_ERROR_##code && strstr(error.what(), text)); \
  }

using Floats = std::vector<float>;
using Words = std::vector<uint32_t>;

struct Hit {
  float charge;
  uint32_t pad;
};

// `on` is the device or a queue of it.
template <class Launcher>
void launch_each_kind(const isokern::Device& device, Launcher& on) {
  auto floats = device.upload(Floats{1, 2, 3, -NAN});
  on.launch("scale", 4, floats, 2.0f);
  on.launch("scale", 2, floats.part(1, 2), 0.25f);
  const Floats scaled = floats.to_vector();
  const uint32_t canonical_nan = 0x7FC00000;
  EXPECT(scaled[0] == 2 && scaled[1] == 1 && scaled[2] == 1.5f);
  EXPECT(memcmp(&scaled[3], &canonical_nan, 4) == 0);

  auto words = device.zeroed<uint32_t>(5);
  on.launch("number_parts", 3, words, 2, nullptr, true);
  EXPECT(words.to_vector() == Words{0, 0, 2, 2, 4});
  on.launch("number_parts", 2, words, device.upload(Words{0, 1, 5}), device.upload(Words{7, 2}), 0);
  EXPECT(words.to_vector() == Words{7, 3, 3, 3, 3});
  on.launch("add_up", 0, words);
  EXPECT(words.to_vector() == Words{0, 7, 10, 13, 16});

  using Pair = std::array<float, 2>;
  auto pairs = device.zeroed<Pair>(3);
  on.launch("fill_pairs", 2, pairs.part(1, 2), Pair{4, 5});
  EXPECT(pairs.to_vector() == std::vector<Pair>{{0, 0}, {4, 5}, {4, 5}});

  auto hits = device.zeroed<Hit>(2);
  Hit hit{};
  on.launch("fill_hits", 2, hits, Hit{0.5f, 9});
  hits.read(&hit, 1, 1);
  EXPECT(hit.charge == 0.5f && hit.pad == 9);
  on.finish();

  // A device that waits reports a failed check at the launch, and the others when they finish.
  THROWS(CHECK, "index out of bounds",
         on.launch("gather", 5, device.zeroed<uint32_t>(5), words, words), on.finish());
  on.launch("scale", 4, floats, 2.0f);
  on.finish();
}
