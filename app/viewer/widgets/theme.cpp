#include "app/viewer/widgets/theme.hpp"

#include <QApplication>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleOption>

namespace fpmkit::viewer {
namespace {

struct Colours {
  QColor window, surface, control, border, text, muted, faint;
};
constexpr Colours light{{0xf3, 0xf4, 0xf6}, {0xff, 0xff, 0xff}, {0xe7, 0xe9, 0xed}, {0xd2, 0xd6, 0xdc},
                        {0x1c, 0x20, 0x26}, {0x5c, 0x65, 0x72}, {0xa4, 0xab, 0xb5}};
constexpr Colours dark{{0x22, 0x25, 0x2a}, {0x2b, 0x2f, 0x35}, {0x38, 0x3d, 0x45}, {0x43, 0x49, 0x52},
                       {0xe6, 0xe8, 0xeb}, {0x9f, 0xa7, 0xb3}, {0x66, 0x6d, 0x78}};

// %1 window, %2 surface, %3 control, %4 border, %5 text, %6 muted, %7 faint, %8 accent, %9 bad
constexpr const char* style_sheet = R"(
  QLabel[role=title] { font-size: 22pt; font-weight: 600; }
  QLabel[role=heading] { font-weight: 600; }
  QLabel[role=muted] { color: %6; }
  QLabel[role=problem] { color: %9; }
  QWidget[role=card] { background: %2; border: 1px solid %4; border-radius: 6px; }
  QWidget[role=bar] { background: %2; border-bottom: 1px solid %4; }
  QWidget[role=footer] { border-top: 1px solid %4; }
  QWidget[role=drop] { background: %2; border: 2px dashed %7; border-radius: 10px; }
  QWidget[role=failure] { background: rgba(224, 75, 75, 50); border-bottom: 1px solid %9; }
  QPushButton { background: %3; border: 1px solid %4; border-radius: 4px; padding: 5px 12px; outline: none; }
  QPushButton:hover, QPushButton:focus { border-color: %8; }
  QPushButton:pressed { background: %4; }
  QPushButton[role=primary] { background: %8; border-color: %8; color: white; font-weight: 600; padding: 5px 18px; }
  QPushButton[role=primary]:hover, QPushButton[role=primary]:focus { border-color: %5; }
  QPushButton:disabled, QPushButton[role=primary]:disabled { background: transparent; border-color: %4; color: %7; }
  QPushButton[role=segment] { background: transparent; border-color: transparent; padding: 4px 8px; }
  QPushButton[role=segment]:hover, QPushButton[role=segment]:focus { background: %3; }
  QPushButton[role=segment]:checked { background: %8; color: white; }
  QPushButton[role=tab] { background: transparent; border: none; border-bottom: 3px solid transparent;
                          border-radius: 0; padding: 10px 14px 7px; color: %6; }
  QPushButton[role=tab]:hover, QPushButton[role=tab]:focus { color: %5; }
  QPushButton[role=tab]:checked { border-bottom-color: %8; color: %5; }
  QPushButton[role=tab]:disabled, QPushButton[role=segment]:disabled { background: transparent; color: %7; }
  QPushButton[role=small] { padding: 3px 8px; }
  QPushButton[role=fold] { background: transparent; border: none; padding: 4px 0; text-align: left; color: %8; }
  QLineEdit { background: %2; border: 1px solid %4; border-radius: 4px; padding: 3px 4px; }
  QLineEdit[empty=true] { font-style: italic; }
  QLineEdit[role=missing] { border-color: #f08c1e; }
  QLineEdit:focus { border-color: %8; }
  QLineEdit[role=problem] { border-color: %9; }
  QLineEdit:disabled { background: transparent; color: %6; }
  QSlider { min-height: 18px; }
  QSlider::groove { background: %4; border-radius: 2px; height: 4px; }
  QSlider::handle { background: %8; border: 1px solid %8; border-radius: 7px; width: 12px; margin: -5px 0; }
  QSlider::handle:focus { border-color: %5; }
  QSlider::handle:disabled { background: %7; border-color: %7; }
  QProgressBar { background: %3; border: none; border-radius: 3px; max-height: 6px; }
  QProgressBar::chunk { background: %8; border-radius: 3px; }
  QScrollBar { background: transparent; border: none; }
  QScrollBar:vertical { width: 10px; }
  QScrollBar:horizontal { height: 10px; }
  QScrollBar::handle { background: %7; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 6px; }
  QScrollBar::handle:horizontal { min-height: 6px; min-width: 24px; }
  QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
  QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }
  QSplitter::handle { background: %4; }
  QStatusBar { background: %2; border-top: 1px solid %4; }
  QStatusBar::item { border: none; }
  QStatusBar QPushButton { padding: 1px 10px; }
  QTreeWidget { background: transparent; border: none; outline: none; }
  QTreeWidget::item { padding: 4px 6px; border: none; }
  QTreeWidget::item:hover, QTreeWidget::item:selected { background: %3; color: %5; }
  QTreeWidget QHeaderView, QTreeWidget QHeaderView::section { background: transparent; color: %6; border: none; }
  QTreeWidget QHeaderView::section { border-bottom: 1px solid %4; padding: 4px 9px; }
  QToolTip { background: %1; color: %5; border: 1px solid %4; padding: 4px; }
)";

/// Flattens what a style sheet cannot without pictures of ticks and arrows. Fusion's own boxes vanish on a dark
/// palette.
class FlatStyle final : public QProxyStyle {
 public:
  FlatStyle() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    const bool is_box = element == PE_IndicatorCheckBox;
    if (!is_box && element != PE_PanelButtonCommand)
      return QProxyStyle::drawPrimitive(element, option, painter, widget);
    const QPalette colours = QApplication::palette();
    const bool is_ticked = is_box && option->state & State_On;
    const QColor accent = option->state & State_Enabled ? ink::accent : colours.mid().color();
    const QColor edge = is_box ? colours.color(QPalette::Disabled, QPalette::Text) : colours.mid().color();
    const QRectF area = QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(is_ticked || option->state & State_HasFocus ? accent : edge);
    painter->setBrush(is_ticked ? accent : colours.base().color());
    painter->drawRoundedRect(area, 3, 3);
    const auto at = [&](double x, double y) { return area.topLeft() + area.width() * QPointF(x, y); };
    painter->setPen(QPen(Qt::white, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    if (is_ticked) painter->drawPolyline(QPolygonF{at(0.24, 0.52), at(0.43, 0.71), at(0.77, 0.3)});
    painter->restore();
  }

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* extra) const override {
    if (hint == SH_Slider_AbsoluteSetButtons) return Qt::LeftButton;  // a click goes where it points
    if (hint == SH_ComboBox_AllowWheelScrolling) return 0;            // else scrolling a panel changes a setting unseen
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_ItemView_ActivateItemOnSingleClick) return 0;
    return QProxyStyle::styleHint(hint, option, widget, extra);
  }
};

}  // namespace

