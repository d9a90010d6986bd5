// Lets the runtime run a region's loop in tiles: the kernel clips the loop to a
// range that it is given, and the host describes what each iteration touches.
#include "Items.h"
#include "Scope.h"

using namespace clang;

namespace offloadcc {

/// Adds the two arguments, and returns the number of the first. A launch that
/// fits is never in tiles.
static size_t passTileBounds(Scope &S) {
  size_t Slot = S.argumentCount();
  S.Host.line("const offloadcc_index offloadcc_untiled[] = "
              "{{OFFLOADCC_NO_BEGIN, OFFLOADCC_NO_END}};");
  for (auto [Number, Name] : {std::pair(0, "offloadcc_tile_begin"),
                              std::pair(1, "offloadcc_tile_end")})
    S.Types.line("const offloadcc_index {} __attribute__((unused)) = "
                 "{}OFFLOADCC_VALUE(offloadcc_index, {});",
                 Name,
                 S.K.Gpu.Axes.empty() ? ""
                 : Number ? "offloadcc_fitted ? OFFLOADCC_NO_END : "
                          : "offloadcc_fitted ? OFFLOADCC_NO_BEGIN : ",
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
    std::vector<Field> Fields = {{"data", "(const void *)" + Data}};
    if (!Each.Step.empty())
      Fields.insert(Fields.end(), {{"pitch", "sizeof *" + Data},
                                   {"first", Host.spell(Each.First)},
                                   {"last", Host.spell(Each.Last)},
                                   {"step", Host.spell(Each.Step)}});
    Footprints.push_back(record(Fields));
  }
  size_t Slot = passTileBounds(S);
  List All = declareList(Host, "offloadcc_footprint", Host.fresh("footprints"),
                         Footprints);
  Host.line("const offloadcc_pipeline offloadcc_pipeline_ = {};",
            record({{"begin", Host.index(Loop.First)},
                    {"end", Host.index(Loop.Bound) +
                                (Loop.Comparison == BO_LE ? " + 1" : "")},
                    {"footprints", All.Name},
                    {"footprint_count", All.Count},
                    {"slot", std::to_string(Slot)}}));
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
  return {fmt::format("OFFLOADCC_TILE_{}({}, ",
                      Limit == Loop.First        ? "BEGIN"
                      : Loop.Comparison == BO_LE ? "LAST"
                                                 : "END",
                      Limit->getType()
                          .getCanonicalType()
                          .getUnqualifiedType()
                          .getAsString()),
          ")"};
}

} // namespace offloadcc
