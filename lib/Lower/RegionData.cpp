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

std::string RegionData::declareBound(Code &Into, const Expr *Data,
                                     StringRef Role,
                                     const std::string &Value) const {
  if (llvm::all_of(Value, llvm::isDigit))
    return Value;
  std::string Name = Into.fresh(shortNameOf(Data), Role);
  Into.line("const offloadcc_inferred {} = {};", Name,
            RefWriter(Into, Guard).guarded(Value));
  return Name;
}

void RegionData::evaluate(Code &Into, const Expr *Data,
                          const InferredSection &Section,
                          ArrayRef<HostRead> Shared) {
  RefWriter Refs(Into, Guard);
  std::string Start =
      declareBound(Into, Data, "from", Into.spell(Section.Start));
  std::string Length = Into.spell(Section.Length);
  if (!Shared.empty()) {
    std::vector<std::string> Reads;
    for (const HostRead &Read : Shared)
      Reads.push_back(
          record({{"name", stringLiteral(Read.Text)},
                  {"address",
                   Refs.guarded("(void *)(" + Into.spell(Read.Address) + ")")},
                  {"size", std::to_string(Read.Size)}}));
    std::string Site = L.site(Into), Pointer = Into.spell(Data);
    Length = fmt::format(
        "offloadcc_acc_check_length({}, {}, (void *){}, {}, {}, "
        "sizeof({}[0]), {})",
        Site, stringLiteral(L.P.text(Data)), Pointer, Start, Length, Pointer,
        declareList(Into, "offloadcc_variable",
                    Into.fresh(shortNameOf(Data), "inputs"), Reads)
            .arguments());
  }
  Sections.push_back({Data, Start, declareBound(Into, Data, "count", Length)});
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
  Result.Dimensions = {{Data, Known.Start, Known.Length, Result.ElementSize}};
  if (Item.Section->RowLength.empty())
    return Result;
  Result.ElementSize = fmt::format("sizeof({}[0][0])", Data);
  Result.Dimensions.push_back(
      {Data + "[0]",
       declareBound(Into, Item.Expression, "from",
                    Into.spell(Item.Section->RowStart)),
       declareBound(Into, Item.Expression, "count",
                    Into.spell(Item.Section->RowLength)),
       Result.ElementSize});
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
  std::string Touched =
      Item.Section ? "&" + section(Into, Item).declare(Into) : "0";
  return itemText(Flags, Refs.describe(Item).initializer(Into), "0", Touched);
}

void RegionData::addItems(Code &Into, ArrayRef<ImplicitItem> Implicit,
                          std::vector<std::string> &Items) const {
  for (const ImplicitItem &Item : Implicit)
    Items.push_back(item(Into, Item));
}

List RegionData::declareReaches(Code &Into, const Kernel &K) const {
  std::vector<std::string> Records;
  for (const Reach &Known : K.Reaches) {
    ReachText Text;
    auto Flag = [&](bool Wanted, const char *Name) {
      if (Wanted)
        Text.Flags.push_back(fmt::format("OFFLOADCC_REACH_{}", Name));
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

    std::string Object = Into.spell(Known.Data);
    if (Type->isPointerType() && Type->getPointeeType()->isRecordType() &&
        !Type->getPointeeType()->isIncompleteType())
      Text.Size = fmt::format("sizeof(*{})", Object);
    if (Known.Touched) {
      const Bounds &Found = *boundsOf(Known.Data);
      Flag(true, "TOUCHED");
      Flag(Known.Touched->MayOvershoot, "MAY_OVERSHOOT");
      Text.Start = Found.Start;
      Text.Length = Found.Length;
      Text.Pitch = fmt::format("sizeof({}[0])", Object);
    } else if (Known.IsOneObject && Text.Size != "0") {
      Flag(true, "TOUCHED");
      Text.Length = "1";
      Text.Pitch = Text.Size;
    }
    Text.Name = Variable ? Variable->getNameAsString() : L.P.text(Known.Data);
    Text.Data = IsMember                                       ? "0"
                : Type->isPointerType() || Type->isArrayType() ? Object
                                                               : '&' + Object;
    if (IsMember)
      Text.Pointer = RefWriter(Into, Guard).guarded("(void *)&" + Object);
    Text.Classes = Known.SameSizeClasses;
    Text.addRecords(Records, Known.Listed);
  }
  return declareList(Into, "offloadcc_reach", Into.fresh("reaches"), Records);
}

void ReachText::addRecords(std::vector<std::string> &Records,
                           ArrayRef<const DataRef *> Listed) const {
  std::string How = joinFlags(Flags);
  auto Add = [&](const std::string &Clause) {
    Records.push_back(record(
        {{"", fmt::format("OFFLOADCC_REACH({}, {}, {})", stringLiteral(Name),
                          Data, std::exchange(How, "OFFLOADCC_REACH_AGAIN"))},
         {"pointer", Pointer},
         {"size", Size},
         {"start", Start},
         {"length", Length},
         {"pitch", Pitch},
         {"clause", Clause},
         {"classes", Classes.empty() ? "0" : stringLiteral(Classes)}}));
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
