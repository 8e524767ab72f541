#pragma once

#include <map>
#include <string>
#include <vector>

#include "mapper/inference/wide/named_fields.hpp"
#include "mapper/run.hpp"

namespace xmlmap::inference {

/// Learns what a survey by paths cannot: which names the fields at a path have, and the values under each name. It
/// does so by flattening the samples with a mapping that has a table for each such path.
class FieldSurvey {
 public:
  /// Each of these gives the loop for the fields at one path, to be put into the tree at its place.
  [[nodiscard]] Branch ask_for_named(const Shape& shape, const Branch& element, const FieldNaming& naming);
  [[nodiscard]] Branch ask_for_keyed(const Shape& dictionary, const Shape& key);
  /// The result is one field with no name, which has the markup as its value.
  [[nodiscard]] Branch ask_for_markup(const Shape& shape, const Branch& element);
  [[nodiscard]] bool has_questions() const { return !questions_.empty(); }

  /// Drops from `top` all that does not lead to those loops, and names the rest.
  static void keep_only_questions(Branch& top);
  /// `mapping` has that tree. Memory: 10,000 names a path.
  void read(const Mapping& mapping, DocumentSource& samples, const RunOptions& options);
  [[nodiscard]] const NamedFields& fields_of(const Shape& shape) const { return questions_.at(&shape).answer; }

 private:
  struct Question {
    std::string table;
    std::string key;  ///< in a dictionary: the local name of its keys
    const Values* name = nullptr;
    std::vector<const Values*> columns;  ///< of the table, after its keys
    NamedFields answer;
  };
  class Sink;

  Question& add_question(const Shape& shape, Branch& loop);

  std::map<const Shape*, Question> questions_;
};

}  // namespace xmlmap::inference
