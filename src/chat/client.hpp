#pragma once

// Questions to a model behind an OpenAI-compatible endpoint, whose answers are JSON objects.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/index.hpp"

namespace lissom::chat {

struct Endpoint {
  std::string url;
  std::string model;
  /// [s] for one request, and the longest wait between two.
  double timeout = 0;
  /// Further requests after the first, whatever went wrong.
  Index retries = 0;
  Index max_tokens = 0;
  Index seed = 0;
};

struct Question {
  std::string text;
  /// PNG files.
  std::vector<std::string> pictures;
  /// A JSON Schema of the answer, for servers that can hold a model to it.
  std::string schema;
};

/// What is wrong with an answer, in words that the model is then sent.
using Check = std::function<std::optional<std::string>(const std::string& answer)>;

/// Nothing in it holds the key.
struct Exchange {
  /// A JSON object that passed the check. Empty if the model's replies never did.
  std::string answer;
  /// Of the last request, if there is no answer.
  std::string problem;
  Index requests = 0;
};

/// Returns the record of the exchange, which is JSON and holds the question's text and every reply.
/// Throws a MachineError if the server refuses or its model never replies, so that the run can be
/// taken up again.
std::string ask(const Endpoint& endpoint, const Question& question, const Check& check);

/// Throws an InputError that starts with `source` if the text is no record.
Exchange read_record(const std::string& record, const std::string& source);

}  // namespace lissom::chat
