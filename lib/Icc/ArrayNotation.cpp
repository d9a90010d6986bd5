// `a[0:n] = b[1:n] * k` becomes a loop around the same statement, and
// `__sec_reduce_add(a[:])` a loop in a statement expression. A template is
// rewritten as written, so types here may be dependent.
#include "ArrayScalars.h"
#include "offloadcc/Icc/Lowering.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

/// The two sides of `a[i]`, or nulls.
std::pair<const Expr *, const Expr *> subscriptOf(const Stmt *S) {
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S))
    return {Element->getLHS(), Element->getRHS()};
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
      Call && Call->getOperator() == OO_Subscript && Call->getNumArgs() == 2)
    return {Call->getArg(0), Call->getArg(1)};
  return {};
}

class NotationLowerer : public ConstDynamicRecursiveASTVisitor {
public:
  NotationLowerer(const Program &P, const ArrayNotation &Found)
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
    if (auto Known = Ranks.find(S); Known != Ranks.end())
      return Known->second;
    unsigned Rank = countRank(S);
    return Ranks[S] = Rank;
  }

  unsigned countRank(const Stmt *S) const {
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
    return rankOf(S) || llvm::any_of(partsOf(S), [&](const Stmt *Part) {
             return variesByElement(Part);
           });
  }

  TokenRange rangeOf(const Stmt *S) const {
    return Log.rangeOf(S->getSourceRange());
  }
  std::string text(TokenRange Range, SectionLoops &Loops) const {
    return renderExpression(Log, Changes, Range, Loops.Macros);
  }
  std::string fresh(StringRef Stem) {
    return fmt::format("offloadcc_section_{}{}", Stem.str(), Names++);
  }

  SectionLoops startNest(unsigned Rank) {
    SectionLoops Loops;
    Loops.Lengths.resize(Rank);
    while (Loops.Indices.size() < Rank) {
      Loops.Indices.push_back(fresh("i"));
      Loops.Setup += fmt::format("long {}; ", Loops.Indices.back());
    }
    return Loops;
  }

  std::string once(const std::string &Value, SectionLoops &Loops) {
    if (llvm::all_of(Value, llvm::isDigit))
      return Value;
    std::string Name = fresh("bound");
    Loops.Setup += fmt::format("const long {} = {}; ", Name, Value);
    return Name;
  }

  /// The length of `Array[:]`, or nothing behind a pointer.
  std::string declaredLength(const Expr *Array, SectionLoops &Loops) const {
    const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(variableOf(Array));
    QualType Type = Parameter ? Parameter->getOriginalType()
                              : Array->IgnoreParenImpCasts()->getType();
    if (Type->isPointerType() || Type->isIncompleteArrayType())
      return "";
    const ArrayType *Declared = Type->getAsArrayTypeUnsafe();
    if (const auto *Fixed = dyn_cast_or_null<ConstantArrayType>(Declared))
      return std::to_string(Fixed->getZExtSize());
    if (!Parameter || !Declared)
      return fmt::format("sizeof({0}) / sizeof(({0})[0])",
                         text(rangeOf(Array), Loops));
    const auto *Variable = dyn_cast<VariableArrayType>(Declared);
    const Expr *Size =
        Variable ? Variable->getSizeExpr()
                 : cast<DependentSizedArrayType>(Declared)->getSizeExpr();
    return Size ? text(rangeOf(Size), Loops) : "";
  }

  void bindSection(const Stmt *S, unsigned Dimension, SectionLoops &Loops) {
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
    else if (!Parts[0].empty() && !llvm::all_of(Length, llvm::isAlnum))
      Loops.Setup += fmt::format("(void)({}); ", Length);
    Changes.replace({Section.Open + 1, Close - 1}, Element);
  }

  /// Makes \p S mean one element. Its first section is dimension \p First.
  void bind(const Stmt *S, unsigned First, bool IsGuarded,
            SectionLoops &Loops) {
    if (callAt(S))
      return bindImplicitIndex(S, Loops);
    auto BindPart = [&](const Stmt *Part, unsigned Dimension, OperandUse Use,
                        bool Guarded) {
      if (variesByElement(Part))
        bind(Part, Dimension, Guarded, Loops);
      else
        Scalars.hoist(Part, Use, Guarded, Loops);
    };
    if (auto [Base, Index] = subscriptOf(S); Base) {
      unsigned Dimension = First + rankOf(Base);
      BindPart(Base, First, OperandUse::Object, IsGuarded);
      return sectionAt(S)
                 ? bindSection(S, Dimension, Loops)
                 : BindPart(Index, Dimension, OperandUse::Value, IsGuarded);
    }
    checkOperands(S);
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(S);
    bool Chooses = isa<IfStmt, AbstractConditionalOperator>(S) ||
                   (Binary && Binary->isLogicalOp());
    for (auto [Position, Part] : llvm::enumerate(partsOf(S))) {
      if (!isa<Expr>(S) && !variesByElement(Part))
        continue;
      bool NeedsObject =
          Binary     ? Binary->isAssignmentOp() && Position == 0
          : Operator ? Operator->getOperator() == OO_Call ||
                           (Operator->isAssignmentOp() && Position == 1)
                     : isa<CallExpr>(S) && cast<Expr>(Part)->isTypeDependent();
      BindPart(Part, First,
               NeedsObject ? OperandUse::Object : OperandUse::Value,
               IsGuarded || (Chooses && Position));
    }
  }

  void checkOperands(const Stmt *S) const {
    unsigned Rank = rankOf(S);
    if (!Rank)
      return;
    const auto *Comma = dyn_cast<BinaryOperator>(S);
    for (const Stmt *Part : partsOf(S))
      if (rankOf(Part) && rankOf(Part) != Rank)
        P.Diags.error(Part->getSourceRange(),
                      fmt::format("this section has rank {}, and the others "
                                  "have rank {}",
                                  rankOf(Part), Rank));
      else if (!rankOf(Part) && Comma && Comma->isCommaOp())
        P.Diags.error(Comma->getOperatorLoc(),
                      "',' cannot join a section and a scalar; write two "
                      "statements");
  }

  void notePerElementNames(const Stmt *S, SectionLoops &Loops) const {
    if (variesByElement(S) && !isa<DeclStmt>(S)) {
      if (!isa<Expr>(S))
        for (const Stmt *Part : partsOf(S))
          notePerElementNames(Part, Loops);
      return;
    }
    TokenRange Range = rangeOf(S);
    for (unsigned Index = Range.First; Index <= Range.Last; ++Index)
      if (Log[Index].Token.is(tok::identifier))
        Loops.PerElement.insert(Log[Index].Token.getIdentifierInfo());
  }

  /// What `__sec_reduce_max` or `__sec_reduce_min` gives for no elements.
  std::string extreme(const Stmt *Operand, bool Least) const {
    QualType Type = cast<Expr>(Operand)->getType();
    if (Type->isRealFloatingType())
      return Least ? "-__builtin_inf()" : "__builtin_inf()";
    if (!Type->isIntegerType() || P.Context.getIntWidth(Type) > 64)
      return "0";
    unsigned Bits = P.Context.getIntWidth(Type);
    bool IsUnsigned = Type->isUnsignedIntegerType();
    std::string Most =
        llvm::toString(llvm::APSInt::getMaxValue(Bits, IsUnsigned), 10);
    if (IsUnsigned)
      return Least ? "0" : Most + 'U';
    return Least ? '-' + Most + " - 1" : Most;
  }

  void bindImplicitIndex(const Stmt *Call, SectionLoops &Loops) {
    Lowered.insert(rangeOf(Call).First);
    const auto *Dimension = dyn_cast<IntegerLiteral>(
        cast<Expr>(partsOf(Call).back())->IgnoreParenImpCasts());
    if (!Dimension || Dimension->getValue().uge(Loops.Indices.size()))
      return P.Diags.error(Call->getSourceRange(),
                           "expected the number of a dimension, from 0");
    Changes.replace(rangeOf(Call),
                    Loops.Indices[Dimension->getValue().getZExtValue()]);
  }

  std::string loopHeads(const Stmt *S, const SectionLoops &Loops,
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
    SectionLoops Loops = startNest(rankOf(Operand));
    bind(Operand, 0, /*IsGuarded=*/false, Loops);
    std::string Code =
        reduction(*Kind, Operand, text(rangeOf(Operand), Loops), Loops);
    Changes.replace(rangeOf(S), withoutMacros(fmt::format("(__extension__({{ "
                                                          "{}{} }}))",
                                                          Loops.Setup, Code),
                                              Loops.Macros));
  }

  std::string reduction(SectionCall Kind, const Stmt *Operand,
                        const std::string &Value, const SectionLoops &Loops) {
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
      return fmt::format("{0} {1} = {7}, {1}_next; long {1}_at = -1; {2}{{ "
                         "{1}_next = {3}; if ({1}_at < 0 || {1}_next {4} {1}) "
                         "{1} = {1}_next, {1}_at = {5}; }} {1}{6};",
                         Type, Result, loopHeads(Operand, Loops), Value, Beats,
                         Loops.Indices.back(), Answer.str(),
                         extreme(Operand, Beats == '>'));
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
    SectionLoops Loops = startNest(Rank);
    notePerElementNames(S, Loops);
    bind(S, 0, /*IsGuarded=*/false, Loops);
    Changes.surround({rangeOf(S).First, Log.statement(S).Last},
                     withoutMacros("{ " + Loops.Setup, Loops.Macros) +
                         loopHeads(S, Loops),
                     " }");
  }

  const Program &P;
  const TokenLog &Log;
  const ArrayNotation &Found;
  Edits Changes;
  ScalarHoister Scalars{P, Changes};
  /// The opening brackets and the names that have been dealt with.
  llvm::DenseSet<unsigned> Lowered;
  mutable llvm::DenseMap<const Stmt *, unsigned> Ranks;
  unsigned Names = 0;
};

} // namespace

Edits lowerArrayNotation(const Program &P, const ArrayNotation &Found) {
  return NotationLowerer(P, Found).run();
}

} // namespace offloadcc
