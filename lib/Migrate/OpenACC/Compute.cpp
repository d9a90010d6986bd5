// OpenACC's compute constructs: the data of each kernel, and where its
// directive goes. Gangs.cpp chooses that directive.
#include "ClangFaults.h"
#include "DeviceCode.h"
#include "Gangs.h"
#include "Inspector.h"
#include "MovedPointers.h"
#include "Objects.h"
#include "Origins.h"
#include "Overlaps.h"
#include "Privates.h"
#include "Queues.h"
#include "Sections.h"
#include "Sharing.h"
#include "offloadcc/Analysis/Syntax/Liveness.h"
#include "offloadcc/Analysis/Syntax/PointerValues.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

using CK = ClauseKind;

class ComputeTranslator {
public:
  ComputeTranslator(Rewrite &Out, const ConstructPlan &Plan, Style How)
      : Out(Out), U(Out.U), P(Out.P), Whole(Plan), Region(*Plan.Source),
        Plan(Plan.Region), How(How), Test(conditionOf(Out, Region)) {}

  void run() {
    checkDeviceCode(Out, Region);
    Data = translateDataClauses(Out, Region, New);
    if (!P.Opts.Managed)
      mapUnlistedData();
    for (auto [Loop, Index] : Plan.HostIndices)
      if (isLiveAfter(P, Index, Loop->Marker, Region.Function))
        hideIndex(*Loop, *Index);
    if (Plan.Kernels.size() == 1 && isWholeRegion(Plan.Kernels.front()))
      translateOneKernel(Plan.Kernels.front());
    else
      translateManyKernels();
  }

private:
  /// A pointer for whose section the host has no formula.
  struct Unbounded {
    const ImplicitItem &Item;
    bool ComesBack;
    std::string Reason;
  };

  void mapUnlistedData() {
    for (const Kernel &K : Plan.Kernels) {
      widenMembers(Out, K, Data, Partial);
      attachMovedMembers(Out, K, Test, New.Before);
      // The region's own text uses the host's value of a global pointer.
      for (const Reach &Known : K.Reaches)
        if (variableOf(Known.Data) && listingsOf(Region, Known.Data).empty())
          attachIfStale(Out, Known.Data, {Out.text(Known.Data), {{"0", "1"}}},
                        Test, "", New.Before);
    }
    for (const ImplicitItem &Item : Plan.Items)
      mapImplicitly(Item);
    for (const Unbounded &Each : Inspected)
      mapInspected(Each);
    for (const ImplicitItem &Scalar : Plan.HostScalars)
      if (U.knows(Fact::Mapped, Scalar.Variable))
        Out.decline(fmt::format("the host would use '{}' between the kernels, "
                                "and the device may have its own copy",
                                Scalar.Variable->getNameAsString()),
                    "list it in 'present'");
  }

  bool isWholeRegion(const Kernel &K) const {
    return K.Tokens == P.Tokens.statement(Region.Body);
  }

  /// The host runs \p Loop, which must not change the original \p Index.
  void hideIndex(const Construct &Loop, const VarDecl &Index) {
    std::string Name = Index.getNameAsString(),
                Own = Out.typeName(objectType(&Index), Name) + ' ' + Name + ';';
    if (&Loop == &Region)
      return Out.declare(Own);
    Out.insertBefore(Loop.Marker, {std::string("{"), Own}, Rewrite::Outermost);
    Out.insertAfter(Loop.Marker, {std::string("}")});
  }

