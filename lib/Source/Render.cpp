// Writes out the source with its edits.
#include "offloadcc/Source/Edits.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

using Role = TokenLog::Role;

/// Whether the token is the name of a macro that it came out of.
bool wouldExpandAgain(const TokenLog &Log, unsigned Index) {
  const Token &Name = Log[Index].Token;
  if (!Name.isExpandDisabled() || !Name.getIdentifierInfo())
    return false;
  const MacroDirective *History =
      Log.PP.getLocalMacroDirectiveHistory(Name.getIdentifierInfo());
  const MacroInfo *Macro = History ? History->getMacroInfo() : nullptr;
  return !Macro || Macro->getNumTokens() != 1 ||
         Macro->tokens()[0].getIdentifierInfo() != Name.getIdentifierInfo();
}

class Renderer {
public:
  Renderer(const TokenLog &Log, const Edits &Changes)
      : Log(Log), Changes(Changes), Sources(Log.PP.getSourceManager()) {}

  std::string file() {
    FileID Main = Sources.getMainFileID();
    unsigned First = 0;
    while (First < Log.size() && Log[First].Is == Role::Include &&
           Sources.getFileID(Log.location(First)) != Main)
      First = Log.line(First).Last + 1;
    enter(Main);
    for (unsigned Index = First; Index < Log.size();)
      Index = Log[Index].Token.is(tok::eof) ? Log.size()
                                            : entry(Index, Log.size() - 1);
    copyUpTo(Sources.getLocForEndOfFile(Main));
    add("\n");
    return Out;
  }

  std::string moved(TokenRange Range, unsigned Destination) {
    Moving = true;
    TokenRange Crossed{std::min(Range.First, Destination),
                       std::max(Range.Last, Destination)};
    auto After = [&](unsigned Index) {
      return std::ranges::upper_bound(Log.MacroChanges, Index, {},
                                      &TokenLog::MacroChange::Next);
    };
    auto Changed = llvm::make_range(After(Crossed.First), After(Crossed.Last));
    ExpandAll = !Changed.empty();
    Cursor = beginOf(Range.First);
    Stale = true;
    for (unsigned Index = Range.First; Index <= Range.Last;)
      Index = entry(Index, Range.Last);
    if (Log.location(Range.Last).isFileID())
      copyUpTo(endOfLineComment(Range.Last));
    // What is left after expansion is no macro, whatever its name is elsewhere.
    llvm::DenseSet<const IdentifierInfo *> Left;
    for (unsigned Index = Range.First; ExpandAll && Index <= Range.Last;
         ++Index)
      if (const IdentifierInfo *Name = Log[Index].Token.getIdentifierInfo();
          Name && Name->hadMacroDefinition())
        Left.insert(Name);
    std::set<std::string> Names;
    if (!Left.empty())
      for (const TokenLog::MacroChange &Change : Changed)
        if (Left.contains(Change.Name))
          Names.insert(Change.Name->getName().str());
    return withoutMacros(withPacking(Out, Range.First, Crossed), Names);
  }

  std::vector<TextOrigin> Origins;

private:
  /// \p Text under the `#pragma pack` of entry \p Home, if it may be another
  /// somewhere in \p Crossed.
  std::string withPacking(const std::string &Text, unsigned Home,
                          TokenRange Crossed) const {
    std::string Before;
    bool Differs = false;
    for (unsigned Index : Log.Settings) {
      if (!Log.isPragma(Index, "pack"))
        continue;
      Differs |= Crossed.contains(Index);
      if (Index < Home)
        Before += "\n#pragma " + Log.line(Index).Text;
    }
    if (!Differs)
      return Text;
    return "\n#pragma pack(push, offloadcc_moved)\n#pragma pack()" + Before +
           Text + "\n#pragma pack(pop, offloadcc_moved)\n";
  }

  void write(StringRef Text, bool IsCopy = false) {
    if (Text.empty())
      return;
    while (!Origins.empty() && Origins.back().Offset >= Out.size())
      Origins.pop_back();
    bool Continues =
        !Origins.empty() && Origins.back().IsCopy == IsCopy &&
        Origins.back().From.getLocWithOffset(
            IsCopy ? Out.size() - Origins.back().Offset : 0) == Cursor;
    if (!Continues)
      Origins.push_back({static_cast<unsigned>(Out.size()), Cursor, IsCopy});
    Out += Text;
  }

  SourceLocation beginOf(unsigned Index) const {
    return Sources.getExpansionLoc(Log.location(Index));
  }

