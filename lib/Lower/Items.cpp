#include "Items.h"

using namespace clang;

namespace offloadcc {
namespace {

QualType elementOf(QualType Type) {
  return Type->isPointerType() ? Type->getPointeeType()
                               : Type->getAsArrayTypeUnsafe()->getElementType();
}

std::string sizeOf(const std::string &Object, QualType Type) {
  return Type->isIncompleteType() ? "1" : fmt::format("sizeof({})", Object);
}

std::string extentOf(const std::string &Object, QualType Type) {
  return Type->isArrayType() && !Type->isIncompleteArrayType()
             ? fmt::format("OFFLOADCC_EXTENT({})", Object)
             : "-1";
}

} // namespace

std::string dimensionText(const std::string &Start, const std::string &Length,
                          const std::string &Stride, const std::string &Pitch,
                          const std::string &Extent) {
  return fmt::format("{{{}, {}, {}, {}, {}}}", Start, Length, Stride, Pitch,
                     Extent);
}

bool mayBeConstant(const Expr *Data) {
  QualType Type = Data->getType();
  if (isDataPointer(Type))
    Type = Type->getPointeeType();
  // A jagged array's rows come back, and not its pointers.
  while (!Type.isConstQualified() &&
         (isDataPointer(Type) || Type->isArrayType()))
    Type = elementOf(Type);
  return Type.isConstQualified();
}

std::vector<std::string> implicitFlags(const ImplicitItem &Item) {
  std::vector<std::string> Flags;
  auto Flag = [&](bool Wanted, const char *Name) {
    if (Wanted)
      Flags.push_back(fmt::format("OFFLOADCC_{}", Name));
  };
  Flag(!Item.namesOnlyPointer() || Item.AssignedUnseen, "IMPLICIT");
  Flag(Item.Followed, "FOLLOWED");
  Flag(Item.IsFunction, "FUNCTION");
  Flag(Item.Assigned, "ASSIGNED");
  Flag(Item.MustBePresent, "PRESENT");
  Flag(Item.OnlyIfPartlyPresent, "NO_CREATE");
  Flag(Item.In, "IN");
  Flag(Item.Out, "OUT");
  Flag(Item.In && !Item.Out, "UNWRITTEN");
  Flag(Item.Out && (Item.Member || Item.OnlyIfPartlyPresent ||
                    !Item.Expression || mayBeConstant(Item.Expression)),
       "CONSTANT");
  return Flags;
}

std::string RefText::initializer(Code &Host) const {
  return fmt::format("{{{}, (void *){}, {}, {}, {}, {}}}", stringLiteral(Text),
                     Data, ElementSize,
                     declareList(Host, "offloadcc_dim", "section", Dimensions),
                     Pointer, Variable);
}

std::string RefWriter::addressOf(const Expr *Pointer) {
  Pointer = Pointer->IgnoreParenImpCasts();
  return Pointer->getType()->isPointerType() && Pointer->isLValue()
             ? guarded("(void *)&" + Host.spell(Pointer))
             : "0";
}

RefText RefWriter::whole(const std::string &Object, QualType Type,
                         const std::string &Text) const {
  if (!Type->isArrayType())
    return {Text, guarded("&" + Object), sizeOf(Object, Type)};
  std::string Size = sizeOf(Object + "[0]", elementOf(Type));
  std::string Extent = extentOf(Object, Type);
  return {
      Text,
      guarded(Object),
      Size,
      {dimensionText("0", Extent == "-1" ? "0" : Extent, "1", Size, Extent)}};
}

RefText RefWriter::describe(const DataRef &Ref) {
  const Expr *Base = Ref.Base.Value;
  std::string Object = Host.spell(Base);
  QualType Type = Base->getType();
  if (Ref.Dimensions.empty())
    return whole(Object, Type, Ref.Text);

  RefText Result{Ref.Text, guarded(Object), "", {}, addressOf(Base)};
  for (const Dimension &Dim : Ref.Dimensions) {
    std::string Start = guarded(Host.index(Dim.Start.Value));
    std::string Stride = guarded(Host.index(Dim.Stride.Value, "1"));
    std::string Extent = extentOf(Object, Type);
    std::string Length = guarded(Host.index(Dim.Length.Value, "1"));
    if (!Dim.Length && !Dim.IsIndex && Extent != "-1") {
      if (Dim.Start) {
        std::string Once = Host.fresh("start");
        Host.line("const offloadcc_index {} = {};", Once, Start);
        Start = Once;
      }
      Length = Dim.Stride ? fmt::format("offloadcc_trips({} - {} - 1, {})",
                                        Extent, Start, Stride)
                          : fmt::format("{} - {}", Extent, Start);
    }
    Object += "[0]";
    Type = elementOf(Type);
    Result.ElementSize = sizeOf(Object, Type);
    Result.Dimensions.push_back(
        dimensionText(Start, Length, Stride, Result.ElementSize, Extent));
  }
  return Result;
}

RefText RefWriter::elements(const Expr *Base, const std::string &Text,
                            const std::string &Length) {
  std::string Object = Host.spell(Base), Element = Object + "[0]";
  QualType Type = elementOf(Base->getType());
  for (; Base->getType()->isArrayType() && Type->isArrayType();
       Type = elementOf(Type))
    Element += "[0]";
  std::string Size = sizeOf(Element, Type), Extent = "-1";
  if (extentOf(Object, Base->getType()) != "-1")
    Extent = fmt::format("(offloadcc_index)(sizeof({}) / {})", Object, Size);
  return {Text,
          guarded(Object),
          Size,
          {dimensionText("0", guarded(Length), "1", Size, Extent)},
          addressOf(Base)};
}

RefText RefWriter::describe(const MemberPlace &Place, const Expr *Root) const {
  std::string Address = fmt::format("(offloadcc_size){}{} + {}",
                                    isDataPointer(Root->getType()) ? "" : "&",
                                    Host.spell(Root), Place.Offsets.front());
  for (uint64_t Offset : llvm::drop_begin(Place.Offsets))
    Address = fmt::format("offloadcc_load_address({}) + {}", Address, Offset);
  Address = guarded("(void *)(" + Address + ")");
  if (Place.Size)
    return {Place.Text, Address, std::to_string(Place.Size)};
  RefText Result{Place.Text, "0", "0", {}, Address};
  if (Place.ElementSize) {
    Result.Data = guarded(Host.spell(Root));
    Result.ElementSize = std::to_string(Place.ElementSize);
  }
  if (Place.Count > 1)
    Result.Dimensions = {dimensionText("0", std::to_string(Place.Count), "1",
                                       std::to_string(Place.Pitch), "-1")};
  return Result;
}

RefText RefWriter::describe(const ImplicitItem &Item) {
  if (Item.Member)
    return describe(*Item.Member, Item.Expression);
  std::string Text = nameOf(Host.P, Item);
  if (Item.namesOnlyPointer())
    return {Text, "0", "0", {}, addressOf(Item.Expression)};
  if (Item.Expression && isDataPointer(Item.Expression->getType()) &&
      !Item.AsValue)
    return elements(Item.Expression, Text, "1");
  if (!Item.Variable)
    return whole(Host.spell(Item.Expression), Item.Expression->getType(), Text);
  return whole(hostName(Host, Item.Variable, Item.Expression),
               objectType(Item.Variable), Text);
}

std::string itemText(const std::vector<std::string> &Flags,
                     const std::string &Ref, const std::string &Into,
                     const std::string &Alloc, const std::string &Align) {
  return fmt::format("{{{}, {}, {}, {}, {}}}", joinFlags(Flags), Ref, Into,
                     Alloc, Align);
}

std::string declareList(Code &Host, StringRef Type, StringRef Stem,
                        const std::vector<std::string> &Elements) {
  if (Elements.empty())
    return "0, 0";
  std::string Name = Host.fresh(Stem);
  if (Elements.size() == 1) {
    Host.line("const {} {}[] = {{{}}};", Type.str(), Name, Elements.front());
  } else {
    Host.line("const {} {}[] = {{", Type.str(), Name);
    for (const std::string &Element : Elements)
      Host.line("{},", Element);
    Host.line("}};");
  }
  return fmt::format("{}, {}", Name, Elements.size());
}

std::string hostName(Code &Host, const VarDecl *Variable, const Expr *Sample) {
  return Sample ? Host.spell(Sample) : Variable->getNameAsString();
}

} // namespace offloadcc
