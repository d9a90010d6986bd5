// Cilk Plus's summing reducer. With one worker it has one view.
#ifndef OFFLOADCC_CILK_REDUCER_OPADD_H
#define OFFLOADCC_CILK_REDUCER_OPADD_H

namespace cilk {

template <class Monoid> class reducer;

template <class T> struct op_add {
  typedef reducer<op_add> base;
  typedef T value_type;
};

template <class Monoid> class reducer {
public:
  typedef typename Monoid::value_type value_type;

  explicit reducer(const value_type &initial = value_type()) : value(initial) {}
  value_type &operator*() { return value; }
  value_type &view() { return value; }
  const value_type &get_value() const { return value; }
  void set_value(const value_type &other) { value = other; }

private:
  value_type value;
};

// The older form, which is updated with no `*`.
template <class T> class reducer_opadd : public op_add<T>::base {
public:
  explicit reducer_opadd(const T &initial = T()) : op_add<T>::base(initial) {}
  void operator+=(const T &amount) { **this += amount; }
  void operator-=(const T &amount) { **this -= amount; }
  void operator++() { ++**this; }
  void operator--() { --**this; }
  void operator++(int) { ++**this; }
  void operator--(int) { --**this; }
};

} // namespace cilk

#endif
