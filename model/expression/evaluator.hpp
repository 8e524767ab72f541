#pragma once

#include <span>
#include <vector>

#include "model/expression/program.hpp"

namespace xmlmap {

/// Works out some results of a program for a few rows at a time, one operation after the other. One thread.
class Evaluator {
 public:
  /// Few enough for all values to stay in the processor's nearest caches.
  static constexpr std::size_t most_rows = 64;

  /// The program must outlive it.
  Evaluator(const Program& program, std::span<const OperationId> results);

  /// The fields and lookup columns whose values the caller fills in before each run.
  [[nodiscard]] std::span<const OperationId> sources() const { return sources_; }
  [[nodiscard]] Value* values(OperationId id) { return values_.data() + slots_[id] * most_rows; }

  /// New texts go to `arena`.
  void run(std::size_t rows, Arena& arena);

 private:
  struct Call {
    OperationId id = 0;
    std::vector<const Value*> operands;
  };

  const Program& program_;
  std::vector<std::size_t> slots_;
  std::vector<Value> values_;
  std::vector<OperationId> sources_;
  std::vector<Call> calls_;
};

}  // namespace xmlmap
