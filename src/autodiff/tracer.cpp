#include "autodiff/tracer.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>

#include "autodiff/adjoints.hpp"

namespace lissom::autodiff {
namespace {

using Kind = Node::Kind;
/// Fields that some operation changes with add_to(), as their record and offset.
using Sums = std::set<std::pair<std::type_index, int>>;

std::string name_of(const std::type_index& type) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
  return name.get();
}

bool is_added_to(const Field& field) {
  int node = field.after.node();
  while (graph()[node].kind == Kind::add_to) node = graph()[node].from[2];
  return field.is_written() && node == field.before.node();
}

/// Which factor of an fma is a negation, or -1. GCC folds that in only if it has no other user.
int negated_factor(const Node& node) {
  for (int k = 0; k < 2 && node.kind == Kind::fma; ++k) {
    if (graph()[node.from[k]].kind == Kind::negate) return k;
  }
  return -1;
}

const char* pattern_of(Kind kind) {
  switch (kind) {
    case Kind::add: return "{0} + {1}";
    case Kind::subtract: return "{0} - {1}";
    case Kind::multiply: return "{0} * {1}";
    case Kind::divide: return "{0} / {1}";
    case Kind::negate: return "-{0}";
    case Kind::fma:
    case Kind::add_to: return "fma({0}, {1}, {2})";
    case Kind::sqrt: return "sqrt({0})";
    case Kind::logarithm: return "logarithm({0})";
    case Kind::angle_of: return "angle_of({0}, {1}, {2})";

    case Kind::nearest_whole: return "nearest_whole({0})";
    case Kind::if_less: return "if_less({0}, {1}, {2}, {3})";
    default: return "{0}";
  }
}

/// Writes the Reverse of one operation.
class Writer {
 public:
  Writer(const Trace& trace, const Sums& sums) : trace_(trace) {
    for (const Field& field : trace.fields) {
      const std::string place = fmt::format("r{}[{}]", field.argument, field.offset);
      if (!field.is_written()) {
        stored_[field.before.node()] = place;
        continue;
      }
      if (field.is_constant) refuse("writes to a constant record");
      if (is_added_to(field)) continue;
      const std::string on_tape = fmt::format("tape[{}]", saved_++);
      stored_[field.before.node()] = on_tape;
      save_ += fmt::format("    {} = {};\n", on_tape, place);
      restore_ += fmt::format("    {} = {};\n", place, on_tape);
      // A result that is still in memory need not be computed again.
      if (graph()[field.after.node()].from[0] >= 0 &&
          !sums.contains({field.record, field.offset})) {
        stored_[field.after.node()] = place;
      }
    }
  }

  std::string code() {
    write_adjoints();
    std::string records;
    std::string adjoints;
    for (int k = 0; k < trace_.arguments; ++k) {
      records += fmt::format(", T* r{}", k);
      const auto has_adjoint = [&](const Field& field) {
        return field.argument == k && !field.is_constant;
      };
      if (std::ranges::none_of(trace_.fields, has_adjoint)) continue;
      adjoints += fmt::format("    [[maybe_unused]] T* const a{0} = shifted(r{0}, shift);\n", k);
    }
    const std::string name = name_of(trace_.operation);
    const std::size_t colons = name.rfind("::");
    return fmt::format(
        "\nnamespace {} {{\nstruct {};\n}}\n"
        "template <>\nstruct lissom::autodiff::Reverse<{}> {{\n"
        "  static constexpr int saved = {};\n"
        "  template <class T>\n  HOST_DEVICE static void save(T* tape{}) {{\n{}  }}\n"
        "  template <class T>\n"
        "  HOST_DEVICE static void undo(const T* tape, std::ptrdiff_t shift{}) {{\n{}{}  }}\n}};\n",
        name.substr(0, colons), name.substr(colons + 2), name, saved_, records, save_, records,
        adjoints + body_, restore_);
  }

 private:
  [[noreturn]] void refuse(const char* fault) const {
    throw std::logic_error(name_of(trace_.operation) + " " + fault);
  }

  static std::string adjoint_of(const Field& field) {
    return fmt::format("a{}[{}]", field.argument, field.offset);
  }

