#include "solvers/strand/forces.hpp"

#include <algorithm>

namespace lissom::strand {
namespace {

constexpr std::array<Vector, 3> units{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// A force, and its moment about the root.
struct Wrench {
  Vector force;
  Vector moment;

  void add(const Vector& arm, const Vector& more, const Vector& torque) {
    force += more;
    moment += cross(arm, more) + torque;
  }
  double work(const Screw& screw) const {
    return dot(screw.turn, moment) + dot(screw.shift, force);
  }
};

/// Forms that move as one rigid body: the wrench for a unit turn about each axis, and their sum.
struct Composite {
  std::array<Wrench, 3> turned;
  Tensor shift;

  void add(const Vector& arm, const Form& form) {
    for (int k = 0; k < 3; ++k) {
      turned[k].add(arm, form.shift * cross(units[k], arm), form.turn * units[k]);
    }
    shift = shift + form.shift;
  }
  Wrench operator()(const Screw& s) const {
    const auto& [x, y, z] = turned;
    return {shift * s.shift + s.turn.x * x.force + s.turn.y * y.force + s.turn.z * z.force,
            Vector{dot(x.force, s.shift), dot(y.force, s.shift), dot(z.force, s.shift)} +
                s.turn.x * x.moment + s.turn.y * y.moment + s.turn.z * z.moment};
  }
};

/// The sum of force * lever^T, by its rows.
struct Dipole {
  std::array<Vector, 3> rows;

  void add(const Vector& force, const Vector& lever) {
    rows = {fma(force.x, lever, rows[0]), fma(force.y, lever, rows[1]),
            fma(force.z, lever, rows[2])};
  }
  /// The sum of (d x lever) x force. Its product with A is the sum of force . (A x (d x lever)).
  Vector swung(const Vector& d) const {
    return d.x * rows[0] + d.y * rows[1] + d.z * rows[2] - (rows[0].x + rows[1].y + rows[2].z) * d;
  }
};

void add_scaled(double factor, const Screw& screw, Screw& sum) {
  sum = {fma(factor, screw.turn, sum.turn), fma(factor, screw.shift, sum.shift)};
}

}  // namespace

template <class Visit>
void Posture::up_to(const Site& site, const Visit& visit) const {
  for (int n = quadrature_.first(site.element); n < site.piece; ++n) {
    visit(n, quadrature_.nodes()[n].weight);
  }
  for (int g = 0; g < gauss::points; ++g) visit(site.piece + g, site.row[g]);
}

void Posture::place(const Model& model, const Helix& helix) {
  model_ = &model;
  quadrature_.place(helix, model.pieces);
  densities_.resize(quadrature_.size());
  for (int n = 0; n < quadrature_.size(); ++n) {
    const Quadrature::Node& node = quadrature_.nodes()[n];
    for (int c = 0; c < 3; ++c) {
      densities_[n][c] = {node.frame.axis[c], cross(node.arm, node.frame.axis[c])};
    }
  }
  points_.clear();
  for (const Site& site : model.sites) {
    if (site.node >= 0) {
      const Quadrature::Node& node = quadrature_.nodes()[site.node];
      points_.push_back({node.arm, node.frame.tangent(), quadrature_.own(site.node)});
      continue;
    }
    const Pose pose =
        advance(quadrature_.joint(site.element), helix.rates(site.element), site.within);
    Screws own;
    up_to(site, [&](int n, double weight) {
      for (int c = 0; c < 3; ++c) add_scaled(weight, densities_[n][c], own[c]);
    });
    points_.push_back({pose.position, pose.frame.tangent(), own});
  }
}

double Posture::move(std::span<const double> change) {
  change_ = change;
  carried_.resize(quadrature_.elements());
  Screw sum;
  double most = 0;
  for (int e = 0; e < quadrature_.elements(); ++e) {
    carried_[e] = sum;
    for (int c = 0; c < 3; ++c) add_scaled(change[3 * e + c], quadrature_.whole(e)[c], sum);
    // An element of whole turns can change while its end does not turn.
    const double own = model_->drawn.lengths[e] *
                       norm(Vector{change[3 * e], change[3 * e + 1], change[3 * e + 2]});
    if (!std::isfinite(own)) return HUGE_VAL;
    most = std::max({most, norm(sum.turn), own / 2});
  }
  return most;
}

Vector Posture::shift(int site) const {
  const int e = model_->sites[site].element;
  Screw sum = carried_[e];
  for (int c = 0; c < 3; ++c) add_scaled(change_[3 * e + c], points_[site].own[c], sum);
  return sum.at(points_[site].arm);
}

Vector Posture::turn(int site) const {
  const int e = model_->sites[site].element;
  Vector sum = carried_[e].turn;
  for (int c = 0; c < 3; ++c) sum = fma(change_[3 * e + c], points_[site].own[c].turn, sum);
  return sum;
}

void Posture::add_pushes(std::span<const Push> pushes, std::span<double> sums) const {
  Wrench beyond;
  auto push = pushes.rbegin();
  for (int e = quadrature_.elements() - 1; e >= 0; --e) {
    for (int c = 0; c < 3; ++c) sums[3 * e + c] += beyond.work(quadrature_.whole(e)[c]);
    for (; push != pushes.rend() && model_->sites[push->site].element == e; ++push) {
      const Point& point = points_[push->site];
      const Wrench own{push->force, cross(point.arm, push->force) + push->torque};
      for (int c = 0; c < 3; ++c) sums[3 * e + c] += own.work(point.own[c]);
      beyond = {beyond.force + own.force, beyond.moment + own.moment};
    }
  }
}

void Posture::add_forms(std::span<const Form> forms, Dense& matrix) const {
  if (forms.empty()) return;
  Composite beyond;
  auto form = forms.rbegin();
  for (int e = model_->sites[form->site].element; e >= 0; --e) {
    const Screws& whole = quadrature_.whole(e);
    std::array<Wrench, 3> wrenches;
    for (int i = 0; i < 3; ++i) {
      wrenches[i] = beyond(whole[i]);
      for (int j = 0; j <= i; ++j) matrix(3 * e + i, 3 * e + j) += wrenches[i].work(whole[j]);
    }
    for (; form != forms.rend() && model_->sites[form->site].element == e; ++form) {
      const Point& point = points_[form->site];
      std::array<Vector, 3> shifts;
      for (int i = 0; i < 3; ++i) {
        shifts[i] = point.own[i].at(point.arm);
        const Vector force = form->shift * shifts[i];
        const Vector torque = form->turn * point.own[i].turn;
        wrenches[i].add(point.arm, force, torque);
        for (int j = 0; j <= i; ++j) {
          matrix(3 * e + i, 3 * e + j) += dot(force, shifts[j]) + dot(torque, point.own[j].turn);
        }
      }
      beyond.add(point.arm, *form);
    }
    for (int j = 0; j < 3 * e; ++j) {
      const Screw& earlier = quadrature_.whole(j / 3)[j % 3];
      for (int i = 0; i < 3; ++i) matrix(3 * e + i, j) += wrenches[i].work(earlier);
    }
  }
}

// The second derivative of a point p by q_i and q_j is U_ij + U_ji, where U_ij is the integral from
// the root to p of A_j x (d_i x (p - r)).
void Posture::add_hessian(std::span<const Vector> forces, Dense& matrix) const {
  const std::vector<Quadrature::Node>& nodes = quadrature_.nodes();
  std::vector<Dipole> dipoles(nodes.size());
  Dipole beyond;
  Vector total;
  int s = static_cast<int>(forces.size()) - 1;
  for (int e = quadrature_.elements() - 1; e >= 0; --e) {
    for (int n = quadrature_.first(e); n < quadrature_.first(e + 1); ++n) {
      for (int k = 0; k < 3; ++k) dipoles[n].rows[k] = nodes[n].weight * beyond.rows[k];
      dipoles[n].add(-nodes[n].weight * total, nodes[n].arm);
    }
    for (; s >= 0 && model_->sites[s].element == e; --s) {
      up_to(model_->sites[s], [&](int n, double weight) {
        dipoles[n].add(weight * forces[s], points_[s].arm - nodes[n].arm);
      });
      beyond.add(forces[s], points_[s].arm);
      total += forces[s];
    }
    for (int i = 0; i < 3; ++i) {
      Vector sum;
      for (int n = quadrature_.first(e); n < quadrature_.first(e + 1); ++n) {
        const Vector swung = dipoles[n].swung(nodes[n].frame.axis[i]);
        sum += swung;
        for (int j = 0; j < 3; ++j) {
          matrix(3 * e + std::max(i, j), 3 * e + std::min(i, j)) -=
              (i == j ? 2 : 1) * dot(swung, quadrature_.own(n)[j].turn);
        }
      }
      for (int j = 0; j < 3 * e; ++j) {
        matrix(3 * e + i, j) -= dot(sum, quadrature_.whole(j / 3)[j % 3].turn);
      }
    }
  }
}

}  // namespace lissom::strand
