// A LEO directive allocates, copies in, runs, copies out and frees. Where a
// buffer lasts for just one region, one `map` does all that. Otherwise the
// steps become directives of their own, around the region.
#include "ClangFaults.h"
#include "DeviceCode.h"
#include "LEO.h"
#include "Objects.h"
#include "Queues.h"
#include "Sections.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "offloadcc/Analysis/Syntax/Liveness.h"
#include "offloadcc/Analysis/Syntax/PointerValues.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

using CK = ClauseKind;

constexpr llvm::StringLiteral DeviceOfCard =
    R"(/* Card numbers wrap around, and a negative one means any. */
static inline int device_of_card(int card) {
  int count = omp_get_num_devices();
  return card > 0 && count > 0 ? card % count : 0;
})";

/// An `alloc_if` or a `free_if`: nothing for never, and empty for always.
using When = std::optional<std::string>;

class OffloadTranslator {
public:
  OffloadTranslator(Rewrite &Out, const ConstructPlan &Plan)
      : Out(Out), U(Out.U), P(Out.P), D(*Plan.Source),
        K(Plan.Region.Kernels.empty() ? nullptr : &Plan.Region.Kernels.front()),
        Used(collectUses(P, D.Body)) {
    const auto *Block = dyn_cast_or_null<CompoundStmt>(D.Body);
    // An empty region is how old programs spell a transfer.
    RunsCode =
        D.Body && !isa<NullStmt>(D.Body) && !(Block && Block->body_empty());
    if (const Expr *If = D.argument(CK::If); If && !valueOf(P, If).value_or(0))
      Test = Out.text(If);
  }

  void run() {
    chooseDevice();
    for (CK Kind : {CK::Status, CK::Stream})
      if (const Clause *C = D.find(Kind))
        Out.decline(fmt::format("OpenMP has nothing like '{}'", C->Name),
                    Kind == CK::Status
                        ? "test 'omp_get_num_devices' before the directive"
                        : "use 'signal' and 'wait'");
    for (const Listing &Item : listingsOf(D))
      translateItem(Item);
    if (RunsCode) {
      checkDeviceCode(Out, D);
      translateImplicitData();
    }
    write();
  }

private:
  void chooseDevice() {
    const Expr *Card = D.argument(CK::Target);
    if (!Card || valueOf(P, Card).value_or(1) <= 0)
      return;
    DeviceNumber = "device_of_card(" + Out.text(Card) + ')';
    Device = "device(" + DeviceNumber + ')';
    Repeated.push_back(Card);
    if (Out.Site.Text)
      requireHelper(U, *Out.Site.Text.File, "device_of_card", DeviceOfCard,
                    Out.Made);
  }

  When whenOf(const std::optional<DataRef> &Given, bool Default) {
    const Expr *Condition = Given ? Given->Base.Value : nullptr;
    if (std::optional<int64_t> Value =
            Condition ? valueOf(P, Condition) : Default)
      return *Value ? When("") : std::nullopt;
    Repeated.push_back(Condition);
    return Out.text(Condition);
  }

  Section sectionOfItem(const Listing &Item, const DataRef &Ref) {
    Section Part = sectionOf(Out, Ref);
    const Expr *Base = Ref.Base.Value, *Length = Item.By->With.Length.Value;
    for (const Dimension &Each : Ref.Dimensions)
      llvm::append_values(Bounds, Each.Start.Value, Each.Length.Value);
    llvm::append_values(Bounds, Base, Length);
    QualType Type = Base->getType();
    if (!Ref.Dimensions.empty() ||
        (!Type->isArrayType() && !isDataPointer(Type)) ||
        (isa<CXXThisExpr>(Base) && !Length))
      return Part;
    QualType Element(Type->getPointeeOrArrayElementType(), 0);
    Part.Dimensions.clear();
    if (Length) {
      if (Type->isVoidPointerType())
        Part.Base = Out.hold("char *", "(char *)" + Part.Base);
      Part.Dimensions.push_back({"0", rowsOf(Base, Length)});
    } else if (Type->isPointerType() && Element->isCharType() &&
               Item.By->Kind == CK::CopyIn) {
      Out.include("<string.h>");
      Part.Dimensions.push_back({"0", "strlen(" + Part.Base + ") + 1"});
    } else if (Type->isPointerType() && Item.By->Kind != CK::NoCopy) {
      if (goesPastFirst(P, D.Body, Base))
        Out.decline(fmt::format("the region indexes '{}', which has no length",
                                Part.Base),
                    "give it 'length(count)'");
      Part.Dimensions.push_back({"0", "1"});
    } else if (Type->isPointerType()) {
      Part.Dimensions.push_back(
          {"0", whenOf(Item.By->With.AllocIf, false) ? "1" : "0"});
    }
    return Part;
  }

