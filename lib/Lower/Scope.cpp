#include "Scope.h"
#include "Items.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace offloadcc {

Scope::Scope(const Lowering &L, const Kernel &K, Code &Host)
    : L(L), P(L.P), K(K), IsCxx(P.Context.getLangOpts().CPlusPlus), Host(Host),
      Types(P), Locals(P, *K.Region, K.Tokens.First) {
  if (L.Device)
    Keys = L.Device->Arguments;
  Arguments.resize(Keys.size());
  for (const auto &[Slot, Key] : llvm::enumerate(Keys))
    Slots[Key] = Slot;
  for (const auto &[Index, U] : llvm::enumerate(K.Used.Variables)) {
    Naming &Known =
        Namings.try_emplace(U.Variable, Naming{Index}).first->second;
    if (!U.Where)
      continue;
    Known.Sample = Known.Sample ? Known.Sample : U.Where;
    Known.IsQualified |= U.Where->getBeginLoc() != U.Where->getEndLoc();
    Known.IsAlwaysConst &= U.Where->getType().isConstQualified();
  }
}

std::string Scope::argument(const std::string &Key, StringRef Kind,
                            const std::string &Text, const std::string &Address,
                            const std::string &Size) {
  size_t Slot = Slots.try_emplace(Key, Keys.size()).first->second;
  if (Slot == Keys.size()) {
    Keys.push_back(Key);
    Arguments.emplace_back();
  }
  std::string Enumerator = "OFFLOADCC_" + Kind.str();
  if (Address == '&' + Text && Size == "sizeof(" + Text + ")" &&
      isValidAsciiIdentifier(Text))
    Arguments[Slot] =
        fmt::format("OFFLOADCC_CAPTURE({}, {})", Enumerator, Text);
  else if (Kind == spelling(CaptureKind::Pointer) && Address == Text &&
           Size == "0")
    Arguments[Slot] = fmt::format("OFFLOADCC_CAPTURE_POINTER({})", Text);
  else
    Arguments[Slot] = record({{"kind", Enumerator},
                              {"name", stringLiteral(Text)},
                              {"host", asPointer(Address)},
                              {"size", Size}});
  return fmt::format("offloadcc_args[{}]", Slot);
}

std::string Scope::argument(const std::string &Capture) {
  Keys.push_back(Capture);
  Arguments.push_back(Capture);
  return fmt::format("offloadcc_args[{}]", Keys.size() - 1);
}

List Scope::declareArguments() {
  for (const auto &[Key, Argument] : llvm::zip(Keys, Arguments))
    if (Argument.empty())
      reportDeviceOnlyData(P, *K.Region, Key);
  L.Out.Arguments = Keys;
  return declareList(Host, "offloadcc_capture", Host.fresh("captures"),
                     Arguments);
}

const Expr *Scope::sampleOf(const Private &Data) const {
  return Data.Ref ? Data.Ref->Base.Value : Namings.lookup(Data.Variable).Sample;
}

std::string Scope::nameOf(const Private &Data) const {
  if (!Data.Variable) {
    auto First = llvm::find_if(K.Used.Members,
                               [&](const Use &U) { return Data.isNamedBy(U); });
    return derivedName(shortNameOf(Data.Ref->Base.Value),
                       fmt::format("member{}", First - K.Used.Members.begin()));
  }
  std::string Name = Data.Variable->getNameAsString();
  Naming Known = Namings.lookup(Data.Variable);
  return IsCxx && Known.IsQualified
             ? derivedName(Name, fmt::format("global{}", Known.FirstUse))
             : Name;
}

