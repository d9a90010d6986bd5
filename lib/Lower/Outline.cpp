// Moves a region's statements to a kernel, and writes what launches it.
//
// In C++ the kernel is a static member of a local struct, which can name all
// that the region could. In C it is a function after the enclosing one.
#include "Items.h"
#include "Scope.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "offloadcc/Plan/Tiling.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtOpenMP.h"
#include <cmath>

using namespace clang;

namespace offloadcc {
namespace {

/// Nothing unless the bounds are constants.
std::optional<double> constantTrips(const Program &P, const Stmt *Loop) {
  std::optional<CountedLoop> Counted = matchCountedLoop(Loop);
  Expr::EvalResult First, Bound;
  auto Evaluate = [&](const Expr *E, Expr::EvalResult &Result) {
    return !E->isValueDependent() && E->EvaluateAsInt(Result, P.Context);
  };
  if (!Counted || !Evaluate(Counted->First, First) ||
      !Evaluate(Counted->Bound, Bound))
    return std::nullopt;
  return std::abs(Bound.Val.getInt().signedRoundToDouble() -
                  First.Val.getInt().signedRoundToDouble());
}

/// Roughly how many operations \p S takes. Waking threads for too little wastes
/// a microsecond, but one thread on too much wastes the machine. So what cannot
/// be counted is taken to be worth a thread.
double costOf(const Program &P, const Stmt *S, int CallDepth = 0) {
  constexpr double GuessedTrips = 100, MathCall = 40, Uncounted = 1 << 14,
                   Plenty = 1 << 20;
  constexpr int MaxCallDepth = 3;
  if (!S)
    return 0;
  if (const auto *Marked = dyn_cast<OMPExecutableDirective>(S))
    return Marked->hasAssociatedStmt()
               ? costOf(P, Marked->getRawStmt(), CallDepth)
               : 0;
  auto CostOfCalling = [&](const FunctionDecl *Callee) {
    if (!Callee || Callee->isTrivial())
      return Callee ? 0 : Uncounted;
    if (Callee->getBuiltinID() &&
        llvm::all_of(Callee->parameters(), [](const ParmVarDecl *Each) {
          return Each->getType()->isArithmeticType();
        }))
      return MathCall;
    return Callee->hasBody() && CallDepth < MaxCallDepth
               ? costOf(P, Callee->getBody(), CallDepth + 1)
               : Uncounted;
  };
  double Cost = isa<BinaryOperator>(S);
  if (const auto *Call = dyn_cast<CallExpr>(S))
    Cost = CostOfCalling(Call->getDirectCallee());
  else if (const auto *Made = dyn_cast<CXXConstructExpr>(S))
    Cost = CostOfCalling(Made->getConstructor());
  else if (isa<GotoStmt, CXXNewExpr>(S))
    Cost = Uncounted;
  for (const Stmt *Child : S->children())
    Cost += costOf(P, Child, CallDepth);
  if (isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(S)) {
    std::optional<double> Trips = constantTrips(P, S);
    Cost = Trips ? Cost * *Trips : std::max(Cost * GuessedTrips, Uncounted);
  }
  return std::min(Cost, Plenty);
}

class Outliner {
public:
  Outliner(const Lowering &L, const Kernel &K, Code &Host)
      : L(L), P(L.P), K(K), Host(Host), Changes(L.Out.Changes), S(L, K, Host),
        Open(P, &Changes), Close(P, &Changes) {
    for (const Capture &C : K.Captures)
      Captures[C.Variable] = &C;
  }

  /// Rewrites the names in the kernel's text, and then its loops.
  void rewriteBody() {
    for (const Use &U : K.Used.This)
      if (K.Region->isCompute())
        rewriteThis(U);
    for (const Use &U : K.Used.Variables)
      if (U.Where)
        rewriteVariable(U);
    for (const Use &U : K.Used.Members)
      if (const Private *Data = K.privateFor(P, U))
        Changes.replace(rangeOf(U), S.nameOf(*Data));
    if (K.Region->isCompute())
      keepContext(S);
    for (const auto &[Call, Callee] : K.Used.Calls)
      if (const Directive *Routine = Callee ? P.routineOf(Callee) : nullptr)
        rebind(Call, *Routine);
    lowerTiling(S);
    lowerLoops(S);
  }

