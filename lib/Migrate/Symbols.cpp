#include "Symbols.h"
#include "ClangFaults.h"
#include "Text/Layout.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "offloadcc/Directive/Listings.h"
#include "clang/AST/Attr.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

using CK = ClauseKind;
using Role = TokenLog::Role;

bool hasMark(const Decl *D) {
  return llvm::any_of(
      D->specific_attrs<AnnotateAttr>(), [](const AnnotateAttr *Note) {
        return !Note->isInherited() && Note->getAnnotation() == MarkAnnotation;
      });
}

bool isAtNamespaceScope(const Decl *D) {
  return D->getLexicalDeclContext()->getRedeclContext()->isFileContext();
}

class SymbolTranslator {
public:
  explicit SymbolTranslator(Unit &U) : U(U), P(U.P), Log(P.Tokens) {}

  void run() {
    for (const Directive &D : U.Read.Directives)
      if (!D.isLEO())
        U.learn(Fact::UsesOpenACC);
    for (const Construct &D : P.Constructs)
      learnFrom(D);
    translateMarkedRanges();
    for (const Construct &D : P.Constructs)
      if (!D.Function)
        translateAtFileScope(D);
    for (const Directive &D : U.Read.Directives)
      if (D.Kind == DirectiveKind::Routine)
        translateRoutine(D);
    for (const FunctionDecl *Function : U.Functions)
      if (hasMark(Function) && !holdsRegion(Function)) {
        reach(Function, /*IsLEO=*/true);
        Wrapped.try_emplace(Function);
      }
    for (const FunctionDecl *Function : U.Functions)
      if (Function->isThisDeclarationADefinition() &&
          !Function->isTemplated() && Function->isExternallyVisible() &&
          !Function->isInlined() && isCalledByAnotherFile(Function)) {
        reach(Function, !U.knows(Fact::UsesOpenACC));
        Wrapped.try_emplace(Function);
      }
    for (const VarDecl *Global : U.Globals)
      if (hasMark(Global) && !isDataPointer(Global->getType()) &&
          !needsLink(U, Global))
        U.learn(Fact::Declared, Global);
    for (const auto &[Function, Variant] : Wrapped)
      wrap(Function, Variant);
    declareGlobals();
  }

private:
  unsigned indexOf(const Decl *D) const {
    return Log.indexOf(D->getLocation());
  }

  bool isInBlock(const Decl *D) const {
    return llvm::any_of(
        Blocks, [&](TokenRange Range) { return Range.contains(indexOf(D)); });
  }

  bool holdsRegion(const FunctionDecl *Function) const {
    return llvm::any_of(P.Constructs, [&](const Construct &D) {
      return declaresSameEntity(D.Function, Function) &&
             (D.isCompute() || D.isLEO());
    });
  }

  bool isCalledByAnotherFile(const FunctionDecl *Function) const {
    return !Reached.contains(Function->getCanonicalDecl()) &&
           U.knows(Fact::RunsOnDevice, Function);
  }

  void reach(const FunctionDecl *Function, bool IsLEO) {
    if (!Function || Function->isDependentContext() ||
        !Reached.insert(Function->getCanonicalDecl()).second)
      return;
    if (U.isUsers(Function))
      U.learn(Fact::RunsOnDevice, Function);
    const FunctionDecl *Definition = nullptr;
    if (!Function->getBody(Definition))
      return;
    const Uses *Whole = usesOfFunction(P, Definition);
    const Uses &Used = Whole ? *Whole : collectUses(P, Definition->getBody());
    for (const Use &Named : Used.Variables)
      needGlobal(Named, IsLEO);
    reachCallees(Used, IsLEO);
    if (U.isUsers(Function))
      reachNamed(Definition->getBody(), IsLEO);
  }

  /// Device code may call a function whose address it takes.
  void reachNamed(const Stmt *Code, bool IsLEO) {
    for (const Stmt *S : statementsIn(P, Code))
      if (const auto *Name = dyn_cast<DeclRefExpr>(S))
        reach(dyn_cast<FunctionDecl>(Name->getDecl()), IsLEO);
  }

