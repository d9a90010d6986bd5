// How each variable reaches an OpenACC kernel, and what moves with no clause.
#include "Planning.h"
#include "offloadcc/Analysis/Atomic.h"
#include "offloadcc/Analysis/Checks.h"
#include "offloadcc/Analysis/Dependence.h"
#include "offloadcc/Analysis/Liveness.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

using CK = ClauseKind;

/// The uses of one outer variable that no private copy stands in for.
struct OuterVariable {
  const Expr *Sample = nullptr;
  bool Written = false, AddressTaken = false;
};

bool holdsPointers(QualType Type) {
  const clang::Type *Element = Type->getBaseElementTypeUnsafe();
  const RecordDecl *Record = Element->getAsRecordDecl();
  return Element->isPointerType() ||
         (Record && llvm::any_of(Record->fields(), [](const FieldDecl *Field) {
            return holdsPointers(Field->getType());
          }));
}

class Planner {
public:
  Planner(const Program &P, const Construct &Region, Liberties Allowed)
      : P(P), Region(Region), Allowed(Allowed),
        InKernels(Region.Kind == DirectiveKind::Kernels),
        Whole(collectUses(P, Region.Body)) {
    for (const Construct *Holder = &Region; Holder && !Default;
         Holder = Holder->Parent) {
      Default = Holder->find(CK::DefaultNone);
      Default = Default ? Default : Holder->find(CK::DefaultPresent);
    }
  }

  RegionPlan run() {
    for (std::vector<const Stmt *> &Statements :
         splitKernels(P, Region, Allowed)) {
      Kernel &K = Plan.Kernels.emplace_back(
          startKernel(P, Region, std::move(Statements)));
      addSectionBounds(K);
      scheduleLoops(P, K, Allowed);
      for (const auto &[Variable, Outer] : outerVariables(K))
        capture(K, Variable, Outer);
      if (!P.Opts.LintOnly)
        assignLanes(P, K, Allowed);
      for (const Reduction &Reduced : K.Reductions)
        mapReduction(K, Reduced);
      mapThis(K);
      mapMembers(K);
      mapCalleesMembers(K);
    }
    return std::move(Plan);
  }

private:
  /// The kernel works out the bounds of the region's own private sections.
  void addSectionBounds(Kernel &K) const {
    for (const Clause &C : Region.Clauses)
      for (const DataRef &Ref : C.Refs)
        for (const Dimension &Dim : Ref.Dimensions) {
          if (!C.isPrivate())
            continue;
          Uses Bounds = collectUses(P, {Dim.Start.Value, Dim.Length.Value});
          llvm::append_range(K.Used.Variables, Bounds.Variables);
          llvm::append_range(K.Used.This, Bounds.This);
        }
  }

  llvm::MapVector<const VarDecl *, OuterVariable>
  outerVariables(const Kernel &K) const {
    llvm::MapVector<const VarDecl *, OuterVariable> Found;
    for (const Use &U : K.Used.Variables) {
      if (K.declares(U.Variable) || K.privateFor(P, U) || needsNoCapture(P, U))
        continue;
      OuterVariable &Outer = Found[U.Variable];
      Outer.Sample = Outer.Sample ? Outer.Sample : U.Where;
      Outer.Written |= U.mayWrite();
      Outer.AddressTaken |= U.takesAddress();
    }
    return Found;
  }

  bool isFirstPrivate(const VarDecl *Variable) const {
    return llvm::any_of(Region.all(CK::FirstPrivate), [&](const Clause &C) {
      return llvm::any_of(C.Refs, [&](const DataRef &Ref) {
        return variableOf(Ref.Base.Value) == Variable;
      });
    });
  }

  bool wantsPresent() const {
    return Default && Default->Kind == CK::DefaultPresent;
  }

