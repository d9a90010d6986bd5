#include "Instantiations.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/QualTypeNames.h"
#include "clang/Basic/SourceManager.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

/// A template argument, and how the template's text names it.
struct Binding {
  std::string Name;
  TemplateArgument Value;
};

void bindNames(const TemplateParameterList *Parameters,
               ArrayRef<TemplateArgument> Arguments,
               std::vector<Binding> &Found) {
  if (!Parameters)
    return;
  for (auto [Parameter, Argument] : llvm::zip(*Parameters, Arguments))
    if (Parameter->getIdentifier() && !Parameter->isImplicit())
      Found.push_back({Parameter->getName().str(), Argument});
}

/// Some arguments, such as the type of an `auto` parameter, have no name but
/// `decltype(parameter)`. A declaration in one of \p Scopes may hide that.
void bindParameters(const FunctionDecl *Instance, const FunctionDecl *Pattern,
                    ArrayRef<const DeclContext *> Scopes,
                    std::vector<Binding> &Found) {
  for (const ParmVarDecl *Parameter : Instance->parameters()) {
    auto HasName = [&](const Decl *D) {
      return isa<NamedDecl>(D) &&
             cast<NamedDecl>(D)->getDeclName() == Parameter->getDeclName();
    };
    auto Hides = [&](const DeclContext *Scope) {
      const auto *Inner = dyn_cast<FunctionDecl>(Scope);
      return (Inner && Inner != Instance &&
              llvm::any_of(Inner->parameters(), HasName)) ||
             llvm::any_of(Scope->decls(), [&](const Decl *D) {
               return !isa<ParmVarDecl>(D) && HasName(D);
             });
    };
    const auto *Written = llvm::find_if(Pattern->parameters(), HasName);
    if (Parameter->getIdentifier() && Written != Pattern->param_end() &&
        !(*Written)->isParameterPack() && llvm::none_of(Scopes, Hides))
      Found.push_back(
          {fmt::format("decltype({})", Parameter->getName().str()),
           TemplateArgument(Parameter->getType().getCanonicalType())});
  }
}

/// The arguments of \p Instance and of the templates around it.
std::vector<Binding> bindingsOf(const DeclContext *Instance) {
  std::vector<Binding> Found;
  // A member that is defined outside its class names the class's parameters.
  SmallVector<const TemplateParameterList *> Renamed;
  auto NoteRenamed = [&](const auto *Pattern) {
    for (unsigned Index = 0; Index < Pattern->getNumTemplateParameterLists();
         ++Index)
      if (!Pattern->getTemplateParameterList(Index)->empty())
        Renamed.push_back(Pattern->getTemplateParameterList(Index));
  };
  SmallVector<const DeclContext *> Scopes;
  while (!Instance->isFileContext()) {
    Scopes.push_back(Instance);
    const DeclContext *Outer = Instance->getParent();
    if (const auto *Function = dyn_cast<FunctionDecl>(Instance)) {
      const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
      const TemplateArgumentList *Arguments =
          Function->getTemplateSpecializationArgs();
      const TemplateParameterList *Parameters =
          Pattern ? Pattern->getDescribedTemplateParams() : nullptr;
      if (Parameters && Arguments) {
        bindNames(Parameters, Arguments->asArray(), Found);
        bindParameters(Function, Pattern, Scopes, Found);
      }
      if (Pattern)
        NoteRenamed(Pattern);
      if (Function->getFriendObjectKind())
        Outer = Function->getLexicalParent();
    } else if (const auto *Class = dyn_cast<CXXRecordDecl>(Instance)) {
      const CXXRecordDecl *Pattern = Class->getTemplateInstantiationPattern();
      const auto *Made = dyn_cast<ClassTemplateSpecializationDecl>(Class);
      if (Pattern && Made)
        bindNames(Renamed.empty() ? Pattern->getDescribedTemplateParams()
                                  : Renamed.pop_back_val(),
                  Made->getTemplateInstantiationArgs().asArray(), Found);
      if (Pattern && Renamed.empty())
        NoteRenamed(Pattern);
    }
    Instance = Outer;
  }
  return Found;
}

