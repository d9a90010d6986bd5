// Moves a region's statements to a kernel, and writes what launches it.
//
// In C++ the kernel is a static member of a local struct, which can name all
// that the region could. In C it is a function after the enclosing one.
#include "Items.h"
#include "Scope.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "offloadcc/Lower/Layout.h"

using namespace clang;

namespace offloadcc {
namespace {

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
    lowerGrid(S);
    lowerTiling(S);
    lowerSharedMemory(S);
    lowerLoops(S);
  }

  std::vector<std::string> outline(const std::string &Name) {
    S.redeclareLocalNames();
    rewriteBody();
    if (!K.Used.This.empty())
      captureThis();
    for (const Capture &C : K.Captures)
      capture(C);
    markRestrictedSlots(S);

    Code Inner(P, &Changes), InnerClose(P, &Changes), Combine(P, &Changes);
    std::vector<std::string> Items = declareReductions(S, Inner, Combine);
    declarePrivates(Inner, InnerClose);

    // A variable may have the name of a type that is declared again.
    Code Begin(P), End(P);
    if (S.declaresUsersNames()) {
      Begin.line("{{");
      End.line("}}");
    }
    End.line("}}");
    unsigned Destination =
        S.IsCxx ? K.Region->Token
                : P.Tokens.indexOf(K.Region->Function->getBody()->getEndLoc());
    define(Name, floatingPointPragmas(P, K) + S.typeDeclarations() +
                     Begin.str() + Open.str() + Inner.str() +
                     renderMoved(P.Tokens, Changes, K.Tokens, Destination) +
                     lineMark(P.Tokens, K.Region->Location) + InnerClose.str() +
                     Combine.str() + Close.str() + End.str());
    declareLaunch(S.IsCxx ? Name + "::offloadcc_run" : Name);
    return Items;
  }

private:
  void declarePrivates(Code &Before, Code &After) {
    if (K.Privates.empty() && !K.ReducedThroughout)
      return;
    // A private copy may hide a variable that is captured too.
    Before.line("{{");
    for (const Private &Data : K.Privates)
      declarePrivate(S, Data, Before, After);
    for (const Private &Data :
         ArrayRef(K.Reductions).take_front(K.ReducedThroughout))
      useReduction(S, Data, Before, After);
    After.line("}}");
  }

  /// \p Body follows the function's opening brace, and has the closing one.
  void define(const std::string &Name, const std::string &Body) {
    std::string Signature = fmt::format(
        "OFFLOADCC_KERNEL static void {}(const offloadcc_arg *offloadcc_args)",
        S.IsCxx ? "offloadcc_run" : Name);
    if (S.IsCxx) {
      Host.line("struct {} {{", Name);
      Host.line("{} {{", Signature);
      Host.verbatim(Body);
      Host.line("}};");
      return;
    }
    std::string Here = lineMark(P.Tokens, K.Region->Location);
    Code Definition(P);
    Definition.line("");
    Definition.line("{} {{", Signature);
    L.Out.Prototypes += Here + generatedLine(P.Opts, Signature + ';') + '\n';
    L.Out.Functions += Here + Definition.str() + Body + '\n';
  }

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
    if (!Copy &&
        (!Captured || llvm::is_contained({Capture::Constant, Capture::Constexpr,
                                          Capture::PerThread},
                                         Captured->Form)))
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
    S.HasUsersNames = true;
    if (std::string Declaration = declarationOfBound(P, Callee, Name);
        !Declaration.empty())
      S.Types.line("{}", Declaration);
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
    if (C.Form == Capture::PerThread)
      return capturePerThread(C);
    Private Data{C.Variable};
    std::string Name = S.nameOf(Data), Type = S.typeOf(Data);
    if (C.Form == Capture::Constant) {
      const char *Qualifier = C.Variable->isConstexpr() ? "constexpr " : "";
      std::string Value = derivedName(Name, "constant");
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
    if (C.Form == Capture::Constexpr) {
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

  std::string gangCounts() {
    ArrayRef<const Expr *> Given = K.Shape.Gangs;
    while (!Given.empty() && !Given.back())
      Given = Given.drop_back();
    std::vector<std::string> Counts;
    for (const Expr *Count : Given)
      Counts.push_back(Host.index(Count));
    return Counts.empty() ? "" : fmt::format("{{{}}}", fmt::join(Counts, ", "));
  }

  void declareLaunch(const std::string &Function) {
    List Arguments = S.declareArguments();
    std::vector<std::string> Trips;
    if (K.Work)
      for (const CountedLoop &Counted : K.Work->Nest)
        Trips.push_back(S.Trips.contains(Counted.For)
                            ? S.Trips[Counted.For]
                            : estimateTrips(Host, Counted));
    Host.line("const offloadcc_launch offloadcc_launch_ = {};",
              record({{"kernel", Function},
                      {"captures", Arguments.Name},
                      {"capture_count", Arguments.Count},
                      {"levels", levelsText(K.Levels & ~(Gang2 | Gang3))},
                      {"gangs", gangCounts()},
                      {"workers", Host.index(K.Shape.Workers)},
                      {"lanes", Host.index(K.Shape.Lanes)},
                      {"iterations", llvm::join(Trips, " * ")},
                      {"cost", K.Work ? std::to_string(K.Work->Cost) : ""},
                      {"pipeline", S.Pipeline}}));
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
  return Outliner(L, K, Host).outline(Name);
}

void lowerOrphanedLoop(const Lowering &L) {
  Code Unused(L.P);
  Outliner(L, L.Region.Kernels.front(), Unused).rewriteBody();
}

} // namespace offloadcc
