#include <QComboBox>
#include <QRegularExpression>
#include <QTextBrowser>
#include <algorithm>

#include "app/viewer/pages/fields.hpp"
#include "app/viewer/pages/page.hpp"
#include "app/viewer/widgets/controls.hpp"
#include "app/viewer/widgets/led_map.hpp"
#include "app/viewer/widgets/theme.hpp"
#include "datasets/shipped_profiles.hpp"
#include "io/setup/lighting.hpp"
#include "io/setup/statements.hpp"

namespace fpmkit::viewer {
namespace {

QString sentence(std::string_view words) { return capitalised(text_of(words)).toHtmlEscaped().replace('\n', "<br>"); }

/// The sign tells the severity too, for those who cannot by its colour.
QString table_row(const Finding& finding) {
  const std::pair<const char*, QColor> signs[] = {
      {"✓", ink::good}, {"ℹ", ink::accent}, {"▲", ink::mark}, {"✕", ink::bad}};
  const auto& [sign, colour] = signs[int(finding.severity)];
  const QString topic = sentence(finding.topic).replace(QRegularExpression("(?<!Non)-"), " ");
  return QString("<tr><td style='color:%1' width=22><b>%2</b></td><td width=120><b>%3</b></td><td>%4%5</td></tr>")
      .arg(colour.name(), sign, topic, sentence(finding.message),
           finding.remedy.empty() ? "" : "<br><i>" + sentence(finding.remedy) + "</i>");
}

class SetupPage final : public Page {
 public:
  explicit SetupPage(Commands& all_commands) : Page(all_commands) {
    shipped_->setObjectName("shipped profiles");
    shipped_->setPlaceholderText("Public data sets");
    shipped_->setToolTip("The profiles that come with fpmkit");
    for (const auto& [name, text] : shipped_profiles()) shipped_->addItem(text_of(name));
    connect(shipped_, &QComboBox::textActivated, this, [this](const QString& name) {
      session.use_profile(path_of(name));
      shipped_->setCurrentIndex(-1);
    });
    findings_->setObjectName("findings");
    findings_->setFrameShape(QFrame::NoFrame);
    QWidget* const panel =
        side_panel({label("The microscope", "heading"),
                    label("Fill in any line marked in orange. What you type overrides what the data say.", "muted"),
                    form_, colour_advice_, section("Instrument profile"), profile_,
                    row({button("Load…", "Take the set-up and the calibration from a profile",
                                [this] { commands.load_profile(); }),
                         remove_profile_, growing(shipped_)}),
                    nullptr},
                   340);
    QWidget* const drawings =
        row({growing(card("Order of the LEDs", order_, guess_)), growing(card("Coverage of the spectrum", coverage_))});
    QWidget* const report = column({verdict_, growing(findings_)}, 12);
    report->setProperty("role", "card");
    report->setMaximumHeight(30 * fontMetrics().height());
    fill(this, split("set-up", Qt::Horizontal, {panel, growing(column({growing(drawings), growing(report)}, 10))}));

    session.listen({Change::opened}, [this] {
      known_.clear();
      form_->refresh(true);
    });
    follow({Change::capture, Change::settings}, [this] { show_setup(); });
    follow({Change::capture, Change::diagnosis}, [this] { show_findings(); });
  }

 private:
  void show_setup() {
    const DataSet& opened = session.data();
    QString advice = "Unless the files or their names tell the colours, typed wavelengths go with these in turn:";
    for (const std::filesystem::path& path : opened.input.paths) advice += "\n" + text_of(name_of_data({path}));
    colour_advice_->setText(advice);
    colour_advice_->setVisible(opened.input.paths.size() > 1);
    profile_->setText(opened.input.profile ? name_of(opened.input.profile->filename())
                                           : "None. A profile saves typing, and the time to calibrate.");
    remove_profile_->setEnabled(opened.input.profile.has_value());
    if (!opened.capture && !opened.incomplete && opened.problem.empty()) return;

    if (opened.incomplete) known_ = opened.incomplete->known;
    if (opened.problem.empty())
      form_->mark_missing(opened.incomplete ? opened.incomplete->missing_keys : std::vector<std::string>{});
    form_->refresh();
    show_drawings();
  }

