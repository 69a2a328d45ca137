#pragma once

// Contact of rods with rods and with themselves. docs/rod-contact.md has the method.

namespace lissom::rod_contact {

struct Settings {
  /// Without it rods pass through each other, and a step costs nothing more.
  bool enabled = false;
  /// Edges of one rod whose numbers differ by less never touch. At least 2.
  int edges_apart = 2;
  /// Over which the overlap that rods have at the start is pushed out [s]. Above zero.
  double easing_time = 0.1;
};

struct State {
  /// Since the start [s]. It tells how much of the first overlap may remain, so a checkpoint needs
  /// it. It stays zero without contact.
  double age = 0;
};

}  // namespace lissom::rod_contact