  void reachCallees(const Uses &Used, bool IsLEO) {
    for (auto [Call, Callee] :
         llvm::concat<const CallSite>(Used.Calls, Used.HiddenCalls))
      reach(Callee, IsLEO);
    for (const VarDecl *Local : Used.Locals)
      if (const auto *Class = Local->getType()->getAsCXXRecordDecl();
          Class && Class->hasDefinition())
        reach(Class->getDestructor(), IsLEO);
  }

  void declareLibraryConstant(const VarDecl &Constant) {
    Span Include = includeThatDeclares(U, Constant);
    if (!Include)
      return;
    Pragma Declare = {"declare",
                      {{"target(", {Constant.getQualifiedNameAsString()}}}};
    Change Made;
    Made.Edits = {linesAfter(
        Include, Layout(*Include.File, Include.Begin, nullptr).print({Declare}),
        Include.Begin)};
    U.commit({Include.File->Path, Include.End}, Made);
  }

  void needGlobal(const Use &Named, bool IsLEO) {
    const VarDecl *Global = Named.Variable;
    const auto *Name = dyn_cast_or_null<DeclRefExpr>(Named.Where);
    if (!Global->isFileVarDecl() || Named.How == Effect::Unevaluated ||
        (Name && Name->isNonOdrUse()))
      return;
    if (!U.isUsers(Global))
      return declareLibraryConstant(*Global);
    U.learn(IsLEO || Global->getType().isConstant(P.Context) ||
                    isDataPointer(Global->getType())
                ? Fact::Declared
                : Fact::Linked,
            Global);
  }

  bool isUsedElsewhere(const Construct &D, const VarDecl *Global) const {
    return Global->isExternallyVisible() ||
           onlyAccumulates(P, D.Body, Global) ||
           llvm::any_of(P.Constructs, [&](const Construct &Other) {
             return Other.Token != D.Token &&
                    (!listingsOf(Other, Global).empty() ||
                     !collectUses(P, Other.Body).of(Global).empty());
           });
  }

  void learnFrom(const Construct &D) {
    if (D.isCompute()) {
      const Uses &Used = collectUses(P, D.Body);
      reachCallees(Used, D.isLEO());
      reachNamed(D.Body, D.isLEO());
      for (const Use &Named : Used.Variables)
        if (D.isLEO() && Named.Variable->isFileVarDecl() &&
            listingsOf(D, Named.Variable).empty() &&
            !isDataPointer(Named.Variable->getType()))
          U.learn(Fact::Copied, Named.Variable);
      // A pointer that a LEO region sets keeps that value for the next.
      for (const Use &Named : Used.Variables)
        if (D.isLEO() && Named.Variable->isFileVarDecl() && Named.mayWrite() &&
            Named.Variable->getType()->isPointerType())
          U.learn(Fact::Declared, Named.Variable);
    }
    for (const Listing &Item : listingsOf(D)) {
      const VarDecl *Global = variableOf(rootOf(Item.base()));
      if (!Global || !Global->isFileVarDecl())
        continue;
      CK Kind = Item.By->Kind;
      if (D.Function &&
          (Kind != CK::NoCopy || isDataPointer(Global->getType())))
        U.learn(Fact::Copied, Global);
      if (D.Kind == DirectiveKind::Declare && Kind != CK::DevicePtr &&
          Kind != CK::Present && !D.Function)
        U.learn(Kind == CK::Link ? Fact::Linked : Fact::Declared, Global);
      // Anything but a whole copy to a region may rely on the device's value.
      if (D.isLEO() && !isDataPointer(Global->getType()) &&
          (!D.Body || Kind == CK::NoCopy ||
           ((!Item.By->copiesIn() || Item.length() ||
             variableOf(Item.base()) != Global) &&
            isUsedElsewhere(D, Global)) ||
           collectUses(P, D.Body).of(Global).empty()))
        U.learn(Fact::Declared, Global);
    }
  }