/// Whether the type's text means the same whatever is declared around it.
static bool holdsOnlyKeywords(StringRef Type, const ASTContext &Context) {
  SmallVector<StringRef> Words;
  llvm::SplitString(Type, Words, " *");
  return llvm::all_of(Words, [&](StringRef Word) {
    auto Known = Context.Idents.find(Word);
    return Known != Context.Idents.end() &&
           Known->second->isKeyword(Context.getLangOpts());
  });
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
      (IsCxx && Sample == Name && !Data.type()->isVariablyModifiedType())) {
    // The lambda around the region has a constant copy of it.
    Naming Uses = Namings.lookup(Data.Variable);
    bool IsCopy = Uses.Sample && Uses.IsAlwaysConst && !Data.Ref &&
                  !Data.type().isConstQualified() &&
                  Data.Variable->getDeclContext() != K.Region->Function;
    return Known =
               fmt::format("__typeof__({}){}", Sample, IsCopy ? " const" : "");
  }
  std::string Written =
      StringRef(declarator(Data.type(), "", Sample)).trim().str();
  if (IsCxx ? isValidAsciiIdentifier(Written)
            : holdsOnlyKeywords(Written, P.Context))
    return Known = Written;
  Known = derivedName(Name, "type");
  Types.line("typedef __typeof__({}) {};", Written, Known);
  return Known;
}

std::string Scope::alignmentOf(const Private &Data) const {
  unsigned Bits = Data.Variable ? Data.Variable->getMaxAlignment() : 0;
  return Bits ? fmt::format(" __attribute__((__aligned__({})))", Bits / 8) : "";
}

void Scope::declareView(Code &Into, const Private &Data,
                        const std::string &Address) {
  std::string Type = typeOf(Data), Name = nameOf(Data);
  if (!Data.type()->isArrayType())
    Into.line("{0} {1} = ({0}){2};", Type, Name, Address);
  else if (IsCxx)
    Into.line("{0} &{1} = *({0} *){2};", Type, Name, Address);
  else
    Into.line("OFFLOADCC_DECAYED({0}) {1} = (void *){2};", Type, Name, Address);
}

/// \p Sample is an expression of \p Type that the host can measure.
std::string Scope::declarator(QualType Type, const std::string &Inner,
                              const std::string &Sample) {
  if (Type->isVariablyModifiedType() && Type->isPointerType())
    // Measuring evaluates the sample, which must then load nothing.
    return declarator(
        Type->getPointeeType(),
        LocalTypes::pointerTo(Type.getDesugaredType(P.Context), Inner),
        isValidAsciiIdentifier(Sample)
            ? "(*" + Sample + ")"
            : fmt::format("(*(__typeof__({}))0)", Sample));
  if (const ArrayType *Array = P.Context.getAsArrayType(Type);
      Array && Type->isVariablyModifiedType()) {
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
  if (!IsCxx)
    return Locals.declarator(Type, Inner);
  std::string Name = Host.fresh("type");
  Host.line("typedef __typeof__({}) {};", Sample, Name);
  return Name + ' ' + Inner;
}

void Scope::redeclareLocalNames() {
  const LocalNames &Visible = LocalNames::of(P, K.Region->Function);
  // The kernel evaluates the bounds of the region's private sections.
  llvm::SetVector<const NamedDecl *> Named;
  for (TokenRange Text : {K.Tokens, P.Tokens.pragma(K.Region->Token)})
    Named.insert_range(Visible.namedIn(P.Tokens, Text, K.Tokens.First));
  for (const NamedDecl *D : Named) {
    std::string Name = D->getNameAsString();
    const auto *Alias = dyn_cast<TypedefNameDecl>(D);
    HasUsersNames |= Alias || D->isLocalExternDecl();
    if (Alias && Alias->getUnderlyingType()->isVariablyModifiedType())
      Types.line("typedef {};", declarator(Alias->getUnderlyingType(), Name,
                                           "(*(" + Name + " *)0)"));
    else if (!IsCxx && isa<TypeDecl, EnumConstantDecl>(D))
      Locals.redeclare(D);
    else if (!IsCxx && D->isLocalExternDecl())
      Types.line("extern {}{};",
                 isa<VarDecl>(D) && cast<VarDecl>(D)->getTLSKind() ? "__thread "
                                                                   : "",
                 Locals.declarator(cast<ValueDecl>(D)->getType(), Name));
  }
}

} // namespace offloadcc
