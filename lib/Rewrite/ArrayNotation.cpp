// `a[0:n] = b[1:n] * k` becomes a loop around the same statement, and
// `__sec_reduce_add(a[:])` a loop in a statement expression. A template is
// rewritten as written, so types here may be dependent.
#include "offloadcc/Rewrite/IccDialect.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

SmallVector<const Stmt *> partsOf(const Stmt *S) {
  if (const auto *Captured = dyn_cast<CapturedStmt>(S))
    return {Captured->getCapturedStmt()};
  return llvm::to_vector(llvm::make_filter_range(
      S->children(), [](const Stmt *Child) { return Child; }));
}

/// The two sides of `a[i]`, or nulls.
std::pair<const Expr *, const Expr *> subscriptOf(const Stmt *S) {
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S))
    return {Element->getLHS(), Element->getRHS()};
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
      Call && Call->getOperator() == OO_Subscript && Call->getNumArgs() == 2)
    return {Call->getArg(0), Call->getArg(1)};
  return {};
}

/// The loops for one statement or reduction.
struct Nest {
  std::vector<std::string> Indices, Lengths;
  /// Declares what is evaluated once, before the loops.
  std::string Setup;
  std::set<std::string> Macros;
};

class Lowerer : public ConstDynamicRecursiveASTVisitor {
public:
  Lowerer(const Program &P, const ArrayNotation &Found)
      : P(P), Log(P.Tokens), Found(Found) {}

  Edits run() {
    TraverseDecl(P.Context.getTranslationUnitDecl());
    for (const auto &[Close, Section] : Found.Sections)
      checkLowered(Section.Open);
    for (const auto &[Name, Kind] : Found.Calls)
      checkLowered(Name);
    return std::move(Changes);
  }

private:
  bool VisitFunctionDecl(const FunctionDecl *Function) override {
    if (!Function->doesThisDeclarationHaveABody() || !Function->getBody() ||
        P.Context.getSourceManager().isInSystemHeader(Function->getLocation()))
      return true;
    lowerReductions(Function->getBody());
    lowerStatements(Function->getBody(), nullptr);
    return true;
  }

  void checkLowered(unsigned Index) const {
    if (Lowered.contains(Index))
      return;
    P.Diags.error(Log.location(Index), "array notation cannot be used here");
    P.Diags.note(Log.location(Index),
                 "use it in an expression statement, an 'if' or a "
                 "'__sec_reduce' function");
  }

  const ArraySection *sectionAt(const Stmt *S) const {
    if (!subscriptOf(S).first)
      return nullptr;
    auto Section = Found.Sections.find(Log.indexOf(S->getEndLoc()));
    return Section == Found.Sections.end() ? nullptr : &Section->second;
  }

