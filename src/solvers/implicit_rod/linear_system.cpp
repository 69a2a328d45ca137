#include "solvers/implicit_rod/linear_system.hpp"

#include <Eigen/SparseCholesky>
#include <Eigen/SparseLU>
#include <algorithm>
#include <numeric>
#include <optional>

namespace lissom::implicit_rod {
namespace {

using Matrix = Eigen::SparseMatrix<double>;
using Entries = std::vector<Eigen::Triplet<double>>;

/// By vertex, in rising order: itself and those that it shares entries with.
std::vector<std::vector<int>> neighbours_of(const rod::Model& model, const Links& links) {
  std::vector<std::vector<int>> near(model.vertices());
  const auto join = [&](int a, int b) {
    near[a].push_back(b);
    near[b].push_back(a);
  };
  for (int v = 0; v < model.vertices(); ++v) near[v].push_back(v);
  for (const rod::Edge& edge : model.edges) join(edge.from, edge.to);
  for (const rod::Hinge& hinge : model.hinges) {
    if (hinge.clamp < 0) join(model.edges[hinge.before].from, model.edges[hinge.after].to);
  }
  for (const auto& [a, b] : links) join(a, b);
  for (std::vector<int>& each : near) {
    std::ranges::sort(each);
    each.erase(std::ranges::unique(each).begin(), each.end());
  }
  return near;
}

std::vector<int> minimum_degree_order(const std::vector<std::vector<int>>& near) {
  const int count = static_cast<int>(near.size());
  Matrix graph(count, count);
  for (int v = 0; v < count; ++v) {
    graph.startVec(v);
    for (const int other : near[v]) graph.insertBack(other, v) = 1;
  }
  graph.finalize();
  Eigen::AMDOrdering<int>::PermutationType order;
  Eigen::AMDOrdering<int>()(graph, order);
  return {order.indices().data(), order.indices().data() + count};
}

}  // namespace

struct LinearSystem::Parts {
  explicit Parts(const rod::Model& rods) : model(rods) {}

  // The factorisation does not pivot. So each tension comes after both of its vertices, where its
  // pivot is far from zero even if the edge is inextensible.
  void lay_out() {
    const int vertices = model.vertices();
    const std::vector<std::vector<int>> near = neighbours_of(model, *links);
    std::vector<int> order(vertices);
    std::iota(order.begin(), order.end(), 0);
    if (!links->empty()) order = minimum_degree_order(near);
    std::vector<int> rank(vertices);
    for (int k = 0; k < vertices; ++k) rank[order[k]] = k;
    std::vector<std::vector<int>> completed(vertices);
    for (int e = 0; e < std::ssize(model.edges); ++e) {
      completed[std::max(rank[model.edges[e].from], rank[model.edges[e].to])].push_back(e);
    }

    const int size = 4 * vertices + static_cast<int>(model.edges.size());
    place.assign(size, 0);
    matrix = Matrix(size, size);
    int column = 0;
    std::vector<int> rows;
    const auto add_column = [&](int unknown) {
      place[unknown] = column;
      matrix.startVec(column);
      std::ranges::sort(rows);
      for (const int row : rows) matrix.insertBack(row, column) = 0;
      matrix.insertBack(column, column) = 0;
      rows.push_back(column++);
    };
    const auto add_rows = [&](int vertex, int count) {
      for (int i = 0; i < count; ++i) rows.push_back(place[4 * vertex + i]);
    };
    for (int k = 0; k < vertices; ++k) {
      rows.clear();
      for (const int other : near[order[k]]) {
        if (rank[other] < k) add_rows(other, 4);
      }
      for (int i = 0; i < 4; ++i) add_column(4 * order[k] + i);
      for (const int e : completed[k]) {
        rows.clear();
        add_rows(model.edges[e].from, 3);
        add_rows(model.edges[e].to, 3);
        add_column(4 * vertices + e);
      }
    }
    matrix.finalize();
    reduced = matrix;
    symmetric.analyzePattern(reduced);
  }

  /// How far down its column an entry is stored.
  int depth(int row, int column) const {
    const int* first = matrix.innerIndexPtr() + matrix.outerIndexPtr()[column];
    const int* last = matrix.innerIndexPtr() + matrix.outerIndexPtr()[column + 1];
    return static_cast<int>(std::lower_bound(first, last, row) - first);
  }
  double* top(int column) { return matrix.valuePtr() + matrix.outerIndexPtr()[column]; }

  Eigen::VectorXd placed(const Unknowns& unknowns, std::size_t count) const {
    Eigen::VectorXd result = Eigen::VectorXd::Zero(matrix.rows());
    for (std::size_t i = 0; i < count; ++i) result[place[i]] = unknowns.values[i];
    return result;
  }

  const rod::Model& model;
  std::optional<Links> links;
  /// By unknown, its row and column.
  std::vector<int> place;
  /// The upper triangle of the symmetric part.
  Matrix matrix;
  Entries skew;
  Eigen::VectorXd saved;
  std::size_t saved_skew = 0;

