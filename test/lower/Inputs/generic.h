static void NAME(TYPE *Values) {
#pragma acc parallel loop copy(Values[0 : 2])
  for (int I = 0; I < 2; I++)
    Values[I] *= 2;
}
#undef TYPE
#undef NAME
