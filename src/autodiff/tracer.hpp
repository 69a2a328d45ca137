#pragma once

#include <string>
#include <tuple>
#include <type_traits>
#include <typeindex>
#include <vector>

#include "autodiff/traced.hpp"

namespace lissom::autodiff {

/// One number of one argument of an operation.
struct Field {
  int argument = 0;
  int offset = 0;
  std::type_index record;
  bool is_constant = false;
  Traced before;
  Traced after;

  bool is_written() const { return before.node() != after.node(); }
};

struct Trace {
  std::type_index operation;
  int arguments = 0;
  std::vector<Field> fields;
  std::vector<Node> nodes;
};

/// A header with the Reverse of each operation. Throws a logic_error for one that breaks the rules
/// of autodiff/operation.hpp.
std::string reverse_code(const std::vector<Trace>& traces);

template <class Operation, class... Records>
Trace trace_of(void (*apply)(Records&...)) {
  set_graph();
  Trace trace{typeid(Operation), 0, {}, {}};
  std::tuple<std::remove_const_t<Records>...> records;
  std::vector<const Traced*> places;
  const auto fill = [&]<class Record>(Record& record) {
    static_assert(std::is_trivially_copyable_v<Record> && sizeof(Record) % sizeof(Traced) == 0);
    auto* const numbers = reinterpret_cast<Traced*>(&record);
    for (int k = 0; k < static_cast<int>(sizeof(Record) / sizeof(Traced)); ++k) {
      const auto number = static_cast<double>(places.size());
      numbers[k] = Traced(Node{.kind = Node::Kind::input, .value = number});
      places.push_back(numbers + k);
      trace.fields.push_back(
          {trace.arguments, k, typeid(Record), Constant<Record>, numbers[k], {}});
    }
    ++trace.arguments;
  };
  std::apply([&](auto&... each) { (fill(each), ...); }, records);
  std::apply(apply, records);
  for (std::size_t k = 0; k < places.size(); ++k) trace.fields[k].after = *places[k];
  trace.nodes = graph();
  return trace;
}

template <class... Operations>
void trace_all(List<Operations...> /*operations*/, std::vector<Trace>& traces) {
  (traces.push_back(trace_of<Operations>(&Operations::template apply<Traced>)), ...);
}

}  // namespace lissom::autodiff