  void show_drawings() {
    const DataSet& opened = session.data();
    LedChart chart{.style = LedChart::Style::order, .placeholder = "State the board to see its LEDs"};
    if (opened.capture) {
      chart.directions = directions_of(opened.microscope().leds);
      chart.aperture = opened.microscope().optics.numerical_aperture;
    } else {
      plan(chart);
    }
    chart.aperture = session.options().numerical_aperture.value_or(chart.aperture);
    order_->set_chart(chart);
    guess_->setVisible(!opened.capture && !chart.directions.empty());
    chart.style = LedChart::Style::coverage;
    chart.placeholder = "State the board and the NA to see what the frames cover";
    if (chart.aperture <= 0) chart.directions.clear();
    coverage_->set_chart(chart);
  }

  /// As far as an unfinished set-up tells.
  void plan(LedChart& chart) const {
    try {
      const Setup setup = overlaid(known_, session.data().input.setup);
      chart.directions = directions_of(leds_in_lighting_order(setup, session.data().frame_count));
      if (const auto aperture = stated(setup, aperture_key)) chart.aperture = parse_aperture(*aperture);
    } catch (const Error& refusal) {
      chart.placeholder = text_of(refusal.what());
    }
  }

  void show_findings() {
    const DataSet& opened = session.data();
    std::vector<Finding> findings;
    QString verdict = "Examining the frames…";
    if (opened.incomplete) {
      verdict = QString("%1 frames of %2 × %3 pixels, which say too little about the microscope")
                    .arg(opened.frame_count)
                    .arg(opened.incomplete->frame.columns)
                    .arg(opened.incomplete->frame.rows);
      if (opened.incomplete->missing_keys == std::vector<std::string>{"order"}) {
        // Its first line gives the reason, and the others speak of flags.
        const std::string_view message = opened.incomplete->what();
        findings.push_back({"frames", Severity::note, std::string(message.substr(0, message.find('\n')))});
      }
      for (const std::string& key : opened.incomplete->missing_keys) {
        const SetupSpec& spec = setup_spec(key);
        findings.push_back({title_of(key).toStdString(), Severity::warning,
                            std::string(spec.help) + ", as in “" + std::string(spec.example) + "”"});
      }
    } else if (!opened.problem.empty()) {
      verdict = "The frames cannot be read with this set-up";
      findings.push_back({"problem", Severity::fatal, opened.problem});
    } else if (opened.diagnosis) {
      const Severity gravest = opened.diagnosis->verdict();
      verdict = gravest == Severity::fatal     ? "These data cannot work as they are"
                : gravest == Severity::warning ? "Ready to reconstruct, but the picture may suffer"
                                               : "Ready to reconstruct";
      findings = opened.diagnosis->findings;
    }
    if (opened.capture) {
      for (const std::string& note : opened.capture->notes) findings.push_back({"input", Severity::note, note});
    }
    std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
    QString rows;
    for (const Finding& finding : findings) rows += table_row(finding);
    verdict_->setText(verdict);
    findings_->setHtml("<table cellpadding=3>" + rows + "</table>");
  }

  Setup known_;
  QLabel *colour_advice_ = label({}, "muted"), *guess_ = label("What is not yet stated is guessed.", "muted");
  Form* form_ = new Form("microscope", setup_fields(session));
  QLabel *profile_ = label({}, "muted"), *verdict_ = label({}, "heading", "verdict");
  QPushButton* remove_profile_ = button("Remove", "Go without a profile", [this] { session.use_profile({}); });
  LedMap *order_ = new LedMap("order map"), *coverage_ = new LedMap("coverage map");
  QComboBox* shipped_ = new QComboBox;
  QTextBrowser* findings_ = new QTextBrowser;
};

}  // namespace

QWidget* make_setup_page(Commands& commands) { return new SetupPage(commands); }

}  // namespace fpmkit::viewer
