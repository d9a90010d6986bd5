#include "Data.h"
#include <fmt/ranges.h>

namespace differential {

Text lengthOf(const Array &A) {
  switch (A.Touched) {
  case Footprint::Row:
    return "n * m";
  case Footprint::Halo:
    return "n + 2";
  case Footprint::Ring:
    return "2 * n";
  default:
    return A.Overlaps ? "n + 1" : "n";
  }
}

static Section sectionOf(const Array &A, const Text &Low, const Text &High) {
  Text Count = Low == "0" ? High : fmt::format("({} - {})", High, Low);
  if (A.Touched == Footprint::Own)
    return {Low, Count};
  if (A.Touched == Footprint::Row)
    return {Low + " * m", Count + " * m"};
  return {"0", lengthOf(A)};
}

Section sectionOf(const Region &R, const Array &A) {
  return sectionOf(A, R.Low, R.High);
}

static Text item(const Text &Name, const Section &Part) {
  return fmt::format("{}[{}:{}]", Name, Part.Start, Part.Length);
}

/// \p Clause, or as a mistake one that leaves out one of its two copies.
static Text mayLoseCopy(Region &R, const Text &Clause) {
  if (!R.ChangesOwnDirective || R.IsAsync ||
      (Clause != "copy" && Clause != "inout"))
    return Clause;
  bool Returns = R.oneIn(2);
  if (!plantHere(R, Returns ? "own-copy-not-sent" : "own-copy-not-returned"))
    return Clause;
  return Text(R.IsLeo ? "" : "copy") + (Returns ? "out" : "in");
}

static Text accClause(Region &R, const Array &A) {
  if (A.Mapped == Mapping::DevicePointer)
    return fmt::format(" deviceptr({})", A.Path);
  if (A.IsUnlisted)
    return "";
  Text Clause = "copy";
  if (A.Mapped != Mapping::Construct)
    Clause = R.pick({"present", "present", "copy", "copyin", "create"});
  else if (&A == R.Current.Overwritten)
    Clause = "copyout";
  else if (!R.Current.Written.contains(&A) && !R.oneIn(8))
    Clause = "copyin";
  if (A.Mapped == Mapping::Construct)
    Clause = mayLoseCopy(R, Clause);
  return fmt::format(" {}({})", Clause, item(A.Path, sectionOf(R, A)));
}

static const char *const Reuse = "alloc_if(0) free_if(0)";

static Text leoClause(Region &R, const Array &A) {
  if (A.IsUnlisted)
    return "";
  if (A.Mapped == Mapping::Resident)
    return fmt::format(" in({} : length(0) {})", A.Path, Reuse);
  Text Clause = mayLoseCopy(R, &A == R.Current.Overwritten      ? "out"
                               : R.Current.Written.contains(&A) ? "inout"
                                                                : "in");
  Section Part = sectionOf(R, A);
  if (A.Mapped == Mapping::Staged)
    return fmt::format(" {}({} : {})", Clause, item(A.Path, Part), Reuse);
  if (Part.Start == "0" && R.oneIn(2))
    return fmt::format(" {}({} : length({}))", Clause, A.Path, Part.Length);
  return fmt::format(" {}({})", Clause, item(A.Path, Part));
}

static Text holderClause(const Region &R) {
  const char *Clause = R.IsLeo ? "in" : "copyin";
  if (R.Listed == Listing::Sections)
    return "";
  if (R.Listed == Listing::Scalar)
    return fmt::format(" {}({})", Clause, R.Scalar);
  return fmt::format(" {}({})", Clause,
                     R.Holder == Frame::Struct   ? "s"
                     : R.Holder == Frame::Method ? "this[0:1]"
                                                 : "s[0:1]");
}

Text drawDataClauses(Region &R) {
  Text Clauses = holderClause(R);
  for (const Array &A : R.Arrays)
    if (R.Current.Used.contains(&A))
      Clauses += R.IsLeo ? leoClause(R, A) : accClause(R, A);
  // The host goes on reading these, so they must not come back.
  if (R.IsLeo && (R.IsAsync || R.oneIn(2)))
    Clauses +=
        R.IsHalved ? " in(n, m, lo, mid, hi, zero)" : " in(n, m, lo, hi, zero)";
  // Only in `serial` do scalars need a clause to come back.
  const std::vector<Text> &Results = R.Current.Results;
  if (!Results.empty() && (R.Current.Kind == Compute::Serial || R.oneIn(5)))
    Clauses += fmt::format(" {}({})", R.IsLeo ? "inout" : "copy",
                           fmt::join(Results, ", "));
  return Clauses;
}

Text drawHostUpdate(Region &R) {
  const Array &A = R.Arrays.front();
  if (A.Overlaps || A.Mapped == Mapping::DevicePointer)
    return "";
  R.note("host-update");
  Section Part = sectionOf(R, A);
  Text Element = fmt::format("{}[{}]{}", A.Path, Part.Start, A.Field);
  Text Change = fmt::format("h = hashNumber(h, (long){0});\n{0} = ({1})7;\n",
                            Element, A.ValueType);
  Text Fetched = item(A.Path, Part), Sent = item(A.Path, {Part.Start, "1"});
  Text Wait = finishPending(R);
  if (A.Mapped == Mapping::Construct || A.Mapped == Mapping::Implicit ||
      A.Mapped == Mapping::Staged)
    return Wait + Change;
  if (R.IsLeo)
    return fmt::format("{0}#pragma offload_transfer target(mic:0) out({1} : "
                       "{4})\n{2}#pragma offload_transfer target(mic:0) in({3} "
                       ": {4})\n",
                       Wait, Fetched, Change, Sent, Reuse);
  return fmt::format("{}#pragma acc update self({})\n{}"
                     "#pragma acc update device({})\n",
                     Wait, Fetched, Change, Sent);
}

static void addStructured(Region &R, Bracket &Around, const Array &A,
                          const Text &Item) {
  Around.addInner(
      fmt::format(
          "#pragma acc data {}({})\n{{\n",
          mayLoseCopy(R, A.IsWritable || A.Overlaps ? "copy" : "copyin"), Item),
      "}\n");
}

static Bracket enterAndExit(const Array &A, const Text &Item) {
  return {fmt::format("#pragma acc enter data copyin({})\n", Item),
          fmt::format("#pragma acc exit data {}({})\n",
                      A.IsWritable ? "copyout" : "delete", Item)};
}

Bracket drawDataInWork(Region &R) {
  Bracket Around;
  // The later of two overlapping arrays is mapped first, and so unmapped last.
  for (auto A = R.Arrays.rbegin(); A != R.Arrays.rend(); ++A) {
    Text Item = item(A->Path, sectionOf(R, *A));
    if (A->Mapped == Mapping::Structured) {
      addStructured(R, Around, *A, Item);
    } else if (A->Mapped == Mapping::Unstructured) {
      Bracket Pair = enterAndExit(*A, Item);
      Around.addInner(Pair.Open, Pair.Close);
    } else if (A->Mapped == Mapping::Halves) {
      addStructured(R, Around, *A, item(A->Path, sectionOf(*A, R.Low, "mid")));
      addStructured(R, Around, *A, item(A->Path, sectionOf(*A, "mid", R.High)));
    }
  }
  return Around;
}

Text chunkLoop(const Region &R) {
  return fmt::format("for (int c = 0; c < 3; ++c) {{\n"
                     "{} lo = n * c / 3, hi = n * (c + 1) / 3;\n",
                     R.CountType);
}

static Bracket leoBuffer(const Array &A) {
  auto Transfer = [&](const char *Clause, bool IsFirst) {
    return fmt::format("#pragma offload_transfer target(mic:0) {}({} : "
                       "length({}) alloc_if({:d}) free_if({:d}))\n",
                       A.Mapped == Mapping::Staged ? "nocopy" : Clause, A.Name,
                       lengthOf(A), IsFirst, !IsFirst);
  };
  return {Transfer("in", true),
          Transfer(A.IsWritable ? "out" : "nocopy", false)};
}

Bracket drawDataInCaller(Region &R) {
  Bracket Around;
  for (const Array &A : R.Arrays) {
    if (!A.Within.empty())
      continue;
    Bracket Pair;
    Text Whole = item(A.Name, {"0", lengthOf(A)});
    if (A.Mapped == Mapping::Chunks) {
      Pair = enterAndExit(A, item(A.Name, sectionOf(A, "lo", "hi")));
      Pair = {chunkLoop(R) + Pair.Open + "}\n",
              chunkLoop(R) + Pair.Close + "}\n"};
    } else if (A.Mapped == Mapping::Resident || A.Mapped == Mapping::Staged ||
               A.Mapped == Mapping::DevicePointer) {
      if (R.IsLeo)
        Pair = leoBuffer(A);
      else if (R.oneIn(2))
        Pair = enterAndExit(A, Whole);
      else
        addStructured(R, Pair, A, Whole);
    }
    Around.addInner(Pair.Open, Pair.Close);
  }
  for (const Array &A : R.Arrays)
    if (A.Mapped == Mapping::DevicePointer)
      Around.addInner(
          fmt::format("#pragma acc host_data use_device({})\n{{\n", A.Name),
          "}\n");
  return Around;
}

} // namespace differential
