// Chooses a region's sizes, frame and arrays, such that they fit together.
#include "Region.h"
#include <algorithm>

namespace differential {

/// Two arrays of this many `int`s reach the size at which the runtime streams.
static constexpr unsigned StreamedCount = 2100000;

static void drawSizes(Region &R, bool IsSmall) {
  unsigned Small = R.pick<unsigned>({6, 7, 19, 33, 64, 70});
  unsigned Large = R.pick<unsigned>({7, 64, 101, 257, 1000, 4099, 4099, 20011});
  R.Count = IsSmall ? Small : R.IsStreamed ? StreamedCount : Large;
  // A race needs several iterations in each chunk, and `--check` is slow.
  if (R.Planting != Variant::Plain)
    R.Count = std::clamp(R.Count, 101U, 1000U);
  R.RowLength = 3 + R.below(3);
}

static void drawFrame(Region &R) {
  using enum Frame;
  R.Holder = R.IsCxx ? R.pick<Frame>({Function, Function, Function, Template,
                                      Template, Lambda, Struct, Method, Method})
                     : R.pick<Frame>({Function, Function, Function, Function,
                                      Struct, StructPointer});
  if (R.hasMembers())
    R.Listed = R.pick<Listing>({Listing::Sections, Listing::Scalar,
                                R.IsLeo ? Listing::Scalar : Listing::Object});
  // Otherwise a compiler would have to infer that s[0:1] is needed.
  if (R.Holder == StructPointer && R.Listed == Listing::Sections &&
      (R.IsLeo || !R.MayBeRefused))
    R.Listed = Listing::Scalar;
  R.ScalarType = drawIntegerType(R);
  // Names that generated code might also want.
  R.ScalarName =
      R.oneIn(8) ? R.pick({"run", "args", "gang", "lane", "kernel", "self",
                           "begin", "end", "step", "count", "items", "site"})
                 : "k";
  if (R.ScalarName != "k")
    R.note("name-" + R.ScalarName);
}

static Text memberPath(const Region &R, const Text &Name) {
  if (R.Holder == Frame::Struct)
    return "s." + Name;
  return R.Holder == Frame::StructPointer ? "s->" + Name : Name;
}

static void drawStorage(Region &R, Array &A) {
  using enum Storage;
  if (!R.IsStreamed && R.oneIn(4))
    A.Stored =
        R.pick<Storage>({Local, Local, Static, Variable, Member, Flexible});
  bool IsShared = R.Chunked == Chunking::Threads || R.IsDoubled;
  if ((A.Stored == Static && IsShared) || (A.Stored == Variable && R.IsCxx) ||
      (A.Stored == Flexible && R.IsLeo))
    A.Stored = Local;
  A.Path = A.Stored == Parameter  ? memberPath(R, A.Name)
           : A.Stored == Member   ? A.Name + ".items"
           : A.Stored == Flexible ? A.Name + "->items"
                                  : A.Name;
}

static void drawElementType(Region &R, Array &A) {
  unsigned Choice = R.below(10);
  if (R.IsStreamed) {
    A.Type = A.ValueType = R.pick({"int", "u32", "float"});
  } else if (Choice < 2) {
    A.Type = A.ValueType = R.pick({"float", "double"});
  } else if (Choice == 2) {
    R.note("array-of-structs");
    Bindings Names;
    R.File += expand(R, "struct $f { $U x; $T y; };\n", Names);
    A.Type = "struct " + Names['f'];
    A.Field = ".y";
    A.ValueType = Names['T'];
  } else if (Choice == 3 && A.Stored != Storage::Parameter) {
    R.note("array-of-local-enums");
    A.Type = A.ValueType = "enum " + R.local("Kind");
    A.HasLocalType = true;
  } else {
    A.Type = A.ValueType = drawIntegerType(R);
  }
}

static std::vector<Mapping> mappingsFor(const Region &R, const Array &A,
                                        bool MayInfer) {
  using enum Mapping;
  bool IsParameter = A.Stored == Storage::Parameter;
  bool IsChunked = A.Touched == Footprint::Own || A.Touched == Footprint::Row;
  bool IsConcurrent = R.Chunked == Chunking::Threads;
  std::vector<Mapping> Allowed;
  auto Allow = [&](Mapping Way, unsigned Weight, bool If) {
    Allowed.insert(Allowed.end(), If ? Weight : 0, Way);
  };
  // LEO's buffer for a section starts at the pointer, so chunks would collide.
  Allow(Construct, 3, !(R.IsLeo && IsConcurrent && IsParameter));
  Allow(Implicit, 6,
        !A.isPointer() || (MayInfer && (IsParameter || R.MayBeRefused) &&
                           (!IsConcurrent || (IsChunked && !R.MayBeRefused))));
  if (R.IsStreamed)
    return Allowed;
  Allow(Resident, 2, IsParameter);
  if (R.IsLeo) {
    Allow(Staged, 1, IsParameter && IsChunked);
    return Allowed;
  }
  Allow(Structured, 2, true);
  Allow(Unstructured, 1, true);
  Allow(Halves, 5, R.IsHalved && IsChunked);
  Allow(Chunks, 4, R.Chunked != Chunking::None && IsParameter && IsChunked);
  Allow(DevicePointer, 1, IsParameter && !R.hasMembers());
  return Allowed;
}

static void drawMapping(Region &R, Array &A, bool MayInfer) {
  using enum Mapping;
  // A struct that is copied whole holds host pointers until they are listed, and
  // one behind a pointer is not copied at all.
  bool MustAttach = A.Stored == Storage::Parameter &&
                    (R.Listed == Listing::Object ||
                     (R.Holder == Frame::StructPointer && !R.MayBeRefused));
  MayInfer &= !MustAttach;
  A.Mapped = R.pick(mappingsFor(R, A, MayInfer));
  // Where only a part is mapped, a struct in no clause would be partly present.
  bool IsPart = A.Stored == Storage::Member || A.Stored == Storage::Flexible ||
                (!A.isPointer() && A.Mapped != Structured);
  if (A.Mapped == Implicit)
    A.IsUnlisted = true;
  else if (R.IsLeo || MustAttach || IsPart)
    A.IsUnlisted = false;
  else if (A.Mapped == Chunks || A.Mapped == Halves)
    A.IsUnlisted = MayInfer;
  else if (A.Mapped == Resident || A.Mapped == Structured ||
           (A.Mapped == Unstructured && R.Chunked == Chunking::None))
    A.IsUnlisted = R.oneIn(2);
}

static Array drawArray(Region &R, bool MayInfer) {
  using enum Footprint;
  Array A;
  A.Name = Text(1, "abde"[R.Arrays.size()]);
  A.IsWritable = R.Arrays.empty() || R.oneIn(3);
  if (!A.IsWritable)
    A.Touched = R.pick<Footprint>({Own, Own, Halo, Halo, Whole, Ring});
  if (!R.IsStreamed && R.oneIn(6))
    A.Touched = Row;
  drawStorage(R, A);
  drawElementType(R, A);
  drawMapping(R, A, MayInfer);
  return A;
}

/// Adds a parameter that points into the first array.
static void drawOverlap(Region &R) {
  Array &First = R.Arrays.front();
  if (First.Stored != Storage::Parameter || First.Touched != Footprint::Own)
    return;
  bool IsShifted = false;
  if (First.Mapped == Mapping::Resident)
    IsShifted = R.Chunked != Chunking::Threads && !R.oneIn(3);
  else if (First.Mapped == Mapping::Implicit && R.MayBeRefused)
    IsShifted = R.oneIn(2);
  else if (First.Mapped != Mapping::Structured)
    return;
  R.note(IsShifted ? "overlapping-arguments" : "equal-arguments");
  R.IsOrdered = IsShifted;
  First.Overlaps = true;
  Array Second = First;
  Second.Name = "o";
  Second.Path = memberPath(R, Second.Name);
  Second.Within = First.Name + (IsShifted ? " + 1" : "");
  Second.IsWritable = IsShifted && R.oneIn(2);
  R.Arrays.push_back(Second);
}

static void noteLayout(Region &R) {
  static const char *const Mappings[] = {
      "",         "implicit",      "data",      "enter-data", "nested-halves",
      "resident", "mapped-chunks", "host-data", "staged"};
  static const char *const Storages[] = {
      "",    "local-array",  "static-array",
      "vla", "member-array", "flexible-array"};
  static const char *const Frames[] = {"",        "template", "in-lambda",
                                       "members", "members",  "method"};
  static const char *const Listings[] = {"", "scalar-member-listed",
                                         "object-listed"};
  static const char *const Chunkings[] = {"", "chunks", "chunks-on-threads"};
  for (const Array &A : R.Arrays) {
    R.note(Mappings[static_cast<int>(A.Mapped)]);
    R.note(Storages[static_cast<int>(A.Stored)]);
    R.note(A.isInferred() ? "inferred" : "");
  }
  R.note(Frames[static_cast<int>(R.Holder)]);
  R.note(Listings[static_cast<int>(R.Listed)]);
  R.note(Chunkings[static_cast<int>(R.Chunked)]);
  R.note(R.IsLeo ? "leo" : "openacc");
  R.note(R.IsAsync ? "async" : "");
  R.note(R.IsStreamed ? "streamed" : "");
  R.note(R.IsDoubled ? "pthreads" : "");
  R.note(R.MayBeRefused ? "may-be-refused" : "");
}

void drawLayout(Region &R, bool IsSmall) {
  R.IsLeo = R.below(10) < 3;
  bool IsPlain = R.Planting == Variant::Plain;
  R.ChangesOwnDirective = !IsPlain && R.oneIn(4);
  R.IsStreamed = IsPlain && R.oneIn(50);
  if (!R.IsStreamed) {
    if (R.oneIn(4))
      R.Chunked = R.oneIn(3) ? Chunking::Threads : Chunking::InTurn;
    R.IsHalved = R.oneIn(10);
    R.IsAsync = R.oneIn(5);
    R.IsDoubled = R.oneIn(25);
  }
  bool MayInfer = !R.IsLeo && R.oneIn(3);
  R.MayBeRefused = MayInfer && IsPlain && R.oneIn(3);
  drawSizes(R, IsSmall);
  drawFrame(R);
  R.Scalar = memberPath(R, R.ScalarName);
  for (unsigned Count = 2 + R.below(2) + R.IsStreamed; Count--;)
    R.Arrays.push_back(drawArray(R, MayInfer));
  if (!R.IsStreamed && R.oneIn(3))
    drawOverlap(R);
  R.IsRegular =
      !R.MayBeRefused && std::ranges::any_of(R.Arrays, &Array::isInferred);
  R.CountType = R.IsRegular ? R.pick({"int", "long"})
                            : R.pick({"int", "int", "long", "u32", "u64"});
  noteLayout(R);
}

} // namespace differential
