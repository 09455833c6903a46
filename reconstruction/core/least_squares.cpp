#include "reconstruction/core/least_squares.hpp"

#include <Eigen/Cholesky>

namespace fpmkit {

using Matrix = Eigen::Map<const Eigen::MatrixXd>;
using Vector = Eigen::Map<const Eigen::VectorXd>;

void LeastSquares::add(std::span<const double> terms, double value, double weight) {
  for (std::size_t i = 0; i < vector_.size(); ++i) {
    // The factorisation reads only this triangle.
    const double scaled = weight * terms[i];
    for (std::size_t j = i; j < vector_.size(); ++j) matrix_[i * unknowns_ + j] += scaled * terms[j];
    vector_[i] += scaled * value;
  }
}

void LeastSquares::add_prior(int unknown, double value, double weight) {
  matrix_[std::size_t(unknown) * (unknowns_ + 1)] += weight;
  vector_[unknown] += weight * value;
}

std::vector<double> LeastSquares::solve() const {
  const Eigen::VectorXd solution =
      Matrix(matrix_.data(), unknowns_, unknowns_).ldlt().solve(Vector(vector_.data(), unknowns_));
  return {solution.begin(), solution.end()};
}

std::vector<double> LeastSquares::uncertainties() const {
  const auto factors = Matrix(matrix_.data(), unknowns_, unknowns_).ldlt();
  std::vector<double> deviations(unknowns_);
  for (int i = 0; i < unknowns_; ++i) {
    const Eigen::VectorXd unit = Eigen::VectorXd::Unit(unknowns_, i), column = factors.solve(unit);
    deviations[i] = std::sqrt(column[i]);
  }
  return deviations;
}

}  // namespace fpmkit