  /// `length` may count the scalars of an array of rows, and OpenMP counts
  /// rows.
  std::string rowsOf(const Expr *Base, const Expr *Length) {
    QualType Type = Base->getType();
    QualType Row = Type->isPointerType()
                       ? Type->getPointeeType()
                       : P.Context.getAsArrayType(Type)->getElementType();
    const auto *Varying = P.Context.getAsVariableArrayType(Row);
    std::string Name = Out.operand(Base);
    if (!Row->isArrayType() || (Type->isPointerType() && !Varying))
      return Out.text(Length);
    std::optional<int64_t> Count = valueOf(P, Length);
    if (const auto *Fixed = P.Context.getAsConstantArrayType(Row);
        Fixed && Count && !Type->isPointerType() && Row->isConstantSizeType()) {
      int64_t Each = P.Context.getConstantArrayElementCount(Fixed);
      if (Each && *Count % Each == 0)
        return std::to_string(*Count / Each);
    }
    if (Type->isPointerType() &&
        !isa<BinaryOperator>(Length->IgnoreParenImpCasts()))
      return Out.text(Length);
    if (const auto *Product =
            dyn_cast<BinaryOperator>(Length->IgnoreParenImpCasts());
        Varying && Product && Product->getOpcode() == BO_Mul &&
        !Varying->getElementType()->isArrayType())
      for (auto [Rows, Columns] :
           {std::pair(Product->getLHS(), Product->getRHS()),
            std::pair(Product->getRHS(), Product->getLHS())})
        if (isSameExpression(Columns, Varying->getSizeExpr()))
          return Out.text(Rows);
    Out.decline(fmt::format("the length of '{}' may not be whole rows", Name),
                fmt::format("write it as a section, '{}[0:rows]'", Name));
    return "";
  }

  void translateItem(const Listing &Item) {
    const Modifiers &With = Item.By->With;
    if (With.TargetPtr || !With.Extent.empty())
      return Out.decline(
          fmt::format("OpenMP has no '{}'",
                      With.TargetPtr ? "targetptr" : "extent"),
          With.TargetPtr ? "use 'omp_target_alloc' and 'is_device_ptr'"
                         : "transfer the table, and then each row in a loop");
    if (With.Align)
      checkAlignment(Item);
    const DataRef &There =
        With.Into && Item.By->copiesIn() ? *With.Into : *Item.Ref;
    const Expr *Base = There.Base.Value;
    bool IsHandle = Base->getType()->isVoidPointerType() && !With.Length;
    const VarDecl *Variable = variableOf(Base);
    bool IsOwnValue = Item.By->Kind == CK::NoCopy && !With.Length &&
                      !With.AllocIf && !With.FreeIf && There.Dimensions.empty();
    if (Base->getType()->isFunctionPointerType())
      return Out.decline(
          fmt::format("'{}' points at a function of the host's", There.Text),
          "call the function by name, choosing it with a 'switch' if need be");
    if (!isDataPointer(Base->getType()) || IsHandle)
      return translateVariable(Item, There);
    if (Variable && isKept(P, Variable, D.Function)) {
      if (!IsOwnValue)
        Out.decline(fmt::format("a region sets '{}' for later ones, and this "
                                "clause also gives it a buffer",
                                There.Text),
                    "use two pointers");
      return keepPointer(Variable);
    }
    if (IsOwnValue && Variable && !Used.of(Variable).empty())
      checkKeptPointer(Out, D, Variable);
    if (!IsOwnValue)
      translateBuffer(Item, There);
  }

