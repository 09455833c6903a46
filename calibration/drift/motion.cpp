#include "calibration/drift/motion.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <vector>

namespace fpmkit {
namespace {

constexpr int most_jumps = 2, wanders_tried = 9;
/// Standard deviations, which hold only what the frames do not show.
constexpr double usual_drift_px = 3, usual_jump_px = 2;
constexpr double least_wander_px = 0.03, wander_ratio = 2;
/// By how much a steady move or a jump must lower the surprise. Either could follow faults of the model a long way.
constexpr double least_evidence = 20;

/// One kind of motion, and the moves that fit best under it.
struct Motion {
  double wander_px = 0;  ///< the standard deviation of a random walk over the whole capture
  bool steady = false;
  std::vector<Eigen::Index> jumps;  ///< among the moves
  Eigen::VectorXd moves;
  double surprise = INFINITY;  ///< minus twice the logarithm of its evidence, with the noise's level left free
};

class MotionFit {
 public:
  explicit MotionFit(const MoveEquations& equations)
      : equations_(equations),
        normal_(equations.design.transpose() * equations.design),
        pull_(equations.design.transpose() * equations.seen),
        count_(pull_.size() / 2) {}

  Motion likeliest() const {
    Motion best{.moves = Eigen::VectorXd::Zero(2 * count_)};
    const auto consider = [&](const Motion& rival) {
      const bool better = rival.surprise < best.surprise;
      if (better) best = rival;
      return better;
    };
    for (int i = 0; i < wanders_tried; ++i) {
      const double wander_px = least_wander_px * std::pow(wander_ratio, i);
      for (const bool steady : {false, true}) consider(fitted({wander_px, steady}));
    }
    // A jump first passes for wandering, and the less of that is needed, the better its place shows.
    for (int jump = 0; jump < most_jumps; ++jump) {
      Motion rival = best;
      rival.jumps.push_back(longest_leg(best));
      if (!consider(fitted(rival))) break;
      do rival.wander_px /= wander_ratio;
      while (rival.wander_px >= least_wander_px && consider(fitted(rival)));
    }
    Motion rival = best;
    rival.steady = !best.steady;
    consider(fitted(rival));
    return best;
  }

 private:
  Eigen::Index longest_leg(const Motion& motion) const {
    Eigen::VectorXd lengths = motion.moves.reshaped(2, count_).colwise().norm();
    lengths[0] = 0;
    for (const Eigen::Index jump : motion.jumps) lengths[jump] = 0;
    return std::ranges::max_element(lengths) - lengths.begin();
  }

  Motion fitted(Motion motion) const {
    Eigen::VectorXd spreads = Eigen::VectorXd::Constant(count_, motion.wander_px / std::sqrt(double(count_)));
    if (motion.steady) spreads[0] = usual_drift_px;
    for (const Eigen::Index jump : motion.jumps) spreads[jump] = usual_jump_px;
    const Eigen::VectorXd stiffness = spreads.cwiseAbs2().cwiseInverse().transpose().replicate(2, 1).reshaped();
    Eigen::MatrixXd held = normal_;
    held.diagonal() += stiffness;
    const Eigen::LLT<Eigen::MatrixXd> factors(held);
    motion.moves = factors.solve(pull_);
    const double misfit = std::max(equations_.seen.squaredNorm() - pull_.dot(motion.moves), 1e-30);
    motion.surprise = double(equations_.seen.size()) * std::log(misfit) +
                      2 * factors.matrixLLT().diagonal().array().log().sum() - stiffness.array().log().sum() +
                      least_evidence * double(motion.jumps.size() + (motion.steady ? 1 : 0));
    return motion;
  }

  const MoveEquations& equations_;
  Eigen::MatrixXd normal_;
  Eigen::VectorXd pull_;
  Eigen::Index count_;  ///< of moves
};

}  // namespace

Eigen::VectorXd likeliest_moves(const MoveEquations& equations) { return MotionFit(equations).likeliest().moves; }

}  // namespace fpmkit