  void translateAtFileScope(const Construct &D) {
    Rewrite Out(U, D);
    Pragma Plain = {"declare"}, Linked = {"declare target"};
    for (const Listing &Item : listingsOf(D)) {
      const VarDecl *Global = variableOf(Item.base());
      if (Item.By->Kind == CK::DevicePtr || Item.By->Kind == CK::Present)
        continue;
      // Such a variable is declared where it is defined, with its mapping.
      if (Global && needsLink(U, Global) &&
          !(isDataPointer(Global->getType()) && Item.length()))
        continue;
      if (D.Kind == DirectiveKind::Declare)
        Listed.insert(Global);
      if (!Global || (isDataPointer(Global->getType()) && Item.length()))
        Out.decline(
            fmt::format("OpenMP cannot map '{}' before the program starts",
                        Item.Ref->Text),
            "declare only the pointer, and use 'enter data' in a function");
      else if (Global->getInitializingDeclaration() &&
               Global->getInitializingDeclaration()->hasInit() &&
               !Global->getInitializingDeclaration()
                    ->hasConstantInitialization() &&
               P.Context.getLangOpts().CPlusPlus && Item.By->copiesIn())
        Out.decline(
            fmt::format("OpenMP would run the initialiser of '{}' on the "
                        "device, and not copy its result",
                        Item.Ref->Text),
            "use 'create', and 'update device' in a function");
      else if (D.Kind == DirectiveKind::Declare)
        Item.By->Kind == CK::Link
            ? Linked.list("link(", Out.text(Item.base()))
            : Plain.list("target(", Out.text(Item.base()));
    }
    Lines New;
    for (const Pragma &Each : {Plain, Linked})
      if (!Each.Clauses.empty())
        New.emplace_back(Each);
    Out.replace(static_cast<const Directive &>(D), New);
    U.commit(Out.Site.Place, Out.Made);
  }

  void translateRoutine(const Directive &D) {
    Rewrite Out(U, D);
    const FunctionDecl *Subject = nullptr;
    std::vector<const FunctionDecl *> Named;
    for (const FunctionDecl *Function : U.Functions) {
      if (P.routineOf(Function) == &D ||
          (!Subject && D.RoutineName.empty() && indexOf(Function) > D.Token))
        reach(Function, /*IsLEO=*/false);
      if (Function->isTemplateInstantiation())
        continue;
      if (D.RoutineName.empty() && indexOf(Function) > D.Token &&
          (!Subject || indexOf(Function) < indexOf(Subject)))
        Subject = Function;
      if (Function->getNameAsString() == D.RoutineName &&
          Function->isFirstDecl())
        Named.push_back(Function);
    }
    Lines New;
    if (Named.size() == 1 && !Named[0]->isTemplated() &&
        indexOf(Named[0]) < D.Token &&
        Named[0]->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
        !isInsideFunction(D.Token))
      New = {Pragma{"declare", {{"target(", {D.RoutineName}}}}};
    else
      for (const FunctionDecl *Function : Named)
        Wrapped.try_emplace(Function);
    if (Subject)
      Wrapped.try_emplace(Subject);
    if (const Clause *Bind = D.find(CK::Bind))
      bind(Out,
           Subject             ? Subject
           : Named.size() == 1 ? Named[0]
                               : nullptr,
           Bind->Words.front());
    Out.replace(D, D.has(CK::Bind) ? Lines() : New);
    U.commit(Out.Site.Place, Out.Made);
  }

  bool isInsideFunction(unsigned Index) const {
    return llvm::any_of(U.Functions, [&](const FunctionDecl *Function) {
      return Function->doesThisDeclarationHaveABody() && Function->getBody() &&
             Log.rangeOf(Function->getBody()->getSourceRange()).contains(Index);
    });
  }

  void bind(Rewrite &Out, const FunctionDecl *Base, const std::string &Name) {
    auto Variant =
        llvm::find_if(U.Functions, [&](const FunctionDecl *Function) {
          return Function->getNameAsString() == Name;
        });
    if (!Base || Variant == U.Functions.end() || !isAtNamespaceScope(Base) ||
        indexOf(*Variant) > indexOf(Base) ||
        !P.Context.hasSameType((*Variant)->getType(), Base->getType()))
      return Out.decline(
          fmt::format("'declare variant' needs '{}' declared first, with the "
                      "same type",
                      Name),
          "declare it before the routine");
    reach(*Variant, /*IsLEO=*/false);
    Wrapped[Base] = Name;
  }

