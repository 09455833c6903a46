#include <QCheckBox>
#include <QSlider>
#include <QSpinBox>
#include <algorithm>

#include "app/viewer/imaging/raw_frames.hpp"
#include "app/viewer/imaging/views.hpp"
#include "app/viewer/pages/page.hpp"
#include "app/viewer/widgets/annotations.hpp"
#include "app/viewer/widgets/canvas.hpp"
#include "app/viewer/widgets/controls.hpp"
#include "app/viewer/widgets/led_map.hpp"
#include "app/viewer/widgets/theme.hpp"

namespace fpmkit::viewer {
namespace {

class RawPage final : public Page {
 public:
  explicit RawPage(Commands& all_commands) : Page(all_commands) {
    slider_->setObjectName("frame slider");
    slider_->setToolTip("Scrub through the frames");
    number_->setPrefix("Frame ");
    denoised_->setObjectName("denoised");
    denoised_->setToolTip(tip("Swipe between the frame as recorded and as the solver gets it"));
    left_out_->setObjectName("left out");
    connect(slider_, &QSlider::valueChanged, this, [this](int frame) {
      number_->setValue(frame);
      show_frame();
    });
    connect(number_, &QSpinBox::valueChanged, slider_, &QSlider::setValue);
    connect(denoised_, &QCheckBox::toggled, this, [this] { show_frame(); });
    connect(left_out_, &QCheckBox::clicked, this, [this] { session.toggle_frame(slider_->value()); });
    map_->on_click = [this](int led) { slider_->setValue(led); };
    picture_->on_hover = [this](std::optional<QPointF> place) { read_out(place); };
    spectrum_->draw_overlay = [this](QPainter& painter, const QTransform& to_screen) {
      // Without the direct light to beat against, a dark field's intensity holds only the disc's autocorrelation.
      if (is_dark_field()) return draw_circle(painter, to_screen, {}, 2 * aperture(), ink::mark, Qt::DashLine);
      for (const double side : {-1.0, 1.0})
        draw_circle(painter, to_screen, side * disc_centre_, aperture(), ink::mark, Qt::DashLine);
    };

    QWidget* const frame = column({row({label("Frame", "heading"), nullptr, channels_, denoised_}), growing(picture_),
                                   row({number_, growing(slider_)}), row({growing(lighting_), left_out_})},
                                  12);
    frame->setProperty("role", "card");
    QWidget* const side = column({growing(card("LEDs: click one to see its frame", map_)),
                                  growing(card("The frame's spectrum", spectrum_, circle_advice_))});
    side->setMinimumWidth(340);
    for (QWidget* const part : {frame, side}) part->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    fill(this, row({growing(frame, 2), growing(side)}, 10));
    channels_->choose(1);
    setFocusProxy(slider_);
    session.listen({Change::opened}, [this] { let_go(); });
    follow({Change::capture}, [this] { open_channel(); });
    follow({Change::settings}, [this] { show_leds(); });
  }

 private:
  const Microscope& microscope() const { return source_->info().microscope; }
  double aperture() const {
    return source_ ? session.options().numerical_aperture.value_or(microscope().optics.numerical_aperture) : 0;
  }

  bool is_dark_field() const { return std::hypot(disc_centre_.x(), disc_centre_.y()) >= aperture(); }

  void let_go(const QString& placeholder = {}) {
    source_.reset();
    frames_.reset();
    for (Lane* const lane : {&reading_, &measuring_}) lane->cancel();
    for (Canvas* const canvas : {picture_, spectrum_}) canvas->set_scenery({.placeholder = placeholder});
    map_->set_chart({});
    lighting_->clear();
  }

  void open_channel() {
    const std::shared_ptr<const Capture>& capture = session.data().capture;
    channels_->setVisible(capture && capture->channels.size() > 1);
    setEnabled(capture != nullptr);
    if (!capture) return let_go("Finish the set-up first");
    const bool same_leds = source_ && source_->info().frame_count() == session.data().frame_count;
    source_ = capture->channels[channels_->chosen() % capture->channels.size()];
    levels_.clear();
    frames_ = std::make_shared<RawFrames>(source_, session.options());
    number_->setMaximum(source_->info().frame_count() - 1);
    slider_->setMaximum(number_->maximum());
    if (!same_leds) slider_->setValue(nearest_to_axis(microscope()));
    measuring_.start([this, source = source_](const Task& task) -> Reply {
      return [this, levels = mean_levels(*source, task.stop)] {
        levels_ = levels;
        show_leds();
      };
    });
    reading_.cancel();
    show_frame();
  }