/// The local variables from outside \p D that it names.
VariableSet variablesOf(const Program &P, const Construct &D) {
  VariableSet Found;
  for (auto [C, Ref] : D.items())
    if (const Expr *Root = rootOf(Ref.Base.Value); Root && variableOf(Root))
      Found.insert(variableOf(Root));
  if (D.Body)
    for (const Use &U : collectUses(P, D.Body).Variables)
      Found.insert(U.Variable);
  const FunctionDecl *Pattern = D.Function->getTemplateInstantiationPattern();
  Found.remove_if([&](const VarDecl *Variable) {
    auto IsPack = [&](const ParmVarDecl *Written) {
      return Written->isParameterPack() &&
             Written->getDeclName() == Variable->getDeclName();
    };
    return !Variable->isLocalVarDeclOrParm() || !Variable->getIdentifier() ||
           Variable->getType()->isVariablyModifiedType() ||
           P.Tokens.indexOf(Variable->getLocation()) > D.Token ||
           (Pattern && llvm::any_of(Pattern->parameters(), IsPack));
  });
  return Found;
}

/// What offloadcc_shape gives.
struct Shape {
  uint64_t Value;
  QualType Core;
};

Shape shapeOf(ASTContext &Context, QualType Type) {
  auto Layer = [&](QualType Inner, uint64_t Number) {
    constexpr uint64_t Spread = 1000003;
    Shape Within = shapeOf(Context, Inner.getCanonicalType());
    return Shape{Within.Value * Spread + Number, Within.Core};
  };
  if (Type.isConstQualified()) {
    Qualifiers Others;
    QualType Bare = Context.getUnqualifiedArrayType(Type, Others);
    Others.removeConst();
    return Layer(Context.getQualifiedType(Bare, Others), 1);
  }
  if (const auto *Array = Context.getAsConstantArrayType(Type))
    return Layer(Array->getElementType(), 5 + Array->getZExtSize());
  if (Type->isReferenceType())
    return Layer(Type->getPointeeType(), Type->isLValueReferenceType() ? 3 : 4);
  if (Type->isPointerType() && !Type.hasQualifiers())
    return Layer(Type->getPointeeType(), 2);
  return {0, Type};
}

/// Nothing unless all of \p Arguments, with their packs opened, are types.
std::vector<QualType> typesIn(ArrayRef<TemplateArgument> Arguments) {
  std::vector<QualType> Types;
  for (const TemplateArgument &Written : Arguments)
    for (const TemplateArgument &Each :
         Written.getKind() == TemplateArgument::Pack ? Written.pack_elements()
                                                     : ArrayRef(Written)) {
      if (Each.getKind() != TemplateArgument::Type)
        return {};
      Types.push_back(Each.getAsType());
    }
  return Types;
}

/// What offloadcc_argument gives.
std::vector<QualType> argumentsOf(ASTContext &Context, QualType Type) {
  const auto *Made = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type->getAsCXXRecordDecl());
  if (!Made || Type.hasQualifiers())
    return {};
  ArrayRef<TemplateArgument> All = Made->getTemplateArgs().asArray();
  if (All.size() != 2 || All[0].getKind() != TemplateArgument::Type ||
      All[1].getKind() != TemplateArgument::Integral ||
      !Context.hasSameType(All[1].getIntegralType(), Context.UnsignedLongTy))
    return typesIn(All);
  return {All[0].getAsType(),
          Context.getConstantArrayType(Context.CharTy,
                                       llvm::APInt(All[1].getAsIntegral()) + 1,
                                       nullptr, ArraySizeModifier::Normal, 0)};
}

/// The entries of the text that defines \p Class, if a mark can go there.
std::optional<TokenRange> definitionOf(const Program &P,
                                       const CXXRecordDecl *Class) {
  if (!Class || !Class->hasDefinition())
    return std::nullopt;
  Class = Class->getDefinition();
  SourceRange Range;
  if (Class->isLambda()) {
    const Stmt *Body = Class->getLambdaCallOperator()->getBody();
    if (const FunctionDecl *Pattern =
            Class->getLambdaCallOperator()->getTemplateInstantiationPattern();
        !Body && Pattern)
      Body = Pattern->getBody();
    if (Body)
      Range = {Class->getLocation(), Body->getEndLoc()};
  } else if (Class->getIdentifier()) {
    const CXXRecordDecl *Pattern = Class->getTemplateInstantiationPattern();
    Range = (Pattern ? Pattern : Class)->getBraceRange();
  }
  if (Range.isInvalid())
    return std::nullopt;
  return P.Tokens.rangeOf(Range);
}

