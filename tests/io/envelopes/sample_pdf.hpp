#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

namespace xmlmap::test {

struct PdfAttachment {
  enum class Place { name_tree, associated_files, annotation };
  std::string name;
  std::string bytes;
  std::string filter;  ///< that `bytes` are encoded for, as in "/FlateDecode"
  Place place = Place::name_tree;
};

/// A PDF of one empty page. Each attachment in its name tree has a leaf of its own.
inline std::string pdf_with(const std::vector<PdfAttachment>& attachments) {
  std::vector<std::string> objects(3);
  std::string lists[3];
  for (const auto& [name, bytes, filter, place] : attachments) {
    objects.push_back(fmt::format("<< /Length {} /Filter [{}] >>\nstream\n{}\nendstream", bytes.size(), filter, bytes));
    objects.push_back(fmt::format("<< /Type /Filespec /F ({}) /EF << /F {} 0 R >> >>", name, objects.size()));
    const std::string forms[] = {fmt::format("<< /Names [(key) {} 0 R] >>", objects.size()),
                                 fmt::format(" {} 0 R", objects.size()),
                                 fmt::format("<< /Subtype /FileAttachment /FS {} 0 R >>", objects.size())};
    lists[static_cast<int>(place)] += forms[static_cast<int>(place)];
    // As PDF/A-3 has it, what is in the name tree is associated too.
    if (place == PdfAttachment::Place::name_tree) lists[1] += forms[1];
  }
  objects[0] = fmt::format("<< /Type /Catalog /Pages 2 0 R /Names << /EmbeddedFiles << /Kids [{}] >> >> /AF [{}] >>",
                           lists[0], lists[1]);
  objects[1] = "<< /Type /Pages /Kids [3 0 R] /Count 1 >>";
  objects[2] = fmt::format("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 9 9] /Annots [{}] >>", lists[2]);

  std::string file = "%PDF-1.7\n";
  std::string table = fmt::format("xref\n0 {}\n0000000000 65535 f \n", objects.size() + 1);
  for (std::size_t index = 0; index < objects.size(); ++index) {
    table += fmt::format("{:010} 00000 n \n", file.size());
    file += fmt::format("{} 0 obj\n{}\nendobj\n", index + 1, objects[index]);
  }
  return fmt::format("{}{}trailer\n<< /Size {} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", file, table, objects.size() + 1,
                     file.size());
}

}  // namespace xmlmap::test
