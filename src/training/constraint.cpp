#include "training/constraint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"
#include "job/report.hpp"
#include "store/as_input.hpp"
#include "training/words.hpp"

namespace lissom::training {
namespace h5 = store::h5;
namespace {

/// Those of pbf::LearnedForm, and the rope.
Words structure_words() { return {"radial", "one_layer", "two_layer", "rope"}; }

class Writer {
 public:
  explicit Writer(Report& report) : report_(report) {}

  void text(const std::string& name, const std::string& words) const {
    put(name, "utf-8", {store::Scalar::uint8, {std::ssize(words)}, words.data()});
  }
  void positive(const std::string& name, const char* unit, double value) const {
    put(name, unit, view_of(value));
  }
  void whole(const std::string& name, Index value, Index /*least*/, Index /*most*/) const {
    put(name, "1", {store::Scalar::int64, {}, &value});
  }
  void table(const std::string& name, const pbf::Table& table, bool /*required*/) const {
    if (!table.empty()) put("tables/" + name, "1", view_of(table));
  }
  void numbers(const std::string& name, const std::vector<double>& values,
               const store::Shape& shape) const {
    put(name, "1", {store::Scalar::float64, shape, values.data()});
  }

 private:
  void put(const std::string& name, const char* unit, const ArrayView& values) const {
    report_.product("constraint/" + name, unit, values);
  }

  Report& report_;
};

class Reader {
 public:
  explicit Reader(const h5::Handle& stored) : group_(h5::open(stored, "constraint")) {}

  [[noreturn]] static void refuse(const std::string& name, const std::string& problem) {
    throw InputError(fmt::format("constraint/{} {}", name, problem));
  }

  std::string text(const std::string& name) const {
    const auto bytes = h5::read<std::uint8_t>(open(name, 1));
    return {bytes.begin(), bytes.end()};
  }
  Index length(const std::string& name) const { return h5::shape_of(open(name, 1)).front(); }

  void positive(const std::string& name, const char* /*unit*/, double& value) const {
    value = number(name);
    if (value <= 0) refuse(name, fmt::format("is {}; expected a number > 0", value));
  }
  template <class Whole>
  void whole(const std::string& name, Whole& value, Index least, Index most) const {
    const double found = number(name);
    if (found < static_cast<double>(least) || found > static_cast<double>(most)) {
      refuse(name, fmt::format("is {}; expected {} to {}", found, least, most));
    }
    value = static_cast<Whole>(found);
  }
  void table(const std::string& name, pbf::Table& table, bool required) const {
    if (!required && !h5::exists(group_, "tables/" + name)) return;
    numbers("tables/" + name, table, {pbf::table_points});
  }
  void numbers(const std::string& name, std::vector<double>& values,
               const store::Shape& shape) const {
    const h5::Handle array = open(name, shape.size());
    if (h5::shape_of(array) != shape || store::product(shape) == 0) {
      refuse(name, "has the wrong shape");
    }
    values = h5::read<double>(array);
    if (!std::ranges::all_of(values, [](double v) { return std::isfinite(v); })) {
      refuse(name, "is not finite");
    }
  }

 private:
  h5::Handle open(const std::string& name, std::size_t axes) const {
    if (!h5::exists(group_, name)) refuse(name, "is missing");
    h5::Handle array = h5::open(group_, name);
    if (h5::shape_of(array).size() != axes) refuse(name, "has the wrong number of axes");
    return array;
  }

  double number(const std::string& name) const {
    const h5::Handle array = open(name, 1);
    if (store::product(h5::shape_of(array)) != 1) refuse(name, "is not one number");
    const double value = h5::read<double>(array).at(0);
    if (!std::isfinite(value)) refuse(name, "is not finite");
    return value;
  }

