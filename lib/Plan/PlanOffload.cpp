// How each variable reaches a LEO region, and what moves with no clause.
#include "Planning.h"
#include "ReachedCode.h"
#include "offloadcc/Analysis/Symbolic/ScalarAliases.h"
#include "offloadcc/Analysis/Syntax/PointerValues.h"
#include "clang/AST/Attr.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

bool isThreadPrivateGlobal(const VarDecl *Variable) {
  return Variable->isFileVarDecl() &&
         (Variable->getTLSKind() ||
          Variable->getMostRecentDecl()->hasAttr<OMPThreadPrivateDeclAttr>());
}

void describeTransfers(const Program &P, const Kernel &K) {
  const Construct &Region = *K.Region;
  auto Say = [&](StringRef Kind, StringRef Data) {
    P.Diags.inform(Region.Function->getNameAsString(), Region.Location,
                   fmt::format("Generating {}({})", Kind.str(), Data.str()));
  };
  for (auto [By, Ref] : Region.items())
    Say(By.Name, Ref.Text);
  for (const ImplicitItem &Item : K.Items)
    if (Item.In)
      Say(Item.Out ? "implicit inout" : "implicit in", nameOf(P, Item));
}

class Planner {
public:
  /// Under \p MovesAll, objects move whole and come back.
  Planner(const Program &P, RegionPlan &Plan, bool MovesAll)
      : P(P), Plan(Plan), K(Plan.Kernels.front()), Region(*K.Region),
        MovesAll(MovesAll), Aliases(P, Region) {
    for (auto [By, Ref] : Region.items()) {
      Listed.push_back(Ref.Base.Value);
      if (By.With.Into)
        Listed.push_back(By.With.Into->Base.Value);
    }
  }

  void run() {
    llvm::MapVector<const VarDecl *, std::vector<Use>> Outer;
    for (const Use &U : K.Used.Variables)
      // OpenMP takes the address even of a constant that bounds its loop.
      if (!K.declares(U.Variable) &&
          (!needsNoCapture(P, U) || isLocalConstant(P, U.Variable)))
        Outer[U.Variable].push_back(U);
    for (const Expr *Base : Listed)
      if (const VarDecl *Variable = variableOf(Base);
          Variable && isThreadPrivateGlobal(Variable))
        Outer[Variable].push_back({Base, Variable, Effect::Write});
    if (!K.Used.This.empty())
      transfer(nullptr, K.Used.This);
    for (const auto &[Variable, Found] : Outer) {
      capture(Variable, Found);
      if (!isLocalConstant(P, Variable))
        transfer(Variable, Found);
    }
    allocateHolders();
    followMembers();
  }

private:
  /// A listed member lies in its object's buffer, which must exist even if the
  /// region does not name the object.
  void allocateHolders() {
    for (const Listing &Item : listingsOf(Region)) {
      const auto *Member = dyn_cast<MemberExpr>(Item.base());
      const Expr *Root = Member ? rootOf(Member) : nullptr;
      if (!Root || isDataPointer(Member->getType()) ||
          !isDataPointer(Root->getType()) || !isOneStepFrom(Member, Root) ||
          clauseCovering(P, Region, Root) ||
          llvm::any_of(K.Items, [&](const ImplicitItem &Known) {
            return Known.Expression && isSameExpression(Known.Expression, Root);
          }))
        continue;
      K.Items.push_back(
          {.Variable = variableOf(Root), .Expression = Root, .In = false});
    }
  }

  /// Whether \p Member is `Root->a` or `Root->a.b`.
  static bool isOneStepFrom(const MemberExpr *Member, const Expr *Root) {
    const Expr *Base = Member->getBase()->IgnoreParenImpCasts();
    return Member->isArrow() ? Base == Root
                             : isa<MemberExpr>(Base) &&
                                   isOneStepFrom(cast<MemberExpr>(Base), Root);
  }

  void followMembers() {
    std::vector<const Expr *> Members = followedMembers(K.Used), Roots;
    ReachedCode Code(P, K, Members);
    PointerValues Values(P, K.Statements);
    for (const Expr *Member : Members)
      if (!isRebound(Member))
        K.Items.push_back(
            {.Expression = Member,
             .In = false,
             .Followed = Values.mayRead(Member) || !Values.mayAssign(Member),
             .Assigned =
                 Code.mayWrite(cast<MemberExpr>(Member)->getMemberDecl())});
    if (!K.Used.This.empty())
      Roots.push_back(K.Used.This.front().Where);
    for (const Capture &C : K.Captures)
      if (C.Sample && !objectType(C.Variable)->isFunctionPointerType())
        Roots.push_back(C.Sample);
    // There is no deep copy, so what only callees follow is left as it is.
    for (ImplicitItem &Item : findMemberPointers(P, K, Code, Roots)) {
      Item.Followed = Item.IsFunction || Item.OnlyIfPartlyPresent;
      Item.Assigned &= !Item.AssignedUnseen;
      Item.AssignedUnseen = false;
      if (Item.namesOnlyPointer() && Item.Member->Offsets.size() == 1)
        K.Items.push_back(Item);
    }
  }

