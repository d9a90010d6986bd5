// The pragma handlers: each parses its line and gives Clang a marker for it.
#include "PragmaParser.h"
#include "TokenRecorder.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

constexpr unsigned MaxDirectiveTokens = 20000;
/// Before one statement. Clang limits the depth of braces itself.
constexpr unsigned MaxStackedDirectives = 256;

class Handler : public PragmaHandler {
public:
  Handler(StringRef Name, std::function<void(const Token &)> Handle)
      : PragmaHandler(Name), Handle(std::move(Handle)) {}

  void HandlePragma(Preprocessor &, PragmaIntroducer, Token &Name) override {
    Handle(Name);
  }

private:
  std::function<void(const Token &)> Handle;
};

class Reader : public TokenRecorder {
public:
  Reader(Preprocessor &PP, const Options &Opts, Diagnostics &Diags,
         Reading &Result, TokenFilters Filters)
      : TokenRecorder(PP, Opts, Diags, Result, std::move(Filters)),
        OpenACC("acc", [this](const Token &Name) { readDirective(Name); }) {
    for (StringRef Name : {"offload", "offload_transfer", "offload_wait"})
      PP.AddPragmaHandler(new Handler(
          Name, [this](const Token &Name) { readDirective(Name); }));
    PP.AddPragmaHandler(
        new Handler("offload_attribute", [this](const Token &Name) {
          if (isRecorded(Name))
            readMarking();
        }));
  }

private:
  /// The parser registers a handler for `acc` after we start, and removes
  /// whichever has that name when it ends.
  void PragmaDirective(SourceLocation Location,
                       PragmaIntroducerKind Introducer) override {
    if (!std::exchange(ReplacedOpenACC, true)) {
      PP.RemovePragmaHandler(&OpenACC);
      PP.AddPragmaHandler(&OpenACC);
    }
    IsMicrosoftPragma = Introducer == PIK___pragma;
    TokenRecorder::PragmaDirective(Location, Introducer);
  }

  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    const SourceManager &Sources = PP.getSourceManager();
    if (Name.getIdentifierInfo()->isStr("__COUNTER__") &&
        !Sources.isInSystemHeader(Sources.getExpansionLoc(Name.getLocation())))
      Result.Counters.push_back(Result.Tokens.size());
  }

  void If(SourceLocation, SourceRange, ConditionValueKind) override {
    OpenConditionals.push_back(Result.Tokens.size());
  }
  void Ifdef(SourceLocation, const Token &, const MacroDefinition &) override {
    OpenConditionals.push_back(Result.Tokens.size());
  }
  void Ifndef(SourceLocation, const Token &, const MacroDefinition &) override {
    OpenConditionals.push_back(Result.Tokens.size());
  }
  void Endif(SourceLocation, SourceLocation Start) override {
    if (OpenConditionals.empty())
      return;
    ArrayRef Inside = ArrayRef(Result.Tokens.Entries)
                          .drop_front(OpenConditionals.pop_back_val());
    const SourceManager &Sources = PP.getSourceManager();
    if (Sources.isInSystemHeader(Start))
      return;
    PresumedLoc Place = Sources.getPresumedLoc(Start);
    if (llvm::any_of(Inside, [](const TokenLog::Entry &Each) {
          return Each.Is == TokenLog::Role::Code && Each.Token.isNot(tok::semi);
        }))
      Result.FullConditionals.emplace(Place.getFilename(), Place.getLine());
    else if (!atFileScope())
      Result.EmptyConditionals.emplace(Place.getFilename(), Place.getLine());
  }

  /// The rest of the pragma, with the end-of-directive token.
  std::vector<Token> readLine() {
    std::vector<Token> Line;
    do {
      PP.Lex(Line.emplace_back());
      if (Line.back().is(tok::eof))
        Line.back().setKind(tok::eod);
      if (Line.back().isAnnotation())
        Line.pop_back();
    } while (Line.empty() || Line.back().isNot(tok::eod));
    return Line;
  }

  void readDirective(const Token &Name) {
    Directive Parsed{};
    Parsed.Name = PP.getSpelling(Name);
    Parsed.Location = Name.getLocation();
    Parsed.Token = Result.Tokens.size() - 1;
    bool IsOpenACC = Parsed.Name == "acc";
    std::vector<Token> Line = readLine();
    if (IsOpenACC ? !Opts.OpenACC : Opts.Offload == OffloadMode::None)
      return;
    if (!isRecorded(Name))
      return;
    Result.Tokens.Entries.push_back({Name, TokenLog::Role::InPragma});
    for (const Token &Part : llvm::drop_end(Line))
      Result.Tokens.Entries.push_back({Part, TokenLog::Role::InPragma});

    PragmaParser Parser(Line, PP, Diags);
    if (Line.size() > MaxDirectiveTokens)
      Parser.fail(fmt::format("a directive may have at most {} tokens",
                              MaxDirectiveTokens));
    (IsOpenACC ? parseOpenACC : parseLEO)(Parser, Parsed);
    bool Declares = Parsed.Kind == DirectiveKind::Declare ||
                    Parsed.Kind == DirectiveKind::Routine;
    if (atFileScope() && Parsed.Kind == DirectiveKind::Update &&
        !Parsed.has(ClauseKind::If))
      Diags.warn(
          Warning::Dialect, Parsed.Location,
          "outside a function, 'update' runs once, when the program starts");
    else if (atFileScope() && !Declares)
      Parser.fail(Parsed.Location,
                  fmt::format("'{}' must be inside a function", Parsed.Name));
    if (Parser.failed() || !fitsStack(Parsed))
      return;
    if (IsOpenACC)
      applyOptions(Parsed);
    if (Parsed.Kind != DirectiveKind::Routine &&
        Parsed.Kind != DirectiveKind::Cache)
      injectMarker(Parsed, Parser.Operands);
    Result.Directives.push_back(std::move(Parsed));
  }

  /// Reports a pragma that the TokenLog has no entry for.
  bool isRecorded(const Token &Name) {
    if (IsMicrosoftPragma)
      Diags.error(Name.getLocation(),
                  "a directive cannot be in '__pragma'; use '_Pragma'");
    return !IsMicrosoftPragma;
  }

  bool fitsStack(const Directive &Parsed) {
    bool Follows = Stacked && Result.Tokens.nextCode(StackEnd) >= Parsed.Token;
    Stacked = Parsed.takesStatement() ? 1 + (Follows ? Stacked : 0) : 0;
    StackEnd = Result.Tokens.size() - 1;
    if (Stacked == MaxStackedDirectives + 1)
      Diags.error(Parsed.Location,
                  fmt::format("a statement may have at most {} directives",
                              MaxStackedDirectives));
    return Stacked <= MaxStackedDirectives;
  }

  void applyOptions(Directive &Parsed) const {
    if (!Opts.Async) {
      llvm::append_range(Parsed.IgnoredClauses, Parsed.all(ClauseKind::Async));
      llvm::erase_if(Parsed.Clauses, [](const Clause &C) {
        return C.Kind == ClauseKind::Async;
      });
    }
    for (Clause &C : Parsed.Clauses)
      C.Zero |= Opts.ZeroInit && Parsed.Kind != DirectiveKind::ExitData &&
                (C.Kind == ClauseKind::Create || C.Kind == ClauseKind::CopyOut);
  }

  void injectMarker(const Directive &Parsed,
                    ArrayRef<ArrayRef<Token>> Operands) {
    std::vector<Token> Marker;
    auto Add = [&](std::initializer_list<tok::TokenKind> Kinds) {
      for (tok::TokenKind Kind : Kinds) {
        Token &Added = Marker.emplace_back();
        Added.startToken();
        Added.setKind(Kind);
        Added.setLocation(Parsed.Location);
        if (const char *Keyword = tok::getKeywordSpelling(Kind))
          Added.setIdentifierInfo(PP.getIdentifierInfo(Keyword));
        if (tok::isLiteral(Kind))
          PP.CreateString(Kind == tok::string_literal ? "\"\"" : "1", Added,
                          Parsed.Location, Parsed.Location);
      }
    };
    // No statement can stand at file scope.
    if (atFileScope())
      Add({tok::kw___extension__, tok::kw__Static_assert, tok::l_paren,
           tok::kw_sizeof, tok::l_paren});
    else
      Add({tok::kw_switch, tok::l_paren});
    for (ArrayRef<Token> Operand : Operands) {
      Add({tok::l_paren, tok::kw_void, tok::r_paren, tok::l_paren});
      llvm::append_range(Marker, Operand);
      Add({tok::r_paren, tok::comma});
    }
    Add({tok::numeric_constant, tok::r_paren});
    if (atFileScope())
      Add({tok::comma, tok::string_literal, tok::r_paren});
    else
      Add({tok::kw_default, tok::colon});
    if (!Parsed.takesStatement())
      Add({tok::semi});
    PP.EnterTokenStream(ArrayRef(Marker).copy(PP.getPreprocessorAllocator()),
                        /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  }

  /// `offload_attribute([push,] target(mic | none))` or `(pop)`.
  void readMarking() {
    unsigned Index = Result.Tokens.size() - 1;
    std::vector<Token> Line = readLine();
    Result.Respellings.push_back({{Index, Index}, ""});
    Result.HasMarks = true;
    PragmaParser In(Line, PP, Diags);
    bool WasMarking = Marking.back();
    In.expect(tok::l_paren);
    if (In.accept("pop")) {
      if (Marking.size() > 1)
        Marking.pop_back();
      else
        Marking.back() = false;
    } else {
      if (In.accept("push"))
        Marking.push_back(WasMarking);
      In.accept(tok::comma);
      if (!In.accept("target"))
        In.fail("expected 'push', 'pop' or 'target(mic)'");
      In.expect(tok::l_paren);
      Marking.back() = In.accept("mic") || In.accept("MIC");
      if (!Marking.back() && !In.accept("none"))
        In.fail("expected 'mic' or 'none'");
      if (In.accept(tok::colon))
        In.expression();
      In.expect(tok::r_paren);
    }
    In.expect(tok::r_paren);
    if (Marking.back() && !WasMarking)
      Result.MarkedRanges.push_back({Index, ~0U});
    else if (WasMarking && !Marking.back())
      Result.MarkedRanges.back().Last = Index;
  }

  Handler OpenACC;
  bool ReplacedOpenACC = false, IsMicrosoftPragma = false;
  /// How many directives await one statement, and the last one's last entry.
  unsigned Stacked = 0, StackEnd = 0;
  /// The size of the log at each `#if` that has yet to end.
  SmallVector<unsigned> OpenConditionals;
  std::vector<bool> Marking = {false};
};

} // namespace

void startReading(Preprocessor &PP, const Options &Opts, Diagnostics &Diags,
                  Reading &Result, TokenFilters Filters) {
  PP.addPPCallbacks(
      std::make_unique<Reader>(PP, Opts, Diags, Result, std::move(Filters)));
}

} // namespace offloadcc
