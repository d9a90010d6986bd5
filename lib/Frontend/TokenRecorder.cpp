#include "TokenRecorder.h"
#include "MisspeltPragmas.h"
#include "clang/Basic/FileManager.h"

using namespace clang;

namespace offloadcc {
namespace {

using Role = TokenLog::Role;

/// Reads ahead of the preprocessor, a directive's line at a time.
class LineReader {
public:
  LineReader(Lexer &Real, const LangOptions &Language)
      : Raw(SourceLocation::getFromRawEncoding(1), Language,
            Real.getBuffer().begin(), Real.getBufferLocation(),
            Real.getBuffer().end()) {}

  /// The rest of this line, up to the end of its last token.
  StringRef restOfLine() {
    const char *Begin = nullptr, *End = Raw.getBufferLocation();
    Raw.setParsingPreprocessorDirective(true);
    for (Token Next;
         Raw.LexFromRawLexer(Next), !Next.isOneOf(tok::eod, tok::eof);) {
      End = Raw.getBufferLocation();
      Begin = Begin ? Begin : End - Next.getLength();
    }
    return Begin ? StringRef(Begin, End - Begin) : StringRef(End, 0);
  }

  /// Whether an `acc` pragma comes before any code.
  bool reachesOpenACC() {
    for (Token Next; Raw.LexFromRawLexer(Next), Next.is(tok::hash);) {
      StringRef Line = restOfLine();
      if (Line.starts_with("el"))
        return false;
      if (Line.consume_front("pragma") && Line.ltrim().starts_with("acc"))
        return true;
    }
    return false;
  }

  /// Whether `acc atomic` certainly comes next.
  bool reachesAtomic() {
    for (Token Next; Raw.LexFromRawLexer(Next), Next.is(tok::hash);) {
      std::string Line = restOfLine().str();
      std::erase_if(Line, [](char Letter) {
        return llvm::isSpace(Letter) || Letter == '(' || Letter == ')';
      });
      if (!llvm::is_contained({"endif", "ifdef_OPENACC", "ifdefined_OPENACC"},
                              Line))
        return Line.starts_with("pragmaaccatomic");
    }
    return false;
  }

