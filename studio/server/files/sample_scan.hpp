#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "io/files/input.hpp"
#include "io/xml/options.hpp"
#include "mapper/inference/shape.hpp"
#include "model/error.hpp"

namespace xmlmap::studio {

/// Surveys the samples on a thread of its own, and shows what it has found while it goes on.
class SampleScan {
 public:
  SampleScan(std::vector<std::string> samples, XmlOptions options);

  struct State {
    std::shared_ptr<const inference::Shape> top = std::make_shared<inference::Shape>();
    double progress = 0;
    bool is_done = false;
    std::optional<Error> problem;  ///< the first one
  };
  [[nodiscard]] State state() const;

 private:
  void run(const std::stop_token& stop);
  void publish(const inference::Shape& top);
  void note(const Error& error);

  const std::vector<std::string> samples_;
  const XmlOptions options_;
  ReadProgress progress_;
  mutable std::mutex mutex_;
  State state_;
  std::jthread thread_;
};

}  // namespace xmlmap::studio
