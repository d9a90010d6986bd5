/* icc's name for the math library's header. */
#include <math.h>
