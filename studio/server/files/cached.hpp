#pragma once

#include <memory>
#include <string>
#include <vector>

namespace xmlmap::studio {

/// Changes when the list or one of its files does.
[[nodiscard]] std::string stamp_of(const std::vector<std::string>& paths);

/// Something made from files, and made again when their stamp changes. One thread at a time.
template <class Value>
class Cached {
 public:
  template <class Make>
  std::shared_ptr<const Value> get(const std::string& stamp, const Make& make) {
    if (!value_ || stamp_ != stamp) value_ = make();
    stamp_ = stamp;
    return value_;
  }

 private:
  std::string stamp_;
  std::shared_ptr<const Value> value_;
};

}  // namespace xmlmap::studio
