// A kernel sees each local type with the host's layout, and each name with the
// meaning that it had at the region.
// RUN: %offloadcc -w -O2 %s -o %t && %t
// RUN: %offloadcc -w -O0 --check %s -o %t && %t
// RUN: %offloadcc -w --emit-source %s -o %t.c
// RUN: gcc -w %t.c -I%{include} -L%{lib} -Wl,-rpath,%{lib} -loffloadcc -o %t.gcc && %t.gcc
#include <assert.h>
#include <stdarg.h>
#include <stddef.h>

struct Node {
  char Tag;
  double Weight;
};
typedef double Real;
typedef struct {
  short Low, High;
} Range;
static struct {
  int First;
  struct {
    char Bytes[3];
  } Inner[2];
} Table = {7, {{{1, 2, 3}}, {{4, 5, 6}}}};
int Limit(void) { return 11; }

static void enums(void) {
  enum __attribute__((packed)) Small { Off, On = 200 } Flags[4] = {Off, On, On};
  enum Wide { Top = 0xFFFFFFFFFFFFFFFFUL } Most = Top;
  enum Deep { Bottom = -0x7FFFFFFFFFFFFFFFL - 1 };
  long Seen[4];
#pragma acc serial copyout(Seen)
  {
    Seen[0] = Flags[1] + Flags[2] + Flags[3];
    Seen[1] = Most == Top && Top > 0;
    Seen[2] = Bottom;
    Seen[3] = sizeof(enum Small);
  }
  assert(Seen[0] == 400 && Seen[1] && Seen[2] == Bottom && Seen[3] == 1);
}

static void attributes(void) {
  typedef int Loose __attribute__((aligned(1)));
  typedef float Four __attribute__((vector_size(16)));
  struct Mixed {
    char A;
    int B __attribute__((packed));
    char C;
    Loose D;
    unsigned E : 3, : 0, F : 9;
    union {
      char G;
      struct {
        short H, I;
      };
    };
    _Alignas(32) char J;
    Four K;
    _Atomic(int) L;
  } Items[2] = {{0},
                {.B = 1, .D = 20, .F = 300, .I = 4000, .J = 5, .K = {0, 6}}};
  int Sum = 0;
#pragma offload target(mic) in(Items)
  Sum = Items[1].B + Items[1].D + Items[1].F + Items[1].I + Items[1].J +
        Items[1].K[1];
  assert(Sum == 4332);
}

static void packing(void) {
  struct Natural {
    char A;
    long B;
  } Plain[2] = {{0}, {1, 2}};
#pragma pack(push, 2)
  struct Tight {
    char A;
    long B;
  } Packed[2] = {{0}, {3, 40}};
  long Sum = 0, Size = 0;
#pragma acc serial copy(Sum, Size)
  {
    struct Own {
      char A;
      long B;
    };
    Sum = Plain[1].B + Packed[1].B;
    Size = sizeof(struct Own);
  }
#pragma pack(pop)
  assert(Sum == 42 && Size == 10);
#pragma pack(push, 1)
}
#pragma pack(pop)

static void hidden(void) {
  struct Node Global[2] = {{0}, {1, 2.5}};
  Real Wide[2] = {0, 0.25};
  Range Span = {1, 2};
  enum { Limit = 3, Other } Pick = Other;
  struct Node {
    short Weight;
  } Outer[2] = {{0}, {10}};
  {
    typedef char Real;
    struct Node {
      char Pad[5];
      Real Weight;
    } Inner[2] = {{{0}}, {{0}, 100}};
    int Range = 1000, Other = 20000;
    int Limit(void);
    double Sum = 0;
#pragma acc serial copy(Sum)
    Sum = Global[1].Weight + Wide[1] + Outer[1].Weight + Inner[1].Weight +
          Range + Span.High + Other + Pick + sizeof(Real) +
          sizeof(struct Node) + Limit();
    assert(Sum == 21136.75);
  }
}

static void nested(void) {
  struct List;
  struct Head {
    struct List *Next;
    struct Part {
      enum { Red = 5, Blue } Colour;
    } Part;
  };
  struct List {
    struct Head Head;
    int (*Visit)(struct List *, va_list);
  } List = {{0, {Blue}}};
  int Size = sizeof(struct Late { char Bytes[9]; }), Sum = 0;
  __typeof__(Table.Inner[0]) Copy = Table.Inner[1];
#pragma offload target(mic) in(List)
  {
    struct Part Mine = {Red};
    Sum = List.Head.Part.Colour + Mine.Colour + sizeof(struct Late) + Size +
          Copy.Bytes[2] + sizeof *List.Head.Next;
  }
  assert(Sum == 35 + sizeof List);
}

static void lengths(int Count) {
  typedef float Row[Count];
  typedef Row *Rows;
  typedef char (*Planes[2])[Count + 1];
  enum { Width = 3 };
  Count = 100;
  int Sizes[4], Scratch[8], *Part = Scratch;
#pragma acc parallel num_gangs(1) copyout(Sizes) private(Part[0 : Width])
  {
    Rows Some = 0;
    Sizes[0] = sizeof(Row);
    Sizes[1] = (char *)(Some + 1) - (char *)Some;
    Sizes[2] = sizeof(Planes);
    Part[2] = 9;
    Sizes[3] = Part[2];
  }
  assert(Sizes[0] == 20 && Sizes[1] == 20 && Sizes[2] == 16 && Sizes[3] == 9);
}

int main(void) {
  enums();
  attributes();
  packing();
  hidden();
  nested();
  lengths(5);
}
