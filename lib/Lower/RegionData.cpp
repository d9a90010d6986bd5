#include "RegionData.h"

using namespace clang;

namespace offloadcc {

RegionData::RegionData(const Lowering &L, const RegionPlan &Plan, Code &Start,
                       std::string Guard)
    : L(L), Guard(std::move(Guard)) {
  for (const ImplicitItem &Item : Plan.Items)
    if (Item.Section)
      evaluate(Start, Item.Expression, *Item.Section, Item.SharedBounds);
  for (const Kernel &K : Plan.Kernels)
    for (const Reach &Known : K.Reaches)
      if (Known.Touched && !boundsOf(Known.Data))
        evaluate(Start, Known.Data, *Known.Touched, {});
}

void RegionData::evaluate(Code &Into, const Expr *Data,
                          const InferredSection &Section,
                          ArrayRef<HostRead> Shared) {
  RefWriter Refs(Into, Guard);
  // --check knows a bound's variable by its stem, and lets its reads pass.
  auto Declare = [&](StringRef Stem, const std::string &Value) {
    std::string Name = Into.fresh(Stem);
    Into.line("const offloadcc_index {} = {};", Name, Refs.guarded(Value));
    return Name;
  };
  std::string Start =
      Declare("first", "(offloadcc_index)(" + Into.spell(Section.Start) + ")");
  std::string Length = "(offloadcc_index)(" + Into.spell(Section.Length) + ")";
  if (!Shared.empty()) {
    std::vector<std::string> Reads;
    for (const HostRead &Read : Shared)
      Reads.push_back(fmt::format(
          "{{{}, {}, {}, 0}}", stringLiteral(Read.Text),
          Refs.guarded("(void *)(" + Into.spell(Read.Address) + ")"),
          Read.Size));
    std::string Site = L.site(Into), Pointer = Into.spell(Data);
    Length = fmt::format(
        "offloadcc_acc_check_length({}, {}, (void *){}, {}, {}, "
        "sizeof({}[0]), {})",
        Site, stringLiteral(L.P.text(Data)), Pointer, Start, Length, Pointer,
        declareList(Into, "offloadcc_variable", "bounds", Reads));
  }
  Sections.push_back({Data, Start, Declare("count", Length)});
}

const RegionData::Bounds *RegionData::boundsOf(const Expr *Data) const {
  auto Found = llvm::find_if(Sections, [&](const Bounds &Each) {
    return isSameExpression(Each.Data, Data);
  });
  return Found == Sections.end() ? nullptr : &*Found;
}

RefText RegionData::section(Code &Into, const ImplicitItem &Item) const {
  RefWriter Refs(Into, Guard);
  const Bounds &Known = *boundsOf(Item.Expression);
  std::string Data = Into.spell(Item.Expression);
  RefText Result =
      Refs.elements(Item.Expression, L.P.text(Item.Expression), "0");
  Result.ElementSize = fmt::format("sizeof({}[0])", Data);
  Result.Dimensions = {
      dimensionText(Known.Start, Known.Length, "1", Result.ElementSize, "-1")};
  if (Item.Section->RowLength.empty())
    return Result;
  auto Value = [&](const Formula &Bound) {
    std::string Name = Into.fresh("row");
    Into.line("const offloadcc_index {} = {};", Name,
              Refs.guarded("(offloadcc_index)(" + Into.spell(Bound) + ")"));
    return Name;
  };
  Result.ElementSize = fmt::format("sizeof({}[0][0])", Data);
  std::string Start = Value(Item.Section->RowStart);
  Result.Dimensions.push_back(dimensionText(
      Start, Value(Item.Section->RowLength), "1", Result.ElementSize, "-1"));
  return Result;
}

std::string RegionData::item(Code &Into, const ImplicitItem &Item) const {
  RefWriter Refs(Into, Guard);
  std::vector<std::string> Flags = implicitFlags(Item);
  auto Flag = [&](bool Wanted, const char *Name) {
    if (Wanted)
      Flags.push_back(fmt::format("OFFLOADCC_{}", Name));
  };
  if (Item.namesOnlyPointer()) {
    Flag(Item.Member.has_value(), "EXACT");
    return itemText(Flags, Refs.describe(Item).initializer(Into));
  }
  bool IsPointer = !Item.Member && Item.Expression &&
                   Item.Expression->getType()->isPointerType() &&
                   !isa<CXXThisExpr>(Item.Expression) && !Item.AsValue;
  Flag(!Item.Section || Item.Section->RowLength.empty(), "EXACT");
  Flag(IsPointer, "INFERRED");
  if (IsPointer && Item.Section) {
    Flag(Item.Section->MayOvershoot, "MAY_OVERSHOOT");
    return itemText(Flags, section(Into, Item).initializer(Into));
  }
  std::string Touched = "0";
  if (Item.Section) {
    Touched = Into.fresh("touched");
    Into.line("const offloadcc_ref {} = {};", Touched,
              section(Into, Item).initializer(Into));
    Touched.insert(0, "&");
  }
  return itemText(Flags, Refs.describe(Item).initializer(Into), "0", Touched);
}

void RegionData::addItems(Code &Into, ArrayRef<ImplicitItem> Implicit,
                          std::vector<std::string> &Items) const {
  for (const ImplicitItem &Item : Implicit)
    Items.push_back(item(Into, Item));
}

std::string RegionData::declareReaches(Code &Into, const Kernel &K) const {
  std::vector<std::string> Records;
  for (const Reach &Known : K.Reaches) {
    std::vector<std::string> Flags;
    auto Flag = [&](bool Wanted, const char *Name) {
      if (Wanted)
        Flags.push_back(fmt::format("OFFLOADCC_REACH_{}", Name));
    };
    QualType Type = Known.Data->getType();
    const VarDecl *Variable = variableOf(Known.Data);
    if (const auto *Static = dyn_cast<MemberExpr>(Known.Data))
      Variable = dyn_cast<VarDecl>(Static->getMemberDecl());
    bool IsMember = !Variable && isa<MemberExpr>(Known.Data);
    Flag(Known.MayWrite, "WRITES");
    Flag(!Known.IsFollowed, "COMPARED");
    Flag(Type->isArrayType(), "ARRAY");
    Flag(Known.IsOpenEnded, "OPEN_ENDED");
    Flag(Known.KeepsDeviceValue, "DEVICE_VALUE");

    std::string Object = Into.spell(Known.Data), Size = "0", Range = "0, 0, 0";
    if (Type->isPointerType() && Type->getPointeeType()->isRecordType() &&
        !Type->getPointeeType()->isIncompleteType())
      Size = fmt::format("sizeof(*{})", Object);
    if (Known.Touched) {
      const Bounds &Found = *boundsOf(Known.Data);
      Flag(true, "TOUCHED");
      Flag(Known.Touched->MayOvershoot, "MAY_OVERSHOOT");
      Range = fmt::format("{}, {}, sizeof({}[0])", Found.Start, Found.Length,
                          Object);
    } else if (Known.IsOneObject && Size != "0") {
      Flag(true, "TOUCHED");
      Range = "0, 1, " + Size;
    }
    bool IsAddress = Type->isPointerType() || Type->isArrayType();
    std::string Address =
        IsMember ? "0, " + RefWriter(Into, Guard).guarded("(void *)&" + Object)
                 : fmt::format("(void *){}{}, 0", IsAddress ? "" : "&", Object);
    addReaches(Records, Flags,
               fmt::format("{}, {}, {}, {}",
                           stringLiteral(Variable ? Variable->getNameAsString()
                                                  : L.P.text(Known.Data)),
                           Address, Size, Range),
               Known.Listed, Known.SameSizeClasses);
  }
  return declareList(Into, "offloadcc_reach", "reaches", Records);
}

void addReaches(std::vector<std::string> &Records,
                std::vector<std::string> Flags, const std::string &Fields,
                ArrayRef<const DataRef *> Listed, const std::string &Classes) {
  auto Add = [&](const std::string &Clause) {
    Records.push_back(
        fmt::format("{{{}, {}, {}, {}}}", joinFlags(Flags), Fields, Clause,
                    Classes.empty() ? "0" : stringLiteral(Classes)));
    Flags = {"OFFLOADCC_REACH_AGAIN"};
  };
  if (Listed.empty())
    Add("0");
  for (const auto &[Number, Ref] : llvm::enumerate(Listed))
    if (llvm::none_of(Listed.take_front(Number), [&](const DataRef *Inner) {
          return Inner->Text == Ref->Text;
        }))
      Add(stringLiteral(Ref->Text));
}

} // namespace offloadcc
