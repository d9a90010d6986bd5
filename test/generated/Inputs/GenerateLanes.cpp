// Usage: generate-lanes SEED COUNT
//
// Writes a C program with COUNT parallel loops of the kind that is written for
// a GPU: each iteration has its own branches, loops, arrays and calls. lanes.h
// runs each with and without its directives, and compares every bit. A real
// number stays between -4 and 4, so none is a NaN, whose bits could differ.
#include "../../differential/generator/Random.h"
#include "WithoutDirectives.h"
#include <fmt/format.h>

namespace {

using Text = std::string;

enum class Form { Parallel, GangThenVector, Collapsed, Kernels, Simd };

class Nest {
public:
  explicit Nest(differential::Random &Dice)
      : Dice(Dice), Kind(Dice.pick<Form>({Form::Parallel, Form::Parallel,
                                          Form::GangThenVector, Form::Collapsed,
                                          Form::Kernels, Form::Simd})),
        Place(Dice.pick({"i", "i", "i", "i", "i", "i", "i", "i", "i", "(n - i)",
                         "(i + 1)", "2 * i",
                         Kind == Form::Kernels ? "i" : "order[i]"})),
        HasArray(Dice.oneIn(3)) {}

  void print(int Number);

private:
  /// A label keeps `kernels` from proving the loop parallel.
  bool mayUseLabel() const { return Kind != Form::Kernels; }
  Text uniform();
  Text whole(int Depth = 1);
  Text real(int Depth = 2);
  Text loaded();
  Text own();
  Text test();
  Text realVariable() { return Dice.pick({"x", "y", "z"}); }
  Text wholeVariable() { return Dice.pick({"u", "v"}); }
  Text slot() {
    return fmt::format("kept[{} % 6]", Dice.oneIn(4) ? whole(0) : uniform());
  }
  Text reduce();
  Text jump();
  Text simple();
  Text loop(int Depth);
  Text statement(int Depth);
  Text block(int Depth);
  Text body();
  Text directives(const Text &Body);

