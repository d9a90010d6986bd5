// Usage: generate-loops SEED COUNT
//
// Writes a C program with COUNT random loop nests, each once with directives
// and once without. harness.h runs both on the same data and compares. All
// arithmetic is unsigned, so any order of a reduction gives the same bits.
#include "WithoutDirectives.h"
#include <fmt/format.h>
#include <random>
#include <vector>

namespace {

using Text = std::string;

enum class Family {
  /// `kernels`, on pointers into one mapped block, which may overlap.
  Aliased,
  /// The same through `restrict` pointers, members, or pointers to rows.
  Restricted,
  Members,
  Rows,
  /// A table of pointers to rows.
  Jagged,
  /// `kernels` with no data clause, on blocks that end at guard pages.
  Inferred,
  /// `parallel`, with levels and `collapse`, on independent iterations.
  Explicit,
};

struct Reduction {
  const char *Operator, *Initial;
  std::vector<const char *> Forms;
};

const std::vector<Reduction> Reductions = {
    {"+", "3", {"{0} += {1};", "{0} = {1} + {0};", "{0} -= {1};", "{0}++;"}},
    {"*", "5", {"{0} *= {1} | 1;"}},
    {"max", "7", {"if ({1} > {0}) {0} = {1};", "{0} = {0} < {1} ? {1} : {0};"}},
    {"min", "-9", {"if ({0} >= {1}) {0} = {1};"}},
    {"&", "-1", {"{0} &= {1} | {1} >> 1 | {1} >> 2 | {1} >> 3 | {1} >> 4;"}},
    {"|", "0", {"{0} |= {1} & {1} >> 1 & {1} >> 2 & {1} >> 3 & {1} >> 4;"}},
    {"^", "1", {"{0} = {0} ^ {1};"}},
    {"&&", "1", {"{0} = {0} && {1} % 97;"}},
    {"||", "0", {"{0} = {0} || {1} % 97 == 0;"}},
};

class Nest {
public:
  explicit Nest(std::mt19937 &Random)
      : Random(Random),
        Kind(pick<Family>({Family::Aliased, Family::Aliased, Family::Restricted,
                           Family::Restricted, Family::Members, Family::Rows,
                           Family::Jagged, Family::Inferred, Family::Inferred,
                           Family::Explicit, Family::Explicit})),
        Folding(Reductions[below(Reductions.size())]) {}

  void print(int Number);

private:
  /// Distributions differ between libraries, and a seed must not.
  size_t below(size_t Limit) { return Random() % Limit; }
  bool oneIn(size_t Count) { return below(Count) == 0; }
  template <typename T = Text> T pick(const std::vector<T> &Choices) {
    return Choices[below(Choices.size())];
  }
  bool hasRows() const {
    return Kind == Family::Rows || Kind == Family::Jagged;
  }

  Text header(const Text &Index, const Text &Limit);
  Text shifted(const Text &Index);
  Text subscript();
  Text element(char Array, bool Written);
  Text value();
  Text guard();
  Text accumulate(const Text &Variable, const Text &Operand);
  Text statement();
  Text loops(size_t Depth);
  Text explicitLoops();

