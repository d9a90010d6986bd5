#include "Scope.h"
#include "Items.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace offloadcc {

Scope::Scope(const Lowering &L, const Kernel &K, Code &Host)
    : L(L), P(L.P), K(K), IsCxx(P.Context.getLangOpts().CPlusPlus), Host(Host),
      Types(P) {
  if (L.Device)
    Keys = L.Device->Arguments;
  Arguments.resize(Keys.size());
}

std::string Scope::argument(const std::string &Key, StringRef Kind,
                            const std::string &Text, const std::string &Address,
                            const std::string &Size) {
  size_t Slot = llvm::find(Keys, Key) - Keys.begin();
  if (Slot == Keys.size()) {
    Keys.push_back(Key);
    Arguments.emplace_back();
  }
  Arguments[Slot] = fmt::format("{{OFFLOADCC_{}, {}, (void *){}, {}}}",
                                Kind.str(), stringLiteral(Text), Address, Size);
  return fmt::format("offloadcc_args[{}]", Slot);
}

std::string Scope::declareArguments() {
  for (const auto &[Key, Argument] : llvm::zip(Keys, Arguments))
    if (Argument.empty()) {
      P.Diags.error(K.Region->Location,
                    fmt::format("this region uses '{}' under '__MIC__', where "
                                "the host does not have it",
                                Key));
      P.Diags.note(K.Region->Location,
                   "declare it inside the region, or for the host too");
    }
  L.Out.Interface.Arguments = Keys;
  return declareList(Host, "offloadcc_capture", "captures", Arguments);
}

const Expr *Scope::sampleOf(const Private &Data) const {
  if (Data.Ref)
    return Data.Ref->Base.Value;
  for (const Use &U : K.Used.of(Data.Variable))
    if (U.Where)
      return U.Where;
  return nullptr;
}

std::string Scope::nameOf(const Private &Data) const {
  if (!Data.Variable) {
    auto First = llvm::find_if(K.Used.Members,
                               [&](const Use &U) { return Data.isNamedBy(U); });
    return fmt::format("offloadcc_{}_{}",
                       cast<MemberExpr>(Data.Ref->Base.Value)
                           ->getMemberDecl()
                           ->getNameAsString(),
                       First - K.Used.Members.begin());
  }
  std::string Name = Data.Variable->getNameAsString();
  if (!IsCxx || !Data.Variable->isFileVarDecl())
    return Name;
  auto First = K.Used.of(Data.Variable).begin();
  for (const Use &U : K.Used.of(Data.Variable))
    if (U.Where && U.Where->getBeginLoc() != U.Where->getEndLoc())
      return fmt::format("offloadcc_{}_{}", Name,
                         &*First - K.Used.Variables.data());
  return Name;
}

std::string Scope::typeOf(const Private &Data) {
  std::string Name = nameOf(Data);
  if (Data.Variable && !isOuter(Data))
    return fmt::format("__typeof__({})", Data.Variable->getNameAsString());
  std::string &Known = TypesByName[Name];
  if (!Known.empty())
    return Known;
  std::string Sample = hostName(Host, Data.Variable, sampleOf(Data));
  if (!isOuter(Data) ||
      (IsCxx && Sample == Name && !Data.type()->isVariablyModifiedType()))
    return Known = fmt::format("__typeof__({})", Sample);
  std::string Written =
      StringRef(declarator(Data.type(), "", Sample)).trim().str();
  if (llvm::all_of(Written, [](char C) { return C != '(' && C != '['; }))
    return Known = Written;
  Types.line("typedef __typeof__({}) offloadcc_{}_type;", Written, Name);
  return Known = fmt::format("offloadcc_{}_type", Name);
}

