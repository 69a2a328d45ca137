#pragma once

// A contact of two bodies starts each step from its last impulse. Without that, the rounds would
// leave a stack a few hundredths of the speed that gravity gives in a step, and it would creep.

#include "solvers/rigid/touch.hpp"

namespace lissom::rigid {

template <class T, class Value>
HOST_DEVICE inline Value if_against(const SupportOf<T>& support, const Given<T>& body,
                                    const Value& then, const Value& otherwise) {
  return if_less(magnitude(support.body - body.value), T(0.5), then, otherwise);
}

struct RecallSupport {
  template <class T>
  HOST_DEVICE static void apply(Contact<T>& contact, const SupportOf<T>& support,
                                const Given<T>& number, BodyRecord<T>& owner, BodyRecord<T>& body) {
    contact.impulse = if_against(support, number, support.impulse, Vec3<T>{T(0), T(0), T(0)});
    Vec3<T> impulse = contact.mass * contact.impulse;
    apply_impulse(owner, contact.point, impulse);
    apply_impulse(body, contact.point, -impulse);
  }
};

/// A support grows by no more than gravity gives in a step, so that a blow is not dealt twice. A
/// site that touches two bodies keeps the larger.
struct KeepSupport {
  template <class T>
  HOST_DEVICE static void apply(SupportOf<T>& support, const Contact<T>& contact,
                                const Given<T>& number, const Clock<T>& clock) {
    T before = sqrt(above_zero(dot(support.impulse, support.impulse)));
    T now = sqrt(above_zero(dot(contact.impulse, contact.impulse)));
    T most = fma(clock.dt, at_most(clock.gravity), if_against(support, number, before, T(0)));
    T keeps = if_against(support, number, contact.mass, if_less(before, now, contact.mass, T(0)));
    support.impulse = if_less(T(0), keeps, if_less(most, now, most / now, T(1)) * contact.impulse,
                              support.impulse);
    support.body = if_less(T(0), keeps, number.value, support.body);
  }
};

using SupportOperations = autodiff::List<RecallSupport, KeepSupport>;

}  // namespace lissom::rigid
