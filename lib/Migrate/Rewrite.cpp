#include "Rewrite.h"
#include "ClangFaults.h"
#include "Dialect/Dialect.h"
#include "Stability.h"
#include "Text/Layout.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {

Rewrite::Rewrite(Unit &U, const Directive &Subject)
    : U(U), P(U.P), Site(U.Files, P.Tokens, Subject.Token), Subject(Subject) {}

void Rewrite::decline(std::string Reason, std::string Advice) {
  Made.Obstacles.insert({Site.Place, std::move(Reason), std::move(Advice)});
}

void Rewrite::note(std::string Text) {
  Made.Notes.insert({Site.Place, std::move(Text), ""});
}

void Rewrite::cover(const Directive &D) {
  Made.Covers.insert(PragmaSite(U.Files, P.Tokens, D.Token).Place);
}

/// OpenMP expands macros even in the names of its directives and clauses.
static std::set<std::string>
macrosInKeywords(const Rewrite &Out, const Directive &D, const Pragma &New) {
  std::set<std::string> Found;
  const Preprocessor &PP = Out.P.Tokens.PP;
  const SourceManager &Sources = PP.getSourceManager();
  SourceLocation Here = Sources.getExpansionLoc(Out.P.Tokens.location(D.Token));
  std::string Words = New.Name;
  for (const auto &[Head, Items] : New.Clauses)
    Words += ' ' + (Items.empty() ? Head.substr(0, Head.find('(') + 1) : Head);
  RawFile Lexed("", Words);
  for (auto [Index, Word] : llvm::enumerate(Lexed.Tokens)) {
    if (!Word.isWord())
      continue;
    const MacroDirective *History =
        PP.getLocalMacroDirectiveHistory(PP.getIdentifierInfo(Word.Text));
    const MacroInfo *Macro =
        History ? History->findDirectiveAtLoc(Here, Sources).getMacroInfo()
                : nullptr;
    if (Macro && (Macro->isObjectLike() || Lexed.word(Index + 1) == "("))
      Found.insert(Word.Text.str());
  }
  return Found;
}

/// \p New, with each such macro undefined for the length of its directive.
static Lines withoutMacros(Rewrite &Out, const Directive &D, const Lines &New,
                           bool HasOwnLines) {
  Lines Result;
  for (const Line &Each : New) {
    std::set<std::string> Macros = macrosInKeywords(Out, D, Each.Directive);
    std::string Operands;
    for (const auto &[Head, Items] : Each.Directive.Clauses)
      Operands += (Items.empty() ? StringRef(Head).split('(').second.str()
                                 : llvm::join(Items, " ")) +
                  ' ';
    for (const std::string &Macro : Macros) {
      if (!HasOwnLines ||
          llvm::any_of(RawFile("", Operands).Tokens, [&](const RawToken &Word) {
            return Word.Text == Macro;
          }))
        Out.decline(
            fmt::format("the macro '{}' would replace that word of OpenMP's",
                        Macro),
            "rename the macro");
      Result.emplace_back(fmt::format("#pragma push_macro(\"{}\")", Macro));
      Result.emplace_back("#undef " + Macro);
    }
    Result.push_back(Each);
    for (const std::string &Macro : Macros)
      Result.emplace_back(fmt::format("#pragma pop_macro(\"{}\")", Macro));
  }
  return Result;
}

void Rewrite::replace(const Directive &D, const Lines &New) {
  PragmaSite Old(U.Files, P.Tokens, D.Token);
  Made.Covers.insert(Old.Place);
  unsigned Beside = Old.Place.Offset;
  if (const RawFile *File = Old.Text.File) {
    // New code lines up with the next statement, or else with the last.
    size_t Next = File->tokenAt(Old.Text.End), Last = Next - 1;
    while (Next + 1 < File->Tokens.size() && File->Tokens[Next].InDirective)
      ++Next;
    while (Last && File->Tokens[Last].InDirective)
      --Last;
    if (Next < File->Tokens.size())
      Beside = File->Tokens[File->word(Next) == "}" ? Last : Next].Offset;
  }
  if (std::optional<std::vector<TextEdit>> Edits =
          Old.replace(withoutMacros(*this, D, New, Old.line()), Beside))
    llvm::append_range(Made.Edits, *Edits);
  else
    decline("the macro that makes this directive cannot make its translation",
            "write the directive with '#pragma' or '_Pragma' itself");
}