  void keepPointer(const VarDecl *Variable) {
    keepLocal(Out, D, Variable, Device);
    Data.add({Variable->getNameAsString()});
  }

  void checkAlignment(const Listing &Item) {
    for (const RawFile *File : U.Files.all())
      for (auto [Index, Word] : llvm::enumerate(File->Tokens))
        if (((Word.Text == "aligned" && Word.InDirective &&
              File->word(Index + 1) == "(" &&
              File->directiveAt(Word.Offset)->word(1) == "omp") ||
             Word.Text == "__builtin_assume_aligned" ||
             (Word.Text.starts_with("_mm") && Word.Text.contains("_load_") &&
              !Word.Text.starts_with("_mm_"))) &&
            !U.Files.isSkipped(*File, Word.Offset))
          return Out.decline(
              fmt::format(
                  "OpenMP cannot align the device's '{}', and the program "
                  "relies on alignment with '{}'",
                  Item.Ref->Text, Word.Text.str()),
              "drop that promise, or use 'omp_target_alloc'");
  }

  void translateBuffer(const Listing &Item, const DataRef &There) {
    const Clause &By = *Item.By;
    const Modifiers &With = By.With;
    Bounds.clear();
    When Allocates = whenOf(With.AllocIf, By.Kind != CK::NoCopy),
         Frees = whenOf(With.FreeIf, By.Kind != CK::NoCopy);
    Section Part = sectionOfItem(Item, There);
    if (Part.Dimensions.empty())
      return;
    if (Part.hasRowPointers())
      return Out.decline(
          fmt::format("'{}' has rows behind pointers", There.Text),
          "transfer the table, and then each row in a loop");
    if (isDataPointer(There.Base.Value->getType()->getPointeeType()) &&
        By.copiesIn())
      Out.note(fmt::format("the device gets the host's addresses in '{}'",
                           Part.Base));
    // A buffer starts where its pointer does.
    Section Buffer =
        With.Alloc ? sectionOf(Out, *With.Alloc) : Part.wholeRows();
    Section::Bounds &Rows = Buffer.Dimensions.front();
    if (!With.Alloc && !isa<CXXThisExpr>(There.Base.Value) && Allocates &&
        !Rows.startsAtZero())
      Rows = {"0", sumOf(Rows.Start, Rows.IsIndex ? "1" : Rows.Length)};
    bool IsEmpty =
        valueOf(P, Item.length()) == 0 || Part.Dimensions[0].Length == "0";
    bool In = By.copiesIn() && !IsEmpty, Back = By.copiesOut() && !IsEmpty;
    const VarDecl *Variable = variableOf(There.Base.Value);
    if (Allocates == "" && Variable && RunsCode && !In && !isSent(Variable) &&
        onlyAccumulates(P, D.Body, Variable))
      Out.decline(fmt::format("the region adds to '{}', which is not sent, and "
                              "OpenMP does not clear a new buffer",
                              Part.Base),
                  "clear it on the host, and use 'inout'");
    if (Variable && U.knows(Fact::Declared, Variable) && !Allocates &&
        !U.knows(Fact::Mapped, Variable))
      Out.decline(
          fmt::format("OpenMP sets the device's '{}' only when a buffer "
                      "is made through it",
                      Part.Base),
          "pass the pointer to the functions that use it");

    bool IsOneMap =
        Part.isContiguous() && !With.Into && !isListedTwice(Item, Part);
    if (RunsCode && IsOneMap && Allocates == "" && Frees == "") {
      if (Buffer.str() != Part.str()) {
        Around.add({Buffer.str()});
        llvm::append_range(Repeated, Bounds);
      }
      return Data.add({Part.str(), In, Back, true});
    }
    if (Allocates || Frees || !IsOneMap)
      llvm::append_range(Repeated, Bounds);
    bool IsBuffer = IsOneMap && Buffer.str() == Part.str();
    bool EntersIn = In && IsBuffer && Allocates == "";
    bool ExitsBack = Back && IsBuffer && Frees == "";
    if (Allocates)
      Enters[*Allocates].add({Buffer.str(), EntersIn, false, true});
    if (Frees)
      Exits[*Frees].add({Buffer.str(), false, ExitsBack, true});
    if (With.Into)
      return copyInto(Item, Part);
    In &= !EntersIn;
    Back &= !ExitsBack;
    if (RunsCode && IsOneMap &&
        (In || Back || !Part.Dimensions[0].startsAtZero()))
      Data.add({Part.str(), In, Back, true});
    else
      update(Part, In, Back);
  }

