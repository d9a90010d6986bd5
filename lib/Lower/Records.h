// Writes initialisers for the records of abi.h.
#ifndef OFFLOADCC_LOWER_RECORDS_H
#define OFFLOADCC_LOWER_RECORDS_H

#include "Code.h"

namespace offloadcc {

/// With no Name, Value is a macro of records.h that sets several fields.
struct Field {
  llvm::StringRef Name;
  std::string Value;
};

/// `{.a = 1, .c = 2}`, without the fields that are `0` or empty. C++ needs
/// \p Fields in the order of their declarations.
std::string record(llvm::ArrayRef<Field> Fields);

/// `(void *)p`, or `0`.
std::string asPointer(const std::string &Address);

/// `A | B`, or `0`.
std::string joinFlags(const std::vector<std::string> &Flags);

/// An array that has been declared, or a null pointer for none.
struct List {
  std::string Name = "0", Count = "0";

  /// `name, count`.
  std::string arguments() const { return Name + ", " + Count; }
};

/// Declares an array of \p Type, called \p Name, unless it would be empty.
List declareList(Code &Into, llvm::StringRef Type, const std::string &Name,
                 llvm::ArrayRef<std::string> Elements);

} // namespace offloadcc

#endif