void Rewrite::replace(const Construct &D, Replacement New) {
  bool IsInBlock = !D.Marker || isa_and_nonnull<CompoundStmt>(
                                    P.parent(D.Marker, D.Function));
  New.Before = withoutStaticUpdates(U, New.Before);
  New.After = withoutStaticUpdates(U, New.After);
  IsInBlock &= Declarations.empty();
  New.Before.insert(New.Before.begin(), Declarations.begin(),
                    Declarations.end());
  Declarations.clear();
  llvm::append_range(New.After, std::exchange(Closing, {}));
  if (!IsInBlock && (!D.Body || !New.Before.empty() || !New.After.empty())) {
    New.Before.insert(New.Before.begin(), std::string("{"));
    New.After.emplace_back("}");
  }
  llvm::append_range(New.Before, New.Own);
  if (!D.Body)
    llvm::append_range(New.Before, std::exchange(New.After, {}));
  replace(static_cast<const Directive &>(D), New.Before);
  if (!New.After.empty())
    close(D.Body, New.After, Site.Place.Offset);
}

/// The text of the entry, or of the macro that starts or ends with it.
Span Rewrite::codeAt(unsigned Index, bool IsEnd) const {
  const TokenLog &Log = P.Tokens;
  const SourceManager &Sources = U.Files.Sources;
  while (Log[Index].Is == TokenLog::Role::InPragma)
    --Index;
  SourceLocation Location = Log.location(Index);
  if (Log[Index].Is == TokenLog::Role::Pragma && Location.isFileID())
    return PragmaSite(U.Files, Log, Index).Text;
  unsigned Neighbour = IsEnd ? Log.pragma(Index).Last + 1 : Index - 1;
  if (Site.IsInMacro || (Location.isMacroID() &&
                         Sources.getExpansionLoc(Log.location(Neighbour)) ==
                             Sources.getExpansionLoc(Location)))
    return {};
  Span Found =
      U.Files.spelled(Sources.getExpansionRange(Location).getAsRange());
  return Found.File == Site.Text.File ? Found : Span();
}

bool Rewrite::canInsertAround(const Stmt *S) const {
  TokenRange Range = P.Tokens.statement(S);
  return codeAt(Range.First, false) && codeAt(Range.Last, true);
}

/// A directive may be under an `#if` that its statement is outside of.
Lines Rewrite::underOwnConditions(const Span &Where, Lines New) const {
  const RawFile &File = *Where.File;
  for (const Conditional &Group : llvm::reverse(File.Conditionals)) {
    std::optional<size_t> Branch = Group.branchAt(Site.Text.Begin);
    if (!Branch || Group.branchAt(Where.Begin) == Branch)
      continue;
    Lines Tests;
    for (const RawDirective *Test :
         ArrayRef(Group.Lines).take_front(*Branch + 1)) {
      std::string Text = "#";
      for (auto [Last, Word] :
           llvm::zip(Test->Tokens, Test->Tokens.drop_front()))
        Text +=
            (Last.end() < Word.Offset ? " " : "") +
            (becomesOpenMPMacro(U, Word.Text) ? "_OPENMP" : Word.Text.str());
      Tests.emplace_back(Text);
    }
    New.insert(New.begin(), Tests.begin(), Tests.end());
    New.emplace_back("#endif");
  }
  return New;
}

bool Rewrite::isUnderSameConditions(const Directive &D) const {
  Span Other = PragmaSite(U.Files, P.Tokens, D.Token).Text;
  return Other && Other.File == Site.Text.File &&
         underOwnConditions(Other, {}).empty();
}

void Rewrite::insertBefore(const Stmt *S, const Lines &New, Nesting At) {
  Span Start = codeAt(P.Tokens.statement(S).First, /*IsEnd=*/false);
  if (!Start)
    return decline("the translation needs a line in the middle of a macro",
                   "write out the macro here");
  Made.Edits.push_back(
      linesBefore(Start,
                  Layout(*Start.File, Start.Begin, Site.line())
                      .print(underOwnConditions(
                          Start, withoutMacros(*this, Subject, New, true))),
                  At == Outermost ? 1 : Start.Begin));
}

