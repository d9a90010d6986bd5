// What several rules want to know about a file, worked out once.
#ifndef OFFLOADCC_LINT_FILEFACTS_H
#define OFFLOADCC_LINT_FILEFACTS_H

#include "offloadcc/Analysis/Symbolic/Accesses.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "offloadcc/Directive/Listings.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace offloadcc::rules {

/// Whether accesses from \p From are to the array that \p Data is, or to what
/// the pointer \p Data points at.
bool isOriginOf(const Origin &From, const clang::Expr *Data);

/// The expression that a clause would name for \p From, or null.
const clang::Expr *dataOf(const Origin &From);

/// Whether a function is the system's, and neither moves data nor waits for a
/// queue or a thread. \p Function may be null.
bool isLibraryFunction(const Program &P, const clang::FunctionDecl *Function);

/// Whether one of \p Headers, named without a folder, declares \p Function.
bool isDeclaredIn(const Program &P, const clang::FunctionDecl &Function,
                  llvm::ArrayRef<llvm::StringRef> Headers);

/// Whether \p Class is a standard container or smart pointer.
bool isStandardOwner(const clang::CXXRecordDecl &Class);

/// \p E may be null.
std::optional<int64_t> constantOf(const Program &P, const clang::Expr *E);

/// Whether \p E, which may be null, is a constant 0 or `false`.
bool isZero(const Program &P, const clang::Expr *E);

/// The definition that \p Call certainly runs on the host, if its parameters
/// match the arguments one for one. Null for a lambda.
const clang::FunctionDecl *definitionCalledBy(const clang::CallExpr &Call);

/// What some code may get to, through any number of calls.
enum class CodeReach { HostOnly, UnseenCode, Directives };

/// How a function treats its own pointers.
struct PointerUses {
  Uses Variables;
  /// The pointers from which it makes other pointers, and those that it points
  /// at anything but a new block.
  llvm::SmallPtrSet<const clang::ValueDecl *, 8> Copied, Redirected;
  /// The pointers that it hands to code other than the library's.
  llvm::SmallPtrSet<const clang::ValueDecl *, 8> Passed, PassedUnseen;
  /// The pointers whose targets may come to be known outside the function.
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
  CodeReach reachOf(const clang::Stmt *S);
  /// \p Function may be null.
  CodeReach reachOf(const clang::FunctionDecl *Function);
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
  /// Whether the file calls `acc_copyin` or a routine like it.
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
  std::map<const clang::FunctionDecl *, CodeReach> Reaches;
  llvm::SetVector<const clang::FunctionDecl *> Functions;
  std::map<const clang::FunctionDecl *, PointerUses> Uses;
  std::map<const clang::FunctionDecl *, Calls> Callers;
  std::optional<Residence> Resident;
};

} // namespace offloadcc::rules

#endif
