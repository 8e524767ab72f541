#pragma once

namespace xmlmap {

/// A C library that is loaded when first needed, and stays. Linking all of them would triple the time of a small job.
///
///     struct Zlib : SharedLibrary {
///       Zlib() : SharedLibrary("libz.so.1", "zlib1g") {}
///       XMLMAP_IMPORT(inflate);
///     };
///     loaded<Zlib>().inflate(&stream, 0);
class SharedLibrary {
 protected:
  /// Throws an I/O error that names the Debian `package`.
  SharedLibrary(const char* file, const char* package);
  [[nodiscard]] void* address_of(const char* function) const;

 private:
  const char* file_;
  void* handle_;
};

#define XMLMAP_NAME_OF(name) #name
/// A member with the name of a C function, and the type that its header declares. A header may rename it by a macro.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define XMLMAP_IMPORT(name) \
  decltype(&::name) const name = reinterpret_cast<decltype(&::name)>(address_of(XMLMAP_NAME_OF(name)))

template <class Library>
[[nodiscard]] const Library& loaded() {
  static const Library library;
  return library;
}

}  // namespace xmlmap
