// Lists the memory that a piece of code reads and writes, by running it on
// symbols. Follows calls to functions whose bodies it can see.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_ACCESSES_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_ACCESSES_H

#include "offloadcc/Analysis/Symbolic/Symbols.h"
#include "offloadcc/Analysis/Syntax/CountedLoop.h"

namespace offloadcc {

/// One step from an object to an element or a member, or from a pointer to its
/// target. `p[i].q[j]` is Element, Member, Follow, Element.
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
  /// The address of element 0. It identifies the origin.
  Formula Address = {};
  bool Restricted = false;
  /// A pointer into this memory went where the analysis cannot follow, as to a
  /// function in another file.
  bool Lost = false;
  /// A struct in this memory was copied, with any pointers that it holds.
  bool Copied = false;
  /// The origin that the pointer was read from, or null.
  const Origin *Parent = nullptr;

  /// Whether the code names one object, as it does a scalar, a struct or the
  /// target of a reference, and not an array or the target of a pointer.
  bool isSingleObject() const { return Address.is(Formula::Kind::AddressOf); }
  /// Whether the code may reach the memory in ways that its accesses do not
  /// show.
  bool isLost() const;
};

/// An origin, and the way from there to the bytes that are accessed.
struct Place {
  /// Null when the place could be anywhere, or is Local.
  Origin *From = nullptr;
  /// Behind a pointer and in an array, the first is an Element.
  std::vector<Selector> Selectors = {};
  /// In an object that the code itself declares.
  bool Local = false;
  /// Reached by arithmetic that may run from one row into the next, or past the
  /// end of a struct.
  bool Flattened = false;
  /// For a base class, its offset in the object that the selectors lead to.
  int64_t BaseOffset = 0;

  bool isSameAs(const Place &Other) const;
  /// Whether the place lies behind a pointer that varies, as `rows[i][j]` does.
  bool followsPointer() const;
  /// The scalar variable or reference at this place, or null.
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
  /// For a read of an integer or a pointer at a fixed place, the leaf that
  /// stands for its value.
  Formula Leaf = {};
  /// The lvalue, which may be in a called function.
  const clang::Expr *Lvalue = nullptr;
  /// The subscripts are right only if this holds.
  Test Assumed = true;
  /// The part of the analysed loop that makes the access.
  enum Role { InBody, InBounds, InStep } Part = InBody;

  /// The facts that hold on every path to the access.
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
  /// The list is right only if this holds; for example, that no index wraps
  /// around.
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
