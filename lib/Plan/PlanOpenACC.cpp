// How each variable reaches an OpenACC kernel, and what moves with no clause.
#include "Obstacles.h"
#include "Planning.h"
#include "ReachedCode.h"
#include "offloadcc/Analysis/Symbolic/Dependence.h"
#include "offloadcc/Analysis/Symbolic/ScalarAliases.h"
#include "offloadcc/Analysis/Syntax/Atomic.h"
#include "offloadcc/Analysis/Syntax/Liveness.h"
#include "offloadcc/Analysis/Syntax/PointerValues.h"
#include "offloadcc/Plan/InlinedGlobals.h"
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
  return hasSubobject(Type, [](const Subobject &Part) {
    return Part.Type->isPointerType() || Part.Type->isReferenceType();
  });
}

bool isClosure(QualType Type) {
  return Type->getAsCXXRecordDecl() && Type->getAsCXXRecordDecl()->isLambda();
}

class Planner {
public:
  Planner(const Program &P, const Construct &Region, PlanOptions Allowed)
      : P(P), Region(Region), Allowed(Allowed),
        InKernels(Region.Kind == DirectiveKind::Kernels),
        Whole(collectUses(P, Region.Body)), Aliases(P, Region),
        Values(P, Region.Body) {
    for (const Construct *Holder = &Region; Holder && !Default;
         Holder = Holder->Parent) {
      Default = Holder->find(CK::DefaultNone);
      Default = Default ? Default : Holder->find(CK::DefaultPresent);
    }
  }

  RegionPlan run() {
    std::vector<ReachedCode> Reached;
    for (std::vector<const Stmt *> &Statements :
         splitKernels(P, Region, Allowed)) {
      Kernel &K = Plan.Kernels.emplace_back(
          startKernel(P, Region, std::move(Statements)));
      scheduleLoops(P, K, Allowed);
      Code = &Reached.emplace_back(P, K, followedMembers(K.Used));
      for (const auto &[Variable, Outer] : outerVariables(K))
        capture(K, Variable, Outer);
      if (!P.Opts.LintOnly || P.Opts.Info)
        assignLanes(P, K, Allowed);
      for (Reduction &Reduced : K.Reductions) {
        mapReduction(K, Reduced);
        Reduced.IsOnlyAddedTo = isOnlyAddedTo(P, K, Reduced);
      }
      mapThis(K);
      mapMembers(K);
      mapHiddenPointers(K);
    }
    for (const VarDecl *Global : inlinedGlobals(P, Region))
      addItem(Plan.Items, {.Variable = Global});
    findHostScalars();
    findHostIndices(P, Region, Plan);
    for (ImplicitItem &Item : Plan.Items)
      if (Item.Section) {
        Item.SharedBounds = sharedReadsOf(Plan, *Item.Section);
        // An array is right whole, whatever the device's bounds are.
        if (!Item.SharedBounds.empty() &&
            Item.Expression->getType()->isArrayType()) {
          Item.SharedBounds.clear();
          Item.Section.reset();
        }
      }
    if (!P.Opts.LintOnly)
      for (auto [K, Called] : llvm::zip(Plan.Kernels, Reached))
        findReaches(P, Plan, K, Called, Allowed);
    return std::move(Plan);
  }

private:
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

  void findHostScalars() {
    if (!InKernels)
      return;
    for (const Use &U : Whole.Variables) {
      if (!U.Where || U.How == Effect::Unevaluated ||
          Whole.Declared.contains(U.Variable) || needsNoCapture(P, U) ||
          !objectType(U.Variable)->isScalarType() ||
          objectType(U.Variable)->isPointerType() ||
          !Aliases.isExposed(U.Variable) ||
          llvm::is_contained(
              llvm::map_range(Plan.HostScalars,
                              std::mem_fn(&ImplicitItem::Variable)),
              U.Variable))
        continue;
      unsigned Place = P.Tokens.indexOf(U.Where->getExprLoc());
      if (llvm::none_of(
              Plan.Kernels,
              [&](const Kernel &K) { return K.Tokens.contains(Place); }) &&
          P.Tokens.statement(Region.Body).contains(Place))
        Plan.HostScalars.push_back({.Variable = U.Variable,
                                    .Expression = U.Where,
                                    .Out = Whole.mayWrite(U.Variable)});
    }
  }

