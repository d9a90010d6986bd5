// What a piece of code names, and what it does with it.
#ifndef OFFLOADCC_ANALYSIS_USAGE_H
#define OFFLOADCC_ANALYSIS_USAGE_H

#include "offloadcc/Analysis/Types.h"
#include "offloadcc/Directive/Program.h"
#include "clang/AST/ExprCXX.h"

namespace offloadcc {

/// What happens to an object or to a part of it. For a pointer, this is about
/// the pointer and not its target.
enum class Effect {
  Unevaluated,
  Read,
  /// Its address is taken as a pointer or reference to const.
  Lend,
  Write,
  /// Its address is taken, and may be written through.
  Escape
};

struct Use {
  /// A DeclRefExpr or a MemberExpr; for a use of `this`, the CXXThisExpr. Null
  /// where OpenMP names a variable in a way that cannot be rewritten.
  const clang::Expr *Where;
  /// Null for a data member and for `this`.
  const clang::VarDecl *Variable;
  Effect How;
  /// The member that is taken of it, if one is.
  const clang::MemberExpr *Member = nullptr;
  /// An array that does not decay, as in `sizeof a` and `&a`.
  bool AsWholeArray = false;
  /// OpenMP makes private copies of it, so it has to be a plain variable.
  bool InOpenMPClause = false;

  bool mayWrite() const { return How >= Effect::Write; }
  bool takesAddress() const {
    return How == Effect::Lend || How == Effect::Escape;
  }
};

struct Uses {
  std::vector<Use> Variables, Members, This;
  llvm::DenseSet<const clang::Decl *> Declared{};
  /// The classes of the lambdas that are written in it.
  llvm::DenseSet<const clang::DeclContext *> Lambdas{};
  /// Calls, and the constructors that run.
  std::vector<std::pair<const clang::Expr *, const clang::FunctionDecl *>>
      Calls;
  std::vector<const clang::DeclRefExpr *> Bindings;
  std::vector<const clang::PredefinedExpr *> FunctionNames;
  std::vector<const Construct *> Constructs;
  bool HasLoop = false;
  /// Through a pointer, a reference or a subscript.
  bool ReadsMemory = false, WritesMemory = false;

  auto of(const clang::VarDecl *Variable) const {
    return llvm::make_filter_range(
        Variables, [Variable](const Use &U) { return U.Variable == Variable; });
  }
  bool mayWrite(const clang::VarDecl *Variable) const {
    return llvm::any_of(of(Variable), std::mem_fn(&Use::mayWrite));
  }
  bool takesAddress(const clang::VarDecl *Variable) const {
    return llvm::any_of(of(Variable), std::mem_fn(&Use::takesAddress));
  }
  /// Whether it calls anything but the mathematical library.
  bool hasOpaqueCall() const;
  void add(const Uses &More);
};

/// Of a directive inside \p Code, only what the device evaluates counts: the
/// bounds of private sections and the condition of an `atomic`.
const Uses &collectUses(const Program &P, const clang::Stmt *Code);
Uses collectUses(const Program &P, llvm::ArrayRef<const clang::Stmt *> Code);

/// The declarations in the scopes around \p S, outermost first, without the
/// function's parameters.
std::vector<const clang::NamedDecl *>
localDeclarations(const Program &P, const clang::Stmt *S,
                  const clang::FunctionDecl *Function);

/// The variable that \p Name means at \p Where, or null.
const clang::VarDecl *findVariable(const Program &P, llvm::StringRef Name,
                                   const Construct &Where);

/// A `return`, `goto`, `break` or `continue` that leaves \p S, or null.
const clang::Stmt *findJumpOut(const Program &P, const clang::Stmt *S);

/// The same for a loop's body, whose `continue` stays inside.
const clang::Stmt *findJumpOutOfLoop(const Program &P, const clang::Stmt *Body);

} // namespace offloadcc

#endif
