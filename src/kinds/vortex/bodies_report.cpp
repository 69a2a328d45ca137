#include <cstdint>

#include "kinds/vortex/bodies.hpp"

namespace lissom::kinds {

void report_body_constants(const std::vector<vortex::Body>& bodies, Report& report) {
  if (bodies.empty()) return;
  std::vector<Vec3<double>> vertices;
  std::vector<Index> owners;
  std::vector<Vec3<Index>> faces;
  std::vector<std::uint8_t> sheds;
  for (const vortex::Body& body : bodies) {
    const Index first = std::ssize(vertices);
    for (const auto& [a, b, c] : body.surface.faces)
      faces.push_back({first + a, first + b, first + c});
    for (const Vec3<double>& vertex : body.surface.vertices) {
      vertices.push_back(vertex - body.motion.pivot);
    }
    owners.resize(vertices.size(), std::ssize(sheds));
    sheds.push_back(body.condition == vortex::WallCondition::shedding ? 1 : 0);
  }
  report.constant("bodies/vertices", "m", view_of(vertices));
  report.constant("bodies/vertex_body", "1", view_of(owners));
  report.constant("bodies/faces", "1", view_of(faces));
  report.constant("bodies/sheds", "1", view_of(sheds));
}

void report_body_frame(const std::vector<vortex::Body>& bodies, double time,
                       const std::vector<double>& wall_residuals, Report& report) {
  if (bodies.empty()) return;
  std::vector<Vec3<double>> positions;
  std::vector<Vec3<double>> turns;
  std::vector<Vec3<double>> velocities;
  std::vector<Vec3<double>> spins;
  for (const vortex::Body& body : bodies) {
    const geometry::Pose<double> pose = body.motion.pose(time);
    positions.push_back(pose.position);
    turns.push_back(body.motion.turn(time));
    velocities.push_back(pose.velocity);
    spins.push_back(pose.spin);
  }
  report.series("body_position", "m", view_of(positions));
  report.series("body_rotation", "rad", view_of(turns));
  report.series("body_velocity", "m/s", view_of(velocities));
  report.series("body_spin", "rad/s", view_of(spins));
  report.series("wall_residual", "m/s", view_of(wall_residuals));
}

}  // namespace lissom::kinds