  void mapImplicitly(const ImplicitItem &Item) {
    const Expr *Named = Item.Expression;
    const VarDecl *Variable = Item.Variable;
    if (Item.OnlyIfPartlyPresent ||
        (Named && !isa<MemberExpr>(Named) &&
         llvm::is_contained(Partial, Variable)) ||
        (Variable && !isDataPointer(Variable->getType()) &&
         U.knows(Fact::Declared, Variable)))
      return;
    bool ComesBack =
        Item.Out || ((How != Style::Best || mayWriteUnnamedData() ||
                      isWrittenByPointer(Named)) &&
                     Named &&
                     !isReadOnly(P.Context.getBaseElementType(
                         Named->getType()->isPointerType()
                             ? Named->getType()->getPointeeType()
                             : Named->getType())));
    if (!Named)
      return Data.add({Variable->getNameAsString(), true, ComesBack});
    if (Named->getType()->isPointerType() && Item.Section)
      return mapInferred(Item, ComesBack);
    std::string Object = objectItem(Out, Named);
    if (How == Style::ByDefault && Variable && ComesBack &&
        !Named->getType()->isPointerType() && !Item.MustBePresent)
      return;
    // What OpenMP maps by default it copies both ways, and may find in part.
    bool MayBePart = Variable && Named->getType()->isArrayType() &&
                     U.knows(Fact::Mapped, Variable) &&
                     !Variable->getType().isConstant(P.Context);
    if ((variableOf(Named) && Named->getType()->isPointerType()) ||
        // A clause for a member turns off the default for the rest of its
        // object.
        (Named->getType()->isRecordType() && !isClosure(Named) &&
         !Item.MustBePresent &&
         llvm::any_of(Plan.Items,
                      [&](const ImplicitItem &Other) {
                        const Expr *Root = Other.Section && Other.Expression
                                               ? rootOf(Other.Expression)
                                               : nullptr;
                        return Root && isSameExpression(Root, Named);
                      })) ||
        (!ComesBack && !MayBePart && !Item.MustBePresent &&
         !isClosure(Named)) ||
        (Variable && Variable->getType().isConstant(P.Context)) ||
        (Plan.Kernels.size() > 1 && !MayBePart && !isClosure(Named)))
      Data.add({Object, true, ComesBack});
  }

  /// Whether \p Known is a pointer that has no section, listed or inferred.
  bool hasNoSection(const Reach &Known) const {
    return Known.Data->getType()->isPointerType() &&
           !isa<CXXThisExpr>(Known.Data) &&
           !clauseCovering(P, Region, Known.Data) &&
           llvm::none_of(Plan.Items, [&](const ImplicitItem &Item) {
             return Item.Section &&
                    isSameExpression(Item.Expression, Known.Data);
           });
  }

  /// Such a pointer may lead into anything that is mapped.
  bool mayWriteUnnamedData() const {
    return llvm::any_of(Plan.Kernels, [&](const Kernel &K) {
      return llvm::any_of(K.Items,
                          [](const ImplicitItem &Item) {
                            return Item.Member && Item.Followed;
                          }) ||
             llvm::any_of(K.Reaches, [&](const Reach &Known) {
               return Known.MayWrite && hasNoSection(Known);
             });
    });
  }

  /// Whether the region may write the array or the object \p Named, which may
  /// be null, through a pointer. That pointer's own section may turn out empty.
  bool isWrittenByPointer(const Expr *Named) const {
    return Named && !Named->getType()->isPointerType() &&
           llvm::any_of(Plan.Kernels, [&](const Kernel &K) {
             return llvm::any_of(K.Reaches, [&](const Reach &Known) {
               return Known.MayWrite &&
                      Known.Data->getType()->isPointerType() &&
                      mayOverlap(U, Named, Known.Data);
             });
           });
  }

  /// The section that was inferred for \p Pointer leaves out what the region
  /// reaches by another name.
  void checkOtherNames(const Expr *Pointer) {
    for (const Kernel &K : Plan.Kernels)
      for (const Reach &Known : K.Reaches)
        if (Known.IsFollowed && hasNoSection(Known) &&
            mayOverlap(U, Pointer, Known.Data))
          Out.decline(
              fmt::format("'{}' may lead into the same array as '{}', and how "
                          "much of it the region uses is unknown",
                          Out.text(Known.Data), Out.text(Pointer)),
              "map the whole array in a 'data' construct around this one");
  }

