#include <gtest/gtest.h>

#include <latch>
#include <random>

#include "app/viewer/session/lane.hpp"
#include "app/viewer/session/request.hpp"
#include "reconstruction/core/memory_stack.hpp"
#include "tests/support/temporary_folder.hpp"

namespace fpmkit::viewer {
namespace {

void drain(Mailbox& mailbox) {
  while (mailbox.expects_more()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    mailbox.deliver();
  }
}

TEST(Lane, OnlyTheLatestJobReplies) {
  Mailbox mailbox;
  Lane lane(mailbox);
  std::vector<int> replies;
  for (int job = 0; job < 200; ++job)
    lane.start([&, job](const Task&) { return [&, job] { replies.push_back(job); }; });
  drain(mailbox);
  EXPECT_EQ(replies, std::vector{199});
}

TEST(Lane, RepliesDieWithItAndFailuresAreTold) {
  Mailbox mailbox;
  std::string told;
  mailbox.on_failure = [&](const std::string& message) { told += message; };
  {
    std::latch posted(1);
    Lane lane(mailbox);
    lane.start([&](const Task& task) -> Reply {
      task.post([&] { told += "too late"; });
      posted.count_down();
      while (!task.stop.stop_requested()) std::this_thread::yield();
      throw Cancelled();
    });
    posted.wait();
  }
  Lane lane(mailbox);
  lane.start([](const Task&) -> Reply { throw Error("broken"); });
  drain(mailbox);
  EXPECT_EQ(told, "broken");
}

TEST(Names, OutputsAreNamedByWhatTheInputsShare) {
  EXPECT_EQ(common_stem({"/data/day 1.2.h5"}), "day 1_2");
  EXPECT_EQ(common_stem({"/data/frames/"}), "frames");
  EXPECT_EQ(common_stem({"smear_7_blue.mat", "smear_7_green.mat", "smear_7_red.mat"}), "smear_7");
  EXPECT_EQ(common_stem({"b.h5", "g.h5", "r.h5"}), "colour");
}

TEST(CommandLine, AShellReadsEveryWordBackAsItWas) {
  constexpr std::string_view letters = "a1 '\"\\$`!*?~#;&|<>(){}[]=-\n\t\xc3\xa9";
  std::mt19937 random(1);
  std::string script = "printf '%s/'", expected;
  for (int trial = 0; trial < 500; ++trial) {
    std::string word(random() % 5, ' ');
    for (char& letter : word) letter = letters[random() % letters.size()];
    script += " " + shell_word(word);
    expected += word + "/";
  }
  const TemporaryFolder folder;
  script = "cd " + folder.path().string() + " && " + script + " > words";
  // NOLINTNEXTLINE(bugprone-command-processor): the shell's reading is what is tested
  ASSERT_EQ(std::system(script.c_str()), 0);
  EXPECT_EQ(read_file(folder / "words"), expected);
}

TEST(CommandLine, NamesOnlyWhatDiffersFromTheDefaults) {
  const Request request{{.paths = {"/my data"}, .setup = {{"board", "grid 5x5"}}},
                        {{.iterations = 7, .defocus_um = -12.5}}};
  EXPECT_EQ(command_line(request, "out.h5"),
            "fpmkit reconstruct '/my data' --output out.h5 --board 'grid 5x5' --iterations 7 --defocus=-12.5");
}

}  // namespace
}  // namespace fpmkit::viewer
