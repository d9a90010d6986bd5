#include "Steps.h"
#include "ClangFaults.h"
#include "Helpers.h"
#include "Overlaps.h"
#include "Queues.h"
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

} // namespace

Steps::Steps(Rewrite &Out, const ConstructPlan &Plan, Style How)
    : Out(Out), U(Out.U), P(Out.P), D(*Plan.Source),
      K(Plan.Region.Kernels.empty() ? nullptr : &Plan.Region.Kernels.front()),
      Used(collectUses(P, D.Body)),
      CopiesScalars(How == Style::ByDefault && !isQueued(P, D)) {
  const auto *Block = dyn_cast_or_null<CompoundStmt>(D.Body);
  // An empty region is how old programs spell a transfer.
  RunsCode =
      D.Body && !isa<NullStmt>(D.Body) && !(Block && Block->body_empty());
  if (const Expr *If = D.argument(CK::If); If && !valueOf(P, If).value_or(0))
    Test = Out.text(If);
  chooseDevice();
}

void Steps::chooseDevice() {
  const Expr *Card = D.argument(CK::Target);
  if (!Card || valueOf(P, Card).value_or(1) <= 0)
    return;
  DeviceNumber = "device_of_card(" + Out.text(Card) + ')';
  Device = "device(" + DeviceNumber + ')';
  Repeated.push_back(Card);
  Out.addHelper("device_of_card", DeviceOfCard);
}

When Steps::whenOf(const std::optional<DataRef> &Given, bool Default) {
  const Expr *Condition = Given ? Given->Base.Value : nullptr;
  if (std::optional<int64_t> Value =
          Condition ? valueOf(P, Condition) : Default)
    return *Value ? When("") : std::nullopt;
  Repeated.push_back(Condition);
  return Out.text(Condition);
}

Section Steps::sectionOfItem(const Listing &Item, const DataRef &Ref) {
  Section Part = sectionOf(Out, Ref);
  const Expr *Base = Ref.Base.Value, *Length = Item.By->With.Length.Value;
  for (const Dimension &Each : Ref.Dimensions)
    llvm::append_values(Bounds, Each.Start.Value, Each.Length.Value);
  Bounds.push_back(Length);
  // A variable keeps its address, whatever is assigned to it.
  if (!variableOf(Base) || isDataPointer(Base->getType()))
    Bounds.push_back(Base);
  QualType Type = Base->getType();
  // `in(p[4] : length(n))` starts at p[4].
  if (Length && Part.Dimensions.size() == 1 && Part.Dimensions[0].IsIndex) {
    Part.Dimensions[0].IsIndex = false;
    Part.Dimensions[0].Length = Out.text(Length);
  }
  if (!Ref.Dimensions.empty() ||
      (!Type->isArrayType() && !isDataPointer(Type)) ||
      (isa<CXXThisExpr>(Base) && !Length))
    return Part;
  QualType Element(Type->getPointeeOrArrayElementType(), 0);
  Part.Dimensions.clear();
  if (Length) {
    if (Type->isVoidPointerType())
      Part.Base = Out.hold("char *", "(char *)" + Part.Base);
    std::string Rows = rowsOf(Base, Length);
    if (Rows.empty()) {
      std::string First = '*' + Part.Base;
      QualType Scalar = P.Context.getAsArrayType(Type)->getElementType();
      for (; Scalar->isArrayType(); First.insert(0, "*"))
        Scalar = P.Context.getAsArrayType(Scalar)->getElementType();
      Part.Base = Out.hold(Out.typeName(Scalar, First) + " *", '&' + First);
    }
    Part.Dimensions.push_back({"0", Rows.empty() ? Out.text(Length) : Rows});
  } else if (Type->isPointerType() && Element->isCharType() &&
             Item.By->Kind == CK::CopyIn) {
    Out.include("<string.h>");
    Part.Dimensions.push_back({"0", "strlen(" + Part.Base + ") + 1"});
  } else if (Type->isPointerType() && Item.By->Kind != CK::NoCopy) {
    Part.Dimensions.push_back({"0", "1"});
  } else if (Type->isPointerType()) {
    Part.Dimensions.push_back(
        {"0", whenOf(Item.By->With.AllocIf, false) ? "1" : "0"});
  }
  return Part;
}

