#include "io/envelopes/pdf_attachments.hpp"

#include <fmt/core.h>
#include <qpdf/qpdf-c.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <vector>

#include "io/files/names.hpp"
#include "model/support/nearest.hpp"
#include "model/support/shared_library.hpp"

namespace xmlmap {
namespace {

struct Libqpdf : SharedLibrary {
  // qpdf 11 is libqpdf 29, and each major version since has added one.
  Libqpdf() : SharedLibrary(file_name().c_str(), package_name().c_str()) {}
  static const std::string& file_name() {
    static const std::string name = fmt::format("libqpdf.so.{}", QPDF_MAJOR_VERSION + 18);
    return name;
  }
  static std::string package_name() { return fmt::format("libqpdf{}", QPDF_MAJOR_VERSION + 18); }

  XMLMAP_IMPORT(qpdf_init);
  XMLMAP_IMPORT(qpdf_cleanup);
  XMLMAP_IMPORT(qpdf_silence_errors);
  XMLMAP_IMPORT(qpdf_set_suppress_warnings);
  XMLMAP_IMPORT(qpdf_set_attempt_recovery);
  XMLMAP_IMPORT(qpdf_read_memory);
  XMLMAP_IMPORT(qpdf_get_error);
  XMLMAP_IMPORT(qpdf_next_warning);
  XMLMAP_IMPORT(qpdf_get_error_code);
  XMLMAP_IMPORT(qpdf_get_error_message_detail);
  XMLMAP_IMPORT(qpdf_get_root);
  XMLMAP_IMPORT(qpdf_oh_is_array);
  XMLMAP_IMPORT(qpdf_oh_is_dictionary);
  XMLMAP_IMPORT(qpdf_oh_is_null);
  XMLMAP_IMPORT(qpdf_oh_is_stream);
  XMLMAP_IMPORT(qpdf_oh_is_string);
  XMLMAP_IMPORT(qpdf_oh_is_name_and_equals);
  XMLMAP_IMPORT(qpdf_oh_get_array_item);
  XMLMAP_IMPORT(qpdf_oh_get_array_n_items);
  XMLMAP_IMPORT(qpdf_oh_get_dict);
  XMLMAP_IMPORT(qpdf_oh_get_key);
  XMLMAP_IMPORT(qpdf_oh_get_object_id);
  XMLMAP_IMPORT(qpdf_oh_get_stream_data);
  XMLMAP_IMPORT(qpdf_oh_get_utf8_value);
  XMLMAP_IMPORT(qpdf_oh_new_null);
};

struct ClosePdf {
  void operator()(qpdf_data pdf) const {
    const auto& library = loaded<Libqpdf>();
    // It would print an error that nobody has asked for.
    library.qpdf_get_error(pdf);
    library.qpdf_cleanup(&pdf);
  }
};

struct FreePdfBytes {
  void operator()(unsigned char* bytes) const { std::free(bytes); }
};

/// The newest standard first, since a PDF may carry one invoice under two of these.
constexpr std::string_view invoice_names[] = {"factur-x.xml", "xrechnung.xml", "zugferd-invoice.xml", "order-x.xml"};

class PdfAttachments final : public ArchiveReader {
 public:
  PdfAttachments(std::string file, std::string name, std::uint64_t most_bytes)
      : file_(std::move(file)), name_(std::move(name)), most_bytes_(most_bytes) {
    const std::size_t end = file_.rfind("%%EOF");
    if (file_.find("%PDF-") == file_.npos) fail("it is of another kind");
    if (end == file_.npos || file_.find("endobj", end) != file_.npos) fail("it is cut off");
    // Readers are used to wrong tables of offsets. But that a damaged file has nothing attached cannot be told.
    if (const std::optional<std::string> damage = list_attachments(false)) {
      if (attachments_.empty()) list_attachments(true);
      if (attachments_.empty()) fail(*damage);
    }
    for (const std::string_view invoice : invoice_names) {
      const auto is_invoice = [&](const Attachment& attachment) { return lower_case(attachment.name) == invoice; };
      if (std::ranges::none_of(attachments_, is_invoice)) continue;
      for (Attachment& attachment : attachments_) attachment.is_aside = !is_invoice(attachment);
      break;
    }
  }