  /// Whether an OpenMP or LEO pragma comes before any code.
  bool reachesStatementPragma() {
    restOfLine();
    for (Token Next; Raw.LexFromRawLexer(Next), Next.is(tok::hash);) {
      StringRef Line = restOfLine();
      if (!Line.consume_front("pragma"))
        return false;
      if (Line.ltrim().starts_with("omp") ||
          Line.ltrim().starts_with("offload"))
        return true;
    }
    return false;
  }

private:
  Lexer Raw;
};

/// Whether Clang insists that a loop comes straight after this pragma.
bool needsLoop(const TokenLog &Log, unsigned Index) {
  if (!Log.isPragma(Index, "omp"))
    return Log.isUnrollHint(Index) || Log.isPragma(Index, "clang loop");
  // The directive's name ends before the first clause's operands.
  SmallVector<StringRef> Words;
  llvm::SplitString(StringRef(Log.line(Index).Text).split('(').first, Words,
                    " \t\r\n\\");
  const LangOptions &Language = Log.PP.getLangOpts();
  return (Language.OpenMP || Language.OpenMPSimd) &&
         llvm::any_of(Words, [](StringRef Word) {
           return llvm::is_contained(
               {"for", "simd", "loop", "distribute", "taskloop"}, Word);
         });
}

/// Whether the pragma shares its loop among threads that are running already.
/// Without it, each of them would run every iteration.
bool sharesWork(const TokenLog &Log, unsigned Index) {
  return Log.PP.getLangOpts().OpenMP &&
         (Log.isPragma(Index, "omp for") || Log.isPragma(Index, "omp loop") ||
          Log.isPragma(Index, "omp distribute"));
}

} // namespace

TokenRecorder::TokenRecorder(Preprocessor &PP, const Options &Opts,
                             Diagnostics &Diags, Reading &Result,
                             TokenFilters Filters)
    : PP(PP), Opts(Opts), Diags(Diags), Result(Result),
      Filters(std::move(Filters)) {
  PP.setTokenWatcher([this](const Token &Current) { onToken(Current); });
}

unsigned TokenRecorder::addLine(Role Is, SourceLocation Location,
                                TokenLog::Line Line) {
  Token Placeholder;
  Placeholder.startToken();
  Placeholder.setLocation(Location);
  unsigned Index = Line.Last = Result.Tokens.size();
  Result.Tokens.Entries.push_back({Placeholder, Is});
  Result.Tokens.Lines[Index] = std::move(Line);
  return Index;
}

const Directive *TokenRecorder::directiveJustBefore() const {
  return Result.Directives.empty() ||
                 llvm::any_of(llvm::drop_begin(Result.Tokens.Entries,
                                               Result.Directives.back().Token),
                              [](const TokenLog::Entry &Entry) {
                                return Entry.Is == Role::Code;
                              })
             ? nullptr
             : &Result.Directives.back();
}

bool TokenRecorder::followsLoopDirective() const {
  const Directive *Before = directiveJustBefore();
  return Before && Before->HasLoop;
}

void TokenRecorder::skipPragma(unsigned Index, Lexer &Real, StringRef Text) {
  Result.Respellings.push_back({{Index, Index}, ""});
  Real.seek(Text.end() - Real.getBuffer().begin(), /*IsAtStartOfLine=*/false);
}

void TokenRecorder::PragmaDirective(SourceLocation Location,
                                    PragmaIntroducerKind Introducer) {
  if (Introducer == PIK___pragma)
    return;
  const SourceManager &Sources = PP.getSourceManager();
  auto &Real = *static_cast<Lexer *>(PP.getCurrentLexer());
  LineReader Ahead(Real, PP.getLangOpts());
  StringRef Text = Ahead.restOfLine();
  SourceLocation End =
      Introducer == PIK_HashPragma
          ? Location.getLocWithOffset(Text.end() -
                                      Sources.getCharacterData(Location))
          : PP.getLocForEndOfToken(
                Sources.getExpansionRange(Real.getFileLoc()).getEnd());
  unsigned Index = addLine(Role::Pragma, Location, {Text.str(), End});

  TokenLog &Log = Result.Tokens;
  if (Log.settingAt(Index) != TokenLog::Setting::None)
    Log.Settings.push_back(Index);
  if (Log.isPragma(Index, "pop_macro"))
    noteMacroChange(
        PP.getIdentifierInfo(Text.split('"').second.split('"').first));

  if (!Sources.isInSystemHeader(Location))
    diagnoseMisspeltPragma(Log, Index, Diags);

  // Portable code marks a statement for both. OpenACC's `atomic` does all that
  // a relaxed one of OpenMP's does, on the host too.
  if (Opts.OpenACC && PP.getLangOpts().OpenMP &&
      Log.isPragma(Index, "omp atomic") && !Text.contains("seq_cst") &&
      !Text.contains("acq") && !Text.contains("release")) {
    const Directive *Before = directiveJustBefore();
    if ((Before && Before->Kind == DirectiveKind::Atomic) ||
        Ahead.reachesAtomic())
      return skipPragma(Index, Real, Text);
  }

  bool IsMisplacedUnroll =
      Log.isUnrollHint(Index) &&
      LineReader(Real, PP.getLangOpts()).reachesStatementPragma();
  if (!IsMisplacedUnroll &&
      (!Opts.OpenACC || !needsLoop(Log, Index) ||
       !(followsLoopDirective() || Ahead.reachesOpenACC())))
    return;
  if (sharesWork(Log, Index)) {
    // An `#if` may yet skip the OpenACC directive. If not, Clang objects.
    if (!followsLoopDirective())
      return;
    Diags.error(Location, "a loop cannot be shared both among OpenMP's threads "
                          "and by an OpenACC directive");
    Diags.note(Location, "put this line under '#ifndef _OPENACC'");
  } else if (Log.isPragma(Index, "omp"))
    Diags.warn(Warning::Dialect, Location,
               "this OpenMP directive is ignored, as its loop has an OpenACC "
               "directive too");
  skipPragma(Index, Real, Text);
}

void TokenRecorder::InclusionDirective(SourceLocation Hash, const Token &,
                                       StringRef, bool Angled, CharSourceRange,
                                       OptionalFileEntryRef File, StringRef,
                                       StringRef, const Module *, bool,
                                       SrcMgr::CharacteristicKind) {
  if (!File)
    return;
  const SourceManager &Sources = PP.getSourceManager();
  auto [Includer, Offset] = Sources.getDecomposedLoc(Hash);
  StringRef Buffer = Sources.getBufferData(Includer);
  Lexer Line(Sources.getLocForStartOfFile(Includer), PP.getLangOpts(),
             Buffer.begin(), Buffer.begin() + Offset, Buffer.end());
  StringRef Text = LineReader(Line, PP.getLangOpts()).restOfLine();
  SmallString<256> Path(File->getName());
  PP.getFileManager().makeAbsolutePath(Path);
  addLine(Role::Include, Hash,
          {.Text = Path.str().str(),
           .End = Hash.getLocWithOffset(Text.size()),
           .Angled = Angled});
}

void TokenRecorder::LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                                     SrcMgr::CharacteristicKind,
                                     FileID Previous, SourceLocation) {
  TokenLog &Log = Result.Tokens;
  const SourceManager &Sources = PP.getSourceManager();
  if (Reason == LexedFileChangeReason::EnterFile) {
    if (Sources.getIncludeLoc(File).isInvalid() || Log.Entries.empty() ||
        Log.Entries.back().Is != Role::Include)
      return;
    OpenIncludes.push_back(Log.size() - 1);
    Log.Lines[OpenIncludes.back()].Entered = File;
  } else if (!OpenIncludes.empty() &&
             Log.line(OpenIncludes.back()).Entered == Previous) {
    unsigned Last =
        addLine(Role::EndOfInclude, Sources.getLocForEndOfFile(Previous), {});
    Log.Lines[OpenIncludes.back()].Last = Last;
    OpenIncludes.pop_back();
  }
}

