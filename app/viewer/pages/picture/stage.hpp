#pragma once

#include <map>

#include "app/viewer/imaging/views.hpp"
#include "app/viewer/session/session.hpp"
#include "app/viewer/widgets/canvas.hpp"

namespace fpmkit::viewer {

/// How the user has chosen to look at the picture.
struct Look {
  View view = View::amplitude;
  int channel = 1;  ///< of a colour result
  Comparison comparison = Comparison::off;
  bool smooth = true;
};

/// Stacks the plain picture, the whole field's result, the region's and the running solve, in camera pixels. A picture
/// stays until the one that replaces it is ready.
class Stage : public Canvas {
 public:
  explicit Stage(Session& session);

  const Look& look() const { return look_; }
  void set_look(const Look& look);
  bool is_in_colour() const;
  /// The view of the top sheet; empty while that is the plain picture.
  std::optional<View> shown_view() const { return shown_view_; }
  /// The sheet of the session's result, if that is shown.
  const Sheet* result_sheet() const { return result_index_ < 0 ? nullptr : &scenery().sheets[result_index_]; }

  View result_view() const { return top_slot().subject.view; }

  // Each view remembers its own.
  const Palette& colours_of(View view) { return *styles_[view].palette; }
  void set_colours(const Palette& palette);
  /// Without limits, they follow the picture.
  void set_limits(std::optional<std::pair<float, float>> limits);

  std::function<void()> on_shown;

 private:
  /// What a pyramid shows.
  struct Subject {
    std::shared_ptr<const Capture> capture;
    std::shared_ptr<const Outcome> result;
    View view = View::amplitude;
    std::optional<int> channel;
    bool operator==(const Subject&) const = default;
  };
  struct Slot {
    Subject subject;
    std::shared_ptr<Pyramid> pyramid;
  };
  struct Style {
    const Palette* palette = palettes().data();
    std::optional<std::pair<float, float>> limits;
  };
  enum { plain, whole_field, region, slot_count };
  using Slots = std::array<Slot, slot_count>;

  const Slot& top_slot() const { return slots_[slots_[region].pyramid ? region : whole_field]; }
  void prepare();
  void compose();
  void compose_spectrum(Scenery& scenery);
  Shading shading_of(const Pyramid& pyramid, std::optional<View> view);

  Session& session_;
  Look look_;
  bool view_is_chosen_ = false;
  Slots slots_;
  std::array<Subject, slot_count> ordered_;
  std::optional<LivePicture> live_;
  Region live_region_;
  std::map<std::optional<View>, Style> styles_;
  std::optional<View> shown_view_;
  int result_index_ = -1;
  Lane preparing_;
};

// Without a view, of the plain picture.
QString caption_of(std::optional<View> view);
QString unit_of(std::optional<View> view);

}  // namespace fpmkit::viewer
