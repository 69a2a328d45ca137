// Runs during the build: writes the reverse of every operation to the header that it is given.

#include <exception>
#include <iostream>

#include "autodiff/tracer.hpp"
#include "base/file.hpp"
#include "solvers/coupled/step.hpp"

int main(int count, char** arguments) try {
  using namespace lissom;
  if (count != 2) return 2;
  std::vector<autodiff::Trace> traces;
  const auto trace = [&](auto... lists) { (autodiff::trace_all(lists, traces), ...); };
  trace(rod::Preparations{}, rod::HandleOperations{}, rod::MotionOperations{},
        rod::LengthOperations{});
  trace(rod_contact::Operations{});
  trace(rigid::Preparations{}, rigid::MotionOperations{}, rigid::ProbeOperations{},
        rigid::ImpulseOperations{}, rigid::FloorOperations{}, rigid::SupportOperations{});
  trace(mpm::LawOperations{}, mpm::ContactOperations{});
  write_file(arguments[1], autodiff::reverse_code(traces));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
