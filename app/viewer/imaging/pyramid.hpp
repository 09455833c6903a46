#pragma once

#include <compare>
#include <map>
#include <stop_token>

#include "app/viewer/imaging/layer.hpp"
#include "app/viewer/imaging/shading.hpp"

namespace fpmkit::viewer {

/// A layer at every power-of-two reduction, as a bounded cache of tiles. Tiles are loaded on any thread; the rest
/// belongs to one thread at a time.
class Pyramid {
 public:
  static constexpr int tile_side = 256;

  struct Key {
    int level = 0, row = 0, column = 0;
    auto operator<=>(const Key&) const = default;
  };
  /// A rough tile is made from one of the layer's rows for each of its own, which is far less to read.
  struct Order {
    Key key;
    bool rough = false;
  };
  struct Tile {
    Order order;
    std::vector<Image<float>> planes;
    std::uint64_t last_use = 0;
  };

  /// Samples the layer and loads an overview, so it is made on a worker.
  explicit Pyramid(Layer layer, const std::stop_token& stop = {}, std::size_t budget_bytes = 160 << 20);

  const Layer& layer() const { return layer_; }
  std::span<const float> sample() const { return sample_; }
  const Shading& fitted() const { return fitted_; }
  Extent extent(int level) const;
  /// The level whose pixels are nearest to the screen's, where one of the layer's covers `zoom` of those.
  int level_for(double zoom) const;
  std::size_t bytes() const { return bytes_; }

  /// What would improve a region of a level, the most urgent first.
  std::vector<Order> wanted(int level, Region region) const;
  static Tile load(const Layer& layer, Order order, const std::stop_token& stop);
  void insert(Tile tile);

  /// Fills a region of a level, row-major, from the best tiles at hand. It is transparent where there are none.
  void draw(int level, Region region, const Shading& shading, std::uint32_t* pixels);

 private:
  Tile* best_tile(Key key);

  Layer layer_;
  std::vector<float> sample_;
  Shading fitted_;
  int top_level_ = 0, overview_level_ = 0;
  std::map<Key, Tile> tiles_;
  std::size_t budget_bytes_, bytes_ = 0;
  std::uint64_t clock_ = 0;
};

}  // namespace fpmkit::viewer
