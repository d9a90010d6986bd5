// One `#pragma acc` or `#pragma offload`, in a form that both dialects share.
#ifndef OFFLOADCC_DIRECTIVE_DIRECTIVE_H
#define OFFLOADCC_DIRECTIVE_DIRECTIVE_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/STLExtras.h"
#include <optional>
#include <string>
#include <vector>

namespace clang {
class Expr;
} // namespace clang

namespace offloadcc {

enum class DirectiveKind {
  Parallel,
  Kernels,
  Serial,
  Loop,
  Data,
  HostData,
  EnterData,
  ExitData,
  Update,
  Wait,
  Declare,
  Routine,
  Atomic,
  Cache,
  Init,
  Shutdown,
  Set,
  Offload,
  OffloadTransfer,
  OffloadWait,
};

enum class ClauseKind {
  // Clauses that list data. LEO's in, out and inout are the first three.
  CopyIn,
  CopyOut,
  Copy,
  NoCopy,
  Create,
  Present,
  NoCreate,
  Delete,
  DevicePtr,
  Attach,
  Detach,
  DeviceResident,
  Link,
  UpdateHost,
  UpdateDevice,
  UseDevice,
  Private,
  FirstPrivate,
  Reduction,
  // Clauses with expressions or with nothing.
  If,
  Self,
  Async,
  Wait,
  WaitDevice,
  NumGangs,
  NumWorkers,
  VectorLength,
  DefaultNone,
  DefaultPresent,
  Finalize,
  IfPresent,
  Gang,
  GangDimension,
  Worker,
  Vector,
  Seq,
  Auto,
  Independent,
  Collapse,
  Tile,
  Bind,
  NoHost,
  DeviceType,
  DeviceNum,
  DefaultAsync,
  Read,
  Write,
  Update,
  Capture,
  Target,
  Mandatory,
  Optional,
  Status,
  Signal,
  Stream,
};

enum class ReductionOperator {
  Add,
  Multiply,
  Max,
  Min,
  BitAnd,
  BitOr,
  BitXor,
  And,
  Or
};

/// As a reduction clause spells it.
llvm::StringRef spelling(ReductionOperator Operator);

/// An expression in a directive, or the lack of one.
struct Operand {
  /// Its place among the expressions that Clang parsed for the directive.
  int Slot = -1;
  /// Set in a Construct's copy of the directive, without implicit casts.
  const clang::Expr *Value = nullptr;

  explicit operator bool() const { return Slot >= 0; }
};

/// One `[start:length:stride]`, or `[start]`.
struct Dimension {
  Operand Start, Length, Stride;
  bool IsIndex = false;
  clang::SourceLocation Location;
};

/// `s.p[0:n]`. In a Construct, the subscripts of `a[i][0:n]` that stay within
/// one block of memory are dimensions; those that lead to a pointer or call an
/// operator are part of the base.
struct DataRef {
  Operand Base;
  std::vector<Dimension> Dimensions;
  /// After macro expansion, for messages.
  std::string Text;
  clang::SourceRange Range;
};

/// What follows the colon of a LEO data clause.
struct Modifiers {
  Operand Length;
  /// For an array of pointers these may be sections, with a value for each.
  std::optional<DataRef> AllocIf, FreeIf, Align;
  std::optional<DataRef> Into, Alloc;
  /// A start and a length, or nothing.
  std::vector<DataRef> Extent, IntoExtent, AllocExtent;
  bool TargetPtr = false, Preallocated = false;
};

struct Clause {
  ClauseKind Kind;
  /// As written: `pcopyin`, `inout`.
  std::string Name;
  clang::SourceRange Range;
  std::vector<DataRef> Refs = {};
  /// A `*` in `tile` is an absent operand.
  std::vector<Operand> Arguments = {};
  /// The names in `bind` and `device_type`.
  std::vector<std::string> Words = {};
  ReductionOperator Operator = ReductionOperator::Add;
  /// `zero:` in a data clause, and `force:` in `collapse`.
  bool Zero = false, Force = false;
  Modifiers With = {};

  /// Whether the clause makes or finds a device copy, unlike `private`.
  bool mapsData() const { return Kind <= ClauseKind::UpdateDevice; }
  bool copiesIn() const;
  bool copiesOut() const;
};

struct Directive {
  DirectiveKind Kind;
  /// `loop`, `parallel loop` and their kin.
  bool HasLoop = false;
  /// As written: `parallel loop`, `offload_transfer`.
  std::string Name;
  /// The name's first word.
  clang::SourceLocation Location;
  /// The pragma's entry in the TokenLog. Copies of a directive share it.
  unsigned Token = 0;
  std::vector<Clause> Clauses;
  /// The name in `routine(name)`.
  std::string RoutineName;

  bool isLEO() const { return Kind >= DirectiveKind::Offload; }
  /// Whether its statement runs on the device.
  bool isCompute() const {
    return Kind <= DirectiveKind::Serial || Kind == DirectiveKind::Offload;
  }
  bool takesStatement() const;

  /// The last such clause, or null.
  const Clause *find(ClauseKind Wanted) const;
  bool has(ClauseKind Wanted) const { return find(Wanted); }
  /// The first argument of such a clause, or null.
  const clang::Expr *argument(ClauseKind Wanted) const;
  auto all(ClauseKind Wanted) const {
    return llvm::make_filter_range(
        Clauses, [Wanted](const Clause &C) { return C.Kind == Wanted; });
  }
};

} // namespace offloadcc

#endif