  std::vector<std::string> outline(const std::string &Name) {
    S.redeclareLocalNames();
    rewriteBody();
    if (!K.Used.This.empty())
      captureThis();
    for (const Capture &C : K.Captures)
      capture(C);

    // A private copy may hide a variable that is captured too.
    Code Inner(P, &Changes), InnerClose(P, &Changes), Combine(P, &Changes);
    std::vector<std::string> Items = declareReductions(S, Inner, Combine);
    Inner.line("{{");
    for (const Private &Data : K.Privates)
      declarePrivate(S, Data, Inner, InnerClose);
    for (const Private &Data :
         ArrayRef(K.Reductions).take_front(K.ReducedThroughout))
      useReduction(S, Data, Inner, InnerClose);
    InnerClose.line("}}");

    std::string Here = lineMark(P.Tokens, K.Region->Location);
    unsigned Destination =
        S.IsCxx ? K.Region->Token
                : P.Tokens.indexOf(K.Region->Function->getBody()->getEndLoc());
    std::string Body = "{" + floatingPointPragmas(P, K) + S.typeDeclarations() +
                       " {" + Open.str() + Inner.str() +
                       renderMoved(P.Tokens, Changes, K.Tokens, Destination) +
                       Here + InnerClose.str() + Combine.str() + Close.str() +
                       (P.Opts.Readable ? "\n}}" : " }}");
    std::string Signature = fmt::format(
        "OFFLOADCC_KERNEL static void {}(const offloadcc_arg *offloadcc_args)",
        S.IsCxx ? "offloadcc_run" : Name);
    if (S.IsCxx) {
      Host.line("struct {} {{ {} ", Name, Signature);
      Host.verbatim(Body + " };");
    } else {
      Code Definition(P);
      Definition.line("{} ", Signature);
      L.Out.Prototypes += Here + Signature + ";\n";
      L.Out.Functions += Here + Definition.str() + Body + '\n';
    }
    declareLaunch(S.IsCxx ? Name + "::offloadcc_run" : Name);
    return Items;
  }

private:
  TokenRange rangeOf(const Use &U) const {
    return P.Tokens.rangeOf(U.Where->getSourceRange());
  }

  void rewriteThis(const Use &U) {
    if (!cast<CXXThisExpr>(U.Where)->isImplicit())
      return Changes.replace(rangeOf(U), "offloadcc_this");
    SourceLocation Name = U.Member ? U.Member->getBeginLoc() : SourceLocation();
    unsigned Index =
        P.Tokens.indexOf(Name.isValid() ? Name : U.Where->getExprLoc());
    Changes.replace({Index, Index},
                    "offloadcc_this->" + P.Tokens.spelling(Index));
  }

  void rewriteVariable(const Use &U) {
    const Private *Copy = K.privateFor(P, U);
    const Capture *Captured = Captures.lookup(U.Variable);
    if (!Copy && (!Captured || Captured->Form == Capture::Constant ||
                  isPerThread(*Captured) || staysConstant(*Captured)))
      return;
    Private Data{U.Variable};
    std::string Name = S.nameOf(Data);
    bool IsArray = Data.type()->isArrayType();
    // C has no references, so what stays in place is behind a pointer.
    if (!S.IsCxx && IsArray && U.AsWholeArray && S.isOuter(Data) &&
        (Copy || Captured->Form == Capture::InPlace))
      Changes.replace(rangeOf(U),
                      fmt::format("(*({} *){})", S.typeOf(Data), Name));
    else if (!S.IsCxx && !IsArray && !Copy &&
             Captured->Form == Capture::InPlace)
      Changes.replace(rangeOf(U), "(*" + Name + ")");
    else if (Name != U.Variable->getName())
      Changes.replace(rangeOf(U), Name);
  }

  void rebind(const Expr *Call, const Directive &Routine) {
    const Clause *Bind = Routine.find(ClauseKind::Bind);
    if (!Bind || !isa<CallExpr>(Call) || !K.Region->isCompute())
      return;
    const Expr *Callee = isa<CXXOperatorCallExpr>(Call)
                             ? cast<CallExpr>(Call)->getArg(0)
                             : cast<CallExpr>(Call)->getCallee();
    const std::string &Name = Bind->Words.front();
    if (!isValidAsciiIdentifier(Name))
      return P.Diags.error(Bind->Range, "'bind' needs the name of a function");
    if (!S.IsCxx && !P.Context.getTranslationUnitDecl()
                         ->lookup(&P.Context.Idents.get(Name))
                         .isSingleResult())
      S.Types.line("extern __typeof__({}) {};", P.text(Callee), Name);
    Changes.replace(P.Tokens.rangeOf(Callee->getSourceRange()), Name);
  }

  void captureThis() {
    Host.line("typedef __typeof__(this) offloadcc_this_type;");
    if (K.Region->isLEO()) {
      L.Out.NeedsThis = true;
      Open.line("offloadcc_this_type offloadcc_this = *(offloadcc_this_type "
                "*){}.address;",
                S.argument("this", "BY_LOCAL", "this", "&offloadcc_this",
                           "sizeof(this)"));
      return;
    }
    Open.line(
        "offloadcc_this_type offloadcc_this = (offloadcc_this_type){}.address;",
        S.argument("this", "BY_OBJECT", "this", "this", "sizeof(*this)"));
  }

