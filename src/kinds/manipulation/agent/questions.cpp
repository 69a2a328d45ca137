#include "kinds/manipulation/agent/questions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <variant>

#include "base/text.hpp"
#include "kinds/manipulation/agent/picture.hpp"
#include "kinds/manipulation/agent/stage_task.hpp"
#include "scene/rod_places.hpp"

namespace lissom::kinds::tasks {
namespace {

using manipulation::Task;
using Point = Vec3<double>;

constexpr int candidates_on_a_rod = 10;
/// Of the second picture [rad].
constexpr double tilt = 0.9;

constexpr const char* term_guide =
    R"(A stage earns exp(sum of its terms). Give a cost a negative weight; -10 suits metres.
Terms: distance (from each point of "of" to the nearest of "to"), matched_distance (point by point),
curve_distance (to the line through "to"), chamfer, aligned_chamfer and aligned_rms (to a shape,
wherever it lies), position (along "axis"), turning (radians, beyond that of "to"), winding, stretch.
"of" and "to" are {"rod": r}, {"rod": r, "vertex": v}, {"rod": r, "vertices": [first, last]},
{"grippers": [g]}, {"bodies": [b]}, {"point": [x, y, z]}, {"points": [...]}; "to" may be {"shape": s}.
A term may add "planar": true, "absolute": true, and "beyond", "short_of" or "target" with a level.
Reply with JSON alone, as in
{"stages": [{"about": "...", "steps": 100, "terms": [{"term": "distance", "of": {"rod": 0, "vertex": 0}, "to": {"point": [0, 0, 0]}, "weight": -10}]}]})";

std::string text_of(const Point& p) {
  return fmt::format("({:.2f}, {:.2f}, {:.2f})", p.x, p.y, p.z);
}

/// Those of the rod's vertices that are shown or listed.
std::vector<int> spaced_vertices(const rod::Rod& rod, int most) {
  const int count = std::min(most, rod.vertices);
  std::vector<int> vertices(count);
  for (int k = 0; k < count; ++k) {
    vertices[k] = rod.first_vertex + (k * (rod.vertices - 1) + (count - 1) / 2) / (count - 1);
  }
  return vertices;
}

Still still_of(const Task& task, const coupled::State& state) {
  Still still;
  const rod::Model& rods = task.model.rods;
  for (const rod::Rod& rod : rods.rods) {
    const auto first = state.rods.positions.begin() + rod.first_vertex;
    still.rods.push_back({{first, first + rod.vertices}, rods.edges[rod.first_edge].radius});
    if (rod.closed) still.rods.back().points.push_back(*first);
  }
  for (std::size_t b = 0; b < task.shapes.size(); ++b) {
    const auto* const own = std::get_if<geometry::TriangleMesh>(&task.shapes[b]);
    still.obstacles.push_back(own != nullptr ? *own
                                             : geometry::tessellate(task.shapes[b], 1000).mesh);
    for (Point& vertex : still.obstacles.back().vertices) {
      vertex = state.rigid.bodies[b].to_world(task.model.rigid.start.bodies[b].to_body(vertex));
    }
  }
  for (std::vector<Point>& shape : shapes_of(task)) {
    const double radius = still.rods[0].radius * (shape.size() == 1 ? 1 : 0.4);
    still.targets.push_back({std::move(shape), radius});
  }
  return still;
}

std::vector<std::string> pictures_of(const Still& still) {
  return {formats::png_bytes(draw(still, camera_for(still, 0))),
          formats::png_bytes(draw(still, camera_for(still, tilt)))};
}

std::string describe(const Task& task, const Plan& plan, const coupled::State& state,
                     const std::string& history) {
  std::string text = fmt::format(
      "You plan for robot grippers that handle rods. Goal: {}\n"
      "Picture 1 looks straight down, with x to the right and y up; picture 2 looks from the "
      "front. "
      "Lines on the floor are 0.1 m apart. Bodies are grey and target shapes green.\n",
      plan.about);
  const std::vector<rod::Rod>& rods = task.model.rods.rods;
  for (int r = 0; r < std::ssize(rods); ++r) {
    std::vector<std::string> places;
    for (const int vertex : spaced_vertices(rods[r], 5)) {
      places.push_back(fmt::format("{} at {}", vertex - rods[r].first_vertex,
                                   text_of(state.rods.positions[vertex])));
    }
    text += fmt::format("Rod {} is {}, and dark at its start. Vertices: {}.\n", r, colour_of_rod(r),
                        join(places, ", "));
  }
  for (std::size_t b = 0; b < task.shapes.size(); ++b) {
    text += fmt::format("Body {} is at {}.\n", b, text_of(state.rigid.bodies[b].position));
  }
  for (std::size_t g = 0; g < task.grippers.size(); ++g) {
    text += fmt::format("Gripper {} reaches {:g} m from {}.\n", g, task.reach,
                        text_of(task.grippers[g].arm.base));
  }
  return history.empty() ? text : text + "So far:\n" + history;
}

/// On the rods that the stage names, or else on all, where some gripper could take them.
std::vector<int> candidates_of(const Task& task, const Stage& stage, const coupled::State& state) {
  const rod::Model& rods = task.model.rods;
  const auto is_free = [&](int vertex) {
    for (std::size_t g = 0; g < task.grippers.size(); ++g) {
      Grasps grasps(task.grippers.size(), no_grasp);
      grasps[g] = vertex;
      if (!why_not(task, state, grasps)) return true;
    }
    return false;
  };
  std::vector<int> candidates;
  for (int r = 0; r < std::ssize(rods.rods); ++r) {
    const auto is_on_it = [&](const GraspRange& range) {
      return scene::rod_of(rods, range.first) == r;
    };
    if (!stage.grasps.empty() && std::ranges::none_of(stage.grasps, is_on_it)) continue;
    std::ranges::copy_if(spaced_vertices(rods.rods[r], candidates_on_a_rod),
                         std::back_inserter(candidates), is_free);
  }
  return candidates;
}

}  // namespace

