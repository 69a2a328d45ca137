#include "training/weights.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "job/report.hpp"
#include "store/as_input.hpp"
#include "training/words.hpp"

namespace lissom::training {
namespace h5 = store::h5;
namespace {

constexpr const char* interval_path = "trained_for/frame_interval";

void visit_scalings(auto& network, const auto& visit) {
  const auto side = [&](const std::string& name, auto& scaling, int size) {
    visit(name + "_mean", scaling.mean, size);
    visit(name + "_deviation", scaling.deviation, size);
    visit(name + "_lowest", scaling.lowest, size);
    visit(name + "_highest", scaling.highest, size);
  };
  side("input", network.inputs, network.architecture.inputs);
  side("output", network.outputs, network.architecture.outputs);
}

void report_network(const learn::Network& network, const Signature& signature, Report& report) {
  const std::string root = "networks/" + network.name + '/';
  const auto text = [&](const std::string& name, const std::string& words) {
    report.product(root + name, "utf-8", {store::Scalar::uint8, {std::ssize(words)}, words.data()});
  };
  const auto numbers = [&](const std::string& name, const store::Shape& shape, Index first) {
    report.product(root + name, "1", {store::Scalar::float64, shape, &network.weights[first]});
  };
  text("form", form_words()[static_cast<int>(network.architecture.form)]);
  text("activation", activation_words()[static_cast<int>(network.architecture.activation)]);
  text("inputs", join(signature.inputs, ","));
  text("targets", join(signature.targets, ","));
  text("predict", signature.predict);
  int k = 0;
  for (const learn::Layer& layer : learn::layers_of(network.architecture)) {
    numbers(fmt::format("layers/{}/weight", k), {layer.outputs, layer.inputs}, layer.first);
    numbers(fmt::format("layers/{}/bias", k++), {layer.outputs}, layer.first_bias());
  }
  visit_scalings(network, [&](const std::string& name, const std::vector<double>& values, int) {
    report.product(root + name, "as in the data", view_of(values));
  });
}

class NetworkReader {
 public:
  NetworkReader(const h5::Handle& stored, std::string name)
      : name_(std::move(name)), group_(h5::open(stored, "networks/" + name_)) {}

  Signature signature() const {
    return {split(text("inputs"), ','), split(text("targets"), ','), text("predict")};
  }

  learn::Network network() const {
    learn::Network network;
    network.name = name_;
    network.architecture = architecture();
    int k = 0;
    for (const learn::Layer& layer : learn::layers_of(network.architecture)) {
      for (const auto& values :
           {numbers(fmt::format("layers/{}/weight", k), {layer.outputs, layer.inputs}),
            numbers(fmt::format("layers/{}/bias", k), {layer.outputs})}) {
        network.weights.insert(network.weights.end(), values.begin(), values.end());
      }
      ++k;
    }
    visit_scalings(network, [&](const std::string& name, std::vector<double>& values, int size) {
      values = numbers(name, {size});
      if (name.ends_with("deviation") && std::ranges::min(values) <= 0) refuse(name, "is not > 0");
    });
    return network;
  }

 private:
  [[noreturn]] void refuse(const std::string& path, const std::string& problem) const {
    throw InputError(fmt::format("networks/{}/{} {}", name_, path, problem));
  }

  h5::Handle open(const std::string& path, std::size_t axes) const {
    if (!h5::exists(group_, path)) refuse(path, "is missing");
    h5::Handle array = h5::open(group_, path);
    if (h5::shape_of(array).size() != axes) refuse(path, "has the wrong number of axes");
    return array;
  }

  std::string text(const std::string& path) const {
    const auto bytes = h5::read<std::uint8_t>(open(path, 1));
    return {bytes.begin(), bytes.end()};
  }

  template <class Enumeration>
  Enumeration choice(const std::string& path, const Words& words) const {
    const std::string word = text(path);
    if (std::ranges::count(words, word) == 0) {
      refuse(path, fmt::format("is {}; this Lissom knows {}", excerpt(word), join(words, ", ")));
    }
    return named_by<Enumeration>(words, word);
  }

  std::vector<double> numbers(const std::string& path, const store::Shape& shape) const {
    const h5::Handle array = open(path, shape.size());
    if (h5::shape_of(array) != shape || store::product(shape) == 0) {
      refuse(path, "does not fit the other layers");
    }
    std::vector<double> values = h5::read<double>(array);
    if (!std::ranges::all_of(values, [](double v) { return std::isfinite(v); })) {
      refuse(path, "is not finite");
    }
    return values;
  }

