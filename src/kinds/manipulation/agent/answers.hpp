#pragma once

// A model's answers are data. They are checked as a config is, and throw an InputError whose words
// the model is then sent.

#include <string>
#include <vector>

#include "geometry/camera.hpp"
#include "kinds/manipulation/agent/options.hpp"
#include "kinds/manipulation/agent/plan.hpp"

namespace lissom::kinds::tasks {

/// The fixed points that the task's reward compares things with, term by term. A model names such a
/// list by its number.
std::vector<std::vector<Vec3<double>>> shapes_of(const manipulation::Task& task);

inline int longest_written_stage(const manipulation::Task& task) { return 2 * task.steps; }

config::Key stages_answer(const manipulation::Task& task);
config::Key grasps_answer(const manipulation::Task& task, GraspMode mode, int candidates);

/// The JSON Schema of one of those.
std::string schema_of(const config::Key& key);

std::vector<Stage> read_stages(const std::string& answer, const manipulation::Task& task);

/// What the numbers of an answer refer to.
struct Shown {
  const coupled::State& state;
  /// Vertices, by their labels.
  std::vector<int> candidates;
  /// Of the first picture.
  geometry::Camera camera;
};

/// Refuses grasps that the arms cannot take.
Grasps read_grasps(const std::string& answer, const manipulation::Task& task, GraspMode mode,
                   const Shown& shown);

}  // namespace lissom::kinds::tasks