  void capture(Kernel &K, const VarDecl *Variable, const OuterVariable &Outer) {
    QualType Type = objectType(Variable);
    const Clause *Listed = clauseCovering(P, Region, Variable);
    Capture Result{Variable, Outer.Sample, CaptureKind::Object,
                   Capture::InPlace};
    if (!Listed && !isFirstPrivate(Variable))
      checkDefault(K, Variable, Outer);

    if (isLocalConstant(P, Variable)) {
      Result.Form = Capture::Constant;
    } else if (isDataPointer(Type)) {
      capturePointer(Result, Listed, Outer);
    } else if (isFirstPrivate(Variable)) {
      Result = {Variable, Outer.Sample, CaptureKind::Value, Capture::Value};
    } else if (!Allowed.UseTypes && !Listed && !Type->isArrayType() &&
               !Outer.Written && !isClosure(Type)) {
      Result.Kind = CaptureKind::Read;
    } else if (Type->isScalarType()) {
      captureScalar(K, Result, Listed, Outer);
    } else if (isClosure(Type) && !Listed) {
      Result.Kind = CaptureKind::Closure;
      checkClosure(Type, Outer);
    } else if (Type->isIncompleteType() || Type->isIncompleteArrayType()) {
      Result.Kind = CaptureKind::Pointer;
    } else if (!Listed) {
      mapAggregate(Variable, Outer);
    }
    K.Captures.push_back(Result);
  }

  void checkDefault(const Kernel &K, const VarDecl *Variable,
                    const OuterVariable &Outer) const {
    if (!Default || Default->Kind != CK::DefaultNone || !Outer.Sample ||
        Whole.Declared.contains(Variable) || isLocalConstant(P, Variable) ||
        llvm::any_of(K.Loops, [&](const LoopPlan &Loop) {
          std::optional<CountedLoop> Counted = matchCountedLoop(Loop.Loop);
          return Counted && Counted->Index == Variable;
        }))
      return;
    std::string Name = Variable->getNameAsString();
    // nvc asks for no clause on a scalar.
    if (objectType(Variable)->isArithmeticType())
      P.Diags.warn(
          Warning::Dialect, Outer.Sample->getSourceRange(),
          fmt::format("'{}' is in no clause, under 'default(none)'", Name));
    else
      P.Diags.error(
          Outer.Sample->getSourceRange(),
          fmt::format("'{}' is in no clause, under 'default(none)'", Name));
    P.Diags.note(
        Default->Range,
        fmt::format("list '{}' in a data clause or in 'firstprivate'", Name));
  }

  static bool isClosure(QualType Type) {
    return Type->getAsCXXRecordDecl() && Type->getAsCXXRecordDecl()->isLambda();
  }

  void checkClosure(QualType Type, const OuterVariable &Outer) const {
    for (const LambdaCapture &Held : Type->getAsCXXRecordDecl()->captures())
      if (Held.capturesVariable() && Held.getCaptureKind() == LCK_ByRef &&
          isDataPointer(objectType(Held.getCapturedVar())) && Outer.Sample &&
          !P.Opts.Managed) {
        P.Diags.error(
            Outer.Sample->getSourceRange(),
            fmt::format("this lambda refers to the host's pointer '{}'",
                        Held.getCapturedVar()->getNameAsString()));
        P.Diags.note(Held.getLocation(), "capture it by value, as '[=]' does");
      }
  }

  void capturePointer(Capture &Result, const Clause *Listed,
                      const OuterVariable &Outer) {
    bool IsDeclared = Listed && Result.Variable->isFileVarDecl() &&
                      llvm::any_of(P.Declares, [&](const Construct *Declare) {
                        return llvm::any_of(Declare->Clauses, [&](auto &C) {
                          return &C == Listed;
                        });
                      });
    bool IsDevicePointer = Listed && Listed->Kind == CK::DevicePtr;
    // The device has a copy of the pointer itself, which routines see too.
    if (IsDeclared && Outer.Written && !IsDevicePointer)
      return;
    Result.Kind = IsDevicePointer ? CaptureKind::Value : CaptureKind::Pointer;
    Result.Form = Capture::Value;
    if (!Listed && Outer.Sample && !Whole.Declared.contains(Result.Variable))
      inferBounds(Outer.Sample);
  }

