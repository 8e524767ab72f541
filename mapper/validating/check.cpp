#include "mapper/validating/check.hpp"

namespace xmlmap::validating {

std::string Fault::brief() const {
  const std::size_t last = path.rfind('/');
  const std::size_t before = last == 0 || last == std::string::npos ? last : path.rfind('/', last - 1);
  const std::string whole = full_path();
  return whole.substr(whole.find_first_not_of('/', before + 1)) + ": " + cause;
}

std::string path_of(const Tag& tag) {
  std::vector<const Tag*> around;
  for (const Tag* one = &tag; one != nullptr; one = one->parent) around.push_back(one);
  std::string path;
  for (auto one = around.rbegin(); one != around.rend(); ++one) path.append(1, '/').append((*one)->qualified);
  return path;
}

}  // namespace xmlmap::validating