void TokenRecorder::onToken(const Token &Current) {
  if (Current.isAnnotation()) {
    InOpenMP = Current.is(tok::annot_pragma_openmp) ||
               (InOpenMP && Current.isNot(tok::annot_pragma_openmp_end));
    return;
  }
  if (Current.is(tok::eod))
    return;
  Result.Tokens.Entries.push_back(
      {Current, InOpenMP ? Role::InPragma : Role::Code});
  followBraces(Current);
  TokenFilter::Position At{atFileScope(), InOpenMP};
  TokenFilter::Shown Shown;
  for (TokenFilter &Filter : llvm::make_pointee_range(Filters))
    if (TokenFilter::Shown Instead = Filter.follow(At); Shown.empty())
      Shown = std::move(Instead);
  if (!Shown.empty())
    showParser(Current, Shown.front());
  if (Shown.size() > 1)
    PP.EnterTokenStream(
        ArrayRef(Shown).drop_front().copy(PP.getPreprocessorAllocator()),
        /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
}

void TokenRecorder::followBraces(const Token &Current) {
  const TokenLog &Log = Result.Tokens;
  if (Current.is(tok::l_brace)) {
    bool IsLinkage =
        Log.size() > 1 && Log[Log.size() - 2].Token.is(tok::string_literal);
    Braces.push_back(IsLinkage ? Brace::Namespace : NextBrace);
  } else if (Current.is(tok::r_brace) && !Braces.empty()) {
    Braces.pop_back();
  }
  if (Current.isOneOf(tok::kw_namespace, tok::l_brace, tok::semi))
    NextBrace = Current.is(tok::kw_namespace) ? Brace::Namespace : Brace::Other;
}

void TokenRecorder::showParser(const Token &Current, Token Instead) {
  // A tentative parse has a copy of the token, to read again.
  if (PP.IsPreviousCachedToken(Current))
    PP.ReplacePreviousCachedToken(Instead);
  const_cast<Token &>(Current) = Instead;
}

} // namespace offloadcc