std::string Steps::rowsOf(const Expr *Base, const Expr *Length) {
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
      Varying && Product && !Out.isEvaluatedOnce(Length) &&
      Product->getOpcode() == BO_Mul &&
      !Varying->getElementType()->isArrayType())
    for (auto [Rows, Columns] :
         {std::pair(Product->getLHS(), Product->getRHS()),
          std::pair(Product->getRHS(), Product->getLHS())})
      if (isSameExpression(Columns, Varying->getSizeExpr()))
        return Out.text(Rows);
  if (Type->isArrayType() && !Type.isConstant(P.Context))
    return "";
  Out.decline(fmt::format("the length of '{}' may not be whole rows", Name),
              fmt::format("write it as a section, '{}[0:rows]'", Name));
  return Out.text(Length);
}

void Steps::keepPointer(const VarDecl *Variable) {
  keepLocal(Out, D, Variable, DeviceNumber);
  Data.add({Variable->getNameAsString()});
}

bool Steps::showsUnsetData(const VarDecl *Variable, bool IsSentInPart) const {
  if (!Variable || !RunsCode || Used.of(Variable).empty())
    return false;
  if (IsSentInPart || onlyAccumulates(P, D.Body, Variable))
    return true;
  bool IsPointer = isDataPointer(objectType(Variable));
  auto IsOnOnePath = [&](const Stmt *S) {
    for (; S && S != D.Body; S = P.parent(S, D.Function))
      if (const auto *If = dyn_cast<IfStmt>(S); If && !If->getElse())
        return true;
    return S && isa<IfStmt>(S) && !cast<IfStmt>(S)->getElse();
  };
  return llvm::all_of(Used.of(Variable), [&](const Use &Named) {
    return !(IsPointer ? Named.mayWriteTarget() : Named.mayWrite()) ||
           IsOnOnePath(Named.Where);
  });
}

void Steps::clear(const Section &Whole) {
  if (Cleared.has(Whole.str()))
    return;
  Zeroed.emplace_back(
      callHelper(Out, Helper::CreateZeroed, Whole, Test, DeviceNumber));
  Cleared.add({Whole.str()});
  llvm::append_range(Repeated, Bounds);
}

bool Steps::isSent(const VarDecl *Variable) const {
  return llvm::any_of(listingsOf(D, Variable),
                      [](const Listing &Item) { return Item.By->copiesIn(); });
}

