// Prints a Fortran program of random regions, which gives the same checksums
// with and without its directives.
// Usage: generate-fortran FIRST_SEED COUNT
#include "Random.h"
#include <fmt/format.h>

using fmt::format;

namespace {

/// Every subscript that is generated lies within these, for indices up to 18.
constexpr int Lower = -22, Upper = 42;

class Region {
public:
  explicit Region(unsigned long Seed) : Choose(Seed) {}

  std::string subroutine(unsigned long Seed);

private:
  int between(int Least, int Most) {
    return Least + static_cast<int>(Choose.below(Most - Least + 1));
  }
  std::string subscript();
  std::string element();
  std::string value();
  std::string range(int Count);
  std::string section(int Count);
  std::string header(const std::string &Index);
  std::string arrayStatement();
  std::string statement();
  std::string statements();
  std::string loop();
  std::string declaredNest();
  std::string sectionRegion();

  differential::Random Choose;
  /// Those of the loops that are open.
  std::vector<std::string> Indices;
  /// What may be read, and in `kernels` written.
  std::vector<std::string> Vectors = {"a", "b", "p", "g%v"},
                           Matrices = {"c", "d"}, Scalars = {"s", "t", "u"};
};

std::string Region::subscript() {
  if (Indices.empty())
    return format("{}", between(-3, 3));
  std::string Index = Choose.oneIn(2) ? Indices.back() : Choose.pick(Indices);
  switch (Choose.below(12)) {
  case 0:
    return format("{} + ({})", Index, between(-3, 3));
  case 1:
    return format("2*{} - {}", Index, between(0, 1));
  case 2:
    return "n - " + Index;
  case 3:
    return Index + " + " + Choose.pick(Indices);
  case 4:
    return format("mod({}*5, 7)", Index);
  case 5:
    return format("{}", between(-3, 3));
  default:
    return Index;
  }
}

std::string Region::element() {
  if (Choose.oneIn(2)) {
    std::string Name = Choose.pick(Vectors);
    return Name + "(" + subscript() + ")";
  }
  std::string Name = Choose.pick(Matrices), Row = subscript();
  return Name + "(" + Row + ", " + subscript() + ")";
}

std::string Region::value() {
  std::string Text = element();
  for (int Terms = between(0, 2); Terms--;)
    Text +=
        " + " + (Choose.oneIn(3) && !Scalars.empty()   ? Choose.pick(Scalars)
                 : Choose.oneIn(2) && !Indices.empty() ? Choose.pick(Indices)
                                                       : element());
  return "mod(" + Text + ", 101)";
}

std::string Region::range(int Count) {
  int Step = Choose.pick<int>({1, 1, 1, 2, -1, -2});
  int Span = (Count - 1) * std::abs(Step), Low = between(-4, 4);
  return Step > 0 ? format("{}:{}:{}", Low, Low + Span, Step)
                  : format("{}:{}:{}", Low + Span, Low, Step);
}

std::string Region::section(int Count) {
  if (Choose.oneIn(2)) {
    std::string Name = Choose.pick(Vectors);
    return Name + "(" + range(Count) + ")";
  }
  std::string Name = Choose.pick(Matrices), Part = range(Count),
              Other = subscript();
  return Name + "(" +
         (Choose.oneIn(3) ? Other + ", " + Part : Part + ", " + Other) + ")";
}

std::string Region::header(const std::string &Index) {
  std::string Last = Indices.empty() || !Choose.oneIn(4) ? "n" : Indices.back();
  switch (Choose.below(6)) {
  case 0:
    return format("do {} = {}, 1, -1\n", Index, Last);
  case 1:
    return format("do {} = 0, {}, {}\n", Index, Last, between(2, 3));
  case 2:
    return format("do {} = m, {}\n", Index, Last);
  default:
    return format("do {} = 1, {}\n", Index, Last);
  }
}

std::string Region::arrayStatement() {
  int Count = between(1, 19);
  std::string Left = section(Count), One = section(Count), Two = section(Count);
  switch (Choose.below(5)) {
  case 0:
    return format("where ({} > 40) {} = mod({} + 1, 101)\n", One, Left, Two);
  case 1:
    return format("{} = mod(sum({}) + maxval({}), 101)\n", Choose.pick(Scalars),
                  One, Two);
  case 2:
    return format("{0} = mod({0} + {1}, 101)\n", Left, element());
  default:
    return format("{} = mod({} + {}, 101)\n", Left, One, Two);
  }
}

std::string Region::statement() {
  std::string Scalar = Choose.pick(Scalars), Computed = value();
  switch (Choose.below(14)) {
  case 0:
    return Scalar + " = " + Computed + "\n";
  case 1:
    return "total = total + " + Computed + "\n";
  case 2:
    return format("{0} = max({0}, {1})\n", Scalar, Computed);
  case 3: {
    std::string Then = statement();
    return format("if ({} > 50) then\n{}end if\n", Computed, Then);
  }
  case 4:
    return format("{0} = {1}\n{2} = {0}\n", Scalar, Computed, element());
  case 5:
    return arrayStatement();
  case 6:
    if (!Indices.empty() && Choose.oneIn(2))
      return format("if ({} > 90) {}\n", Computed,
                    Choose.pick({"cycle", "exit"}));
    [[fallthrough]];
  case 7:
  case 8:
    if (Indices.size() < 3)
      return loop();
    [[fallthrough]];
  default:
    return element() + " = " + Computed + "\n";
  }
}

std::string Region::statements() {
  std::string Text = statement();
  while (Choose.oneIn(3))
    Text += statement();
  return Text;
}

std::string Region::loop() {
  std::string Index(1, "ijk"[Indices.size()]), Text = header(Index);
  Indices.push_back(Index);
  Text += Indices.size() < 2 && Choose.oneIn(2) ? loop() : statements();
  Indices.pop_back();
  return Text + "end do\n";
}

/// Each iteration writes its own element of `e`, and reads only other arrays.
std::string Region::declaredNest() {
  Scalars = {"u"};
  int Depth = between(1, 3);
  std::string Text =
      "!$acc " + Choose.pick({"parallel loop", "kernels loop independent",
                              "parallel loop num_gangs(3)", "serial loop",
                              "parallel loop gang vector_length(64)"});
  Text += format(" reduction(+:total) private(work, t) collapse({}){}\n",
                 between(1, Depth), Choose.oneIn(4) ? " async(1)" : "");
  std::string Place;
  for (int Level = 0; Level < 3; ++Level) {
    std::string Index(1, "ijk"[Level]);
    Place = (Level < Depth ? Index : "0") + (Level ? ", " : "") + Place;
    if (Level < Depth) {
      Text += header(Index);
      Indices.push_back(Index);
    }
  }
  Text += "t = " + value() + "\n";
  Text += "work = " + section(4) + " + t\n";
  Text += format("e({0}) = e({0}) + sum(work)\ntotal = total + {1}\n", Place,
                 value());
  for (; Depth--; Indices.pop_back())
    Text += "end do\n";
  return Text + "!$acc wait\n";
}

std::string Region::sectionRegion() {
  std::string Name = Choose.pick(Matrices), Rows = range(between(1, 12));
  std::string Part =
      Choose.oneIn(3) ? section(between(1, 19))
                      : Name + "(" + Rows + ", " + range(between(1, 12)) + ")";
  std::string Work =
      format("{0} = mod({0}*3 + u, 101)\n!$acc end kernels\n", Part);
  switch (Choose.below(3)) {
  case 0:
    return format("!$acc kernels copy({})\n{}", Part, Work);
  case 1:
    return format("!$acc data copy({})\n!$acc kernels\n{}!$acc end data\n",
                  Part, Work);
  default:
    return format("!$acc enter data create({0})\n!$acc update device({0})\n"
                  "!$acc kernels present({0})\n{1}!$acc update self({0})\n"
                  "!$acc exit data delete({0})\n",
                  Part, Work);
  }
}

std::string Region::subroutine(unsigned long Seed) {
  std::string Bounds = format("{}:{}", Lower, Upper);
  std::string Shape = Choose.oneIn(2) ? Bounds : format("{}:", Lower);
  std::string Text = format(R"(subroutine region{0}(a, c, s)
integer, target :: a({1}:), b({2})
integer :: c({3}, {3}), s, t, u, i, j, k, total, work(4)
integer, pointer :: p(:)
b = a(ubound(a, 1):{1}:-1); t = 3; u = 4; total = 0
)",
                            Seed, Lower, Bounds, Shape);
  Text += format(
      "p({}:) => {}\n", Lower,
      Choose.pick({"a", "b", "b(ubound(b, 1):lbound(b, 1):-1)", "spare"}));
  switch (Choose.below(5)) {
  case 0:
    Text += declaredNest();
    break;
  case 1:
    Text += sectionRegion();
    break;
  default:
    Text += "!$acc kernels\n";
    do
      Text += Choose.oneIn(4) ? statement() : loop();
    while (Choose.oneIn(2));
    Text += "!$acc end kernels\n";
  }
  // A scalar that is not used again need not come back.
  return Text + format("print *, {}, hash(b), total{}\nend subroutine\n", Seed,
                       Scalars.size() > 1 && Choose.oneIn(2) ? ", t, u" : "");
}

} // namespace