/// A marked header is copied into the rewritten source. That is a last resort
/// for a library's, and is never done to the language's own.
bool mayMark(const Program &P, const CXXRecordDecl &Class, bool IsLastResort) {
  const SourceManager &Sources = P.Context.getSourceManager();
  if (!Sources.isInSystemHeader(Sources.getExpansionLoc(Class.getLocation())))
    return true;
  for (const DeclContext *Scope = &Class; Scope; Scope = Scope->getParent())
    if (Scope->isStdNamespace())
      return false;
  return IsLastResort;
}

std::optional<std::string> negated(const std::optional<std::string> &Test) {
  return Test ? std::optional("!(" + *Test + ")") : std::nullopt;
}

} // namespace

std::optional<std::string> InstantiationTests::test(const Construct &Wanted,
                                                    const Construct &Other) {
  if (Test Found = test(Wanted.Function, Other.Function, Wanted.Token))
    return Found;
  // Some arguments, such as templates and references, show only in these.
  VariableSet Others = variablesOf(P, Other);
  for (const VarDecl *Mine : variablesOf(P, Wanted))
    for (const VarDecl *Theirs : Others)
      if (Mine->getLocation() == Theirs->getLocation())
        if (Test Found =
                compare(fmt::format("decltype({})", Mine->getName().str()),
                        Mine->getType(), Theirs->getType(), Wanted.Token))
          return Found;
  return std::nullopt;
}

InstantiationTests::Test InstantiationTests::test(const DeclContext *Wanted,
                                                  const DeclContext *Other,
                                                  unsigned Place) {
  struct ByContext : std::map<const DeclContext *, std::vector<Binding>> {};
  auto Bindings = [&](const DeclContext *Instance) -> ArrayRef<Binding> {
    auto [Known, IsNew] = P.memo<ByContext>().try_emplace(Instance);
    if (IsNew)
      Known->second = bindingsOf(Instance);
    return Known->second;
  };
  for (const Binding &Mine : Bindings(Wanted))
    for (const Binding &Theirs : Bindings(Other))
      if (Mine.Name == Theirs.Name)
        if (Test Found = compare(Mine.Name, Mine.Value, Theirs.Value, Place))
          return Found;
  return std::nullopt;
}

InstantiationTests::Test
InstantiationTests::compare(const std::string &Name,
                            const TemplateArgument &Wanted,
                            const TemplateArgument &Other, unsigned Place) {
  if (Wanted.getKind() != Other.getKind() || Wanted.structurallyEquals(Other))
    return std::nullopt;
  switch (Wanted.getKind()) {
  case TemplateArgument::Type:
    return compare(Name, Wanted.getAsType(), Other.getAsType(), Place);
  case TemplateArgument::Integral: {
    auto Bits = [](const TemplateArgument &Number) {
      return Number.getAsIntegral().extOrTrunc(64).getZExtValue();
    };
    if (Bits(Wanted) == Bits(Other))
      return std::nullopt;
    return fmt::format("(unsigned long){} == {}UL", Name, Bits(Wanted));
  }
  case TemplateArgument::Declaration:
    if (!Wanted.getParamTypeForDecl()->isPointerType())
      return std::nullopt;
    for (const TemplateArgument *Named : {&Wanted, &Other})
      if (canName(Named->getAsDecl(), Place)) {
        PrintingPolicy Policy = P.Context.getPrintingPolicy();
        Policy.SuppressUnwrittenScope = true;
        std::string Qualified;
        llvm::raw_string_ostream Stream(Qualified);
        Named->getAsDecl()->getNameForDiagnostic(Stream, Policy,
                                                 /*Qualified=*/true);
        return fmt::format("{0} {1} (decltype({0}))&::{2}", Name,
                           Named == &Wanted ? "==" : "!=", Qualified);
      }
    return std::nullopt;
  case TemplateArgument::Pack:
    if (Wanted.pack_size() != Other.pack_size())
      return fmt::format("sizeof...({}) == {}", Name, Wanted.pack_size());
    return compareArguments(fmt::format("offloadcc_list<{}...>", Name),
                            typesIn(Wanted), typesIn(Other), Place);
  default:
    return std::nullopt;
  }
}

