#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/files/input.hpp"
#include "io/xml/options.hpp"

namespace xmlmap::studio {

/// The first megabytes of the samples, in memory, so that a preview takes no longer for a huge one whatever the mapping
/// looks for. A document that is too long ends after one of its outermost elements, and is closed there.
class SampleHead {
 public:
  static constexpr std::size_t most_bytes = 4 << 20;

  SampleHead(const std::vector<std::string>& samples, const XmlOptions& options);

  [[nodiscard]] bool is_partial() const { return is_partial_; }
  /// It must not outlive this.
  [[nodiscard]] std::unique_ptr<DocumentSource> documents() const;

 private:
  struct Kept {
    std::string name;
    std::string bytes;
  };
  class Source;

  std::vector<Kept> kept_;
  bool is_partial_ = false;
};

}  // namespace xmlmap::studio