  h5::Handle group_;
};

void visit_setting(auto& learned, const auto& store) {
  store.whole("dimensions", learned.dimensions, 2, 3);
  store.whole("iterations", learned.iterations, 1, std::numeric_limits<int>::max());
  store.positive("spacing", "m", learned.spacing);
  store.positive("dt", "s", learned.dt);
}

void visit_rope(auto& rope, const auto& store) {
  visit_setting(rope, store);
  store.positive("length_softness", "1", rope.constraints.length_softness);
  store.positive("bend_softness", "1", rope.constraints.bend_softness);
  store.table("length", rope.constraints.length, true);
  store.table("bend", rope.constraints.bend, true);
}

/// Its lists of tables have their sizes.
void visit_fluid(auto& fluid, Index hidden, const auto& store) {
  visit_setting(fluid, store);
  store.positive("kernel_radius", "m", fluid.radius);
  store.positive("relaxation", "1", fluid.relaxation);
  store.positive("softness", "1", fluid.softness);
  store.whole("cohesion", fluid.cohesion, 0, 1);
  store.whole("own_gradient", fluid.own_gradient, 0, 1);
  const auto radial = [&](const std::string& name, auto& table, bool required) {
    store.table(name, table, required);
    if (!table.empty() && std::count(table.begin() + pbf::radial_points, table.end(), 0.0) != 3) {
      Reader::refuse("tables/" + name, "does not end in three zeros");
    }
  };
  for (std::size_t k = 0; k < fluid.features.size(); ++k) {
    radial(k == 0 ? "kernel" : fmt::format("feature_{}", k), fluid.features[k], true);
  }
  for (std::size_t m = 0; m < fluid.filters.size(); ++m) {
    radial(fmt::format("filter_{}", m), fluid.filters[m], true);
  }
  radial("repulsion", fluid.repulsion, false);
  radial("viscosity", fluid.viscosity, false);
  if (fluid.form == pbf::LearnedForm::radial) return;
  const Index outputs = fluid.form == pbf::LearnedForm::one_layer ? 1 : 2 * pbf::graph_channels;
  store.numbers("node/in_weights", fluid.node.in_weights, {hidden, pbf::graph_features});
  store.numbers("node/in_biases", fluid.node.in_biases, {hidden});
  store.numbers("node/out_weights", fluid.node.out_weights, {outputs, hidden});
  store.numbers("node/out_biases", fluid.node.out_biases, {outputs});
}

Constraint read_case(const h5::Handle& stored) {
  if (h5::get_text(stored, "status") != "ok") {
    throw InputError("it failed at " + h5::get_text(stored, "message"));
  }
  if (!h5::exists(stored, "constraint")) {
    throw InputError("it holds none; expected a run of kind: constraint");
  }
  const Reader reader(stored);
  const std::string structure = reader.text("structure");
  if (std::ranges::count(structure_words(), structure) == 0) {
    Reader::refuse("structure", fmt::format("is {}; this Lissom knows {}", excerpt(structure),
                                            join(structure_words(), ", ")));
  }
  if (structure == "rope") {
    pbf::LearnedRope rope;
    visit_rope(rope, reader);
    return rope;
  }
  pbf::LearnedFluid fluid;
  fluid.form = named_by<pbf::LearnedForm>(structure_words(), structure);
  const bool graph = fluid.form != pbf::LearnedForm::radial;
  fluid.features.resize(graph ? pbf::graph_features : 1);
  fluid.filters.resize(fluid.form == pbf::LearnedForm::two_layer ? pbf::graph_channels : 0);
  visit_fluid(fluid, graph ? reader.length("node/in_biases") : 0, reader);
  return fluid;
}

bool holds(const h5::Handle& stored, const std::optional<std::string>& model) {
  return h5::exists(stored, "constraint") && (!model || Reader(stored).text("model") == *model);
}

Index choose_case(store::ShardReader& shards, Index cases, const std::optional<std::string>& model,
                  Index seed) {
  std::vector<Index> fitting;
  std::vector<Index> seeded;
  for (Index c = 0; c < cases; ++c) {
    const h5::Handle stored = shards.open_case(c);
    if (!holds(stored, model)) continue;
    fitting.push_back(c);
    const h5::Handle parameters = h5::open(stored, "parameters");
    if (h5::has_attribute(parameters, "seed") && h5::get_integer(parameters, "seed") == seed) {
      seeded.push_back(c);
    }
  }
  if (fitting.size() == 1) return fitting.front();
  if (seeded.size() == 1) return seeded.front();
  const std::string what = model ? "the model " + excerpt(*model) : "a constraint";
  if (fitting.empty()) throw InputError(fmt::format("none of its cases holds {}", what));
  throw InputError(
      fmt::format("{} of its cases hold {}, and {} of those have the swept seed {}; "
                  "name a case",
                  fitting.size(), what, seeded.size(), seed));
}

}  // namespace

void report_constraint(const Constraint& constraint, const std::string& model, Report& report) {
  const Writer writer(report);
  writer.text("model", model);
  if (const auto* fluid = std::get_if<pbf::LearnedFluid>(&constraint)) {
    writer.text("structure", structure_words()[static_cast<int>(fluid->form)]);
    visit_fluid(*fluid, std::ssize(fluid->node.in_biases), writer);
  } else {
    writer.text("structure", "rope");
    visit_rope(std::get<pbf::LearnedRope>(constraint), writer);
  }
}

Constraint read_constraint(const std::filesystem::path& file, std::optional<Index> number,
                           const std::optional<std::string>& model, Index seed) {
  const auto lock = store::lock_hdf5();
  const h5::Handle root = store::open_input(file);
  const auto refuse = [&](const std::exception& error) {
    return InputError(
        fmt::format("cannot take a constraint from {}: {}", file.string(), error.what()));
  };
  const auto read = [&](const h5::Handle& stored) {
    Constraint constraint = read_case(stored);
    if (holds(stored, model)) return constraint;
    throw InputError(fmt::format("its model is {}, not {}", excerpt(Reader(stored).text("model")),
                                 excerpt(model.value_or(""))));
  };
  try {
    if (!store::is_dataset_index(file)) {
      if (number.value_or(0) != 0) throw InputError("it is a single case, not a sweep");
      return read(root);
    }
    store::ShardReader shards(file);
    const Index cases = h5::shape_of(h5::open(root, "index/frames")).at(0);
    if (number && *number >= cases) {
      throw InputError(fmt::format("it has no case {}, only 0 to {}", *number, cases - 1));
    }
    return read(shards.open_case(number ? *number : choose_case(shards, cases, model, seed)));
  } catch (const InputError& error) {
    throw refuse(error);
  } catch (const MachineError& error) {
    throw refuse(error);
  }
}

}  // namespace lissom::training
