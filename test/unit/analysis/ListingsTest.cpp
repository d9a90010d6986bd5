#include "offloadcc/Directive/Listings.h"
#include "Snippet.h"

using namespace clang;

namespace offloadcc {
namespace {

/// The clauses that list \p Data at the last directive, innermost first.
std::string covering(StringRef Code, StringRef Data = "a") {
  return ask(Code.str() + ";" + Data.str() + ";", [&](const Snippet &S) {
    std::vector<std::string> Found;
    for (const Listing &Item :
         listingsCovering(S.P, S.P.Constructs.back(), S.expression(Data)))
      Found.push_back(fmt::format("{}({})", Item.By->Name, Item.Ref->Text));
    return fmt::format("{}", fmt::join(Found, " "));
  });
}

/// The clauses of the last directive: those in force, and then the others.
std::string clauses(StringRef Code) {
  return ask(Code, [](const Snippet &S) {
    auto Names = [](ArrayRef<Clause> All) {
      std::vector<std::string> Found;
      for (const Clause &C : All)
        Found.push_back(C.DeviceTypes.empty()
                            ? C.Name
                            : C.Name + "@" + C.DeviceTypes.front());
      return fmt::format("{}", fmt::join(Found, " "));
    };
    const Construct &Last = S.P.Constructs.back();
    return Names(Last.Clauses) + " | " + Names(Last.IgnoredClauses);
  });
}

// clang-format off
TEST(Listings, FindsTheClausesInForce) {
  EXPECT_EQ(covering("ACC(parallel copyin(b[0:n]) pcopy(a[0:n])) {}"), "pcopy(a[0:n])");
  EXPECT_EQ(covering("ACC(data copy(a[0:n])) ACC(parallel present(a)) {}"), "present(a) copy(a[0:n])");
  EXPECT_EQ(covering("ACC(declare create(a[0:n])) ACC(parallel) {}"), "create(a[0:n])");
  EXPECT_EQ(covering("PRAGMA(offload target(mic) in(a : length(n))) {}"), "in(a)");
  EXPECT_EQ(covering("struct { double *p, *q; } t; ACC(parallel copy(t.q[0:n], t.p[0:m])) {}", "t.p"), "copy(t.p[0:m])");
}

TEST(Listings, LeavesOutTheOthers) {
  EXPECT_EQ(covering("ACC(data copy(a[0:n])) {} ACC(parallel) {}"), "");
  EXPECT_EQ(covering("ACC(enter data copyin(a[0:n])) ACC(parallel) {}"), "");
  EXPECT_EQ(covering("{ ACC(declare create(a[0:n])) } ACC(parallel) {}"), "");
  EXPECT_EQ(covering("ACC(parallel private(a[0:n])) {}"), "");
}

TEST(Listings, KeepsIgnoredClauses) {
  EXPECT_EQ(clauses("ACC(loop gang(static: 4)) for (;;);"), "gang | static");
  EXPECT_EQ(clauses("ACC(loop vector device_type(host) seq) for (;;);"), "vector | device_type seq@host");
  EXPECT_EQ(clauses("ACC(loop vector dtype(nvidia) gang dtype(*) seq) for (;;);"), "gang@nvidia | dtype dtype seq@* vector");
}
// clang-format on

} // namespace
} // namespace offloadcc
