// A translation unit's directives, tied to its syntax tree.
//
// Clang sees a directive as `switch ((void)(operand), ..., 0) default: body`,
// called its marker. Whoever walks statements asks constructAt() about each
// SwitchStmt: a marker's condition is not code that runs where it stands.
#ifndef OFFLOADCC_DIRECTIVE_PROGRAM_H
#define OFFLOADCC_DIRECTIVE_PROGRAM_H

#include "offloadcc/Directive/Diagnostics.h"
#include "offloadcc/Directive/Directive.h"
#include "offloadcc/Directive/TokenLog.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ParentMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include <deque>

namespace offloadcc {

/// A directive in one function. A directive in a template gives a construct for
/// each instantiation, and none for the template itself.
struct Construct : Directive {
  /// Null at file scope.
  const clang::Stmt *Marker = nullptr;
  const clang::FunctionDecl *Function = nullptr;
  /// Null for a directive that stands alone.
  const clang::Stmt *Body = nullptr;
  /// Body as the template has it, with the branches that `if constexpr`
  /// discards. Outside a template, Body itself.
  const clang::Stmt *WrittenBody = nullptr;
  const Construct *Parent = nullptr;
  std::vector<const Construct *> Children = {};

  /// This or the nearest enclosing construct that runs on the device, or null.
  const Construct *compute() const;
};

struct Program {
  clang::ASTContext &Context;
  const TokenLog &Tokens;
  const Options &Opts;
  Diagnostics &Diags;

  /// In source order within each function; a parent precedes its children.
  std::deque<Construct> Constructs = {};
  /// Includes the markers in templates, which map to null.
  llvm::DenseMap<const clang::Stmt *, const Construct *> Markers{};
  /// Each `routine`, by the canonical declaration of its function or template
  /// pattern.
  llvm::MapVector<const clang::FunctionDecl *, const Directive *> Routines = {};
  std::vector<const Construct *> Declares = {};
  /// The variables that some data clause lists, whole or as a section.
  llvm::SetVector<const clang::VarDecl *> Mapped = {};
  /// Canonical declarations with LEO's `target(mic)`.
  llvm::SetVector<const clang::ValueDecl *> Marked = {};

  const Construct *constructAt(const clang::Stmt *S) const {
    return Markers.lookup(S);
  }
  /// \p S without the markers and attributes around it.
  const clang::Stmt *unwrap(const clang::Stmt *S) const;
  /// The statement that holds \p S, which lies in \p Function, or null.
  const clang::Stmt *parent(const clang::Stmt *S,
                            const clang::FunctionDecl *Function) const;
  const Directive *routineOf(const clang::FunctionDecl *Function) const;
  /// \p E after macro expansion, on one line.
  std::string text(const clang::Expr *E) const;

  mutable llvm::DenseMap<const clang::FunctionDecl *,
                         std::unique_ptr<clang::ParentMap>>
      ParentMaps{};
};

/// The statement under a marker.
const clang::Stmt *markedStatement(const clang::Stmt *Marker);

/// The variable that \p E is, through parentheses and implicit casts, or null.
/// Canonical, like every variable that the analyses hand out.
const clang::VarDecl *variableOf(const clang::Expr *E);

/// The DeclRefExpr or `this` that `s.p[i]->q` starts from, or null.
const clang::Expr *rootOf(const clang::Expr *E);

/// Whether two expressions are written alike, over the same declarations.
bool isSameExpression(const clang::Expr *A, const clang::Expr *B);

} // namespace offloadcc

#endif
