#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

#include "app/viewer/pages/picture/panels.hpp"
#include "app/viewer/widgets/annotations.hpp"
#include "app/viewer/widgets/histogram.hpp"

namespace fpmkit::viewer {
namespace {

QIcon swatch(const Palette& palette) {
  QPixmap picture(72, 12);
  QPainter painter(&picture);
  draw_gradient(painter, picture.rect(), palette);
  painter.end();
  return picture;
}

QString summary_of(const Outcome& result) {
  const Report& report = result.report();
  QStringList lines{QString("%1 × %2 pixels of %3")
                        .arg(report.extent.columns)
                        .arg(report.extent.rows)
                        .arg(length_text(report.pixel_size_m)),
                    "Synthetic NA " + number(report.synthetic_na) + " along the axes"};
  if (result.request) lines << "Solved in " + number(result.seconds, 2) + " s";
  lines << (result.file.empty() ? "Not saved" : "Saved");
  return lines.join('\n');
}

class DisplayPanel final : public Page {
 public:
  DisplayPanel(Commands& all_commands, Stage& stage) : Page(all_commands), stage_(stage) {
    colours_->setObjectName("colour map");
    colours_->setToolTip("The colour map");
    colours_->setIconSize({72, 12});
    for (const Palette& palette : palettes())
      colours_->addItem(swatch(palette), text_of(palette.name) + (palette.cyclic ? ", cyclic" : ""));
    connect(colours_, &QComboBox::activated, this, [this](int index) { stage_.set_colours(palettes()[index]); });
    histogram_->on_limits = [this](float low, float high) { stage_.set_limits(std::pair(low, high)); };
    low_->setObjectName("low limit");
    high_->setObjectName("high limit");
    for (QLineEdit* const limit : {low_, high_})
      connect(limit, &QLineEdit::editingFinished, this, [this] { take_limits(); });
    smooth_->setObjectName(smooth_->text());
    smooth_->setToolTip(tip("Interpolate between pixels when zoomed in"));
    connect(smooth_, &QCheckBox::clicked, this, [this] { take_look(); });

    fill(this,
         side_panel(
             {label("Display", "heading"), channels_, histogram_,
              row({low_, high_, button("Auto", "Fit the limits to the picture", [this] { stage_.set_limits({}); })}),
              colours_, smooth_, section("Against the raw frame"), comparisons_, result_title_, summary_, keeping_,
              copy_, nullptr},
             250));
    follow({Change::result, Change::job}, [this] { show_result(); });
  }

  void refresh() {
    const Scenery& scenery = stage_.scenery();
    const Sheet top = scenery.sheets.empty() ? Sheet{} : scenery.sheets.back();
    histogram_->set_values(top.pyramid.get(), top.shading);
    for (const auto& [limit, value] : {std::pair(low_, top.shading.low), std::pair(high_, top.shading.high)}) {
      if (!limit->isModified()) limit->setText(top.pyramid ? limit_text(value, top.shading) : "");
      limit->setToolTip((limit == low_ ? "The lower limit, in " : "The upper limit, in ") +
                        unit_of(stage_.shown_view()));
    }
    colours_->setCurrentIndex(int(top.shading.palette - palettes().data()));
    colours_->setEnabled(scenery.colour_bar.has_value());
    channels_->setVisible(stage_.is_in_colour());
    channels_->setEnabled(stage_.look().view != View::colour);
    channels_->choose(stage_.look().channel);
    comparisons_->setEnabled(scenery.reference.has_value());
    smooth_->setChecked(stage_.look().smooth);
    const bool is_phase = stage_.look().view == View::phase;
    commands.look = {.shown = is_phase ? Quantity::phase : Quantity::amplitude,
                     .colour_map = std::string(stage_.colours_of(is_phase ? View::phase : View::amplitude).name)};
  }

 private:
  void show_result() {
    const std::shared_ptr<Outcome>& result = session.result();
    result_title_->setText(session.region_result() ? "The region's result" : "Result");
    summary_->setText(result                 ? summary_of(*result)
                      : session.is_solving() ? "On its way…"
                                             : "None yet. Press Reconstruct, or choose a region.");
    summary_->setToolTip(result ? tip(text_of(result->report().device)) : "");
    keeping_->setEnabled(result != nullptr);
    copy_->setEnabled(!session.data().input.paths.empty());
  }

  void take_look() {
    stage_.set_look(
        {stage_.look().view, channels_->chosen(), Comparison(comparisons_->chosen()), smooth_->isChecked()});
  }

  void take_limits() {
    if (!low_->isModified() && !high_->isModified()) return;
    const auto value = [](QLineEdit* limit) {
      bool is_number = false;
      const float typed = limit->text().replace(u'−', '-').replace(',', '.').toFloat(&is_number);
      limit->setModified(false);
      return is_number && std::isfinite(typed) ? typed : NAN;
    };
    const float low = value(low_), high = value(high_);
    if (low < high) return stage_.set_limits(std::pair(low, high));
    commands.say("The limits must be two numbers, the lower first");
    refresh();
  }

  Stage& stage_;
  Histogram* histogram_ = new Histogram;
  QLineEdit *low_ = new QLineEdit, *high_ = new QLineEdit;
  QComboBox* colours_ = new QComboBox;
  QCheckBox* smooth_ = new QCheckBox("Smooth pixels");
  Choice* channels_ = new Choice(channel_entries(), [this](int) { take_look(); });
  Choice* comparisons_ = new Choice({{"Off", "The result alone"},
                                     {"Swipe", "Drag the divider over the picture"},
                                     {"Side by side", "Two views that pan and zoom together"}},
                                    [this](int) { take_look(); });
  QLabel *result_title_ = section({}), *summary_ = label({}, "muted", "summary");
  QWidget* keeping_ =
      row({button("Save…", "As HDF5, which the viewer opens again", [this] { commands.save(); }),
           button("Export…", "For other programs, or as a picture or a report", [this] { commands.export_as(); })});
  QPushButton* copy_ = button("Copy as command line", "The fpmkit command that gives this result",
                              [this] { commands.copy_command_line(); });
};

}  // namespace

StagePanel make_display_panel(Commands& commands, Stage& stage) {
  auto* const panel = new DisplayPanel(commands, stage);
  return {panel, [panel] { panel->refresh(); }};
}

}  // namespace fpmkit::viewer
