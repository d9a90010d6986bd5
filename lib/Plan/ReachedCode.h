// What a kernel and the functions that it calls do with the objects that they
// are given.
#ifndef OFFLOADCC_PLAN_REACHEDCODE_H
#define OFFLOADCC_PLAN_REACHEDCODE_H

#include "offloadcc/Plan/Kernel.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace offloadcc {

class ReachedCode {
public:
  /// The member pointers in \p Direct, which the kernel's own text follows and
  /// the caller looks after, do not count as named.
  ReachedCode(const Program &P, const Kernel &K,
              llvm::ArrayRef<const clang::Expr *> Direct);

  /// Of a field, or of a variable that a lambda captures. These two answer only
  /// for the code that can be seen.
  bool names(const clang::Decl *Data) const { return Named.contains(Data); }
  bool mayWrite(const clang::Decl *Data) const {
    return Written.contains(Data);
  }
  /// A callee is in another file, or is chosen at run time.
  bool hasUnseenCode() const { return HasUnseenCode; }

  /// Whether the code indexes the flexible array member of a \p Record, or
  /// casts one to a larger class.
  bool mayPassEndOf(const clang::RecordDecl &Record) const;
  /// Whether it uses a virtual function or a virtual base of a \p Class.
  bool dependsOnDynamicType(const clang::CXXRecordDecl &Class) const;

private:
  void visit(const clang::Stmt *Code,
             llvm::ArrayRef<const clang::Expr *> Direct = {});
  void visitCallee(const clang::FunctionDecl *Callee);
  void note(const clang::Stmt *S);

  const Program &P;
  llvm::DenseSet<const clang::Decl *> Seen, Named, Written;
  /// Arrays of which the code takes only element 0.
  llvm::DenseSet<const clang::Expr *> WithinBounds;
  llvm::SmallPtrSet<const clang::RecordDecl *, 2> Flexible;
  llvm::SmallPtrSet<const clang::CXXRecordDecl *, 2> Dynamic;
  /// From the first to the second.
  std::vector<
      std::pair<const clang::CXXRecordDecl *, const clang::CXXRecordDecl *>>
      Downcasts;
  bool HasUnseenCode = false;
};

/// An item for each pointer in the objects that \p Roots are or point at, which
/// \p Code may follow or assign, and for each object that their references
/// lead to.
std::vector<ImplicitItem>
findMemberPointers(const Program &P, const Kernel &K, const ReachedCode &Code,
                   llvm::ArrayRef<const clang::Expr *> Roots);

} // namespace offloadcc

#endif