  /// Whether it is a `constexpr` of C's, which a `case` or a length may need.
  bool staysConstant(const Capture &C) const {
    return !S.IsCxx && C.Variable->isConstexpr() &&
           C.Variable->getType()->isIntegerType() &&
           (C.Form != Capture::InPlace || !K.Used.takesAddress(C.Variable));
  }

  /// The only globals that LEO captures are thread-private.
  bool isPerThread(const Capture &C) const {
    return K.Region->isLEO() && C.Variable->isFileVarDecl();
  }

  /// The region's first thread stands in for the one that offloads.
  void capturePerThread(const Capture &C) {
    std::string Name = hostName(Host, C.Variable, C.Sample);
    std::string Slot =
        S.argument(C.Variable->getNameAsString(), spelling(C.Kind), Name,
                   "&" + Name, "sizeof(" + Name + ")");
    Open.line("__builtin_memmove((void *)&{0}, {1}.address, sizeof({0}));",
              Name, Slot);
    Close.line("__builtin_memmove({1}.address, (void *)&{0}, sizeof({0}));",
               Name, Slot);
  }

  void capture(const Capture &C) {
    if (isPerThread(C))
      return capturePerThread(C);
    Private Data{C.Variable};
    std::string Name = S.nameOf(Data), Type = S.typeOf(Data);
    if (C.Form == Capture::Constant) {
      const char *Qualifier = C.Variable->isConstexpr() ? "constexpr " : "";
      std::string Value = Open.fresh("constant");
      Open.line("{}{} {} = {};", Qualifier, Type, Value, Name);
      Open.line("{}{} {} = {};", Qualifier, Type, Name, Value);
      return;
    }
    std::string Object = hostName(Host, C.Variable, C.Sample);
    bool ByPointer = C.Kind == CaptureKind::Pointer;
    std::string Slot =
        S.argument(Name, spelling(C.Kind), C.Variable->getNameAsString(),
                   ByPointer && (Data.type()->isPointerType() || Data.isArray())
                       ? Object
                       : "&" + Object,
                   ByPointer ? "0" : fmt::format("sizeof({})", Object));
    std::string Address = Slot + ".address", Copy = Name + S.alignmentOf(Data);
    if (staysConstant(C)) {
      Open.line("constexpr {} {} = {};", Type, Copy,
                integerLiteral(C.Variable->evaluateValue()->getInt()));
    } else if (C.Form == Capture::Value) {
      Open.line("{0} {1} = OFFLOADCC_VALUE({0}, {2});", Type, Copy, Slot);
    } else if (C.Form != Capture::InPlace && Data.isArray()) {
      Open.line("{} {};", Type, Copy);
      Open.line("__builtin_memcpy((void *){0}, {1}, sizeof {0});", Name,
                Address);
    } else if (C.Form != Capture::InPlace) {
      Open.line("{0} {1} = *({0} *){2};", Type, Copy, Address);
    } else if (Data.isArray()) {
      S.declareView(Open, Data, Address);
    } else {
      Open.line("{0} {1}{2} = {3}({0} *){4};", Type, S.IsCxx ? '&' : '*', Name,
                S.IsCxx ? "*" : "", Address);
    }
    if (C.Form == Capture::WrittenBack)
      Close.line("__builtin_memcpy({1}, (void *)&{0}, sizeof {0});", Name,
                 Address);
  }

  /// Whether the host can evaluate \p E, harmlessly, before the launch.
  bool hostKnows(const Expr *E) const {
    if (!E)
      return true;
    const Uses &Used = collectUses(P, E);
    return Used.Calls.empty() && !E->HasSideEffects(P.Context) &&
           (!Used.ReadsMemory ||
            llvm::all_of(Used.Variables,
                         [](const Use &U) {
                           return objectType(U.Variable)->isArithmeticType();
                         })) &&
           llvm::none_of(Used.Variables,
                         [&](const Use &U) { return K.declares(U.Variable); });
  }

  /// What the user asked for at one level, on the region or on a loop.
  std::string requested(ClauseKind OnRegion, ClauseKind OnLoop) {
    if (const Expr *Size = K.Region->argument(OnRegion))
      return Host.index(Size);
    for (const LoopPlan &Loop : K.Loops)
      if (const Expr *Size =
              Loop.Written ? Loop.Written->argument(OnLoop) : nullptr;
          Size && hostKnows(Size))
        return Host.index(Size);
    return "0";
  }

