#include "offloadcc/Analysis/Syntax/Types.h"
#include "Snippet.h"

using namespace clang;

namespace offloadcc {
namespace {

/// The parts of the local `v`, in the order of the walk.
std::string partsOf(StringRef Code) {
  return ask(Code, [](const Snippet &S) {
    std::vector<std::string> Parts;
    forEachSubobject(S.variable("v")->getType(), [&](const Subobject &Part) {
      Parts.push_back(Part.Field         ? Part.Field->getNameAsString()
                      : Part.Base        ? "base"
                      : Part.isElement() ? "[]"
                                         : "v");
      return Parts.back() == "skipped" ? Walk::Skip
             : Parts.back() == "last"  ? Walk::Stop
                                       : Walk::Enter;
    });
    return fmt::format("{}", fmt::join(Parts, " "));
  });
}

std::string traitsOf(StringRef Code) {
  return ask(Code, [](const Snippet &S) {
    QualType Type = objectType(S.variable("v"));
    return words(
        {{mayHoldAddress(Type), "address"}, {isReadOnly(Type), "read-only"}});
  });
}

// clang-format off
TEST(Types, WalksSubobjects) {
  EXPECT_EQ(partsOf("int v;"), "v");
  EXPECT_EQ(partsOf("int v[2][3];"), "v [] []");
  EXPECT_EQ(partsOf("struct { int p, q[2]; } v;"), "v p q []");
  EXPECT_EQ(partsOf("struct B { int p; }; struct D : B { int q; } v;"), "v base p q");
  EXPECT_EQ(partsOf("struct B { int p; }; struct D : virtual B {} v;"), "v base p");
  EXPECT_EQ(partsOf("struct B { int p; }; struct { B *to; } v;"), "v to");
  EXPECT_EQ(partsOf("struct { struct { int p; } skipped; int q; } v;"), "v skipped q");
  EXPECT_EQ(partsOf("struct { int last, q; } v;"), "v last");
}

TEST(Types, FindsAddresses) {
  EXPECT_EQ(traitsOf("struct { int p[4]; _Complex float q; enum {} e; } v;"), "");
  EXPECT_EQ(traitsOf("struct { int *p; } v[2];"), "address");
  EXPECT_EQ(traitsOf("struct B { int *p; }; struct D : B {} v;"), "address");
  EXPECT_EQ(traitsOf("struct { int &p; } v{n};"), "address");
  EXPECT_EQ(traitsOf("struct V { virtual void f(); } v;"), "address");
  EXPECT_EQ(traitsOf("struct Opaque; Opaque &v = *(Opaque *)a;"), "address");
}

TEST(Types, FindsReadOnlyObjects) {
  EXPECT_EQ(traitsOf("const int v = 1;"), "read-only");
  EXPECT_EQ(traitsOf("const struct { int p; } v{};"), "read-only");
  EXPECT_EQ(traitsOf("const struct { mutable int p; } v{};"), "");
  EXPECT_EQ(traitsOf("struct B { mutable int p; }; const struct : B {} v{};"), "");
}
// clang-format on

} // namespace
} // namespace offloadcc