  bool inferBounds(const Expr *Pointer) {
    QualType Element = Pointer->getType()->getPointeeType();
    if (wantsPresent() || P.Opts.Managed || Element->isIncompleteType() ||
        !Allowed.UseTypes)
      return false;
    if (isMapped(Pointer))
      return true;
    // One object may hold pointers, as its members are looked after.
    bool IsOneObject = variableOf(Pointer) &&
                       llvm::all_of(Whole.of(variableOf(Pointer)),
                                    [](const Use &U) { return U.Member; });
    bool HasRows =
        isDataPointer(Element) && Element->getPointeeType()->isArithmeticType();
    if (holdsPointers(Element) && !IsOneObject && !HasRows)
      return false;
    std::optional<InferredSection> Section = inferSection(P, Region, Pointer);
    if (Section)
      addItem(Plan.Items, {.Variable = variableOf(Pointer),
                           .Expression = Pointer,
                           .Out = Section->Written,
                           .Section = Section});
    return Section.has_value();
  }

  bool isMapped(const Expr *Data) const {
    return llvm::any_of(Plan.Items, [&](const ImplicitItem &Item) {
      return Item.Expression && isSameExpression(Item.Expression, Data);
    });
  }

  /// Whether the user plainly wants the threads to share \p Variable.
  bool isAccumulated(const Kernel &K, const VarDecl *Variable) const {
    for (const Construct *Inner : K.Used.Constructs) {
      if (Inner->Kind != DirectiveKind::Atomic)
        continue;
      if (std::optional<AtomicOperation> Atomic = matchAtomic(*Inner);
          Atomic && variableOf(Atomic->Target) == Variable)
        return true;
    }
    auto Names = [&](const Reduction &R) { return R.Variable == Variable; };
    return llvm::any_of(K.Reductions, Names) ||
           (!K.ManyGangs && llvm::any_of(K.Loops, [&](const LoopPlan &Loop) {
             return llvm::any_of(Loop.Reductions, Names);
           }));
  }

  void captureScalar(Kernel &K, Capture &Result, const Clause *Listed,
                     const OuterVariable &Outer) {
    const VarDecl *Variable = Result.Variable;
    bool Shared = Listed || isAccumulated(K, Variable);
    if (InKernels && !Shared)
      Shared = isEverMapped(P, Variable) ||
               (Outer.Written &&
                isLiveAfter(P, Variable, K.Statements.back(), Region.Function));
    if (!Shared) {
      Result = {Variable, Outer.Sample, CaptureKind::Value, Capture::Value};
      return;
    }
    if (!Listed && !Outer.Written)
      Result.Kind = CaptureKind::Read;
    else if (!Listed)
      addItem(K.Items,
              {.Variable = Variable, .Expression = Outer.Sample, .Out = true});

    // A local variable is much faster, where nothing else can reach the copy.
    bool MayBeAliased =
        Outer.AddressTaken || objectType(Variable).isVolatileQualified() ||
        (Variable->hasGlobalStorage() && K.Used.hasOpaqueCall()) ||
        (Listed && Listed->Kind == CK::NoCreate) || hostTakesAddress(Variable);
    if (!MayBeAliased && !Outer.Written)
      Result.Form = Capture::Loaded;
    else if (!MayBeAliased && !K.ManyGangs && !K.Levels && K.Reductions.empty())
      Result.Form = Capture::WrittenBack;
  }

  bool hostTakesAddress(const VarDecl *Variable) const {
    return Whole.WritesMemory &&
           collectUses(P, Region.Function->getBody()).takesAddress(Variable);
  }

  void mapAggregate(const VarDecl *Variable, const OuterVariable &Outer) {
    QualType Type = objectType(Variable);
    if (Type->isArrayType() && Outer.Sample && !wantsPresent())
      checkPointerArray(P, Region, Outer.Sample,
                        P.Context.getBaseElementType(Type));
    // A pointer may lead into it.
    bool Written =
        Whole.mayWrite(Variable) ||
        (Whole.WritesMemory &&
         (Variable->hasGlobalStorage() || hostTakesAddress(Variable)) &&
         llvm::any_of(Whole.Variables, [](const Use &U) {
           return isDataPointer(objectType(U.Variable));
         }));
    addItem(Plan.Items, {.Variable = Variable,
                         .Expression = Outer.Sample,
                         .Out = Written && !Type.isConstant(P.Context),
                         .MustBePresent = wantsPresent()});
  }

