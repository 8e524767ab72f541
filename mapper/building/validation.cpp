#include "mapper/building/validation.hpp"

#include <algorithm>

#include "io/validate/validator.hpp"
#include "io/xml/document_reader.hpp"
#include "model/schema/schema.hpp"

namespace xmlmap::building {
namespace {

/// XML chunks as one document after another, with their traces.
class TracedDocuments {
 public:
  TracedDocuments(XmlChunkSource source, std::size_t prolog_size)
      : source_(std::move(source)), prolog_size_(prolog_size) {}

  [[nodiscard]] bool next_document() {
    if (!has_bytes()) return false;
    ++next_start_;
    at_ += prolog_size_;
    document_start_ = written_start_ + at_;
    return true;
  }

  /// 0 at the end of the document.
  std::size_t read(std::span<char> room) {
    if (!has_bytes()) return 0;
    const bool ends_here = next_start_ < written_.starts.size();
    const std::size_t end = ends_here ? written_.starts[next_start_].offset : written_.xml.size();
    const std::size_t count = written_.xml.copy(room.data(), std::min(room.size(), end - at_), at_);
    at_ += count;
    return count;
  }

  /// The trace of the start tag at `offset` of the document, and its path. Offsets must rise.
  bool find_trace(std::uint64_t offset, Trace& trace, std::string& path) {
    while (next_trace_ < traces_.size()) {
      RawReader reader(traces_.data() + next_trace_);
      const auto next = reader.raw<Trace>();
      if (next.offset > document_start_ + offset) break;
      next_trace_ += sizeof next + next.path_size;
      if (next.offset < document_start_ + offset) continue;
      trace = next;
      path = reader.bytes(next.path_size);
      return true;
    }
    return false;
  }

 private:
  bool has_bytes() {
    while (at_ == written_.xml.size()) {
      written_start_ += std::exchange(at_, 0);
      next_start_ = 0;
      if (!source_(written_)) {
        written_ = {};
        return false;
      }
      keep_traces();
    }
    return true;
  }

  /// The reader is ahead of its handler, so traces outlive their XML chunk.
  void keep_traces() {
    const std::string_view unread = traces_.view().substr(std::exchange(next_trace_, 0));
    std::ranges::copy(unread, traces_.data());
    traces_.truncate(unread.size());
    copy_traces(written_.traces.view(), written_start_, traces_);
  }

  XmlChunkSource source_;
  std::size_t prolog_size_;
  XmlChunk written_;
  std::size_t at_ = 0;
  std::size_t next_start_ = 0;
  std::uint64_t written_start_ = 0;
  std::uint64_t document_start_ = 0;
  ByteBuffer traces_;
  std::size_t next_trace_ = 0;
};

class OneTracedDocument final : public ByteSource {
 public:
  explicit OneTracedDocument(TracedDocuments& documents) : documents_(documents) {}
  std::size_t read(std::span<char> room) override { return documents_.read(room); }

 private:
  TracedDocuments& documents_;
};

/// Validates, and turns each fault into the rejection of the row that the element was written for.
class FaultTracer final : public XmlHandler {
 public:
  FaultTracer(Job& job, const Validation& validation, const CompiledSchema& schema, TracedDocuments& documents,
              RecordStore& rejections)
      : job_(job),
        validation_(validation),
        documents_(documents),
        rejections_(rejections),
        validator_(schema, [this](const SchemaFault& fault) { blame(fault); }) {}

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override {
    if (++depth_ == open_.size()) open_.emplace_back();
    Source& source = open_[depth_];
    if (!documents_.find_trace(position.extent().begin, source.trace, source.path)) {
      const Item& outer = job_.plan.items[open_[depth_ - 1].trace.item];
      const bool is_in_markup = outer.content == Item::Content::inner_markup ||
                                outer.content == Item::Content::whole_markup ||
                                std::ranges::count(outer.children, Step::Kind::any, &Item::kind) > 0;
      source = is_in_markup ? open_[depth_ - 1] : Source();
    }
    position_ = &position;
    attributes_ = attributes;
    text_.clear();
    validator_.start(tag, attributes, position);
    attributes_ = {};
  }
  void text(std::string_view piece) override {
    text_.append(piece);
    validator_.text(piece);
  }
  void end(const Tag& tag, const XmlPosition& position) override {
    validator_.end(tag, position);
    --depth_;
    text_.clear();
  }

 private:
  struct Source {
    Trace trace;
    std::string path;
  };

