#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mapper/matching/left_behind/log.hpp"

namespace xmlmap::flattening {

/// Open conditions, with a bit for the handle of each. Something that only their keys take is left behind if all of
/// them fail.
using Conditions = std::uint64_t;

/// What one automaton has left behind. The counts lie with the reader's names, where the next one costs an increment,
/// and move to a log now and then. One thread at a time.
class LossCounter {
 public:
  /// An element, or one of its attributes.
  struct Subject {
    const Tag& element;
    const XmlName* attribute = nullptr;
  };
  /// What a speculative reader hands over.
  struct Result {
    LossLog certain;
    std::map<Conditions, LossLog> undecided;  ///< on conditions that were open before it started
  };
  struct Decided {
    std::string key;
    std::uint64_t line = 0;
  };

  /// Unless it `names_first`, `decide` returns nothing.
  LossCounter(const Namespaces& namespaces, bool names_first) : namespaces_(namespaces), names_first_(names_first) {}

  /// Lets `count_again` be called for this name.
  static void prepare(const XmlName& name);
  /// The short cut for `count`. False if that must be called after all.
  [[gnu::always_inline]] static bool count_again(const XmlName& name, Loss loss) {
    std::uint64_t& count = static_cast<Tally*>(name.own_memo.get())->counts[static_cast<std::size_t>(loss)].fresh;
    if (count == 0) [[unlikely]] {
      return false;
    }
    ++count;
    return true;
  }

  /// What is counted from here on is in this document, and can be discarded with it.
  void start_document(const std::string& source);
  void discard_document();
  void count(const Subject& subject, Loss loss, std::uint64_t line);
  [[nodiscard]] std::string key_of(const Subject& subject, Loss loss);

  /// Counts it later, if all of `conditions` fail. `row` is how many rows the block has.
  void postpone(const Subject& subject, Loss loss, std::uint64_t line, Conditions conditions, std::uint32_t row);
  [[nodiscard]] bool waits_for(Conditions condition) const { return (awaited_ & condition) != 0; }
  /// A condition has ended, whose row is `row`. If it holds, what waits for it waits for `outer` instead, or is
  /// mapped if there is none. Returns the first thing that is now known to be left behind.
  std::optional<Decided> decide(Conditions condition, std::uint32_t row, bool holds, Conditions outer);

  /// Must be called whenever the automaton leaves a block, or a piece.
  void flush();
  /// `path` and `line` are those of the element in which `result` was counted.
  void adopt(const Result& result, const std::string& path, std::uint64_t line);
  [[nodiscard]] Result take();
  [[nodiscard]] bool has_any() const {
    return !counted_.empty() || !postponed_.empty() || !document_.certain.empty() || !document_.undecided.empty();
  }

 private:
  struct Tally : std::enable_shared_from_this<Tally> {
    struct Count {
      std::uint64_t fresh = 0;    ///< since the last flush
      std::uint64_t earlier = 0;  ///< how many of those are from earlier documents
      std::uint32_t entry = 0;    ///< in `counted_`
    };
    std::array<Count, 3> counts;
    std::optional<std::string> path;
    bool is_kept = false;  ///< it is among `kept_`
  };
  struct Counted {
    std::shared_ptr<Tally> tally;
    Loss loss = Loss::whole;
    Place first;

    [[nodiscard]] Tally::Count& count() const { return tally->counts[static_cast<std::size_t>(loss)]; }
  };
  struct Postponed {
    Tally* tally = nullptr;
    Loss loss = Loss::whole;
    std::uint64_t line = 0;
    Conditions conditions = 0;
    std::uint32_t row = 0;
  };

  [[nodiscard]] Tally& tally_of(const Subject& subject);
  void count(Tally& tally, Loss loss, std::uint64_t line);
  void flush_counts();
  void decide_flushed(Conditions condition, bool holds, Conditions outer, std::optional<Decided>& first);

  const Namespaces& namespaces_;
  bool names_first_;
  std::string source_;
  std::vector<Counted> counted_;
  std::vector<Postponed> postponed_;
  std::vector<std::shared_ptr<Tally>> kept_;  ///< for `postponed_`, since a reader may drop a name at any time
  Conditions awaited_ = 0;
  LossLog earlier_;  ///< of the documents before this one
  Result document_;
};

}  // namespace xmlmap::flattening
