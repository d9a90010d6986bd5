// Describes the data that a clause lists, for the runtime.
#ifndef OFFLOADCC_LOWER_ITEMS_H
#define OFFLOADCC_LOWER_ITEMS_H

#include "Lowering.h"

namespace offloadcc {

/// The fields of an offloadcc_dim, as text.
struct DimensionText {
  /// The array or pointer that is subscripted. Empty if Pitch is a number.
  std::string Base;
  std::string Start, Length, Pitch;
  std::string Stride = "1", Extent = "-1";

  std::string initializer() const;
};

/// The fields of an offloadcc_ref, as text.
struct RefText {
  /// The user's name, for the variables that describe the data.
  std::string Name;
  std::string Text, Data, ElementSize;
  std::vector<DimensionText> Dimensions = {};
  std::string Pointer = "0", Variable = "0";

  /// Declares the dimensions in \p Host, and returns the initialiser.
  std::string initializer(Code &Host) const;
  /// Declares the offloadcc_ref in \p Host, and returns its name.
  std::string declare(Code &Host) const;
};

class RefWriter {
public:
  /// Bounds are evaluated only if \p Guard, when there is one, is true.
  explicit RefWriter(Code &Host, std::string Guard = "")
      : Host(Host), Guard(std::move(Guard)) {}

  /// A section, or a whole object. A pointer with no section is the pointer.
  RefText describe(const DataRef &Ref);
  /// The whole of an item, or one element behind a pointer.
  RefText describe(const ImplicitItem &Item);
  /// \p Length elements behind a pointer, or of an array taken as flat.
  RefText elements(const clang::Expr *Base, const std::string &Text,
                   const std::string &Length);

  std::string guarded(const std::string &Value) const {
    return Guard.empty() || llvm::all_of(Value, llvm::isDigit)
               ? Value
               : fmt::format("({} ? {} : 0)", Guard, Value);
  }

private:
  RefText whole(const std::string &Name, const std::string &Object,
                clang::QualType Type, const std::string &Text) const;
  RefText describe(const MemberPlace &Place, const clang::Expr *Root) const;
  std::string addressOf(const clang::Expr *Pointer);

  Code &Host;
  std::string Guard;
};

/// Whether what \p Data is, or points at, may lie in read-only memory.
bool mayBeConstant(const clang::Expr *Data);

/// The flags of \p Item that both dialects have.
std::vector<std::string> implicitFlags(const ImplicitItem &Item);

/// The initialiser of an offloadcc_item.
std::string itemText(const std::vector<std::string> &Flags,
                     const std::string &Ref, const std::string &Into = "0",
                     const std::string &Alloc = "0",
                     const std::string &Align = "0");

/// Declares the array of offloadcc_item with these initialisers.
inline List declareItems(Code &Host, const std::vector<std::string> &Items) {
  return declareList(Host, "offloadcc_item", Host.fresh("items"), Items);
}

/// How the host names a variable that a region uses as \p Sample, which may be
/// null.
std::string hostName(Code &Host, const clang::VarDecl *Variable,
                     const clang::Expr *Sample);

} // namespace offloadcc

#endif
