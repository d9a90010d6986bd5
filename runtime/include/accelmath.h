/* PGI's name for the mathematical functions that a region may call. */
#include <math.h>