  std::optional<SectionCall> callAt(const Stmt *S) const {
    if (!isa<UnaryOperator, CStyleCastExpr, CXXOperatorCallExpr>(S))
      return std::nullopt;
    if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
        Call && Call->getNumArgs() != 1)
      return std::nullopt;
    auto Call = Found.Calls.find(Log.indexOf(S->getBeginLoc()));
    return Call == Found.Calls.end() ? std::nullopt
                                     : std::optional(Call->second);
  }

  unsigned rankOf(const Stmt *S) const {
    if (!isa<Expr>(S) || isa<LambdaExpr, StmtExpr>(S) || callAt(S))
      return 0;
    if (auto [Base, Index] = subscriptOf(S); Base)
      return rankOf(Base) + (sectionAt(S) ? 1 : rankOf(Index));
    unsigned Rank = 0;
    for (const Stmt *Part : partsOf(S))
      Rank = std::max(Rank, rankOf(Part));
    return Rank;
  }

  bool variesByElement(const Stmt *S) const {
    if (std::optional<SectionCall> Call = callAt(S))
      return Call == SectionCall::ImplicitIndex;
    return sectionAt(S) || llvm::any_of(partsOf(S), [&](const Stmt *Part) {
             return variesByElement(Part);
           });
  }

  TokenRange rangeOf(const Stmt *S) const {
    return Log.rangeOf(S->getSourceRange());
  }
  std::string text(TokenRange Range, Nest &Loops) const {
    return renderExpression(Log, Changes, Range, Loops.Macros);
  }
  std::string fresh(StringRef Stem) {
    return fmt::format("offloadcc_{}_{}", Stem.str(), Names++);
  }

  Nest startNest(unsigned Rank) {
    Nest Loops;
    Loops.Lengths.resize(Rank);
    while (Loops.Indices.size() < Rank) {
      Loops.Indices.push_back(fresh("i"));
      Loops.Setup += fmt::format("long {}; ", Loops.Indices.back());
    }
    return Loops;
  }

  std::string once(const std::string &Value, Nest &Loops) {
    if (llvm::all_of(Value, llvm::isDigit))
      return Value;
    std::string Name = fresh("bound");
    Loops.Setup += fmt::format("const long {} = {}; ", Name, Value);
    return Name;
  }

  /// The length of `Array[:]`, or nothing behind a pointer.
  std::string declaredLength(const Expr *Array, Nest &Loops) const {
    const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(variableOf(Array));
    QualType Type = Parameter ? Parameter->getOriginalType()
                              : Array->IgnoreParenImpCasts()->getType();
    if (Type->isPointerType() || Type->isIncompleteArrayType())
      return "";
    const ArrayType *Declared = Type->getAsArrayTypeUnsafe();
    if (!Parameter || !Declared)
      return fmt::format("sizeof({0}) / sizeof(({0})[0])",
                         text(rangeOf(Array), Loops));
    if (const auto *Fixed = dyn_cast<ConstantArrayType>(Declared))
      return std::to_string(Fixed->getZExtSize());
    const auto *Variable = dyn_cast<VariableArrayType>(Declared);
    const Expr *Size =
        Variable ? Variable->getSizeExpr()
                 : cast<DependentSizedArrayType>(Declared)->getSizeExpr();
    return Size ? text(rangeOf(Size), Loops) : "";
  }

  void bindSection(const Stmt *S, unsigned Dimension, Nest &Loops) {
    const ArraySection &Section = *sectionAt(S);
    unsigned Close = Log.indexOf(S->getEndLoc());
    Lowered.insert(Section.Open);
    std::vector<std::string> Parts;
    unsigned From = Section.Open + 1;
    for (unsigned End : Section.Colons)
      Parts.push_back(text({std::exchange(From, End + 1), End - 1}, Loops));
    Parts.push_back(text({From, Close - 1}, Loops));
    if (Dimension >= Loops.Indices.size())
      return P.Diags.error(S->getSourceRange(),
                           "this section has more dimensions than its 'if'");
    if (Parts.size() > 3 || (Parts[0].empty() && Close != Section.Open + 2))
      return P.Diags.error(Log.location(Section.Open),
                           "expected '[:]', '[start:length]' or "
                           "'[start:length:stride]'");

    std::string Element = Loops.Indices[Dimension];
    if (Parts.size() == 3)
      Element += " * " + once(Parts[2], Loops);
    if (!Parts[0].empty() && Parts[0] != "0")
      Element = once(Parts[0], Loops) + " + " + Element;
    std::string Length = Parts[0].empty()
                             ? declaredLength(subscriptOf(S).first, Loops)
                             : Parts[1];
    if (Loops.Lengths[Dimension].empty())
      Loops.Lengths[Dimension] = once(Length, Loops);
    Changes.replace({Section.Open + 1, Close - 1}, Element);
  }

  /// In `a[:] /= a[0]` and `a[:] = rand()`, the right side is evaluated once.
  bool hoist(const Stmt *S, Nest &Loops) {
    const auto *E = dyn_cast<Expr>(S);
    if (!E || variesByElement(E) || E->getBeginLoc().isInvalid() ||
        E->getBeginLoc() == E->getEndLoc() || E->containsErrors())
      return false;
    if (E->isTypeDependent()
            ? !isa<CallExpr, ArraySubscriptExpr>(E->IgnoreParens()) &&
                  !callAt(E->IgnoreParens())
            : !E->isPRValue() || !E->getType()->isArithmeticType())
      return false;
    std::string Name = fresh("scalar"), Value = text(rangeOf(E), Loops);
    Loops.Setup += fmt::format("{} {} = {}; ",
                               P.Context.getLangOpts().CPlusPlus11
                                   ? "auto"
                                   : fmt::format("__typeof__({})", Value),
                               Name, Value);
    Changes.replace(rangeOf(E), Name);
    return true;
  }

  /// Makes \p S mean one element. Its first section is dimension \p First.
  void bind(const Stmt *S, unsigned First, bool MayHoist, Nest &Loops) {
    if (!variesByElement(S)) {
      if (MayHoist)
        hoist(S, Loops);
      return;
    }
    if (callAt(S))
      return bindImplicitIndex(S, Loops);
    if (auto [Base, Index] = subscriptOf(S); Base) {
      unsigned Dimension = First + rankOf(Base);
      bind(Base, First, MayHoist && variesByElement(Base), Loops);
      return sectionAt(S) ? bindSection(S, Dimension, Loops)
                          : bind(Index, Dimension, MayHoist, Loops);
    }
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    bool IsGuarded = isa<IfStmt, AbstractConditionalOperator>(S) ||
                     (Binary && Binary->isLogicalOp());
    for (auto [Position, Part] : llvm::enumerate(partsOf(S))) {
      bool IsAssigned = Binary && Binary->isAssignmentOp() && !Position &&
                        !variesByElement(Part);
      bind(Part, First, MayHoist && !IsAssigned && !(IsGuarded && Position),
           Loops);
    }
  }

  void bindImplicitIndex(const Stmt *Call, Nest &Loops) {
    Lowered.insert(rangeOf(Call).First);
    const auto *Dimension = dyn_cast<IntegerLiteral>(
        cast<Expr>(partsOf(Call).back())->IgnoreParenImpCasts());
    if (!Dimension || Dimension->getValue().uge(Loops.Indices.size()))
      return P.Diags.error(Call->getSourceRange(),
                           "expected the number of a dimension, from 0");
    Changes.replace(rangeOf(Call),
                    Loops.Indices[Dimension->getValue().getZExtValue()]);
  }

  std::string loopHeads(const Stmt *S, const Nest &Loops,
                        StringRef InnerHint = "") const {
    std::string Text;
    for (auto [Index, Length] : llvm::zip(Loops.Indices, Loops.Lengths)) {
      if (Length.empty()) {
        P.Diags.error(S->getSourceRange(),
                      "cannot tell how many elements '[:]' has here");
        P.Diags.note(S->getSourceRange(), "give a length, as in '[0:count]'");
      }
      if (&Index == &Loops.Indices.back())
        Text += InnerHint;
      Text += fmt::format("for ({0} = 0; {0} < {1}; ++{0}) ", Index, Length);
    }
    return Text;
  }

  void lowerReductions(const Stmt *S) {
    for (const Stmt *Part : partsOf(S))
      lowerReductions(Part);
    std::optional<SectionCall> Kind = callAt(S);
    if (!Kind || Kind == SectionCall::ImplicitIndex ||
        !Lowered.insert(rangeOf(S).First).second)
      return;
    const Stmt *Operand = partsOf(S).back();
    if (!rankOf(Operand))
      return P.Diags.error(Operand->getSourceRange(),
                           "expected an array section, as in 'a[0:count]'");
    Nest Loops = startNest(rankOf(Operand));
    bind(Operand, 0, /*MayHoist=*/true, Loops);
    std::string Code =
        reduction(*Kind, Operand, text(rangeOf(Operand), Loops), Loops);
    Changes.replace(rangeOf(S), withoutMacros(fmt::format("(__extension__({{ "
                                                          "{}{} }}))",
                                                          Loops.Setup, Code),
                                              Loops.Macros));
  }

  std::string reduction(SectionCall Kind, const Stmt *Operand,
                        const std::string &Value, const Nest &Loops) {
    std::string Result = fresh("result");
    std::string Type = fmt::format("__typeof__(+{})", Value);
    auto Fold = [&](StringRef Of, StringRef Identity, StringRef Step) {
      return fmt::format(
          "{0} {1} = {2}; {3}{1} {4}{5}; {1};", Of.str(), Result,
          Identity.str(),
          loopHeads(Operand, Loops,
                    "_Pragma(\"clang loop vectorize(enable)\") "),
          Step.str(), Value);
    };
    auto Search = [&](char Beats, StringRef Answer) {
      return fmt::format("{0} {1} = 0, {1}_next; long {1}_at = -1; {2}{{ "
                         "{1}_next = {3}; if ({1}_at < 0 || {1}_next {4} {1}) "
                         "{1} = {1}_next, {1}_at = {5}; }} {1}{6};",
                         Type, Result, loopHeads(Operand, Loops), Value, Beats,
                         Loops.Indices.back(), Answer.str());
    };
    switch (Kind) {
    case SectionCall::Add:
      return Fold(Type, "0", "+= ");
    case SectionCall::Multiply:
      return Fold(Type, "1", "*= ");
    case SectionCall::And:
      return Fold(Type, "~0", "&= ");
    case SectionCall::Or:
      return Fold(Type, "0", "|= ");
    case SectionCall::Xor:
      return Fold(Type, "0", "^= ");
    case SectionCall::AllZero:
      return Fold("int", "1", "&= !");
    case SectionCall::AllNonzero:
      return Fold("int", "1", "&= !!");
    case SectionCall::AnyZero:
      return Fold("int", "0", "|= !");
    case SectionCall::AnyNonzero:
      return Fold("int", "0", "|= !!");
    case SectionCall::Max:
      return Search('>', "");
    case SectionCall::Min:
      return Search('<', "");
    case SectionCall::MaxIndex:
      return Search('>', "_at");
    case SectionCall::MinIndex:
      return Search('<', "_at");
    case SectionCall::ImplicitIndex:
      break;
    }
    llvm_unreachable("not a reduction");
  }

  bool standsAlone(const Stmt *S, const Stmt *Parent) const {
    const auto *For = dyn_cast<ForStmt>(Parent);
    return !isa<Expr, DeclStmt, ReturnStmt>(Parent) &&
           (!For || For->getBody() == S) &&
           Log[Log.nextCode(rangeOf(S).Last)].Token.is(tok::semi);
  }

  void lowerStatements(const Stmt *S, const Stmt *Parent) {
    const auto *If = dyn_cast<IfStmt>(S);
    unsigned Rank = rankOf(If && If->getCond() ? If->getCond() : S);
    if (!Rank) {
      for (const Stmt *Part : partsOf(S))
        lowerStatements(Part, S);
      return;
    }
    if (!If && !standsAlone(S, Parent))
      return;
    Nest Loops = startNest(Rank);
    bind(S, 0, /*MayHoist=*/true, Loops);
    Changes.surround({rangeOf(S).First, Log.statement(S).Last},
                     withoutMacros("{ " + Loops.Setup, Loops.Macros) +
                         loopHeads(S, Loops),
                     " }");
  }

  const Program &P;
  const TokenLog &Log;
  const ArrayNotation &Found;
  Edits Changes;
  /// The opening brackets and the names that have been dealt with.
  llvm::DenseSet<unsigned> Lowered;
  unsigned Names = 0;
};

} // namespace

Edits lowerArrayNotation(const Program &P, const ArrayNotation &Found) {
  return Lowerer(P, Found).run();
}

} // namespace offloadcc
