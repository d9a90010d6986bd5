// The main function of a generated program. It runs the regions whose seeds are
// its arguments, or else all, and prints "SEED CHECKSUM FEATURE..." for each.
#include "harness.h"
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PageBytes = 4096, MaxBlocks = 1024, SecondsPerRegion = 60 };

/// Blocks from malloc have no MappedBytes.
static struct Block {
  void *Start;
  u64 MappedBytes;
} Blocks[MaxBlocks];
static atomic_int BlockCount;

u64 opaque(u64 Value) { return Value; }

void *allocate(u64 Bytes) {
  void *Start = calloc(Bytes, 1);
  Blocks[BlockCount++] = (struct Block){Start, 0};
  return Start;
}

void *allocateGuarded(u64 Bytes) {
  u64 Usable = (Bytes + PageBytes - 1) / PageBytes * PageBytes;
  u64 Mapped = Usable + 2 * PageBytes;
  char *Start = mmap(0, Mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mprotect(Start + PageBytes, Usable, PROT_READ | PROT_WRITE))
    abort();
  Blocks[BlockCount++] = (struct Block){Start, Mapped};
  return Start + PageBytes + Usable - Bytes;
}

static void freeBlocks(void) {
  while (BlockCount) {
    struct Block Last = Blocks[--BlockCount];
    if (Last.MappedBytes)
      munmap(Last.Start, Last.MappedBytes);
    else
      free(Last.Start);
  }
}

u64 hashNumber(u64 Hash, u64 Value) {
  Hash = (Hash * 31 + Value + 1) * 0x9e3779b97f4a7c15;
  return Hash ^ Hash >> 29;
}

u64 hashReal(u64 Hash, double Value) {
  return isnan(Value) ? hashNumber(Hash, 1)
                      : hashBytes(Hash, &Value, sizeof Value);
}

u64 hashBytes(u64 Hash, const void *Data, u64 Bytes) {
  const unsigned char *Next = Data;
  for (u64 Word; Bytes >= sizeof Word; Bytes -= sizeof Word) {
    memcpy(&Word, Next, sizeof Word);
    Next += sizeof Word;
    Hash = hashNumber(Hash, Word);
  }
  while (Bytes--)
    Hash = hashNumber(Hash, *Next++);
  return Hash;
}

void fillBytes(void *Data, u64 Bytes, u64 Seed) {
  char *Start = Data;
  u64 Word, At = 0;
  for (; Word = hashNumber(Seed, At), At + sizeof Word <= Bytes;
       At += sizeof Word)
    memcpy(Start + At, &Word, sizeof Word);
  memcpy(Start + At, &Word, Bytes - At);
}

void fillFloats(float *Data, u64 Bytes, u64 Seed) {
  for (u64 I = 0; I < Bytes / sizeof *Data; ++I)
    Data[I] = (int)(hashNumber(Seed, I) % 1024);
}

void fillDoubles(double *Data, u64 Bytes, u64 Seed) {
  for (u64 I = 0; I < Bytes / sizeof *Data; ++I)
    Data[I] = (int)(hashNumber(Seed, I) % 1024);
}

struct Job {
  u64 (*Run)(void);
  u64 Result;
  pthread_t Thread;
};

static void *runJob(void *Argument) {
  struct Job *Job = Argument;
  Job->Result = Job->Run();
  return 0;
}

u64 runOnThreads(u64 (*Run)(void)) {
  struct Job Jobs[2] = {{.Run = Run}, {.Run = Run}};
  for (int I = 0; I < 2; ++I)
    if (pthread_create(&Jobs[I].Thread, 0, runJob, &Jobs[I]))
      abort();
  for (int I = 0; I < 2; ++I)
    pthread_join(Jobs[I].Thread, 0);
  return hashNumber(Jobs[0].Result, Jobs[1].Result);
}

int main(int Count, char **Words) {
  for (const struct Region *Each = Regions; Each->Run; ++Each) {
    int IsWanted = Count == 1;
    for (int I = 1; I < Count; ++I)
      IsWanted |= strtoul(Words[I], 0, 10) == Each->Seed;
    if (!IsWanted)
      continue;
    alarm(SecondsPerRegion);
    u64 Checksum = Each->Run();
    freeBlocks();
    printf("%lu %016lx %s\n", Each->Seed, Checksum, Each->Features);
    fflush(stdout);
  }
}
