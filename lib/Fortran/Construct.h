// A directive tied to its code, and to the code that evaluates its operands.
#ifndef OFFLOADCC_FORTRAN_CONSTRUCT_H
#define OFFLOADCC_FORTRAN_CONSTRUCT_H

#include "Structure.h"
#include <list>
#include <map>

namespace offloadcc::fortran {

/// Evaluates one operand of a clause. It is kept outside the function, and is
/// copied to wherever the operand is needed.
struct OperandCode {
  mlir::Block Steps;
  /// A variable, a part of one, or a temporary with an expression's value.
  Value Entity;
  /// The first of the steps that release temporaries, or null.
  Operation *CleanUp = nullptr;

  /// Calls \p Use with a copy of Entity, unless that is an absent argument.
  void evaluate(Builder &B, function_ref<void(Value)> Use) const;
  /// For a scalar.
  Value load(Builder &B) const;
  /// A named constant, which needs no data.
  bool isConstant() const;
};

/// The array that \p Entity takes elements of, or else \p Entity itself.
Value wholeOf(Value Entity);

/// The symbol of the common block that \p Listed names.
std::string commonBlockSymbol(const Operand &Listed);

struct Construct {
  const Directive &Written;
  /// Stands where the directive did. Its code goes before this.
  Operation *Anchor = nullptr;
  /// For a block, where its `end` directive stood. Null if none is reached.
  Operation *End = nullptr;
  /// The statements of a compute, `loop` or `host_data` construct.
  mlir::scf::ExecuteRegionOp Body = nullptr;
  const Construct *Parent = nullptr;
  std::map<const Operand *, OperandCode> Operands = {};

  const OperandCode &codeOf(const Operand &Each) const {
    return Operands.at(&Each);
  }
  /// The first operand of the clause \p Kind, evaluated here, or null.
  Value load(Builder &B, ClauseKind Kind) const;
};

/// Finds the markers of Markers.h in \p Function, in the order of the source.
/// Reports operands that are of the wrong kind.
std::list<Construct> bindDirectives(Builder &B, mlir::func::FuncOp Function);

} // namespace offloadcc::fortran

#endif
