// Repairs conversions and comparisons of pointers.
#include "Repairer.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {

/// Null if that argument is not a type.
static QualType typeArgument(const Diagnostic &Info, unsigned Index) {
  return Index < Info.getNumArgs() &&
                 Info.getArgKind(Index) == DiagnosticsEngine::ak_qualtype
             ? QualType::getFromOpaquePtr(
                   llvm::bit_cast<const void *>(Info.getRawArg(Index)))
             : QualType();
}

/// `&(std::ostringstream() << value)` was an `ostream *` in old libraries.
void Repairer::addressStream(Error At) {
  QualType Type = typeArgument(At.Info, 0);
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  if (!Class || !Class->getIdentifier() ||
      !Class->getName().ends_with("stringstream") || !At.Info.getNumRanges())
    return;
  Changes.surround(
      Log.rangeOf(At.Info.getRange(0).getAsRange()),
      "const_cast<std::ostream &>(static_cast<const std::ostream &>(", "))");
  say(At.Index, "this temporary stream is read as a 'std::ostream &'");
}

/// In C++98, which was icc's default, these are null pointers.
void Repairer::spellNull(unsigned Index) {
  if (Index >= Log.size() ||
      !llvm::is_contained({"false", "'\\0'"}, Log.spelling(Index)))
    return;
  Changes.replace({Index, Index}, "0");
  say(Index, fmt::format("{} is read as a null pointer", Log.spelling(Index)));
}

void Repairer::compareWithCharacter(Error At) { spellNull(At.Index + 1); }

void Repairer::compareWithNull(Error At) {
  const Token &Written = Log[At.Index].Token;
  if (!Written.isOneOf(tok::greater, tok::lessequal) ||
      Log.spelling(At.Index + 1) != "0" || At.Info.getNumRanges() < 2)
    return;
  const char *Test = Written.is(tok::greater) ? "!=" : "==";
  if (Changes.at(At.Index))
    return;
  Changes.replace({At.Index, At.Index}, Test);
  // `==` binds less tightly than `>`.
  Changes.surround(Log.rangeOf({At.Info.getRange(0).getBegin(),
                                At.Info.getRange(1).getEnd()}),
                   "(", ")");
  say(At.Index, fmt::format("for a pointer, '{} 0' is read as '{} 0'",
                            Log.spelling(At.Index), Test));
}

/// To Clang's C++, the two types in `T (*a)[n] = (T (*)[n])p` differ.
void Repairer::convertInitialiser(Error At) {
  QualType To = typeArgument(At.Info, 1), From = typeArgument(At.Info, 3);
  if (To.isNull() || !To->isPointerType())
    return;
  spellNull(At.Index);
  unsigned Name = At.Index;
  if (From.isNull() || !To->isVariablyModifiedType() ||
      !From->isVariablyModifiedType() || Log[Name].Token.isNot(tok::identifier))
    return;
  const ASTContext &Context = Actions.Context;
  auto RowOf = [&](QualType Rows) {
    const ArrayType *Array = Context.getAsArrayType(Rows);
    return Array ? Array->getElementType() : Rows->getPointeeType();
  };
  To = RowOf(To);
  From = RowOf(From);
  while (!From.isNull() && To->isArrayType() && From->isArrayType()) {
    To = RowOf(To);
    From = RowOf(From);
  }
  if (From.isNull() || !Context.hasSameUnqualifiedType(To, From) ||
      !To.isAtLeastAsQualifiedAs(From, Context))
    return;
  unsigned Equal = Name;
  while (Equal + 2 < Log.size() &&
         !Log[Equal].Token.isOneOf(tok::equal, tok::semi))
    ++Equal;
  if (Log[Equal].Token.isNot(tok::equal) ||
      Log[Equal + 2].Token.is(tok::kw_typeof))
    return;
  Changes.replace({Equal, Equal}, "= (__typeof__(" + Log.spelling(Name) + "))");
  say(Name, fmt::format("the initialiser is cast to the type of '{}', as in C",
                        Log.spelling(Name)));
}

/// A function cannot be const, so a cast from `const void *` loses nothing.
void Repairer::castToFunction(Error At) {
  QualType Target = typeArgument(At.Info, 2);
  if (Target.isNull() || !Target->isFunctionPointerType() ||
      Log[At.Index].Token.isNot(tok::kw_reinterpret_cast))
    return;
  unsigned Close = Log.indexOf(At.Info.getRange(0).getEnd()), Open = Close;
  for (int Depth = 1; Depth && --Open > At.Index;)
    Depth +=
        Log[Open].Token.is(tok::r_paren) - Log[Open].Token.is(tok::l_paren);
  if (Open <= At.Index || Log[Close].Token.isNot(tok::r_paren))
    return;
  Changes.surround({Open, Close}, "((void *)", ")");
  say(At.Index, "'const' is dropped in this cast to a function pointer");
}

/// pgcc only warned of `p->x = 1` for a pointer to const. That is sound unless
/// the object itself was defined const, so a store to a variable stays an
/// error.
void Repairer::storeThroughConst(Error At) {
  if (!Opts.Nvc || Actions.getLangOpts().CPlusPlus || !At.Info.getNumRanges())
    return;
  TokenRange Target = Log.rangeOf(At.Info.getRange(0).getAsRange());
  unsigned Root = Target.First;
  while (Root < Target.Last && Log[Root].Token.isOneOf(tok::l_paren, tok::star))
    ++Root;
  if (Target.First == Target.Last || Log[Root].Token.isNot(tok::identifier) ||
      Changes.touches(Target))
    return;
  const auto *Pointer = dyn_cast_or_null<VarDecl>(Actions.LookupSingleName(
      Actions.getCurScope(), Log[Root].Token.getIdentifierInfo(),
      Log.location(Root), Sema::LookupOrdinaryName));
  bool IsFollowed = llvm::any_of(
      llvm::seq_inclusive(Target.First, Target.Last), [&](unsigned Index) {
        return Log[Index].Token.isOneOf(tok::arrow, tok::star, tok::l_square);
      });
  if (!Pointer || !Pointer->getType()->isPointerType() || !IsFollowed)
    return;
  // The comma drops the qualifiers.
  Changes.surround(
      Target,
      fmt::format("(*(__typeof__(((void)0, {})) *)&(", Log.text(Target)), "))");
  say(At.Index, fmt::format("'{}' points to const; the store is made anyway",
                            Log.spelling(Root)));
}

} // namespace offloadcc
