#include "chat/client.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"
#include "chat/http.hpp"
#include "chat/secret.hpp"

namespace lissom::chat {
namespace {

using Json = nlohmann::ordered_json;

/// [s], doubled with each request.
constexpr double first_wait = 0.25;
constexpr int deepest = 32;
constexpr std::size_t longest_quote = 4000;

std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// Discarded if it is not JSON. What lies too deep is dropped, since copying and printing recurse.
Json parse(std::string_view text) {
  return Json::parse(
      text, [](int depth, Json::parse_event_t, Json&) { return depth < deepest; }, false);
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    unsigned group = 0;
    for (std::size_t i = 0; i < count; ++i) {
      group |= unsigned{static_cast<unsigned char>(bytes[at + i])} << (16 - 8 * i);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      text += i <= count ? digits[(group >> (18 - 6 * i)) & 63U] : '=';
    }
  }
  return text;
}

Json message(const char* role, Json content) {
  return {{"role", role}, {"content", std::move(content)}};
}

Json first_message(const Question& question) {
  if (question.pictures.empty()) return message("user", question.text);
  Json parts = Json::array();
  for (const std::string& png : question.pictures) {
    parts.push_back(
        {{"type", "image_url"}, {"image_url", {{"url", "data:image/png;base64," + base64(png)}}}});
  }
  parts.push_back({{"type", "text"}, {"text", question.text}});
  return message("user", std::move(parts));
}

/// What not every server takes.
Json options(const Endpoint& endpoint, const Question& question) {
  return {{"temperature", 0},
          {"seed", endpoint.seed},
          {"max_tokens", endpoint.max_tokens},
          {"response_format",
           {{"type", "json_schema"},
            {"json_schema", {{"name", "answer"}, {"schema", parse(question.schema)}}}}}};
}

/// What the model said, if the body is a chat completion.
std::optional<std::string> content_of(const Json& body) {
  const Json::json_pointer place("/choices/0/message/content");
  if (!body.is_object() || !body.contains(place)) return std::nullopt;
  const Json& content = body[place];
  if (content.is_string()) return content.get<std::string>();
  std::string text;
  for (const Json& part : content) {
    if (part.contains("text") && part["text"].is_string()) text += part["text"].get<std::string>();
  }
  return text;
}

/// Models put their object in fences, between sentences or after their thoughts.
std::optional<std::string> object_in(std::string_view text) {
  if (const std::size_t end = text.rfind("</think>"); end != std::string_view::npos) {
    text.remove_prefix(end);
  }
  const std::size_t first = text.find('{');
  const std::size_t last = text.rfind('}');
  if (last == std::string_view::npos || first > last) return std::nullopt;
  const Json object = parse(text.substr(first, last + 1 - first));
  return object.is_object() ? std::optional(dump(object)) : std::nullopt;
}

/// The key is sought after escapes are undone, and before the text is cut short.
std::string complaint_in(const Response& response, const std::string& key) {
  if (response.status == 0) return response.problem;
  if (response.status == 200) return "the reply is no chat completion";
  const Json body = parse(response.body);
  const Json::json_pointer place("/error/message");
  std::string text = body.is_discarded() ? response.body : dump(body);
  if (body.is_object() && body.contains(place) && body[place].is_string()) {
    text = body[place].get<std::string>();
  }
  if (response.status / 100 == 3) text = "a redirect, which is not followed";
  text = without_key(text, key).substr(0, 300);
  std::ranges::replace_if(text, [](char c) { return c < ' ' || c > '~'; }, ' ');
  return fmt::format("HTTP {}: {}", response.status, trim(text));
}

bool may_pass(int status) {
  return status == 0 || status == 200 || status == 408 || status == 429 || status >= 500;
}

}  // namespace

std::string ask(const Endpoint& endpoint, const Question& question, const Check& check) {
  const std::string key = api_key();
  const std::string url = completions_address(endpoint.url);
  Json messages = Json::array({first_message(question)});
  Json extras = options(endpoint, question);
  Json requests = Json::array();
  std::string answer;
  std::string problem;
  bool model_replied = false;
  for (Index attempt = 0; attempt <= endpoint.retries && answer.empty(); ++attempt) {
    Json request = extras;
    request["model"] = endpoint.model;
    request["messages"] = messages;
    const Response response = post(url, key, dump(request), endpoint.timeout);
    const auto content = response.status == 200 ? content_of(parse(response.body)) : std::nullopt;
    model_replied = content.has_value();
    if (content) {
      const std::optional<std::string> object = object_in(*content);
      const std::string reply = without_key(object.value_or(*content), key);
      problem = object ? check(reply).value_or("") : "the reply holds no whole JSON object";
      const std::string quote = reply.substr(0, longest_quote);
      requests.push_back({{"reply", quote}, {"problem", problem}});
      if (problem.empty()) answer = reply;
      messages.push_back(message("assistant", quote));
      messages.push_back(message(
          "user", fmt::format("That was refused: {}. Reply with one JSON object alone.", problem)));
      continue;
    }
    problem = complaint_in(response, key);
    requests.push_back({{"problem", problem}});
    if ((response.status == 400 || response.status == 422) && !extras.empty()) {
      extras.clear();
    } else if (!may_pass(response.status)) {
      break;
    } else if (attempt < endpoint.retries) {
      const double wait = std::max(response.retry_after, first_wait * std::exp2(attempt));
      std::this_thread::sleep_for(std::chrono::duration<double>(std::min(wait, endpoint.timeout)));
    }
  }
  if (!model_replied) {
    throw MachineError(fmt::format("{} gave no answer in {} ({})", without_key(url, key),
                                   counted(std::ssize(requests), "request"), problem));
  }
  const Json record = {{"model", endpoint.model},
                       {"question", question.text},
                       {"requests", requests},
                       {"answer", answer}};
  return dump(record, 2) + '\n';
}

Exchange read_record(const std::string& record, const std::string& source) {
  try {
    const Json json = parse(record);
    const Json& requests = json.at("requests");
    return {.answer = json.at("answer").get<std::string>(),
            .problem = requests.at(requests.size() - 1).at("problem").get<std::string>(),
            .requests = static_cast<Index>(requests.size())};
  } catch (const Json::exception&) {
    throw InputError(source + " is not the record of an exchange with a model");
  }
}

}  // namespace lissom::chat
