#pragma once

#include <initializer_list>
#include <map>
#include <string>

namespace xmlmap::s3 {

/// The value of the first of these environment variables that has one, or "".
[[nodiscard]] std::string variable(std::initializer_list<const char*> names);

/// The profile that AWS_PROFILE names, or the default one, from AWS's files `config` and `credentials`.
class Profile {
 public:
  /// Throws if a profile is named and neither file has it.
  Profile();

  /// "" if it is not set. A setting that is indented below another is called "outer.inner", and one of the profile's
  /// `services` section has "services." before its name.
  [[nodiscard]] std::string operator[](const std::string& setting) const;
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  std::string name_;
  std::map<std::string, std::string> settings_;
};

}  // namespace xmlmap::s3