  /// Writes what a node needs and then the node, unless that has been done.
  std::string value(int number) {
    if (const auto found = names_.find(number); found != names_.end()) return found->second;
    const Node node = graph()[number];
    if (node.kind == Kind::constant) return fmt::format("T({:a})", node.value);
    // Such a place keeps its value to the end, and reading it again is cheaper than a register.
    if (const auto found = stored_.find(number); found != stored_.end()) return found->second;
    if (node.kind == Kind::input) refuse("needs the old value of a field that it adds to");
    std::string text;
    if (node.kind == Kind::seed) {
      text = adjoint_of(trace_.fields[static_cast<int>(node.value)]);
    } else if (const int negated = negated_factor(node); negated >= 0) {
      const std::string first = value(graph()[node.from[negated]].from[0]);
      const std::string second = value(node.from[1 - negated]);
      text = fmt::format("fnma({}, {}, {})", first, second, value(node.from[2]));
    } else {
      std::array<std::string, 4> of;
      for (int k = 0; k < 4 && node.from[k] >= 0; ++k) of[k] = value(node.from[k]);
      text = fmt::format(fmt::runtime(pattern_of(node.kind)), of[0], of[1], of[2], of[3]);
    }
    const std::string name = fmt::format("v{}", names_.size());
    body_ += fmt::format("    T {} = {};\n", name, text);
    return names_[number] = name;
  }

  void collect(int number, std::set<int>& needed) const {
    if (number < 0 || !needed.insert(number).second || stored_.contains(number)) return;
    for (const int from : graph()[number].from) collect(from, needed);
  }

  /// Adjoints come in the order of the reverse pass, and each is stored as soon as it is complete.
  /// Values are computed again just before their first use. That keeps few of either alive.
  void write_adjoints() {
    const auto first_adjoint = static_cast<int>(graph().size());
    const std::vector<Traced> adjoints = adjoints_of(trace_);
    std::set<int> needed;
    std::multimap<int, int> fields_of;
    for (int k = 0; k < std::ssize(adjoints); ++k) {
      const Field& field = trace_.fields[k];
      if (field.is_written() ? adjoints[k].node() == seed(k) : adjoints[k].is_zero()) continue;
      collect(adjoints[k].node(), needed);
      fields_of.emplace(adjoints[k].node(), k);
    }
    for (const int number : needed) {
      const Kind kind = graph()[number].kind;
      if (number >= first_adjoint && kind != Kind::seed && kind != Kind::negate) value(number);
      for (auto [at, end] = fields_of.equal_range(number); at != end; ++at) {
        const Field& field = trace_.fields[at->second];
        const std::string adjoint = value(number);
        if (field.is_written() && needed.contains(seed(at->second))) value(seed(at->second));
        body_ += fmt::format(
            fmt::runtime(field.is_written() ? "    {0} = {1};\n" : "    {0} = {0} + {1};\n"),
            adjoint_of(field), adjoint);
      }
    }
  }

  static int seed(int field) {
    return Traced(Node{.kind = Kind::seed, .value = static_cast<double>(field)}).node();
  }

  const Trace& trace_;
  /// Where memory or the tape holds the value of a node.
  std::map<int, std::string> stored_;
  std::map<int, std::string> names_;
  int saved_ = 0;
  std::string save_;
  std::string body_;
  std::string restore_;
};

}  // namespace

std::string reverse_code(const std::vector<Trace>& traces) {
  Sums sums;
  for (const Trace& trace : traces) {
    set_graph(trace.nodes);
    for (const Field& field : trace.fields) {
      if (is_added_to(field)) sums.insert({field.record, field.offset});
    }
  }
  std::string code =
      "// Written by the tracer from the operations' own templates.\n#pragma once\n\n"
      "#include <cstddef>\n\n#include \"autodiff/operation.hpp\"\n#include \"math/angle.hpp\"\n";
  for (const Trace& trace : traces) {
    set_graph(trace.nodes);
    code += Writer(trace, sums).code();
  }
  return code;
}

}  // namespace lissom::autodiff