  bool isFirstPrivate(const VarDecl *Variable) const {
    return variablesIn(Region, CK::FirstPrivate).contains(Variable);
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
      requireClause(K, Variable, Outer);

    if (isLocalConstant(P, Variable)) {
      Result.Form = Capture::Constant;
    } else if (isDataPointer(Type)) {
      capturePointer(K, Result, Listed, Outer);
    } else if (isFirstPrivate(Variable)) {
      passValue(Result);
    } else if (!Listed && !Outer.Written && !Type->isArrayType() &&
               (!Allowed.UseTypes || (isClosure(Type) && P.Opts.Optimise)) &&
               !Type->isFunctionPointerType() &&
               (Type->isScalarType() || !mayHoldAddress(Type))) {
      Result.Kind = CaptureKind::Read;
    } else if (Type->isScalarType()) {
      captureScalar(K, Result, Listed, Outer);
    } else if (Type->isFunctionType()) {
      P.Diags.error(Outer.Sample ? Outer.Sample->getSourceRange()
                                 : Region.Location,
                    fmt::format("a region cannot use '{}', a reference to a "
                                "function",
                                Variable->getNameAsString()));
      P.Diags.note(Variable->getLocation(),
                   "pass a lambda, or a pointer to the function");
    } else if (Type->isIncompleteType() || Type->isIncompleteArrayType()) {
      Result.Kind = CaptureKind::Pointer;
    } else if (!Listed) {
      mapAggregate(Variable, Outer);
    }
    K.Captures.push_back(Result);
  }

