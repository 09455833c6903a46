#include <QHeaderView>
#include <QTreeWidget>

#include "app/viewer/pages/page.hpp"
#include "app/viewer/widgets/controls.hpp"
#include "app/viewer/widgets/theme.hpp"

namespace fpmkit::viewer {
namespace {

QLabel* centred(QLabel* text) {
  text->setAlignment(Qt::AlignCenter);
  return text;
}

class StartPage final : public Page {
 public:
  explicit StartPage(Commands& all_commands) : Page(all_commands) {
    QPixmap picture = logo(192);
    picture.setDevicePixelRatio(3);
    auto* const emblem = new QLabel;
    emblem->setPixmap(picture);
    QWidget* const names = column({label("fpmkit", "title"), label("Fourier ptychographic microscopy", "muted")});
    names->layout()->setSpacing(0);

    QPushButton* const sample =
        button("Try a sample", "Simulate a small stack, and open it", [this] { commands.open_sample(); });
    sample->setProperty("role", "primary");
    QWidget* const drop = column(
        {centred(label("Drop a file or a folder here", "heading")),
         centred(label("A folder of TIFF, PNG or BMP frames; a TIFF, MAT or HDF5 stack;\n"
                       "three of these for colour; or a saved result",
                       "muted")),
         row({nullptr,
              button("Open file…", "A stack, one for each colour, or a result", [this] { commands.choose_files(); }),
              button("Open folder…", "A folder with one image for each LED", [this] { commands.choose_folder(); }),
              sample, nullptr},
             8)},
        36);
    drop->setProperty("role", "drop");

    recent_->setObjectName("recent");
    recent_->setColumnCount(2);
    recent_->setHeaderHidden(true);
    recent_->setRootIsDecorated(false);
    recent_->setTextElideMode(Qt::ElideMiddle);
    recent_->setColumnWidth(0, 260);
    recent_->setFixedHeight(8 * (fontMetrics().height() + 10));
    const auto open = [this](QTreeWidgetItem* item) { commands.open(entries_.at(recent_->indexOfTopLevelItem(item))); };
    connect(recent_, &QTreeWidget::itemClicked, this, open);
    connect(recent_, &QTreeWidget::itemActivated, this, open);

    QWidget* const middle = column({nullptr, row({emblem, growing(names)}), drop, recent_title_, recent_, nullptr});
    middle->layout()->setSpacing(16);
    middle->setFixedWidth(660);
    fill(this, row({nullptr, middle, nullptr}));
    follow({Change::result}, [this] { list_recent(); });
  }

 private:
  void list_recent() {
    recent_->clear();
    entries_ = Commands::recent();
    for (const Commands::Paths& paths : entries_) {
      auto* const item = new QTreeWidgetItem(
          recent_, {text_of(name_of_data(paths)), name_of(without_last_slash(paths[0]).parent_path())});
      item->setForeground(1, QColor(0x85, 0x8d, 0x99));
    }
    for (QWidget* const widget : Widgets{recent_title_, recent_}) widget->setVisible(recent_->topLevelItemCount() > 0);
  }

  std::vector<Commands::Paths> entries_;
  QLabel* recent_title_ = label("Recent", "heading");
  QTreeWidget* recent_ = new QTreeWidget;
};

}  // namespace

QWidget* make_start_page(Commands& commands) { return new StartPage(commands); }

}  // namespace fpmkit::viewer