  /// A range with nothing but definitions that the device may have keeps its
  /// shape. In any other, what the device needs is marked by itself.
  bool isPlain(TokenRange Range) const {
    if (Range.Last >= Log.size() || isInsideFunction(Range.First) ||
        isInsideFunction(Range.Last) ||
        Log.nextCode(Range.First) > Range.Last ||
        !Log.location(Range.First).isFileID() ||
        !U.Files.Sources.isWrittenInSameFile(Log.location(Range.First),
                                             Log.location(Range.Last)))
      return false;
    for (unsigned Index = Range.First + 1; Index < Range.Last; ++Index)
      if (Log[Index].Is == Role::Include ||
          Log.isPragma(Index, "omp declare") ||
          Log.isPragma(Index, "omp threadprivate"))
        return false;
    return llvm::none_of(
               U.Read.Directives,
               [&](const Directive &D) { return Range.contains(D.Token); }) &&
           llvm::none_of(U.Functions,
                         [&](const FunctionDecl *Function) {
                           const auto *Class = dyn_cast<CXXRecordDecl>(
                               Function->getLexicalDeclContext());
                           return Range.contains(indexOf(Function)) && Class &&
                                  !Range.contains(indexOf(Class));
                         }) &&
           llvm::none_of(U.Globals, [&](const VarDecl *Global) {
             return Range.contains(indexOf(Global)) &&
                    (isDataPointer(Global->getType()) || Global->getTLSKind() ||
                     needsLink(U, Global));
           });
  }

  void translateMarkedRanges() {
    llvm::copy_if(U.Read.MarkedRanges, std::back_inserter(Blocks),
                  [&](TokenRange Range) { return isPlain(Range); });
    for (const auto &[Index, Line] : Log.Lines) {
      if (!Log.isPragma(Index, "offload_attribute"))
        continue;
      Directive Marking{};
      Marking.Token = Index;
      Rewrite Out(U, Marking);
      Lines New;
      for (TokenRange Range : Blocks)
        if (Index == Range.First || Index == Range.Last)
          New = {Pragma{Index == Range.First ? "declare target"
                                             : "end declare target"}};
      Out.replace(Marking, New);
      U.commit(Out.Site.Place, Out.Made);
    }
    for (const FunctionDecl *Function : U.Functions)
      if (isInBlock(Function))
        reach(Function, /*IsLEO=*/true);
    for (const VarDecl *Global : U.Globals)
      if (isInBlock(Global))
        U.learn(Fact::Declared, Global);
  }

  /// The text of all of the declaration that \p D is part of.
  Span extentOf(const Decl *D) const {
    const auto *Function = dyn_cast<FunctionDecl>(D);
    unsigned First = Log.indexOf(D->getBeginLoc()),
             Last = Log.indexOf(D->getEndLoc());
    while (First && Log[First - 1].Is == Role::Code &&
           !Log[First - 1].Token.isOneOf(tok::semi, tok::l_brace, tok::r_brace))
      --First;
    if (!Function || !Function->doesThisDeclarationHaveABody())
      for (int Depth = 0; Last + 1 < Log.size() &&
                          (Depth || Log[Last].Token.isNot(tok::semi));) {
        const Token &Next = Log[++Last].Token;
        Depth += Next.is(tok::l_brace) - Next.is(tok::r_brace);
      }
    const SourceManager &Sources = U.Files.Sources;
    Span Found = U.Files.spelled(
        {Sources.getExpansionLoc(Log.location(First)),
         Sources.getExpansionRange(Log.location(Last)).getEnd()});
    // A macro that gives nothing may stand first.
    if (Found)
      for (const RawToken &Word : llvm::reverse(Found.File->tokensIn(
               Found.File->lineStart(Found.Begin), Found.Begin))) {
        if (!Word.isWord() || Word.InDirective)
          break;
        Found.Begin = Word.Offset;
      }
    return Found;
  }

  static bool crossesConditional(const Span &Text) {
    return llvm::any_of(Text.File->Conditionals, [&](const Conditional &Group) {
      return Group.branchAt(Text.Begin) != Group.branchAt(Text.End - 1);
    });
  }

