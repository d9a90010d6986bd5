// What HLFIR reads and writes. An operation that is not listed here may do
// anything with the addresses that it is given.
#ifndef OFFLOADCC_FORTRAN_ACCESSES_H
#define OFFLOADCC_FORTRAN_ACCESSES_H

#include "Builder.h"

namespace offloadcc::fortran {

/// On the operation that holds a compute construct's statements.
inline constexpr llvm::StringLiteral RegionAttribute = "offloadcc.region";
/// On the hlfir.declare of a variable that exists only for one construct.
inline constexpr llvm::StringLiteral PrivateAttribute = "offloadcc.private";
/// On a store that passes a variable to an internal procedure. It is true if
/// that procedure may write the variable.
inline constexpr llvm::StringLiteral LendsAttribute = "offloadcc.lends";
/// On a call of ours that has no effect but perhaps to stop the program.
inline constexpr llvm::StringLiteral AssertionAttribute = "offloadcc.assertion";

/// How an address was computed. A variable is known by the first result of its
/// hlfir.declare.
struct Reference {
  /// A variable, a temporary's storage, or null if it is not known.
  Value Root;
  /// From the root on.
  SmallVector<Operation *, 4> Steps = {};

  /// Null unless the root is a variable.
  hlfir::DeclareOp variable() const {
    return Root ? Root.getDefiningOp<hlfir::DeclareOp>() : nullptr;
  }
  /// It is the root itself, and not a part of it or its target.
  bool isWhole() const;
  bool hasMember() const;
  /// Without subscripts, as in `grid%rho`. Empty for a temporary.
  std::string name() const;
};

/// An ASSOCIATE name counts as a variable, unless it is made in a region.
Reference referenceOf(Value Address);
/// The same, but through all ASSOCIATE names.
Reference originOf(Value Address);

/// Whether \p A and \p B are computed alike. Their loads may differ in time.
bool areSame(Value A, Value B);
/// \p V without the conversions that were applied to it last.
Value withoutConversions(Value V);

std::string nameOf(hlfir::DeclareOp Variable);
/// A number or a logical that is neither allocatable nor a pointer.
bool isScalar(Value Variable);
/// Whether a pointer or an EQUIVALENCE may give it a second name.
bool mayBeAliased(hlfir::DeclareOp Variable);
/// Whether it lives in its procedure's frame, and has no other name.
bool isLocal(hlfir::DeclareOp Variable);
/// The module variable, saved variable or common block that holds it, or null.
fir::AddrOfOp globalOf(hlfir::DeclareOp Variable);

struct Access {
  Operation *Op;
  Value Address;
  Reference Ref;
  bool Reads = false, Writes = false;
  /// \p Op is a load or an assignment, and does just what the flags say.
  bool IsExact = false;
  /// It is to a pointer's or an allocatable's descriptor, not to the data.
  bool IsDescriptor = false;
  /// The address is kept, so later accesses may not show.
  bool Escapes = false;
  bool IsAtomic = false;

  /// It is to all of a scalar, or to a variable's own descriptor.
  bool isToScalar() const {
    return Ref.variable() && Ref.isWhole() &&
           (IsDescriptor || isScalar(Ref.Root));
  }
};

/// Those of \p Op itself, without the operations in its regions.
void addAccessesOf(Operation *Op, SmallVector<Access> &Found);
/// Those of all the operations from \p First to \p Last, in order.
SmallVector<Access> accessesIn(Operation *First, Operation *Last);
inline SmallVector<Access> accessesIn(Operation *Op) {
  return accessesIn(Op, Op);
}

/// Notes on each call the arguments that are only read, by their INTENT or by
/// what the callee is seen to do.
void markReadOnlyArguments(Builder &B);

/// What an operation may do besides its accesses.
enum class Effects { None, ReadsGlobals, Anything };
Effects otherEffectsOf(Operation *Op);

} // namespace offloadcc::fortran

#endif