  bool isSent(const VarDecl *Variable) const {
    return llvm::any_of(listingsOf(D, Variable), [](const Listing &Item) {
      return Item.By->copiesIn();
    });
  }

  /// One `target` can map only one section of an array.
  bool isListedTwice(const Listing &Item, const Section &Part) {
    std::vector<const Expr *> Kept = Bounds;
    bool Differs =
        llvm::any_of(listingsOf(D, Item.base()), [&](const Listing &Other) {
          return Other.Ref != Item.Ref &&
                 (sectionOfItem(Other, *Other.Ref).str() != Part.str() ||
                  !Other.isPlain() || !Item.isPlain());
        });
    Bounds = Kept;
    return Differs;
  }

  void update(const Section &Part, bool In, bool Back) {
    for (auto [Wanted, Head, List] :
         {std::tuple(In, "to(", &Sends), std::tuple(Back, "from(", &Fetches)}) {
      if (!Wanted)
        continue;
      if (Part.isContiguous() && !List->empty() && List->back().Code.empty()) {
        List->back().Directive.list(Head, Part.str());
        continue;
      }
      // LLVM's runtime copies the wrong elements of a section with gaps.
      llvm::append_range(
          *List, forEachRun(Out, Part, {}, [&](const std::string &Run, bool) {
            Pragma Update = start("target update", "");
            Update.list(Head, Run);
            return Lines{Update};
          }));
    }
  }

  /// \p There is the device's side of \p Item.
  void copyInto(const Listing &Item, const Section &There) {
    bool In = Item.By->copiesIn();
    const DataRef &Host = In ? *Item.Ref : *Item.By->With.Into;
    Section Here = sectionOfItem(Item, Host);
    llvm::append_range(Repeated, Bounds);
    const Section &Source = In ? Here : There;
    if (Here.Dimensions.size() != 1 || There.Dimensions.size() != 1 ||
        !Here.isContiguous() || !There.isContiguous() ||
        (!Source.Dimensions[0].IsIndex && Source.Dimensions[0].Length.empty()))
      return Out.decline(
          "OpenMP has no 'into', and this one is no plain run of "
          "elements",
          "copy with 'omp_target_memcpy'");
    auto Address = [](const Section &Part) {
      return Part.Dimensions[0].startsAtZero()
                 ? Part.Base
                 : fmt::format("&{}[{}]", Part.Base, Part.Dimensions[0].Start);
    };
    std::string Card = DeviceNumber.empty() ? "omp_get_default_device()"
                                            : DeviceNumber,
                HostNumber = "omp_get_initial_device()",
                Mapped = fmt::format("omp_get_mapped_ptr({}, {})",
                                     Address(There), Card);
    Out.include("<omp.h>");
    Lines &List = In ? Sends : Fetches;
    if (!Test.empty())
      List.emplace_back("if (" + Test + ") {");
    List.emplace_back(fmt::format("omp_target_memcpy({}, {},",
                                  In ? Mapped : Address(Here),
                                  In ? Address(Here) : Mapped));
    List.emplace_back(fmt::format(
        "                  ({}) * sizeof *{}, 0, 0, {}, {});",
        Source.Dimensions[0].IsIndex ? "1" : Source.Dimensions[0].Length,
        Source.Base, In ? Card : HostNumber, In ? HostNumber : Card));
    if (!Test.empty())
      List.emplace_back("}");
  }

