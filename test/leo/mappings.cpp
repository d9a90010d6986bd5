// Members in any mix, aliases, and what comes back with no clause.
// RUN: %offloadcxx -O2 %s -o %t && %t
// RUN: %offloadcxx --plain %s -o %t.plain && %t.plain
// RUN: %offloadcxx --check %s -o %t.check && %t.check
#include <cassert>

__attribute__((target(mic))) int twice(int x) { return 2 * x; }

struct Account {
  int rate = 3, total = 0;
  const int *bonus = nullptr;
  int *ledger = nullptr;
  int (*adjust)(int) = twice;
  mutable int reads = 0;

  __attribute__((target(mic))) void open() { ledger = new int(10); }
  __attribute__((target(mic))) void count() const { ++reads; }

  void run() {
#pragma offload target(mic) in(rate)
    total = bonus ? adjust(rate) : -1;
    assert(total == 6);
#pragma offload target(mic)
    open();
#pragma offload target(mic) in(rate)
    *ledger += rate;
#pragma offload target(mic)
    {
      total = *ledger;
      delete ledger;
      ledger = nullptr;
    }
    assert(total == 13 && !ledger);
  }

  void unused() {
    int seen = 0;
#pragma offload target(mic) in(rate)
    seen = 1;
    assert(seen);
  }

  void look() const {
#pragma offload target(mic)
    count();
  }

  void branch() {
    int seen = 0, flag = 1;
#pragma offload target(mic) in(rate)
    {
#ifdef __MIC__
      flag = 2;
      total = 40;
#endif
      seen = flag + rate;
    }
    assert(seen == 5 && flag == 2 && total == 40);
  }
};

static void addOne(const int *from, int *to) {
#pragma offload target(mic) inout(from : length(4)) in(to : length(4))
  for (int i = 0; i < 4; ++i)
    to[i] = from[i] + 1;
}

static void aliases() {
  static const int table[4] = {1, 2, 3, 4};
  int a[4] = {}, x = 1, seen = 0, *p = a, *q = &x;
  addOne(table, a);
  addOne(a, a);
  assert(a[3] == 1);

  int &last = a[3];
#pragma offload target(mic) inout(p : length(4)) inout(q : length(1))
  {
    p[0] = 5;
    last = 6;
    *q = 7;
    seen = a[0] + a[3] + x;
  }
  assert(seen == 18 && a[0] == 5 && a[3] == 6 && x == 7);
}

__attribute__((target(mic))) int Factor = 1;
__attribute__((target(mic))) int scale(int x) { return Factor * x; }

static void functionTable() {
  int (*table[2])(int) = {twice, scale}, (**steps)(int) = table, value = 1;
#pragma offload target(mic) nocopy(Factor)
  Factor = 10;
#pragma offload target(mic) in(steps : length(2))
  for (int i = 0; i < 2; ++i)
    value = steps[i](value);
  assert(value == 20);
}

int main() {
  functionTable();
  int bonus = 1;
  Account account;
  account.bonus = &bonus;
  account.run();
  account.unused();
  account.look();
  assert(account.reads == 1);
  account.branch();
  aliases();
}
