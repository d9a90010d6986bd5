// What the user calls the data at an address, from debug information.
#ifndef OFFLOADCC_CHECK_SOURCENAMES_H
#define OFFLOADCC_CHECK_SOURCENAMES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace llvm {
class DataLayout;
class DILocalVariable;
class Function;
class Value;
} // namespace llvm

namespace offloadcc::check {

class SourceNames {
public:
  /// \p F is not optimised, so each variable has storage of its own.
  explicit SourceNames(const llvm::Function &F);

  /// The local variable that is stored at \p Storage, or null.
  const llvm::DILocalVariable *variableAt(const llvm::Value *Storage) const {
    return Variables.lookup(Storage);
  }
  /// Its name, or empty.
  llvm::StringRef variableName(const llvm::Value *Storage) const;

  /// The variable and the members that lead to \p Pointer, without subscripts:
  /// `grid->rho` for `&grid->rho[i]`, and `v` for `&v[i]` of a `std::vector`.
  /// Leaves out `this`, and the names of libraries and generated code, so the
  /// result may be empty.
  std::string pathTo(const llvm::Value *Pointer) const;

private:
  const llvm::DataLayout &Layout;
  llvm::DenseMap<const llvm::Value *, const llvm::DILocalVariable *> Variables;
};

} // namespace offloadcc::check

#endif