chat::Question ask_for_stages(const Task& task, const Plan& plan, const LongEpisode& episode,
                              const std::string& history, int left) {
  std::string text = describe(task, plan, episode.state(), history);
  const auto shapes = shapes_of(task);
  for (std::size_t s = 0; s < shapes.size(); ++s) {
    text += fmt::format("Shape {} has {} and starts at {}.\n", s,
                        counted(std::ssize(shapes[s]), "point"), text_of(shapes[s].front()));
  }
  const std::vector<manipulation::Verdict> verdicts = episode.verdicts();
  for (std::size_t k = 0; k < verdicts.size(); ++k) {
    const manipulation::Condition& test = task.rules.success[k];
    text += fmt::format("Test {} is {:.3g}, and must be from {:g} to {:g}.\n", test.name,
                        verdicts[k].value, test.at_least, test.at_most);
  }
  text += fmt::format(
      "Split what is left of the goal into at most {}. In a stage, grippers keep their grasps, "
      "which "
      "you choose later, and an optimiser moves them by up to {:g} m a step for up to {} "
      "steps.\n{}",
      counted(left, "stage"), task.most_move, longest_written_stage(task), term_guide);
  return {text, pictures_of(still_of(task, episode.state())), schema_of(stages_answer(task))};
}

chat::Question ask_for_grasps(const Task& task, const Plan& plan, const Stage& stage,
                              GraspMode mode, const std::string& history, Shown& shown) {
  Still still = still_of(task, shown.state);
  shown.camera = camera_for(still, 0);
  std::string text = describe(task, plan, shown.state, history);
  text +=
      fmt::format("The next stage: {}\nChoose grasps for it. A gripper that you leave out rests. ",
                  stage.about);
  std::string example;
  if (mode == GraspMode::candidate) {
    shown.candidates = candidates_of(task, stage, shown.state);
    for (int k = 0; k < std::ssize(shown.candidates); ++k) {
      still.labels.push_back({shown.state.rods.positions[shown.candidates[k]], k});
    }
    text += fmt::format("Choose among the points numbered 0 to {}.", std::ssize(still.labels) - 1);
    example = R"("candidate": 0)";
  } else if (mode == GraspMode::coefficient) {
    text += R"("at" is a share of the rod's length, from 0 at its dark end to 1.)";
    example = R"("rod": 0, "at": 0.5)";
  } else {
    text += fmt::format(
        "Give a pixel on a rod in picture 1: right and down from its top left "
        "corner, from 0 to {}.",
        picture_size - 1);
    example = R"("pixel": [256, 256])";
  }
  text += fmt::format("\nReply with JSON alone, as in {{\"grasps\": [{{\"gripper\": 0, {}}}]}}",
                      example);
  return {text, pictures_of(still),
          schema_of(grasps_answer(task, mode, static_cast<int>(shown.candidates.size())))};
}

}  // namespace lissom::kinds::tasks
