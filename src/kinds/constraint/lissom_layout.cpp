#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "kinds/constraint/layouts.hpp"
#include "store/as_input.hpp"

namespace lissom::kinds {
namespace fs = std::filesystem;
namespace h5 = store::h5;
namespace {

class CaseReader {
 public:
  /// `path` leads from the root of the file to the case.
  CaseReader(h5::Handle group, std::string name, fs::path file, std::string path)
      : group_(std::move(group)), path_(std::move(path)) {
    made_.name = std::move(name);
    made_.file = std::move(file);
  }

  Recording read(const Wanted& wanted) {
    if (h5::get_text(group_, "status") != "ok") refuse("failed, so it is no training data");
    const bool is_rope = h5::exists(group_, "constants/particles/pinned");
    if (constant("domain/spacing").empty() || (!is_rope && constant("domain/periodic").empty())) {
      refuse("has no particles of a fluid or a rope; expected a run of kind pbf or pbd_rope");
    }
    if (is_rope != wanted.rope) {
      refuse(is_rope ? "is a rope, which only model: rope learns"
                     : "is a fluid, and model: rope needs a rope");
    }
    read_fields(wanted);
    read_schedule(wanted);
    read_surroundings();
    for (const std::string key : {"wall_viscosity", "vorticity"}) {
      if (!wanted.predicted && number("domain/" + key) > 0) made_.left_out = key;
    }
    return std::move(made_);
  }

 private:
  [[noreturn]] void refuse(const std::string& problem) const {
    throw InputError(fmt::format("{} {}", made_.name, problem));
  }

  /// Empty if the case has none.
  std::vector<double> constant(const std::string& name) const {
    const std::string path = "constants/" + name;
    return h5::exists(group_, path) ? h5::read<double>(h5::open(group_, path))
                                    : std::vector<double>();
  }
  double number(const std::string& name) const {
    const std::vector<double> values = constant(name);
    return values.empty() ? 0 : values.front();
  }
  constraints::Point point(const std::string& name) const {
    std::vector<double> values = constant(name);
    values.resize(made_.dimensions);
    return as_points(values, made_.dimensions).front();
  }

  store::Shape field(const std::string& set, const std::string& name, std::string& path) const {
    const std::string within = fmt::format("fields/{}/{}", set, name);
    if (!h5::exists(group_, within)) {
      refuse(fmt::format("has no {}; run it with {}/{} in output.fields", within, set, name));
    }
    if (h5::exists(group_, fmt::format("fields/{}/offsets", set))) {
      refuse(fmt::format("has a changing number of {}; expected the same in every frame", set));
    }
    path = path_ + within;
    store::Shape shape = h5::shape_of(h5::open(group_, within));
    if (shape.size() != 3 || shape[1] == 0 || (shape[2] != 2 && shape[2] != 3)) {
      refuse(fmt::format("has a {} that is not [frames, particles, 2 or 3]", within));
    }
    return shape;
  }

  void read_fields(const Wanted& wanted) {
    const store::Shape shape = field("particles", "position", made_.positions);
    made_.frames = shape[0];
    made_.dimensions = static_cast<int>(shape[2]);
    made_.particle_rows.resize(shape[1]);
    std::iota(made_.particle_rows.begin(), made_.particle_rows.end(), 0);
    if (wanted.predicted && field("particles", "predicted", made_.predicted) != shape) {
      refuse("has predictions of another shape than its positions");
    }
    if (h5::exists(group_, "constants/moving_walls/body")) {
      field("moving_walls", "position", made_.moving_solids);
    }
    made_.still_solids = as_points(constant("walls/position"), made_.dimensions);
    if (!wanted.rope) return;
    made_.pinned = h5::read<std::uint8_t>(h5::open(group_, "constants/particles/pinned"));
    if (std::ssize(made_.pinned) != shape[1])
      refuse("does not say of each particle if it is pinned");
  }

