/* What rewritten C++ uses to tell a template's instantiations apart, where one
 * directive needs different code in each. Includes no library header. */
#ifndef OFFLOADCC_VARIANTS_H
#define OFFLOADCC_VARIANTS_H

template <class... Types> struct offloadcc_list;

/* The qualifiers, pointers and arrays around a type as one number, and the
 * type within them. */
template <class Type> struct offloadcc_shape {
  typedef Type core;
  static constexpr unsigned long value = 0;
};
template <class Inner, unsigned long Layer>
struct offloadcc_layer : offloadcc_shape<Inner> {
  static constexpr unsigned long value =
      offloadcc_shape<Inner>::value * 1000003 + Layer;
};
template <class Type>
struct offloadcc_shape<const Type> : offloadcc_layer<Type, 1> {};
template <class Type>
struct offloadcc_shape<Type *> : offloadcc_layer<Type, 2> {};
template <class Type>
struct offloadcc_shape<Type &> : offloadcc_layer<Type, 3> {};
template <class Type>
struct offloadcc_shape<Type &&> : offloadcc_layer<Type, 4> {};
template <class Type, unsigned long Length>
struct offloadcc_shape<Type[Length]> : offloadcc_layer<Type, 5 + Length> {};
template <class Type, unsigned long Length>
struct offloadcc_shape<const Type[Length]> : offloadcc_layer<Type[Length], 1> {
};

/* An argument of a template that takes only types, or a type and then a length,
 * as std::array does. Otherwise void. */
template <class Type, int Index> struct offloadcc_argument {
  typedef void type;
};
template <int Index, class... Types> struct offloadcc_nth {
  typedef void type;
};
template <int Index, class First, class... Rest>
struct offloadcc_nth<Index, First, Rest...>
    : offloadcc_nth<Index - 1, Rest...> {};
template <class First, class... Rest> struct offloadcc_nth<0, First, Rest...> {
  typedef First type;
};
template <template <class...> class Template, class... Types, int Index>
struct offloadcc_argument<Template<Types...>, Index>
    : offloadcc_nth<Index, Types...> {};
template <template <class, unsigned long> class Template, class Type,
          unsigned long Length, int Index>
struct offloadcc_argument<Template<Type, Length>, Index>
    : offloadcc_nth<Index, Type, char[Length + 1]> {};

/* 0 for a type that has no size. */
template <class Type, unsigned long Size = sizeof(Type)>
constexpr unsigned long offloadcc_size_of(int) {
  return Size;
}
template <class Type> constexpr unsigned long offloadcc_size_of(long) {
  return 0;
}

/* A lambda, a local class or a class declared later has no name in the
 * template. So it gets a mark where it is defined, which the template asks for.
 * A type has the mark once offloadcc_marker has defined this friend for it. */
template <class Type, int Mark> struct offloadcc_mark {
  friend constexpr bool offloadcc_is_marked(offloadcc_mark);
};
template <class Type, int Mark, bool Applies> struct offloadcc_marker {
  typedef Type type;
};
template <class Type, int Mark> struct offloadcc_marker<Type, Mark, true> {
  typedef Type type;
  friend constexpr bool offloadcc_is_marked(offloadcc_mark<Type, Mark>) {
    return true;
  }
};
template <int Mark, bool Applies, class Closure>
constexpr typename offloadcc_marker<Closure, Mark, Applies>::type
offloadcc_marked(Closure &&Lambda) {
  return static_cast<Closure &&>(Lambda);
}

template <class Type, int Mark,
          bool = offloadcc_is_marked(offloadcc_mark<Type, Mark>())>
constexpr bool offloadcc_has_mark(int) {
  return true;
}
template <class Type, int Mark> constexpr bool offloadcc_has_mark(long) {
  return false;
}

#endif
