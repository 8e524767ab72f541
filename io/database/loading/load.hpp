#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/database/planning/load_plan.hpp"
#include "io/database/waiting/repeated_keys.hpp"

namespace xmlmap {

/// All that a load does in its transaction, short of the commit: it waits for other loads of its tables, skips the
/// documents that these have taken meanwhile, evolves, makes and fills the tables, and writes the ledger.
class Load {
 public:
  /// `first_plan` is the one that the rows were numbered and checked by.
  Load(Connection& connection, const Destination& destination, Incoming& incoming, const LoadPlan& first_plan);

  /// Corrects `tally`, and returns lines for the summary.
  [[nodiscard]] std::vector<std::string> run(const RepeatedKeys& keys, const RunTally& tally) &&;

 private:
  void lock_tables();
  void replan();
  void choose_inputs(std::vector<InputTally>& inputs);
  [[nodiscard]] bool would_guess_types() const;
  void evolve();
  void check_plan();
  void make_tables();
  void index_numbers();
  void fill_tables(const std::vector<Stretch>& steps, const RunTally& tally);
  void correct_counts(const RunTally& tally) const;
  void write_ledger(const std::vector<InputTally>& inputs);
  void save_mapping(const std::string& table, Insertion::Into into);

  Connection& connection_;
  const Destination& destination_;
  Incoming& incoming_;
  const LoadPlan& first_plan_;
  std::unique_ptr<LoadPlan> plan_;
  std::vector<InputTally*> read_;  ///< the inputs that `incoming_` has
  std::vector<bool> is_loaded_;    ///< for each of those
  std::string new_ledger_;         ///< the quoted name under which one is made
  std::vector<std::string> notes_;
};

}  // namespace xmlmap
