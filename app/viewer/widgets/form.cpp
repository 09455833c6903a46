#include "app/viewer/widgets/form.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QStyle>
#include <algorithm>

#include "app/viewer/widgets/controls.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit::viewer {
namespace {

constexpr const char* complaint_name = "complaint";

QString title_with_unit(const Field& field) {
  return title_of(field.key) + (field.unit.empty() ? "" : ", " + text_of(field.unit));
}

void add_file_button(QLineEdit* line) {
  QAction* const browse =
      line->addAction(line->style()->standardIcon(QStyle::SP_DirOpenIcon), QLineEdit::TrailingPosition);
  browse->setToolTip("Choose a file");
  QObject::connect(browse, &QAction::triggered, line, [line] {
    auto* const dialog = new QFileDialog(line->window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    QObject::connect(dialog, &QFileDialog::fileSelected, line, [line](const QString& name) {
      line->selectAll();
      line->insert(name);
    });
    dialog->open();
  });
}

}  // namespace

QString title_of(std::string_view key) {
  static const QHash<QString, QString> titles{
      {"na", "Objective's NA"},   {"pixel", "Camera pixel"}, {"board", "LED board"},      {"pitch", "LED pitch"},
      {"height", "Board height"}, {"order", "LED order"},    {"leds", "LED list"},        {"dark", "Dark frames"},
      {"flat", "Flat frames"},    {"roi", "Region"},         {"gpu-memory", "GPU memory"}};
  return titles.value(text_of(key), capitalised(text_of(key).replace('-', ' ')));
}

Form::Form(const char* name, std::vector<Field> fields) {
  setObjectName(name);
  QWidget *const basic = new QWidget, *const advanced = new QWidget;
  for (QWidget* const part : {basic, advanced}) {
    auto* const layout = new QFormLayout(part);
    layout->setContentsMargins({});
    layout->setVerticalSpacing(5);
    layout->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  }
  int title_width = 0;
  for (const Field& field : fields)
    title_width = std::max(title_width, fontMetrics().horizontalAdvance(title_with_unit(field)));
  entries_.reserve(fields.size());  // editors refer to their entries
  for (Field& field : fields) {
    Entry& entry = entries_.emplace_back(Entry{std::move(field)});
    entry.editor = make_editor(entry);
    entry.editor->setObjectName(text_of(entry.field.key));
    entry.editor->setAccessibleName(title_with_unit(entry.field));
    entry.complaint = label({}, "problem", complaint_name);
    entry.layout = static_cast<QFormLayout*>((entry.field.advanced ? advanced : basic)->layout());
    auto* const title = new QLabel(title_with_unit(entry.field));
    title->setMinimumWidth(title_width);
    for (QWidget* const widget : Widgets{title, entry.editor}) widget->setToolTip(tip(text_of(entry.field.help)));
    entry.layout->addRow(title, entry.editor);
    entry.layout->addRow(entry.complaint);
  }

  auto* const fold = new QPushButton("▸ Advanced");
  fold->setObjectName(QString(name) + " advanced");
  fold->setProperty("role", "fold");
  fold->setCheckable(true);
  connect(fold, &QPushButton::toggled, this, [=](bool open) {
    fold->setText(open ? "▾ Advanced" : "▸ Advanced");
    advanced->setVisible(open);
  });
  fill(this, column({basic, fold, advanced}));
  advanced->hide();
  refresh(true);
}

QWidget* Form::make_editor(Entry& entry) {
  const Field& field = entry.field;
  if (field.choices == std::vector<std::string>{"off", "on"}) {
    auto* const box = new QCheckBox;
    connect(box, &QCheckBox::clicked, this, [this, &entry](bool on) { accept(entry, on ? "on" : "off"); });
    return box;
  }
  if (!field.choices.empty()) {
    auto* const list = new QComboBox;
    for (const std::string& choice : field.choices)
      list->addItem(choice.empty() ? "none" : text_of(choice), text_of(choice));
    connect(list, &QComboBox::activated, this, [this, &entry, list] { accept(entry, list->currentData().toString()); });
    return list;
  }
  auto* const line = new QLineEdit;
  connect(line, &QLineEdit::textEdited, this, [this, &entry](const QString& text) { accept(entry, text.trimmed()); });
  connect(line, &QLineEdit::editingFinished, this, [this, &entry] { show_state(entry, true); });
  // A hint must not be taken for a value that was typed.
  line->setProperty("empty", true);
  connect(line, &QLineEdit::textChanged, line, [line](const QString& text) { restyle(line, "empty", text.isEmpty()); });
  if (field.names_file) add_file_button(line);
  return line;
}

void Form::accept(Entry& entry, const QString& text) {
  try {
    entry.field.set(text.toStdString());
    entry.complaint->clear();
  } catch (const Error& refusal) {
    entry.complaint->setText(text_of(refusal.what()));
    entry.field.set("");  // else what was typed on the way here would stand
  }
  show_state(entry, false);
}

void Form::show_state(const Entry& entry, bool with_complaint) const {
  const bool refused = !entry.complaint->text().isEmpty();
  if (!refused || with_complaint) entry.layout->setRowVisible(entry.complaint, refused);
  restyle(entry.editor, "role",
          refused                                            ? "problem"
          : std::ranges::contains(missing_, entry.field.key) ? "missing"
                                                             : "");
}

void Form::refresh(bool start_afresh) {
  for (const Entry& entry : entries_) {
    const QString value = text_of(entry.field.get());
    if (auto* const box = qobject_cast<QCheckBox*>(entry.editor)) box->setChecked(value == "on");
    if (auto* const list = qobject_cast<QComboBox*>(entry.editor))
      list->setCurrentIndex(std::max(list->findData(value), 0));
    if (auto* const line = qobject_cast<QLineEdit*>(entry.editor)) {
      line->setPlaceholderText(text_of(entry.field.hint()));
      if (start_afresh || (!line->hasFocus() && !value.isEmpty())) entry.complaint->clear();
      if (start_afresh || (!line->hasFocus() && entry.complaint->text().isEmpty())) {
        line->setText(value);
        line->setCursorPosition(0);
      }
    }
    show_state(entry, false);
  }
}

void Form::set_editable(bool editable) {
  for (const Entry& entry : entries_) entry.editor->setEnabled(editable);
}

void Form::mark_missing(std::vector<std::string> keys) {
  missing_ = std::move(keys);
  for (const Entry& entry : entries_) {
    show_state(entry, false);
    if (entry.field.advanced && std::ranges::contains(missing_, entry.field.key))
      findChild<QPushButton*>(objectName() + " advanced")->setChecked(true);
  }
}

QString Form::refusal_in(const QWidget& root) {
  for (const QLabel* const complaint : root.findChildren<QLabel*>(complaint_name)) {
    if (!complaint->text().isEmpty()) return complaint->text();
  }
  return {};
}

}  // namespace fpmkit::viewer
