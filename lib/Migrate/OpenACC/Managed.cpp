// Under `-gpu=managed` the host and the device share their data, and no clause
// moves any. OpenMP says so with `requires`.
#include "OpenACC.h"
#include "Text/Layout.h"
#include "offloadcc/Directive/Listings.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {

void requireSharedMemory(Unit &U) {
  const RawFile &File = U.Files.mainFile();
  if (!U.P.Opts.Managed || File.Tokens.empty() ||
      (U.Result.Changes.empty() && U.P.Constructs.empty()))
    return;
  // It must come before the directives of any header.
  const RawToken &First = File.Tokens.front();
  Span Start = {&File, First.Offset, First.end()};
  Pragma Requires = {"requires", {{"unified_shared_memory"}}};
  Change Made;
  Made.Edits = {linesBefore(
      Start, Layout(File, First.Offset, nullptr).print({Requires}), 0)};
  U.commit({File.Path, static_cast<unsigned>(File.Text.size())}, Made);
}

void dropManagedClauses(Rewrite &Out, const Construct &D) {
  for (const Listing &Item : listingsOf(D)) {
    if (Item.By->Capture)
      Out.decline(fmt::format("under shared memory, OpenMP gives '{}' no copy "
                              "of its own",
                              Item.Ref->Text),
                  "copy it to another array");
    Out.keepEffects(Item.base());
    for (const Dimension &Each : Item.Ref->Dimensions)
      for (Operand Bound : {Each.Start, Each.Length})
        Out.keepEffects(Bound.Value);
  }
}

} // namespace offloadcc::migrate
