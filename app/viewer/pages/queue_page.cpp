#include <QCheckBox>
#include <QDropEvent>
#include <QHeaderView>
#include <QLineEdit>
#include <QTreeWidget>

#include "app/pipeline/batch/batch.hpp"
#include "app/pipeline/watch/watch.hpp"
#include "app/viewer/pages/page.hpp"
#include "app/viewer/widgets/theme.hpp"

namespace fpmkit::viewer {
namespace {

namespace fs = std::filesystem;

enum Column { name_column, state_column, detail_column };
constexpr int input_role = Qt::UserRole, result_role = Qt::UserRole + 1, is_queued_role = Qt::UserRole + 2;

class QueuePage final : public Page {
 public:
  explicit QueuePage(Commands& all_commands) : Page(all_commands) {
    setAcceptDrops(true);
    list_->setObjectName("queue");
    list_->setHeaderLabels({"Data", "State", "Result"});
    list_->setRootIsDecorated(false);
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->setColumnWidth(name_column, 260);
    list_->setColumnWidth(state_column, 170);
    connect(list_, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* item) {
      const QString result = item->data(0, result_role).toString();
      if (!result.isEmpty()) commands.open({path_of(result)});
    });
    connect(list_, &QTreeWidget::itemSelectionChanged, this, [this] { refresh(); });
    output_->setObjectName("results folder");
    output_->setPlaceholderText("Made if it is missing");
    same_setup_->setObjectName("same set-up");
    same_setup_->setToolTip(tip("Folders of bare frames need this. It overrides what a stack's own file says."));
    once_->setToolTip(tip("The others then take that profile, and search only for their focus"));

    const auto choose_output = [this] {
      commands.choose("Choose a folder for the results", QFileDialog::Directory, {},
                      [this](const Commands::Paths& paths) { output_->setText(name_of(paths[0])); });
    };
    settings_ = column(
        {row({growing(output_), button("Choose…", "The folder for the results", choose_output)}), same_setup_, once_});
    QWidget* const panel = side_panel(
        {label("Many data sets", "heading"),
         label("Each is solved whole, with the Picture page's settings. A result that is up to date is kept.", "muted"),
         section("Folder for the results"), settings_, row({run_, follow_}), nullptr},
        330);
    const auto adder = [this](const QString& title, QFileDialog::FileMode mode) {
      return [=, this] { commands.choose(title, mode, {}, [this](const Commands::Paths& paths) { add(paths); }); };
    };
    editing_ = row({button("Add files…", "Stacks", adder("Add stacks", QFileDialog::ExistingFiles)),
                    button("Add folder…", "A folder of frames, or one to search for stacks",
                           adder("Add a folder", QFileDialog::Directory)),
                    remove_});
    QWidget* const table = column(
        {row({growing(label("Drop data here. Double-click a finished line to open its result.", "muted")), editing_}),
         growing(list_)},
        12);
    table->setProperty("role", "card");
    fill(this, split("queue columns", Qt::Horizontal, {panel, growing(column({table}, 10))}));
    follow({Change::job, Change::capture}, [this] { refresh(); });
  }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override { accept_paths(*event); }
  void dropEvent(QDropEvent* event) override { add(accept_paths(*event)); }

 private:
  QTreeWidgetItem* item_for(const fs::path& input) {
    const fs::path path = without_last_slash(absolute(input).lexically_normal());
    QTreeWidgetItem*& item = items_[path];
    if (item) return item;
    item = new QTreeWidgetItem(list_, {name_of(path.filename())});
    item->setData(0, input_role, name_of(path));
    item->setToolTip(name_column, tip(name_of(path)));
    return item;
  }

  void add(const Commands::Paths& paths) {
    for (const fs::path& path : paths) {
      item_for(path)->setData(0, is_queued_role, true);
      show_state(path, "Not done yet");
    }
    refresh();
  }

  void remove_selected() {
    for (const QTreeWidgetItem* const item : list_->selectedItems()) {
      items_.erase(path_of(item->data(0, input_role).toString()));
      delete item;
    }
    refresh();
  }

  Commands::Paths queued() const {
    Commands::Paths paths;
    for (int i = 0; i < list_->topLevelItemCount(); ++i) {
      const QTreeWidgetItem& item = *list_->topLevelItem(i);
      if (item.data(0, is_queued_role).toBool()) paths.push_back(path_of(item.data(0, input_role).toString()));
    }
    return paths;
  }

  void show_state(const fs::path& input, const QString& state, const QString& detail = {}, const QBrush& ink = {}) {
    QTreeWidgetItem& item = *item_for(input);
    item.setText(state_column, state);
    item.setForeground(state_column, ink);
    item.setText(detail_column, detail.section('\n', 0, 0));
    item.setToolTip(detail_column, detail.isEmpty() ? "" : tip(detail));
  }

