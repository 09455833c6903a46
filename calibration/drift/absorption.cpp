#include "calibration/drift/absorption.hpp"

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <map>

namespace fpmkit {
namespace {

constexpr int cells_per_radius = 4;
/// The pupil's defocus and its two astigmatisms.
constexpr int bends = 3;

/// A disc that covers a cell of the spectrum.
struct Cover {
  int frame = 0;
  double weight = 0;
  Point place;  ///< of the cell in the pupil, whose rim has radius 1
};

std::map<std::pair<int, int>, std::vector<Cover>> covers_of_cells(const FramePrediction& prediction, int cell_side) {
  const double radius = prediction.shape.pupil_radius;
  const int reach = int(radius) / cell_side + 2;
  std::map<std::pair<int, int>, std::vector<Cover>> covers;
  for (const Exposure& exposure : prediction.exposures) {
    const Index centre = exposure.centre;
    for (int y = centre.row / cell_side - reach; y <= centre.row / cell_side + reach; ++y) {
      for (int x = centre.column / cell_side - reach; x <= centre.column / cell_side + reach; ++x) {
        const Point place{(y * cell_side - centre.row) / radius, (x * cell_side - centre.column) / radius};
        if (length(place) < 1 && exposure.weight > 0)
          covers[{y, x}].push_back({exposure.frame, exposure.weight, place});
      }
    }
  }
  return covers;
}

double power_in_cell(const FramePrediction& prediction, std::pair<int, int> cell, int side) {
  double sum = 0;
  for (int i = 0; i < side * side; ++i)
    sum += power(
        prediction.spectrum_at({cell.first * side - side / 2 + i / side, cell.second * side - side / 2 + i % side}));
  return sum;
}

}  // namespace

Eigen::MatrixXd unabsorbed_shifts(const FramePrediction& prediction) {
  // The solver's error is about the spectrum's power times the squared phase by which a disc departs from the mean of
  // those that overlap there. That phase is linear in each frame's tilt and piston, and in the pupil's bends.
  const Eigen::Index frames = std::ssize(prediction.exposures), tilts = 2 * frames, others = frames + bends;
  const int cell_side = int(prediction.shape.pupil_radius / cells_per_radius) | 1;
  Eigen::MatrixXd error = Eigen::MatrixXd::Zero(tilts + others, tilts + others);
  std::vector<Eigen::Matrix3d> moments(frames, Eigen::Matrix3d::Zero());
  for (const auto& [cell, covers] : covers_of_cells(prediction, cell_side)) {
    const double cell_power = power_in_cell(prediction, cell, cell_side);
    const Eigen::Index count = std::ssize(covers);
    Eigen::MatrixXd phases = Eigen::MatrixXd::Zero(count, 3 * count + bends);
    Eigen::VectorXd weights(count);
    std::vector<Eigen::Index> unknowns;
    for (Eigen::Index i = 0; i < count; ++i) {
      const auto [y, x] = covers[i].place;
      const Eigen::Index frame = covers[i].frame;
      const Eigen::RowVector3d own(y, x, 1);
      phases.block<1, 3>(i, 3 * i) = own;
      phases.row(i).tail<bends>() << y * y, y * x, x * x;
      weights[i] = covers[i].weight;
      unknowns.insert(unknowns.end(), {2 * frame, 2 * frame + 1, tilts + frame});
      moments[frame] += cell_power * weights[i] * own.transpose() * own;
    }
    for (int bend = 0; bend < bends; ++bend) unknowns.push_back(tilts + frames + bend);
    const Eigen::RowVectorXd common = weights.transpose() * phases / weights.sum();
    phases.rowwise() -= common;
    const Eigen::MatrixXd weighted = cell_power * weights.asDiagonal() * phases;
    error(unknowns, unknowns) += phases.transpose() * weighted;
  }

  // The pistons and the bends settle where the error is least. The damping holds those that nothing ties.
  constexpr double damping = 1e-9, tiny = 1e-30;
  Eigen::MatrixXd settling = error.bottomRightCorner(others, others);
  settling.diagonal().array() = (1 + damping) * settling.diagonal().array() + tiny;
  const Eigen::MatrixXd eased = settling.llt().matrixL().solve(error.bottomLeftCorner(others, tilts));
  Eigen::MatrixXd pull = error.topLeftCorner(tilts, tilts) - eased.transpose() * eased;

  // A frame seems shifted by the pull on its tilt, over that tilt's stiffness against a fixed field.
  for (Eigen::Index frame = 0; frame < frames; ++frame) {
    const Eigen::Matrix3d& moment = moments[frame];
    const Eigen::Matrix3d compliance =
        (moment + (damping * moment(2, 2) + tiny) * Eigen::Matrix3d::Identity()).inverse();
    pull.middleRows<2>(2 * frame) = compliance.topLeftCorner<2, 2>() * pull.middleRows<2>(2 * frame);
  }
  return pull;
}

}  // namespace fpmkit