  void wrap(const FunctionDecl *Function, const std::string &Variant) {
    // Each file that uses one of these builds it for the device by itself.
    if (!isInBlock(Function) && isAtNamespaceScope(Function) &&
        !Function->isTemplateInstantiation() && !Function->isImplicit() &&
        !OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(Function))
      putInBlock(Function, Variant);
  }

  /// No list can name a private constant, but a block may hold its definition,
  /// in whichever file has that.
  bool wrapDefinition(const VarDecl *Member) {
    if (!Member->isStaticDataMember() || Member->getTLSKind() ||
        Member->getTemplateInstantiationPattern() ||
        !Member->getType().isConstant(P.Context))
      return false;
    const VarDecl *Definition = Member->getDefinition();
    if (Definition && !isAtNamespaceScope(Definition))
      return false;
    if (Definition && !isInBlock(Definition))
      putInBlock(Definition, "");
    return true;
  }

  void putInBlock(const Decl *D, const std::string &Variant) {
    Span Text = extentOf(D);
    if (!Text)
      return U.decline(U.Files.placeOf(D->getLocation()),
                       "this declaration starts and ends in different files",
                       "put 'declare target' around it by hand");
    // The mark alone may be under a conditional.
    while (crossesConditional(Text))
      for (const Conditional &Group : Text.File->Conditionals)
        if (Group.branchAt(Text.Begin) != Group.branchAt(Text.End - 1)) {
          Text.Begin = std::min(Text.Begin, Group.Lines.front()->begin());
          Text.End = std::max(Text.End, Group.Lines.back()->end());
        }
    Lines Opening = {Pragma{"declare target"}};
    if (!Variant.empty())
      Opening.emplace_back(Pragma{"declare variant(" + Variant + ')',
                                  {{"match(device = {kind(nohost)})"}}});
    Layout Style(*Text.File, Text.Begin, nullptr);
    Change Made;
    Made.Edits = {linesBefore(Text, Style.print(Opening), Text.Begin),
                  linesAfter(Text, Style.print({Pragma{"end declare target"}}),
                             Text.Begin)};
    if (const auto *Function = dyn_cast<FunctionDecl>(D);
        Function && Variant.empty() && needsListing(P, Function))
      Made.Edits = {linesAfter(
          Text,
          Style.print({Pragma{"declare",
                              {{"target(", {Function->getNameAsString()}}}}}),
          Text.Begin)};
    U.commit({Text.File->Path, Text.End - 1}, Made);
  }

  /// Adds a function that maps \p Names for the whole run.
  void mapAtStart(ArrayRef<std::string> Names, const Span &After, Lines &New,
                  Change &Made) {
    Pragma Enter = {"target enter data", {{"map(to: ", Names}}};
    bool IsForAll = U.knows(Fact::ChoosesDevices);
    New.emplace_back("/* Clang can copy a static variable of the device's only "
                     "if it is mapped. */");
    New.emplace_back(
        fmt::format("__attribute__((constructor)) static void map_{}(void) {{",
                    Names.front()));
    if (IsForAll) {
      requireHeader(U, *After.File, After.Begin, "<omp.h>", Made);
      New.emplace_back(
          "for (int number = 0; number < omp_get_num_devices(); ++number) {");
      Enter.add("device(number)");
    }
    New.emplace_back(Enter);
    New.insert(New.end(), 1 + IsForAll, std::string("}"));
  }

  /// The host's initialiser of \p Global runs once, and the device gets its
  /// result. OpenMP runs it on the device too.
  void checkInitializer(const VarDecl *Global) {
    const VarDecl *Set = Global->getInitializingDeclaration();
    if (!Set || !Set->hasInit() || Set->hasConstantInitialization() ||
        !P.Context.getLangOpts().CPlusPlus || hasMark(Global) || hasMark(Set) ||
        mayHoldAddress(Global->getType()) ||
        llvm::any_of(U.Read.MarkedRanges, [&](TokenRange Range) {
          return Range.contains(indexOf(Global));
        }))
      return;
    const Uses &Used = collectUses(P, Set->getInit());
    if (!writesOnly(P, Used, [](const Expr &) { return false; }))
      U.decline(U.Files.placeOf(Set->getLocation()),
                fmt::format("OpenMP would run the initialiser of '{}' on the "
                            "device, and not copy its result",
                            Global->getNameAsString()),
                "pass its value to the code that uses it");
  }

