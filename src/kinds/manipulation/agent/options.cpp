#include "kinds/manipulation/agent/options.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "chat/http.hpp"
#include "chat/secret.hpp"
#include "config/resolve.hpp"
#include "store/as_input.hpp"

namespace lissom::kinds::tasks {
namespace {

using config::Value;

std::vector<std::string> read_exchanges(const Value& file) {
  const auto lock = store::lock_hdf5();
  const store::h5::Handle root = store::open_input(file.file());
  if (!store::h5::exists(root, exchanges_path)) {
    file.refuse("the trajectory.vtkhdf of a run that asked a model");
  }
  const auto bytes = store::h5::read<std::uint8_t>(store::h5::open(root, exchanges_path));
  std::vector<std::string> records = split(std::string(bytes.begin(), bytes.end()), '\0');
  std::erase(records, "");
  for (const std::string& record : records) chat::read_record(record, file.file().string());
  return records;
}

/// No message quotes a value, since it may be the key. Nor do they name its place, which for an
/// override is its whole text.
void read_server(const Value& model, chat::Endpoint& endpoint, std::vector<std::string>& warnings) {
  const std::string key = chat::api_key();
  for (const char* name : {"url", "name"}) {
    if (!model.has(name)) {
      throw InputError(
          fmt::format("missing key agent.model.{}; expected it, or agent.model.replay", name));
    }
    if (key.size() < 16 || model[name].text().find(key) == std::string::npos) continue;
    throw InputError(fmt::format("agent.model.{} holds the key, which belongs in {} alone", name,
                                 chat::key_variable));
  }
  endpoint.url = model["url"].text();
  endpoint.model = model["name"].text();
  if (const auto problem = chat::address_problem(endpoint.url)) {
    throw InputError("agent.model.url " + *problem);
  }
  if (!key.empty() && chat::is_exposed(endpoint.url)) {
    warnings.push_back(
        fmt::format("{} will leave this machine unencrypted; prefer https://", chat::key_variable));
  }
}

ModelOptions read_model(const Value& model, const CaseContext& context,
                        std::vector<std::string>& warnings) {
  ModelOptions options;
  options.endpoint.timeout = model["timeout"].real();
  options.endpoint.retries = model["retries"].integer();
  options.endpoint.max_tokens = model["max_tokens"].integer();
  options.endpoint.seed = context.seed;
  if (model["grasp_mode"].is("coefficient")) options.grasp_mode = GraspMode::coefficient;
  if (model["grasp_mode"].is("marker")) options.grasp_mode = GraspMode::marker;
  options.writes_stages = model["writes_stages"].flag();
  options.generated = context.generated;
  if (model.has("replay")) options.replay = read_exchanges(model["replay"]);
  if (!options.replay || model.has("url")) read_server(model, options.endpoint, warnings);
  return options;
}

}  // namespace

config::Key agent_key() {
  using namespace config;
  const Key model = map(
      "model", "A vision-language model plans. Its key, if it needs one, is in LISSOM_API_KEY.",
      {text("url", "Of an OpenAI-compatible server, such as http://127.0.0.1:8080/v1.").optional(),
       text("name", "Of the model, as the server knows it.").optional(),
       choice("grasp_mode", {"candidate", "coefficient", "marker"},
              "It names a numbered point, a share of a rod's length, or a pixel.")
           .or_default("candidate"),
       flag("writes_stages", "Otherwise the stages are the task's, and it only picks grasps.")
           .or_default("true"),
       real("timeout", "s", "For one request, and the longest wait between two.")
           .above(0)
           .at_most(3600)
           .or_default("120"),
       integer("retries", "Of each question.").at_least(0).at_most(20).or_default("4"),
       integer("max_tokens", "Of each reply.").at_least(1).or_default("4096"),
       file("replay", "The trajectory.vtkhdf of a run whose answers stand for the server.")
           .optional()});
  return map("agent", "For a task with a plan. See agent.md.",
             {flag("replan", "Whether it looks at the scene after each stage to choose the next.")
                  .or_default("true"),
              integer("tries",
                      "Of each stage. A model may write this many times the task's stages.")
                  .at_least(1)
                  .at_most(20)
                  .or_default("3"),
              integer("candidates", "The grasps that the search tries for a stage.")
                  .at_least(1)
                  .at_most(1000)
                  .or_default("4"),
              model.optional()})
      .optional();
}

AgentOptions read_agent(const Value& root, const CaseContext& context,
                        std::vector<std::string>& warnings) {
  const config::Node defaults =
      config::resolve(config::Node::make(config::Node::Form::map, root.node().where), agent_key(),
                      "agent", config::Extent::whole);
  const Value agent = root.has("agent") ? root["agent"] : Value(defaults, "agent");
  AgentOptions options;
  options.replans = agent["replan"].flag();
  options.tries = static_cast<int>(agent["tries"].integer());
  options.candidates = static_cast<int>(agent["candidates"].integer());
  if (agent.has("model")) options.model = read_model(agent["model"], context, warnings);
  return options;
}

}  // namespace lissom::kinds::tasks