void Rewrite::insertAfter(const Stmt *S, const Lines &New, Nesting At) {
  close(S, New,
        At == Outermost ? 1 : codeAt(P.Tokens.statement(S).First, false).Begin);
}

void Rewrite::close(const Stmt *S, const Lines &New, unsigned Opening) {
  Span End = codeAt(P.Tokens.statement(S).Last, /*IsEnd=*/true);
  if (!End)
    return decline("the translation needs a line in the middle of a macro",
                   "write out the macro here");
  Span Start = codeAt(P.Tokens.indexOf(P.unwrap(S)->getBeginLoc()), false);
  Made.Edits.push_back(
      linesAfter(End,
                 Layout(*End.File, (Start ? Start : End).Begin, Site.line())
                     .print(underOwnConditions(
                         End, withoutMacros(*this, Subject, New, true))),
                 Opening));
}

void Rewrite::declareAtStart(const FunctionDecl &Function,
                             const std::string &Declaration) {
  Span Brace = U.Files.spelled(Function.getBody()->getBeginLoc());
  const RawFile &File = *Brace.File;
  unsigned Next = File.nextLine(Brace.End);
  StringRef Rest = File.Text.slice(Brace.End, Next);
  TextEdit Edit = File.replace(Brace.End, Brace.End, ' ' + Declaration);
  if (File.tokensIn(Brace.End, Next).empty() && !Rest.contains("/*"))
    Edit = File.replace(Next, Next,
                        (File.indentAt(Brace.Begin) + File.indentStep() +
                         Declaration + File.newline(Brace.End))
                            .str());
  Made.Edits.push_back(Edit);
}

void Rewrite::include(StringRef Header) {
  if (Site.Text)
    requireHeader(U, *Site.Text.File, Site.Text.Begin, Header, Made);
}

void Rewrite::addHelper(StringRef Name, StringRef Definition) {
  if (Site.Text)
    requireHelper(U, *Site.Text.File, Name, Definition, Made);
}

/// Whether \p E is a whole bound, condition or card number of \p D.
static bool isOperandOf(const Directive &D, const Expr *E) {
  auto IsBound = [&](const DataRef &Ref) {
    return llvm::any_of(Ref.Dimensions, [&](const Dimension &Each) {
      return Each.Start.Value == E || Each.Length.Value == E;
    });
  };
  auto Is = [&](const std::optional<DataRef> &Test) {
    return Test && Test->Base.Value == E;
  };
  return llvm::any_of(D.Clauses, [&](const Clause &C) {
    return llvm::any_of(C.Refs, IsBound) || C.With.Length.Value == E ||
           Is(C.With.AllocIf) || Is(C.With.FreeIf) ||
           (C.With.Into && IsBound(*C.With.Into)) ||
           llvm::any_of(C.Arguments,
                        [&](Operand Each) { return Each.Value == E; });
  });
}

/// Whether \p E is a pointer that the `data` construct \p D lists, and for
/// which another with the same value would do.
static bool isPlainPointerOf(const Unit &U, const Directive &D, const Expr *E) {
  return D.Kind == DirectiveKind::Data && variableOf(E) &&
         isDataPointer(E->getType()) && !U.isDeclareTarget(variableOf(E)) &&
         llvm::any_of(D.items(),
                      [&](auto Item) { return Item.Ref.Base.Value == E; });
}

/// Whether \p E is an array, a member pointer or a global one, at each step,
/// and no file moves those pointers.
static bool isNeverMoved(const Unit &U, const Expr *E) {
  const ValueDecl *Named = declarationOf(E);
  const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
  if (!Named)
    return isa<CXXThisExpr>(E);
  if (Named->getType().getNonReferenceType()->isScalarType() &&
      (!isDataPointer(Named->getType()) || U.knows(Fact::MovedOnHost, Named) ||
       (Variable && !Variable->isFileVarDecl() && isExposed(U.P, E))))
    return false;
  const auto *Member = dyn_cast<MemberExpr>(E);
  return !Member || isNeverMoved(U, Member->getBase()->IgnoreParenImpCasts());
}