  std::mt19937 &Random;
  Family Kind;
  const Reduction &Folding;
  std::vector<Text> Indices;
  /// Reusing a subscript makes loops that are only just independent, or not.
  Text Usual;
};

Text Nest::header(const Text &Index, const Text &Limit) {
  Text First = pick({"0", "0", "1", "2"}),
       Step = pick({"1", "1", "1", "2", "3"});
  Text Last = Limit + pick({"", "", " - 1"});
  if (!Indices.empty() && oneIn(5)) {
    (oneIn(2) ? First : Last) = Indices.back();
    Step = "1";
  }
  Text Declared =
      Kind == Family::Explicit || oneIn(2) ? pick({"int ", "long "}) : "";
  if (oneIn(4))
    return fmt::format("for ({0}{1} = {3} - 1; {1} >= {2}; {1} -= {4})",
                       Declared, Index, First, Last, Step);
  return fmt::format("for ({0}{1} = {2}; {1} {5} {3}; {1} += {4})", Declared,
                     Index, First, Last, Step, pick({"<", "<", "<="}));
}

Text Nest::shifted(const Text &Index) {
  return oneIn(3) ? "(" + Index + pick({" + 1", " - 1", " + 2", " + off"}) + ")"
                  : Index;
}

Text Nest::subscript() {
  Text I = shifted(Indices.front()), J = shifted(Indices.back());
  if (oneIn(4))
    std::swap(I, J);
  if (hasRows())
    return fmt::format("{} + 8][{} + 8", I,
                       Indices.size() > 1 || oneIn(2) ? J : "1");
  if (Kind != Family::Inferred && oneIn(8))
    return pick({"(" + I + " + 9) % (n + 1)", I + " / 2", I + " * " + J,
                 "(int)(" + Text(Kind == Family::Members ? "s->" : "") + "b[" +
                     I + "] & 15)",
                 I + " > 0 ? " + I + " - 1 : 0", "off"});
  if (Indices.size() == 3 && !oneIn(3))
    return fmt::format("({} * m + {}) * 4 + {}", Indices[0], Indices[1],
                       Indices[2]);
  if (Indices.size() > 1 && !oneIn(5))
    return I + pick({" * m + ", " * ld + ", " * (m + 2) + ", " * n + "}) + J;
  return pick(
      {I, I, I, "2 * " + I, "2 * " + I + " + 1", "n - " + I, "ld * " + I});
}

Text Nest::element(char Array, bool Written) {
  if (Usual.empty() || (Written && oneIn(6)))
    Usual = subscript();
  Text Index = Written || oneIn(2) ? Usual : subscript();
  if (Kind == Family::Inferred)
    return fmt::format("{0}[AT({1}, {2})]", Array, Array - 'a', Index);
  return fmt::format("{}{}[{}]", Kind == Family::Members ? "s->" : "", Array,
                     Index);
}

Text Nest::value() {
  Text First = element(pick<char>({'a', 'b', 'b', 'c'}), false);
  if (oneIn(2))
    return "(" + First + " * 3 + " + Indices.back() + ")";
  return "(" + First + " * 5 + " + element('c', false) + ")";
}

Text Nest::guard() {
  Text Index = pick(Indices);
  if (Kind != Family::Inferred && oneIn(3))
    return oneIn(2) ? Index + " % 3" : element('c', false) + " & 1";
  return pick({Index + " > 0", Index + " < n - 2", Index + " != 1",
               Index + " == 0", Index + " >= off && " + Index + " < m",
               "off > 0"});
}

Text Nest::accumulate(const Text &Variable, const Text &Operand) {
  return fmt::format(fmt::runtime(pick(Folding.Forms)), Variable, Operand);
}

Text Nest::statement() {
  Text Target = element(oneIn(5) ? 'b' : 'a', true), Value = value();
  switch (below(14)) {
  case 0:
  case 1:
    return "{ T x = " + Value + "; " + accumulate("r", "x") + " }";
  case 2:
    return "t = " + Value + "; " + Target + " = t * t;";
  case 3:
    return Target + " = t; t = " + Value + ";";
  case 4:
  case 5:
    return "if (" + guard() + ") " + Target + " = " + Value + ";";
  case 6:
    return "if (" + guard() + ") continue; " + Target + " = " + Value + ";";
  case 7:
    return Target + " = mix(" + Value + ", " + Target + ");";
  case 8:
    return oneIn(2) ? "r = r * 3 + " + Value + ";" : Target + " = r;";
  case 9:
    return Target + " += " + Value + ";";
  default:
    return Target + " = " + Value + ";";
  }
}

Text Nest::loops(size_t Depth) {
  size_t Level = Indices.size();
  Text Index(1, "ijk"[Level]);
  Text Code = header(Index, std::vector<Text>{"n", "m", "3"}[Level]) + " {\n";
  Indices.push_back(Index);
  Usual.clear();
  if (Depth == 1 || oneIn(6))
    Code += statement() + "\n";
  if (Depth > 1)
    Code += loops(Depth - 1);
  if (oneIn(4))
    Code += statement() + "\n";
  Indices.pop_back();
  Usual.clear();
  return Code + "}\n";
}

Text Nest::explicitLoops() {
  Text Total = fmt::format(" reduction({}:r)", Folding.Operator);
  Text Partial = fmt::format(" reduction({}:part)", Folding.Operator);
  Text Outer = header("i", "n"), Inner = header("j", "m"),
       Third = header("k", "3");
  Text Cell = "T x = b[i * 32 + j] + i; a[i * 32 + j] += x;\n";
  Text Shape = pick({"", " num_gangs(5)", " num_gangs(3) num_workers(2)",
                     " num_gangs(2) vector_length(32)", " num_workers(3)"});
  Text Code = "#pragma acc parallel loop" + Shape + Total;
  auto Levels = pick<std::pair<Text, Text>>({{"", ""},
                                             {" gang", " vector"},
                                             {" gang", " worker"},
                                             {" gang", " worker vector"},
                                             {" gang worker", " vector"},
                                             {" gang vector", " seq"},
                                             {" worker", " vector"}});
  // Each gang would run the whole of a loop that gangs do not share.
  if (Levels.first == " worker")
    Code = "#pragma acc parallel loop num_gangs(1)" + Total;
  switch (below(5)) {
  case 0:
    return Code +
           pick({" collapse(2)", " collapse(2) gang vector", " tile(4, 3)"}) +
           "\n" + Outer + "\n" + Inner + " {\n" + Cell + accumulate("r", "x") +
           "}\n";
  case 1:
    return Code + " collapse(3)\n" + Outer + "\n" + Inner + "\n" + Third +
           " {\nT x = a[(i * 32 + j) * 4 + k] += b[j] + k;\n" +
           accumulate("r", "x") + "}\n";
  case 2:
    return Code + Levels.first + "\n" + Outer + " {\n#pragma acc loop" +
           Levels.second + Total + "\n" + Inner + " {\n" + Cell +
           accumulate("r", "x") + "}\n}\n";
  case 3:
    return Code + Levels.first + "\n" + Outer + " {\nT part = c[i];\n" +
           "#pragma acc loop" + Levels.second + Partial + "\n" + Inner +
           " {\n" + Cell + accumulate("part", "x") + "}\nc[i] += part;\n" +
           accumulate("r", "part") + "}\n";
  default:
    return Code + " gang\n" + Outer + " {\nT row = c[i] += 2;\n" +
           "#pragma acc loop worker" + Total + "\n" + Inner +
           " {\nT part = row + j;\n#pragma acc loop vector" + Partial + "\n" +
           Third + " {\nT x = b[j * 4 + k] + i;\n" + accumulate("part", "x") +
           "}\na[i * 32 + j] += part;\n" + accumulate("r", "part") + "}\n}\n";
  }
}

void Nest::print(int Number) {
  Text Declared = "T *a = in->a, *b = in->b, *c = in->c;",
       Data = "copy(pool[0:POOL])";
  Text Layout = "OVERLAPPING";
  if (Kind == Family::Restricted)
    Declared =
        "T *restrict a = in->a, *restrict b = in->b, *restrict c = in->c;";
  if (Kind == Family::Restricted || Kind == Family::Explicit)
    Layout = "APART";
  if (Kind == Family::Members) {
    Declared = "struct input *s = in;";
    Data += " copyin(s[0:1])";
  } else if (Kind == Family::Rows) {
    Declared =
        "int w = WIDTH; T(*a)[w] = (T(*)[w])in->a, (*b)[w] = (T(*)[w])in->b, "
        "(*c)[WIDTH] = (T(*)[WIDTH])in->c;";
  } else if (Kind == Family::Jagged) {
    Declared = "T **a = in->rows[0], **b = in->rows[1], **c = in->rows[2];";
    Data =
        "copy(a[0:WIDTH][0:WIDTH], b[0:WIDTH][0:WIDTH], c[0:WIDTH][0:WIDTH])";
    Layout = "APART";
  } else if (Kind == Family::Inferred) {
    Layout = "GUARDED";
  }
  Text Code = Kind == Family::Explicit
                  ? explicitLoops()
                  : "#pragma acc kernels num_gangs(5)\n" + loops(1 + below(3));
  if (Kind != Family::Inferred)
    Code = "#pragma acc data " + Data + "\n" + Code;
  Text Body = fmt::format(
      "(struct input *in) {{\nint n = in->n, m = in->m, "
      "ld = in->ld, off = in->off, i, j, k;\n"
      "T *pool = in->pool, r = {}, t = 11;\n{}\n{}return r{};\n}}\n",
      Folding.Initial, Declared, Code, oneIn(8) ? " + t" : "");
  fmt::print(
      "#undef AT\n#define AT touch\nstatic T serial{0}{1}"
      "#undef AT\n#define AT(array, index) (index)\nstatic T parallel{0}{2}"
      "CASE({0}, {3})\n\n",
      Number, withoutDirectives(Body), Body, Layout);
}

} // namespace

int main(int Count, char **Words) {
  if (Count != 3) {
    fmt::print(stderr, "usage: generate-loops SEED COUNT\n");
    return 2;
  }
  std::mt19937 Random(std::stoul(Words[1]));
  fmt::print("#include \"harness.h\"\n\n");
  for (int Number = 0, Total = std::stoi(Words[2]); Number < Total; ++Number)
    Nest(Random).print(Number);
}
