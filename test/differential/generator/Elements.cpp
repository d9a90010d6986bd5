// Loads and stores: which array, at which subscript, through which alias.
#include "Data.h"
#include <algorithm>

namespace differential {
namespace {

struct Subscript {
  const char *Feature;
  Footprint Within;
  const char *Index;
  /// Whether a compiler must be able to infer a section from it.
  bool IsRegular = false;
  /// The element is loaded only if this holds.
  const char *Guard = "";
};

/// The type of an element can be named at file scope.
constexpr unsigned GlobalType = FirstOwnNeed << 0;
/// The array is on the device even if the construct does not name it.
constexpr unsigned Present = FirstOwnNeed << 1;
/// The array is a local one, and not a pointer.
constexpr unsigned LocalArray = FirstOwnNeed << 2;

} // namespace

static const Subscript Subscripts[] = {
    {"", Footprint::Own, "i", true},
    {"wrapping-guard", Footprint::Own, "i", false, "(u64)i - 1 >= (u64)n"},
    {"wrapping-guard", Footprint::Own, "i", false, "(u32)i - 2 > 5"},
    {"neighbour", Footprint::Halo, "i", true},
    {"neighbour", Footprint::Halo, "i + 1", true},
    {"neighbour", Footprint::Halo, "i + 2", true},
    {"wrapping-subscript", Footprint::Halo, "(u32)i + 3 + ((u32)zero - 1)"},
    {"wrapping-subscript", Footprint::Halo, "i + (unsigned char)(zero + 257)"},
    {"", Footprint::Whole, "i", true},
    {"reversed", Footprint::Whole, "n - 1 - i", true},
    {"", Footprint::Whole, "0", true},
    {"gather", Footprint::Whole, "$E % (u32)n"},
    {"gather", Footprint::Whole, "(i + 1) % n"},
    {"gather", Footprint::Whole, "i / 2"},
    {"wrapping-subscript", Footprint::Whole, "(unsigned char)i"},
    {"neighbour", Footprint::Whole, "i - 1", false, "i > 0"},
    {"neighbour", Footprint::Whole, "i + 1", false, "(long)i + 1 < (long)n"},
    {"wrapping-guard", Footprint::Whole, "(u64)i - 2", false,
     "(u64)i - 2 < (u64)n"},
    {"", Footprint::Ring, "n + i", true},
    {"wrapping-subscript", Footprint::Ring, "(zero - 1) % 2 * n + i"},
    {"wrapping-subscript", Footprint::Ring,
     "((u32)zero - 1) / 4000000000u * n + i"},
};

/// $A is the array, $P the type of its elements, $I the subscript, and $O the
/// first element of its section.
static const Form Aliases[] = {
    {.Code = "(*($A + ($I)))"},
    {.Feature = "pointer-copy", .Top = "$P *$x = $A;", .Code = "$x[$I]"},
    {.Feature = "pointer-through-call",
     .Needs = GlobalType | Irregular,
     .File = "static void $f($P *p, $P **to) { *to = p; }",
     .Top = "$P *$x;\n$f($A, &$x);",
     .Code = "$x[$I]"},
    {.Feature = "accessor",
     .Needs = GlobalType,
     .File = "static $P *$f($P *p, long at) { return p + at; }",
     .Code = "(*$f($A, $I))"},
    {.Feature = "view",
     .Needs = GlobalType,
     .File = "struct $g { $P *p; };\n"
             "static $P *$f(struct $g v, long at) { return &v.p[at]; }",
     .Top = "struct $g $x = {$A};",
     .Code = "(*$f($x, $I))"},
    {.Feature = "span",
     .Needs = InCxx,
     .File = "template <class T> struct $f { T *p; T &operator[](long at) "
             "const { return p[at]; } };",
     .Code = "$f<$P>{$A}[$I]"},
    {.Feature = "reference",
     .Needs = InCxx,
     .File = "template <class T> static T &$f(T &x) { return x; }",
     .Code = "$f($A[$I])"},
    {.Feature = "lambda-alias",
     .Needs = InCxx,
     .Top = "auto $x = [&](long at) -> $P & { return $A[at]; };",
     .Code = "$x($I)"},
    {.Feature = "host-pointer-copy",
     .Needs = InAcc | Present,
     .Before = "$P *$x = $A + $O;",
     .Code = "$x[$I - $O]"},
    {.Feature = "host-pointer-through-call",
     .Needs = InAcc | Present | GlobalType,
     .File = "static void $f($P *p, $P **to) { *to = p; }",
     .Before = "$P *$x;\n$f($A + $O, &$x);",
     .Code = "$x[$I - $O]"},
    {.Feature = "host-view",
     .Needs = InAcc | Present,
     .Before = "const struct { $P *p; } $x = {$A + $O};",
     .Code = "$x.p[$I - $O]"},
    {.Feature = "host-span",
     .Needs = InAcc | InCxx | Present,
     .File = "template <class T> struct $f { T *p; T &operator[](long at) "
             "const { return p[at]; } };",
     .Before = "const $f<$P> $x = {$A + $O};",
     .Code = "$x[$I - $O]"},
    {.Feature = "host-lambda",
     .Needs = InAcc | InCxx | Present,
     .Before = "$P *$y = $A + $O;\n"
               "const auto $x = [$y](long at) -> $P & { return $y[at]; };",
     .Code = "$x($I - $O)"},
    {.Feature = "host-lambda-by-reference",
     .Needs = InAcc | InCxx | Present | LocalArray,
     .Before = "const auto $x = [&](long at) -> $P & { return $A[at]; };",
     .Code = "$x($I)"},
};

static bool mustBeRegular(const Region &R, const Array &A) {
  return R.IsRegular && A.isInferred();
}

static bool isUsable(const Region &R, const Array &A) {
  return &A != R.Here.Hidden && !(mustBeRegular(R, A) && R.Here.IsConditional);
}

static unsigned aliasNeedsMet(const Region &R, const Array &A) {
  unsigned Met = 0;
  if (!A.HasLocalType)
    Met |= GlobalType;
  if (A.Mapped == Mapping::Implicit ? R.Current.Named.contains(&A)
                                    : A.Mapped != Mapping::DevicePointer)
    Met |= Present;
  if (A.Stored == Storage::Local && !R.isSplit())
    Met |= LocalArray;
  return Met;
}

static Text element(Region &R, const Array &A, const Text &Index) {
  R.Current.Used.insert(&A);
  if (mustBeRegular(R, A) || !R.oneIn(R.IsStreamed ? 16 : 5)) {
    R.Current.Named.insert(&A);
    return fmt::format("{}[{}]{}", A.Path, Index, A.Field);
  }
  const Form &Alias = pickForm(R, Aliases, aliasNeedsMet(R, A));
  return instantiate(R, Alias,
                     {{'A', A.Path},
                      {'P', A.pointee()},
                      {'I', Index},
                      {'O', sectionOf(R, A).Start}}) +
         A.Field;
}

static Text rowIndex(Region &R) {
  return "i * m + " + (R.Here.IsInRow ? "j" : R.pick({"0", "1", "m - 1"}));
}

/// Whether this iteration may touch elements of \p A that belong to others.
static bool mayStray(Region &R, const Array &A) {
  if (A.Touched != Footprint::Own || R.isSplit() || R.IsStreamed ||
      &A == R.Current.Overwritten)
    return false;
  if (A.Overlaps || std::ranges::count(R.Here.Targets, &A))
    return R.Here.IsOrdered && R.oneIn(6);
  return R.oneIn(3);
}

static const Subscript &pickSubscript(Region &R, const Array &A,
                                      Footprint Within, bool MayBeGuarded) {
  std::vector<const Subscript *> Allowed;
  for (const Subscript &Row : Subscripts)
    if (Row.Within == Within && (Row.IsRegular || !mustBeRegular(R, A)) &&
        (MayBeGuarded || !*Row.Guard))
      Allowed.push_back(&Row);
  const Subscript &Row = Within == Footprint::Own && !R.oneIn(4)
                             ? *Allowed.front()
                             : *R.pick(Allowed);
  R.note(Row.Feature);
  return Row;
}

static Text indexOf(Region &R, const Subscript &Row) {
  ++R.Here.ValueDepth;
  Text Index = expand(R, Row.Index);
  --R.Here.ValueDepth;
  return Index;
}

static const Array *pickReadable(Region &R) {
  const Array &A = R.Arrays[R.below(R.Arrays.size())];
  return isUsable(R, A) && R.Here.ValueDepth < 4 ? &A : nullptr;
}

static Text load(Region &R, const Array &A, const Text &Index) {
  return (A.isReal() ? "(V)(int)" : "(V)") + element(R, A, Index);
}

Text drawLoad(Region &R) {
  const Array *A = pickReadable(R);
  if (!A)
    return R.pick(R.Here.Values);
  if (A->Touched == Footprint::Row)
    return load(R, *A, rowIndex(R));
  Footprint Within = mayStray(R, *A) ? Footprint::Whole : A->Touched;
  const Subscript &Row = pickSubscript(R, *A, Within, true);
  Text Code = load(R, *A, indexOf(R, Row));
  return *Row.Guard ? fmt::format("({} ? {} : (V)1)", Row.Guard, Code) : Code;
}

Text drawWildLoad(Region &R) {
  const Array *A = pickReadable(R);
  return A ? load(R, *A, "i * 100000L + 100000") : "(V)0";
}

Text drawStoreTo(Region &R, const Array &Target) {
  Text Index = "i";
  if (Target.Touched == Footprint::Row)
    Index = rowIndex(R);
  else if (mayStray(R, Target))
    Index = indexOf(R, pickSubscript(R, Target, Footprint::Whole, false));
  R.Current.Written.insert(&Target);
  Text Element = element(R, Target, Index);
  Text Value = expand(R, "($t + $E)");
  if (Target.isReal())
    return fmt::format("{} = ({})(int)({} & 1023)", Element, Target.Type,
                       Value);
  if (!Target.HasLocalType && &Target != R.Here.Hidden && R.oneIn(3))
    return fmt::format("{} ^= {}", Element, Value);
  return fmt::format("{} = ({}){}", Element, Target.ValueType, Value);
}

Text drawStore(Region &R) {
  std::vector<const Array *> Allowed;
  for (const Array *A : R.Here.Targets)
    if (isUsable(R, *A) && (!R.Here.IsInRow || A->Touched == Footprint::Row))
      Allowed.push_back(A);
  return Allowed.empty() ? expand(R, "$t += $E")
                         : drawStoreTo(R, *R.pick(Allowed));
}

} // namespace differential
