#pragma once

#include <Eigen/Core>

namespace fpmkit {

/// design * moves = seen, with equal noise in each row. The moves are pairs of (row, column) in pixels: a steady one
/// over the whole capture, and then one more for each of its equal legs.
struct MoveEquations {
  Eigen::MatrixXd design;
  Eigen::VectorXd seen;
};

/// The specimen may move steadily, wander and jump. This chooses the mix with the most evidence, and gives the
/// likeliest moves under it.
Eigen::VectorXd likeliest_moves(const MoveEquations& equations);

}  // namespace fpmkit