bool Steps::isListedTwice(const Listing &Item, const Section &Part) {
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

void Steps::update(const Section &Part, bool In, bool Back) {
  for (auto [Wanted, Head, List] :
       {std::tuple(In, "to(", &Sends), std::tuple(Back, "from(", &Fetches)}) {
    if (!Wanted)
      continue;
    if (Part.isContiguous() && !List->empty() && List->back().Code.empty() &&
        !List->back().Directive.listsArrayOf(Part.str())) {
      List->back().Directive.list(Head, Part.str());
      continue;
    }
    // LLVM's runtime copies the wrong elements of a section with gaps.
    llvm::append_range(*List,
                       forEachRun(Out, Part, {}, [&](const Section &Run, bool) {
                         Pragma Update = start("target update", "");
                         Update.list(Head, Run.str());
                         return Lines{Update};
                       }));
  }
}

void Steps::copyInto(const Listing &Item, const Section &There) {
  bool In = Item.By->copiesIn();
  const DataRef &Host = In ? *Item.Ref : *Item.By->With.Into;
  Section Here = sectionOfItem(Item, Host);
  llvm::append_range(Repeated, Bounds);
  llvm::append_range(In ? Sends : Fetches,
                     copy(In ? Here : There, In ? There : Here, In));
}

Lines Steps::copy(const Section &Source, const Section &Destination, bool In) {
  if (!Destination.isContiguous() || Source.hasRowPointers()) {
    Out.decline("OpenMP has no 'into', and this one's destination has gaps",
                "copy with 'omp_target_memcpy_rect'");
    return {};
  }
  std::string Card = DeviceNumber.empty() ? "omp_get_default_device()"
                                          : DeviceNumber,
              HostNumber = "omp_get_initial_device()", Offset = "0";
  auto AddressOn = [&](bool IsDevice, const std::string &Address) {
    return IsDevice ? fmt::format("omp_get_mapped_ptr({}, {})", Address, Card)
                    : Address;
  };
  if (!Source.isContiguous()) {
    Offset = Out.unusedName("copied");
    Out.declare("long " + Offset + " = 0;");
  }
  Out.include("<omp.h>");
  Lines List;
  if (!Test.empty())
    List.emplace_back("if (" + Test + ") {");
  llvm::append_range(
      List, forEachRun(Out, Source, {}, [&](const Section &Run, bool) {
        auto [Address, Bytes] = bytesOf(Source.Base, Run.str());
        Lines Copy = {
            fmt::format(
                "omp_target_memcpy({}, {},",
                AddressOn(In,
                          bytesOf(Destination.Base, Destination.str()).Address),
                AddressOn(!In, Address)),
            fmt::format("                  {}, {}, 0, {}, {});", Bytes, Offset,
                        In ? Card : HostNumber, In ? HostNumber : Card)};
        if (!Source.isContiguous())
          Copy.emplace_back(fmt::format("{} += {};", Offset, Bytes));
        return Copy;
      }));
  if (!Test.empty())
    List.emplace_back("}");
  return List;
}

Pragma Steps::start(std::string Name, const std::string &Condition) const {
  Pragma Result = {std::move(Name)};
  Result.add(Device);
  if (std::string Both = Rewrite::both(Test, Condition); !Both.empty())
    Result.add("if(" + Both + ')');
  return Result;
}

void Steps::write() {
  Replacement New;
  New.Before = Zeroed;
  for (const auto &[Condition, Items] : Enters) {
    Pragma Enter = start("target enter data", Condition);
    Items.addTo(Enter);
    New.Before.emplace_back(Enter);
  }
  llvm::append_range(New.Before, llvm::concat<Line>(Allocations, Sends));
  Lines &Later = RunsCode ? New.After : New.Before;
  llvm::append_range(Later, llvm::concat<Line>(Fetches, Releases));
  for (const auto &[Condition, Items] : llvm::reverse(Exits)) {
    Pragma Exit = start("target exit data", Condition);
    Items.addTo(Exit, "release");
    Later.emplace_back(Exit);
  }
  if (!Cleared.empty()) {
    Pragma Exit = start("target exit data", "");
    Cleared.addTo(Exit, "release");
    Later.emplace_back(Exit);
  }
  if (RunsCode && mapOverlaps(Out, D, Data, Test, DeviceNumber, New) &&
      !Allocations.empty())
    Out.decline("two of these buffers may overlap, and each is allocated by "
                "itself",
                "list the array once, and set the other pointer in the region");
  mapWhile(Out, D, Around, start("", ""), New);
  if (RunsCode) {
    Pragma Target = {"target"};
    Target.add(Device);
    bool IsCombined =
        !CopiesScalars && combineWithParallel(Out, D, Data, Target);
    if (!Test.empty())
      Target.add(fmt::format("if({}{})", IsCombined ? "target: " : "", Test));
    Data.addTo(Target);
    if (CopiesScalars)
      Target.add("defaultmap(tofrom: scalar)");
    for (const std::string &Handle : Handles)
      Target.list("is_device_ptr(", Handle);
    New.Own.emplace_back(Target);
    if (needsInnerDirective(P, D.Body))
      New.Own.emplace_back(Pragma{"parallel", {{"num_threads(1)"}}});
  }
  addStatus(*this, New);
  Repeated.push_back(D.argument(CK::If));
  if (New.Before.size() + New.Own.size() + New.After.size() > 1)
    for (const Expr *E : Repeated)
      Out.requireStable(E, New.After.empty() ? nullptr : D.Body);
  addOrdering(Out, D, New);
  Out.replace(D, New);
}

} // namespace offloadcc::migrate
