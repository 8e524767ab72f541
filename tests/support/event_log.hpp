#pragma once

#include <fmt/core.h>

#include "io/xml/events.hpp"

namespace xmlmap::test {

/// Writes events as `(name{uri} attribute=value|text)`.
struct EventLog final : XmlHandler {
  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& /*position*/) override {
    events += '(' + name_of(tag);
    for (const auto& [name, value] : attributes) events += fmt::format(" {}={}", name_of(*name), value);
    events += '|';
  }
  void text(std::string_view piece) override { events += piece; }
  void end(const Tag& /*tag*/, const XmlPosition& /*position*/) override { events += ')'; }
  static std::string name_of(const XmlName& name) {
    return name.local + (name.uri.empty() ? "" : '{' + name.uri + '}');
  }

  std::string events;
};

}  // namespace xmlmap::test