  static bool isClosure(const Expr *Named) {
    const CXXRecordDecl *Class = Named->getType()->getAsCXXRecordDecl();
    return Class && Class->isLambda();
  }

  /// Whether \p Pointer is a local that can only lead into an array which a
  /// clause in force lists whole. OpenMP then finds it with no section.
  bool leadsIntoListedArray(const Expr *Pointer, bool ComesBack) const {
    const VarDecl *Array = onlyArrayOf(P, variableOf(Pointer));
    return Array && llvm::any_of(listingsCovering(P, Region, Array),
                                 [&](const Listing &Item) {
                                   return Item.Ref->Dimensions.empty() &&
                                          Item.By->allocates() &&
                                          !Item.In->has(CK::If) &&
                                          (Item.In != &Region || !ComesBack ||
                                           Item.By->copiesOut());
                                 });
  }

  /// Why no clause can state the inferred section of \p Item, or nothing.
  std::string whyNoFormula(const ImplicitItem &Item) const {
    std::string Name = Out.text(Item.Expression),
                Depends = fmt::format(
                    "how much of '{}' the region uses depends on ", Name);
    if (Item.Section->MayOvershoot)
      return Depends + "its data";
    for (const HostRead &Bound : Item.SharedBounds)
      if (Bound.Variable ? U.knows(Fact::Mapped, Bound.Variable) ||
                               U.isDeclareTarget(Bound.Variable)
                         : mayBeSetOnDevice(Bound))
        return fmt::format("{}'{}', of which the device may have its own copy",
                           Depends, Bound.Text);
    Rewrite Trial = Out;
    Trial.Made = {};
    Section Part = sectionOf(Trial, Item.Expression, *Item.Section);
    if (Trial.isDeclined())
      return Trial.Made.Obstacles.begin()->Reason;
    // A counter that wraps round gives bounds that are a multiple of 2^32 off.
    if (uint64_t First = 0;
        !Part.Dimensions.empty() &&
        !StringRef(Part.Dimensions.front().Start).getAsInteger(10, First) &&
        First > std::numeric_limits<int32_t>::max())
      return fmt::format("the subscripts of '{}' wrap round", Name);
    return "";
  }

  void mapInferred(const ImplicitItem &Item, bool ComesBack) {
    std::string Name = Out.text(Item.Expression);
    checkAttached(Out, Item.Expression);
    if (leadsIntoListedArray(Item.Expression, ComesBack))
      return;
    bool IsMapped = isMappedByCaller(U, Item.Expression);
    if (IsMapped && (Item.Section->MayOvershoot || !Item.SharedBounds.empty() ||
                     !Item.Section->RowLength.empty())) {
      if (isa<MemberExpr>(Item.Expression))
        Data.add({Name + "[:0]"});
      attachIfStale(Out, Item.Expression, {Name, {{"0", "1"}}}, Test, "",
                    New.Before);
      return;
    }
    if (!IsMapped)
      checkOtherNames(Item.Expression);
    if (std::string Reason = whyNoFormula(Item); !Reason.empty())
      return Inspected.push_back({Item, ComesBack, Reason});
    Section Part = sectionOf(Out, Item.Expression, *Item.Section);
    attachIfStale(Out, Item.Expression, Part, Test, "", New.Before);
    if (Part.hasRowPointers())
      mapRowsAround(Out, Region, Part, {"", true, ComesBack}, New);
    else
      Data.add({Part.str(), true, ComesBack});
  }

  void mapInspected(const Unbounded &Each) {
    const Expr *Pointer = Each.Item.Expression;
    if (std::optional<Section> Part =
            Each.Item.Section->RowLength.empty() && !mayWriteUnnamedData()
                ? inspect(Out, Whole, Pointer, Data, New.Before)
                : std::nullopt)
      return Data.add({Part->str(), true, Each.ComesBack});
    Out.decline(Each.Reason,
                fmt::format("list it in a clause, as 'copy({}[0:count])'",
                            Out.text(Pointer)));
  }

