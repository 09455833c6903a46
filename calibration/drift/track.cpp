#include "calibration/drift/track.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

#include "calibration/drift/absorption.hpp"
#include "calibration/drift/motion.hpp"
#include "reconstruction/core/statistics.hpp"

namespace fpmkit {
namespace {

/// A longer capture has its frames share legs.
constexpr int most_legs = 256;
/// Of time from a linear function of the direction, relative to its spread. A board's own curve of sines gives less,
/// and a zigzag more.
constexpr double least_departure = 0.04;

/// Where time runs with the LEDs' direction, as under row-by-row lighting, a steady drift along that direction is the
/// same as an aberration. This takes a steady move to the part of it that can be told from one.
Eigen::Matrix2d telling_part(std::span<const Exposure> exposures) {
  Eigen::MatrixX2d places(exposures.size(), 2);
  for (const Exposure& exposure : exposures) places.row(exposure.frame) << exposure.centre.row, exposure.centre.column;
  places.rowwise() -= places.colwise().mean().eval();
  const Eigen::VectorXd times = Eigen::VectorXd::LinSpaced(places.rows(), -1, 1);
  const Eigen::Vector2d slope = (places.transpose() * places).ldlt().solve(places.transpose() * times);
  const double departure = (times - places * slope).norm() / times.norm();
  const Eigen::Vector2d along = slope.normalized();
  if (departure >= least_departure) return Eigen::Matrix2d::Identity();
  return Eigen::Matrix2d::Identity() - along * along.transpose();
}

/// Takes the moves of `MoveEquations` to the frames' shifts.
Eigen::MatrixXd shifts_from_moves(std::span<const Exposure> exposures) {
  const Eigen::Index frames = std::ssize(exposures), legs = std::min<Eigen::Index>(frames - 1, most_legs);
  const Eigen::Matrix2d steady = telling_part(exposures);
  Eigen::MatrixXd shifts(2 * frames, 2 * (1 + legs));
  for (Eigen::Index frame = 0; frame < frames; ++frame) {
    const double time = double(frame) / double(frames - 1);
    shifts.block<2, 2>(2 * frame, 0) = time * steady;
    for (Eigen::Index leg = 0; leg < legs; ++leg) {
      shifts.block<2, 2>(2 * frame, 2 * (1 + leg)) =
          std::clamp(time * double(legs) - double(leg), 0.0, 1.0) * Eigen::Matrix2d::Identity();
    }
  }
  return shifts;
}

MoveEquations equations_of(const FramePrediction& prediction, std::span<const Sighting> sightings,
                           std::span<const Point> assumed_px, const Eigen::MatrixXd& shifts) {
  const Eigen::MatrixXd unabsorbed = unabsorbed_shifts(prediction);
  Eigen::VectorXd assumed(unabsorbed.cols());
  for (Eigen::Index i = 0; i < std::ssize(assumed_px); ++i)
    assumed.segment<2>(2 * i) << assumed_px[i].row, assumed_px[i].column;
  MoveEquations equations{unabsorbed * shifts, unabsorbed * assumed};
  for (Eigen::Index i = 0; i < std::ssize(sightings); ++i) {
    const Flow& flow = sightings[i].flow;
    // Stripes and blank frames have no slope in some direction, which a factorisation cannot take.
    const Eigen::Matrix2d slopes{{flow.row_row + 1, flow.row_column}, {flow.row_column, flow.column_column + 1}};
    const Eigen::Matrix2d whitening = std::sqrt(sightings[i].trust()) * Eigen::Matrix2d(slopes.llt().matrixU());
    equations.seen.segment<2>(2 * i) =
        whitening * (equations.seen.segment<2>(2 * i) + Eigen::Vector2d(flow.step_px.row, flow.step_px.column));
    equations.design.middleRows<2>(2 * i) = whitening * equations.design.middleRows<2>(2 * i);
  }
  return equations;
}

/// A frame far from the fit has a fault of its own.
void distrust_outliers(MoveEquations& equations, const Eigen::VectorXd& moves) {
  const Eigen::VectorXd errors = equations.design * moves - equations.seen;
  const Eigen::VectorXd lengths = errors.reshaped(2, errors.size() / 2).colwise().norm();
  const double usual = quantile(std::vector(lengths.begin(), lengths.end()), 0.8) + 1e-9;
  for (Eigen::Index i = 0; i < lengths.size(); ++i) {
    const double weight = 1 / std::hypot(1, lengths[i] / (2 * usual));
    equations.design.middleRows<2>(2 * i) *= weight;
    equations.seen.segment<2>(2 * i) *= weight;
  }
}

}  // namespace

std::vector<Point> fit_track(const FramePrediction& prediction, std::span<const Sighting> sightings,
                             std::span<const Point> assumed_px) {
  const Eigen::MatrixXd shifts = shifts_from_moves(prediction.exposures);
  MoveEquations equations = equations_of(prediction, sightings, assumed_px, shifts);
  distrust_outliers(equations, likeliest_moves(equations));
  const Eigen::Matrix2Xd track = (shifts * likeliest_moves(equations)).reshaped(2, shifts.rows() / 2);

  const int still = prediction.exposures.front().frame;
  std::vector<Point> drift_px(sightings.size());
  for (int frame = 0; frame < std::ssize(drift_px); ++frame)
    drift_px[frame] = {track(0, frame) - track(0, still), track(1, frame) - track(1, still)};
  return drift_px;
}

}  // namespace fpmkit
