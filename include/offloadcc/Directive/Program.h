// A translation unit's directives, tied to its syntax tree.
//
// Clang sees a directive as `switch ((void)(operand), ..., 0) default: body`,
// called its marker. Whoever walks statements asks constructAt() about each
// SwitchStmt: a marker's condition is not code that runs where it stands.
#ifndef OFFLOADCC_DIRECTIVE_PROGRAM_H
#define OFFLOADCC_DIRECTIVE_PROGRAM_H

#include "offloadcc/Directive/Diagnostics.h"
#include "offloadcc/Directive/Directive.h"
#include "offloadcc/Source/TokenLog.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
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
  /// Off under `-fno-strict-aliasing`: objects of any two types may overlap.
  bool StrictAliasing = true;
  /// The file is parsed apart for the device, as it tests `__MIC__` or the
  /// like. A function may then have another body there.
  bool HasDevicePass = false;

  /// In source order within each function; a parent precedes its children.
  std::deque<Construct> Constructs = {};
  /// Includes the markers in templates, which map to null.
  llvm::DenseMap<const clang::Stmt *, const Construct *> Markers{};
  /// Each `routine`, by the canonical declaration of its function or template
  /// pattern.
  llvm::MapVector<const clang::FunctionDecl *, const Directive *> Routines = {};
  std::vector<const Construct *> Declares = {};
  /// The `cache` directives, which have no markers.
  std::vector<const Directive *> Caches = {};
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

  /// The one \p Answers of this program, where an analysis keeps what it has
  /// worked out. The tree does not change, so nothing in it goes stale.
  template <class Answers> Answers &memo() const {
    static char Key;
    std::shared_ptr<void> &Held = Memos[&Key];
    if (!Held)
      Held = std::make_shared<Answers>();
    return *static_cast<Answers *>(Held.get());
  }

  /// `Work(*this, Question...)`, which is called once for each question. It is
  /// a plain function, so its arguments are all that the answer depends on.
  template <auto Work, class... Keys> auto &remember(Keys... Question) const {
    using Answer = decltype(Work(*this, Question...));
    using Key = std::tuple<Keys...>;
    struct Answers : llvm::DenseMap<Key, std::unique_ptr<Answer>> {};
    auto &Known = memo<Answers>();
    if (auto Found = Known.find(Key(Question...)); Found != Known.end())
      return *Found->second;
    // Work may ask other questions, which moves the entries.
    auto Result = std::unique_ptr<Answer>(new Answer(Work(*this, Question...)));
    return *Known.try_emplace(Key(Question...), std::move(Result))
                .first->second;
  }

  mutable llvm::SmallDenseMap<const void *, std::shared_ptr<void>, 16> Memos{};
};

/// Leaves out null children. Clang's children() is slow, so the commonest nodes
/// go round it.
void forEachChild(const clang::Stmt *S, auto Visit) {
  using namespace clang;
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S)) {
    Visit(Cast->getSubExpr());
  } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S)) {
    Visit(Element->getLHS());
    Visit(Element->getRHS());
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
    Visit(Binary->getLHS());
    Visit(Binary->getRHS());
  } else if (!isa<DeclRefExpr, IntegerLiteral, FloatingLiteral>(S)) {
    for (const Stmt *Child : S->children())
      if (Child)
        Visit(Child);
  }
}

/// Whether \p S holds nothing, such as a type or a declaration, but its
/// children. True of most nodes, which then need no RecursiveASTVisitor.
inline bool holdsOnlyChildren(const clang::Stmt *S) {
  using namespace clang;
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return !Name->hasQualifier() && !Name->hasExplicitTemplateArgs();
  return isa<ImplicitCastExpr, ArraySubscriptExpr, BinaryOperator,
             UnaryOperator, ParenExpr, IntegerLiteral, FloatingLiteral>(S);
}

/// The statement under a marker.
const clang::Stmt *markedStatement(const clang::Stmt *Marker);

/// The `m * n` that stands for `[:m][:n]` on a flat array, or null. Only its
/// factors have text in the source.
const clang::BinaryOperator *asFoldedLength(const clang::Expr *E);

/// The variable that \p E is, through parentheses and implicit casts, or null.
/// Canonical, like every variable that the analyses hand out.
const clang::VarDecl *variableOf(const clang::Expr *E);

/// The variable, or the last member, that \p E names. Canonical, or null.
const clang::ValueDecl *declarationOf(const clang::Expr *E);

/// The DeclRefExpr or `this` that `s.p[i]->q` starts from, or null.
const clang::Expr *rootOf(const clang::Expr *E);

/// Whether two expressions are written alike, over the same declarations.
bool isSameExpression(const clang::Expr *A, const clang::Expr *B);

} // namespace offloadcc

#endif