  /// Whether the device may have a copy of \p Variable already.
  bool mayBePresent(const VarDecl *Variable) const {
    if (!Variable || U.isDeclareTarget(Variable) ||
        isKept(P, Variable, D.Function))
      return true;
    if (!Variable->hasLocalStorage() || Variable->getType()->isReferenceType())
      return !Variable->getType()->isScalarType() || U.knows(Fact::KeepsData);
    return U.knows(Fact::KeepsData) && (!Variable->getType()->isScalarType() ||
                                        mayBeAliased(P, Variable, D.Function));
  }

  /// Whether the region can take the scalar \p Variable by value.
  bool takesValue(const VarDecl *Variable) const {
    if (!Variable || !objectType(Variable)->isScalarType() ||
        U.isDeclareTarget(Variable) || isKept(P, Variable, D.Function) ||
        Used.mayWrite(Variable))
      return false;
    return llvm::none_of(K->Captures, [&](const Capture &C) {
      return C.Variable == Variable && C.Form == Capture::InPlace;
    });
  }

  /// Data that has one place on the device, whatever the modifiers say.
  void translateVariable(const Listing &Item, const DataRef &There) {
    const Expr *Base = There.Base.Value, *Root = rootOf(Base);
    const VarDecl *Variable = variableOf(Base), *Holder = variableOf(Root);
    bool In = Item.By->copiesIn(), Back = Item.By->copiesOut();
    Bounds.clear();
    Section Part = Base->getType()->isPointerType()
                       ? Section{Out.text(Base)}
                       : sectionOfItem(Item, There);
    bool IsKept =
        Holder &&
        !isDataPointer(Root->getType()) == !isDataPointer(Base->getType()) &&
        isKept(P, Holder, D.Function);
    bool Lasts =
        IsKept || U.isDeclareTarget(Holder) ||
        (isInsideObject(Item) && Root && Root->getType()->isPointerType() &&
         classOf(Root) && U.knows(Fact::MappedWhole, classOf(Root)));
    if (IsKept)
      keepLocal(Out, D, Holder, Device);
    if (Holder && isReadOnly(P.Context.getBaseElementType(Holder->getType())) &&
        !Holder->getType()->isPointerType())
      Back = false;
    if (Variable && Part.Dimensions.empty() && RunsCode && !Item.By->With.Into)
      return translateWhole(Variable, Part.str(), In, Back, Lasts);
    if (isInsideObject(Item) && RunsCode && !Item.By->With.Into && !Lasts &&
        Part.isContiguous() && (!Root || classOf(Root)))
      return Data.add({Part.str(), In, Back, true});
    if (!Lasts && !RunsCode) {
      if (Back || (In && (!Holder || isInsideObject(Item))))
        Out.decline(
            fmt::format("nothing keeps '{}' on the device between directives",
                        There.Text),
            "transfer its whole object with 'free_if(0)' first");
      return;
    }
    llvm::append_range(Repeated, Bounds);
    // The region may use the rest of the variable too.
    std::string Whole = Root && classOf(Root) && Root != Base
                            ? objectItem(Out, Root)
                            : Out.text(Base);
    if (!Lasts && Part.isContiguous() && !Item.By->With.Into &&
        !isListedTwice(Item, Part)) {
      Around.add({Whole});
      return Data.add({Part.str(), In, Back, true});
    }
    if (!Lasts) {
      Enters[""].add({Whole});
      Exits[""].add({Whole});
    }
    if (Item.By->With.Into)
      return copyInto(Item, Part);
    update(Part, In, Back);
  }