void apply_theme(Theme theme) {
  static const bool system_is_dark = [] {
    const bool is_dark = QApplication::palette().window().color().lightness() < 128;
    QApplication::setStyle(new FlatStyle);
    return is_dark;
  }();
  const Colours& colours = theme == Theme::dark || (theme == Theme::system && system_is_dark) ? dark : light;
  QPalette palette(colours.control, colours.window);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, colours.text);
    palette.setColor(QPalette::Disabled, role, colours.faint);
  }
  palette.setColor(QPalette::Base, colours.surface);
  palette.setColor(QPalette::Mid, colours.border);
  palette.setColor(QPalette::PlaceholderText, colours.muted);
  palette.setColor(QPalette::Highlight, ink::accent);
  palette.setColor(QPalette::HighlightedText, Qt::white);
  QApplication::setPalette(palette);
  qApp->setStyleSheet(QString(style_sheet)
                          .arg(colours.window.name(), colours.surface.name(), colours.control.name(),
                               colours.border.name(), colours.text.name(), colours.muted.name(), colours.faint.name(),
                               ink::accent.name(), ink::bad.name()));
}

QPixmap logo(int side) {
  QPixmap picture(side, side);
  picture.fill(Qt::transparent);
  QPainter painter(&picture);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.scale(side / 128.0, side / 128.0);
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(0x10, 0x20, 0x2e));
  painter.drawRoundedRect(QRectF(4, 4, 120, 120), 26, 26);
  painter.translate(64, 64);
  painter.setPen(QPen(QColor(0x5f, 0xe0, 0xc4), 2));
  painter.setBrush(QColor(0x2f, 0xc4, 0xa5, 71));
  for (int disc = 0; disc < 6; ++disc) {
    painter.drawEllipse(QPointF(28, 0), 22, 22);
    painter.rotate(60);
  }
  painter.setPen(QPen(QColor(0xff, 0xf3, 0xc9), 2));
  painter.setBrush(QColor(0xff, 0xd9, 0x66, 217));
  painter.drawEllipse(QPointF(), 22, 22);
  painter.end();
  return picture;
}

}  // namespace fpmkit::viewer
