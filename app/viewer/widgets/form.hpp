#pragma once

#include <QWidget>
#include <functional>
#include <string>
#include <vector>

class QFormLayout;
class QLabel;

namespace fpmkit::viewer {

/// A declared setting, as a form needs it.
struct Field {
  std::string key, help, unit;
  bool advanced = false;
  std::vector<std::string> choices;  ///< empty if the text is free; "off" and "on" make a check box
  bool names_file = false;
  /// An empty text means that nothing is chosen.
  std::function<std::string()> get;
  /// Throws an Error that says what is accepted.
  std::function<void(const std::string&)> set;
  /// Shown in an empty line.
  std::function<std::string()> hint;
};

/// What a form calls the field of this key.
QString title_of(std::string_view key);

/// Editors for fields, with the advanced ones folded away. Each editor is named by its field's key.
class Form : public QWidget {
 public:
  Form(const char* name, std::vector<Field> fields);

  /// Shows the fields' values, but not over text that is being typed or was refused, unless it is to `start_afresh`.
  void refresh(bool start_afresh = false);
  /// If not, it can still be read and unfolded.
  void set_editable(bool editable);
  void mark_missing(std::vector<std::string> keys);

  /// Why the first refused text in any form inside this widget was refused; empty if there is none.
  static QString refusal_in(const QWidget& root);

 private:
  struct Entry {
    Field field;
    QWidget* editor = nullptr;
    QLabel* complaint = nullptr;
    QFormLayout* layout = nullptr;
  };
  QWidget* make_editor(Entry& entry);
  void accept(Entry& entry, const QString& text);
  void show_state(const Entry& entry, bool with_complaint) const;

  std::vector<Entry> entries_;
  std::vector<std::string> missing_;
};

}  // namespace fpmkit::viewer
