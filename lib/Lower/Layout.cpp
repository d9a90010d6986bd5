#include "offloadcc/Lower/Layout.h"
#include "clang/Format/Format.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

constexpr StringRef GeneratedTag = "/*@offloadcc@*/";
constexpr unsigned ColumnLimit = 100, IndentWidth = 2, DeepestIndent = 40;

/// A line with the blank ones after it. A comment, a raw string or a backslash
/// may carry it over several lines of text.
struct Line {
  StringRef Text;
  /// Without comments.
  SmallVector<tok::TokenKind> Tokens = {};
  bool HasOurName = false, HasUsersMacro = false;

  bool isGenerated() const { return Text.starts_with(GeneratedTag); }
  bool startsWith(tok::TokenKind Kind) const {
    return !Tokens.empty() && Tokens.front() == Kind;
  }
};

std::vector<Line> splitLines(const std::string &Source,
                             const Preprocessor &PP) {
  Lexer Raw(SourceLocation::getFromRawEncoding(1), PP.getLangOpts(),
            Source.data(), Source.data(), Source.data() + Source.size());
  Raw.SetCommentRetentionState(true);
  std::vector<Line> Lines = {{Source}};
  for (Token Next; Raw.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
    StringRef Rest = Lines.back().Text;
    StringRef Before = Rest.take_front(Raw.getBufferLocation() -
                                       Next.getLength() - Rest.data());
    if (size_t Start = Before.rfind('\n') + 1;
        Next.isAtStartOfLine() && Start &&
        !Before.take_front(Start - 1).rtrim('\r').ends_with('\\')) {
      Lines.back().Text = Rest.take_front(Start);
      Lines.push_back({Rest.drop_front(Start)});
    }
    if (Next.isNot(tok::comment))
      Lines.back().Tokens.push_back(Next.getKind());
    if (Next.isNot(tok::raw_identifier))
      continue;
    StringRef Name = Next.getRawIdentifier();
    auto Known = PP.getIdentifierTable().find(Name);
    Lines.back().HasOurName |= Name.starts_with_insensitive("offloadcc_");
    Lines.back().HasUsersMacro |= Known != PP.getIdentifierTable().end() &&
                                  Known->second->hadMacroDefinition();
  }
  return Lines;
}

/// Follows the braces, to indent generated code like the user's around it.
class Indenter {
public:
  unsigned indentFor(const Line &Generated) const {
    if (Generated.startsWith(tok::r_brace))
      return Blocks.back().Opener;
    if (FollowsHeader)
      return Statement + (Generated.startsWith(tok::l_brace) ? 0 : IndentWidth);
    return Blocks.back().Inside.value_or(Blocks.back().Opener + IndentWidth);
  }

  void follow(const Line &Next, unsigned Indent) {
    if (Next.Tokens.empty() || Next.startsWith(tok::hash))
      return;
    if (!Parentheses)
      Statement = Indent;
    if (!Blocks.back().Inside)
      Blocks.back().Inside = Indent;
    for (tok::TokenKind Kind : Next.Tokens)
      if (Kind == tok::l_brace) {
        Blocks.push_back({Statement, std::exchange(Parentheses, 0)});
      } else if (Kind == tok::r_brace && Blocks.size() > 1) {
        Parentheses = Blocks.pop_back_val().Parentheses;
      } else if (Kind == tok::l_paren) {
        ++Parentheses;
      } else if (Kind == tok::r_paren && Parentheses) {
        --Parentheses;
      }
    FollowsHeader = Next.Tokens.back() == tok::r_paren;
  }

private:
  struct Block {
    /// The indent of the statement that opens it, and its open parentheses.
    unsigned Opener = 0, Parentheses = 0;
    /// The indent of its first line.
    std::optional<unsigned> Inside = {};
  };

  SmallVector<Block> Blocks = {{.Inside = 0}};
  unsigned Statement = 0, Parentheses = 0;
  /// Whether the last line ended as `if (...)` does.
  bool FollowsHeader = false;
};

unsigned indentOf(StringRef Text) {
  StringRef Blanks = Text.take_front(Text.find_first_not_of(" \t"));
  return Blanks.size() + 7 * Blanks.count('\t');
}

