#include "chat/http.hpp"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <fmt/core.h>

#include <cmath>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"

namespace lissom::chat {
namespace {

class Address {
 public:
  explicit Address(const std::string& url) : valid_(set(CURLUPART_URL, url)) {}

  bool valid() const { return valid_; }
  bool set(CURLUPart which, const std::string& text) {
    return curl_url_set(handle_.get(), which, text.c_str(), 0) == CURLUE_OK;
  }
  std::string part(CURLUPart which) const {
    char* text = nullptr;
    if (curl_url_get(handle_.get(), which, &text, 0) != CURLUE_OK) return {};
    std::string copy = text;
    curl_free(text);
    return copy;
  }
  bool is_loopback() const {
    const std::string host = lower_case(part(CURLUPART_HOST));
    in_addr number{};
    return host == "localhost" || host == "[::1]" ||
           (inet_pton(AF_INET, host.c_str(), &number) == 1 && host.starts_with("127."));
  }

 private:
  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> handle_{curl_url(), curl_url_cleanup};
  bool valid_;
};

std::size_t receive(const char* bytes, std::size_t /*one*/, std::size_t count, void* target) {
  std::string& body = *static_cast<std::string*>(target);
  if (body.size() + count > largest_response) return 0;
  body.append(bytes, count);
  return count;
}

}  // namespace

std::optional<std::string> address_problem(const std::string& url) {
  const Address address(url);
  const std::string scheme = address.part(CURLUPART_SCHEME);
  if (!address.valid() || (scheme != "http" && scheme != "https")) {
    return "is no address that starts with http:// or https://";
  }
  if (!address.part(CURLUPART_USER).empty() || !address.part(CURLUPART_PASSWORD).empty()) {
    return "holds a user or a password, which would be stored with the config";
  }
  return std::nullopt;
}

bool is_exposed(const std::string& url) {
  const Address address(url);
  return address.part(CURLUPART_SCHEME) == "http" && !address.is_loopback();
}

std::string completions_address(const std::string& url) {
  constexpr std::string_view ending = "/chat/completions";
  Address address(url);
  std::string path = address.part(CURLUPART_PATH);
  while (path.ends_with('/')) path.pop_back();
  if (!path.ends_with(ending)) path += ending;
  address.set(CURLUPART_PATH, path);
  return address.part(CURLUPART_URL);
}

Response post(const std::string& url, const std::string& token, const std::string& json,
              double timeout) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> owner(curl_easy_init(),
                                                                  curl_easy_cleanup);
  CURL* const curl = owner.get();
  if (started != CURLE_OK || curl == nullptr) throw MachineError("libcurl cannot start");

  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all);
  curl_slist_append(headers.get(), "Expect:");  // Small servers never answer 100-continue.
  if (!token.empty()) curl_slist_append(headers.get(), ("Authorization: Bearer " + token).c_str());

  Response response;
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, json.data());
  curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(json.size()));
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 0L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(std::ceil(1000 * timeout)));
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &response.body);
  if (Address(url).is_loopback()) curl_easy_setopt(curl, CURLOPT_PROXY, "");

  const CURLcode result = curl_easy_perform(curl);
  if (result != CURLE_OK) {
    response.body.clear();
    response.problem = curl_easy_strerror(result);
    if (result == CURLE_OPERATION_TIMEDOUT) {
      response.problem = fmt::format("no reply within {} s", timeout);
    } else if (result == CURLE_WRITE_ERROR) {
      response.problem = fmt::format("the reply is longer than {} bytes", largest_response);
    }
    return response;
  }
  long status = 0;
  curl_off_t wait = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &wait);
  response.status = static_cast<int>(status);
  response.retry_after = static_cast<double>(wait);
  return response;
}

}  // namespace lissom::chat