void Rewrite::requireStable(const Expr *E, const Stmt *During) {
  if (!E || isEvaluatedOnce(E))
    return;
  // The data of a `declare` outlasts any block around the directive.
  bool CanKeep = Subject.Kind != DirectiveKind::Declare &&
                 (isOperandOf(Subject, E) || isPlainPointerOf(U, Subject, E));
  bool MayChangeUnseen = During && isExposed(P, E) &&
                         (CanKeep || !isNeverMoved(U, E)) &&
                         mayWriteUnseen(U, collectUses(P, During));
  if (!MayChangeUnseen && isStable(P, E, During))
    return;
  if (CanKeep)
    Unstable.insert(E);
  decline(fmt::format("OpenMP takes several directives for this one, and '{}' "
                      "may differ between them",
                      text(E)),
          "keep its value in a constant");
}

void Rewrite::evaluateOnce(const Expr *Operand) {
  if (!Operand || isEvaluatedOnce(Operand) || valueOf(P, Operand))
    return;
  if (isPlainPointerOf(U, Subject, Operand)) {
    std::string Name = text(Operand);
    Values[Operand] = hold(P.Context.getLangOpts().CPlusPlus11
                               ? "auto *"
                               : "__typeof__(&*" + Name + ") ",
                           Name);
    return;
  }
  const Expr *If = Subject.argument(ClauseKind::If);
  // A directive whose condition is false evaluates nothing else.
  bool IsGuarded = If && If != Operand;
  if (IsGuarded)
    evaluateOnce(If);
  std::string Value = Operand->getType()->isIntegralOrUnscopedEnumerationType()
                          ? text(Operand)
                          : "!!" + operand(Operand),
              Name = nameFor(text(Operand), "value");
  declare(
      fmt::format("const long {} = {};", Name,
                  IsGuarded ? operand(If) + " ? " + Value + " : 0" : Value));
  Values[Operand] = Name;
}

void Rewrite::keepEffects(const Expr *Operand) {
  if (isEvaluatedOnce(Operand) || isStable(P, Operand, nullptr) ||
      !KeptForEffects.insert(Operand).second)
    return;
  const Expr *If = Subject.argument(ClauseKind::If);
  if (If && If != Operand)
    decline(
        fmt::format("'{}' has a side effect, under a condition", text(Operand)),
        "move that to a statement of its own");
  declare("(void)" + operand(Operand) + ';');
}

std::string Rewrite::unusedName(std::string Wanted) const {
  auto IsWanted = [&](const RawToken &Word) { return Word.Text == Wanted; };
  while (U.isDefined(Wanted) ||
         (Site.Text && llvm::any_of(Site.Text.File->Tokens, IsWanted)) ||
         llvm::any_of(Declarations, [&](const std::string &Line) {
           return llvm::any_of(RawFile("", Line).Tokens, IsWanted);
         }))
    Wanted += '_';
  return Wanted;
}

/// Such as `grid_size_value`, from the first words of \p Value.
std::string Rewrite::nameFor(const std::string &Value, StringRef Suffix) const {
  constexpr size_t Enough = 16;
  std::string Name;
  for (const RawToken &Word : RawFile("", Value).Tokens)
    if (Word.isWord() && Word.Text != "char" && Word.Text != "const" &&
        Name.size() < Enough)
      Name += Word.Text.str() + '_';
  return unusedName(Name + Suffix.str());
}

void Rewrite::declare(const std::string &Declaration) {
  Declarations.push_back(Declaration);
}

std::string Rewrite::hold(StringRef Type, const std::string &Value) {
  auto [Entry, IsNew] = Held.try_emplace(Value);
  if (IsNew) {
    Entry->second = nameFor(Value, "start");
    declare(fmt::format("{}{} = {};", Type.str(), Entry->second, Value));
  }
  return Entry->second;
}

std::string Rewrite::typeName(QualType Type, const std::string &Sample) const {
  // A macro or a template may give the same text other types.
  const TagDecl *Tag = Type->getAsTagDecl();
  bool IsFixed =
      !Site.IsInMacro && !Type->getAs<SubstTemplateTypeParmType>() &&
      !Type->getAs<DeducedType>() &&
      (Type->isBuiltinType() || (Tag && Tag->getIdentifier() &&
                                 !isa<ClassTemplateSpecializationDecl>(Tag)));
  return IsFixed ? Type.getUnqualifiedType().getAsString(
                       P.Context.getPrintingPolicy())
                 : "__typeof__(" + Sample + ')';
}