  void read_schedule(const Wanted& wanted) {
    const auto steps = h5::read<Index>(h5::open(group_, "step"));
    const auto times = h5::read<double>(h5::open(group_, "time"));
    const Index apart = steps.size() > 1 ? steps[1] - steps[0] : 1;
    if (steps.size() > 2 && steps.back() - steps[steps.size() - 2] != apart) --made_.frames;
    if (made_.frames <= made_.first_target()) {
      refuse(fmt::format("has {} evenly spaced frames; expected at least {}", made_.frames,
                         made_.first_target() + 1));
    }
    made_.dt = times.at(1) - times.at(0);
    if (wanted.predicted) {
      made_.dt /= static_cast<double>(apart);
    } else if (apart > wanted.frame_steps) {
      refuse(frames_too_far_apart(apart));
    }
    // So many smoothings come to about one that is so many times as strong.
    made_.surroundings.viscosity =
        std::min(1.0, static_cast<double>(apart) * number("domain/viscosity"));
  }

  void read_surroundings() {
    made_.spacing = number("domain/spacing");
    if (const double radius = number("domain/kernel_radius"); radius > 0)
      made_.kernel_radius = radius;
    constraints::Surroundings& around = made_.surroundings;
    around.forces = {point("forces/gravity"), number("forces/central_strength"),
                     point("forces/center"), number("forces/central_softening"),
                     number("forces/drag")};
    if (constant("domain/min").empty()) return;
    constexpr double tank_body = -1;
    if (std::ranges::count(constant("moving_walls/body"), tank_body) > 0) return;
    pbf::Scene scene;
    scene.dimensions = made_.dimensions;
    pbf::Tank& tank = scene.tank.emplace();
    tank.box = {point("domain/min"), point("domain/max")};
    const std::vector<double> periodic = constant("domain/periodic");
    for (int axis = 0; axis < made_.dimensions; ++axis)
      tank.periodic[axis] = periodic.at(axis) != 0;
    around.tank = scene.walls();
    around.period = scene.period();
  }

  h5::Handle group_;
  std::string path_;
  Recording made_;
};

Recordings read_file(const fs::path& file, const Wanted& wanted) {
  h5::Handle root = store::open_input(file);
  if (!store::is_dataset_index(file)) {
    return {{CaseReader(std::move(root), file.string(), file, "").read(wanted)}, {}};
  }
  const fs::path folder = fs::canonical(file).parent_path();
  if (fs::exists(folder / "unfinished")) {
    throw InputError(fmt::format("the run that writes {} is unfinished", file.string()));
  }
  store::ShardReader shards(file);
  const auto split = [&](const std::string& path) {
    std::vector<Recording> recordings;
    if (!h5::exists(root, path)) return recordings;
    for (const Index number : h5::read<Index>(h5::open(root, path))) {
      CaseReader reader(
          shards.open_case(number), fmt::format("case {} of {}", number, file.string()),
          folder / "shards" / shards.shard_of(number).file_name(), store::case_path(number) + '/');
      recordings.push_back(reader.read(wanted));
    }
    return recordings;
  };
  Recordings all{split("splits/train"), split("splits/valid")};
  if (all.training.empty()) {
    throw InputError(fmt::format("{} has no cases in a split named train", file.string()));
  }
  return all;
}

}  // namespace

std::string frames_too_far_apart(Index steps) {
  return fmt::format(
      "has frames too far apart: {0} steps, where a projection is one; run it with output.every: "
      "1, "
      "or set max_frame_steps: {0} to learn a step as long as {0}",
      steps);
}

Recordings read_lissom_data(const fs::path& file, const Wanted& wanted) {
  const auto lock = store::lock_hdf5();
  try {
    return read_file(file, wanted);
  } catch (const MachineError& error) {
    throw InputError(fmt::format("cannot read {}: {}", file.string(), error.what()));
  }
}

}  // namespace lissom::kinds