  void requireClause(const Kernel &K, const VarDecl *Variable,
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

  static void passValue(Capture &Result) {
    Result.Kind = objectType(Result.Variable)->isFunctionPointerType()
                      ? CaptureKind::Function
                      : CaptureKind::Value;
    Result.Form = Capture::Value;
  }

  /// Whether `kernels` must give the host what \p K stores in \p Variable. The
  /// threads of a parallel loop each have their own copy of a dead variable.
  bool returnsValue(const Kernel &K, const VarDecl *Variable) const {
    return (!P.Opts.Optimise && !K.ManyGangs && !K.Levels) ||
           isLiveAfter(P, Variable, K.Statements.back(), Region.Function);
  }

  /// The same for a pointer, which \p K assigns, in any region.
  bool returnsPointer(const Kernel &K, const Capture &Pointer) const {
    if (isFirstPrivate(Pointer.Variable))
      return false;
    if (InKernels && returnsValue(K, Pointer.Variable))
      return true;
    // Otherwise a clause means the pointer's target, and each gang may move its
    // own copy of the pointer through that.
    return llvm::any_of(listingsCovering(P, Region, Pointer.Variable),
                        [&](const Listing &Item) {
                          if (listsPointerValue(P, Item))
                            return Item.In != &Region ||
                                   !Item.By->allocates() ||
                                   Item.By->copiesOut();
                          return Item.Ref->Dimensions.empty() &&
                                 Item.By->copiesOut() && !K.ManyGangs &&
                                 !K.Levels;
                        });
  }

  void capturePointer(const Kernel &K, Capture &Result, const Clause *Listed,
                      const OuterVariable &Outer) {
    std::vector<Listing> Items = listingsCovering(P, Region, Result.Variable);
    bool IsDeclared = Listed && Result.Variable->isFileVarDecl() &&
                      Items.front().In->Kind == DirectiveKind::Declare;
    bool IsDevicePointer = Listed && Listed->Kind == CK::DevicePtr;
    // The device has a copy of the pointer itself, which routines see too.
    if (IsDeclared && Outer.Written && !IsDevicePointer)
      return;
    if (Outer.Written && Outer.Sample && returnsPointer(K, Result)) {
      Result.Kind = CaptureKind::PointerVariable;
      return;
    }
    Result.Kind = IsDevicePointer ? CaptureKind::Value : CaptureKind::Pointer;
    Result.Form = Capture::Value;
    if (!hasExtent(Result.Variable) && Outer.Sample &&
        !Whole.Declared.contains(Result.Variable)) {
      if (!hasListedMember(Outer.Sample))
        inferBounds(Outer.Sample);
      completeStruct(Outer.Sample);
    }
  }

  /// Whether a clause says how much lies behind \p Pointer.
  bool hasExtent(DataName Pointer) const {
    return !llvm::all_of(
        listingsCovering(P, Region, Pointer),
        [&](const Listing &Item) { return lacksLength(P, Item); });
  }

  bool followsDevicePointer(const Uses &Used) const {
    return llvm::any_of(llvm::concat<const Use>(Used.Variables, Used.Members),
                        [&](const Use &U) {
                          const Clause *Listed =
                              U.Where ? clauseCovering(P, Region, U.Where)
                                      : nullptr;
                          return Listed && Listed->Kind == CK::DevicePtr;
                        });
  }

  /// Nothing if the host cannot work it out.
  std::optional<InferredSection> findSection(const Expr *Data) const {
    if (P.Opts.Managed || !Allowed.UseTypes || !P.Opts.Optimise)
      return std::nullopt;
    std::optional<InferredSection> Section =
        inferSectionOrExplain(P, Region, Data);
    if (!Section || (Section->MayOvershoot && !Section->RowLength.empty()) ||
        llvm::any_of(operandsOf(*Section), [&](const Expr *Operand) {
          return followsDevicePointer(collectUses(P, Operand));
        }))
      return std::nullopt;
    return Section;
  }

  bool inferBounds(const Expr *Pointer) {
    QualType Element = Pointer->getType()->getPointeeType();
    if (wantsPresent() || Element->isIncompleteType())
      return false;
    if (isMapped(Pointer))
      return true;
    // One object may hold pointers, as its members are looked after.
    bool HasRows =
        isDataPointer(Element) && Element->getPointeeType()->isArithmeticType();
    if (holdsPointers(Element) && !isOneObject(Whole, Pointer) && !HasRows)
      return false;
    std::optional<InferredSection> Section = findSection(Pointer);
    if (Section)
      addItem(Plan.Items, {.Variable = variableOf(Pointer),
                           .Expression = Pointer,
                           .Out = Section->Written,
                           .Section = Section});
    return Section.has_value();
  }

  /// Such a clause shows that the host may follow the pointer.
  bool hasListedMember(const Expr *Pointer) const {
    return isOneObject(Whole, Pointer) &&
           llvm::any_of(listingsInForce(P, Region), [&](const Listing &Item) {
             return isa<MemberExpr>(Item.base()) && rootOf(Item.base()) &&
                    isSameExpression(rootOf(Item.base()), Pointer);
           });
  }

  /// Clauses may list some members of the struct that \p Pointer points at. The
  /// others, its pointers above all, need a place on the device too. An
  /// inferred section does not see to that, as it may turn out to be unknown.
  void completeStruct(const Expr *Pointer) {
    QualType Object = Pointer->getType()->getPointeeType();
    if (!Object->isRecordType() || Object->isIncompleteType() ||
        P.Opts.Managed || !Completed.insert(variableOf(Pointer)))
      return;
    bool HasListedMember = hasListedMember(Pointer);
    if (HasListedMember || holdsPointers(Object))
      Plan.Items.push_back(
          {.Variable = variableOf(Pointer),
           .Expression = Pointer,
           .Out = !P.Opts.Optimise ||
                  llvm::any_of(Whole.of(variableOf(Pointer)),
                               std::mem_fn(&Use::mayWriteTarget)),
           .OnlyIfPartlyPresent = !HasListedMember});
  }

  bool isMapped(const Expr *Data) const {
    return llvm::any_of(Plan.Items, [&](const ImplicitItem &Item) {
      return Item.Expression && isSameExpression(Item.Expression, Data);
    });
  }

  static bool isAtomicTarget(const Kernel &K, const VarDecl *Variable) {
    return llvm::any_of(K.Used.Constructs, [&](const Construct *Inner) {
      if (Inner->Kind != DirectiveKind::Atomic)
        return false;
      std::optional<AtomicOperation> Atomic = matchAtomic(*Inner);
      return Atomic && variableOf(Atomic->Target) == Variable;
    });
  }

  /// Whether the user plainly wants the threads to share \p Variable.
  bool isAccumulated(const Kernel &K, const VarDecl *Variable) const {
    if (isAtomicTarget(K, Variable))
      return true;
    auto Names = [&](const Reduction &R) { return R.Variable == Variable; };
    return llvm::any_of(K.Reductions, Names) ||
           (!K.ManyGangs && llvm::any_of(K.Loops, [&](const LoopPlan &Loop) {
             return llvm::any_of(Loop.Reductions, Names);
           }));
  }

  void captureScalar(Kernel &K, Capture &Result, const Clause *Listed,
                     const OuterVariable &Outer) {
    const VarDecl *Variable = Result.Variable;
    QualType Type = objectType(Variable);
    bool Shared = Listed || isAccumulated(K, Variable);
    if (InKernels && !Shared)
      Shared = P.Mapped.contains(Variable) ||
               (Outer.Written
                    ? returnsValue(K, Variable)
                    : !Type->isFunctionPointerType() &&
                          (!P.Opts.Optimise || Aliases.mayConflict(Variable)));
    if (!Shared) {
      passValue(Result);
      // It may be present by another name, or through another file.
      if (InKernels && Result.Kind == CaptureKind::Value && !Outer.Written &&
          Aliases.isExposed(Variable) && !Type.isVolatileQualified())
        Result.Kind = CaptureKind::CurrentValue;
      return;
    }
    if (!Listed && !Outer.Written && !Type->isFunctionPointerType())
      Result.Kind = CaptureKind::Read;
    else if (!Listed)
      addItem(K.Items, {.Variable = Variable,
                        .Expression = Outer.Sample,
                        .Out = Outer.Written});

    // A local variable is much faster, where nothing else can reach the copy.
    if (Outer.AddressTaken || Type.isVolatileQualified() || !P.Opts.Optimise ||
        (Listed && Listed->Kind == CK::NoCreate) ||
        Aliases.mayConflict(Variable) || isAtomicTarget(K, Variable))
      return;
    if (!Outer.Written)
      Result.Form = Capture::Loaded;
    else if (!K.ManyGangs && !K.Levels && K.Reductions.empty())
      Result.Form = Capture::WrittenBack;
  }

  /// The runtime copies it back even so if a pointer leads to the device's
  /// copy. See OFFLOADCC_UNWRITTEN.
  void mapAggregate(const VarDecl *Variable, const OuterVariable &Outer) {
    QualType Type = objectType(Variable);
    bool IsArray = Type->isArrayType() && Outer.Sample;
    bool IsConstant = !Variable->getType()->isReferenceType() &&
                      isReadOnly(P.Context.getBaseElementType(Type));
    // A callee may name a global for itself.
    bool CalleeMayUse = Variable->hasGlobalStorage() && Whole.hasOpaqueCall();
    bool Written = Whole.mayWrite(Variable) || !P.Opts.Optimise ||
                   Code->mayWrite(Variable) ||
                   (CalleeMayUse && (InKernels || Code->hasUnseenCode()));
    std::optional<InferredSection> Touched;
    if (IsArray && !CalleeMayUse && !P.Opts.LintOnly &&
        !isMapped(Outer.Sample) && !Whole.Declared.contains(Variable))
      Touched = findSection(Outer.Sample);
    if (Touched && !Touched->RowLength.empty())
      Touched.reset();
    addItem(Plan.Items, {.Variable = Variable,
                         .Expression = Outer.Sample,
                         .Out = Written && !IsConstant,
                         .MustBePresent = wantsPresent() && !isClosure(Type),
                         .Section = Touched});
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
    if (!clauseCovering(P, Region, This))
      addItem(Plan.Items, {.Expression = This,
                           .Out = mayWriteThis(Whole) || !P.Opts.Optimise});
  }

  void mapMembers(Kernel &K) {
    for (const Expr *Member : plannedMembers(P, K)) {
      const VarDecl *Root = variableOf(rootOf(Member));
      bool IsAssigned =
          Values.mayAssign(Member) ||
          Code->mayWrite(cast<MemberExpr>(Member)->getMemberDecl());
      if (IsAssigned || hasExtent(Member) || clauseCovering(P, Region, Root) ||
          Whole.Declared.contains(Root) || !inferBounds(Member))
        K.Items.push_back({.Expression = Member,
                           .In = false,
                           .Followed = Values.mayRead(Member) || !IsAssigned,
                           .Assigned = IsAssigned});
    }
  }

  /// The pointers that the kernel's own text does not show it to follow.
  void mapHiddenPointers(Kernel &K) const {
    std::vector<const Expr *> Roots;
    if (!K.Used.This.empty())
      Roots.push_back(K.Used.This.front().Where);
    for (const Capture &C : K.Captures)
      if (C.Sample && C.Form != Capture::Constant &&
          (C.Kind == CaptureKind::Object || C.Kind == CaptureKind::Pointer))
        Roots.push_back(C.Sample);
    llvm::append_range(K.Items, findMemberPointers(P, K, *Code, Roots));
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
    std::string Name = nameOf(P, Item);
    if (Item.Section && Item.Expression->getType()->isPointerType())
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
  PlanOptions Allowed;
  bool InKernels;
  const Uses &Whole;
  ScalarAliases Aliases;
  PointerValues Values;
  /// That of the kernel being planned.
  const ReachedCode *Code = nullptr;
  const Clause *Default = nullptr;
  RegionPlan Plan;
  VariableSet Completed;
};

} // namespace

RegionPlan planOpenACC(const Program &P, const Construct &Region,
                       PlanOptions Allowed) {
  return Planner(P, Region, Allowed).run();
}

} // namespace offloadcc
