/* Cilk Plus's keywords. They run as the serial program that they stand for. */
#ifndef OFFLOADCC_CILK_H
#define OFFLOADCC_CILK_H

#define cilk_for _Cilk_for
#define cilk_spawn
#define cilk_sync _Cilk_sync

#endif
