#include "app/viewer/widgets/controls.hpp"

#include <QDir>
#include <QFile>
#include <QScrollArea>
#include <QStyle>
#include <cmath>

namespace fpmkit::viewer {
namespace {

constexpr const char* share_property = "share";

QWidget* box(QBoxLayout::Direction direction, Widgets widgets, int margin) {
  auto* const widget = new QWidget;
  auto* const layout = new QBoxLayout(direction, widget);
  layout->setContentsMargins(margin, margin, margin, margin);
  layout->setSpacing(8);
  for (QWidget* const member : widgets) {
    if (member) layout->addWidget(member, member->property(share_property).toInt());
    if (!member) layout->addStretch(1);
  }
  return widget;
}

}  // namespace

QString name_of(const std::filesystem::path& path) { return QFile::decodeName(path.c_str()); }
std::filesystem::path path_of(const QString& name) { return QFile::encodeName(name).toStdString(); }

std::filesystem::path typed_path(const QString& text) {
  return absolute(path_of(text == "~" || text.startsWith("~/") ? QDir::homePath() + text.mid(1) : text));
}

QString capitalised(const QString& text) { return text.left(1).toUpper() + text.mid(1); }

QString number(double value, int digits) {
  if (!std::isfinite(value)) return "–";
  const bool is_whole = std::abs(value) >= std::pow(10, digits) - 0.5 && std::abs(value) < 1e6;
  return (is_whole ? QString::number(value, 'f', 0) : QString::number(value + 0.0, 'g', digits)).replace('-', u'−');
}

QString number_to(double value, double step) {
  if (!std::isfinite(value + step) || step < 1e-6 || std::abs(value) >= 1e6) return number(value);
  const double decimals = std::max(-std::floor(std::log10(step)), 0.0), scale = std::pow(10, decimals);
  return QString::number(std::round(value * scale) / scale + 0.0, 'f', int(decimals)).replace('-', u'−');
}

QString length_text(double metres) {
  if (std::abs(metres) >= 0.9995e-3) return number(metres * 1e3) + " mm";
  return std::abs(metres) >= 0.9995e-6 || metres == 0 ? number(metres * 1e6) + " µm" : number(metres * 1e9) + " nm";
}

double round_step(double most) {
  const double decade = std::pow(10, std::floor(std::log10(most)));
  return decade * (most >= 5 * decade ? 5 : most >= 2 * decade ? 2 : 1);
}

QString tip(const QString& text) { return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>"; }

QLabel* label(const QString& text, const char* role, const char* name) {
  auto* const widget = new QLabel;
  widget->setTextFormat(Qt::PlainText);
  widget->setText(text);
  widget->setWordWrap(true);
  widget->setProperty("role", role);
  widget->setObjectName(name);
  return widget;
}

QLabel* section(const QString& title) {
  QLabel* const heading = label(title, "heading");
  heading->setContentsMargins(0, 12, 0, 0);
  return heading;
}

QPushButton* button(const QString& text, const QString& help, const std::function<void()>& on_click) {
  auto* const widget = new QPushButton(text);
  widget->setObjectName(text);
  widget->setToolTip(tip(help));
  QObject::connect(widget, &QPushButton::clicked, widget, on_click);
  return widget;
}

void restyle(QWidget* widget, const char* property, const QVariant& value) {
  if (widget->property(property) == value) return;
  widget->setProperty(property, value);
  widget->style()->unpolish(widget);
  widget->style()->polish(widget);
}

QWidget* row(Widgets widgets, int margin) { return box(QBoxLayout::LeftToRight, widgets, margin); }
QWidget* column(Widgets widgets, int margin) { return box(QBoxLayout::TopToBottom, widgets, margin); }

QWidget* growing(QWidget* widget, int share) {
  widget->setProperty(share_property, share);
  return widget;
}

QWidget* card(const QString& title, QWidget* body, QWidget* remark) {
  QWidget* const widget = column({label(title, "heading"), growing(body)}, 12);
  if (remark) widget->layout()->addWidget(remark);
  widget->setProperty("role", "card");
  return widget;
}

QWidget* side_panel(Widgets widgets, int width) {
  auto* const area = new QScrollArea;
  area->setWidget(column(widgets, 12));
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setMinimumWidth(width);
  return area;
}

QSplitter* split(const char* name, Qt::Orientation orientation, Widgets widgets) {
  auto* const splitter = new QSplitter(orientation);
  splitter->setObjectName(name);
  splitter->setHandleWidth(1);
  QList<int> sizes;
  for (QWidget* const member : widgets) {
    const int share = member->property(share_property).toInt();
    splitter->addWidget(member);
    splitter->setStretchFactor(splitter->count() - 1, share);
    splitter->setCollapsible(splitter->count() - 1, false);
    sizes.append(std::max(10'000 * share, 1));
  }
  splitter->setSizes(sizes);
  return splitter;
}

void fill(QWidget* outer, QWidget* inner) {
  auto* const layout = new QVBoxLayout(outer);
  layout->setContentsMargins({});
  layout->addWidget(inner);
}

Choice::Choice(const std::vector<Entry>& entries, const std::function<void(int)>& on_choice, const char* role) {
  auto* const layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(2);
  for (const auto& [text, help] : entries) {
    const int index = int(group_.buttons().size());
    QPushButton* const member = button(text, help, [=] { on_choice(index); });
    member->setCheckable(true);
    member->setChecked(index == 0);
    member->setProperty("role", role);
    group_.addButton(member, index);
    layout->addWidget(member);
  }
}

}  // namespace fpmkit::viewer