  void show_leds() {
    if (!source_) return;
    const int frame = slider_->value();
    const std::vector<int>& left_out = session.options().leave_out;
    map_->set_chart({.directions = directions_of(microscope().leds),
                     .aperture = aperture(),
                     .values = levels_,
                     .logarithmic = true,
                     .quantity = "mean counts",
                     .left_out = left_out,
                     .selected = frame});
    left_out_->setChecked(std::ranges::contains(left_out, frame));
    const double na = length(microscope().leds[frame].direction());
    lighting_->setText("Lit at NA " + number(na) +
                       (aperture() <= 0   ? ""
                        : na < aperture() ? ", in bright field"
                                          : ", in dark field"));
  }

  /// A frame that is being read is let finish, so that scrubbing shows some on the way.
  void show_frame() {
    show_leds();
    if (!source_ || reading_.busy()) return;
    const int frame = slider_->value();
    const bool cleaned = denoised_->isChecked();
    reading_.start([=, this, frames = frames_](const Task& task) -> Reply {
      return [=, this, prepared = frames->prepare(frame, cleaned, task.stop)] {
        show(frame, prepared);
        if (frame != slider_->value() || cleaned != denoised_->isChecked()) show_frame();
      };
    });
  }

  void show(int frame, const RawFrames::Frame& prepared) {
    const Optics& optics = microscope().optics;
    const QRectF field = rectangle_of(whole(microscope().frame));
    const Sheet raw{prepared.raw, field, prepared.raw->fitted()};
    Scenery scenery{
        .field = field, .sheets = {raw}, .metres_per_unit = optics.pixel_m(), .colour_bar = "counts", .smooth = false};
    if (prepared.clean) {
      // Cleaning moves the dark level, so the two share their range but not their limits.
      const float shift = prepared.clean->sample().empty() || prepared.raw->sample().empty()
                              ? 0
                              : middle_value(*prepared.clean) - middle_value(*prepared.raw);
      scenery.sheets = {{prepared.clean, field, {raw.shading.low + shift, raw.shading.high + shift}}};
      scenery.reference = raw;
      scenery.comparison = Comparison::swipe;
      scenery.reference_caption = "Recorded";
      scenery.caption = "Denoised";
    }
    picture_->set_scenery(scenery);

    const Point direction = microscope().leds[frame].direction();
    disc_centre_ = {direction.column, direction.row};
    circle_advice_->setText(aperture() <= 0   ? "State the NA to see the pupil's circles."
                            : is_dark_field() ? "In dark field, it should fade within the circle."
                                              : "In bright field, the circles should trace the discs' rims.");
    const QRectF place = spectrum_place(prepared.spectrum->extent(0).rows, optics.wavelength_m / optics.pixel_m());
    spectrum_->set_scenery(
        {.field = place, .sheets = {{prepared.spectrum, place, spectrum_shading(*prepared.spectrum)}}});
  }

  static float middle_value(const Pyramid& pyramid) { return pyramid.sample()[pyramid.sample().size() / 2]; }

  void read_out(std::optional<QPointF> place) const {
    const Scenery& scenery = picture_->scenery();
    const int row = place ? int(std::floor(place->y())) : -1, column = place ? int(std::floor(place->x())) : -1;
    if (scenery.sheets.empty() || !whole(scenery.sheets[0].pyramid->extent(0)).contains(row, column))
      return commands.say({});
    const auto counts = [&](const Sheet& sheet) {
      return number(sheet.pyramid->layer().read(0, {row, column, 1, 1})(0, 0), 4);
    };
    commands.say(QString("row %1   column %2   ").arg(row).arg(column) +
                 counts(scenery.reference.value_or(scenery.sheets[0])) + " counts" +
                 (scenery.reference ? "   denoised " + counts(scenery.sheets[0]) : ""));
  }

  std::shared_ptr<const FrameSource> source_;
  std::shared_ptr<RawFrames> frames_;
  std::vector<double> levels_;
  QPointF disc_centre_;
  Canvas *picture_ = new Canvas(session.mailbox(), "frame"),
         *spectrum_ = new Canvas(session.mailbox(), "frame spectrum");
  LedMap* map_ = new LedMap("brightness map");
  QSlider* slider_ = new QSlider(Qt::Horizontal);
  QSpinBox* number_ = new QSpinBox;
  QCheckBox *denoised_ = new QCheckBox("Compare with denoised"), *left_out_ = new QCheckBox("Leave this frame out");
  QLabel *lighting_ = label({}, "muted"), *circle_advice_ = label({}, "muted");
  Choice* channels_ = new Choice(channel_entries(), [this](int) { open_channel(); });
  Lane reading_{session.mailbox()}, measuring_{session.mailbox()};
};

}  // namespace

QWidget* make_raw_page(Commands& commands) { return new RawPage(commands); }

}  // namespace fpmkit::viewer
