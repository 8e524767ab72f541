#pragma once

#include <vector>

#include "mapper/building/settle/settle_values.hpp"
#include "mapper/building/store/chunks.hpp"

namespace xmlmap::building {

/// `settle` for records that come in document order and are all written. It passes each one on as soon as it is
/// complete, so it holds only those inside a row or group whose totals are still open. One thread at a time.
class StreamSettler {
 public:
  /// False if records depend on more than the totals of the rows and groups around them.
  [[nodiscard]] static bool suits(const Plan& plan);

  StreamSettler(const Plan& plan, const Routes& routes, ChunkChain& chunks);

  /// Takes a record as `ChunkChain::add_at_depth` does. False if the run must start again the general way, since some
  /// record is left out, or too many wait.
  [[nodiscard]] bool add(Record::Head head, std::string_view payload);
  [[nodiscard]] bool finish() { return close_all_but(0); }

 private:
  struct Held {
    Record::Head head;
    std::size_t at = 0;  ///< of its payload in `held_bytes_`
    std::size_t size = 0;
  };

  [[nodiscard]] bool close_all_but(std::size_t depth);
  void pass_on(Record::Head head, std::string_view payload);
  [[nodiscard]] Held hold(Record::Head head, std::string_view payload);
  [[nodiscard]] bool has_totals(const Level& level) const {
    return !plan_.groups->scopes[level.scope_id].owned.empty();
  }

  const Plan& plan_;
  ChunkChain& chunks_;
  FrameValues values_;
  std::vector<const Level*> levels_;
  std::vector<Frame> frames_;  ///< those past `depth_` wait to be used again
  std::size_t depth_ = 0;
  std::vector<std::size_t> awaited_;  ///< where the open records with totals are in `held_`
  std::vector<Held> held_;
  ByteBuffer held_bytes_;
};

}  // namespace xmlmap::building