InstantiationTests::Test InstantiationTests::compare(const std::string &Name,
                                                     QualType Wanted,
                                                     QualType Other,
                                                     unsigned Place) {
  Wanted = Wanted.getCanonicalType();
  Other = Other.getCanonicalType();
  if (Wanted == Other)
    return std::nullopt;
  auto IsNamed = [&](QualType Type) -> Test {
    if (!canName(Type, Place))
      return std::nullopt;
    PrintingPolicy Policy = P.Context.getPrintingPolicy();
    Policy.SuppressUnwrittenScope = true;
    return fmt::format(
        "__is_same({}, {})", Name,
        TypeName::getFullyQualifiedName(Type, P.Context, Policy,
                                        /*WithGlobalNsPrefix=*/true));
  };
  if (Wanted->isBuiltinType())
    return IsNamed(Wanted);

  Shape Mine = shapeOf(P.Context, Wanted), Theirs = shapeOf(P.Context, Other);
  if (Mine.Value != Theirs.Value)
    return fmt::format("offloadcc_shape<{}>::value == {}UL", Name, Mine.Value);
  if (Mine.Value)
    return compare(fmt::format("typename offloadcc_shape<{}>::core", Name),
                   Mine.Core, Theirs.Core, Place);
  if (Test Found = IsNamed(Wanted))
    return Found;
  auto ByMark = [&](QualType Marked, bool IsLastResort) -> Test {
    const CXXRecordDecl *Class = Marked->getAsCXXRecordDecl();
    if (!Class || !mayMark(P, *Class, IsLastResort))
      return std::nullopt;
    return Marked == Wanted ? hasMark(Name, Wanted, Other)
                            : negated(hasMark(Name, Other, Wanted));
  };
  if (Test Found = ByMark(Wanted, /*IsLastResort=*/false))
    return Found;
  if (Test Found = negated(IsNamed(Other)))
    return Found;
  if (Test Found = ByMark(Other, /*IsLastResort=*/false))
    return Found;
  if (Wanted->isEnumeralType() != Other->isEnumeralType())
    return fmt::format("{}__is_enum({})", Other->isEnumeralType() ? "!" : "",
                       Name);
  if (Test Found = compareArguments(Name, argumentsOf(P.Context, Wanted),
                                    argumentsOf(P.Context, Other), Place))
    return Found;
  auto SizeOf = [&](QualType Type) {
    return Type->isRecordType() && !Type->isIncompleteType()
               ? P.Context.getTypeSizeInChars(Type).getQuantity()
               : 0;
  };
  if (SizeOf(Wanted) && SizeOf(Other) && SizeOf(Wanted) != SizeOf(Other))
    return fmt::format("offloadcc_size_of<{}>(0) == {}", Name, SizeOf(Wanted));
  if (Test Found = ByMark(Wanted, /*IsLastResort=*/true))
    return Found;
  return ByMark(Other, /*IsLastResort=*/true);
}

InstantiationTests::Test
InstantiationTests::compareArguments(const std::string &Name,
                                     ArrayRef<QualType> Wanted,
                                     ArrayRef<QualType> Other, unsigned Place) {
  for (size_t Index = 0; Index < std::max(Wanted.size(), Other.size());
       ++Index) {
    auto At = [&](ArrayRef<QualType> Types) -> QualType {
      return Index < Types.size() ? Types[Index] : P.Context.VoidTy;
    };
    if (Test Found =
            compare(fmt::format("typename offloadcc_argument<{}, {}>::type",
                                Name, Index),
                    At(Wanted), At(Other), Place))
      return Found;
  }
  return std::nullopt;
}

