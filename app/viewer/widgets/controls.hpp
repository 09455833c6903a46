#pragma once

#include <QBoxLayout>
#include <QButtonGroup>
#include <QLabel>
#include <QPushButton>
#include <QSplitter>
#include <filesystem>
#include <functional>
#include <initializer_list>

// Pages are assembled from these. Each gives its widget a name, by which layouts are remembered and tests find it.

namespace fpmkit::viewer {

using Widgets = std::initializer_list<QWidget*>;

inline QString text_of(std::string_view text) { return QString::fromUtf8(text.data(), qsizetype(text.size())); }
QString name_of(const std::filesystem::path& path);
std::filesystem::path path_of(const QString& name);
/// Absolute, and with a leading tilde read as a shell would.
std::filesystem::path typed_path(const QString& text);
QString capitalised(const QString& text);
/// With three significant digits, a true minus sign and no exponent below a million.
QString number(double value, int digits = 3);
/// With the decimals that tell values this far apart, so that those which stand together look alike.
QString number_to(double value, double step);
/// In nm, µm or mm, as suits it.
QString length_text(double metres);
/// 1, 2 or 5 times a power of ten, and no more than this.
double round_step(double most);
/// A tooltip that wraps, and shows any markup as text.
QString tip(const QString& text);

/// Plain, wrapping text. The roles are the style sheet's: "title", "heading", "muted" and "problem".
QLabel* label(const QString& text = {}, const char* role = "", const char* name = "");
/// A heading with room above it.
QLabel* section(const QString& title);
QPushButton* button(const QString& text, const QString& help, const std::function<void()>& on_click);
/// Changes a property that the style sheet goes by.
void restyle(QWidget* widget, const char* property, const QVariant& value);

/// A null widget is a stretch.
QWidget* row(Widgets widgets, int margin = 0);
QWidget* column(Widgets widgets, int margin = 0);
/// Gives a member of a row or column the spare room.
QWidget* growing(QWidget* widget, int share = 1);
/// A framed body under a title, and perhaps over a remark.
QWidget* card(const QString& title, QWidget* body, QWidget* remark = nullptr);
/// A scrolling column for the side of a page.
QWidget* side_panel(Widgets widgets, int width = 290);
/// The growing members take the spare room.
QSplitter* split(const char* name, Qt::Orientation orientation, Widgets widgets);
/// Makes one widget the whole of another.
void fill(QWidget* outer, QWidget* inner);

/// A row of buttons of which one is down.
class Choice : public QWidget {
 public:
  struct Entry {
    QString text, help;
  };
  Choice(const std::vector<Entry>& entries, const std::function<void(int)>& on_choice, const char* role = "segment");

  int chosen() const { return group_.checkedId(); }
  /// Does not call back.
  void choose(int index) { entry(index)->setChecked(true); }
  QAbstractButton* entry(int index) const { return group_.button(index); }

 private:
  QButtonGroup group_;
};

}  // namespace fpmkit::viewer
