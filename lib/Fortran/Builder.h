// Writes FIR that calls the runtime.
#ifndef OFFLOADCC_FORTRAN_BUILDER_H
#define OFFLOADCC_FORTRAN_BUILDER_H

#include "Precompiled.h"
#include "Stages.h"

namespace offloadcc::fortran {

using llvm::ArrayRef;
using llvm::function_ref;
using llvm::SmallVector;
using llvm::StringRef;
using mlir::Operation;
using mlir::Value;

/// Marks a load or a store that the user did not write, which `--check` skips.
inline constexpr llvm::StringLiteral GeneratedAttribute = "offloadcc.generated";

/// On the call for an item of `enter data`.
inline constexpr llvm::StringLiteral EntersAttribute = "offloadcc.enters";

/// Integers are passed to the runtime as 64-bit words.
class Builder : public fir::FirOpBuilder {
public:
  Builder(mlir::ModuleOp Module, Compilation &Job);

  void before(Operation *Op) {
    setInsertionPoint(Op);
    Loc = Op->getLoc();
  }
  void after(Operation *Op) {
    setInsertionPointAfter(Op);
    Loc = Op->getLoc();
  }
  template <typename Op, typename... Ts> Op make(Ts &&...Args) {
    return Op::create(*this, Loc, std::forward<Ts>(Args)...);
  }

  Value as(mlir::Type Type, Value V) { return createConvert(Loc, Type, V); }
  Value number(int64_t N) { return createIntegerConstant(Loc, Word, N); }
  Value index(int64_t N) {
    return createIntegerConstant(Loc, getIndexType(), N);
  }
  Value null() { return createNullConstant(Loc, Pointer); }
  /// A C string.
  Value text(StringRef Text);
  /// An offloadcc_site in the current function.
  Value site(const Place &At);
  /// Storage in the current function's frame.
  Value local(mlir::Type Type) { return createTemporary(Loc, Type); }
  Value loadUnchecked(Value Address);
  void storeUnchecked(Value Stored, Value Address);
  /// A descriptor of \p Variable, or of its target if it is a pointer. That of
  /// an absent argument is null, or has a null address.
  Value describe(Value Variable);
  Value noDescriptor() {
    return make<fir::AbsentOp>(fir::BoxType::get(getNoneType()));
  }
  /// Whether an argument is present. Null unless \p Variable is optional.
  Value presenceOf(Value Variable);
  Value compare(mlir::arith::CmpIPredicate How, Value Left, Value Right) {
    return make<mlir::arith::CmpIOp>(How, Left, as(Left.getType(), Right));
  }
  /// In bytes. Nothing if it is known only at run time.
  std::optional<int64_t> sizeOf(mlir::Type Type);

  /// Converts the integers, addresses and descriptors among \p Args.
  Value call(StringRef Name, ArrayRef<Value> Args, mlir::Type Result = {});
  /// \p Condition may be null, for "always".
  void when(Value Condition, function_ref<void()> Then);
  /// The same, but leaves the builder inside the test.
  void enterIf(Value Condition);
  /// Copies the operations that compute \p V, as far back as \p IsCopied says.
  Value recompute(Value V, mlir::IRMapping &Copies,
                  function_ref<bool(Operation *)> IsCopied);

  Place placeOf(Operation *Op) const;
  /// Null if the module has no such symbol.
  template <typename Op> Op lookup(mlir::SymbolRefAttr Name) const {
    return Name ? Symbols.lookup<Op>(Name.getLeafReference()) : Op();
  }
  void eraseSymbol(Operation *Symbol) { Symbols.erase(Symbol); }
  /// Adds a function that only this file can call.
  mlir::func::FuncOp addFunction(const std::string &Name,
                                 mlir::TypeRange Parameters);

  mlir::ModuleOp Module;
  Compilation &Job;
  mlir::Location Loc;
  const mlir::Type Word, Pointer;

private:
  mlir::SymbolTable Symbols;
  llvm::StringMap<fir::GlobalOp> Texts;
  unsigned SiteCount = 0;
};

/// In the order of the source.
template <typename Op> SmallVector<Op> allOf(Operation *Root) {
  SmallVector<Op> Found;
  Root->walk<mlir::WalkOrder::PreOrder>(
      [&](Op Each) { Found.push_back(Each); });
  return Found;
}

/// From \p First to \p Last, which are in one block.
inline auto rangeOf(Operation *First, Operation *Last) {
  return llvm::make_range(First->getIterator(), std::next(Last->getIterator()));
}

/// Empty for a call through a pointer, or if \p Op is no call.
StringRef calleeName(Operation *Op);

/// Whether \p Variable is declared as a(*).
bool isAssumedSize(Value Variable);

/// What the user calls the symbol \p Unique.
std::string sourceName(StringRef Unique);
/// The name of the procedure that \p Op is in.
std::string procedureOf(Operation *Op);

} // namespace offloadcc::fortran

#endif