  /// Whether some region of the file assigns what \p Bound reads.
  bool mayBeSetOnDevice(const HostRead &Bound) const {
    return U.knows(Fact::KeepsData) &&
           llvm::any_of(P.Constructs, [&](const Construct &Other) {
             return Other.isCompute() &&
                    llvm::any_of(collectUses(P, Other.Body).Stores,
                                 [&](const Expr *Target) {
                                   return P.text(Target) == Bound.Text;
                                 });
           });
  }

  std::string nameOf(const Capture &C) const {
    return C.Sample ? P.text(C.Sample) : C.Variable->getNameAsString();
  }

  /// Whether one clause gives every scalar the default of `kernels`.
  bool copiesScalars() const {
    return How == Style::ByDefault && Region.Kind == DirectiveKind::Kernels;
  }

  void copyScalars(const Kernel &K, Pragma &Target) const {
    for (const Use &Named : K.Used.Variables)
      if (const VarDecl *Variable = Named.Variable;
          Named.mayWrite() && !K.declares(Variable) &&
          isOnlyPrivate(K, Variable, Target) &&
          !Target.lists(Variable->getName()))
        Target.list("firstprivate(", Variable->getNameAsString());
    Target.add("defaultmap(tofrom: scalar)");
  }

  void passScalar(const Kernel &K, const Capture &C, Maps &Own,
                  Pragma &Target) {
    std::string Name = nameOf(C);
    if (Target.lists(Name) && !Target.hasClause("lastprivate("))
      return;
    if (C.Kind == CaptureKind::Value) {
      if (U.isDeclareTarget(C.Variable) && !Target.lists(Name) &&
          !Own.has(Name))
        Target.list("firstprivate(", Name);
      return;
    }
    if (Own.has(Name) || U.knows(Fact::Declared, C.Variable) ||
        (copiesScalars() && !C.Variable->getType().isConstant(P.Context)))
      return;
    // Unlike OpenACC, OpenMP passes a scalar by value even if it is mapped.
    bool IsWritten = K.Used.mayWrite(C.Variable) &&
                     !C.Variable->getType().isConstant(P.Context);
    if (IsWritten || C.Kind != CaptureKind::CurrentValue ||
        U.knows(Fact::KeepsData) || !Data.empty())
      Own.add({Name, true, IsWritten});
  }

  void passPointer(const Kernel &K, const Capture &C, Maps &Own,
                   Pragma &Target) {
    if (C.Kind == CaptureKind::Value)
      Target.list("is_device_ptr(", nameOf(C));
    if (C.Kind == CaptureKind::PointerVariable && P.Opts.Managed)
      Own.add({nameOf(C), true, true});
    else if (C.Kind == CaptureKind::PointerVariable)
      Out.decline(fmt::format("the region sets the pointer '{}' for the host, "
                              "and OpenMP would return a device address",
                              nameOf(C)),
                  "return an index instead");
    if (K.Used.mayWrite(C.Variable) && C.Kind != CaptureKind::Object &&
        U.isDeclareTarget(C.Variable))
      Out.decline(fmt::format("the region changes its own copy of the global "
                              "pointer '{}'",
                              nameOf(C)),
                  "use a local pointer");
  }

