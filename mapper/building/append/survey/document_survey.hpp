#pragma once

#include <string>
#include <vector>

#include "io/xml/document_reader.hpp"
#include "mapper/building/append/survey/outline_recorder.hpp"
#include "mapper/matching/automaton.hpp"
#include "mapper/matching/escaped/escaped_reader.hpp"

namespace xmlmap::building {

/// Reads the existing document with flatten's own automaton, so that an append sees the very rows that flatten gives.
/// It skips the content of elements that no new row and no total concerns. One thread at a time.
///
///     scanner → DocumentSurvey → Automaton → OutlineRecorder → Occurrences → existing records
class DocumentSurvey final : public XmlHandler {
 public:
  DocumentSurvey(Job& job, const OutlinePlan& outline, const NewRows& new_rows, Linker& linker, Styles& styles,
                 const Prolog& prolog);

  /// Takes the prepared pieces of the document, in order.
  void read(Piece& piece);

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override {
    if (is_skipping_) {
      ++skipped_depth_;
    } else {
      start_element(tag, attributes, position, position.extent());
    }
  }
  void end(const Tag& tag, const XmlPosition& position) override {
    if (skipped_depth_ > 0) {
      --skipped_depth_;
    } else {
      end_element(tag, position, position.extent());
    }
  }
  void leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
            const XmlPosition& position) {
    if (!is_skipping_) take_leaf(tag, attributes, content, position);
  }
  void text(std::string_view piece) override;
  void aside(std::string_view markup) override;
  [[nodiscard]] bool wants_text() const { return automaton_.is_capturing(); }
  [[nodiscard]] bool keeps_tags() const override { return automaton_.keeps_tags(); }

 private:
  void take_leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
                 const XmlPosition& position);
  void start_element(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position,
                     XmlPosition::Extent start_tag);
  void end_element(const Tag& tag, const XmlPosition& position, XmlPosition::Extent end_tag);
  void read_escaped(const Tag& tag, const XmlPosition& position, std::uint64_t content_end);
  void decide_on_skipping() { is_skipping_ = !automaton_.is_capturing() && !recorder_.wants_content(); }

  const Node tree_;
  const flattening::Plan matching_plan_;
  flattening::RowBlock rows_;
  TagLocator locator_;
  Occurrences occurrences_;
  OutlineRecorder recorder_;
  flattening::Automaton automaton_;
  DocumentReader<DocumentSurvey> reader_;
  const XmlOptions escaped_options_;
  flattening::EscapedReaders<DocumentSurvey> escaped_readers_;

  bool is_skipping_ = false;       ///< the rest of the innermost element that the automaton has seen
  std::size_t skipped_depth_ = 0;  ///< how many skipped elements are open inside that one
};

}  // namespace xmlmap::building