  void translateWhole(const VarDecl *Variable, const std::string &Name, bool In,
                      bool Back, bool Lasts) {
    bool IsScalar = objectType(Variable)->isScalarType();
    if (In && !Lasts && takesValue(Variable)) {
      if (objectType(Variable)->isPointerType())
        Handles.push_back(Name);
      return;
    }
    if (!In && !Back &&
        (U.isDeclareTarget(Variable) || Used.of(Variable).empty()))
      return;
    if (!Lasts && !isSent(Variable) && !assignsFirst(P, D.Body, Variable)) {
      bool IsRead = llvm::any_of(Used.of(Variable), [](const Use &Named) {
        return Named.How == Effect::Read ||
               (Named.InOpenMPClause && !Named.IsOnlyListed);
      });
      // LEO's copy starts as zero.
      if (Back && Test.empty() && objectType(Variable)->isArithmeticType() &&
          (IsRead || onlyAccumulates(P, D.Body, Variable))) {
        Zeroed.emplace_back(Name + " = 0;");
        In = true;
      } else if (onlyAccumulates(P, D.Body, Variable) ||
                 (IsScalar && !Used.mayWrite(Variable) && IsRead)) {
        Out.decline(fmt::format("the region relies on '{}', which is not sent, "
                                "starting as zero",
                                Name),
                    "set it on the host, and send it");
      }
    }
    Data.add({Name, In, Back, mayBePresent(Variable)});
  }

  void translateImplicitData() {
    for (const Capture &C : K->Captures)
      if (C.Form == Capture::PerThread)
        Out.decline(
            fmt::format("a region cannot use the thread-private '{}' in "
                        "OpenMP",
                        C.Variable->getNameAsString()),
            "copy it to a local variable");
    for (const Use &Named : Used.Variables)
      if (const VarDecl *Variable = Named.Variable;
          isDataPointer(objectType(Variable)) &&
          !Used.Declared.contains(Variable) &&
          !Variable->getType()->isVoidPointerType() &&
          listingsOf(D, Variable).empty() && isKept(P, Variable, D.Function) &&
          !Data.has(Variable->getName()))
        keepPointer(Variable);
    std::vector<const VarDecl *> Partial;
    widenMembers(Out, *K, Data, Partial);
    for (const ImplicitItem &Item : K->Items)
      if (!Item.Member && !Item.namesOnlyPointer() &&
          !llvm::is_contained(Partial, Item.Expression
                                           ? variableOf(rootOf(Item.Expression))
                                           : Item.Variable))
        translateImplicitItem(Item);
    attachMembers(Out, *K, Data);
    // A listed member pointer is attached only within its object.
    for (const Listing &Item : listingsOf(D))
      if (const Expr *Root = rootOf(Item.base());
          isa<MemberExpr>(Item.base()) &&
          isDataPointer(Item.base()->getType()) && classOf(Root) &&
          (!Used.Members.empty() || Used.hasOpaqueCall())) {
        if (!Data.has(objectItem(Out, Root)) && listingsOf(D, Root).empty() &&
            !U.isDeclareTarget(variableOf(Root)))
          Data.add({objectItem(Out, Root), true, writesObject(P, *K, Root)});
        if (!Data.hasSectionOf(Out.operand(Item.base())))
          Data.add({Out.operand(Item.base()) + "[:0]"});
      }
  }

  void translateImplicitItem(const ImplicitItem &Item) {
    const VarDecl *Variable = Item.Variable;
    const Expr *Named = Item.Expression;
    if (Named && isa<MemberExpr>(Named))
      return translateImplicitMember(Item);
    if (!Item.In) {
      if (!Data.has(objectItem(Out, Named)))
        Data.add({objectItem(Out, Named), true, writesObject(P, *K, Named)});
      return;
    }
    if (Named && Named->getType()->isPointerType()) {
      if (!Item.MustBePresent)
        Data.add({objectItem(Out, Named), true, Item.Out, true});
      return;
    }
    std::string Name = Named ? P.text(Named) : Variable->getNameAsString();
    bool IsKept = isKept(P, Variable, D.Function);
    if (IsKept)
      keepLocal(Out, D, Variable, Device);
    if (takesValue(Variable)) {
      if (objectType(Variable)->isPointerType())
        Handles.push_back(Name);
      return;
    }
    bool IsScalar = objectType(Variable)->isScalarType(),
         Always = mayBePresent(Variable);
    // OpenMP's default gives the region a copy of a scalar, and copies the
    // rest.
    if (!Always &&
        (IsScalar ? !mayBeAliased(P, Variable, D.Function) &&
                        !isLiveAfter(P, Variable, D.Marker, D.Function) &&
                        !isReduced(Variable)
                  : Item.Out))
      return;
    if (!Variable->getType().isConstant(P.Context) ||
        !U.isDeclareTarget(Variable))
      Data.add({Name, true, Item.Out, Always});
  }