void Scope::declareView(Code &Into, const Private &Data,
                        const std::string &Address) {
  std::string Type = typeOf(Data), Name = nameOf(Data);
  if (!Data.type()->isArrayType())
    Into.line("{0} {1} = ({0}){2};", Type, Name, Address);
  else if (IsCxx)
    Into.line("{0} &{1} = *({0} *){2};", Type, Name, Address);
  else
    Into.line("__typeof__(&(*({0} *)0)[0]) {1} = (void *){2};", Type, Name,
              Address);
}

/// \p Sample is an expression of \p Type that the host can measure.
std::string Scope::declarator(QualType Type, const std::string &Inner,
                              const std::string &Sample) {
  const auto *Alias = Type->getAs<TypedefType>();
  bool Opaque = IsCxx
                    ? !Type->isVariablyModifiedType()
                    : Alias && Alias == Type.getTypePtr() &&
                          Alias->getDecl()->isDefinedOutsideFunctionOrMethod();
  if (!Opaque && Type->isPointerType()) {
    QualType Target = Type->getPointeeType();
    std::string Pointer =
        fmt::format("*{}{}{}{}", Type.isConstQualified() ? "const " : "",
                    Type.isVolatileQualified() ? "volatile " : "",
                    Type.isRestrictQualified() ? "__restrict " : "", Inner);
    return declarator(Target,
                      Target->isArrayType() || Target->isFunctionType()
                          ? '(' + Pointer + ')'
                          : Pointer,
                      "(*" + Sample + ")");
  }
  if (const ArrayType *Array = P.Context.getAsArrayType(Type);
      Array && !Opaque) {
    std::string Extent;
    if (const auto *Fixed = dyn_cast<ConstantArrayType>(Array)) {
      Extent = std::to_string(Fixed->getZExtSize());
    } else if (isa<VariableArrayType>(Array)) {
      Extent = Host.fresh("extent");
      Host.line("offloadcc_index {} = OFFLOADCC_EXTENT({});", Extent, Sample);
      Types.line(
          "const offloadcc_index {} = OFFLOADCC_VALUE(offloadcc_index, {});",
          Extent,
          argument("the length of " + Sample, "BY_VALUE", Sample, "&" + Extent,
                   "sizeof(offloadcc_index)"));
    }
    return declarator(Array->getElementType(),
                      fmt::format("{}[{}]", Inner, Extent), Sample + "[0]");
  }
  if (std::string Leaf = Opaque && !IsCxx ? "" : leafName(Type, Sample);
      !Leaf.empty())
    return Leaf + ' ' + Inner;
  std::string Printed;
  llvm::raw_string_ostream Stream(Printed);
  PrintingPolicy Policy = P.Context.getPrintingPolicy();
  Policy.Bool = P.Context.getLangOpts().Bool;
  (Opaque ? Type : Type.getCanonicalType()).print(Stream, Policy, Inner);
  return Printed;
}

/// A name for a type that cannot just be printed, or nothing.
std::string Scope::leafName(QualType Type, const std::string &Sample) {
  const TagDecl *Tag = Type->getAsTagDecl();
  if (!IsCxx && Tag && !Tag->isDefinedOutsideFunctionOrMethod())
    return (Type.isConstQualified() ? "const " : "") + tagName(Tag);
  if (!IsCxx && (!Tag || Tag->hasNameForLinkage()))
    return "";
  std::string Name = Host.fresh("type");
  (IsCxx ? Host : Types).line("typedef __typeof__({}) {};", Sample, Name);
  return Name;
}

std::string Scope::fieldList(const RecordDecl *Record) {
  std::string Fields;
  for (const FieldDecl *Field : Record->fields()) {
    if (Field->isAnonymousStructOrUnion()) {
      const RecordDecl *Inner = Field->getType()->getAsRecordDecl();
      Fields +=
          fmt::format("{} {}", Inner->getKindName().str(), fieldList(Inner));
    } else {
      Fields += declarator(Field->getType(), Field->getName().str(), "");
    }
    if (Field->isBitField())
      Fields += fmt::format(" : {}", Field->getBitWidthValue());
    if (unsigned Bits = Field->getMaxAlignment())
      Fields += fmt::format(" __attribute__((aligned({})))", Bits / 8);
    Fields += "; ";
  }
  std::string Attributes =
      Record->hasAttr<PackedAttr>() ? " __attribute__((packed))" : "";
  if (unsigned Bits = Record->getMaxAlignment())
    Attributes += fmt::format(" __attribute__((aligned({})))", Bits / 8);
  return fmt::format("{{ {}}}{}", Fields, Attributes);
}