std::string formatted(StringRef Statement, unsigned Indent) {
  std::string Margin(Indent, ' ');
  bool IsTidy = Indent + Statement.size() <= ColumnLimit &&
                !Statement.ends_with(",};") && !Statement.contains("* ");
  // A newline is inside a raw string, which must not be indented.
  if (IsTidy || Statement.contains('\n'))
    return Statement.empty() ? "\n" : Margin + Statement.str() + '\n';
  format::FormatStyle Style = format::getLLVMStyle();
  Style.ColumnLimit = ColumnLimit - Indent;
  Style.BreakAfterOpenBracketBracedList = true;
  // Before C++11, `> >` cannot be joined.
  Style.SpacesInAngles = format::FormatStyle::SIAS_Leave;
  std::string Broken = llvm::cantFail(tooling::applyAllReplacements(
      Statement, format::reformat(Style, Statement,
                                  {tooling::Range(0, Statement.size())})));
  std::string Text;
  for (StringRef Part : llvm::split(Broken, '\n'))
    Text += Margin + Part.str() + '\n';
  return Text;
}

/// The line that a compiler takes some text to be on.
struct Position {
  /// As a string literal. Empty if the position is not known.
  StringRef File;
  unsigned Line = 0;
};

/// The position that \p Text sets, if it is a mark as lineMark() writes one.
std::optional<Position> parseMark(StringRef Text) {
  Position Marked;
  if (!Text.consume_front("#line ") || Text.consumeInteger(10, Marked.Line))
    return std::nullopt;
  Marked.File = Text.take_until([](char C) { return C == '\n'; }).ltrim(' ');
  if (!Marked.File.starts_with('"') || !Marked.File.ends_with('"'))
    return std::nullopt;
  Marked.Line += Text.count('\n') - 1;
  return Marked;
}

/// Whether \p User is some other form of `#line`.
bool renumbers(const Line &User) {
  return User.startsWith(tok::hash) && User.Tokens.size() > 1 &&
         (User.Tokens[1] == tok::numeric_constant ||
          User.Text.ltrim("# \t").starts_with("line"));
}

class Writer {
public:
  void write(const Line &Next, bool PrecedesGenerated) {
    if (Next.isGenerated()) {
      unsigned Indent = std::min(Indents.indentFor(Next), DeepestIndent);
      Indents.follow(Next, Indent);
      if (Wanted)
        Wanted->Line += Next.Text.count('\n');
      add(formatted(Next.Text.drop_front(GeneratedTag.size()).trim(), Indent));
    } else if (std::optional<Position> Marked = parseMark(Next.Text)) {
      Wanted = Marked;
    } else {
      writeUsers(Next, PrecedesGenerated);
    }
  }

  std::string Out;

private:
  void writeUsers(const Line &User, bool PrecedesGenerated) {
    StringRef Text = User.Text;
    // generatedLine() starts with a newline, though one may have just ended.
    if (StringRef Rest = Text.drop_back().rtrim(" \t");
        PrecedesGenerated && Rest.ends_with('\n'))
      Text = Rest;
    // No message is about a closing brace.
    if (Wanted && User.Text.trim() == "}") {
      Wanted->Line += User.Text.count('\n');
      Indents.follow(User, indentOf(Text));
      return add(Text);
    }
    if (Wanted && Wanted->File != Actual.File)
      Out += fmt::format("#line {} {}\n", Wanted->Line, Wanted->File.str());
    else if (Wanted && Wanted->Line != Actual.Line)
      Out += fmt::format("#line {}\n", Wanted->Line);
    Actual = std::exchange(Wanted, std::nullopt).value_or(Actual);
    Indents.follow(User, indentOf(Text));
    // A macro may use __LINE__, so its line is never broken.
    if (User.HasOurName && !User.HasUsersMacro && !User.startsWith(tok::hash) &&
        Text.rtrim().size() > ColumnLimit && !Actual.File.empty()) {
      Wanted = {Actual.File, Actual.Line + unsigned(User.Text.count('\n'))};
      return add(
          formatted(Text.trim(), std::min(indentOf(Text), DeepestIndent)));
    }
    add(Text);
    if (renumbers(User))
      Actual = {};
  }

  void add(StringRef Text) {
    Out += Text;
    Actual.Line += Text.count('\n');
  }

  Indenter Indents;
  /// That of the next line of Out, and the one that the last mark asked for.
  Position Actual;
  std::optional<Position> Wanted;
};

} // namespace

std::string generatedLine(const Options &Opts, StringRef Text) {
  return (Opts.Readable ? '\n' + GeneratedTag.str() : " ") + Text.str();
}

std::string layOut(const std::string &Source, const Preprocessor &PP) {
  std::vector<Line> Lines = splitLines(Source, PP);
  Writer Text;
  for (auto [Number, Next] : llvm::enumerate(Lines))
    Text.write(Next,
               Number + 1 < Lines.size() && Lines[Number + 1].isGenerated());
  return std::move(Text.Out);
}

} // namespace offloadcc