  bool isReduced(const VarDecl *Variable) const {
    return llvm::any_of(Used.of(Variable), [](const Use &Named) {
      return Named.InOpenMPClause && !Named.IsOnlyListed;
    });
  }

  /// Some other member of the object is listed.
  void translateImplicitMember(const ImplicitItem &Item) {
    const Expr *Root = rootOf(Item.Expression);
    const RecordDecl *Class = classOf(Root);
    if (Item.AsValue || !Class)
      return;
    if (U.isDeclareTarget(variableOf(Root)) ||
        U.knows(Fact::MappedWhole, Class) ||
        isKept(P, variableOf(Root), D.Function))
      update({Out.text(Item.Expression)}, true, Item.Out);
    if (!U.isDeclareTarget(variableOf(Root)) && listingsOf(D, Root).empty())
      Data.add({objectItem(Out, Root), true, Item.Out});
  }

  Pragma start(std::string Name, const std::string &Condition) const {
    Pragma Result = {std::move(Name)};
    Result.add(Device);
    if (std::string Both = Rewrite::both(Test, Condition); !Both.empty())
      Result.add("if(" + Both + ')');
    return Result;
  }

  void write() {
    Replacement New;
    New.Before = Zeroed;
    for (const auto &[Condition, Items] : Enters) {
      Pragma Enter = start("target enter data", Condition);
      Items.addTo(Enter);
      New.Before.emplace_back(Enter);
    }
    llvm::append_range(New.Before, Sends);
    Lines &Later = RunsCode ? New.After : New.Before;
    llvm::append_range(Later, Fetches);
    for (const auto &[Condition, Items] : llvm::reverse(Exits)) {
      Pragma Exit = start("target exit data", Condition);
      Items.addTo(Exit, "release");
      Later.emplace_back(Exit);
    }
    mapWhile(Out, D, Around, start("", ""), New);
    if (RunsCode) {
      Pragma Target = {"target"};
      Target.add(Device);
      bool IsCombined = combineWithParallel(Out, D, Data, Target);
      if (!Test.empty())
        Target.add(fmt::format("if({}{})", IsCombined ? "target: " : "", Test));
      Data.addTo(Target);
      for (const std::string &Handle : Handles)
        Target.list("is_device_ptr(", Handle);
      New.Own.emplace_back(Target);
      if (needsInnerDirective(P, D.Body))
        New.Own.emplace_back(Pragma{"parallel", {{"num_threads(1)"}}});
    }
    Repeated.push_back(D.argument(CK::If));
    if (New.Before.size() + New.Own.size() + New.After.size() > 1)
      for (const Expr *E : Repeated)
        Out.requireStable(E, New.After.empty() ? nullptr : D.Body);
    addOrdering(Out, D, New);
    Out.replace(D, New);
  }

  Rewrite &Out;
  Unit &U;
  const Program &P;
  const Construct &D;
  /// Null unless it is an `offload`.
  const Kernel *K;
  const Uses &Used;
  bool RunsCode;
  /// The `if` condition, and the device as a number and as a clause. Each may
  /// be empty.
  std::string Test, DeviceNumber, Device;

  // The steps, in the order in which they run.
  Lines Zeroed;
  /// By their conditions.
  std::map<std::string, Maps> Enters;
  Lines Sends;
  Maps Around, Data;
  Lines Fetches;
  std::map<std::string, Maps> Exits;

  /// Pointers to memory that a region allocated.
  std::vector<std::string> Handles;
  /// The operands of the item being translated, and those that more than one
  /// directive may evaluate.
  std::vector<const Expr *> Bounds, Repeated;
};

} // namespace

void translateOffload(Rewrite &Out, const ConstructPlan &Plan) {
  OffloadTranslator(Out, Plan).run();
}

} // namespace offloadcc::migrate