/// Declares a local struct, union or enum again, the first time it is asked.
std::string Scope::tagName(const TagDecl *Tag) {
  if (Tag->getDefinition())
    Tag = Tag->getDefinition();
  if (auto Known = Tags.find(Tag); Known != Tags.end())
    return Known->second;
  std::string Name = Tags[Tag] = fmt::format(
      "{} {}", Tag->getKindName().str(),
      Tag->getIdentifier() ? Tag->getName().str() : Host.fresh("unnamed"));
  if (const auto *Enum = dyn_cast<EnumDecl>(Tag)) {
    std::vector<std::string> Values;
    for (const EnumConstantDecl *Value : Enum->enumerators())
      Values.push_back(fmt::format("{} = {}", Value->getName().str(),
                                   Value->getInitVal().getExtValue()));
    Types.line("{} {{ {} }};", Name, fmt::join(Values, ", "));
  } else if (Tag->isCompleteDefinition()) {
    std::string Fields = fieldList(cast<RecordDecl>(Tag));
    const auto *Pack = Tag->getAttr<MaxFieldAlignmentAttr>();
    if (Pack)
      Types.line("_Pragma(\"pack(push, {})\")", Pack->getAlignment() / 8);
    Types.line("{} {};", Name, Fields);
    if (Pack)
      Types.line("_Pragma(\"pack(pop)\")");
    Types.line("_Static_assert(sizeof({}) == {}, \"the host's layout\");", Name,
               P.Context.getASTRecordLayout(cast<RecordDecl>(Tag))
                   .getSize()
                   .getQuantity());
  }
  return Name;
}

void Scope::redeclareLocalNames() {
  if (IsCxx)
    return;
  llvm::DenseSet<const IdentifierInfo *> Words;
  for (unsigned Index = K.Tokens.First; Index <= K.Tokens.Last; ++Index)
    if (P.Tokens[Index].Token.is(tok::identifier))
      Words.insert(P.Tokens[Index].Token.getIdentifierInfo());
  std::vector<const NamedDecl *> Visible =
      localDeclarations(P, K.Statements.front(), K.Region->Function);

  // An inner declaration hides an outer one.
  llvm::StringSet<> Taken;
  for (const NamedDecl *D : llvm::reverse(Visible)) {
    auto IsNamed = [&](const NamedDecl *Part) {
      return Words.contains(Part->getIdentifier());
    };
    std::string Name = D->getNameAsString();
    const auto *Enum = dyn_cast<EnumDecl>(D);
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (const auto *Tag = dyn_cast<TagDecl>(D)) {
      if ((IsNamed(Tag) && Taken.insert("tag " + Name).second) ||
          (Enum && llvm::any_of(Enum->enumerators(), IsNamed)))
        tagName(Tag);
    } else if (!IsNamed(D) || !Taken.insert(Name).second) {
      continue;
    } else if (const auto *Alias = dyn_cast<TypedefNameDecl>(D)) {
      Types.line("typedef {};", declarator(Alias->getUnderlyingType(), Name,
                                           "(*(" + Name + " *)0)"));
    } else if (isa<FunctionDecl>(D) ||
               (Variable && Variable->hasExternalStorage() &&
                K.Region->isLEO())) {
      Types.line("extern {};",
                 declarator(cast<ValueDecl>(D)->getType(), Name, Name));
    }
  }
}

} // namespace offloadcc
