// Writes a C program of random OpenACC regions that have no race, and that give
// the same results when their pragmas are ignored.
// Usage: RandomNests SEED REGIONS
#include <cstdio>
#include <random>
#include <string>
#include <vector>

namespace {

using Text = std::string;

std::minstd_rand Random;

Text pick(const std::vector<Text> &Options) {
  return Options[Random() % Options.size()];
}

Text scalar() { return pick({"S", "T", "Outer"}); }

/// A value that only the gang with iteration I may change.
Text value() {
  return pick({"I", "3u", "S", "T", "Outer", "Rows[I]", "A[I][5]",
               "B[I][N - 1]", "Own[2]", "Common[3]", "mix(S, I)"});
}

Text innerLoop() {
  Text To = pick({"A", "B"}), From = To == "A" ? "B" : "A";
  Text Element = To + "[I][J]",
       Other = From + pick({"[I][J]", "[I][N - 1 - J]"});
  Text Clause, Body;
  switch (Random() % 10) {
  case 0:
    Clause = " reduction(+:S)";
    Body = "S += " + Other + " + T;";
    break;
  case 1:
    Clause = " reduction(max:T)";
    Body = "T = T > " + Other + " ? T : " + Other + "; " + Element + " += S;";
    break;
  case 2:
    Clause = " reduction(+:Total)";
    Body = "Total += " + Other + ";";
    break;
  case 3:
    Body = pick({"Own[J] = " + Other + ";", Element + " += Own[N - 1 - J];",
                 "Lent[J] += " + Other + ";"});
    break;
  case 7:
    Body = pick(
        {"Common[J] += " + Other + ";", Element + " += Common[N - 1 - J];"});
    break;
  case 4:
    Body = "if (" + Other + " % 16 == 1) S = 7;";
    break;
  case 5:
    Clause = " private(Temporary)";
    Body = "Temporary = " + Other + " * 3; " + Element + " ^= Temporary;";
    break;
  case 6:
    Body = "for (int K = 0; K < 3; ++K) bump(&" + Element + ", K + T);";
    break;
  default:
    Body = "if (J == 9) continue; " + Element + " += mix(" + Other + ", " +
           scalar() + ");";
  }
  Text Head = pick({"int J = 0; J < N; ++J", "J = 1; J < 2 + I * 3; J++",
                    "int J = N - 1; J >= 0; J -= 2"});
  Text Pragma =
      pick({"", "loop", "loop", "loop vector", "loop worker", "loop seq"});
  return (Pragma.empty() ? "" : "\n#pragma acc " + Pragma + Clause + "\n") +
         "for (" + Head + ") { " + Body + " }\n";
}

Text block(int Depth);

Text statement(int Depth) {
  switch (Random() % (Depth < 2 ? 12 : 9)) {
  case 0:
    return scalar() + " += " + value() + ";";
  case 1:
    return pick({"Rows[I]", "A[I][5]", "B[I][N - 1]", "Own[2]", "Common[3]"}) +
           " += " + value() + ";";
  case 2:
    return pick({"Total += S;", "if (T % 2) Total += 1;", "bump(&Rows[I], T);",
                 "bump(&S, T);", "T += Rows[I]++;",
                 "\n#pragma acc atomic\nRows[Gangs] += S;"});
  case 9:
    return "if (" + value() + " % 2) " + block(Depth + 1) + " else " +
           block(Depth + 1);
  case 10:
    return "for (int Step = 0; Step < 2; ++Step) " + block(Depth + 1);
  case 11:
    return "do { if (" + value() + " % 4 == 0) break; " + statement(Depth + 1) +
           " } while (0);";
  default:
    return innerLoop();
  }
}

Text block(int Depth) {
  Text All = "{\n";
  for (unsigned Count = 1 + Random() % 3; Count; --Count)
    All += statement(Depth) + "\n";
  return All + "}\n";
}

Text region(int Number) {
  Text Body = block(0);
  auto If = [&](const char *Name, const char *Wanted) -> Text {
    return Body.find(Name) == Text::npos ? "" : Wanted;
  };
  Text Prologue =
      "unsigned S = I, T = 1; Outer = 2;" +
      If("Own", "unsigned Own[N] = {1};") +
      If("Common", "unsigned Common[N];\n#pragma acc loop\n"
                   "for (int K = 0; K < N; ++K) Common[K] = K + I;") +
      If("Lent", "unsigned Held[N] = {2}, *Lent = Held;");
  Text Epilogue = pick({"", "Rows[I] += S + T * 3 + Outer;"}) +
                  If("Lent", "Rows[I] += Held[7];");
  return "static unsigned region" + std::to_string(Number) +
         "(void) {\nunsigned Total = 1, Outer, Temporary; int J;\n#pragma acc "
         "parallel loop " +
         pick({"", "gang "}) +
         pick({"vector_length(5) ", "vector_length(32) ", "vector_length(40) ",
               "num_gangs(2) vector_length(64) "}) +
         If("Total", "reduction(+:Total)") +
         "\nfor (int I = 0; I < Gangs; ++I) {\n" + Prologue + Body + Epilogue +
         "}\nreturn Total;\n}\n";
}

const char Opening[] = R"(#include <stdio.h>
enum { N = 45, Gangs = 6 };
static unsigned A[Gangs][N], B[Gangs][N], Rows[Gangs + 1];
static unsigned mix(unsigned X, unsigned Y) { return X * 31 + Y / 2; }
static void bump(unsigned *At, unsigned By) { *At += By + 1; }
static void run(int Number, unsigned (*Region)(void)) {
  for (int I = 0; I < Gangs * N; ++I)
    Rows[I / N] = A[I / N][I % N] = I * 7 % 101, B[I / N][I % N] = I * 13 % 97;
  Rows[Gangs] = 0;
  unsigned Sum = Region();
  for (int I = 0; I < Gangs * N; ++I)
    Sum = Sum * 33 + A[I / N][I % N] * 5 + B[I / N][I % N] + Rows[I % (Gangs + 1)];
  printf("region%d %u\n", Number, Sum);
}
)";

} // namespace

int main(int, char **Words) {
  Random.seed(std::stoul(Words[1]));
  Text Program = Opening, Main = "int main(void) {\n";
  for (int Number = 0; Number < std::stoi(Words[2]); ++Number) {
    Program += region(Number);
    Main += "run(" + std::to_string(Number) + ", region" +
            std::to_string(Number) + ");\n";
  }
  std::puts((Program + Main + "}").c_str());
}
