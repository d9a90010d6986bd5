// What generated programs call on the host. It includes nothing, as headers
// would take longer to compile than the regions do.
#ifndef OFFLOADCC_TEST_DIFFERENTIAL_HARNESS_H
#define OFFLOADCC_TEST_DIFFERENTIAL_HARNESS_H

#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned u32;
typedef unsigned long u64;

struct Region {
  u64 Seed;
  u64 (*Run)(void);
  const char *Features;
};

/// The program's regions. The last entry has no function.
extern const struct Region Regions[];

/// Returns \p Value, which the caller's compiler thus cannot know.
u64 opaque(u64 Value);

/// The block lasts until the region returns. A guarded one ends at a page that
/// cannot be read.
void *allocate(u64 Bytes);
void *allocateGuarded(u64 Bytes);

/// Floating-point elements get small whole numbers.
void fillBytes(void *Data, u64 Bytes, u64 Seed);
void fillFloats(float *Data, u64 Bytes, u64 Seed);
void fillDoubles(double *Data, u64 Bytes, u64 Seed);

/// Each returns \p Hash with a value added. All NaNs are alike, but the two
/// zeros are not.
u64 hashNumber(u64 Hash, u64 Value);
u64 hashReal(u64 Hash, double Value);
u64 hashBytes(u64 Hash, const void *Data, u64 Bytes);

/// Calls \p Run on two new threads at once, and hashes the results.
u64 runOnThreads(u64 (*Run)(void));

#ifdef __cplusplus
}
#endif

#endif
