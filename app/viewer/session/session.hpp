#pragma once

#include "app/pipeline/export_file.hpp"
#include "app/viewer/imaging/live_picture.hpp"
#include "app/viewer/session/job.hpp"
#include "app/viewer/session/request.hpp"
#include "calibration/diagnosis.hpp"

namespace fpmkit::viewer {

enum class Change {
  opened,   ///< other data; every other change is told with it
  capture,  ///< the set-up, or what follows from it
  diagnosis,
  settings,
  calibration,
  result,
  live,  ///< the picture of a running solve
  job,   ///< one has started, advanced or ended
};

/// A calibration that later solves of the same frames reuse. It is read back from its file, as a command line would.
struct KeptCalibration {
  Calibration found;
  std::filesystem::path file;  ///< empty unless it succeeded
};

/// What is open.
struct DataSet {
  std::string name;  ///< empty if nothing is
  Input input;       ///< without paths if only a result is open
  /// Null while the set-up is being tried, and if it is incomplete or has a problem.
  std::shared_ptr<const Capture> capture;
  std::optional<IncompleteSetup> incomplete;
  std::string problem;
  int frame_count = 0;
  std::optional<Diagnosis> diagnosis;
  std::optional<KeptCalibration> calibration;

  // They need a capture. In colour they are green's, as a calibration is.
  const FrameSource& frames() const { return *capture->channels[capture->channels.size() / 2]; }
  const Microscope& microscope() const { return frames().info().microscope; }
};

struct Outcome {
  std::shared_ptr<const ResultSource> source;
  std::optional<Request> request;  ///< empty if it was opened
  std::filesystem::path file;      ///< empty until it is saved
  double seconds = 0;
  std::optional<double> sharpness;  ///< of a region

  const Report& report() const { return source->reports()[source->channel_count() / 2]; }
  /// In camera pixels.
  Region region() const { return report().settings.roi.value_or(whole(source->extent())); }
};

/// The viewer's state, and all that can be done to it. It knows nothing of Qt, and belongs to the interface's thread.
class Session {
 public:
  /// Unsaved results and the sample go to the first folder. Profiles go to the second, where they must last, since
  /// copied command lines name them.
  Session(std::filesystem::path scratch_folder, std::filesystem::path profile_folder);

  Mailbox& mailbox() { return mailbox_; }
  void listen(std::vector<Change> changes, std::function<void()> listener);

  const DataSet& data() const { return data_; }
  const Processing& processing() const { return processing_; }
  const Options& options() const { return processing_.options; }
  const std::shared_ptr<Outcome>& whole_result() const { return whole_; }
  const std::shared_ptr<Outcome>& region_result() const { return region_; }
  /// The region's if there is one, else the whole field's. It may be null.
  const std::shared_ptr<Outcome>& result() const { return region_ ? region_ : whole_; }
  /// Whether a saved result was opened, and no frames.
  bool has_only_result() const { return whole_ && !whole_->request; }
  /// The whole field's first.
  std::vector<std::shared_ptr<Outcome>> unsaved_results() const;
  const std::optional<LivePicture>& live() const { return live_; }
  Region live_region() const { return live_region_; }
  /// What a solve would be asked now.
  Request request() const;

  /// The most urgent first.
  std::vector<Job*> jobs() { return {&saving_, &opening_, &solving_, &queue_}; }
  Job& solving() { return solving_; }
  /// For work on other data than the open ones.
  Job& queue() { return queue_; }
  bool is_solving() const { return solving_.busy(); }
  /// Not while other data are being opened, which would take the result's place unasked.
  bool can_solve() const { return data_.capture && !solving_.busy() && !opening_.busy(); }
  /// The most urgent, or null.
  Job* running_job();
  void cancel(Job& job);

  // opening.cpp. What is open stays so until the new data have been read.
  /// A stack, a folder of images, one of either for each colour, or a result.
  void open(std::vector<std::filesystem::path> paths);
  void open_sample();
  void state(const std::string& key, const std::string& text);
  /// One that cannot be read changes nothing.
  void use_profile(std::optional<std::filesystem::path> profile);

  // solving.cpp
  /// A region is solved again at once, or as soon as longer work is done.
  void set_processing(const Processing& processing);
  void set_options(const Options& options) { set_processing({options, processing_.measure_resolution}); }
  void toggle_frame(int frame);
  /// From the frames alone, whatever a profile says.
  void calibrate() { start_calibration(true); }
  void reconstruct();

  // session.cpp. An existing file is replaced, unless it is an input.
  void save(const std::shared_ptr<Outcome>& outcome, const std::filesystem::path& path, const ExportSettings& settings,
            const std::function<void()>& then);
  /// With the set-up. Returns notes on what a profile cannot hold.
  std::vector<std::string> save_profile(const Calibration& calibration, const std::filesystem::path& path) const;

 private:
  void tell(std::initializer_list<Change> changes) const;
  std::vector<std::filesystem::path> files_in_use() const;
  void adopt(DataSet data, std::shared_ptr<Outcome> result);
  void reopen();
  void inspect();
  void start_calibration(bool ignore_profile);
  void start_solve();
  /// For a worker: has its progress show the picture as it sharpens.
  Progress with_live_picture(Progress progress, const Task& task, bool is_draft);
  void end_solve();

  std::filesystem::path scratch_folder_, profile_folder_;
  std::vector<std::pair<std::vector<Change>, std::function<void()>>> listeners_;
  DataSet data_;
  Processing processing_{.measure_resolution = true};
  std::shared_ptr<Outcome> whole_, region_;
  std::optional<LivePicture> live_;
  Region live_region_;
  enum class Solve { calibration, region, whole_field } solve_ = Solve::whole_field;  ///< the latest
  bool region_is_due_ = false;

  Mailbox mailbox_;
  Job opening_, solving_, saving_, queue_;
  Lane inspecting_{mailbox_};
};

}  // namespace fpmkit::viewer