std::string Rewrite::text(const Expr *E) const {
  if (isEvaluatedOnce(E))
    return Values.at(E);
  if (asFoldedLength(E) || E->IgnoreImpCasts()->isImplicitCXXThis())
    return P.text(E);
  return U.Files.asWritten(E->getSourceRange()).value_or(P.text(E));
}

std::string Rewrite::operand(const Expr *E) const {
  return !isEvaluatedOnce(E) &&
                 isa<BinaryOperator, AbstractConditionalOperator, UnaryOperator,
                     CStyleCastExpr, CXXOperatorCallExpr>(E->IgnoreImplicit())
             ? '(' + text(E) + ')'
             : text(E);
}

std::string Rewrite::both(const std::string &First, const std::string &Second) {
  if (First.empty() || Second.empty())
    return First + Second;
  auto Tight = [](const std::string &Test) {
    return Test.find_first_of("|?,") == Test.npos ? Test : '(' + Test + ')';
  };
  return Tight(First) + " && " + Tight(Second);
}

PragmaSite siteOf(const Unit &U, const OMPExecutableDirective &D) {
  const TokenLog &Log = U.P.Tokens;
  unsigned Index = Log.indexOf(D.getBeginLoc());
  while (Log[Index].Is == TokenLog::Role::InPragma)
    --Index;
  return {U.Files, Log, Index};
}

TextEdit linesBefore(const Span &Code, std::string Text, unsigned Opening) {
  const RawFile &File = *Code.File;
  unsigned Offset = File.lineStart(Code.Begin);
  if (!File.startsLine(Code.Begin)) {
    Offset = Code.Begin;
    Text = File.newline(Offset).str() + Text + File.indentAt(Offset).str();
  }
  return {{File.Path, Offset}, 0, Opening, Text};
}

TextEdit linesAfter(const Span &Code, std::string Text, unsigned Opening) {
  const RawFile &File = *Code.File;
  unsigned Offset = File.nextLine(Code.End);
  StringRef Rest = File.Text.slice(Code.End, Offset);
  if (!File.tokensIn(Code.End, Offset).empty() ||
      Rest.count("/*") > Rest.count("*/") || Rest.rtrim().ends_with("\\")) {
    Offset = Code.End;
    Text = File.newline(Offset).str() + Text + File.indentAt(Offset).str();
  } else if (!Rest.ends_with("\n")) {
    Text = File.newline(Offset).str() + Text;
  }
  return {{File.Path, Offset}, 0, -2L - Opening, Text};
}

void requireHeader(const Unit &U, const RawFile &File, unsigned Offset,
                   StringRef Header, Change &Made) {
  StringRef Name = Header.trim("<>");
  if (llvm::none_of(File.Directives, [&](const RawDirective &Line) {
        StringRef Given = includedName(File, Line);
        return Line.begin() < Offset &&
               (Given == Name || standardHeaderFor(Given) == Name) &&
               !U.Files.isSkipped(File, Line.begin());
      }))
    Made.Preambles[File.Path].insert("#include " + Header.str());
}

void requireHelper(const Unit &U, const RawFile &File, StringRef Name,
                   StringRef Definition, Change &Made) {
  requireHeader(U, File, File.preambleEnd(), "<omp.h>", Made);
  for (auto [Word, Header] : {std::pair("size_t", "<stddef.h>"),
                              {"malloc(", "<stdlib.h>"},
                              {" memcpy(", "<string.h>"}})
    if (Definition.contains(Word))
      requireHeader(U, File, File.preambleEnd(), Header, Made);
  // A header that this file includes, or another that it is included with, may
  // get the same helper.
  bool IsAlone = U.Files.all().size() == 1;
  Made.Preambles[File.Path].insert(
      IsAlone ? Definition.str()
              : fmt::format("#ifndef HAVE_{0}\n#define HAVE_{0}\n{1}\n#endif",
                            Name.upper(), Definition.str()));
}

} // namespace offloadcc::migrate
