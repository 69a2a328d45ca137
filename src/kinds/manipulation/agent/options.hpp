#pragma once

// The key `agent`.

#include <optional>
#include <string>
#include <vector>

#include "chat/client.hpp"
#include "config/key.hpp"
#include "config/value.hpp"
#include "job/kind.hpp"

namespace lissom::kinds::tasks {

enum class GraspMode : unsigned char { candidate, coefficient, marker };

struct ModelOptions {
  chat::Endpoint endpoint;
  GraspMode grasp_mode = GraspMode::candidate;
  bool writes_stages = true;
  /// The records of an earlier run, which then stand for the server.
  std::optional<std::vector<std::string>> replay;
  GeneratedFiles* generated = nullptr;
};

struct AgentOptions {
  bool replans = true;
  int tries = 0;
  int candidates = 0;
  std::optional<ModelOptions> model;

  /// Whether a model writes the stages.
  bool has_author() const { return model && model->writes_stages; }
};

/// Where a case stores the records of its exchanges, with a zero after each.
inline constexpr const char* exchanges_path = "agent/exchanges";

config::Key agent_key();
/// From the whole config, which need not have the key.
AgentOptions read_agent(const config::Value& root, const CaseContext& context,
                        std::vector<std::string>& warnings);

}  // namespace lissom::kinds::tasks
