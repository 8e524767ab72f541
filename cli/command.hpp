#pragma once

#include <CLI/CLI.hpp>

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace xmlmap::cli {

enum ExitStatus { done = 0, bad_data = 1, wrong_call = 2, done_with_rejects = 3, interrupted = 130 };

class Command {
 public:
  virtual ~Command() = default;
  /// Declares the arguments and options, which parsing then stores in this object.
  virtual void define(CLI::App& app) = 0;
  /// Failures throw `Error`.
  virtual ExitStatus run() = 0;
};

struct CommandEntry {
  std::string name;
  std::string summary;
  std::string examples;
  std::function<std::unique_ptr<Command>()> make;
};

/// All commands, by their place in the help.
inline std::map<int, CommandEntry>& commands() {
  static std::map<int, CommandEntry> all;
  return all;
}

/// A command's file defines one of these, which puts it among `commands()`.
template <class TheCommand>
struct Listed {
  Listed(int place, const char* name, const char* summary, const char* examples) {
    commands()[place] = {name, summary, examples, [] { return std::make_unique<TheCommand>(); }};
  }
};

}  // namespace xmlmap::cli
