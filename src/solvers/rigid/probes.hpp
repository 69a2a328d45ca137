#pragma once

// Where a rod or a body comes closest to another body. A probe is placed and measured; one on an
// edge or a ring then slides towards the other body, and is measured again.

#include "math/angle.hpp"
#include "solvers/rigid/touch.hpp"
#include "solvers/rod/records.hpp"

namespace lissom::rigid {

using rod::VertexRecord;

inline constexpr int most_edge_points = 30;

/// How many probes an edge has between its ends. With none, a round solid sinks into it by less
/// than 1% of their two radii.
template <class T>
HOST_DEVICE inline T edge_points(const T& length, const T& radius, const Solid<T>& solid) {
  T wanted = max_of(length / (solid.thickness + radius),
                    min_of(T(0.25) * length / radius, solid.fewest_points));
  return nearest_whole(min_of(wanted + T(0.25), T(most_edge_points)));
}

/// Slot 0 is the vertex `from`, and the others divide the edge.
struct PlaceOnRod {
  template <class T>
  HOST_DEVICE static void apply(Probe<T>& probe, const VertexRecord<T>& from,
                                const VertexRecord<T>& to, const Skin<T>& skin,
                                const Solid<T>& solid, const Given<T>& slot,
                                const Clock<T>& clock) {
    T points = edge_points(skin.length, skin.radius, solid);
    probe.play = if_less(T(0), slot.value, T(0.5) / max_of(points, T(1)), T(0));
    probe.share = fms(T(2), slot.value, T(1)) * probe.play;
    probe.point = fma(probe.share, to.position - from.position, from.position);
    probe.radius = frozen(skin.radius);
    probe.size = probe.radius;
    T speed = max_of(at_most(from.velocity), at_most(to.velocity));
    probe.margin =
        frozen(if_less(points, slot.value, T(-far_away), rod_margin(skin.radius, speed, clock)));
  }
};

/// To the foot of the centre about which the surface curves.
struct SlideOnEdge {
  template <class T>
  HOST_DEVICE static void apply(Probe<T>& probe, const VertexRecord<T>& from,
                                const VertexRecord<T>& to, const Solid<T>& solid) {
    Vec3<T> along = to.position - from.position;
    T depth = max_of(T(0), probe.distance.value + solid.curving);
    T slide = -depth * dot(probe.distance.normal, along) / dot(along, along);
    probe.share = probe.share + clamped(slide, -probe.play, probe.play);
    probe.point = fma(probe.share, along, from.position);
  }
};

struct PlaceOnBody {
  template <class T>
  HOST_DEVICE static void apply(Probe<T>& probe, const BodyRecord<T>& body, const Solid<T>& solid,
                                const SiteOf<T>& site, const Clock<T>& clock) {
    probe.point = body.position + body.axes.apply(site.center);
    probe.radius = site.radius;
    probe.size = solid.thickness;
    probe.margin = frozen(body_margin(body, solid, clock));
  }
};

/// A ring within 6 degrees of lying flat has no clear lowest point, and leaves it to other sites.
struct SlideOnRing {
  template <class T>
  HOST_DEVICE static void apply(Probe<T>& probe, const BodyRecord<T>& body, const Solid<T>& solid,
                                const SiteOf<T>& site) {
    Vec3<T> axis = body.axes.apply(solid.axis);
    Vec3<T> away = fma(-dot(axis, probe.distance.normal), axis, probe.distance.normal);
    T square = dot(away, away);
    probe.point = fma(-site.ring / sqrt(max_of(square, T(0.01))), away, probe.point);
    probe.margin = if_less(square, T(0.01), T(-far_away), probe.margin);
  }
};

struct MeasurePrimitive {
  template <class T>
  HOST_DEVICE static void apply(Probe<T>& probe, const BodyRecord<T>& body, const Solid<T>& solid) {
    probe.distance = to_primitive(body, solid, probe.point);
  }
};

struct MeasureMesh {
  template <class T>
  HOST_DEVICE static void apply(Probe<T>& probe, const BodyRecord<T>& body, const Solid<T>& solid,
                                const Cell<T>& cell) {
    probe.distance = to_mesh(body, solid, cell, probe.point);
  }
};

using ProbeOperations = autodiff::List<PlaceOnRod, SlideOnEdge, PlaceOnBody, SlideOnRing,
                                       MeasurePrimitive, MeasureMesh>;

}  // namespace lissom::rigid
