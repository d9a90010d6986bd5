// One `!$acc` line, as parsed. Its expressions stay text, for flang to parse.
#ifndef OFFLOADCC_FORTRAN_DIRECTIVE_H
#define OFFLOADCC_FORTRAN_DIRECTIVE_H

#include "Diagnostics.h"

namespace offloadcc::fortran {

enum class DirectiveKind {
  Parallel,
  Serial,
  Kernels,
  Loop,
  Data,
  HostData,
  EnterData,
  ExitData,
  Update,
  Wait,
  Init,
  Shutdown,
  Set,
  Atomic,
  Cache,
  Routine,
  Declare
};

enum class ClauseKind {
  /// Any clause that maps or moves data. Clause::Flags says how.
  Data,
  DevicePtr,
  UseDevice,
  Private,
  FirstPrivate,
  Reduction,
  If,
  Self,
  Async,
  Wait,
  /// The `devnum:` of a `wait`.
  WaitDevice,
  NumGangs,
  NumWorkers,
  VectorLength,
  DefaultNone,
  DefaultPresent,
  Finalize,
  IfPresent,
  Gang,
  Worker,
  Vector,
  Seq,
  Auto,
  Independent,
  Collapse,
  Tile,
  DeviceType,
  DeviceNum,
  DefaultAsync,
  AtomicRead,
  AtomicWrite,
  AtomicUpdate,
  AtomicCapture,
  Bind,
  /// One that changes nothing, such as `nohost`.
  Hint
};

enum class Operator {
  Add,
  Multiply,
  Max,
  Min,
  BitAnd,
  BitOr,
  BitXor,
  And,
  Or,
  Equivalent,
  NotEquivalent
};

/// As a `reduction` clause spells it.
llvm::StringRef spellingOf(Operator Kind);

/// A variable, a section or an expression in a clause.
struct Operand {
  /// A part of the preprocessed source.
  llvm::StringRef Text;
  Place At;

  /// As in `copy(/block/)`.
  bool isCommonBlock() const { return Text.starts_with("/"); }
};

struct Clause {
  ClauseKind Kind;
  llvm::StringRef Name;
  Place At;
  std::vector<Operand> Operands = {};
  /// For ClauseKind::Data, of offloadcc_item_flags.
  unsigned Flags = 0;
  Operator Reduces = Operator::Add;
  /// A `gang`'s dimension, the loops of a `tile`, a literal length of `vector`,
  /// or the acc_device_t of `device_type`.
  int Number = 0;
};

struct Directive {
  DirectiveKind Kind;
  /// Such as "parallel loop".
  llvm::StringRef Name;
  Place At;
  /// It is a compute construct and a `loop` at once.
  bool IsCombined = false;
  /// It starts with `end`.
  bool IsEnd = false;
  /// The name in `routine(name)`.
  llvm::StringRef Subject = {};
  /// Without those for other types of device.
  std::vector<Clause> Clauses = {};
  /// The construct with an `end` directive that this one is in, or null.
  const Directive *Parent = nullptr;

  bool isCompute() const {
    return Kind == DirectiveKind::Parallel || Kind == DirectiveKind::Serial ||
           Kind == DirectiveKind::Kernels;
  }
  bool isLoop() const { return IsCombined || Kind == DirectiveKind::Loop; }
  /// Whether an `end` directive must follow.
  bool isBlock() const {
    return Kind == DirectiveKind::Data || Kind == DirectiveKind::HostData ||
           (isCompute() && !IsCombined);
  }
  const Clause *find(ClauseKind Wanted) const {
    for (const Clause &Each : Clauses)
      if (Each.Kind == Wanted)
        return &Each;
    return nullptr;
  }
};

/// Gives the place of a character of the preprocessed source.
using Locator = llvm::function_ref<Place(const char *)>;

/// \p Line follows `!$acc`. It is in lower case, and in fixed form it has no
/// blanks. Returns nothing after an error.
std::optional<Directive> parseDirective(llvm::StringRef Line, Locator Locate,
                                        Diagnostics &Diags);

} // namespace offloadcc::fortran

#endif
