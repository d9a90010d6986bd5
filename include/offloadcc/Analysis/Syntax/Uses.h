// What a piece of code names, and what it does with it. Whatever is not
// understood may read, write and keep the address of all that it is given.
#ifndef OFFLOADCC_ANALYSIS_SYNTAX_USES_H
#define OFFLOADCC_ANALYSIS_SYNTAX_USES_H

#include "offloadcc/Analysis/Syntax/Statements.h"
#include "offloadcc/Analysis/Syntax/Types.h"
#include "clang/AST/ExprCXX.h"

namespace offloadcc {

/// What happens to an object or to a part of it, in the code or in the
/// functions that the code hands it to. From the weakest effect to the
/// strongest.
enum class Effect {
  Unevaluated,
  Read,
  /// The object's address is kept or compared, and is certainly not written
  /// through.
  Lend,
  Write,
  /// The object's address is taken, and may be written through. A pointer to
  /// const counts too, as a cast undoes that.
  Escape
};

struct Use {
  /// A DeclRefExpr or a MemberExpr; for a use of `this`, the CXXThisExpr. Null
  /// where OpenMP names a variable in a way that cannot be rewritten.
  const clang::Expr *Where;
  /// Null for a data member and for `this`.
  const clang::VarDecl *Variable;
  /// For a pointer, this is about the pointer itself.
  Effect How;
  /// For a pointer and for `this`, what happens to the target by way of this
  /// use: Write for `p[i] = 0`, and Escape for `q = p`.
  Effect OnTarget = Effect::Escape;
  /// For the `s` in `s.m` or `s->m`, that expression.
  const clang::MemberExpr *Member = nullptr;
  /// An array that does not decay, as in `sizeof a` and `&a`.
  bool AsWholeArray = false;
  /// An OpenMP clause makes private copies, so the name must stay a plain
  /// variable.
  bool InOpenMPClause = false;
  /// OpenMP only says whether the variable is shared or private, and takes no
  /// value.
  bool IsOnlyListed = false;
  /// The object escapes as a pointer or reference to const.
  bool AsConst = false;
  /// The object escapes only as the result of the enclosing function.
  bool IsReturned = false;

  bool mayWrite() const { return How >= Effect::Write; }
  bool mayWriteTarget() const { return OnTarget >= Effect::Write; }
  bool takesAddress() const {
    return How == Effect::Lend || How == Effect::Escape;
  }
};

/// A call or a construction, and its function. That is null behind a pointer.
using CallSite = std::pair<const clang::Expr *, const clang::FunctionDecl *>;

/// What one piece of code does.
struct Uses {
  std::vector<Use> Variables, Members, This;
  llvm::DenseSet<const clang::Decl *> Declared{};
  /// The automatic variables that the code declares.
  VariableSet Locals;
  /// Scalars that the code may write, and other variables that it assigns
  /// whole.
  VariableSet Changed;
  /// Scalars that a pointer or a reference may come to change.
  VariableSet Escaped;
  VariableSet AddressTaken;
  /// What the built-in operators assign, increment and decrement.
  std::vector<const clang::Expr *> Stores;
  /// The classes of the lambdas that are written in the code.
  llvm::DenseSet<const clang::DeclContext *> Lambdas{};
  /// Calls, and the constructors that run.
  std::vector<CallSite> Calls;
  /// Calls that the text does not show, as in a default argument.
  std::vector<CallSite> HiddenCalls;
  std::vector<const clang::DeclRefExpr *> Bindings;
  std::vector<const Construct *> Constructs;
  /// How deeply the loops nest, without those of callees.
  unsigned LoopDepth = 0;
  bool HasLoop = false, HasOpenMP = false;
  /// Through a pointer or a subscript, here or in a call. A write through a
  /// reference counts too.
  bool ReadsMemory = false, WritesMemory = false;
  /// Has a part that may do anything, such as assembly, `new` or a destructor.
  bool HasUnknownCode = false;
  /// Whether every call only works out a value from its arguments, with no
  /// loop, as `sqrt` and `std::max` do.
  bool CallsOnlyArithmetic = true;

  auto of(const clang::VarDecl *Variable) const {
    return llvm::make_filter_range(
        Variables, [Variable](const Use &U) { return U.Variable == Variable; });
  }
  bool mayWrite(const clang::VarDecl *Variable) const {
    return llvm::any_of(of(Variable), std::mem_fn(&Use::mayWrite));
  }
  bool takesAddress(const clang::VarDecl *Variable) const {
    return AddressTaken.contains(Variable);
  }
  /// Whether the code may do more than its own text shows.
  bool hasOpaqueCall() const { return HasUnknownCode || !CallsOnlyArithmetic; }
  void add(const Uses &More);
};

/// Of a directive inside \p Code, only what the device evaluates counts: the
/// bounds of private sections and the condition of an `atomic`.
const Uses &collectUses(const Program &P, const clang::Stmt *Code);
Uses collectUses(const Program &P, llvm::ArrayRef<const clang::Stmt *> Code);

/// The uses in the body of \p Definition, and of its member initialisers. Null
/// if the function is recursive, or lies too deep in a chain of calls.
const Uses *usesOfFunction(const Program &P,
                           const clang::FunctionDecl *Definition);

/// False only if nothing but its name leads to \p Variable in \p Function.
bool mayBeAliased(const Program &P, const clang::VarDecl *Variable,
                  const clang::FunctionDecl *Function);

} // namespace offloadcc

#endif
