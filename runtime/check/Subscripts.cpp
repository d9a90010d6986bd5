#include "check/Subscripts.h"
#include "check/Hooks.h"
#include "core/Error.h"
#include <fmt/ranges.h>
#include <map>

namespace offloadcc::rt::check {

static std::map<Address, ArrayShape> &describedArrays() {
  static thread_local auto &All = *new std::map<Address, ArrayShape>;
  return All;
}

void recordDescribed(const offloadcc_descriptor &Array) {
  // Only the directive that is being described needs them.
  constexpr std::size_t MaxKept = 1 << 12;
  if (describedArrays().size() > MaxKept)
    describedArrays().clear();
  describedArrays()[addressOf(Array.base)] = {
      addressOf(Array.base), {Array.dims, Array.dims + Array.rank}};
}

ArrayShape shapeAt(Address Base) {
  if (!isFortran(describe(ThisThread.Site)))
    return {};
  auto Found = describedArrays().find(Base);
  return Found == describedArrays().end() ? ArrayShape() : Found->second;
}

std::string ArrayShape::subscriptsAt(Address Host) const {
  auto Offset = static_cast<offloadcc_index>(Host - Base);
  for (const offloadcc_fortran_dim &Dim : Dims)
    if (Dim.stride < 0)
      Offset -= (Dim.extent - 1) * Dim.stride;
  std::vector<offloadcc_index> Found(Dims.size());
  for (std::size_t I = Dims.size(); I--;) {
    const offloadcc_fortran_dim &Dim = Dims[I];
    offloadcc_index Size = std::max<offloadcc_index>(std::abs(Dim.stride), 1);
    offloadcc_index Steps = Offset / Size - (Offset % Size < 0);
    Offset -= Steps * Size;
    Found[I] = Dim.lower + (Dim.stride < 0 ? Dim.extent - 1 - Steps : Steps);
  }
  return fmt::format("({})", fmt::join(Found, ","));
}

} // namespace offloadcc::rt::check
