#include "solvers/strand/friction.hpp"

#include <algorithm>
#include <cmath>

namespace lissom::strand {
namespace {

constexpr int most_iterations = 200;
constexpr int most_searches = 60;
constexpr int most_rounds = 20;
/// Of all bounds together. What is left lags by one step, and does not add up.
constexpr double bound_tolerance = 1e-3;

struct Response {
  Vector force;
  /// Minus its derivative by the shift.
  Tensor stiffness;
  bool slides = true;
  bool acts = false;
};

Response on_cone(const Vector& n, double normal, const Vector& along, double friction, double k) {
  const double size = norm(along);
  if (friction * size <= -normal) return {};
  if (size < friction * normal) return {normal * n + along, axial(n, k, k), false, true};
  if (friction == 0) return {normal * n, axial(n, k, 0), true, true};
  const double secant = std::sqrt(1 + friction * friction);
  const Vector edge = (n + friction / size * along) / secant;
  const double reach = (normal + friction * size) / secant;
  const Tensor round = axial(cross(n, along) / size, k * friction * reach / (secant * size), 0);
  return {reach * edge, axial(edge, k, 0) + round, true, true};
}

Response respond(const ContactLaw& law, const Contact& contact, const Vector& shift) {
  const Vector& n = contact.normal;
  const double normal = dot(contact.trial, n) - law.normal_stiffness * dot(shift, n);
  if (law.limit == ContactLaw::Limit::bounded && contact.bound == 0) {
    return normal > 0 ? Response{normal * n, axial(n, law.normal_stiffness, 0), true, true}
                      : Response{};
  }
  const Vector along = across(contact.trial - law.sticking_stiffness * shift, n);
  if (law.limit == ContactLaw::Limit::cone) {
    return on_cone(n, normal, along, contact.friction, law.normal_stiffness);
  }
  const double k = normal > 0 ? law.normal_stiffness : 0;
  const Vector push = std::max(normal, 0.0) * n;
  const double size = norm(along);
  if (size <= contact.bound)
    return {push + along, axial(n, k, law.sticking_stiffness), false, true};
  const double kept = contact.bound / size;
  return {push + kept * along,
          axial(n, k, 0) + axial(cross(n, along) / size, kept * law.sticking_stiffness, 0), true,
          true};
}

}  // namespace

// The potential's slope along the step rises from -decrement. Finds about where it is zero.
double FrictionSolver::search_line(const ContactLaw& law, std::span<const Contact> contacts,
                                   double slope, double curvature, double decrement) const {
  double low = 0;
  double high = 1;
  double share = 1;
  for (int search = 0; search < most_searches; ++search) {
    double first = slope + share * curvature;
    double second = curvature;
    for (std::size_t c = 0; c < contacts.size(); ++c) {
      const Response r = respond(law, contacts[c], fma(share, directions_[c], shifts_[c]));
      if (!r.acts) continue;
      first -= dot(r.force, directions_[c]);
      second += dot(directions_[c], r.stiffness * directions_[c]);
    }
    if (std::abs(first) < 1e-3 * decrement || (first < 0 && share == 1)) break;
    (first < 0 ? low : high) = share;
    share -= first / second;
    if (!(share > low && share < high)) share = (low + high) / 2;
  }
  return share;
}

bool FrictionSolver::solve(Posture& posture, const Dense& a, std::span<const double> b,
                           const ContactLaw& law, std::span<Contact> contacts,
                           std::vector<double>& x) {
  const auto shifts_of = [&](std::span<const double> change, std::vector<Vector>& shifts) {
    posture.move(change);
    shifts.clear();
    for (const Contact& contact : contacts) shifts.push_back(posture.shift(contact.site));
  };
  shifts_of(x, shifts_);
  bool converged = false;
  for (int iteration = 0;; ++iteration) {
    pushes_.clear();
    forms_.clear();
    for (std::size_t c = 0; c < contacts.size(); ++c) {
      const Response response = respond(law, contacts[c], shifts_[c]);
      contacts[c].force = response.force;
      contacts[c].slides = response.slides;
      if (!response.acts) continue;
      pushes_.push_back({contacts[c].site, response.force, {}});
      forms_.push_back({contacts[c].site, response.stiffness, {}});
    }
    if (converged || iteration == most_iterations) return converged;

    a.multiply(x, residual_);
    for (std::size_t i = 0; i < x.size(); ++i) residual_[i] = b[i] - residual_[i];
    gradient_ = residual_;
    posture.add_pushes(pushes_, gradient_);
    matrix_ = a;
    posture.add_forms(forms_, matrix_);
    if (!matrix_.factor()) return false;
    step_ = gradient_;
    matrix_.solve(step_);
    const double decrement = inner(step_, gradient_);
    if (!std::isfinite(decrement)) return false;

    converged = decrement <= law.tolerance;
    shifts_of(step_, directions_);
    a.multiply(step_, product_);
    const double share = converged ? 1
                                   : search_line(law, contacts, -inner(step_, residual_),
                                                 inner(step_, product_), decrement);
    for (std::size_t i = 0; i < x.size(); ++i) x[i] += share * step_[i];
    for (std::size_t c = 0; c < contacts.size(); ++c) shifts_[c] += share * directions_[c];
  }
}

bool FrictionSolver::solve_coulomb(Posture& posture, const Dense& a, std::span<const double> b,
                                   const ContactLaw& law, std::span<Contact> contacts,
                                   std::vector<double>& x) {
  for (int round = 0; round < most_rounds; ++round) {
    if (!solve(posture, a, b, law, contacts, x)) return false;
    double total = 0;
    double error = 0;
    for (Contact& contact : contacts) {
      const double bound = contact.friction * std::max(0.0, dot(contact.force, contact.normal));
      const double used = norm(across(contact.force, contact.normal));
      error += contact.slides ? std::abs(bound - used) : std::max(0.0, used - bound);
      total += bound;
      // Friction and pressure can drive each other back and forth.
      contact.bound = round < 3 || bound == 0 ? bound : (bound + contact.bound) / 2;
    }
    if (error <= bound_tolerance * total) break;
  }
  return true;
}

}  // namespace lissom::strand