  /// Whether the region may write through a pointer that an earlier region set,
  /// and which may therefore lead to the device's copy of any variable.
  bool writesThroughKeptPointer() const {
    auto IsKept = [&](const Use &U) {
      return U.Where && isDataPointer(U.Where->getType()) &&
             !K.declares(U.Variable) && !isRebound(U.Where);
    };
    return (K.Used.WritesMemory || K.Used.hasOpaqueCall()) &&
           (llvm::any_of(K.Used.Variables, IsKept) ||
            llvm::any_of(K.Used.Members, IsKept));
  }

  /// False if the region is proved not to write \p Variable, except through a
  /// pointer in a clause. See OFFLOADCC_UNWRITTEN.
  bool comesBack(const VarDecl *Variable) const {
    if (!Variable->getType()->isReferenceType() &&
        isReadOnly(P.Context.getBaseElementType(objectType(Variable))))
      return false;
    bool IsGlobal = Variable->hasGlobalStorage();
    return MovesAll || K.Used.mayWrite(Variable) ||
           (IsGlobal && K.Used.hasOpaqueCall()) ||
           (writesThroughKeptPointer() &&
            (IsGlobal || deviceTakesAddress(Variable)));
  }

  static const Expr *sampleOf(ArrayRef<Use> Found) {
    for (const Use &U : Found)
      if (U.Where)
        return U.Where;
    return nullptr;
  }

  /// Whether this region, or one before it, may have a pointer to \p Variable.
  bool deviceTakesAddress(const VarDecl *Variable) const {
    const Uses &InFunction = collectUses(P, Region.Function->getBody());
    return llvm::any_of(InFunction.of(Variable), [&](const Use &U) {
      return U.takesAddress() && U.Where &&
             llvm::any_of(InFunction.Constructs, [&](const Construct *Other) {
               return Other->Body &&
                      P.Tokens.statement(Other->Body)
                          .contains(P.Tokens.indexOf(U.Where->getExprLoc()));
             });
    });
  }

  void capture(const VarDecl *Variable, ArrayRef<Use> Found) {
    bool IsGlobal = Variable->isFileVarDecl() || Variable->hasExternalStorage();
    if (isThreadPrivateGlobal(Variable)) {
      if (!staysOnDevice(Variable))
        K.Captures.push_back({Variable, sampleOf(Found), CaptureKind::Static,
                              Capture::PerThread});
      return;
    }
    if (IsGlobal)
      return;
    Capture Result{Variable, sampleOf(Found),
                   Variable->hasLocalStorage() ? CaptureKind::Local
                                               : CaptureKind::Static,
                   Capture::InPlace};
    QualType Type = objectType(Variable);
    bool OpenMPNeedsVariable =
        llvm::any_of(Found, std::mem_fn(&Use::InOpenMPClause)) &&
        (Type->isScalarType() || !P.Context.getLangOpts().CPlusPlus);
    if (isLocalConstant(P, Variable))
      Result.Form = Capture::Constant;
    else if (OpenMPNeedsVariable ||
             (Type->isScalarType() && !Type.isVolatileQualified() &&
              !deviceTakesAddress(Variable) &&
              (Type->isPointerType() || Variable->isStaticLocal() ||
               !Aliases.mayConflict(Variable))))
      Result.Form = K.Used.mayWrite(Variable) && !Type.isConstant(P.Context)
                        ? Capture::WrittenBack
                        : Capture::Loaded;
    K.Captures.push_back(Result);
  }

  /// Whether the region leaves the device's value of \p Variable as it is.
  bool staysOnDevice(const VarDecl *Variable) const {
    const Clause *Listing = clauseCovering(P, Region, Variable);
    return Listing
               ? Listing->Kind == ClauseKind::NoCopy && !Listing->With.AllocIf
               : isDataPointer(Variable->getType());
  }

  bool isListed(const Expr *Data) const {
    return llvm::any_of(Listed, [&](const Expr *Base) {
      for (; Base; Base = containerOf(Base))
        if (isSameExpression(Base, Data))
          return true;
      return false;
    });
  }