  std::optional<Member> next() override {
    unread_.reset();
    if (given_ == attachments_.size()) return std::nullopt;
    const Attachment& attachment = attachments_[given_++];
    return Member{.name = attachment.name, .is_aside = attachment.is_aside};
  }

  std::size_t read(std::span<char> room) override {
    if (!unread_) unread_.emplace(unpacked(attachments_[given_ - 1]));
    return unread_->read(room);
  }

 private:
  struct Attachment {
    std::string name;
    qpdf_oh stream = 0;
    bool is_aside = false;
  };

  [[noreturn]] void fail(std::string_view cause, std::string hint = "copy or download the file again") const {
    throw Error(ErrorCode::malformed, {name_}, fmt::format("cannot open the PDF: {}", cause), std::move(hint));
  }

  /// The first error or warning since the last call.
  std::optional<std::string> take_problem() {
    std::optional<std::string> first;
    for (qpdf_error problem = library_.qpdf_get_error(pdf());
         problem != nullptr || (problem = library_.qpdf_next_warning(pdf())) != nullptr; problem = nullptr) {
      if (library_.qpdf_get_error_code(pdf(), problem) == qpdf_e_password) {
        fail("it needs a password", "remove that first, with qpdf --password=… --decrypt");
      }
      if (!first) first = as_utf8_name(library_.qpdf_get_error_message_detail(pdf(), problem));
    }
    return first;
  }

  /// Returns what was wrong on the way.
  std::optional<std::string> list_attachments(bool recovers) {
    pdf_.reset(library_.qpdf_init());
    seen_.clear();
    library_.qpdf_silence_errors(pdf());
    library_.qpdf_set_suppress_warnings(pdf(), QPDF_TRUE);
    library_.qpdf_set_attempt_recovery(pdf(), recovers ? QPDF_TRUE : QPDF_FALSE);
    if ((library_.qpdf_read_memory(pdf(), "", file_.data(), file_.size(), nullptr) & (QPDF_ERRORS)) != 0) {
      return take_problem().value_or("it is damaged");
    }
    // Warnings about the file as a whole are common, and do not keep its parts from being found.
    take_problem();
    const qpdf_oh catalog = library_.qpdf_get_root(pdf());
    for_each_node(value_of(value_of(catalog, "/Names"), "/EmbeddedFiles"), [&](qpdf_oh node) {
      const std::vector<qpdf_oh> pairs = items_of(value_of(node, "/Names"));
      for (std::size_t index = 1; index < pairs.size(); index += 2) add(pairs[index], text_of(pairs[index - 1]));
    });
    for (const qpdf_oh associated : items_of(value_of(catalog, "/AF"))) add(associated, "");
    for_each_node(value_of(catalog, "/Pages"), [&](qpdf_oh page) {
      for (const qpdf_oh annotation : items_of(value_of(page, "/Annots"))) add(value_of(annotation, "/FS"), "");
    });
    return take_problem();
  }

  /// `specification` may name a file that is not in the PDF, which is never read.
  void add(qpdf_oh specification, std::string name) {
    const qpdf_oh embedded = value_of(specification, "/EF");
    qpdf_oh stream = value_of(embedded, "/UF");
    if (library_.qpdf_oh_is_stream(pdf(), stream) == QPDF_FALSE) stream = value_of(embedded, "/F");
    if (library_.qpdf_oh_is_stream(pdf(), stream) == QPDF_FALSE || !is_new(stream)) return;
    for (const char* key : {"/F", "/UF"}) {
      if (std::string own = text_of(value_of(specification, key)); !own.empty()) name = std::move(own);
    }
    name.erase(0, name.find_last_of("/\\") + 1);
    attachments_.push_back({.name = name.empty() ? "attachment" : std::move(name), .stream = stream});
  }

  /// Visits a tree whose nodes have /Kids, in its order.
  template <class Visit>
  void for_each_node(qpdf_oh top, const Visit& visit) {
    for (std::vector<qpdf_oh> waiting = {top}; !waiting.empty();) {
      const qpdf_oh node = waiting.back();
      waiting.pop_back();
      if (!is_new(node)) continue;
      visit(node);
      const qpdf_oh kids = value_of(node, "/Kids");
      if (is_new(kids)) std::ranges::reverse_copy(items_of(kids), std::back_inserter(waiting));
    }
  }