  void checkReach(const Kernel &K, const Reach &Known, Maps &Own) {
    std::string Name = Out.text(Known.Data);
    if (Known.IsOpenEnded &&
        !llvm::is_contained(Partial, variableOf(Known.Data)))
      Out.decline(
          fmt::format("the region may use more of '{}' than its type "
                      "has, by a virtual call, a cast or a flexible array",
                      Name),
          "give the region the object under its own type, or a plain "
          "pointer to the array");
    if (!Known.Data->getType()->isPointerType() &&
        !Known.Data->getType()->isArrayType())
      return;
    if (!Known.IsFollowed && isComparedWithPointer(K, Known.Data))
      Out.decline(fmt::format("OpenMP does not translate '{}', which may point "
                              "past the end of its array",
                              Name),
                  "compare indices, or work out the end inside the region");
    if (Known.IsFollowed && Data.has(Name + "[:0]") &&
        mayBeMappedInPieces(U, Known.Data))
      return declinePieces(Name);
    if (Own.hasSectionOf(Name) && listingsOf(Region, Known.Data).size() < 2)
      return;
    std::set<std::string> Starts;
    for (const DataRef *Ref : Known.Listed)
      if (const Expr *Start = Ref->Dimensions.front().Start.Value)
        Starts.insert(valueOf(P, Start) == 0 ? "" : P.text(Start));
      else
        Starts.insert("");
    if (Starts.size() > 1)
      Out.decline(fmt::format("several sections of '{}' are mapped here, and "
                              "OpenMP gives a region only one",
                              Name),
                  "map them as one section");
    else
      nameSection(Known, Name, Own);
  }

  /// OpenMP finds a mapping by the pointer's own address. A section that starts
  /// elsewhere may be one of several, and so must be named again.
  void nameSection(const Reach &Known, const std::string &Name, Maps &Own) {
    QualType Type = Known.Data->getType();
    for (const Maps::Entry &Each : Data.entries())
      if (StringRef Bounds = Each.Item; Bounds.consume_front(Name + '[')) {
        if (!Bounds.starts_with("0:") && !Bounds.starts_with(":"))
          Own.add({Each.Item});
        for (const Listing &Item : listingsOf(Region, Known.Data))
          if (Own.has(Each.Item) && !Item.Ref->Dimensions.empty())
            requireRepeatable(Out, Region, Item);
        return;
      }
    for (const Listing &Item : listingsCovering(P, Region, Known.Data)) {
      if (Item.Ref->Dimensions.empty())
        continue;
      const Expr *Start = Item.Ref->Dimensions.front().Start.Value;
      if ((Start && valueOf(P, Start) != 0 && Item.In->Body) ||
          Type->isIncompleteArrayType()) {
        requireRepeatable(Out, Region, Item);
        Own.add({sectionOf(Out, *Item.Ref).wholeRows().str()});
      }
      return;
    }
    if (!Known.IsFollowed || Known.IsOneObject ||
        !mayBeMappedInPieces(U, Known.Data))
      return;
    if (Known.Touched && !Known.Touched->MayOvershoot &&
        Known.Touched->RowLength.empty())
      Own.add({sectionOf(Out, Known.Data, *Known.Touched).str(), true,
               Known.MayWrite});
    else if (Type->isPointerType())
      declinePieces(Name);
  }

  void declinePieces(const std::string &Name) {
    Out.decline(
        fmt::format("'{}' may be mapped in several sections, and OpenMP "
                    "cannot tell which is meant",
                    Name),
        fmt::format("name it, as in 'present({}[first:count])'", Name));
  }

  bool isComparedWithPointer(const Kernel &K, const Expr *Pointer) const {
    return llvm::any_of(K.Statements, [&](const Stmt *Part) {
      return llvm::any_of(statementsIn(P, Part), [&](const Stmt *S) {
        const auto *Pair = dyn_cast<BinaryOperator>(S);
        auto Is = [&](const Expr *Side, const Expr *Other) {
          return isSameExpression(Side->IgnoreParenImpCasts(), Pointer) &&
                 Other->getType()->isPointerType() &&
                 !Other->IgnoreParenImpCasts()->isNullPointerConstant(
                     P.Context, Expr::NPC_ValueDependentIsNotNull);
        };
        return Pair && !Pair->isAssignmentOp() &&
               (Is(Pair->getLHS(), Pair->getRHS()) ||
                Is(Pair->getRHS(), Pair->getLHS()));
      });
    });
  }

