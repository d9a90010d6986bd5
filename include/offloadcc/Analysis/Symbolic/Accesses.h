// Lists the memory that a piece of code reads and writes, by running it on
// symbols. Follows calls to functions whose bodies it can see.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_ACCESSES_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_ACCESSES_H

#include "offloadcc/Analysis/Symbolic/Symbols.h"
#include "offloadcc/Analysis/Syntax/CountedLoop.h"

namespace offloadcc {

/// One move from an object to a part of it, or through the pointer that it is.
struct Selector {
  enum { Element, Member, Follow } Kind = Element;
  /// For a member, the offset of the base class that has it.
  Polynomial Index = 0;
  const clang::FieldDecl *Field = nullptr;
  /// Whether the pointer that is followed is `restrict`.
  bool Restricted = false;

  bool operator==(const Selector &) const = default;
};

/// Where accesses start from: a variable, or a pointer that does not change.
struct Origin {
  /// The variable itself, or null behind a pointer.
  const clang::VarDecl *Object = nullptr;
  /// The variable or field that holds the pointer, if any does.
  const clang::ValueDecl *Holder = nullptr;
  /// The object or the pointer as the code first names it. May be null.
  const clang::Expr *Written = nullptr;
  /// The address of element 0, for Symbols.
  std::string Text = {};
  bool Restricted = false;
  /// A pointer into it went where the analysis cannot follow.
  bool Lost = false;
  /// A struct in it was copied, with any pointers that it holds.
  bool Copied = false;
  /// The origin that the pointer was read from, or null.
  const Origin *Parent = nullptr;

  /// Whether the code may reach it in ways that its accesses do not show.
  bool isLost() const;
};

struct Place {
  /// Null when it could be anywhere, or is Local.
  Origin *From = nullptr;
  /// Behind a pointer and in an array, the first is an Element.
  std::vector<Selector> Selectors = {};
  /// In an object that the code itself declares.
  bool Local = false;
  /// Reached by arithmetic that may run from one row into the next, or past the
  /// end of a struct.
  bool Flattened = false;
  /// It is a base class, at this offset in what the selectors lead to.
  int64_t BaseOffset = 0;

  bool isSameAs(const Place &Other) const;
  /// Whether it lies behind a pointer that varies, as `rows[i][j]` does.
  bool followsPointer() const;
  /// The scalar variable or reference that it is, or null.
  const clang::VarDecl *scalarVariable() const;
};

struct Access {
  Place Where;
  /// In the code itself: the lvalue, or the call that leads to it.
  const clang::Expr *Site;
  clang::QualType Type;
  /// The bounds of the loops around it, and its guards.
  Paths When;
  bool Writes, Atomic, Conditional;
  /// Made by a called function, through a name of its own for the variable.
  bool ByNameInCallee;
  /// For a read of an integer or a pointer at a fixed place, its text.
  std::string Leaf = {};
  /// The lvalue, which may be in a called function.
  const clang::Expr *Lvalue = nullptr;
  /// The subscripts are right only if this holds.
  Test Assumed = true;
  /// Where it stands in the loop that is analysed.
  enum Role { InBody, InBounds, InStep } Part = InBody;

  /// What holds on every path.
  Facts facts() const { return When.common(); }
};

struct AccessList {
  Symbols Table;
  std::deque<Origin> Origins;
  /// In the order of execution. Local places are left out.
  std::vector<Access> All;
  /// The calls and statements whose effects are not known.
  std::vector<const clang::Stmt *> Opaque;
  /// The functions behind those calls; null for a call through a pointer.
  std::vector<const clang::FunctionDecl *> Unseen;
  /// Whether the code, or a function that it calls, has a directive.
  bool HasDirectives = false;
  /// For a loop, its index, if that could be described.
  std::optional<SymbolId> Index;
  /// All the rest is right only if this holds, as that no index wraps around.
  Test Assumed = true;
};

/// Loops inside this many others are not described.
constexpr unsigned DeepestNest = 8;

/// What the accesses are wanted for.
enum class Goal {
  /// To compare iterations. Some may be listed that do not happen.
  Order,
  /// To know which bytes are touched.
  Extent,
  /// The same, with no loop or guard described that needs a test at run time.
  ProvedExtent
};

/// Symbols that do not vary have their values from just before \p Region. What
/// lies at a fixed place is taken not to change, except at the lvalues in
/// \p Unstable. Its reads are listed, to be checked against the writes.
std::unique_ptr<AccessList>
findAccesses(const Program &P, const clang::Stmt *Region,
             Goal Purpose = Goal::Extent,
             llvm::DenseSet<const clang::Expr *> Unstable = {});

/// The values of \p Integers just before \p Region, which may be null, over the
/// symbols of its \p Table.
std::vector<Polynomial>
valuesBefore(const Program &P, const clang::Stmt *Region, Symbols &Table,
             llvm::ArrayRef<const clang::Expr *> Integers);

/// Leaves out what the `private` and `reduction` clauses of \p Own cover, which
/// may be null.
std::unique_ptr<AccessList> findAccesses(const Program &P,
                                         const CountedLoop &Loop,
                                         const Construct *Own, Goal Purpose);

} // namespace offloadcc

#endif