  void mapReduction(Kernel &K, const Reduction &Reduced) {
    // The lowering sends the section or member that the clause lists.
    if (!clauseCovering(P, Region, Reduced.name()))
      P.Diags.inform(Region.Function->getNameAsString(), Region.Location,
                     fmt::format("Generating implicit copy({}) [if not already "
                                 "present]",
                                 Reduced.Ref
                                     ? Reduced.Ref->Text
                                     : Reduced.Variable->getNameAsString()));
    llvm::erase_if(K.Items, [&](const ImplicitItem &Item) {
      return Item.Variable && Item.Variable == Reduced.Variable;
    });
  }

  void mapThis(const Kernel &K) {
    if (K.Used.This.empty())
      return;
    const Expr *This = K.Used.This.front().Where;
    for (const Construct *Holder = &Region; Holder; Holder = Holder->Parent)
      for (const Clause &C : Holder->Clauses)
        for (const DataRef &Ref : C.Refs)
          if (C.mapsData() && isa<CXXThisExpr>(Ref.Base.Value))
            return;
    addItem(Plan.Items, {.Expression = This, .Out = mayWriteThis(Whole)});
  }

  void mapMembers(Kernel &K) {
    for (const Expr *Member : followedMembers(K.Used)) {
      const VarDecl *Root = variableOf(rootOf(Member));
      const Clause *Listed = clauseCovering(P, Region, Member);
      const Clause *RootListed =
          Root ? clauseCovering(P, Region, Root) : nullptr;
      auto IsDevicePointer = [](const Clause *C) {
        return C && C->Kind == CK::DevicePtr;
      };
      if (IsDevicePointer(Listed) || IsDevicePointer(RootListed) ||
          (Root && llvm::none_of(K.Captures, [&](const Capture &C) {
             return C.Variable == Root;
           })))
        continue;
      if (Listed || RootListed || (Root && Whole.Declared.contains(Root)) ||
          !inferBounds(Member))
        K.Items.push_back(
            {.Expression = Member, .In = false, .Followed = true});
    }
  }

  void mapCalleesMembers(Kernel &K) const {
    if (K.Used.Calls.empty() || !Allowed.UseTypes)
      return;
    std::vector<const Expr *> Roots;
    if (!K.Used.This.empty())
      Roots.push_back(K.Used.This.front().Where);
    for (const Capture &C : K.Captures)
      if (C.Sample &&
          (C.Kind == CaptureKind::Object || C.Kind == CaptureKind::Pointer))
        Roots.push_back(C.Sample);
    llvm::append_range(K.Items, membersFollowedByCallees(P, K.Used, Roots));
  }

  void addItem(std::vector<ImplicitItem> &Items, const ImplicitItem &Item) {
    if (llvm::any_of(Items, [&](const ImplicitItem &Known) {
          return Item.Variable
                     ? Known.Variable == Item.Variable
                     : Known.Expression &&
                           isSameExpression(Known.Expression, Item.Expression);
        }))
      return;
    Items.push_back(Item);
    if (!P.Opts.Info)
      return;
    std::string Name = Item.Variable ? Item.Variable->getNameAsString()
                                     : P.text(Item.Expression);
    if (Item.Section)
      Name += "[" + Item.Section->Text + "]";
    P.Diags.inform(Region.Function->getNameAsString(), Region.Location,
                   Item.MustBePresent
                       ? fmt::format("Generating default present({})", Name)
                       : fmt::format("Generating implicit {}({}) [if not "
                                     "already present]",
                                     Item.Out ? "copy" : "copyin", Name));
  }

  const Program &P;
  const Construct &Region;
  Liberties Allowed;
  bool InKernels;
  const Uses &Whole;
  const Clause *Default = nullptr;
  RegionPlan Plan;
};

} // namespace

RegionPlan planOpenACC(const Program &P, const Construct &Region,
                       Liberties Allowed) {
  return Planner(P, Region, Allowed).run();
}

} // namespace offloadcc
