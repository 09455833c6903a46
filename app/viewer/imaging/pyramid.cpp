#include "app/viewer/imaging/pyramid.hpp"

#include <algorithm>

#include "reconstruction/core/error.hpp"
#include "reconstruction/core/regions.hpp"

namespace fpmkit::viewer {
namespace {

constexpr int side = Pyramid::tile_side, overview_side = 1024;
/// A layer of up to so many pixels is loaded at once, so that it replaces another without a flicker.
constexpr std::size_t small_area = 1 << 20;

template <class Visit>
void for_each_tile(int level, Region region, const Visit& visit) {
  for (int row = region.row / side; row * side < region.end_row(); ++row) {
    for (int column = region.column / side; column * side < region.end_column(); ++column)
      visit(Pyramid::Key{level, row, column});
  }
}

/// Writes one row of means for each `factor` rows of the block. The last row and column may average fewer pixels.
void reduce(const Image<float>& block, int factor, float* means) {
  const auto [rows, columns] = block.extent;
  std::vector<float> sums(columns);
  for (int first = 0; first < rows; first += factor) {
    const int height = std::min(factor, rows - first);
    std::copy_n(&block(first, 0), columns, sums.begin());
    for (int row = first + 1; row < first + height; ++row) {
      for (int column = 0; column < columns; ++column) sums[column] += block(row, column);
    }
    for (int column = 0; column < columns; column += factor) {
      const int width = std::min(factor, columns - column);
      float sum = 0;
      for (int i = 0; i < width; ++i) sum += sums[column + i];
      *means++ = sum / float(width * height);
    }
  }
}

std::size_t bytes_of(const Pyramid::Tile& tile) { return tile.planes.size() * tile.planes[0].extent.area() * 4; }

}  // namespace

Pyramid::Pyramid(Layer layer, const std::stop_token& stop, std::size_t budget_bytes)
    : layer_(std::move(layer)),
      sample_(sorted_sample(layer_)),
      fitted_(fitted_shading(sample_)),
      budget_bytes_(budget_bytes) {
  const int longest = std::max(layer_.extent.rows, layer_.extent.columns);
  while (longest > side << top_level_) ++top_level_;
  while (longest > overview_side << overview_level_) ++overview_level_;
  const auto preload = [&](int level, bool rough) {
    for_each_tile(level, whole(extent(level)), [&](Key key) { insert(load(layer_, {key, rough}, stop)); });
  };
  if (layer_.extent.area() <= small_area) {
    for (int level = 0; level <= top_level_; ++level) preload(level, false);
  } else if (layer_.reach <= 1) {
    // From a slow disk, even one row in sixteen of a huge layer is too long to wait for.
    preload(overview_level_ > 3 ? top_level_ : overview_level_, overview_level_ > 1);
  }
}

Extent Pyramid::extent(int level) const {
  return {divide_up(layer_.extent.rows, 1 << level), divide_up(layer_.extent.columns, 1 << level)};
}

int Pyramid::level_for(double zoom) const { return std::clamp(int(std::lround(-std::log2(zoom))), 0, top_level_); }

std::vector<Pyramid::Order> Pyramid::wanted(int level, Region region) const {
  const bool rough_is_cheaper = (1 << level) > 2 * (layer_.reach + 1);
  std::vector<Order> orders;
  for_each_tile(level, region, [&](Key key) {
    const auto found = tiles_.find(key);
    if (found == tiles_.end() || found->second.order.rough)
      orders.push_back({key, found == tiles_.end() && rough_is_cheaper});
  });
  const Point centre{(region.row + region.rows / 2.0) / side - 0.5,
                     (region.column + region.columns / 2.0) / side - 0.5};
  std::ranges::sort(orders, {}, [&](const Order& order) {
    return std::pair(!order.rough, distance(centre, {double(order.key.row), double(order.key.column)}));
  });
  return orders;
}

Pyramid::Tile Pyramid::load(const Layer& layer, Order order, const std::stop_token& stop) {
  const int factor = 1 << order.key.level, span = side * factor;
  const Region area = overlap({order.key.row * span, order.key.column * span, span, span}, whole(layer.extent));
  // Blocks stay in the processor's cache, unless the rows round them would cost too much.
  const int block_rows = order.rough ? factor : round_up(std::max(side / factor, 16 * layer.reach + 1), factor);
  Tile tile{order};
  for (int plane = 0; plane < layer.planes; ++plane) {
    Image<float>& means =
        tile.planes.emplace_back(Extent{divide_up(area.rows, factor), divide_up(area.columns, factor)});
    for (int row = 0; row < area.rows; row += block_rows) {
      if (stop.stop_requested()) throw Cancelled();
      const int rows = std::min(block_rows, area.rows - row);
      const Region block = order.rough ? Region{area.row + row + rows / 2, area.column, 1, area.columns}
                                       : Region{area.row + row, area.column, rows, area.columns};
      reduce(layer.read(plane, block), factor, &means(row / factor, 0));
    }
  }
  return tile;
}

void Pyramid::insert(Tile tile) {
  const Key key = tile.order.key;
  tile.last_use = clock_;
  if (!tiles_.contains(key)) bytes_ += bytes_of(tile);
  tiles_.insert_or_assign(key, std::move(tile));
  while (bytes_ > budget_bytes_) {
    // The overview stands in for whatever is missing, so it stays; so does all that is on the screen.
    const auto age = [&](const auto& entry) {
      return entry.first.level < overview_level_ ? entry.second.last_use : clock_;
    };
    const auto oldest = std::ranges::min_element(tiles_, {}, age);
    if (age(*oldest) == clock_) return;
    bytes_ -= bytes_of(oldest->second);
    tiles_.erase(oldest);
  }
}

Pyramid::Tile* Pyramid::best_tile(Key key) {
  for (; key.level <= top_level_; key = {key.level + 1, key.row / 2, key.column / 2}) {
    if (const auto found = tiles_.find(key); found != tiles_.end()) return &found->second;
  }
  return nullptr;
}

void Pyramid::draw(int level, Region region, const Shading& shading, std::uint32_t* pixels) {
  ++clock_;
  for_each_tile(level, region, [&](Key key) {
    const Region part = overlap({key.row * side, key.column * side, side, side}, region);
    const auto line = [&](int row) {
      return pixels + std::size_t(row - region.row) * region.columns + (part.column - region.column);
    };
    Tile* const tile = best_tile(key);
    if (!tile) {
      for (int row = part.row; row < part.end_row(); ++row) std::fill_n(line(row), part.columns, 0);
      return;
    }
    tile->last_use = clock_;
    const int shift = tile->order.key.level - level, first = part.column >> shift;
    const std::size_t count = ((part.end_column() - 1) >> shift) - first + 1;
    std::uint32_t coarse[side];
    for (int row = part.row; row < part.end_row(); ++row) {
      if (row > part.row && row >> shift == (row - 1) >> shift) {
        std::copy_n(line(row - 1), part.columns, line(row));
        continue;
      }
      const auto values = [&](int plane) { return &tile->planes[plane]((row >> shift) % side, first % side); };
      std::uint32_t *const out = line(row), *const shaded = shift == 0 ? out : coarse;
      if (layer_.planes == 1) shading.shade({values(0), count}, shaded);
      if (layer_.planes == 3) shading.shade({values(0), count}, values(1), values(2), shaded);
      for (int i = 0; shift > 0 && i < part.columns; ++i) out[i] = coarse[((part.column + i) >> shift) - first];
    }
  });
}

}  // namespace fpmkit::viewer
