// Lets the runtime run a region's loop in tiles: the kernel clips the loop to a
// range that it is given, and the host describes what each iteration touches.
#include "Items.h"
#include "Scope.h"

using namespace clang;

namespace offloadcc {

/// Adds the two arguments, and returns the number of the first.
static size_t passTileBounds(Scope &S) {
  size_t Slot = S.argumentCount();
  S.Host.line("const offloadcc_index offloadcc_untiled[] = "
              "{{OFFLOADCC_NO_BEGIN, OFFLOADCC_NO_END}};");
  for (auto [Number, Name] : {std::pair(0, "offloadcc_tile_begin"),
                              std::pair(1, "offloadcc_tile_end")})
    S.Types.line("const offloadcc_index {} __attribute__((unused)) = "
                 "OFFLOADCC_VALUE(offloadcc_index, {});",
                 Name,
                 S.argument(Name, "BY_VALUE", Name,
                            fmt::format("&offloadcc_untiled[{}]", Number),
                            "sizeof(offloadcc_index)"));
  return Slot;
}

void lowerTiling(Scope &S) {
  if (S.L.Device && S.L.Device->IsTiled)
    passTileBounds(S);
  const std::optional<Tiling> &Found = S.K.Tiles;
  if (!Found)
    return;
  S.L.Out.IsTiled = true;
  Code &Host = S.Host;
  const CountedLoop &Loop = Found->Loop;

  std::vector<std::string> Footprints;
  for (const Footprint &Each : Found->Footprints) {
    std::string Data = Host.spell(Each.Data);
    Footprints.push_back(
        Each.Step.empty()
            ? fmt::format("{{(const void *){}, 0, 0, 0, 0}}", Data)
            : fmt::format("{{(const void *){0}, sizeof *{0}, {1}, {2}, {3}}}",
                          Data, Host.spell(Each.First), Host.spell(Each.Last),
                          Host.spell(Each.Step)));
  }
  size_t Slot = passTileBounds(S);
  std::string List =
      declareList(Host, "offloadcc_footprint", "footprints", Footprints);
  Host.line(
      "const offloadcc_pipeline offloadcc_pipeline_ = {{{}, {}{}, {}, {}}};",
      Host.index(Loop.First), Host.index(Loop.Bound),
      Loop.Comparison == BO_LE ? " + 1" : "", List, Slot);
  S.Pipeline = "&offloadcc_pipeline_";
  if (!Found->Condition.empty())
    S.Pipeline =
        fmt::format("({}) ? {} : 0", Host.spell(Found->Condition), S.Pipeline);

  // An OpenACC loop's header is written anew, by lowerLoops().
  if (S.K.Region->isLEO())
    for (const Expr *Limit : {Loop.First, Loop.Bound}) {
      auto [Before, After] = tileClip(Loop, Limit);
      S.L.Out.Changes.surround(S.P.Tokens.rangeOf(Limit->getSourceRange()),
                               Before, After);
    }
}

std::pair<std::string, std::string> tileClip(const CountedLoop &Loop,
                                             const Expr *Limit) {
  bool IsFirst = Limit == Loop.First;
  return {fmt::format("({})offloadcc_{}((offloadcc_index)(",
                      Limit->getType()
                          .getCanonicalType()
                          .getUnqualifiedType()
                          .getAsString(),
                      IsFirst ? "greatest" : "least"),
          fmt::format("), offloadcc_tile_{})", IsFirst ? "begin"
                                               : Loop.Comparison == BO_LE
                                                   ? "end - 1"
                                                   : "end")};
}

} // namespace offloadcc
