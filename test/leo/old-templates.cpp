// Keywords that icc let C++ programs leave out, and slips that it only warned of.
// RUN: %offloadcxx %s -o %t && %t
// clang-format off
#include <cassert>
#include <vector>

template <class T> struct Scale {
  static const double half = 0.5;
  template <int N> static T by(T value) { return value * N * half; }
  template <int N> T plus(T value) { return value + N; }
};

template <class T> T total(std::vector<T> &values) {
  std::vector<T>::iterator first = values.begin();
  T sum = *first;
  for (std::vector<T>::iterator each = ++first; each != values.end(); ++each)
    sum += *each;
  Scale<T> scale;
#pragma offload target(mic)
  sum = Scale<T>::by<4>(sum) + scale.plus<1>(0);
  return sum;
}

struct Text {
  const char *Text::rest(const char *text, int skip = 1);
};
const char *Text::rest(const char *text, int skip = 1) {
  if (text == '\0')
    return false;
  return text + skip;
}

void main() {
  int *two = new int(2) __attribute__((aligned(32)));
  std::vector<int> values(3, *two);
  assert(total(values) == 13);
  assert(!Text().rest(0) && *Text().rest("ab") == 'b');
  if (!values.empty())
    return;
  assert(false);
}
