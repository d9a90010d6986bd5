// What several rules want to know about a file, worked out once.
#ifndef OFFLOADCC_LINT_FILEFACTS_H
#define OFFLOADCC_LINT_FILEFACTS_H

#include "offloadcc/Analysis/Symbolic/Accesses.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "offloadcc/Directive/Listings.h"

namespace offloadcc::rules {

/// The variable, or the last member, that \p E names. Canonical, or null.
const clang::ValueDecl *declarationOf(const clang::Expr *E);

/// Whether accesses from \p From are to the array that \p Data is, or to what
/// the pointer \p Data points at.
bool isOriginOf(const Origin &From, const clang::Expr *Data);

/// The expression that a clause would name for \p From, or null.
const clang::Expr *dataOf(const Origin &From);

/// Whether a function cannot hold a directive or wait for a queue. \p Function
/// may be null.
bool isLibraryFunction(const Program &P, const clang::FunctionDecl *Function);

bool isStandardOwner(const clang::CXXRecordDecl &Class);

/// \p E may be null.
std::optional<int64_t> constantOf(const Program &P, const clang::Expr *E);

/// Whether \p E, which may be null, is a constant 0 or `false`.
bool isZero(const Program &P, const clang::Expr *E);

/// The object of a call to a member, or null, and the other arguments.
std::pair<const clang::Expr *, llvm::ArrayRef<const clang::Expr *>>
operandsOf(const clang::CallExpr &Call);

/// The function that \p Call certainly runs, if it is a plain one with a body.
const clang::FunctionDecl *definitionCalledBy(const clang::CallExpr &Call);

/// What some code may get to, through any number of calls.
enum class Reach { HostOnly, UnseenCode, Directives };

/// How a function treats its own pointers.
struct PointerUses {
  Uses Variables;
  /// Those from which it makes other pointers, and those that it points at
  /// anything but a new block.
  llvm::SmallPtrSet<const clang::ValueDecl *, 8> Copied, Redirected;
  /// Those that it hands to code other than the library's.
  llvm::SmallPtrSet<const clang::ValueDecl *, 8> Passed, PassedUnseen;
  /// Those whose targets may come to be known outside it.
  llvm::SmallPtrSet<const clang::ValueDecl *, 8> Kept;
  /// What each variable or member is initialised to or assigned.
  llvm::DenseMap<const clang::ValueDecl *, std::vector<const clang::Expr *>>
      Sources;
};

class FileFacts {
public:
  explicit FileFacts(const Program &P) : P(P) {}

  AccessList &accessesOf(const clang::Stmt *S);
  AccessList &accessesOf(const Construct &Region) {
    return accessesOf(Region.Body);
  }
  Reach reachOf(const clang::Stmt *S);
  /// \p Function may be null.
  Reach reachOf(const clang::FunctionDecl *Function);
  /// The user's functions that reach a directive.
  const llvm::SetVector<const clang::FunctionDecl *> &functions();
  /// The calls to \p Callee, which reaches a directive, each with its caller.
  using Calls = std::vector<
      std::pair<const clang::CallExpr *, const clang::FunctionDecl *>>;
  const Calls &callsTo(const clang::FunctionDecl *Callee);
  const PointerUses &usesIn(const clang::FunctionDecl *Function);
  /// The one value that \p Function gives to a local variable, or null.
  const clang::Expr *onlyValueOf(const clang::Expr *Variable,
                                 const clang::FunctionDecl *Function);
  /// Whether the file gives any sign that \p Data is on the device before the
  /// constructs around \p C put it there.
  bool mayBeResident(const clang::Expr *Data, const Construct &C);
  /// Whether the file calls `acc_copyin` or one of its kin.
  bool mapsByRoutine();

  void noteListing(const Listing &Item);

  const Program &P;

private:
  struct Residence {
    llvm::SmallPtrSet<const clang::ValueDecl *, 8> Kept;
    bool ByRoutine = false, AcrossCalls = false;
  };
  const Residence &residence();

  void findFunctions(const clang::DeclContext &Scope);

  std::map<const clang::Stmt *, std::unique_ptr<AccessList>> Accesses;
  std::map<const clang::FunctionDecl *, Reach> Reaches;
  llvm::SetVector<const clang::FunctionDecl *> Functions;
  std::map<const clang::FunctionDecl *, PointerUses> Uses;
  std::map<const clang::FunctionDecl *, Calls> Callers;
  std::optional<Residence> Resident;
};

} // namespace offloadcc::rules

#endif
