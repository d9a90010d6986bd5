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

std::string DimensionText::initializer() const {
  if (Stride != "1" || Pitch != fmt::format("sizeof({}[0])", Base))
    return record({{"start", Start},
                   {"length", Length},
                   {"stride", Stride},
                   {"pitch", Pitch},
                   {"extent", Extent}});
  if (Extent == "-1")
    return fmt::format("OFFLOADCC_SECTION({}, {}, {})", Base, Start, Length);
  if (Start == "0" && Length == Extent)
    return fmt::format("OFFLOADCC_WHOLE_ARRAY({})", Base);
  return fmt::format("OFFLOADCC_ARRAY_SECTION({}, {}, {})", Base, Start,
                     Length);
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
  List Dims;
  if (!Dimensions.empty())
    Dims =
        declareList(Host, "offloadcc_dim", Host.fresh(Name, "dims"),
                    llvm::to_vector_of<std::string>(llvm::map_range(
                        Dimensions, std::mem_fn(&DimensionText::initializer))));
  std::string Spelling = stringLiteral(Text);
  std::vector<Field> Fields;
  if (!Dimensions.empty() && ElementSize == Dimensions.back().Pitch)
    Fields = {{"", fmt::format("OFFLOADCC_ELEMENTS({}, {}, {})", Spelling, Data,
                               Dims.Name)}};
  else if (Dimensions.empty() && Data == '&' + Name &&
           ElementSize == fmt::format("sizeof({})", Name))
    Fields = {{"", fmt::format("OFFLOADCC_OBJECT({}, {})", Spelling, Name)}};
  else
    Fields = {{"text", Spelling},
              {"data", asPointer(Data)},
              {"element_size", ElementSize},
              {"dims", Dims.Name},
              {"rank", Dims.Count}};
  Fields.insert(Fields.end(), {{"pointer", Pointer}, {"variable", Variable}});
  return record(Fields);
}

std::string RefText::declare(Code &Host) const {
  std::string Value = initializer(Host), Ref = Host.fresh(Name, "ref");
  Host.line("const offloadcc_ref {} = {};", Ref, Value);
  return Ref;
}

std::string RefWriter::addressOf(const Expr *Pointer) {
  Pointer = Pointer->IgnoreParenImpCasts();
  return Pointer->getType()->isPointerType() && Pointer->isLValue()
             ? guarded("(void *)&" + Host.spell(Pointer))
             : "0";
}

RefText RefWriter::whole(const std::string &Name, const std::string &Object,
                         QualType Type, const std::string &Text) const {
  if (!Type->isArrayType())
    return {Name, Text, guarded("&" + Object), sizeOf(Object, Type)};
  std::string Size = sizeOf(Object + "[0]", elementOf(Type));
  std::string Extent = extentOf(Object, Type);
  return {Name,
          Text,
          guarded(Object),
          Size,
          {{Object, "0", Extent == "-1" ? "0" : Extent, Size, "1", Extent}}};
}

RefText RefWriter::describe(const DataRef &Ref) {
  const Expr *Base = Ref.Base.Value;
  std::string Name = shortNameOf(Base), Object = Host.spell(Base);
  QualType Type = Base->getType();
  if (Ref.Dimensions.empty())
    return whole(Name, Object, Type, Ref.Text);

  RefText Result{Name, Ref.Text, guarded(Object), "", {}, addressOf(Base)};
  for (const Dimension &Dim : Ref.Dimensions) {
    std::string Start = guarded(Host.index(Dim.Start.Value));
    std::string Stride = guarded(Host.index(Dim.Stride.Value, "1"));
    std::string Extent = extentOf(Object, Type);
    std::string Length = guarded(Host.index(Dim.Length.Value, "1"));
    if (!Dim.Length && !Dim.IsIndex && Extent != "-1") {
      if (Dim.Start) {
        std::string Once = Host.fresh(Name, "origin");
        Host.line("const offloadcc_index {} = {};", Once, Start);
        Start = Once;
      }
      Length = Dim.Stride ? fmt::format("offloadcc_trips({} - {} - 1, {})",
                                        Extent, Start, Stride)
                          : fmt::format("{} - {}", Extent, Start);
    }
    Type = elementOf(Type);
    Result.ElementSize = sizeOf(Object + "[0]", Type);
    Result.Dimensions.push_back(
        {Object, Start, Length, Result.ElementSize, Stride, Extent});
    Object += "[0]";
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
  return {shortNameOf(Base),
          Text,
          guarded(Object),
          Size,
          {{Object, "0", guarded(Length), Size, "1", Extent}},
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
    return {shortNameOf(Root), Place.Text, Address, std::to_string(Place.Size)};
  RefText Result{shortNameOf(Root), Place.Text, "0", "0", {}, Address};
  if (Place.ElementSize) {
    Result.Data = guarded(Host.spell(Root));
    Result.ElementSize = std::to_string(Place.ElementSize);
  }
  if (Place.Count > 1)
    Result.Dimensions = {
        {"", "0", std::to_string(Place.Count), std::to_string(Place.Pitch)}};
  return Result;
}

RefText RefWriter::describe(const ImplicitItem &Item) {
  if (Item.Member)
    return describe(*Item.Member, Item.Expression);
  std::string Text = nameOf(Host.P, Item);
  if (Item.namesOnlyPointer())
    return {shortNameOf(Item.Expression), Text, "0", "0", {},
            addressOf(Item.Expression)};
  if (Item.Expression && isDataPointer(Item.Expression->getType()) &&
      !Item.AsValue)
    return elements(Item.Expression, Text, "1");
  if (!Item.Variable)
    return whole(shortNameOf(Item.Expression), Host.spell(Item.Expression),
                 Item.Expression->getType(), Text);
  return whole(Item.Variable->getNameAsString(),
               hostName(Host, Item.Variable, Item.Expression),
               objectType(Item.Variable), Text);
}

std::string itemText(const std::vector<std::string> &Flags,
                     const std::string &Ref, const std::string &Into,
                     const std::string &Alloc, const std::string &Align) {
  return record({{"flags", joinFlags(Flags)},
                 {"ref", Ref},
                 {"into", Into},
                 {"alloc", Alloc},
                 {"align", Align}});
}

std::string hostName(Code &Host, const VarDecl *Variable, const Expr *Sample) {
  return Sample ? Host.spell(Sample) : Variable->getNameAsString();
}

} // namespace offloadcc