  SourceLocation endOf(unsigned Index) const {
    while (Log[Index].Is == Role::InPragma)
      --Index;
    SourceLocation Location = Log.location(Index);
    if (Location.isFileID())
      return Log[Index].Is == Role::Code ? Log[Index].Token.getEndLoc()
                                         : Log.line(Index).End;
    SourceLocation Last = Sources.getExpansionRange(Location).getEnd();
    return Last.getLocWithOffset(
        Lexer::MeasureTokenLength(Last, Sources, Log.PP.getLangOpts()));
  }

  /// The end of the comment that ends the line after the entry, or else of the
  /// entry itself.
  SourceLocation endOfLineComment(unsigned Index) const {
    SourceLocation End = endOf(Index);
    auto [File, Offset] = Sources.getDecomposedLoc(End);
    StringRef Rest = Sources.getBufferData(File)
                         .drop_front(Offset)
                         .take_until(isVerticalWhitespace)
                         .rtrim();
    StringRef Comment = Rest.ltrim();
    bool IsWhole = Comment.starts_with("//") ? !Comment.ends_with('\\')
                                             : Comment.consume_front("/*") &&
                                                   Comment.consume_back("*/") &&
                                                   !Comment.contains("*/");
    return IsWhole ? End.getLocWithOffset(Rest.size()) : End;
  }

  StringRef between(SourceLocation Begin, SourceLocation End) const {
    if (End <= Begin || !Sources.isWrittenInSameFile(Begin, End))
      return "";
    return {Sources.getCharacterData(Begin),
            End.getRawEncoding() - Begin.getRawEncoding()};
  }

  void enter(FileID File) {
    Cursor = Sources.getLocForStartOfFile(File);
    if (Sources.getBufferData(File).starts_with("\xEF\xBB\xBF"))
      Cursor = Cursor.getLocWithOffset(3);
    Stale = true;
  }

  void add(StringRef Text) {
    write(Text);
    Stale |= Text.contains('\n');
  }

  /// Moves on to \p End, writing nothing.
  void skipTo(SourceLocation End) {
    Stale |= between(Cursor, End).contains('\n');
    if (Sources.isWrittenInSameFile(Cursor, End))
      Cursor = std::max(Cursor, End);
  }

  void resynchronise() {
    if (!std::exchange(Stale, false))
      return;
    Out.erase(StringRef(Out).rtrim(" \t\n").size());
    write(lineMark(Log, Cursor));
    // A line keeps its indent, though an edit has come between.
    auto [File, Offset] = Sources.getDecomposedLoc(Cursor);
    StringRef Before = Sources.getBufferData(File).take_front(Offset);
    if (StringRef Rest = Before.rtrim(" \t"); Rest.ends_with('\n'))
      write(Before.drop_front(Rest.size()));
  }

  void copyUpTo(SourceLocation End) {
    StringRef Text = between(Cursor, End);
    if (Stale) {
      // A mark reads better at the start of a line.
      size_t Blank = Text.take_while(isWhitespace).rfind('\n') + 1;
      Cursor = Cursor.getLocWithOffset(Blank);
      Text = Text.drop_front(Blank);
    }
    if (Text.empty())
      return;
    resynchronise();
    write(Text, /*IsCopy=*/true);
    Cursor = End;
  }

  /// The white space, comments and directives before an entry.
  void gapBefore(unsigned Index) {
    StringRef Gap = between(Cursor, beginOf(Index));
    if (!Moving || !(ExpandAll ? !Gap.trim().empty() : Gap.contains('#')))
      return copyUpTo(beginOf(Index));
    write(" ");
    skipTo(beginOf(Index));
  }

  /// The entries that come from the same piece of source text as \p Index.
  TokenRange unitAt(unsigned Index) const {
    unsigned Last = Index;
    while (Last + 1 < Log.size() && (Log[Last + 1].Is == Role::InPragma ||
                                     (Log.location(Last + 1).isMacroID() &&
                                      beginOf(Last + 1) == beginOf(Index))))
      ++Last;
    return {Index, Last};
  }

  /// Writes what starts at \p Index, and returns the next entry to write.
  unsigned entry(unsigned Index, unsigned Limit) {
    if (Log[Index].Is == Role::Include)
      return include(Index);
    bool StartsUnit =
        Cursor <= beginOf(Index) && (Log.location(Index).isFileID() || !Index ||
                                     beginOf(Index - 1) != beginOf(Index));
    gapBefore(Index);
    if (StartsUnit && !Changes.at(Index)) {
      TokenRange Unit = unitAt(Index);
      if (Unit.Last <= Limit && !Changes.touches(Unit) &&
          !(ExpandAll && (Log.location(Index).isMacroID() ||
                          Log[Index].Is == Role::Pragma))) {
        copyUpTo(endOf(Unit.Last));
        return Unit.Last + 1;
      }
    }
    return edited(Index);
  }

