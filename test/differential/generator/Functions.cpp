// The host's code: `work`, in its frame, and the function that calls it.
#include "Data.h"
#include <algorithm>
#include <fmt/ranges.h>

namespace differential {

static bool isParameter(const Array &A) {
  return A.Stored == Storage::Parameter;
}

static Text bytesOf(const Array &A) {
  return fmt::format("({}) * sizeof({})", lengthOf(A), A.Type);
}

static Text drawFill(Region &R, const Array &A, const Text &Path) {
  return fmt::format("fill{}({}, {}, {});\n",
                     A.Type == "float"    ? "Floats"
                     : A.Type == "double" ? "Doubles"
                                          : "Bytes",
                     Path, bytesOf(A), R.below(1000));
}

static Text hashOf(const Array &A, const Text &Path) {
  if (!A.IsWritable)
    return "";
  return fmt::format("h = hashBytes(h, {}, {});\n", Path, bytesOf(A));
}

static Text declareInWork(Region &R, const Array &A) {
  Text Code;
  if (A.HasLocalType)
    Code = fmt::format(
        fmt::runtime(R.IsCxx ? "enum {0} : unsigned char {{ {0}Last = 255 }};\n"
                             : "enum __attribute__((packed)) {0} {{ {0}Last = "
                               "255 }};\n"),
        A.Type.substr(A.Type.find(' ') + 1));
  unsigned Capacity = A.Touched == Footprint::Row    ? R.Count * R.RowLength
                      : A.Touched == Footprint::Ring ? 2 * R.Count
                                                     : R.Count + 2;
  const char *Pattern = "{0} {1}[{2}];\n";
  if (A.Stored == Storage::Static)
    Pattern = "static {0} {1}[{2}];\n";
  else if (A.Stored == Storage::Variable)
    Pattern = "{0} {1}[{3}];\n";
  else if (A.Stored == Storage::Member && R.IsCxx && R.oneIn(2))
    Pattern =
        "const struct {{ int tag; mutable {0} items[{2}]; }} {1} = {{}};\n";
  else if (A.Stored == Storage::Member)
    Pattern = "struct {{ int tag; {0} items[{2}]; }} {1};\n";
  else if (A.Stored == Storage::Flexible)
    Pattern = "struct List_{1} {{ long tag; {0} items[]; }} *{1} = (struct "
              "List_{1} *)allocate(sizeof *{1} + {2} * sizeof({0}));\n";
  Code +=
      fmt::format(fmt::runtime(Pattern), A.Type, A.Name, Capacity, lengthOf(A));
  return Code + drawFill(R, A, A.Path);
}

static Text drawConstructs(Region &R) {
  Text Low = R.Low, High = R.High, Code;
  unsigned Count = R.IsHalved || (!R.IsStreamed && R.oneIn(4)) ? 2 : 1;
  for (unsigned Step = 0; Step < Count; ++Step) {
    if (R.IsHalved) {
      R.Low = Step ? "mid" : Low;
      R.High = Step ? High : "mid";
    }
    Code += drawConstruct(R);
    if (!R.IsStreamed && R.oneIn(8))
      Code += drawHostUpdate(R);
  }
  R.Low = Low;
  R.High = High;
  return Code;
}

/// The statements of `work`. It may return with a queue still pending.
static Text drawWorkBody(Region &R) {
  bool IsWhole = R.Chunked == Chunking::None && !R.oneIn(4);
  R.Low = IsWhole ? "0" : "lo";
  R.High = IsWhole ? "n" : "hi";
  R.Here.Values = {"(V)" + R.Scalar, "(V)n"};
  Text Code = "u64 h = 0;\n", Hashes;
  if (R.IsHalved)
    Code += R.CountType + " mid = (lo + hi) / 2;\n";
  if (R.IsLeo && R.IsAsync)
    Code += "char tags[2];\n";
  for (const Array &A : R.Arrays)
    if (!isParameter(A)) {
      Code += declareInWork(R, A);
      Hashes += hashOf(A, A.Path);
    }
  Bracket Data = drawDataInWork(R);
  Code += Data.Open + drawConstructs(R);
  // Chunks that are still running must not share data with later ones.
  bool MayReturnEarly = !R.IsLeo && Data.Close.empty() && !R.IsOrdered &&
                        R.Holder != Frame::Template &&
                        std::ranges::all_of(R.Arrays, isParameter);
  if (MayReturnEarly && !R.Pending.empty() && R.oneIn(2))
    R.note("wait-in-caller");
  else if (Text Wait = finishPending(R);
           !Wait.empty() && !plantHere(R, "own-wait-left-out"))
    Code += Wait;
  return Code + Data.Close + Hashes + "return h;\n";
}

/// Defines `workSEED`, which takes the arrays, the scalar, and then the sizes.
static Text drawWork(Region &R) {
  bool IsRestricted =
      !R.hasMembers() && !R.Arrays.front().Overlaps && R.oneIn(3);
  R.note(IsRestricted ? "restrict" : "");
  std::vector<Text> Declarations, Names;
  for (const Array &A : R.Arrays)
    if (isParameter(A)) {
      Declarations.push_back(fmt::format(
          "{} *{}{}", A.pointee(), IsRestricted ? "__restrict " : "", A.Name));
      Names.push_back(A.Name);
    }
  Declarations.push_back(R.ScalarType + " " + R.ScalarName);
  Names.push_back(R.ScalarName);

  Text Sizes =
      fmt::format("{0} n, {0} lo, {0} hi, int m, u64 zero", R.CountType);
  Text Head = fmt::format("static u64 work{}({}, {})", R.Seed,
                          fmt::join(Declarations, ", "), Sizes);
  Text Typedef = fmt::format("typedef {} V;\n", R.pick({"u32", "u32", "u64"}));
  Text Body = drawWorkBody(R);
  Text State = R.global("State");
  Text Members = fmt::format("{};\n", fmt::join(Declarations, ";\n"));
  Text Values = fmt::format("{}", fmt::join(Names, ", "));
  switch (R.Holder) {
  case Frame::Function:
    return fmt::format("{} {{\n{}{}}}\n", Head, Typedef, Body);
  case Frame::Template:
    return fmt::format("template <class V>\n{} {{\n{}}}\n", Head, Body);
  case Frame::Lambda:
    return fmt::format("{} {{\n{}return [{}] {{\n{}}}();\n}}\n", Head, Typedef,
                       R.pick({"&", "="}), Body);
  case Frame::Struct:
  case Frame::StructPointer:
    return fmt::format("struct {0} {{\n{1}}};\n{2} {{\n{3}struct {0} {4} = "
                       "{{{5}}}{6};\n{7}}}\n",
                       State, Members, Head, Typedef,
                       R.Holder == Frame::Struct ? "s" : "state", Values,
                       R.Holder == Frame::Struct ? "" : ", *s = &state", Body);
  case Frame::Method:
    break;
  }
  // Some of the members are in a base class.
  auto Own = Declarations.begin() + R.below(Declarations.size());
  Text Inherited;
  for (auto Each = Declarations.begin(); Each != Own; ++Each)
    Inherited += *Each + ";\n";
  return fmt::format(
      "struct Base{0} {{\nint tag;\n{1}}};\nstruct {0} : Base{0} {{\n{2};\n"
      "u64 work({3}) {{\n{4}{5}}}\n}};\n"
      "{6} {{\n{0} s = {{1, {7}}};\nreturn s.work(n, lo, hi, m, zero);\n}}\n",
      State, Inherited, fmt::join(Own, Declarations.end(), ";\n"), Sizes,
      Typedef, Body, Head, Values);
}

static Text drawCalls(Region &R) {
  Text Arguments;
  for (const Array &A : R.Arrays)
    if (isParameter(A))
      Arguments += A.Name + ", ";
  Arguments += fmt::format("({})opaque({}), n, {}, m, opaque(0)", R.ScalarType,
                           R.below(100000),
                           R.Chunked == Chunking::None ? "0, n" : "lo, hi");
  Text Code;
  for (const Text &Instance : R.Holder == Frame::Template
                                  ? std::vector<Text>{"<u32>", "<u64>"}
                                  : std::vector<Text>{""})
    Code += fmt::format("h += work{}{}({});\n", R.Seed, Instance, Arguments);
  if (R.Chunked == Chunking::None)
    return Code + finishPending(R);
  if (R.Chunked == Chunking::InTurn)
    return chunkLoop(R) + Code + "}\n" + finishPending(R);
  return "#pragma omp parallel for num_threads(3) reduction(+:h)\n" +
         chunkLoop(R) + Code + finishPending(R) + "}\n";
}

static Text drawCallerBody(Region &R) {
  Text Code =
      fmt::format("u64 h = 0;\n{} n = {};\nint m = opaque({});\n", R.CountType,
                  R.oneIn(6) ? fmt::format("{}", R.Count)
                             : fmt::format("opaque({})", R.Count),
                  R.RowLength);
  Text Hashes;
  for (const Array &A : R.Arrays) {
    if (!A.Within.empty()) {
      Code += fmt::format("{} *{} = {};\n", A.Type, A.Name, A.Within);
    } else if (isParameter(A)) {
      Code += fmt::format("{0} *{1} = ({0} *){2}({3});\n", A.Type, A.Name,
                          R.pick({"allocate", "allocateGuarded"}), bytesOf(A));
      Code += drawFill(R, A, A.Name);
      Hashes += hashOf(A, A.Name);
    }
  }
  Bracket Data = drawDataInCaller(R);
  return Code + Data.Open + drawCalls(R) + Data.Close + Hashes + "return h;\n";
}

Text drawFunctions(Region &R) {
  Text Work = drawWork(R);
  Text Code =
      fmt::format("static u64 {}{}(void) {{\n{}}}\n",
                  R.IsDoubled ? "thread" : "region", R.Seed, drawCallerBody(R));
  if (R.IsDoubled)
    Code += fmt::format(
        "static u64 region{0}(void) {{ return runOnThreads(thread{0}); }}\n",
        R.Seed);
  return R.File + Work + Code;
}

} // namespace differential