  differential::Random &Dice;
  Form Kind;
  /// Where in each row an iteration's own element lies.
  Text Place;
  bool HasArray;
  /// Those of the loops around the statement that is being written.
  std::vector<Text> Counters;
};

/// An `unsigned` that is the same in all iterations.
Text Nest::uniform() {
  return "(unsigned)" + (Counters.empty() || Dice.oneIn(4)
                             ? Dice.pick({"m", "2", "(m + 1)"})
                             : Dice.pick(Counters));
}

Text Nest::whole(int Depth) {
  switch (Dice.below(Depth ? 11 : 4)) {
  case 0:
    return Dice.oneIn(2) ? "(unsigned)i" : uniform();
  case 1:
    return fmt::format("key[{} % ROWS * LD + i]", uniform());
  case 2:
  case 3:
    return wholeVariable();
  case 4:
    return fmt::format("(unsigned)(int)({} * 64)", real(0));
  case 5:
    return fmt::format("({} >> {})", whole(Depth - 1), 1 + Dice.below(9));
  case 6:
    return fmt::format("({} {})",
                       Dice.pick({"(unsigned char)", "(unsigned)(short)"}),
                       whole(Depth - 1));
  default:
    break;
  }
  Text Left = whole(Depth - 1),
       Operator = Dice.pick({"+", "-", "^", "* 69069 +"});
  return fmt::format("({} {} {})", Left, Operator, whole(Depth - 1));
}

Text Nest::own() {
  if (Kind == Form::Kernels)
    return fmt::format("out[{}]", Place);
  return fmt::format("out[{} % ROWS * LD + {}]",
                     Dice.oneIn(16) ? whole(0) : uniform(), Place);
}

Text Nest::loaded() {
  if (Kind == Form::Kernels)
    return Dice.oneIn(2) ? "in[i + 1]" : "in[2 * LD + i]";
  Text Row = uniform() + " % ROWS * LD";
  if (Dice.oneIn(14))
    return fmt::format("in[{} % LD]", whole(0));
  return "in[" + Row +
         Dice.pick({"", " + i", " + i", " + i + 1", " + n - i", " + (long)i",
                    " + (unsigned char)(i + 200)", " + (i & 15)"}) +
         "]";
}

Text Nest::real(int Depth) {
  if (!Depth)
    return Dice.oneIn(4)               ? loaded()
           : HasArray && Dice.oneIn(4) ? slot()
           : Dice.oneIn(12)            ? own()
                                       : realVariable();
  Text A = real(Depth - 1), B = real(Dice.below(Depth));
  switch (Dice.below(14)) {
  case 0:
    return fmt::format("({} / (1 + fabs({})))", A, B);
  case 1:
    return fmt::format("(sqrt(fabs({})) - {} / 2)", A, B);
  case 2:
    return fmt::format("({} ? {} : {})", test(), A, B);
  case 3:
    return fmt::format("((R)(int)({} & 255) / 64)", whole());
  case 4:
    return Dice.oneIn(4) ? fmt::format("sin({})", A)
                         : fmt::format("floor({} * (R)0.9)", A);
  case 5:
    return fmt::format("{}({}, {})", Dice.pick({"bend", "halve"}), A, B);
  case 6:
  case 7:
  case 8:
    return fmt::format("({} * {} / 4)", A, B);
  default:
    return fmt::format("({} * (R)0.6 {} {} * (R)0.3)", A, Dice.pick({"+", "-"}),
                       B);
  }
}

Text Nest::test() {
  switch (Dice.below(7)) {
  case 0:
    return uniform() + Dice.pick({" & 1", " > 2", " != 3"});
  case 1:
    return Dice.pick({"i > 0", "i < n - 3", "i % 3", "i != m"});
  case 2:
    return fmt::format("{} & {}", whole(), 1 << Dice.below(6));
  case 3: {
    Text First = test();
    return fmt::format("({}) {} {} > 0", First, Dice.pick({"&&", "||"}),
                       real(0));
  }
  default: {
    Text Left = real(0);
    return fmt::format("{} < {}", Left, real(0));
  }
  }
}

Text Nest::reduce() {
  switch (Dice.below(5)) {
  case 0:
    return fmt::format("sum += fabs({});", real(1));
  case 1:
    return fmt::format("{{ R each = {}; if (each > most) most = each; }}",
                       real(1));
  case 2:
    return fmt::format("bits ^= {};", whole());
  default:
    return fmt::format("total += {};", whole());
  }
}

Text Nest::jump() {
  Text How = Counters.empty()
                 ? "continue"
                 : Dice.pick({"break", "break", "continue",
                              mayUseLabel() ? "goto done" : "break"});
  if (Dice.oneIn(2))
    return fmt::format("if ({}) {};", test(), How);
  // What is computed on the way out is moved to after the loop.
  Text Test = test(), Loaded = loaded();
  return fmt::format("if ({}) {{ y = {}; u += {}; {}; }}", Test, Loaded,
                     uniform(), How);
}

Text Nest::simple() {
  Text Target = realVariable();
  switch (Dice.below(16)) {
  case 0:
  case 1:
    Target = own();
    break;
  case 2:
  case 3:
    Target = HasArray ? slot() : Target;
    break;
  case 4:
  case 5:
    Target = wholeVariable();
    return fmt::format("{} = {};", Target, whole(2));
  case 6:
    return reduce();
  case 7:
    return jump();
  case 8:
    // Each would trap in a lane that should not be running.
    return Dice.oneIn(2) || Kind == Form::Kernels
               ? "if (v & 7) u += 1000 / (v & 7);"
               : "if (key[i] & 4) x = in[far[i]];";
  case 9:
    return HasArray && Dice.oneIn(2) ? fmt::format("rotate(kept, {});", real(0))
                                     : "y = draw(&u);";
  default:
    break;
  }
  if (Dice.oneIn(5))
    return fmt::format("{} *= {} / 4;", Target, real(0));
  return fmt::format("{} = {};", Target, real());
}

Text Nest::loop(int Depth) {
  Text Counter = fmt::format("k{}", Counters.size());
  Text Limit = Dice.oneIn(3) ? fmt::format("(int)({} % 9)", whole())
                             : Dice.pick({"m", "m", "m + 3", "5", "40"});
  Text While = Dice.oneIn(5) ? " && (" + test() + ")" : "";
  Counters.push_back(Counter);
  // Work that each trip must wait for is what makes lanes worth while.
  Text Inside = fmt::format("x = (x * (R)0.7 + {} / 4) * (y / 8 + (R)0.5);\n"
                            "z = z * x * (R)0.1 + x * x * (R)0.1 - (R)0.7;\n",
                            real(1));
  Inside += block(Depth - 1);
  // A fault early in the loop must not fade from the result.
  Inside += "v = v * 3 + (unsigned)(int)(x * 4096);\n";
  Counters.pop_back();
  if (Dice.oneIn(6))
    return fmt::format(
        "{{ int {0} = 0; do {{\n{1}}} while (++{0} < {2}{3}); v += {0}; }}",
        Counter, Inside, Limit, While);
  return fmt::format("for (int {0} = 0; {0} < {2}{3}; {0}++) {{\n{1}}}",
                     Counter, Inside, Limit, While);
}

Text Nest::statement(int Depth) {
  if (!Depth || !Dice.oneIn(3))
    return simple();
  if (Dice.oneIn(4))
    return loop(Depth);
  Text Choice = Dice.oneIn(6) ? whole(0) : "", Test = test(),
       First = block(Depth - 1);
  if (!Choice.empty())
    return fmt::format(
        "switch ({} % 4) {{\ncase 0: {}case 1: z = -z; break;\ndefault: {}}}",
        Choice, First, block(0));
  return fmt::format("if ({}) {{\n{}}}{}", Test, First,
                     Dice.oneIn(2) ? " else {\n" + block(Depth - 1) + "}" : "");
}

Text Nest::block(int Depth) {
  Text Code;
  for (unsigned Left = 1 + Dice.below(3); Left--;)
    Code += statement(Depth) + "\n";
  return Code;
}

Text Nest::body() {
  Text Code =
      "R x = in[i], y = in[LD + i], z = 1;\nunsigned u = key[i], v = i;\n";
  if (HasArray)
    Code += Dice.pick({"R kept[6] = {1, 2};\n", "R kept[6];\nfill(kept, y);\n",
                       Kind == Form::Kernels || Kind == Form::Simd
                           ? "R kept[6] = {x, y, x, y, 1, 0};\n"
                           : "fill(kept, x);\n"});
  if (Dice.oneIn(3))
    Code += statement(1) + "\n";
  Code += loop(2) + "\n";
  if (Dice.oneIn(3))
    Code += statement(2) + "\n";
  return "{\n" + Code + (mayUseLabel() ? "done:\n" : "") + own() +
         " = (x + y + z) / 4;\nmarks[i] = u ^ v;\n}\n";
}

Text Nest::directives(const Text &Body) {
  Text Reductions =
           " reduction(+:total, sum) reduction(^:bits) reduction(max:most)",
       Clauses = Reductions +
                 (Body.find("R kept") == Text::npos ? " private(kept)" : ""),
       Each = Dice.pick(
           {"for (int i = 0; i < n; i++)", "for (long i = 0; i < n; i++)",
            "for (int i = 1; i <= n; i++)", "for (unsigned i = 0; i < n; i++)",
            "for (int i = n - 1; i >= 0; i--)",
            "for (int i = 0; i < n; i += 2)"});
  Text Data = "#pragma acc data copy(pool[0:POOL], marks[0:LD]) "
              "copyin(key[0:ROWS * LD], order[0:LD], far[0:LD])\n";
  switch (Kind) {
  case Form::Parallel:
    return fmt::format("{}#pragma acc parallel loop{}{}\n{} {}", Data,
                       Dice.pick({"", " gang vector", " num_gangs(3)"}),
                       Clauses, Each, Body);
  case Form::GangThenVector:
    return fmt::format(
        "{}#pragma acc parallel loop gang{}\nfor (int g = 0; g < n; g += 50)\n"
        "#pragma acc loop vector{}\n"
        "for (int i = g; i < (g + 50 < n ? g + 50 : n); i++) {}",
        Data, Reductions, Clauses, Body);
  case Form::Collapsed:
    return fmt::format(
        "{}#pragma acc parallel loop collapse(2){}\nfor (int g = 0; g < 2; "
        "g++)\n"
        "for (int j = 0; j < n / 2; j++) {{\nint i = g * (n / 2) + j;\n{}}}\n",
        Data, Clauses, Body);
  case Form::Kernels:
    return fmt::format("{}#pragma acc kernels\n{} {}", Data, Each, Body);
  case Form::Simd:
    break;
  }
  return fmt::format(
      "#pragma offload target(mic) inout(pool:length(POOL)) "
      "inout(marks:length(LD)) "
      "in(key:length(ROWS * LD)) in(order, far:length(LD))\n{{\n"
      "R *in = pool, *out = pool + ROWS * LD;\n#pragma omp {}simd{}\n{} {}}}\n",
      Dice.pick({"", "parallel for "}), Reductions, Each, Body);
}

void Nest::print(int Number) {
  Text Real = Dice.pick({"float", "double"}), Code = directives(body());
  fmt::print("#undef R\n#define R {1}\n"
             "SERIAL({0}) {{ BEGIN\n{2}END }}\n"
             "PARALLEL({0}) {{ BEGIN\n{3}END }}\nCASE({0}, {4})\n\n",
             Number, Real, withoutDirectives(Code), Code,
             int{Kind == Form::Kernels});
}

} // namespace

int main(int Count, char **Words) {
  if (Count != 3) {
    fmt::print(stderr, "usage: generate-lanes SEED COUNT\n");
    return 2;
  }
  differential::Random Dice(std::stoul(Words[1]));
  fmt::print("#include \"lanes.h\"\n\n");
  for (int Number = 0, Total = std::stoi(Words[2]); Number < Total; ++Number)
    Nest(Dice).print(Number);
}
