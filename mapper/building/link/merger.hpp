#pragma once

#include <deque>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "mapper/building/link/packed_row.hpp"
#include "mapper/building/link/routes.hpp"
#include "mapper/building/link/unique_keys.hpp"
#include "mapper/building/settle/stream_settler.hpp"

namespace xmlmap::building {

/// The input is not flawless and in document order, or not provably so.
struct NotInOrder : std::exception {};

/// The short cut past linker and store for input that is already in document order: it takes each record straight from
/// the input whose next row belongs there. It rejects no row; at the first doubt it throws `NotInOrder`, and the run
/// starts again the general way. One thread at a time.
class Merger {
 public:
  /// False if records depend on ones far ahead, or their order on more than that of the input.
  [[nodiscard]] static bool suits(const Plan& plan, std::span<const Input> inputs);

  Merger(const Plan& plan, const Routes& routes, std::span<const Input> inputs, ChunkChain& chunks);

  /// Takes the contents of `packed_rows`.
  void add(std::size_t input, ByteBuffer& packed_rows);
  void end(std::size_t input) { queues_[input].has_ended = true; }
  /// Goes as far as the rows so far allow. True once all are through.
  bool merge();

  [[nodiscard]] std::size_t batches_done(std::size_t input) const { return queues_[input].batches_done; }
  [[nodiscard]] std::uint64_t filtered() const { return filtered_; }

 private:
  struct Queue {
    std::deque<ByteBuffer> batches;
    std::size_t at = 0;
    std::size_t batches_done = 0;
    bool has_ended = false;
    bool by_lines = false;

    // The next row, once it is parsed.
    const Route* route = nullptr;
    PackedRowHead head;
    std::vector<StepValues> values;
  };
  struct Branch {
    const Level* level = nullptr;
    Branch* owner = nullptr;          ///< has its children and keys: itself, but for a `$like`
    std::vector<Branch*> children;    ///< by place
    std::vector<Queue*> queues;       ///< those with rows that make its records
    std::vector<std::size_t> steps;   ///< by route: the step that makes its record, if there is one
    std::vector<UniqueKeys*> scoped;  ///< the keys that are unique within one of its records
    UniqueKeys keys;
    ByteBuffer key;  ///< of its latest record
  };
  struct Open {
    Branch* branch = nullptr;
    std::size_t child = 0;
    std::string position;          ///< of its latest child that has one
    const Queue* queue = nullptr;  ///< of that child
    std::string outer_key;         ///< for a `$like`: the key of the row around it
  };

  void add_route(const Route& route, Queue& queue);
  [[nodiscard]] bool has_row(Queue& queue);
  [[nodiscard]] bool parse_next(Queue& queue);
  [[nodiscard]] bool belongs(const Queue& queue, const Branch& branch) const;
  [[nodiscard]] bool open_first_by_position(Open& parent);
  void open(Branch& branch, Queue& queue);
  void close();
  void check_key(Branch& branch, std::string_view key, std::string_view identity);
  void check_children_rise(const Branch& branch) const;
  void add_record(const Branch& branch, const Queue& queue, std::size_t step);

  const Routes& routes_;
  ChunkChain& chunks_;
  std::vector<Queue> queues_;
  std::size_t most_open_;
  std::vector<Branch> branches_;  ///< by level, and then the top
  std::vector<Open> open_;
  std::vector<ByteBuffer> spare_;
  std::optional<StreamSettler> settler_;
  std::uint64_t filtered_ = 0;
};

}  // namespace xmlmap::building
