#include "Records.h"

namespace offloadcc {

std::string record(llvm::ArrayRef<Field> Fields) {
  std::vector<std::string> Parts;
  for (const auto &[Name, Value] : Fields)
    if (!Value.empty() && Value != "0")
      Parts.push_back(
          Name.empty() ? Value : fmt::format(".{} = {}", Name.str(), Value));
  assert(!Parts.empty() && "C has no empty initialiser");
  return fmt::format("{{{}}}", fmt::join(Parts, ", "));
}

std::string asPointer(const std::string &Address) {
  return Address == "0" ? Address : "(void *)" + Address;
}

std::string joinFlags(const std::vector<std::string> &Flags) {
  return Flags.empty() ? "0" : fmt::format("{}", fmt::join(Flags, " | "));
}

List declareList(Code &Into, llvm::StringRef Type, const std::string &Name,
                 llvm::ArrayRef<std::string> Elements) {
  if (Elements.empty())
    return {};
  // A last comma has the layout give each element a line.
  Into.line("const {} {}[] = {{{}{}}};", Type.str(), Name,
            fmt::join(Elements, ", "), Elements.size() > 1 ? "," : "");
  return {Name, std::to_string(Elements.size())};
}

} // namespace offloadcc
