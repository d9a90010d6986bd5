Ints[0] *= 2;