  learn::Architecture architecture() const {
    const auto form = choice<learn::Form>("form", form_words());
    const auto count = static_cast<int>(h5::members(group_, "layers").size());
    const store::Shape first = h5::shape_of(open("layers/0/weight", 2));
    const store::Shape last = h5::shape_of(open(fmt::format("layers/{}/weight", count - 1), 2));
    if (form == learn::Form::residual && count % 2 != 0) refuse("layers", "lacks half a block");
    std::vector<int> widths;
    for (int k = 0; form == learn::Form::mlp && k + 1 < count; ++k) {
      widths.push_back(
          static_cast<int>(h5::shape_of(open(fmt::format("layers/{}/weight", k), 2))[0]));
    }
    if (std::ranges::count(widths, first[0]) == std::ssize(widths)) widths.clear();
    return {.form = form,
            .activation = choice<learn::Activation>("activation", activation_words()),
            .inputs = static_cast<int>(first[1]),
            .outputs = static_cast<int>(last[0]),
            .width = static_cast<int>(first[0]),
            .depth = form == learn::Form::mlp ? count - 1 : count / 2 - 1,
            .widths = widths};
  }

  std::string name_;
  h5::Handle group_;
};

Trained read_case(const h5::Handle& stored) {
  Trained trained;
  for (const std::string& name : h5::members(stored, "networks")) {
    const NetworkReader reader(stored, name);
    trained.networks.push_back(reader.network());
    trained.signatures.push_back(reader.signature());
  }
  if (h5::get_text(stored, "status") != "ok") {
    throw InputError("it failed at " + h5::get_text(stored, "message"));
  }
  if (trained.networks.empty()) throw InputError("it holds no networks; expected a training run");
  const h5::Handle purpose = h5::open(stored, "trained_for");
  for (const std::string& path : h5::arrays_below(purpose, "constants")) {
    trained.trained_for[path] = h5::read<double>(h5::open(purpose, path));
  }
  trained.frame_interval = h5::read<double>(h5::open(stored, interval_path)).at(0);
  return trained;
}

Index choose_case(store::ShardReader& shards, Index cases, std::optional<Index> number,
                  Index seed) {
  if (number && *number >= cases) {
    throw InputError(fmt::format("it has no case {}, only 0 to {}", *number, cases - 1));
  }
  if (number || cases == 1) return number.value_or(0);
  std::vector<Index> found;
  for (Index c = 0; c < cases; ++c) {
    const h5::Handle stored = shards.open_case(c);
    if (!h5::exists(stored, "networks")) continue;
    const h5::Handle parameters = h5::open(stored, "parameters");
    if (h5::has_attribute(parameters, "seed") && h5::get_integer(parameters, "seed") == seed) {
      found.push_back(c);
    }
  }
  if (found.size() == 1) return found.front();
  throw InputError(
      fmt::format("{} of its {} cases hold networks for the swept seed {}; name a case",
                  found.size(), cases, seed));
}

}  // namespace

std::size_t Trained::find(const std::string& name) const {
  std::vector<std::string> names;
  for (const learn::Network& network : networks) {
    if (network.name == name) return names.size();
    names.push_back(network.name);
  }
  throw InputError(fmt::format("there is no network {}, only {}", name, join(names, ", ")));
}

void report_trained(const Trained& trained, Report& report) {
  for (std::size_t k = 0; k < trained.networks.size(); ++k) {
    report_network(trained.networks[k], trained.signatures.at(k), report);
  }
  for (const auto& [path, values] : trained.trained_for) {
    report.product("trained_for/" + path, "as in the data", view_of(values));
  }
  report.product(interval_path, "s", view_of(trained.frame_interval));
}

Trained read_trained(const std::filesystem::path& file, std::optional<Index> number, Index seed) {
  const auto lock = store::lock_hdf5();
  const h5::Handle root = store::open_input(file);
  const auto refuse = [&](const std::exception& error) {
    return InputError(fmt::format("cannot take weights from {}: {}", file.string(), error.what()));
  };
  try {
    if (!store::is_dataset_index(file)) {
      if (number.value_or(0) != 0) throw InputError("it is a single case, not a sweep");
      return read_case(root);
    }
    store::ShardReader shards(file);
    const Index cases = h5::shape_of(h5::open(root, "index/frames")).at(0);
    return read_case(shards.open_case(choose_case(shards, cases, number, seed)));
  } catch (const InputError& error) {
    throw refuse(error);
  } catch (const MachineError& error) {
    throw refuse(error);
  }
}

}  // namespace lissom::training