  void blame(const SchemaFault& fault) {
    const bool is_parents = fault.kind == SchemaFault::Kind::unexpected && depth_ > 1;
    const Source& source = open_[is_parents ? depth_ - 1 : depth_];
    const Level& level = job_.plan.levels[source.trace.level];
    const bool is_rejectable = source.trace.origin != 0 && (!level.rooted || validation_.may_reject_documents);
    if (fault.kind == SchemaFault::Kind::other || !is_rejectable) fail(fault);

    if (std::ranges::count(blamed_, source.path) > 0) return;
    std::erase_if(blamed_, [&](const std::string& path) { return !source.path.starts_with(path); });
    blamed_.push_back(source.path);
    const std::optional<FieldId> column = is_parents ? std::nullopt : column_at(fault, source.trace);
    const Mapping& mapping = job_.plan.mapping;
    job_.bad_rows.add(source.trace.origin, {{},
                                            level.scope->name,
                                            column ? mapping.fields[*column].name : "",
                                            fault.message,
                                            "correct the row so that it fits " + mapping.schema->source,
                                            value_at(fault)});
    amend(rejections_, 0, {.level = level.id, .flags = Record::bad}, source.path, 0, "");
  }

  [[noreturn]] void fail(const SchemaFault& fault) const {
    const Trace& trace = open_[depth_].trace;
    Place place = job_.origins.place_of(trace.origin);
    if (trace.origin == 0) place = {validation_.name, job_.plan.options.append ? position_->line() : 0};
    const std::optional<FieldId> column =
        fault.kind == SchemaFault::Kind::unexpected ? std::nullopt : column_at(fault, trace);
    throw Error(ErrorCode::data, place, (column ? job_.plan.mapping.fields[*column].name + ": " : "") + fault.message,
                "the document must fit " + job_.plan.mapping.schema->source + "; --no-validate writes it as it is");
  }

  [[nodiscard]] std::string value_at(const SchemaFault& fault) const {
    if (fault.kind != SchemaFault::Kind::value) return {};
    if (fault.attribute.empty()) return std::string(text_.view());
    const auto found = std::ranges::find(attributes_, fault.attribute,
                                         [](const Attribute& attribute) { return attribute.name->local; });
    return found == attributes_.end() ? "" : std::string(found->value);
  }

  [[nodiscard]] std::optional<FieldId> column_at(const SchemaFault& fault, const Trace& trace) const {
    const Item* item = &job_.plan.items[trace.item];
    if (!fault.attribute.empty()) {
      const auto local_name = [](const Item* attribute) { return attribute->node->step.names.front().local; };
      const auto attribute = std::ranges::find(item->attributes, fault.attribute, local_name);
      if (attribute == item->attributes.end()) return std::nullopt;
      item = *attribute;
    } else if (item->text != nullptr) {
      item = item->text;
    }
    return item->value && *item->value < job_.plan.mapping.fields.size() ? item->value : std::nullopt;
  }

  Job& job_;
  const Validation& validation_;
  TracedDocuments& documents_;
  RecordStore& rejections_;
  Validator validator_;
  std::vector<Source> open_ = std::vector<Source>(1);
  std::size_t depth_ = 0;
  const XmlPosition* position_ = nullptr;
  std::span<const Attribute> attributes_;
  ByteBuffer text_;
  std::vector<std::string> blamed_;  ///< the paths of the last rejected record and of those around it
};

void validate_once(Job& job, const Validation& validation, const CompiledSchema& schema, RecordStore& rejections) {
  TracedDocuments documents(validation.open(), validation.prolog_size);
  FaultTracer tracer(job, validation, schema, documents, rejections);
  XmlOptions options = reading_options(job.plan);
  options.piece_bytes = 64 << 10;
  XmlInput input(options);
  DocumentReader<FaultTracer> reader(tracer, options.limits);
  Piece piece;
  while (documents.next_document()) {
    Prolog prolog = input.open(std::make_unique<OneTracedDocument>(documents), validation.name);
    // Only the scanner reports offsets, and build refers to none of the entities that need libxml2.
    prolog.needs_libxml2 = false;
    reader.start(prolog);
    do {
      job.plan.stop_if_cancelled();
      input.next(piece, options.piece_bytes);
      piece.prepare();
      reader.read(piece);
    } while (!piece.is_last);
  }
}

}  // namespace

void validate(Job& job, const Validation& validation) {
  if (!job.plan.options.validate || !job.plan.mapping.schema) return;
  const CompiledSchema schema(job.plan.mapping.schema);
  while (true) {
    RecordStore rejections(job.workspace);
    validate_once(job, validation, schema, rejections);
    if (rejections.empty()) return;
    RecordCursor cursor(rejections);
    while (const Record rejection = cursor.next()) job.records->add(2 * job.plan.levels.size(), rejection);
    job.settle();
  }
}

XmlOptions reading_options(const Plan& plan) {
  const std::shared_ptr<const Schema>& schema = plan.mapping.schema;
  return {plan.options.limits, schema && schema->is_dtd() ? dtd_from(*schema->parsed_dtd) : nullptr};
}

}  // namespace xmlmap::building