int main(int Argc, char **Argv) {
  if (Argc != 3) {
    fmt::print(stderr, "usage: generate-fortran FIRST_SEED COUNT\n");
    return 2;
  }
  unsigned long First = std::stoul(Argv[1]), End = First + std::stoul(Argv[2]);
  fmt::print(R"(module regions
implicit none
type holder
integer, allocatable :: v(:)
end type
type(holder) :: g
integer, allocatable :: d(:, :)
integer, target :: spare({0}:{1})
integer :: e(0:18, 0:18, 0:18), n = 18, m = 5
contains
integer(8) function hash(x)
integer :: x(:), i
hash = 0
do i = 1, size(x)
hash = mod(hash*31 + x(i), 1000000007_8)
end do
end function
)",
             Lower, Upper);
  for (unsigned long Seed = First; Seed < End; ++Seed)
    fmt::print("{}", Region(Seed).subroutine(Seed));
  fmt::print(R"(end module
use regions
integer, target :: a(2*({1} - ({0})) + 2)
integer :: c({0}:{1}, {0}:{1}), s
allocate (g%v({0}:{1}), d({0}:{1}, {0}:{1}))
)",
             Lower, Upper);
  for (unsigned long Seed = First; Seed < End; ++Seed)
    fmt::print("call start()\ncall region{}(a({}), c, s)\ncall show()\n", Seed,
               Seed % 3 ? ":size(a)/2" : "::2");
  fmt::print(R"(contains
subroutine start()
a = [(mod(i*37, 101), i=1, size(a))]
c = reshape([(mod(i*53, 101), i=1, size(c))], shape(c))
d = transpose(c); g%v = c(:, 1); spare = c(2, :); e = 1; s = 2
end subroutine
subroutine show()
print *, hash(a), hash([c]), hash([d]), hash([e]), hash(g%v), hash(spare), s
end subroutine
end
)");
}
