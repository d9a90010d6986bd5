// Stored objects and libraries depend on every number here. If a test fails, undo
// the change: add a new field, value or function instead of altering one.
#include "offloadcc/abi.h"
#include "offloadcc/check.h"
#include "offloadcc/image.h"
#include "offloadcc/item_list.h"
#include "offloadcc/races.h"
#include <gtest/gtest.h>
#include <type_traits>

#define VALUE(Name, Number) EXPECT_EQ(static_cast<long>(Name), Number) << #Name
#define SIZE(Type, Size) VALUE(sizeof(Type), Size)
#define FIELD(Type, Name, Offset, Size)                                        \
  VALUE(offsetof(Type, Name), Offset);                                         \
  VALUE(sizeof(Type::Name), Size)
// Taking the address also shows that the runtime defines the function.
#define FUNCTION(Name, ...) EXPECT_TRUE(hasType<__VA_ARGS__>(&Name)) << #Name

namespace {

template <typename Wanted, typename Found> bool hasType(Found *Function) {
  return Function && std::is_same_v<Wanted, Found>;
}

// NOLINTBEGIN(bugprone-sizeof-expression)
TEST(Abi, ValuesStay) {
  VALUE(OFFLOADCC_ABI_VERSION, 1);
  VALUE(OFFLOADCC_NO_BEGIN, -9223372036854775807);
  VALUE(OFFLOADCC_NO_END, 9223372036854775807);
  VALUE(OFFLOADCC_LOCAL, 0);
  VALUE(OFFLOADCC_STATIC, 1);
  VALUE(OFFLOADCC_GLOBAL, 2);
  VALUE(OFFLOADCC_IN, 1);
  VALUE(OFFLOADCC_OUT, 2);
  VALUE(OFFLOADCC_IMPLICIT, 4);
  VALUE(OFFLOADCC_PRESENT, 8);
  VALUE(OFFLOADCC_NO_CREATE, 16);
  VALUE(OFFLOADCC_ZERO, 32);
  VALUE(OFFLOADCC_ATTACH, 64);
  VALUE(OFFLOADCC_BARE_POINTER, 128);
  VALUE(OFFLOADCC_FOLLOWED, 256);
  VALUE(OFFLOADCC_ALLOC, 512);
  VALUE(OFFLOADCC_FREE, 1024);
  VALUE(OFFLOADCC_TARGETPTR, 2048);
  VALUE(OFFLOADCC_PREALLOCATED, 4096);
  VALUE(OFFLOADCC_STRING, 8192);
  VALUE(OFFLOADCC_NUMBER, 16384);
  VALUE(OFFLOADCC_EXACT, 32768);
  VALUE(OFFLOADCC_INFERRED, 65536);
  VALUE(OFFLOADCC_UNWRITTEN, 131072);
  VALUE(OFFLOADCC_CONSTANT, 262144);
  VALUE(OFFLOADCC_FUNCTION, 524288);
  VALUE(OFFLOADCC_ASSIGNED, 1048576);
  VALUE(OFFLOADCC_REFERENCE, 2097152);
  VALUE(OFFLOADCC_MAY_OVERSHOOT, 4194304);
  VALUE(OFFLOADCC_ALWAYS_IN, 8388608);
  VALUE(OFFLOADCC_ALWAYS_OUT, 16777216);
  VALUE(OFFLOADCC_OWN_COPY, 33554432);
  VALUE(OFFLOADCC_BY_VALUE, 0);
  VALUE(OFFLOADCC_BY_COPY, 1);
  VALUE(OFFLOADCC_BY_OBJECT, 2);
  VALUE(OFFLOADCC_BY_READ, 3);
  VALUE(OFFLOADCC_BY_POINTER, 4);
  VALUE(OFFLOADCC_BY_SCRATCH, 5);
  VALUE(OFFLOADCC_BY_LOCAL, 6);
  VALUE(OFFLOADCC_BY_STATIC, 7);
  VALUE(OFFLOADCC_BY_CLOSURE, 8);
  VALUE(OFFLOADCC_BY_POINTER_VARIABLE, 9);
  VALUE(OFFLOADCC_BY_FUNCTION, 10);
  VALUE(OFFLOADCC_BY_CURRENT_VALUE, 11);
  VALUE(OFFLOADCC_BY_AXIS, 12);
  VALUE(OFFLOADCC_BY_LOCAL_POINTER, 13);
  VALUE(OFFLOADCC_BY_BEGIN, 14);
  VALUE(OFFLOADCC_BY_END, 15);
  VALUE(OFFLOADCC_GANG, 1);
  VALUE(OFFLOADCC_WORKER, 2);
  VALUE(OFFLOADCC_VECTOR, 4);
  VALUE(OFFLOADCC_STRIP, 32);
  VALUE(OFFLOADCC_INNER_LANES, 64);
  VALUE(OFFLOADCC_REDUCING_LANES, 128);
  VALUE(OFFLOADCC_ON_HOST, 1);
  VALUE(OFFLOADCC_FINALIZE, 2);
  VALUE(OFFLOADCC_IF_PRESENT, 4);
  VALUE(OFFLOADCC_WAIT_ALL, 8);
  VALUE(OFFLOADCC_MANAGED, 16);
  VALUE(OFFLOADCC_KERNELS, 32);
  VALUE(OFFLOADCC_SERIAL, 64);
  VALUE(OFFLOADCC_DEFAULT_QUEUE, -1);
  VALUE(OFFLOADCC_NO_QUEUE, -2);
  VALUE(OFFLOADCC_REACH_WRITES, 1);
  VALUE(OFFLOADCC_REACH_COMPARED, 2);
  VALUE(OFFLOADCC_REACH_TOUCHED, 4);
  VALUE(OFFLOADCC_REACH_ARRAY, 8);
  VALUE(OFFLOADCC_REACH_OPEN_ENDED, 16);
  VALUE(OFFLOADCC_REACH_DEVICE_VALUE, 32);
  VALUE(OFFLOADCC_REACH_AGAIN, 64);
  VALUE(OFFLOADCC_REACH_MAY_OVERSHOOT, 128);
  VALUE(OFFLOADCC_DISABLED, 1);
  VALUE(OFFLOADCC_OPTIONAL, 2);
  VALUE(OFFLOADCC_HAS_SIGNAL, 4);
  VALUE(OFFLOADCC_HAS_STREAM, 8);
}

TEST(Abi, LayoutsStay) {
  SIZE(offloadcc_size, 8);
  SIZE(offloadcc_index, 8);
  SIZE(offloadcc_site, 24);
  FIELD(offloadcc_site, abi_version, 0, 4);
  FIELD(offloadcc_site, line, 4, 4);
  FIELD(offloadcc_site, file, 8, 8);
  FIELD(offloadcc_site, function, 16, 8);
  SIZE(offloadcc_dim, 40);
  FIELD(offloadcc_dim, start, 0, 8);
  FIELD(offloadcc_dim, length, 8, 8);
  FIELD(offloadcc_dim, stride, 16, 8);
  FIELD(offloadcc_dim, pitch, 24, 8);
  FIELD(offloadcc_dim, extent, 32, 8);
  SIZE(offloadcc_variable, 32);
  FIELD(offloadcc_variable, name, 0, 8);
  FIELD(offloadcc_variable, address, 8, 8);
  FIELD(offloadcc_variable, size, 16, 8);
  FIELD(offloadcc_variable, storage, 24, 4);
  SIZE(offloadcc_ref, 56);
  FIELD(offloadcc_ref, text, 0, 8);
  FIELD(offloadcc_ref, data, 8, 8);
  FIELD(offloadcc_ref, element_size, 16, 8);
  FIELD(offloadcc_ref, dims, 24, 8);
  FIELD(offloadcc_ref, rank, 32, 4);
  FIELD(offloadcc_ref, pointer, 40, 8);
  FIELD(offloadcc_ref, variable, 48, 8);
  SIZE(offloadcc_item, 88);
  FIELD(offloadcc_item, flags, 0, 4);
  FIELD(offloadcc_item, ref, 8, 56);
  FIELD(offloadcc_item, into, 64, 8);
  FIELD(offloadcc_item, alloc, 72, 8);
  FIELD(offloadcc_item, align, 80, 8);
  SIZE(offloadcc_arg, 8);
  FIELD(offloadcc_arg, address, 0, 8);
  FIELD(offloadcc_arg, bytes, 0, 8);
  SIZE(offloadcc_capture, 32);
  FIELD(offloadcc_capture, kind, 0, 4);
  FIELD(offloadcc_capture, name, 8, 8);
  FIELD(offloadcc_capture, host, 16, 8);
  FIELD(offloadcc_capture, size, 24, 8);
  SIZE(offloadcc_footprint, 40);
  FIELD(offloadcc_footprint, data, 0, 8);
  FIELD(offloadcc_footprint, pitch, 8, 8);
  FIELD(offloadcc_footprint, first, 16, 8);
  FIELD(offloadcc_footprint, last, 24, 8);
  FIELD(offloadcc_footprint, step, 32, 8);
  SIZE(offloadcc_pipeline, 32);
  FIELD(offloadcc_pipeline, begin, 0, 8);
  FIELD(offloadcc_pipeline, end, 8, 8);
  FIELD(offloadcc_pipeline, footprints, 16, 8);
  FIELD(offloadcc_pipeline, footprint_count, 24, 4);
  FIELD(offloadcc_pipeline, slot, 28, 4);
  SIZE(offloadcc_launch, 88);
  FIELD(offloadcc_launch, kernel, 0, 8);
  FIELD(offloadcc_launch, captures, 8, 8);
  FIELD(offloadcc_launch, capture_count, 16, 4);
  FIELD(offloadcc_launch, levels, 20, 4);
  FIELD(offloadcc_launch, gangs, 24, 24);
  FIELD(offloadcc_launch, workers, 48, 8);
  FIELD(offloadcc_launch, lanes, 56, 8);
  FIELD(offloadcc_launch, iterations, 64, 8);
  FIELD(offloadcc_launch, cost, 72, 8);
  FIELD(offloadcc_launch, pipeline, 80, 8);
  SIZE(offloadcc_acc_directive, 48);
  FIELD(offloadcc_acc_directive, site, 0, 8);
  FIELD(offloadcc_acc_directive, flags, 8, 4);
  FIELD(offloadcc_acc_directive, items, 16, 8);
  FIELD(offloadcc_acc_directive, item_count, 24, 4);
  FIELD(offloadcc_acc_directive, queue, 28, 4);
  FIELD(offloadcc_acc_directive, waits, 32, 8);
  FIELD(offloadcc_acc_directive, wait_count, 40, 4);
  FIELD(offloadcc_acc_directive, wait_device, 44, 4);
  SIZE(offloadcc_reach, 80);
  FIELD(offloadcc_reach, flags, 0, 4);
  FIELD(offloadcc_reach, name, 8, 8);
  FIELD(offloadcc_reach, data, 16, 8);
  FIELD(offloadcc_reach, pointer, 24, 8);
  FIELD(offloadcc_reach, size, 32, 8);
  FIELD(offloadcc_reach, start, 40, 8);
  FIELD(offloadcc_reach, length, 48, 8);
  FIELD(offloadcc_reach, pitch, 56, 8);
  FIELD(offloadcc_reach, clause, 64, 8);
  FIELD(offloadcc_reach, classes, 72, 8);
  SIZE(offloadcc_leo_directive, 88);
  FIELD(offloadcc_leo_directive, site, 0, 8);
  FIELD(offloadcc_leo_directive, flags, 8, 4);
  FIELD(offloadcc_leo_directive, frame, 16, 8);
  FIELD(offloadcc_leo_directive, device, 24, 4);
  FIELD(offloadcc_leo_directive, items, 32, 8);
  FIELD(offloadcc_leo_directive, item_count, 40, 4);
  FIELD(offloadcc_leo_directive, status, 48, 8);
  FIELD(offloadcc_leo_directive, signal, 56, 8);
  FIELD(offloadcc_leo_directive, stream, 64, 8);
  FIELD(offloadcc_leo_directive, waits, 72, 8);
  FIELD(offloadcc_leo_directive, wait_count, 80, 4);
  SIZE(offloadcc_gang_place, 48);
  FIELD(offloadcc_gang_place, index, 0, 24);
  FIELD(offloadcc_gang_place, count, 24, 24);
}

TEST(Abi, FunctionsStay) {
  FUNCTION(offloadcc_acc_begin_data,
           offloadcc_data_region * (const offloadcc_acc_directive *));
  FUNCTION(offloadcc_acc_end_data, void(offloadcc_data_region **));
  FUNCTION(offloadcc_acc_compute,
           void(const offloadcc_acc_directive *, const offloadcc_launch *));
  FUNCTION(offloadcc_acc_compute_in,
           void(const offloadcc_acc_directive *, const offloadcc_launch *,
                const offloadcc_reach *, int));
  FUNCTION(offloadcc_acc_check_length,
           offloadcc_index(const offloadcc_site *, const char *, void *,
                           offloadcc_index, offloadcc_index, offloadcc_size,
                           const offloadcc_variable *, int));
  FUNCTION(offloadcc_acc_check_scalar,
           void(const offloadcc_acc_directive *, const char *, void *,
                offloadcc_size, int));
  FUNCTION(offloadcc_acc_enter_data, void(const offloadcc_acc_directive *));
  FUNCTION(offloadcc_acc_exit_data, void(const offloadcc_acc_directive *));
  FUNCTION(offloadcc_acc_update, void(const offloadcc_acc_directive *));
  FUNCTION(offloadcc_acc_wait, void(const offloadcc_acc_directive *));
  FUNCTION(offloadcc_acc_declare, void(const offloadcc_acc_directive *));
  FUNCTION(offloadcc_acc_use_device,
           void *(const offloadcc_acc_directive *, const char *, void *));
  FUNCTION(offloadcc_acc_use_device_in, void *(const offloadcc_acc_directive *,
                                               const offloadcc_reach *, int));
  FUNCTION(offloadcc_acc_init, void(const offloadcc_site *, int, const int *));
  FUNCTION(offloadcc_acc_shutdown,
           void(const offloadcc_site *, int, const int *));
  FUNCTION(offloadcc_acc_set_device,
           void(const offloadcc_site *, int, const int *));
  FUNCTION(offloadcc_acc_set_default_async, void(const offloadcc_site *, int));
  FUNCTION(offloadcc_leo_begin_frame, offloadcc_frame * ());
  FUNCTION(offloadcc_leo_end_frame, void(offloadcc_frame **));
  FUNCTION(offloadcc_leo_offload,
           void(const offloadcc_leo_directive *, const offloadcc_launch *));
  FUNCTION(offloadcc_leo_transfer, void(const offloadcc_leo_directive *));
  FUNCTION(offloadcc_leo_wait, void(const offloadcc_leo_directive *));
  FUNCTION(offloadcc_use_host_global,
           void(const char *, void *, offloadcc_size));
  FUNCTION(offloadcc_current_gang, const offloadcc_gang_place *());
  FUNCTION(offloadcc_current_gang_is_last, int());
  FUNCTION(offloadcc_enter_lane, void(offloadcc_index, unsigned));
  FUNCTION(offloadcc_current_lane, offloadcc_index(unsigned));
  FUNCTION(offloadcc_private_alloc, void *(offloadcc_size));
  FUNCTION(offloadcc_private_free, void(void *));
}

TEST(ImageAbi, ValuesStay) {
  VALUE(OFFLOADCC_IMAGE_VERSION, 1);
  VALUE(OFFLOADCC_ENTRY_KERNEL, 0);
  VALUE(OFFLOADCC_ENTRY_GLOBAL, 1);
  VALUE(OFFLOADCC_ENTRY_FUNCTION, 2);
  VALUE(OFFLOADCC_ENTRY_INITIAL_VALUE, 3);
  VALUE(OFFLOADCC_ENTRY_DEFINITION, 4);
  VALUE(OFFLOADCC_ENTRY_SELF_CONTAINED, 5);
  VALUE(OFFLOADCC_IMAGE_CPU, 0);
  VALUE(OFFLOADCC_IMAGE_CUDA, 1);
}

TEST(ImageAbi, LayoutsStay) {
  SIZE(offloadcc_entry, 32);
  FIELD(offloadcc_entry, symbol, 0, 8);
  FIELD(offloadcc_entry, host, 8, 8);
  FIELD(offloadcc_entry, size, 16, 8);
  FIELD(offloadcc_entry, kind, 24, 8);
  SIZE(offloadcc_initial_value, 16);
  FIELD(offloadcc_initial_value, global, 0, 8);
  FIELD(offloadcc_initial_value, is_needed_first, 8, 8);
  SIZE(offloadcc_image, 24);
  FIELD(offloadcc_image, kind, 0, 4);
  FIELD(offloadcc_image, level, 4, 4);
  FIELD(offloadcc_image, bytes, 8, 8);
  FIELD(offloadcc_image, size, 16, 8);
  SIZE(offloadcc_module, 32);
  FIELD(offloadcc_module, version, 0, 4);
  FIELD(offloadcc_module, image_count, 4, 4);
  FIELD(offloadcc_module, images, 8, 8);
  FIELD(offloadcc_module, entries_begin, 16, 8);
  FIELD(offloadcc_module, entries_end, 24, 8);
}

TEST(ImageAbi, FunctionsStay) {
  FUNCTION(offloadcc_record_initial_value,
           void(offloadcc_entry *, const void *, uint64_t));
  FUNCTION(offloadcc_register_module, void(const offloadcc_module *));
  FUNCTION(offloadcc_unregister_module, void(const offloadcc_module *));
  FUNCTION(offloadcc_device_is, int(int));
  FUNCTION(offloadcc_device_physical_number, int(int));
  FUNCTION(offloadcc_device_processors, int());
  FUNCTION(offloadcc_device_all_processors, int());
  FUNCTION(offloadcc_device_sysconf, long(int));
  FUNCTION(offloadcc_device_set_defaults, void(const char *));
  FUNCTION(offloadcc_device_rand, int(int));
  FUNCTION(offloadcc_device_srand, void(int, unsigned));
  FUNCTION(offloadcc_device_getenv, char *(int, const char *));
  FUNCTION(offloadcc_device_exit, void(int, int));
  FUNCTION(offloadcc_device_counts_processors, void());
  FUNCTION(offloadcc_device_joins_team, void());
  FUNCTION(offloadcc_device_function, void *(int, void *));
  FUNCTION(offloadcc_host_function,
           void *(int, void *, const void *, const char *));
  FUNCTION(offloadcc_device_is_alone, int());
  FUNCTION(offloadcc_device_needs_no_team, int());
}

TEST(CheckAbi, ValuesStay) {
  VALUE(OFFLOADCC_CHECK_VERSION, 1);
  VALUE(OFFLOADCC_ACCESS_WRITES, 1);
  VALUE(OFFLOADCC_ACCESS_POINTER, 2);
  VALUE(OFFLOADCC_ACCESS_REPORTED, 4);
  VALUE(OFFLOADCC_ACCESS_POLLS, 8);
  VALUE(OFFLOADCC_ACCESS_ATOMIC, 16);
  VALUE(OFFLOADCC_ACCESS_GLOBAL, 32);
  VALUE(OFFLOADCC_ACCESS_SCALAR, 64);
  VALUE(OFFLOADCC_ACCESS_BLOCK, 128);
  VALUE(OFFLOADCC_ACCESS_UPDATES, 256);
  VALUE(OFFLOADCC_ACCESS_TEST_AND_SET, 512);
  VALUE(OFFLOADCC_ACCESS_DESCRIBED, 1024);
}

TEST(CheckAbi, LayoutsStay) {
  SIZE(offloadcc_access_site, 24);
  FIELD(offloadcc_access_site, file, 0, 8);
  FIELD(offloadcc_access_site, name, 8, 8);
  FIELD(offloadcc_access_site, line, 16, 4);
  FIELD(offloadcc_access_site, flags, 20, 4);
  SIZE(offloadcc_sweep, 32);
  FIELD(offloadcc_sweep, first, 0, 8);
  FIELD(offloadcc_sweep, stride, 8, 8);
  FIELD(offloadcc_sweep, size, 16, 8);
  FIELD(offloadcc_sweep, site, 24, 8);
}

TEST(CheckAbi, FunctionsStay) {
  FUNCTION(offloadcc_check_start, void(int));
  FUNCTION(offloadcc_check_host_access,
           void(const void *, size_t, offloadcc_access_site *));
  FUNCTION(offloadcc_check_host_loop,
           void(const offloadcc_sweep *, size_t, size_t));
  FUNCTION(offloadcc_check_host_allocated, void(const void *, size_t));
  FUNCTION(offloadcc_check_device_access,
           void(const void *, size_t, offloadcc_access_site *));
  FUNCTION(offloadcc_check_device_loop,
           void(const offloadcc_sweep *, size_t, size_t));
  FUNCTION(offloadcc_check_device_allocated, void(const void *, size_t));
  FUNCTION(offloadcc_check_freed_at,
           void(const void *, const offloadcc_access_site *));
  FUNCTION(offloadcc_check_lend_at,
           void(const void *, const void *, const offloadcc_access_site *));
  FUNCTION(offloadcc_check_host_virtual_call,
           void(const void *, const void *, offloadcc_access_site *));
  FUNCTION(offloadcc_check_device_virtual_call,
           void(const void *, const void *, offloadcc_access_site *));
  FUNCTION(offloadcc_check_routine, void(const offloadcc_site *, const char *));
  FUNCTION(offloadcc_check_before_mpi, void *(const offloadcc_access_site *,
                                              const size_t *, size_t, size_t));
  FUNCTION(offloadcc_check_after_mpi, void(void *));
  FUNCTION(offloadcc_check_freed, void(const void *));
  FUNCTION(offloadcc_check_forget, void(const void *, size_t));
  FUNCTION(offloadcc_check_lend, void(const void *, const void *));
}

TEST(RacesAbi, ValuesAndFunctionsStay) {
  VALUE(OFFLOADCC_LOOP_LANES, 1);
  VALUE(OFFLOADCC_LOOP_OPENMP, 2);
  VALUE(OFFLOADCC_LOOP_GANGS, 4);
  VALUE(OFFLOADCC_GANG_ARRAY, 0);
  VALUE(OFFLOADCC_GANG_SCALAR, 1);
  VALUE(OFFLOADCC_PRIVATE_ARRAY, 2);
  VALUE(OFFLOADCC_UNSET_ARRAY, 3);
  FUNCTION(offloadcc_race_begin_loop, int(unsigned, const char *, int,
                                          const char *, const char *) noexcept);
  FUNCTION(offloadcc_race_iteration, void(long, long, long, long) noexcept);
  FUNCTION(offloadcc_race_end_loop, void() noexcept);
  FUNCTION(offloadcc_race_local,
           void(int, const volatile void *, size_t) noexcept);
  FUNCTION(offloadcc_race_begin_region, int() noexcept);
  FUNCTION(offloadcc_race_end_region, void() noexcept);
  FUNCTION(offloadcc_race_skip_teams, void(int) noexcept);
  FUNCTION(offloadcc_race_synchronise, void());
  FUNCTION(offloadcc_check_host_unset, void(offloadcc_access_site *));
  FUNCTION(offloadcc_check_device_unset, void(offloadcc_access_site *));
}

TEST(ItemListAbi, LayoutsStay) {
  SIZE(offloadcc_item_list, 24);
  FIELD(offloadcc_item_list, items, 0, 8);
  FIELD(offloadcc_item_list, item_count, 8, 4);
  FIELD(offloadcc_item_list, storage, 16, 8);
}

TEST(ItemListAbi, FunctionsStay) {
  FUNCTION(offloadcc_append_items,
           void(offloadcc_item_list *, const offloadcc_item *, int));
  FUNCTION(offloadcc_free_items, void(offloadcc_item_list *));
}

// NOLINTEND(bugprone-sizeof-expression)

} // namespace