InstantiationTests::Test InstantiationTests::hasMark(const std::string &Name,
                                                     QualType Wanted,
                                                     QualType Other) {
  const CXXRecordDecl *Class = Wanted->getAsCXXRecordDecl();
  std::optional<TokenRange> Text = definitionOf(P, Class);
  if (!Text || Wanted.hasQualifiers())
    return std::nullopt;
  Test Applies = "true";
  if (definitionOf(P, Other->getAsCXXRecordDecl()) == Text)
    Applies = test(Class, Other->getAsCXXRecordDecl(), Text->First);
  if (!Applies)
    return std::nullopt;
  Ends[Text->First] = Text->Last;
  Mark Next{static_cast<int>(Marks.size()),
            Class->isLambda() ? "" : Class->getName().str()};
  return fmt::format(
      "offloadcc_has_mark<{}, {}>(0)", Name,
      Marks.try_emplace({Text->First, *Applies}, Next).first->second.Number);
}

void InstantiationTests::addMarks(Edits &Changes) const {
  // Unlike text around a token, a replacement is also part of an expression.
  auto Wrap = [&](unsigned Index, const std::string &Before,
                  const std::string &After) {
    std::set<std::string> Macros;
    Changes.replace(
        {Index, Index},
        Before + renderExpression(P.Tokens, Changes, {Index, Index}, Macros) +
            After);
  };
  for (const auto &[Key, Each] : Marks) {
    const auto &[First, Applies] = Key;
    if (Each.Class.empty()) {
      Wrap(First,
           fmt::format("::offloadcc_marked<{}, ({})>(", Each.Number, Applies),
           "");
      Wrap(Ends.at(First), "", ")");
    } else {
      Wrap(First, "",
           fmt::format(" static_assert(sizeof(::offloadcc_marker<{}, {}, "
                       "({})>), \"\");",
                       Each.Class, Each.Number, Applies));
    }
  }
}

/// Whether the qualified name of \p D, if it is public, means it at \p Place.
bool InstantiationTests::canName(const NamedDecl *D, unsigned Place) const {
  if (!D->getIdentifier() || !D->isDefinedOutsideFunctionOrMethod() ||
      !D->getDeclContext()->getRedeclContext()->isFileContext())
    return false;
  if (const auto *Function = dyn_cast<FunctionDecl>(D);
      Function && Function->isFunctionTemplateSpecialization())
    return false;
  if (const auto *Made = dyn_cast<ClassTemplateSpecializationDecl>(D)) {
    if (!llvm::all_of(Made->getTemplateArgs().asArray(),
                      [&](const TemplateArgument &Argument) {
                        return canName(Argument, Place);
                      }))
      return false;
    D = Made->getSpecializedTemplate();
  }
  const Decl *First = D->getCanonicalDecl();
  return !First->getFriendObjectKind() &&
         P.Tokens.indexOf(First->getLocation()) < Place;
}

bool InstantiationTests::canName(const TemplateArgument &Argument,
                                 unsigned Place) const {
  if (Argument.getKind() == TemplateArgument::Pack)
    return llvm::all_of(
        Argument.pack_elements(),
        [&](const TemplateArgument &Each) { return canName(Each, Place); });
  return Argument.getKind() == TemplateArgument::Type
             ? canName(Argument.getAsType(), Place)
             : Argument.getKind() == TemplateArgument::Integral &&
                   Argument.getIntegralType()->isBuiltinType();
}

bool InstantiationTests::canName(QualType Type, unsigned Place) const {
  Type = shapeOf(P.Context, Type.getCanonicalType()).Core;
  if (const TagDecl *Tag = Type->getAsTagDecl())
    return canName(Tag, Place);
  if (const auto *Function = Type->getAs<FunctionProtoType>())
    return canName(Function->getReturnType(), Place) &&
           llvm::all_of(Function->getParamTypes(), [&](QualType Parameter) {
             return canName(Parameter, Place);
           });
  return (Type->isBuiltinType() && !Type->isNullPtrType()) ||
         Type->isAnyComplexType() || Type->isVectorType();
}

} // namespace offloadcc