  /// Where \p Target does not reduce \p Sum, one thread adds to the data
  /// itself.
  void mapReduced(const Reduction &Sum, const Pragma &Target, Maps &Own) {
    std::string Item = Sum.Ref ? sectionOf(Out, *Sum.Ref).wholeRows().str()
                               : Sum.Variable->getNameAsString();
    if (Target.lists(Item) ||
        (Sum.Ref && Target.lists(sectionOf(Out, *Sum.Ref).str())) ||
        (copiesScalars() && Sum.type()->isArithmeticType()))
      return;
    if (Sum.Variable) {
      if ((Sum.type()->isScalarType() || needsInnerDirective(Sum) ||
           (How != Style::Best && Sum.type()->isRecordType())) &&
          !Own.hasSectionOf(Sum.Variable->getName()))
        Own.add({Item, true, true});
      return;
    }
    const Expr *Root = rootOf(Sum.Ref->Base.Value);
    if (!Root || isa<CXXThisExpr>(Root))
      return;
    if (isDataPointer(Sum.type()))
      Own.add({Item, true, true});
    else
      Own.add({objectItem(Out, Root), true, true});
  }

  /// The directive that launches \p K, whose own maps start as \p Own.
  Launch launch(const Kernel &K, Maps &Own) {
    Launch Result = scheduleKernel(Out, K, How, Inner);
    Pragma &Target = Result.Directive;
    if (llvm::any_of(
            K.Statements,
            [&](const Stmt *S) { return needsInnerDirective(P, S); }) ||
        (Target.Name != "target" &&
         llvm::any_of(K.Reductions, [](const Reduction &Sum) {
           return needsInnerDirective(Sum);
         }))) {
      Pragma Second = {"parallel", {{"num_threads(1)"}}};
      if (Target.Name != "target") {
        Second = std::exchange(Target, {"target"});
        Second.Name.erase(0, StringRef("target ").size());
      }
      Result.Nested.insert(Result.Nested.begin(), Second);
    }
    for (const Capture &C : K.Captures) {
      QualType Type = objectType(C.Variable);
      if (C.Form == Capture::Constant || C.Form == Capture::Constexpr)
        continue;
      if (isDataPointer(Type))
        passPointer(K, C, Own, Target);
      else if (Type->isScalarType())
        passScalar(K, C, Own, Target);
      else if (C.Kind == CaptureKind::Value && !Target.lists(nameOf(C)))
        Target.list("firstprivate(", nameOf(C));
    }
    if (copiesScalars())
      copyScalars(K, Target);
    for (const Private &Copy : K.Privates)
      if (isPrivateSection(Copy) && Copy.Initialised)
        Own.add({sectionOf(Out, *Copy.Ref).str(), true});
    for (const Reduction &Sum : K.Reductions)
      mapReduced(Sum, Target, Own);
    if (!P.Opts.Managed) {
      for (const Reach &Known : K.Reaches)
        checkReach(K, Known, Own);
      attachMembers(Out, K, Own);
      keepHostPointers(Out, K, Own);
    }
    // A variable cannot be both private and mapped, and this one is not used.
    for (const Listing &Item : listingsOf(Region))
      if (const VarDecl *Variable = variableOf(Item.base());
          Variable && !Item.By->AlwaysIn && !Item.By->AlwaysOut &&
          !K.Used.of(Variable).empty() && isOnlyPrivate(K, Variable, Target))
        Own.removeAllOf(Out.text(Item.base()));

    Pragma Clauses;
    Own.addTo(Clauses);
    if (!Test.empty())
      Clauses.add(fmt::format(
          "if({}{})",
          StringRef(Target.Name).contains("parallel") ? "target: " : "", Test));
    Target.append(Clauses);
    return Result;
  }

