#include "kinds/vortex/unused_keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/emit.hpp"
#include "config/resolve.hpp"
#include "kinds/vortex/case.hpp"

namespace lissom::kinds {

void refuse_unused_keys(const config::Value& config, const std::vector<std::string_view>& used,
                        std::string_view model) {
  using config::Node;
  static const config::Key root = config::map("", "", vortex_keys());
  const Node defaults = resolve(Node::make(Node::Form::map, config.node().where), root, "",
                                config::Extent::before_sweep);
  for (const config::Key& key : root.children) {
    if (std::ranges::count(used, key.name) > 0 || !config.has(key.name)) continue;
    const Node& given = config[key.name].node();
    if (given.is_list() && given.items.empty()) continue;
    const Node* const usual = defaults.find(key.name);
    if (usual != nullptr && emit_value(*usual) == emit_value(given)) continue;
    given.where.fail(fmt::format("{} cannot be used with {}; remove it", key.name, model));
  }
}

}  // namespace lissom::kinds
