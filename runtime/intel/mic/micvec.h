/* icc has this header under both names. */
#include "../micvec.h"
