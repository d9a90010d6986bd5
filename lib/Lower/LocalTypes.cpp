#include "LocalTypes.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace offloadcc {
namespace {

std::string qualifiersOf(QualType Type) {
  return fmt::format("{}{}{}", Type.isLocalConstQualified() ? "const " : "",
                     Type.isLocalVolatileQualified() ? "volatile " : "",
                     Type.isLocalRestrictQualified() ? "__restrict " : "");
}

/// The attributes that change a layout, aliasing or how a value is passed.
std::string attributesOf(const Decl *D) {
  std::vector<std::string> List;
  if (D->hasAttr<PackedAttr>())
    List.emplace_back("__packed__");
  if (unsigned Bits = D->getMaxAlignment())
    List.push_back(fmt::format("__aligned__({})", Bits / 8));
  if (D->hasAttr<MayAliasAttr>())
    List.emplace_back("__may_alias__");
  if (D->hasAttr<MSStructAttr>())
    List.emplace_back("__ms_struct__");
  if (isa<RecordDecl>(D) && D->hasAttr<TransparentUnionAttr>())
    List.emplace_back("__transparent_union__");
  return List.empty()
             ? ""
             : fmt::format(" __attribute__(({}))", fmt::join(List, ", "));
}

} // namespace

LocalTypes::LocalTypes(const Program &P, const Construct &Region,
                       unsigned Place)
    : P(P), Region(Region), Place(Place),
      Visible(LocalNames::of(P, Region.Function)), Aliases(P), Forward(P) {}

std::string LocalTypes::pointerTo(QualType Pointer, const std::string &Inner) {
  std::string Text = '*' + qualifiersOf(Pointer) + Inner;
  QualType Target = Pointer->getPointeeType();
  return Target->isArrayType() || Target->isFunctionType() ? '(' + Text + ')'
                                                           : Text;
}

std::string LocalTypes::declarator(QualType Type, const std::string &Inner) {
  const clang::Type *Bare = Type.getTypePtr();
  auto Specified = [&](const std::string &Name) {
    return qualifiersOf(Type) + Name + (Inner.empty() ? "" : " ") + Inner;
  };
  if (const auto *Alias = dyn_cast<TypedefType>(Bare);
      Alias && !Type->isVariablyModifiedType())
    return Specified(nameOf(Alias->getDecl()));
  if (isa<TagType>(Bare))
    return Specified(nameOf(Bare->getAsTagDecl()));
  if (QualType Meant = Type.getSingleStepDesugaredType(P.Context);
      Meant != Type)
    return declarator(Meant, Inner);
  if (isa<PointerType>(Bare))
    return declarator(Type->getPointeeType(), pointerTo(Type, Inner));
  if (const ArrayType *Array = P.Context.getAsArrayType(Type)) {
    const auto *Fixed = dyn_cast<ConstantArrayType>(Array);
    return declarator(Array->getElementType(),
                      fmt::format("{}[{}]", Inner,
                                  Fixed ? std::to_string(Fixed->getZExtSize())
                                  : isa<VariableArrayType>(Array) ? "*"
                                                                  : ""));
  }
  if (const auto *Atomic = dyn_cast<AtomicType>(Bare))
    return Specified(
        fmt::format("_Atomic({})", declarator(Atomic->getValueType(), "")));
  if (const auto *Function = dyn_cast<FunctionType>(Bare);
      Function && Function->getCallConv() == CC_C)
    return declarator(Function->getReturnType(), Inner + parameters(*Function));
  std::string Printed;
  llvm::raw_string_ostream Stream(Printed);
  PrintingPolicy Policy = P.Context.getPrintingPolicy();
  Policy.Bool = P.Context.getLangOpts().Bool;
  Type.getCanonicalType().print(Stream, Policy, Inner);
  return Printed;
}

std::string LocalTypes::parameters(const FunctionType &Function) {
  const auto *Prototype = dyn_cast<FunctionProtoType>(&Function);
  if (!Prototype)
    return "()";
  std::vector<std::string> List;
  for (QualType Parameter : Prototype->getParamTypes()) {
    // What `va_list` decays to has no name.
    const auto *Decayed = dyn_cast<DecayedType>(Parameter);
    List.push_back(
        declarator(Decayed ? Decayed->getOriginalType() : Parameter, ""));
  }
  if (Prototype->isVariadic())
    List.emplace_back("...");
  return List.empty() ? "(void)" : fmt::format("({})", fmt::join(List, ", "));
}