  static const Expr *containerOf(const Expr *Part) {
    Part = Part->IgnoreParenImpCasts();
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Part))
      return Element->getBase();
    const auto *Member = dyn_cast<MemberExpr>(Part);
    return Member ? Member->getBase() : nullptr;
  }

  /// Whether a clause sets the device's value of the pointer \p Member.
  bool isRebound(const Expr *Member) const {
    return llvm::any_of(listingsOf(Region, Member), [](const Listing &Item) {
      return Item.By->Kind != ClauseKind::NoCopy || Item.By->With.AllocIf;
    });
  }

  /// \p Variable is null for `this`.
  void transfer(const VarDecl *Variable, ArrayRef<Use> Found) {
    auto IsIt = [&](const Expr *E) {
      return Variable ? variableOf(E) == Variable
                      : isa_and_nonnull<CXXThisExpr>(E);
    };
    if (llvm::any_of(Listed, IsIt))
      return;
    const Expr *Sample = sampleOf(Found);
    QualType Type = Variable ? objectType(Variable) : Sample->getType();
    ImplicitItem Whole{Variable, Sample};
    Whole.Out = !Variable ? MovesAll || mayWriteThis(K.Used)
                : isDataPointer(Type)
                    ? MovesAll || !isReadOnly(Type->getPointeeType())
                    : comesBack(Variable);

    if (llvm::any_of(Listed, [&](const Expr *E) { return IsIt(rootOf(E)); }))
      return transferOtherMembers(Whole, Type, Found);
    if (Variable && isHandle(Variable)) {
      Whole.Expression = nullptr;
      Whole.Out = comesBack(Variable);
    } else if (Variable && isDataPointer(Type) &&
               !needsTarget(Variable, Sample))
      return;
    Whole.MustBePresent = Variable && Whole.Expression && isDataPointer(Type) &&
                          goesPastFirst(P, Region.Body, Sample);
    if (Type->isIncompleteType())
      return reportUnknownSize(Variable, Sample);
    K.Items.push_back(Whole);
  }

  /// Some members are listed. The others that the region uses must move too.
  void transferOtherMembers(ImplicitItem Whole, QualType Type,
                            ArrayRef<Use> Found) {
    if (!Type->isRecordType() &&
        !(Type->isPointerType() && Type->getPointeeType()->isRecordType()))
      return;
    bool UsedWhole = MovesAll || llvm::any_of(Found, [](const Use &U) {
                       return !U.Member ||
                              !isa<FieldDecl>(U.Member->getMemberDecl()) ||
                              U.Member->refersToBitField();
                     });
    if (!UsedWhole)
      Whole.In = Whole.Out = false;
    if (UsedWhole || Type->isPointerType())
      K.Items.push_back(Whole);
    for (const Use &U : Found) {
      if (UsedWhole || isListed(U.Member))
        continue;
      Listed.push_back(U.Member);
      K.Items.push_back(
          {.Expression = U.Member,
           .Out = llvm::any_of(K.Used.Members,
                               [&](const Use &Other) {
                                 return Other.mayWrite() &&
                                        isSameExpression(Other.Where, U.Member);
                               }),
           .AsValue = isDataPointer(U.Member->getType())});
    }
  }

  /// A local `void *` that no clause gives a length moves as a scalar does.
  bool isHandle(const VarDecl *Variable) const {
    auto GivesBuffer = [](const Listing &Item) {
      return Item.By->With.Length || !Item.Ref->Dimensions.empty();
    };
    return Variable->hasLocalStorage() &&
           objectType(Variable)->isVoidPointerType() &&
           llvm::none_of(P.Constructs, [&](const Construct &Other) {
             return llvm::any_of(listingsOf(Other, Variable), GivesBuffer);
           });
  }

  /// A pointer in no clause keeps its device value if it can have one.
  bool needsTarget(const VarDecl *Variable, const Expr *Sample) const {
    if (Variable->hasGlobalStorage() || K.Used.mayWrite(Variable) || !Sample)
      return false;
    Plan.UnlistedPointers.push_back(Sample);
    return !objectType(Variable)->getPointeeType()->isIncompleteType();
  }

  void reportUnknownSize(const VarDecl *Variable, const Expr *Sample) const {
    std::string Name = Variable->getNameAsString();
    P.Diags.error(Sample ? Sample->getSourceRange() : Region.Location,
                  fmt::format("cannot tell how much of '{}' to copy", Name));
    P.Diags.note(Region.Location,
                 fmt::format("add 'inout({} : length(count))'", Name));
  }

  const Program &P;
  RegionPlan &Plan;
  Kernel &K;
  const Construct &Region;
  bool MovesAll;
  ScalarAliases Aliases;
  std::vector<const Expr *> Listed;
};

} // namespace

RegionPlan planOffload(const Program &P, const Construct &Region,
                       const KernelInterface &Device) {
  RegionPlan Plan;
  Kernel &K = Plan.Kernels.emplace_back(startKernel(P, Region, {Region.Body}));
  addUsesByName(P, K, Device.Variables);
  Planner(P, Plan, /*MovesAll=*/false).run();

  // The text under `__MIC__` may write what the host's only reads, or may use
  // members that the host's does not.
  bool MissesMember = false;
  for (const auto &[Name, ComesBack] : Device.Moved) {
    auto Same = llvm::find_if(K.Items, [&](const ImplicitItem &Item) {
      return Item.In && nameOf(P, Item) == Name;
    });
    if (Same == K.Items.end())
      MissesMember |= !findVariable(P, Name, Region) ||
                      llvm::any_of(K.Items, [](const ImplicitItem &Item) {
                        return Item.In && !Item.Variable;
                      });
    else
      Same->Out |= ComesBack;
  }
  if (MissesMember) {
    K.Items.clear();
    K.Captures.clear();
    Plan.UnlistedPointers.clear();
    Planner(P, Plan, /*MovesAll=*/true).run();
  }
  for (ImplicitItem &Item : K.Items)
    Item.Out |= Item.In && !P.Opts.Optimise;
  if (P.Opts.Info)
    describeTransfers(P, K);
  return Plan;
}

} // namespace offloadcc
