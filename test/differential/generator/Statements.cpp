// The statements of a loop's body. Each folds what it computes into the running
// local, or stores it, so that a mistake anywhere reaches the checksum.
#include "Region.h"

namespace differential {

static const Form Locals[] = {
    {.Code = "$t = $t * 5 + $E;"},
    {.Feature = "narrow-local",
     .Code = "$T $x = ($T)$E;\n$x ^= $E;\n$t += (V)$x;"},
    {.Feature = "initialised-array",
     .Code = "const $T $x[3] = {($T)$E, ($T)$E, ($T)$E};\n"
             "$t += (V)$x[$E % 3];"},
    {.Feature = "initialised-array",
     .Code = "V $x[4] = {$E, $E};\n$x[$E & 3] += $t;\n$t ^= $x[$E & 3];"},
    {.Feature = "filled-array",
     .Code = "V $x[4];\nfor (int $y = 0; $y < 4; ++$y)\n$x[$y] = $t * $y + $K;"
             "\n$t += $x[$E & 3];"},
    {.Feature = "local-struct",
     .Code = "struct { $T x; V y[2]; } $x = {($T)$E, {$E, $t}};\n"
             "$t += (V)$x.x + $x.y[$E & 1];"},
    {.Feature = "struct-by-value",
     .File = "struct $g { $T x; u64 y[3]; };\n"
             "static struct $g $f(u64 v) { struct $g r = {($T)v, {v, v >> 1, "
             "v * 3}}; return r; }",
     .Code = "struct $g $x = $f($E);\n$t += (V)$x.x + (V)$x.y[$E % 3];"},
    {.Feature = "bit-field",
     .Code = "struct { unsigned x : 3; int y : 7; } $x = {1, 2};\n"
             "$x.x = $E & 7;\n$x.y = (int)($E & 63) - 32;\n"
             "$t += (V)$x.x + (V)$x.y;"},
    {.Feature = "union",
     .Needs = InC,
     .Code = "union { u64 word; unsigned char bytes[8]; } $x = {$E};\n"
             "$t += $x.bytes[$E & 7];"},
    {.Feature = "union",
     .Code = "union { V parts[2]; double real; } $x = {{$E, $t}};\n"
             "$t += $x.parts[$E & 1];"},
    {.Feature = "compound-literal",
     .Needs = InC,
     .Code = "$t += (V[]){$E, $E, $K}[$E % 3];"},
    {.Feature = "address-taken",
     .Code = "V $x = $E, $y = $E, *$z = $C ? &$x : &$y;\n*$z += $t;\n"
             "$t = $x * 3 + $y;"},
    {.Feature = "address-passed",
     .File = "static void $f(u64 *to, u64 v) { *to = *to * 3 + v; }",
     .Code = "u64 $x = $t;\n$f(&$x, $E);\n$t = (V)$x;"},
    {.Feature = "memcpy",
     .Code = "u64 $x = $E;\nunsigned short $y[4];\n"
             "__builtin_memcpy($y, &$x, 8);\n$t += $y[$E & 3];"},
    {.Feature = "statement-expression",
     .Code = "$t += ({ V $x[2] = {$E, $t}; $x[$E & 1]; });"},
    {.Feature = "inner-types",
     .Code = "enum $y { $z = 3 };\ntypedef $T $x;\n$t += (V)($x)$E * (V)$z;"},
    {.Feature = "shadowing",
     .Code = "V $x = $E;\n{\nV n = $x + 1, zero = n * 3;\n$t += zero;\n}"},
    {.Feature = "typeof",
     .Before = "struct { V x, y; } $x = {$K, (V)$k};",
     .Code = "__typeof__($x) $y = $x;\n$y.x += $E;\n$t += $y.x + $x.x;"},
    {.Feature = "decltype",
     .Needs = InCxx,
     .Before = "struct { V x, y; } $x = {$K, (V)$k};",
     .Code = "decltype($x) $y = $x;\n$y.x += $E;\n$t += $y.x + $x.x;"},
    {.Feature = "temporary",
     .Needs = InCxx,
     .File = "template <class T> static const T &$f(const T &x, const T &y) "
             "{ return x < y ? y : x; }",
     .Code = "$t += $f<V>($E + 1, $E + 2);"},
    {.Feature = "lambda",
     .Needs = InCxx,
     .Code = "auto $x = [&](auto x) { $t = $t * 3 + x + $G; };\n$x($E);\n"
             "$x($K);"},
    {.Feature = "destructor",
     .Needs = InCxx,
     .File = "template <class T> struct $f { T &to, by; ~$f() { to += by; } };",
     .Code = "{\n$f<V> $x{$t, $E};\n$t *= 3;\n}"},
    {.Feature = "virtual-call",
     .Needs = InCxx,
     .File = "struct $g { virtual u64 get() const { return 1; } };\n"
             "struct $f : $g { u64 v = 0; u64 get() const override { return "
             "v; } };",
     .Code = "$g $x;\n$f $y;\n$y.v = $E;\nconst $g &$z = $C ? $x : $y;\n"
             "$t += (V)$z.get();"},
    {.Feature = "range-for",
     .Needs = InCxx,
     .Code = "V $x[] = {$E, $E};\nfor (V $y : $x)\n$t = $t * 3 + $y;"},
    {.Feature = "structured-binding",
     .Needs = InCxx,
     .Code = "V $x[] = {$E, $E};\nauto [$y, $z] = $x;\n$t += $y * 3 + $z;"},
};

static const Form Branches[] = {
    {.Feature = "if", .Code = "if ($C)\n$S;"},
    {.Feature = "if", .Needs = Nesting, .Code = "if ($C) {$B} else {$B}"},
    {.Feature = "switch",
     .Needs = Nesting,
     .Code = "switch ($E % 4) {\ncase 0: {$B}\ncase 1:\n$S;\nbreak;\n"
             "default:\n$t += $G;\n}"},
    {.Feature = "skipped-by-switch",
     .Code = "switch (zero) {\ncase 0:\n$S;\nbreak;\ndefault:\n$t += $X;\n}"},
    {.Feature = "skipped-by-if", .Code = "if (zero)\n$t += $X;"},
    {.Feature = "skipped-by-loop",
     .Code = "for (u64 $x = 0; $x < zero; ++$x)\n$t += $X;"},
    {.Feature = "skipped-by-goto",
     .Needs = Irregular,
     .Code = "if (!zero)\ngoto $x;\n$t += $X;\n$x:;"},
    {.Feature = "goto",
     .Needs = Nesting | Irregular,
     .Code = "if ($C)\ngoto $x;\n{$B}\n$x:;"},
    {.Feature = "goto-back",
     .Needs = Irregular,
     .Code = "int $y = 0;\n$x:\n$t = $t * 3 + $E;\nif (++$y < 2)\ngoto $x;"},
    {.Feature = "inner-break",
     .Needs = Nesting,
     .Code =
         "for ($T $x = 0; $x < 3; ++$x) {\nif ($G % 4 == (V)$x)\nbreak;$B}"},
    {.Feature = "while",
     .Needs = Nesting,
     .Code = "V $x = $E & 3;\nwhile ($x--) {$B}"},
    {.Feature = "continue",
     .Needs = Irregular,
     .Code = "if ($E % 4 == 0)\ncontinue;"},
    {.Feature = "break",
     .Needs = Irregular | Ordered | WithoutDirective,
     .Code = "if ($E % 64 == 9)\nbreak;"},
};

static Text drawStatement(Region &R) {
  unsigned Choice = R.below(10);
  if (Choice < 4)
    return instantiate(R, pickForm(R, Locals));
  if (Choice < 7)
    return instantiate(R, pickForm(R, Branches));
  if (Choice == 7 && !R.Here.Effects.empty()) {
    Instance Effect = R.pick(R.Here.Effects);
    return expand(R, Effect.Row->Code, Effect.Names);
  }
  return drawStore(R) + ";";
}

Text drawStatements(Region &R, unsigned Count) {
  Text Code;
  while (Count--)
    Code += drawStatement(R) + "\n";
  return Code;
}

} // namespace differential
