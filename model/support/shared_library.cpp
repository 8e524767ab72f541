#include "model/support/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "model/error.hpp"

namespace xmlmap {

SharedLibrary::SharedLibrary(const char* file, const char* package) : file_(file), handle_(::dlopen(file, RTLD_LAZY)) {
  if (handle_ == nullptr) {
    throw Error(ErrorCode::io, {}, fmt::format("cannot load a library that this job needs: {}", ::dlerror()),
                fmt::format("install the package {}", package));
  }
}

void* SharedLibrary::address_of(const char* function) const {
  void* const address = ::dlsym(handle_, function);
  if (address == nullptr) throw Error(ErrorCode::io, {file_}, fmt::format("lacks {}", function), "install a newer one");
  return address;
}

}  // namespace xmlmap