  unsigned edited(unsigned Index) {
    const Edits::Edit *Change = Changes.at(Index);
    unsigned Last = Index;
    resynchronise();
    if (Log.location(Index).isMacroID() && Log.needsSpaceBefore(Index))
      write(" ");
    if (Change)
      add(Change->Before);
    if (Change && Change->Instead) {
      Last = Change->Last;
      if (!Change->Instead->starts_with('\n'))
        resynchronise();
      add(*Change->Instead);
      if (!Moving)
        keepDirectives({Index, Last});
    } else if (Log[Index].Is == Role::Pragma) {
      Last = Log.pragma(Index).Last;
      pragma({Index, Last});
    } else {
      resynchronise();
      std::set<std::string> Macros;
      std::string Text = renderExpression(Log, {}, {Index, Index}, Macros);
      add(withoutMacros(Text, Macros));
    }
    const Edits::Edit *End = Changes.at(Last);
    if (Change && Change->IsMoved && Log.location(Last).isFileID()) {
      skipTo(endOfLineComment(Last));
    } else if (End && End->After.starts_with('\n') &&
               Log[Last].Is == Role::Code && Log.location(Last).isFileID()) {
      skipTo(endOf(Last));
      copyUpTo(endOfLineComment(Last));
    }
    if (End)
      add(End->After);
    // The rest of a macro is written from where the macro starts.
    if (Last + 1 < Log.size() && Log.location(Last + 1).isMacroID() &&
        beginOf(Last + 1) == beginOf(Last))
      skipTo(beginOf(Last));
    else
      skipTo(endOf(Last));
    return Last + 1;
  }

  void pragma(TokenRange Range) {
    std::string Text = Log.line(Range.First).Text;
    std::set<std::string> Macros;
    if (Moving && Log.settingAt(Range.First) == TokenLog::Setting::Macro)
      return;
    // The log has the first word of our own directives, but not `omp`.
    if (Range.First != Range.Last)
      Text =
          (Log.isPragma(Range.First, "omp") ? "omp " : "") +
          renderExpression(Log, Changes, {Range.First + 1, Range.Last}, Macros);
    add(withoutMacros(lineMark(Log, Log.location(Range.First)) + "#pragma " +
                          Text + "\n",
                      Macros));
  }

  /// Replaced text may open or close an `#if`, or define a macro.
  void keepDirectives(TokenRange Range) {
    StringRef Text = between(beginOf(Range.First), endOf(Range.Last));
    if (!Text.contains('#'))
      return;
    StringRef Buffer = Sources.getBufferData(Sources.getFileID(Cursor));
    Lexer Raw(Sources.getLocForStartOfFile(Sources.getFileID(Cursor)),
              Log.PP.getLangOpts(), Buffer.begin(), Text.begin(), Buffer.end());
    Token Next;
    while (!Raw.LexFromRawLexer(Next) &&
           Raw.getBufferLocation() <= Text.end()) {
      if (Next.isNot(tok::hash) || !Next.isAtStartOfLine())
        continue;
      SourceLocation Hash = Next.getLocation(), End = Hash;
      Raw.setParsingPreprocessorDirective(true);
      Raw.LexFromRawLexer(Next);
      StringRef Name =
          Next.is(tok::raw_identifier) ? Next.getRawIdentifier() : "";
      for (; !Next.isOneOf(tok::eod, tok::eof); Raw.LexFromRawLexer(Next))
        End = Next.getEndLoc();
      if (Name.starts_with("if") || Name.starts_with("e") || Name == "define" ||
          Name == "undef" || (Name == "include" && !bringsCode(Hash)) ||
          (Name == "pragma" && outlastsBlock(Hash)))
        add("\n" + between(Hash, End).str() + "\n");
    }
  }

  bool outlastsBlock(SourceLocation Hash) const {
    unsigned Index = Log.indexOf(Hash);
    return Log.location(Index) == Hash &&
           llvm::is_contained(
               {TokenLog::Setting::Macro, TokenLog::Setting::Packing},
               Log.settingAt(Index));
  }

  bool bringsCode(SourceLocation Hash) const {
    unsigned Index = Log.indexOf(Hash);
    return Log.location(Index) == Hash &&
           Log.nextCode(Index) < Log.line(Index).Last;
  }