  /// By row.
  std::vector<char> given;
  /// The matrix with the rows and columns of the identity where the unknown is given.
  Matrix reduced;
  Entries removed;
  Eigen::SimplicialLDLT<Matrix, Eigen::Upper, Eigen::NaturalOrdering<int>> symmetric;
  Eigen::SparseLU<Matrix> general;
};

LinearSystem::LinearSystem(const rod::Model& model) : parts_(std::make_unique<Parts>(model)) {}
LinearSystem::~LinearSystem() = default;

void LinearSystem::clear(const Links& links) {
  if (parts_->links != links) {
    parts_->links = links;
    parts_->lay_out();
  }
  parts_->matrix.coeffs().setZero();
  parts_->skew.clear();
}

const Links& LinearSystem::links() const { return *parts_->links; }

void LinearSystem::add(const Block& block) {
  Parts& p = *parts_;
  for (int a = 0; a < block.count; ++a) {
    for (int b = 0; b < block.count; ++b) {
      const int row = p.place[4 * block.vertices[a]];
      const int column = p.place[4 * block.vertices[b]];
      if (row > column) continue;
      const int depth = p.depth(row, column);
      for (int j = 0; j < 4; ++j) {
        double* values = p.top(column + j) + depth;
        for (int i = 0; i <= (a == b ? j : 3); ++i)
          values[i] += block.rows[4 * b + j].of[4 * a + i];
      }
    }
  }
}

void LinearSystem::add_skew(const Block& block) {
  const auto place = [&](int i) { return parts_->place[4 * block.vertices[i / 4] + i % 4]; };
  for (int i = 0; i < 4 * block.count; ++i) {
    for (int j = 0; j < 4 * block.count; ++j) {
      const double value = (block.rows[i].of[j] - block.rows[j].of[i]) / 2;
      if (value != 0) parts_->skew.emplace_back(place(i), place(j), value);
    }
  }
}

void LinearSystem::add_diagonal(int vertex, double by_move, double by_turn) {
  for (int i = 0; i < 4; ++i) {
    *(parts_->top(parts_->place[4 * vertex + i] + 1) - 1) += i < 3 ? by_move : by_turn;
  }
}

void LinearSystem::set_tension(int edge, const Vector& direction, double compliance) {
  Parts& p = *parts_;
  const rod::Edge& ends = p.model.edges[edge];
  const double sign = p.place[4 * ends.to] < p.place[4 * ends.from] ? 1 : -1;
  const Vector first = sign * direction;
  std::ranges::copy(
      std::array{first.x, first.y, first.z, -first.x, -first.y, -first.z, -compliance},
      p.top(p.place[4 * p.model.vertices() + edge]));
}

void LinearSystem::save() {
  parts_->saved = parts_->matrix.coeffs();
  parts_->saved_skew = parts_->skew.size();
}

void LinearSystem::restore() {
  parts_->matrix.coeffs() = parts_->saved;
  parts_->skew.resize(parts_->saved_skew);
}

std::vector<int> LinearSystem::factorize(std::span<const int> held) {
  Parts& p = *parts_;
  p.given.assign(p.place.size(), 0);
  for (const int v : held) std::fill_n(p.given.begin() + p.place[4 * v], 3, 1);
  p.removed.clear();
  const auto reduce = [&](int i, int j, double value) {
    if (!p.given[i] && !p.given[j]) return value;
    if (!p.given[i]) p.removed.emplace_back(i, j, value);
    return 0.0;
  };
  p.reduced.coeffs() = p.matrix.coeffs();
  for (int column = 0; column < p.reduced.cols(); ++column) {
    for (Matrix::InnerIterator entry(p.reduced, column); entry; ++entry) {
      const int row = entry.index();
      if (!p.given[row] && !p.given[column]) continue;
      reduce(column, row, entry.value());
      entry.valueRef() = row == column ? 1 : reduce(row, column, entry.value());
    }
  }
  p.symmetric.factorize(p.reduced);
  if (p.symmetric.info() != Eigen::Success) return {};

  if (!p.skew.empty()) {
    Entries entries;
    for (const auto& at : p.skew) {
      entries.emplace_back(at.row(), at.col(), reduce(at.row(), at.col(), at.value()));
    }
    Matrix skew(p.reduced.rows(), p.reduced.cols());
    skew.setFromTriplets(entries.begin(), entries.end());
    p.general.compute(Matrix(p.reduced.selfadjointView<Eigen::Upper>()) + skew);
    if (p.general.info() != Eigen::Success) return {};
  }

  const Eigen::VectorXd pivots = p.symmetric.vectorD();
  if (!pivots.allFinite()) return {};
  const int vertices = p.model.vertices();
  std::vector<int> negative(vertices);
  for (int i = 0; i < 4 * vertices; ++i) negative[i / 4] += pivots[p.place[i]] < 0;
  for (int e = 0; e < std::ssize(p.model.edges); ++e) {
    negative[p.model.edges[e].from] -= pivots[p.place[4 * vertices + e]] > 0;
  }
  return negative;
}

Unknowns LinearSystem::solve(const Unknowns& right) const {
  const Parts& p = *parts_;
  Eigen::VectorXd b = p.placed(right, p.place.size());
  for (const auto& at : p.removed) b[at.row()] -= at.value() * b[at.col()];
  Eigen::VectorXd x;
  if (p.skew.empty()) {
    x = p.symmetric.solve(b);
  } else {
    x = p.general.solve(b);
  }
  Unknowns result(p.model);
  for (std::size_t i = 0; i < p.place.size(); ++i) {
    result.values[i] = p.given[p.place[i]] ? right.values[i] : x[p.place[i]];
  }
  return result;
}

std::vector<double> LinearSystem::work(const Unknowns& step) const {
  const Parts& p = *parts_;
  std::vector<double> result(p.model.vertices());
  const Eigen::VectorXd x = p.placed(step, 4 * result.size());
  const Eigen::VectorXd force = p.matrix.selfadjointView<Eigen::Upper>() * x;
  for (std::size_t i = 0; i < 4 * result.size(); ++i) {
    result[i / 4] += x[p.place[i]] * force[p.place[i]];
  }
  return result;
}

}  // namespace lissom::implicit_rod
