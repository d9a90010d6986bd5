// A compute construct's code, with what its directives say of loops and data.
#ifndef OFFLOADCC_FORTRAN_COMPUTEREGION_H
#define OFFLOADCC_FORTRAN_COMPUTEREGION_H

#include "Construct.h"
#include "Liveness.h"

namespace offloadcc::fortran {

/// On the func.func of a `routine`. It is true for `routine gang`.
inline constexpr llvm::StringLiteral RoutineAttribute = "offloadcc.routine";
/// On a variable in `declare`. It is true for `deviceptr`.
inline constexpr llvm::StringLiteral DeclaredAttribute = "offloadcc.declared";

struct Reduction {
  Value Variable;
  Operator Kind;
  /// The clause's operand, if it is a section of the variable.
  const OperandCode *Section = nullptr;
};

/// What is written on a loop.
struct LoopFacts {
  /// Null for a loop with no directive.
  const Directive *Written = nullptr;
  bool IsSequential = false, IsIndependent = false;
  /// Of offloadcc_level and offloadcc_gang_dimension.
  unsigned Levels = 0;
  VariableSet Privates = {};
  SmallVector<Reduction> Reductions = {};
  /// Why a clause keeps the loop from being shared out, or empty.
  std::string Obstacle = {};
};

/// A clause's operand.
struct Listing {
  const Construct *Owner;
  const Clause *Listed;
  const Operand *Written;

  const OperandCode &code() const { return Owner->codeOf(*Written); }
  bool isSection() const {
    return !Written->isCommonBlock() && wholeOf(code().Entity) != code().Entity;
  }
};

struct ComputeRegion {
  /// For a loop that is in no compute construct, the loop's own.
  const Construct &Source;
  mlir::scf::ExecuteRegionOp Body;
  llvm::MapVector<Operation *, LoopFacts> Loops = {};
  /// Those of the construct itself.
  SmallVector<Reduction> Reductions = {};
  /// The members and elements that have been given names, by their addresses.
  SmallVector<std::pair<Value, Value>> Named = {};
  /// The globals that its callees use, and whether they may write each.
  llvm::MapVector<fir::GlobalOp, bool> CalleeGlobals = {};
  /// Scalars that all threads must reach at one address.
  VariableSet SharedScalars = {};

  bool is(DirectiveKind Kind) const { return Source.Written.Kind == Kind; }
  const LoopFacts &factsOf(Operation *Loop) const;
  bool isOutside(Value Variable) const {
    return !Body->isAncestor(Variable.getDefiningOp());
  }

  /// The data clauses in force that name \p Path, which starts at \p Variable.
  /// They are the innermost construct's.
  SmallVector<Listing> listingsOf(Value Variable, StringRef Path) const;
  /// Whether a scalar's value is the device's, if the device has one.
  bool isListed(Value Scalar) const;

  /// Uses \p New for \p Old inside \p Scope, also in the clauses of loops.
  void replace(Value Old, Value New, Operation *Scope);
};

inline bool isPrivate(Value Variable) {
  return Variable.getDefiningOp()->hasAttr(PrivateAttribute);
}

inline std::string nameOf(Value Variable) {
  return nameOf(Variable.getDefiningOp<hlfir::DeclareOp>());
}

bool callsGangRoutine(const Builder &B, Operation *Op);

} // namespace offloadcc::fortran

#endif
