#include "app/viewer/pages/picture/stage.hpp"

#include "app/viewer/imaging/raw_frames.hpp"
#include "app/viewer/pages/page.hpp"

namespace fpmkit::viewer {

QString caption_of(std::optional<View> view) {
  const char* const captions[] = {"Amplitude", "Phase", "Colour", "Simulated DIC", "Simulated dark field", "Spectrum"};
  return view ? captions[int(*view)] : "Raw frame";
}

QString unit_of(std::optional<View> view) {
  return view == View::phase ? "rad" : view == View::dic ? "counts" : view == View::spectrum ? "log₁₀" : "√counts";
}

Stage::Stage(Session& session)
    : Canvas(session.mailbox(), "picture"), session_(session), preparing_(session.mailbox()) {
  styles_[View::phase].palette = &palette_named("ocean");
  styles_[View::spectrum].palette = &palette_named("ember");
  session.listen({Change::opened}, [this] {
    for (auto& [view, style] : styles_) style.limits.reset();
    slots_ = {};
    ordered_ = {};
    live_.reset();
    view_is_chosen_ = false;
    preparing_.cancel();
    set_scenery({});
    prepare();
  });
  session.listen({Change::capture, Change::result, Change::live}, [this] { prepare(); });
}

bool Stage::is_in_colour() const {
  const std::shared_ptr<const Capture>& capture = session_.data().capture;
  return session_.result() ? session_.result()->source->channel_count() > 1 : capture && capture->channels.size() > 1;
}

void Stage::set_look(const Look& look) {
  if (look.channel != look_.channel) {
    for (auto& [view, style] : styles_) style.limits.reset();
  }
  view_is_chosen_ = view_is_chosen_ || look.view != look_.view;
  look_ = look;
  prepare();
}

void Stage::set_colours(const Palette& palette) {
  styles_[shown_view_].palette = &palette;
  compose();
}

void Stage::set_limits(std::optional<std::pair<float, float>> limits) {
  styles_[shown_view_].limits = limits;
  compose();
}

void Stage::prepare() {
  const bool has_colour = is_in_colour();
  if (!view_is_chosen_ || look_.view == View::colour) look_.view = has_colour ? View::colour : View::amplitude;
  const std::optional<int> channel =
      look_.view == View::colour ? std::nullopt : std::optional(has_colour ? look_.channel : 0);
  const std::shared_ptr<const Capture>& capture = session_.data().capture;
  std::array<Subject, slot_count> wanted;
  if (capture || session_.result()) wanted[plain] = {capture, capture ? nullptr : session_.result(), {}, channel};
  if (session_.whole_result()) wanted[whole_field] = {nullptr, session_.whole_result(), look_.view, channel};
  if (session_.region_result()) wanted[region] = {nullptr, session_.region_result(), look_.view, channel};

  if (std::exchange(ordered_, wanted) != wanted) {
    preparing_.start([this, wanted, before = slots_](const Task& task) -> Reply {
      Slots made;
      for (int i = 0; i < slot_count; ++i) {
        const auto& [frames, result, view, shown] = made[i].subject = wanted[i];
        if (before[i].subject == wanted[i]) made[i].pyramid = before[i].pyramid;
        if (made[i].pyramid || (!frames && !result)) continue;
        const Layer layer = frames ? plain_picture(*frames, shown)
                            : i == plain
                                ? plain_picture(*result->source, shown)
                                : view_of(result->source, view, shown.value_or(0) % result->source->channel_count());
        if (layer.extent.area() > 0) made[i].pyramid = std::make_shared<Pyramid>(layer, task.stop);
      }
      return [this, made] {
        slots_ = made;
        compose();
      };
    });
  }
  compose();
}

Shading Stage::shading_of(const Pyramid& pyramid, std::optional<View> view) {
  const Style& style = styles_[view];
  Shading shading = view == View::spectrum ? spectrum_shading(pyramid) : pyramid.fitted();
  if (pyramid.layer().planes == 3 || view == View::dark_field) shading.low = 0;
  if (view == View::phase && style.palette->cyclic) shading = {-pi, pi};
  if (style.limits) std::tie(shading.low, shading.high) = *style.limits;
  shading.palette = pyramid.layer().planes == 3 ? palettes().data() : style.palette;
  return shading;
}

void Stage::compose() {
  // The last glimpse stands in until the result's own pyramid is ready, or the next solve's first glimpse.
  if (session_.live()) std::tie(live_, live_region_) = std::pair(session_.live(), session_.live_region());
  if (!session_.live() && !preparing_.busy() && !(session_.is_solving() && session_.live_region() == live_region_))
    live_.reset();

  Scenery scenery{.comparison = look_.comparison, .reference_caption = caption_of({}), .smooth = look_.smooth};
  scenery.placeholder = session_.data().capture || session_.result() ? "Loading…" : "Finish the set-up first";
  shown_view_.reset();
  result_index_ = -1;
  const Slot& top = top_slot();
  if (top.pyramid && top.subject.view == View::spectrum) return compose_spectrum(scenery);

  if (const auto& [subject, pyramid] = slots_[plain]; pyramid) {
    scenery.field = rectangle_of(subject.capture ? whole(pyramid->extent(0)) : subject.result->region());
    scenery.sheets.push_back({pyramid, scenery.field, shading_of(*pyramid, {})});
    scenery.caption = scenery.reference_caption;
    if (subject.capture) scenery.metres_per_unit = subject.capture->channels[0]->info().microscope.optics.pixel_m();
    if (top.pyramid || live_) scenery.reference = scenery.sheets[0];
  }
  if (top.pyramid) {
    const Outcome& result = *top.subject.result;
    shown_view_ = top.subject.view;
    if (scenery.field.isEmpty()) scenery.field = rectangle_of(result.region());
    if (slots_[whole_field].pyramid) scenery.sheets.clear();
    for (const Slot& slot : {slots_[whole_field], slots_[region]}) {
      const Slot& model = slots_[whole_field].pyramid ? slots_[whole_field] : top;
      if (slot.pyramid)
        scenery.sheets.push_back(
            {slot.pyramid, place_of(*slot.subject.result), shading_of(*model.pyramid, shown_view_)});
    }
    result_index_ = int(scenery.sheets.size()) - 1;
    scenery.metres_per_unit = result.report().pixel_size_m * result.source->extent().columns / result.region().columns;
    scenery.caption = caption_of(top.subject.view);
  }
  if (live_ && !scenery.field.isEmpty()) {
    const LivePicture& live = *live_;
    const View view = look_.view == View::phase ? View::phase : View::amplitude;
    const std::shared_ptr<Pyramid>& pyramid = view == View::phase ? live.phase : live.amplitude;
    scenery.sheets.push_back({pyramid, rectangle_of(live_region_),
                              shown_view_ == view ? scenery.sheets.back().shading : shading_of(*pyramid, view)});
    scenery.caption = caption_of(view) + (live.is_draft ? ", a draft before calibration" : ", being solved");
    shown_view_ = view;
  }
  if (!scenery.sheets.empty() && scenery.sheets.back().pyramid->layer().planes == 1)
    scenery.colour_bar = unit_of(shown_view_);
  set_scenery(std::move(scenery));
  if (on_shown) on_shown();
}

void Stage::compose_spectrum(Scenery& scenery) {
  const auto& [subject, pyramid] = top_slot();
  const ResultSource& result = *subject.result->source;
  const Report& report = result.reports()[subject.channel.value_or(0) % result.channel_count()];
  shown_view_ = View::spectrum;
  result_index_ = 0;
  scenery.field = spectrum_place(pyramid->extent(0).rows, report.optics.wavelength_m / report.pixel_size_m);
  scenery.sheets = {{pyramid, scenery.field, shading_of(*pyramid, shown_view_)}};
  scenery.caption = caption_of(View::spectrum);
  scenery.colour_bar = unit_of(shown_view_);
  set_scenery(std::move(scenery));
  if (on_shown) on_shown();
}

}  // namespace fpmkit::viewer