  bool isOnlyPrivate(const Kernel &K, const VarDecl *Variable,
                     const Pragma &Target) const {
    for (const Pragma::Clause &Each : Target.Clauses)
      if ((Each.Head == "private(" || Each.Head == "firstprivate(") &&
          llvm::is_contained(Each.Items, Variable->getName()))
        return true;
    return llvm::none_of(
               K.Captures,
               [&](const Capture &C) { return C.Variable == Variable; }) &&
           llvm::none_of(K.Reductions,
                         [&](const Reduction &Sum) {
                           return Sum.Variable == Variable;
                         }) &&
           objectType(Variable)->isArithmeticType();
  }

  /// Puts \p All at the start of \p K, which may be just the loop \p Loop.
  void placeAtKernel(const Kernel &K, const LoopPlan *Loop, Lines All) {
    const Construct *Old = Loop ? Loop->Written : nullptr;
    if (Old && Old != &Region &&
        (Out.Site.IsInMacro || Out.isUnderSameConditions(*Old))) {
      Inner[Old] = All;
      return;
    }
    if (K.Statements.size() > 1) {
      All.emplace_back("{");
      Out.insertAfter(K.Statements.back(), {std::string("}")});
    }
    Out.insertBefore(K.Statements.front(), All, Rewrite::Outermost);
  }

  void translateOneKernel(const Kernel &K) {
    Launch Made = launch(K, Data);
    New.Own = Made.lines();
    mapOverlaps(Out, Region, Data, Test, "", New);
    addOrdering(Out, Region, New);
    // A combined directive must stand directly before its loop.
    if (Made.Loop && Made.Loop->Loop != P.unwrap(Region.Body))
      placeAtKernel(K, Made.Loop, std::exchange(New.Own, {}));
    if (auto Own = Inner.extract(&Region))
      llvm::append_range(New.Own, Own.mapped());
    Out.replace(Region, New);
    replaceInnerDirectives(Out, Region, Inner);
  }

  void translateManyKernels() {
    Out.requireStable(Region.argument(CK::If), Region.Body);
    Out.requireStable(Region.argument(CK::Self), Region.Body);
    if (!P.Opts.Managed)
      for (const Kernel &K : Plan.Kernels) {
        attachMembers(Out, K, Data);
        keepHostPointers(Out, K, Data);
      }
    for (const Kernel &K : Plan.Kernels) {
      // With no clause, a kernel would map all of an object that is there in
      // part.
      Maps Members;
      for (const Maps::Entry &Each : Data.entries())
        for (const VarDecl *Object : Partial)
          if (Object && !K.Used.of(Object).empty() &&
              StringRef(Each.Item).take_until([](char Letter) {
                return Letter == '.' || Letter == '-';
              }) == Object->getName())
            Members.add({Each.Item});
      Launch Made = launch(K, Members);
      placeAtKernel(K, Made.Loop, Made.lines());
    }
    Pragma Common;
    Common.add(Test.empty() ? "" : "if(" + Test + ')');
    mapOverlaps(Out, Region, Data, Test, "", New);
    mapWhile(Out, Region, Data, Common, New);
    addOrdering(Out, Region, New);
    Out.replace(Region, New);
    replaceInnerDirectives(Out, Region, Inner);
  }

  Rewrite &Out;
  Unit &U;
  const Program &P;
  const ConstructPlan &Whole;
  const Construct &Region;
  const RegionPlan &Plan;
  Style How;
  std::string Test;
  /// What is mapped from the start of the region to its end.
  Maps Data;
  /// The objects of which only some members are mapped. Null is `this`.
  std::vector<const VarDecl *> Partial;
  std::vector<Unbounded> Inspected;
  Replacement New;
  LoopDirectives Inner;
};

} // namespace

void translateCompute(Rewrite &Out, const ConstructPlan &Plan, Style How) {
  ComputeTranslator(Out, Plan, How).run();
}

} // namespace offloadcc::migrate