void LocalTypes::redeclare(const NamedDecl *D) {
  nameOf(isa<EnumConstantDecl>(D) ? cast<EnumDecl>(D->getDeclContext())
                                  : cast<TypeDecl>(D));
}

std::string LocalTypes::declarations() const {
  std::string Text = Aliases.str() + Forward.str();
  for (const auto &[End, Definition] : Definitions)
    Text += Definition;
  return Text;
}

/// Whether the name of \p D means \p D at the region.
bool LocalTypes::keepsName(const NamedDecl *D) const {
  using Space = LocalNames::Space;
  if (!D->getIdentifier())
    return false;
  const NamedDecl *Meant =
      Visible.find(D->getIdentifier(),
                   isa<TagDecl>(D) ? Space::Tag : Space::Ordinary, Place);
  return Meant ? declaresSameEntity(Meant, D)
               : D->isDefinedOutsideFunctionOrMethod();
}

std::string LocalTypes::nameOf(const TypeDecl *D) {
  const auto *Tag = dyn_cast<TagDecl>(D);
  if (Tag && Tag->getDefinition())
    D = Tag = Tag->getDefinition();
  const Decl *Key = D->getCanonicalDecl();
  if (auto Known = Names.find(Key); Known != Names.end())
    return Known->second;
  if (D->isDefinedOutsideFunctionOrMethod()) {
    std::string Name = fileScopeName(D);
    return Names[Key] = Name;
  }

  std::string Name = keepsName(D) ? D->getName().str() : Aliases.fresh("local");
  if (Tag)
    Name = fmt::format("{} {}", Tag->getKindName().str(), Name);
  Names[Key] = Name;
  Code Definition(P);
  if (!Tag) {
    defineAlias(cast<TypedefNameDecl>(D), Name, Definition);
  } else if (!Tag->isCompleteDefinition()) {
    Forward.line("{};", Name);
  } else if (const auto *Enum = dyn_cast<EnumDecl>(Tag)) {
    defineEnum(Enum, Name, Definition);
  } else {
    Forward.line("{};", Name);
    defineRecord(cast<RecordDecl>(Tag), Name, Definition);
  }
  Definitions[P.Tokens.indexOf(D->getEndLoc())] += Definition.str();
  return Name;
}

std::string LocalTypes::fileScopeName(const TypeDecl *D) {
  std::string Name = D->getName().str();
  const auto *Tag = dyn_cast<TagDecl>(D);
  const auto *Enum = dyn_cast<EnumDecl>(D);
  if (Name.empty() && Enum)
    return declarator(Enum->getIntegerType().getCanonicalType(), "");
  if (Name.empty())
    // The comma drops the sample's qualifiers.
    Name = fmt::format("__typeof__(((void)0, {}))", sampleOf(Tag));
  else if (Tag && Tag->isImplicit() && Name == "__va_list_tag")
    return "__typeof__((*(__builtin_va_list *)0)[0])";
  else if (Tag)
    Name = fmt::format("{} {}", Tag->getKindName().str(), Name);
  if (keepsName(D))
    return Name;
  std::string Alias = Aliases.fresh("outer");
  Aliases.line("typedef {} {};", Name, Alias);
  return Alias;
}

/// An expression of the type, made from the declaration that defines it.
std::string LocalTypes::sampleOf(const TagDecl *Unnamed) {
  const Decl *Next = Unnamed->getNextDeclInContext();
  while (Next && !isa<DeclaratorDecl, TypedefNameDecl>(Next))
    Next = Next->getNextDeclInContext();
  QualType Type;
  std::string Sample;
  if (const auto *Alias = dyn_cast_or_null<TypedefNameDecl>(Next)) {
    Type = Alias->getUnderlyingType();
    Sample = fmt::format("(*({} *)0)", Alias->getName().str());
  } else if (const auto *Object = dyn_cast_or_null<DeclaratorDecl>(Next)) {
    Type = Object->getType();
    Sample = Object->getName().str();
    if (const auto *Field = dyn_cast<FieldDecl>(Object)) {
      const RecordDecl *Holder = Field->getParent();
      while (Holder->isAnonymousStructOrUnion())
        Holder = cast<RecordDecl>(Holder->getParent());
      Sample = fmt::format("(({} *)0)->{}", nameOf(Holder), Sample);
    }
  }
  while (!Type.isNull() && (Type->isPointerType() || Type->isArrayType())) {
    Type = Type->isPointerType()
               ? Type->getPointeeType()
               : Type->getAsArrayTypeUnsafe()->getElementType();
    Sample += "[0]";
  }
  if (Type.isNull() || !declaresSameEntity(Type->getAsTagDecl(), Unnamed)) {
    P.Diags.error(Region.Location, "this region uses a type that has no name");
    P.Diags.note(Unnamed->getLocation(), "give it a tag here");
  }
  return Sample;
}

