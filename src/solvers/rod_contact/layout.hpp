#pragma once

#include "autodiff/sequence.hpp"
#include "solvers/rod/layout.hpp"
#include "solvers/rod_contact/tree.hpp"

namespace lissom::rod_contact {

using autodiff::Array;
using autodiff::Clock;
using autodiff::Given;
using autodiff::Table;

/// Edges, first < second.
struct Pair {
  int first;
  int second;
};

/// Two edges that may touch in this step. It works in changes of their relative velocity, which
/// unlike the impulses on a hair are never too small for single precision.
template <class T>
struct Contact {
  /// From the first edge to the second.
  Vec3<T> normal;
  T on_first;
  T on_second;
  /// What each vertex takes of a change. They are zero in a lane where the contact is idle.
  T first_from;
  T first_to;
  T second_from;
  T second_to;
  /// The least speed along the normal [m/s].
  T least_speed;
  T friction;
  T kinetic_friction;
  /// What the rounds have added so far [m/s].
  Vec3<T> change;
};

template <class T>
struct Tuning {
  static constexpr bool is_constant = true;

  /// How far edges may approach each other before candidates are listed again [m].
  T skin;
  T inverse_easing_time;
};

template <class T>
struct Age {
  T value;
};

/// What holds for all contacts of a step.
template <class T>
struct Outlook {
  static constexpr bool is_constant = true;

  /// No vertex moves further against another, or against the ground [m].
  T travel;
  /// The share of the first overlaps that may remain.
  T excused;
};

/// The candidates with one first edge, and one remainder of the second by 4.
struct Bucket {
  int size;
  /// Where the next one goes.
  int next;
};

struct Counts {
  int candidates;
  /// How often they have been listed since the tree was sorted, and whether that is due.
  int listings;
  int is_due;
};

/// All is empty if contact is off.
struct Layout {
  Array<Tuning> tuning;
  Array<Age> age;
  /// By edge.
  Array<Capsule> capsules;
  Array<Given> first_overlaps;
  Table<Place> places;

  Array<Outlook> outlook;
  /// For each run of `run_length` vertices, their velocities and then their displacements.
  Array<Box> spans;
  int run_length = 0;

  /// The positions when the candidates were listed, and the travel that was allowed for.
  Array<Vec3> anchors;
  Array<Given> allowed_travel;
  /// See Tree.
  Array<Box> boxes;
  Table<> highest;
  Table<Bucket> buckets;
  Table<Counts> counts;
  Table<Pair> candidates;
  Table<> is_near;

  /// The candidates that are near in this step.
  Table<Pair> pairs;
  Array<Contact> contacts;
  autodiff::Sequence sequence;

  HOST_DEVICE bool is_enabled() const { return capsules.count > 0; }
};

Layout lay_out(const rod::Model& model, const Settings& settings, autodiff::Plan& plan);

/// Writes the numbers that are not state.
void fill(const Layout& layout, const rod::Model& model, const Settings& settings,
          autodiff::Image& image);

void pair_state(const Layout& layout, autodiff::Image& image, State& state,
                autodiff::Pairing& pair);

}  // namespace lissom::rod_contact
