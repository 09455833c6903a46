#include "reconstruction/core/options.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "reconstruction/core/error.hpp"

namespace fpmkit {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

Options with(std::string_view key, std::string_view text) {
  Options options;
  std::ranges::find(option_table(), key, &OptionSpec::key)->set(options, text);
  return options;
}

TEST(Options, TakeSizesAsPeopleTypeThem) {
  for (const char* text : {"1.5G", "1.5 GB", "1536m", "1.5GiB"})
    EXPECT_EQ(with("memory", text).memory_bytes, 3U << 29) << text;
  for (const char* text : {"4", "4 apples", "-1G", "1e30T"}) EXPECT_THROW(with("memory", text), Error) << text;
}

TEST(Options, SurviveBeingWrittenAndRead) {
  const Options chosen{.device = DeviceChoice::cuda,
                       .iterations = 7,
                       .upsample = 3,
                       .roi = Region{1, 2, 30, 40},
                       .numerical_aperture = 0.25,

                       .calibrate = false,
                       .defocus_um = -12.5,
                       .denoise = false,
                       .refine = false,
                       .filter = false,
                       .flatten = false,
                       .update = UpdateRule::epry,
                       .tile = 64,
                       .kernel = KernelChoice::staged,
                       .shared_memory_kb = 99,
                       .leave_out = {0, 7},
                       .memory_bytes = 3 << 20,
                       .gpu_memory_bytes = 4UL << 30};
  for (const OptionSpec& spec : option_table()) {
    EXPECT_NE(spec.format(chosen), spec.format({})) << spec.key;
    Options copy;
    spec.set(copy, spec.format(chosen));
    EXPECT_EQ(spec.format(copy), spec.format(chosen));
    spec.set(copy, spec.format({}));
    EXPECT_EQ(spec.format(copy), spec.format({}));
  }
}

TEST(Options, AreReadAsPeopleTypeThem) {
  EXPECT_EQ(with("device", "CUDA").device, DeviceChoice::cuda);
  EXPECT_EQ(with("roi", "1, 2, 30, 40").roi, (Region{1, 2, 30, 40}));
  EXPECT_EQ(with("roi", "1 2 30 40").roi, (Region{1, 2, 30, 40}));
}

TEST(Options, ARefusalSaysWhatIsAccepted) {
  for (const char* text : {"0", "17", "2.5", "four", "", "3 4"}) {
    EXPECT_THAT([&] { with("upsample", text); },
                ThrowsMessage<Error>(AllOf(HasSubstr("upsample"), HasSubstr("1..16"))));
  }
  EXPECT_THROW(with("roi", "0,0,10"), Error);
  EXPECT_THROW(with("roi", "-1,0,10,10"), Error);
  EXPECT_THROW(with("tile", "100"), Error);
}

}  // namespace
}  // namespace fpmkit