  /// Whether a header must be written out: it has an edit, or leaves out a
  /// `#pragma once` header that the compiler will not know that it has seen.
  bool mustInline(unsigned Index) const {
    const TokenLog::Line &Header = Log.line(Index);
    if (Header.Last == Index)
      return false;
    if (Moving || Changes.touches({Index, Header.Last}))
      return true;
    for (unsigned Inner = Index + 1; !Once.empty() && Inner < Header.Last;
         ++Inner)
      if (Log[Inner].Is == Role::Include && isRepeat(Inner))
        return true;
    return false;
  }

  bool isRepeat(unsigned Index) const {
    auto File =
        Sources.getFileManager().getOptionalFileRef(Log.line(Index).Text);
    return File && Once.contains(*File);
  }

  unsigned include(unsigned Index) {
    const TokenLog::Line &Header = Log.line(Index);
    gapBefore(Index);
    if (mustInline(Index)) {
      enter(Header.Entered);
      ++Depth;
      for (unsigned Inner = Index + 1; Inner < Header.Last;) {
        if (Log[Inner].Is == Role::Pragma && Log.line(Inner).Text == "once") {
          Once.insert(Sources.getFileEntryForID(Header.Entered));
          gapBefore(Inner);
          skipTo(endOf(Inner++));
        } else {
          Inner = entry(Inner, Header.Last - 1);
        }
      }
      gapBefore(Header.Last);
      --Depth;
      write("\n");
      Stale = true;
      Cursor = Header.End;
    } else if (Moving || (!Once.empty() && isRepeat(Index))) {
      skipTo(Header.End);
    } else if (Depth && !Header.Angled) {
      // The name was relative to a header that this text has left.
      resynchronise();
      add(fmt::format("#include \"{}\"", Header.Text));
      skipTo(Header.End);
    } else {
      copyUpTo(Header.End);
    }
    return Header.Last + 1;
  }

  const TokenLog &Log;
  const Edits &Changes;
  const SourceManager &Sources;
  std::string Out;
  /// The source before this has been dealt with.
  SourceLocation Cursor;
  /// Whether the output's line number may not be the cursor's.
  bool Stale = false;
  bool Moving = false, ExpandAll = false;
  unsigned Depth = 0;
  llvm::DenseSet<const FileEntry *> Once;
};

} // namespace

std::string renderFile(const TokenLog &Tokens, const Edits &Changes,
                       std::vector<TextOrigin> *Origins) {
  Renderer Writer(Tokens, Changes);
  std::string Text = Writer.file();
  if (Origins)
    *Origins = std::move(Writer.Origins);
  return Text;
}

std::string renderMoved(const TokenLog &Tokens, const Edits &Changes,
                        TokenRange Range, unsigned Destination) {
  return Renderer(Tokens, Changes).moved(Range, Destination);
}

std::string renderExpression(const TokenLog &Tokens, const Edits &Changes,
                             TokenRange Range, std::set<std::string> &Macros) {
  std::string Text;
  for (unsigned Index = Range.First; Index <= Range.Last; ++Index) {
    if (Tokens[Index].Is != Tokens[Range.First].Is)
      continue;
    if (!Text.empty() && Tokens.needsSpaceBefore(Index))
      Text += ' ';
    const Edits::Edit *Change = Changes.at(Index);
    if (Change && Change->Instead && Change->Last <= Range.Last) {
      Text += *Change->Instead;
      Index = Change->Last;
      continue;
    }
    Text += Tokens.spelling(Index);
    if (wouldExpandAgain(Tokens, Index))
      Macros.insert(Tokens.spelling(Index));
  }
  return Text;
}

std::string withoutMacros(std::string Text,
                          const std::set<std::string> &Macros) {
  for (const std::string &Name : Macros)
    Text =
        fmt::format("\n#pragma push_macro(\"{0}\")\n#undef {0}\n{1}\n#pragma "
                    "pop_macro(\"{0}\")\n",
                    Name, Text);
  return Text;
}

std::string lineMark(const TokenLog &Tokens, SourceLocation Location) {
  PresumedLoc Place = Tokens.PP.getSourceManager().getPresumedLoc(Location);
  return fmt::format("\n#line {} {}\n", Place.getLine(),
                     stringLiteral(StringRef(Place.getFilename())));
}

std::string stringLiteral(StringRef Text) {
  std::string Escaped;
  llvm::raw_string_ostream(Escaped).write_escaped(Text);
  // Two question marks could start a trigraph.
  for (size_t At; (At = Escaped.find("??")) != std::string::npos;)
    Escaped.insert(At + 1, "\\");
  return '"' + Escaped + '"';
}

} // namespace offloadcc
