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
#define CLAUSE(Id, ...) Id,
#include "offloadcc/Directive/Clauses.def"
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
std::optional<ReductionOperator> reductionOperatorSpelled(llvm::StringRef Text);

/// An expression in a directive, or the lack of one.
struct Operand {
  /// The place among the expressions that Clang parsed for the directive.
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
  /// A `*` in `tile` or `gang(static:)` is an absent operand.
  std::vector<Operand> Arguments = {};
  /// The names in `bind` and `device_type`.
  std::vector<std::string> Words = {};
  /// The names in the `device_type` clause that this one follows, if any.
  std::vector<std::string> DeviceTypes = {};
  ReductionOperator Operator = ReductionOperator::Add;
  /// `zero:` and `readonly:` in a data clause, and `force:` in `collapse`.
  bool Zero = false, ReadOnly = false, Force = false;
  /// `alwaysin:`, `alwaysout:`, of which `always:` sets both, and `capture:`.
  bool AlwaysIn = false, AlwaysOut = false, Capture = false;
  Modifiers With = {};

  /// The columns of Clauses.def, which explains them.
  bool mapsData() const;
  bool copiesIn() const;
  bool copiesOut() const;
  bool allocates() const;
  bool onlyFinds() const;
  bool isPrivate() const;
  bool isLevel() const;
};

/// One entry of a clause's list: `b[0:n]` in `copy(a, b[0:n])`.
struct ClauseItem {
  const Clause &By;
  const DataRef &Ref;
};

struct Directive {
  DirectiveKind Kind;
  /// True of `loop`, and of a combined directive such as `parallel loop`.
  bool HasLoop = false;
  /// As written: `parallel loop`, `offload_transfer`.
  std::string Name;
  /// Where the pragma's first word is.
  clang::SourceLocation Location;
  /// The pragma's entry in the TokenLog. Copies of a directive share it.
  unsigned Token = 0;
  /// The clauses that are in force. The functions below look only at these.
  std::vector<Clause> Clauses;
  /// The rest of what was written: `device_type` with the clauses for other
  /// devices and those that it overrides, the hints `cache` and
  /// `gang(static:)`, and `async` under `-acc=sync`.
  std::vector<Clause> IgnoredClauses;
  /// The name in `routine(name)`.
  std::string RoutineName;

  bool isLEO() const;
  /// Whether the statement under the directive runs on the device.
  bool isCompute() const;
  bool takesStatement() const;

  /// What all the clauses list, private data included, in order.
  std::vector<ClauseItem> items() const;
  /// The last clause of that kind, or null.
  const Clause *find(ClauseKind Wanted) const;
  bool has(ClauseKind Wanted) const { return find(Wanted); }
  /// The first argument of that clause, or null.
  const clang::Expr *argument(ClauseKind Wanted) const;
  auto all(ClauseKind Wanted) const {
    return llvm::make_filter_range(
        Clauses, [Wanted](const Clause &C) { return C.Kind == Wanted; });
  }
};

} // namespace offloadcc

#endif
