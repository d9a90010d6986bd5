#include "IccDialect.h"
#include "offloadcc/Icc/IccBuiltins.h"
#include "llvm/ADT/StringSwitch.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

/// Pragmas that only tune. lowerLoopHints() reads some of them from the
/// TokenLog.
constexpr llvm::StringLiteral Hints[] = {"cilk",        "distribute_point",
                                         "forceinline", "inline",
                                         "intel",       "ivdep",
                                         "loop",        "loop_count",
                                         "nofusion",    "noinline",
                                         "noparallel",  "noprefetch",
                                         "novector",    "optimization_level",
                                         "parallel",    "prefetch",
                                         "simd",        "vector"};

/// A Cilk program means what it does with its keywords taken out.
StringRef keywordFor(StringRef Name) {
  return llvm::StringSwitch<StringRef>(Name)
      .Case("__forceinline", "__inline__")
      .Case("__int16", "short")
      .Case("__int32", "int")
      .Case("__int64", "long")
      .Case("_Cilk_for", "for")
      .Case("_Cilk_spawn", "__extension__")
      .Case("_Quad", "__float128")
      .Default("");
}

std::optional<SectionCall> sectionCallNamed(StringRef Name) {
  if (!Name.consume_front("__sec_"))
    return std::nullopt;
  return llvm::StringSwitch<std::optional<SectionCall>>(Name)
      .Case("reduce_add", SectionCall::Add)
      .Case("reduce_mul", SectionCall::Multiply)
      .Case("reduce_and", SectionCall::And)
      .Case("reduce_or", SectionCall::Or)
      .Case("reduce_xor", SectionCall::Xor)
      .Case("reduce_max", SectionCall::Max)
      .Case("reduce_min", SectionCall::Min)
      .Case("reduce_all_zero", SectionCall::AllZero)
      .Case("reduce_all_nonzero", SectionCall::AllNonzero)
      .Case("reduce_any_zero", SectionCall::AnyZero)
      .Case("reduce_any_nonzero", SectionCall::AnyNonzero)
      .Case("reduce_max_ind", SectionCall::MaxIndex)
      .Case("reduce_min_ind", SectionCall::MinIndex)
      .Case("implicit_index", SectionCall::ImplicitIndex)
      .Default(std::nullopt);
}

} // namespace

IccDialect::IccDialect(Preprocessor &PP, Diagnostics &Diags, Reading &Result,
                       IccExtensions &Found)
    : IccFilter(PP, Result), Diags(Diags), Found(Found) {
  for (StringRef Name : Hints)
    PP.AddPragmaHandler(new EmptyPragmaHandler(Name));
}

TokenFilter::Shown IccDialect::follow(Position At) {
  if (At.InOpenMP)
    return {};
  return current().is(tok::identifier) ? followName(At.AtFileScope)
                                       : followBrackets();
}

/// `a[0:n]` is shown as `a[0 + offloadcc_section() + n]`.
TokenFilter::Shown IccDialect::followBrackets() {
  if (current().isOneOf(tok::l_square, tok::l_paren, tok::l_brace)) {
    // The colon in `[[using gnu: hot]]` is not ours.
    Brackets.push_back(
        {current().is(tok::l_square) && previous().isNot(tok::l_square),
         {.Open = index()}});
    return {};
  }
  if (Brackets.empty())
    return {};
  Bracket &Inner = Brackets.back();
  if (current().isOneOf(tok::r_square, tok::r_paren, tok::r_brace)) {
    if (!Inner.Section.Colons.empty())
      Found.Notation.Sections[index()] = Inner.Section;
    Brackets.pop_back();
    return {};
  }
  Inner.Conditionals += current().is(tok::question);
  if (!Inner.IsSquare || current().isNot(tok::colon))
    return {};
  if (Inner.Conditionals) {
    --Inner.Conditionals;
    return {};
  }
  Inner.Section.Colons.push_back(index());
  Shown Instead = {make(tok::plus), make("offloadcc_section"),
                   make(tok::l_paren), make(tok::r_paren)};
  if (previous().isNot(tok::l_square) || next().isNot(tok::r_square))
    Instead.push_back(make(tok::plus));
  return Instead;
}

TokenFilter::Shown IccDialect::respell(const std::string &Word) {
  Result.Respellings.push_back({{index(), index()}, Word});
  return {make(Word)};
}

/// Multigrid codes have functions and variables of this name.
bool IccDialect::isRestrictQualifier() const {
  Token Next = next();
  if (previous().isOneOf(tok::star, tok::amp, tok::kw_const))
    return Next.isOneOf(tok::r_paren, tok::comma, tok::star, tok::greater)
               ? !Declared.contains("restrict")
               : Next.isOneOf(tok::raw_identifier, tok::hash, tok::eof);
  return Next.is(tok::raw_identifier) &&
         previous().isOneOf(tok::identifier, tok::l_square);
}

/// An operator that gives the result its type takes the place of the name.
TokenFilter::Shown IccDialect::followSectionCall(SectionCall Kind) {
  using enum SectionCall;
  Found.Notation.Calls[index()] = Kind;
  if (llvm::is_contained({MaxIndex, MinIndex, ImplicitIndex}, Kind))
    return {make(tok::l_paren), make("long"), make(tok::r_paren)};
  bool IsTest =
      llvm::is_contained({AllZero, AllNonzero, AnyZero, AnyNonzero}, Kind);
  return {make(IsTest ? tok::exclaim : tok::plus)};
}

TokenFilter::Shown IccDialect::followName(bool AtFileScope) {
  StringRef Name = current().getIdentifierInfo()->getName();
  if (Name == "restrict") {
    if (isRestrictQualifier())
      return respell("__restrict");
    Declared.insert(Name);
  }
  Found.UsesBuiltins |= Name == "offloadcc_value_of";
  if (!(Name.starts_with('_') || Name.starts_with_insensitive("mkl_")) ||
      Declared.contains(Name))
    return {};

  if (llvm::is_contained({"_Cilk_shared", "_Cilk_offload", "_Cilk_offload_to"},
                         Name)) {
    Diags.error(current().getLocation(),
                fmt::format("'{}' is not supported", Name.str()));
    Diags.note(current().getLocation(),
               "use '#pragma offload' with 'in' and 'out' clauses");
  }
  if (Name == "_Cilk_sync") {
    Result.Respellings.push_back({{index(), index()}, "(void)sizeof(int)"});
    return {make(tok::l_paren), make("void"),       make(tok::r_paren),
            make("sizeof"),     make(tok::l_paren), make("int"),
            make(tok::r_paren)};
  }
  Found.MayUseIntrinsics |= Name.starts_with("__m128");
  if (std::optional<SectionCall> Kind = sectionCallNamed(Name))
    return followSectionCall(*Kind);
  if (StringRef Keyword = keywordFor(Name); !Keyword.empty()) {
    if (next().isNot(tok::semi))
      return respell(Keyword.str());
    Declared.insert(Name);
  } else if (llvm::is_contained(IccBuiltins, Name)) {
    // At file scope it is being declared, unless it is in an initialiser.
    if (!AtFileScope ||
        (previous().isOneOf(tok::equal, tok::r_paren) &&
         !PP.getSourceManager().isInSystemHeader(current().getLocation()))) {
      Found.UsesBuiltins = true;
      return respell("offloadcc_icc_" +
                     Name.drop_front(Name.starts_with('_')).str());
    }
    Declared.insert(Name);
  }
  return {};
}

} // namespace offloadcc
