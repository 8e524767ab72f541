#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "io/xml/repair/repairs.hpp"
#include "model/limits.hpp"

struct _xmlDtd;

namespace xmlmap {

struct Dtd;
struct NamespaceDeclaration;

/// The entities and attribute defaults of a DTD that the user named.
[[nodiscard]] std::shared_ptr<const Dtd> dtd_from(const _xmlDtd& declarations);

struct XmlOptions {
  Limits limits;
  /// Stands in for the document's external DTD, which like any other file that a document names is never read.
  std::shared_ptr<const Dtd> dtd;
  std::size_t piece_bytes = 256 << 10;
  /// Leaves all of the work to libxml2, which is how the scanner is tested.
  bool use_libxml2 = false;

  RepairPolicy repair;
  bool allows_several = false;  ///< documents may follow each other, and that is no repair
  /// The namespaces of prefixes that a document uses without declaring them. It may be null.
  std::shared_ptr<const std::vector<NamespaceDeclaration>> known_prefixes;
  std::string encoding;  ///< if set, it holds whatever a document declares
};

/// How a document was stored.
struct XmlStorage {
  std::string encoding = "UTF-8";  ///< for iconv, with the byte order if it has one
  std::string byte_order_mark;     ///< as it was found; not part of the document as UTF-8
};

}  // namespace xmlmap