  /// The loop that is all of a LEO region, if it cannot tell how many threads
  /// run it and the device has the host's values for its bounds.
  std::optional<CountedLoop> anonymousOpenMPLoop() const {
    const Stmt *Only = onlyStatement(P, K.Statements.front());
    if (L.Device ||
        !isa<OMPParallelForDirective, OMPParallelForSimdDirective>(Only) ||
        K.Used.hasOpaqueCall() ||
        llvm::any_of(K.Used.Variables, [](const Use &U) {
          return U.Variable->getTLSKind() ||
                 U.Variable->hasAttr<OMPThreadPrivateDeclAttr>();
        }))
      return std::nullopt;
    std::optional<CountedLoop> Loop =
        matchCountedLoop(cast<OMPExecutableDirective>(Only)->getRawStmt());
    if (!Loop)
      return std::nullopt;
    for (const Clause &Each : K.Region->Clauses)
      for (const DataRef &Ref : Each.Refs)
        if (const VarDecl *Listed = variableOf(Ref.Base.Value);
            Listed && (!Each.copiesIn() || Each.With.Into) &&
            (mentionsVariable(Loop->For->getInit(), Listed) ||
             mentionsVariable(Loop->For->getCond(), Listed)))
          return std::nullopt;
    return Loop;
  }

  /// The loops whose iterations are shared, if they are the whole kernel.
  std::vector<CountedLoop> sharedNest() const {
    if (K.Statements.size() != 1 || !L.Allowed.UseTypes)
      return {};
    if (K.Region->isLEO()) {
      if (std::optional<CountedLoop> Loop = anonymousOpenMPLoop())
        return {*Loop};
    } else if (!K.Loops.empty() && K.Loops.front().Levels & Gang &&
               K.Loops.front().Loop == onlyStatement(P, K.Statements.front())) {
      return {K.Loops.front().Nest.begin(), K.Loops.front().Nest.end()};
    }
    return {};
  }

  /// `iterations, cost`, so that a device can run a short loop on few threads.
  std::string workEstimate() {
    std::vector<CountedLoop> Nest = sharedNest();
    if (Nest.empty() || !llvm::all_of(Nest, [&](const CountedLoop &Counted) {
          return objectType(Counted.Index)->isIntegerType() &&
                 hostKnows(Counted.First) && hostKnows(Counted.Bound) &&
                 hostKnows(Counted.Step);
        }))
      return "0, 0";
    SmallVector<std::string> Trips;
    Trips.reserve(Nest.size());
    for (const CountedLoop &Counted : Nest)
      Trips.push_back(
          estimateTrips(Host, Counted, fmt::format("loop_{}", Trips.size())));
    return fmt::format("{}, {}", fmt::join(Trips, " * "),
                       1 + std::lround(costOf(P, Nest.back().For->getBody())));
  }

  void declareLaunch(const std::string &Function) {
    std::vector<std::string> Gangs = {"0", "0", "0"};
    if (K.ManyGangs)
      Gangs[0] = requested(ClauseKind::NumGangs, ClauseKind::Gang);
    if (const Clause *Sizes = K.Region->find(ClauseKind::NumGangs);
        Sizes && K.Region->Kind == DirectiveKind::Parallel)
      for (auto [Dimension, Size] : llvm::enumerate(Sizes->Arguments))
        Gangs[Dimension] = Host.index(Size.Value);
    std::string Captures = S.declareArguments(), Work = workEstimate();
    Host.line("const offloadcc_launch offloadcc_launch_ = {{{}, {}, {}, "
              "{{{}}}, {}, {}, {}, {}}};",
              Function, Captures, levelsText(K.Levels & ~(Gang2 | Gang3)),
              fmt::join(Gangs, ", "),
              requested(ClauseKind::NumWorkers, ClauseKind::Worker),
              requested(ClauseKind::VectorLength, ClauseKind::Vector), Work,
              S.Pipeline.empty() ? "0" : S.Pipeline);
  }

  const Lowering &L;
  const Program &P;
  const Kernel &K;
  Code &Host;
  Edits &Changes;
  Scope S;
  Code Open, Close;
  llvm::DenseMap<const VarDecl *, const Capture *> Captures;
};

} // namespace

std::vector<std::string> outline(const Lowering &L, const Kernel &K,
                                 const std::string &Name, Code &Host) {
  if (!L.NeedsKernels)
    return {};
  return Outliner(L, K, Host).outline(Name);
}

void lowerOrphanedLoop(const Lowering &L) {
  Kernel K = planOrphanedLoop(L.P, L.D, L.Allowed);
  Code Unused(L.P);
  Outliner(L, K, Unused).rewriteBody();
}

} // namespace offloadcc