  void declareGlobals() {
    struct Lists {
      Span After;
      Pragma Plain = {"declare"}, Linked = {"declare target"};
      std::vector<std::string> Mapped = {};
    };
    std::map<FilePlace, Lists> ByEnd;
    for (const VarDecl *Global : U.Globals) {
      if (!Global->isFirstDecl() || Listed.contains(Global) ||
          isInBlock(Global) || Global->getDeclContext()->isDependentContext() ||
          OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(Global) ||
          !U.isDeclareTarget(Global))
        continue;
      const Decl *Outermost = Global;
      while (!isAtNamespaceScope(Outermost))
        Outermost = cast<Decl>(Outermost->getLexicalDeclContext());
      Span Text = extentOf(Outermost);
      if (!Text || Global->getTLSKind() ||
          Global->hasAttr<OMPThreadPrivateDeclAttr>() ||
          Global->getTemplateInstantiationPattern() ||
          (Outermost != Global && Global->getAccess() != AS_public)) {
        // Clang gives the device the constants of classes by itself.
        if (!Global->isConstexpr() && !wrapDefinition(Global))
          U.decline(U.Files.placeOf(Global->getLocation()),
                    fmt::format("the device needs '{}', which 'declare target' "
                                "cannot list",
                                Global->getNameAsString()),
                    "pass its value to the code that uses it");
        continue;
      }
      Lists &Own = ByEnd.try_emplace({Text.File->Path, Text.End - 1}, Text)
                       .first->second;
      std::string Name = Outermost == Global
                             ? Global->getNameAsString()
                             : Global->getQualifiedNameAsString();
      bool IsAlwaysThere = U.knows(Fact::Declared, Global);
      if (IsAlwaysThere && !needsLink(U, Global)) {
        checkInitializer(Global);
        Own.Plain.list("target(", Name);
      } else {
        Own.Linked.list("link(", Name);
      }
      if (IsAlwaysThere && needsLink(U, Global))
        Own.Mapped.push_back(Name);
    }
    for (const auto &[Place, Own] : ByEnd) {
      Lines New;
      for (const Pragma &Each : {Own.Plain, Own.Linked})
        if (!Each.Clauses.empty())
          New.emplace_back(Each);
      Layout Style(*Own.After.File, Own.After.Begin, nullptr);
      Change Made;
      if (!Own.Mapped.empty())
        mapAtStart(Own.Mapped, Own.After, New, Made);
      Made.Edits = {linesAfter(Own.After, Style.print(New), Own.After.Begin)};
      U.commit({Place.File, Place.Offset + 1}, Made);
    }
  }

  Unit &U;
  const Program &P;
  const TokenLog &Log;
  /// The ranges of `offload_attribute` that become `declare target` blocks.
  std::vector<TokenRange> Blocks;
  llvm::DenseSet<const FunctionDecl *> Reached;
  /// The declarations that get a block of their own, each with any variant.
  llvm::MapVector<const FunctionDecl *, std::string> Wrapped;
  /// The globals that a `declare` directive lists.
  llvm::DenseSet<const VarDecl *> Listed;
};

} // namespace

Span includeThatDeclares(const Unit &U, const VarDecl &Constant) {
  if (!Constant.isConstexpr() || !Constant.isInStdNamespace() ||
      Constant.getTemplateInstantiationPattern() ||
      Constant.getName().starts_with("_"))
    return {};
  const SourceManager &Sources = U.Files.Sources;
  SourceLocation Place = Sources.getExpansionLoc(Constant.getLocation());
  while (Place.isValid() && !U.Files.file(Sources.getFileID(Place)))
    Place = Sources.getIncludeLoc(Sources.getFileID(Place));
  if (Place.isInvalid())
    return {};
  auto [Id, Offset] = Sources.getDecomposedLoc(Place);
  const RawDirective *Line = U.Files.file(Id)->directiveAt(Offset);
  return Line ? Span{U.Files.file(Id), Line->begin(), Line->end()} : Span();
}

void translateSymbols(Unit &U) { SymbolTranslator(U).run(); }

} // namespace offloadcc::migrate