void LocalTypes::defineAlias(const TypedefNameDecl *Alias,
                             const std::string &Name, Code &Into) {
  Into.line("typedef {}{};", declarator(Alias->getUnderlyingType(), Name),
            attributesOf(Alias));
}

void LocalTypes::defineEnum(const EnumDecl *Enum, const std::string &Name,
                            Code &Into) {
  std::vector<std::string> Values;
  for (const EnumConstantDecl *Value : Enum->enumerators())
    Values.push_back(fmt::format("{} = {}",
                                 keepsName(Value) ? Value->getName().str()
                                                  : Aliases.fresh("enumerator"),
                                 integerLiteral(Value->getInitVal())));
  QualType Integer = Enum->getIntegerType().getCanonicalType();
  std::string Attributes = attributesOf(Enum);
  if (const auto *Mode = Enum->getAttr<ModeAttr>())
    Attributes += fmt::format(" __attribute__((__mode__({})))",
                              Mode->getMode()->getName().str());
  Into.line("{}{} {{ {} }}{};", Name,
            Enum->isFixed() ? " : " + declarator(Integer, "") : "",
            fmt::join(Values, ", "), Attributes);
  Into.line("_Static_assert(sizeof({}) == {}, \"the host's layout\");", Name,
            P.Context.getTypeSizeInChars(Integer).getQuantity());
}

std::string LocalTypes::fieldList(const RecordDecl *Record) {
  std::string Fields;
  for (const FieldDecl *Field : Record->fields()) {
    const RecordDecl *Inner = Field->getType()->getAsRecordDecl();
    Fields += Field->isAnonymousStructOrUnion()
                  ? Inner->getKindName().str() + ' ' + fieldList(Inner)
                  : declarator(Field->getType(), Field->getName().str());
    if (Field->isBitField())
      Fields += fmt::format(" : {}", Field->getBitWidthValue());
    Fields += attributesOf(Field) + "; ";
  }
  return fmt::format("{{ {}}}{}", Fields, attributesOf(Record));
}

void LocalTypes::defineRecord(const RecordDecl *Record, const std::string &Name,
                              Code &Into) {
  std::string Fields = fieldList(Record);
  // Another packing may be in force at the end of the function.
  const auto *Pack = Record->getAttr<MaxFieldAlignmentAttr>();
  bool SetsPacking = Pack || !P.Tokens.Settings.empty();
  if (SetsPacking)
    Into.line(R"pack(_Pragma("pack(push)") _Pragma("pack({})"))pack",
              Pack ? std::to_string(Pack->getAlignment() / 8) : "");
  Into.line("{} {};", Name, Fields);
  if (SetsPacking)
    Into.line("_Pragma(\"pack(pop)\")");

  const ASTRecordLayout &Layout = P.Context.getASTRecordLayout(Record);
  std::string Same = fmt::format(
      "sizeof({0}) == {1} && __alignof__({0}) == {2}", Name,
      Layout.getSize().getQuantity(), Layout.getAlignment().getQuantity());
  for (const Decl *Member : Record->decls()) {
    const auto *Indirect = dyn_cast<IndirectFieldDecl>(Member);
    const FieldDecl *Field =
        Indirect ? Indirect->getAnonField() : dyn_cast<FieldDecl>(Member);
    if (Field && Field->getIdentifier() && !Field->isBitField())
      Same += fmt::format(
          " && __builtin_offsetof({}, {}) == {}", Name, Field->getName().str(),
          P.Context.getFieldOffset(cast<ValueDecl>(Member)) / 8);
  }
  Into.line("_Static_assert({}, \"the host's layout\");", Same);
}

} // namespace offloadcc