  void show_outcome(const StackOutcome& outcome) {
    using Status = StackOutcome::Status;
    if (outcome.status == Status::pending) return;
    const QString state = outcome.status == Status::done ? "Done in " + number(outcome.seconds, 2) + " s"
                          : outcome.has_result()         ? "Up to date"
                                                         : "Failed";
    show_state(outcome.input, state, outcome.has_result() ? name_of(outcome.result) : text_of(outcome.error),
               outcome.has_result() ? ink::good : ink::bad);
    item_for(outcome.input)->setData(0, result_role, name_of(outcome.result));
  }

  /// Empty, and the user told, if something is amiss.
  std::optional<BatchSettings> settings() const {
    if (!commands.forms_are_valid()) return {};
    if (output_->text().trimmed().isEmpty()) {
      session.mailbox().on_failure("Choose a folder for the results first.");
      return {};
    }
    BatchSettings chosen{.output_folder = typed_path(output_->text().trimmed()), .processing = session.processing()};
    chosen.processing.options = for_other_data(session.options());
    chosen.calibrate_once = once_->isChecked();
    if (same_setup_->isChecked()) {
      chosen.input = {.setup = session.data().input.setup, .profile = session.data().input.profile};
      chosen.processing.options.numerical_aperture = session.options().numerical_aperture;
    }
    return chosen;
  }

  void run() {
    const std::optional<BatchSettings> chosen = settings();
    if (!chosen) return;
    add(queued());
    const auto work = [this, job = BatchJob{queued(), *chosen}](const Task& task, const Progress& progress) -> Reply {
      // A folder may hold more stacks than one, so the share is a guess that must not pass the end.
      std::size_t settled = 0;
      const auto tell = [&](const StackOutcome& outcome) {
        task.post([this, outcome] { show_outcome(outcome); });
        ++settled;
        progress.on_update("", double(settled) / double(std::max(job.inputs.size(), settled + 1)));
      };
      return [this, outcomes = run_batch(job, tell, task.stop)] {
        for (const fs::path& input : queued()) {
          const auto lies_within = [&](const StackOutcome& outcome) {
            return outcome.input.string().starts_with((input / "").string());
          };
          if (std::ranges::any_of(outcomes, lies_within)) show_state(input, "Searched");
        }
        for (const StackOutcome& outcome : outcomes) show_outcome(outcome);
      };
    };
    session.queue().start("Running the queue", work, session.mailbox().on_failure);
  }

  void follow_folder(const WatchJob& job) {
    const auto work = [this, job](const Task& task, const Progress& progress) -> Reply {
      const auto on_frames = [&](const fs::path& folder, int landed, int expected) {
        const QString state =
            (expected > 0 ? QString("%1 of %2").arg(landed).arg(expected) : QString::number(landed)) + " frames";
        task.post([=, this] { show_state(folder, state); });
      };
      const auto on_outcome = [&](const StackOutcome& outcome) {
        task.post([this, outcome] { show_outcome(outcome); });
      };
      watch_folder(job, {on_frames, on_outcome}, {.stop = progress.stop});
      return {};
    };
    session.queue().start("Following " + without_last_slash(job.folder).filename().string(), work,
                          session.mailbox().on_failure);
  }

  void refresh() {
    const bool is_idle = !session.queue().busy();
    for (QWidget* const widget : Widgets{settings_, editing_, follow_}) widget->setEnabled(is_idle);
    run_->setEnabled(is_idle && !queued().empty());
    remove_->setEnabled(!list_->selectedItems().isEmpty());
    same_setup_->setEnabled(!session.data().input.paths.empty());
    if (session.data().input.paths.empty()) same_setup_->setChecked(false);
  }

  std::map<fs::path, QTreeWidgetItem*> items_;
  QTreeWidget* list_ = new QTreeWidget;
  QLineEdit* output_ = new QLineEdit;
  QCheckBox *same_setup_ = new QCheckBox("Use the open data's set-up and profile"),
            *once_ = new QCheckBox("Calibrate only on the first");
  QWidget *settings_ = nullptr, *editing_ = nullptr;
  QPushButton* run_ = button("Run the queue", "Reconstruct each line", [this] { run(); });
  QPushButton* remove_ =
      button("Remove", "Take the selected lines off the list; no file is touched", [this] { remove_selected(); });
  QPushButton* follow_ =
      button("Follow a folder…", "Reconstruct each stack that arrives in a folder, until you cancel", [this] {
        if (const std::optional<BatchSettings> chosen = settings()) {
          commands.choose("Follow a folder", QFileDialog::Directory, {},
                          [this, how = *chosen](const Commands::Paths& paths) { follow_folder({paths[0], how}); });
        }
      });
};

}  // namespace

QWidget* make_queue_page(Commands& commands) { return new QueuePage(commands); }

}  // namespace fpmkit::viewer
