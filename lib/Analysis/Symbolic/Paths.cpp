#include "offloadcc/Analysis/Symbolic/Paths.h"
#include "llvm/ADT/STLExtras.h"

namespace offloadcc {
namespace {

constexpr size_t MaxPaths = 32;

bool isNegativeConstant(const Polynomial &Value) {
  return Value.constant().value_or(0) < 0;
}

Paths limited(std::set<Path> All) {
  if (All.size() <= MaxPaths)
    return Paths(std::move(All));
  return {Path{Paths(std::move(All)).common(), /*Exact=*/false}};
}

} // namespace

Facts Paths::common() const {
  Facts Common = empty() ? Facts() : begin()->Holds;
  if (size() > 1)
    for (const Path &Way : *this)
      std::erase_if(Common, [&](const Polynomial &Fact) {
        return !Way.Holds.contains(Fact);
      });
  return Common;
}

const Paths &perhaps() {
  static const Paths OnData = {Path{.Holds = {}, .Certain = false}};
  return OnData;
}

const Paths &inexact() {
  static const Paths OnIndex = {Path{{}, /*Exact=*/false}};
  return OnIndex;
}

const Paths &always() {
  static const Paths Unconditional = {Path()};
  return Unconditional;
}

Paths both(const Paths &First, const Paths &Second) {
  if (Second == always())
    return First;
  std::set<Path> Result;
  for (const Path &Before : First)
    for (const Path &After : Second) {
      Path Way{Before.Holds, Before.Exact && After.Exact,
               Before.Certain && After.Certain};
      bool Possible = true;
      for (const Polynomial &Fact : After.Holds) {
        Polynomial Negated = -Fact;
        Possible &= !isNegativeConstant(Fact) &&
                    llvm::none_of(Way.Holds, [&](const Polynomial &Other) {
                      return Other.excessOver(Negated).value_or(0) < 0;
                    });
        if (!Fact.constant())
          Way.Holds.insert(Fact);
      }
      if (Possible)
        Result.insert(std::move(Way));
    }
  return limited(std::move(Result));
}

Paths either(const Paths &First, const Paths &Second) {
  std::set<Path> All(First.begin(), First.end());
  All.insert(Second.begin(), Second.end());
  return All.contains(Path()) ? always() : limited(std::move(All));
}

} // namespace offloadcc