  bool is_new(qpdf_oh object) {
    const int id = library_.qpdf_oh_get_object_id(pdf(), object);
    return id == 0 || seen_.insert(id).second;
  }

  /// Null unless `object` is a dictionary with that key.
  qpdf_oh value_of(qpdf_oh object, const char* key) {
    return library_.qpdf_oh_is_dictionary(pdf(), object) == QPDF_FALSE ? library_.qpdf_oh_new_null(pdf())
                                                                       : library_.qpdf_oh_get_key(pdf(), object, key);
  }

  /// What is no array is the only item.
  std::vector<qpdf_oh> items_of(qpdf_oh object) {
    if (library_.qpdf_oh_is_null(pdf(), object) != QPDF_FALSE) return {};
    if (library_.qpdf_oh_is_array(pdf(), object) == QPDF_FALSE) return {object};
    std::vector<qpdf_oh> items(library_.qpdf_oh_get_array_n_items(pdf(), object));
    for (int index = 0; index < std::ssize(items); ++index) {
      items[index] = library_.qpdf_oh_get_array_item(pdf(), object, index);
    }
    return items;
  }

  std::string text_of(qpdf_oh object) {
    if (library_.qpdf_oh_is_string(pdf(), object) == QPDF_FALSE) return "";
    return as_utf8_name(library_.qpdf_oh_get_utf8_value(pdf(), object));
  }

  std::string_view data_of(const Attachment& attachment, qpdf_stream_decode_level_e level) {
    unsigned char* bytes = nullptr;
    std::size_t size = 0;
    QPDF_BOOL is_decoded = QPDF_FALSE;
    library_.qpdf_oh_get_stream_data(pdf(), attachment.stream, level, &is_decoded, &bytes, &size);
    data_.reset(bytes);
    // It only warns of data that is cut off or damaged.
    std::optional<std::string> problem = take_problem();
    if (!problem && level != qpdf_dl_none && is_decoded == QPDF_FALSE) problem = "it is packed in an unknown way";
    if (problem) fail(fmt::format("{}: {}", attachment.name, *problem));
    return {reinterpret_cast<const char*>(bytes), size};
  }

  std::string_view unpacked(const Attachment& attachment) {
    constexpr std::uint64_t most_growth_by_a_filter = 1'400;  // Flate reaches 1,032 times, and LZW 1,365.
    std::uint64_t most = data_of(attachment, qpdf_dl_none).size();
    for (const qpdf_oh filter : items_of(value_of(library_.qpdf_oh_get_dict(pdf(), attachment.stream), "/Filter"))) {
      const auto is = [&](const char* name) { return library_.qpdf_oh_is_name_and_equals(pdf(), filter, name) != 0; };
      if (is("/ASCIIHexDecode") || is("/Crypt")) continue;
      if ((most *= is("/ASCII85Decode") ? 1 : most_growth_by_a_filter) <= most_bytes_) continue;
      throw Error(ErrorCode::limit, {name_}, attachment.name + " could unpack to more than the limit allows",
                  "if you trust it, raise that with --max-archive-expansion");
    }
    return data_of(attachment, qpdf_dl_specialized);
  }

  [[nodiscard]] qpdf_data pdf() const { return pdf_.get(); }

  const Libqpdf& library_ = loaded<Libqpdf>();
  std::string file_;
  std::string name_;
  std::uint64_t most_bytes_;
  std::unique_ptr<_qpdf_data, ClosePdf> pdf_;
  std::set<int> seen_;
  std::vector<Attachment> attachments_;
  std::size_t given_ = 0;
  std::unique_ptr<unsigned char, FreePdfBytes> data_;
  std::optional<MemorySource> unread_;
};

}  // namespace

bool starts_as_pdf(std::string_view head) {
  const std::size_t first = head.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  return first != std::string_view::npos && head.substr(first).starts_with("%PDF-");
}

std::unique_ptr<ArchiveReader> pdf_attachments(std::string file, std::string name, std::uint64_t most_bytes) {
  return std::make_unique<PdfAttachments>(std::move(file), std::move(name), most_bytes);
}

}  // namespace xmlmap
