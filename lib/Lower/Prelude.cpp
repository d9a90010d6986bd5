#include "offloadcc/Lower/Prelude.h"
#include "offloadcc/Source/Edits.h"
#include "clang/Lex/PreprocessorOptions.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {

static std::string definition(StringRef Macro) {
  auto [Name, Value] = Macro.split('=');
  return fmt::format("#ifndef {}\n#define {} {}\n#endif\n",
                     Name.split('(').first.str(), Name.str(), Value.str());
}

std::string Prelude::text(const Preprocessor &PP,
                          const std::string &Declarations) const {
  std::string Macros, Code;
  for (const std::string &Macro : Defined)
    Macros += definition(Macro);
  for (const std::string &Name : Undefined)
    Macros += fmt::format("#undef {}\n", Name);
  for (const std::string &Header : Headers)
    Code += fmt::format("#include <{}>\n", Header);
  Code += "#include <offloadcc/kernel.h>\n" + Declarations;

  // The user's -Dcount=10 must not reach our header's own `count`.
  std::set<std::string> Users;
  for (const auto &[Macro, IsUndef] : PP.getPreprocessorOpts().Macros)
    if (StringRef Name = StringRef(Macro).split('=').first.split('(').first;
        !IsUndef && !Name.starts_with("_") && Name.upper() != Name)
      Users.insert(Name.str());
  return Macros + withoutMacros(Code, Users);
}

} // namespace offloadcc
