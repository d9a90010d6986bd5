/* How a linked program or shared library hands its device images to the
 * runtime. Stored objects and libraries depend on these layouts, so they change
 * only with OFFLOADCC_IMAGE_VERSION. */
#ifndef OFFLOADCC_IMAGE_H
#define OFFLOADCC_IMAGE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OFFLOADCC_IMAGE_VERSION 1

enum offloadcc_entry_kind {
  OFFLOADCC_ENTRY_KERNEL,
  /* A global that a directive marks or names. */
  OFFLOADCC_ENTRY_GLOBAL,
  /* A marked function, so that a pointer to it can be translated. */
  OFFLOADCC_ENTRY_FUNCTION,
  /* A global whose device copy starts from the host's value. `host` points to
   * that value, or is null until it is recorded. The symbol is that of an
   * offloadcc_initial_value. */
  OFFLOADCC_ENTRY_INITIAL_VALUE,
  /* A symbol that a library's images define for themselves. `host` is what the
   * loader has bound it to, or null. */
  OFFLOADCC_ENTRY_DEFINITION,
  /* A second entry for a kernel that uses no global and asks nothing about its
   * device. The host may run a CPU image's copy of it in place of its own. */
  OFFLOADCC_ENTRY_SELF_CONTAINED
};

/* Pairs a host symbol with an image's. The same entry may come from several
 * objects. An image lacks the globals and functions that no kernel reaches. */
typedef struct offloadcc_entry {
  /* The name under which every image exports its counterpart. */
  const char *symbol;
  void *host;
  /* A global's size; 0 where the object knows only an incomplete type. */
  uint64_t size;
  uint64_t kind;
} offloadcc_entry;

typedef struct offloadcc_initial_value {
  void *global;
  /* Nonzero if the image's constructors read the global. */
  uint64_t is_needed_first;
} offloadcc_initial_value;

/* The host calls this after an initialiser that may have set the global. The
 * entry is null unless the link found that a device needs the value. */
void offloadcc_record_initial_value(offloadcc_entry *entry, const void *global,
                                    uint64_t size);

enum offloadcc_image_kind {
  /* An ELF shared object. It exports `int offloadcc_image_device`, which the
   * runtime sets to the device's number after loading. It may export
   * `void *offloadcc_image_imports[]`, the null-terminated host addresses of
   * symbols that other modules define, which the runtime replaces with the
   * device's where some image has them. It may export
   * `int64_t offloadcc_image_prefetch`, how many bytes ahead its loops fetch,
   * which the runtime may change. It may export `offloadcc_image_construct`,
   * a kernel with no arguments that initialises its globals. */
  OFFLOADCC_IMAGE_CPU,
  /* PTX text, with a terminating null. */
  OFFLOADCC_IMAGE_CUDA
};

typedef struct offloadcc_image {
  uint32_t kind;
  /* For a CPU image, the x86-64 level (1 to 4) that it needs. The runtime loads
   * the highest that the processor has. */
  uint32_t level;
  const void *bytes;
  uint64_t size;
} offloadcc_image;

typedef struct offloadcc_module {
  uint32_t version;
  uint32_t image_count;
  const offloadcc_image *images;
  const offloadcc_entry *entries_begin, *entries_end;
} offloadcc_module;

/* Called before the module's other constructors, and after its destructors. */
void offloadcc_register_module(const offloadcc_module *module);
void offloadcc_unregister_module(const offloadcc_module *module);

/* A CPU image answers these calls itself, on whichever thread makes them. With
 * d for its offloadcc_image_device:
 *   _Offload_get_device_number()           d
 *   acc_on_device(type)                    offloadcc_device_is(type)
 *   _Offload_get_physical_device_number()  offloadcc_device_physical_number(d)
 *   omp_get_num_procs()                    offloadcc_device_processors()
 *   get_nprocs()                           offloadcc_device_all_processors()
 *   sysconf(name)                          offloadcc_device_sysconf(name)
 *   kmp_set_defaults(text)                 offloadcc_device_set_defaults(text)
 *   rand()                                 offloadcc_device_rand(d)
 *   srand(seed)                            offloadcc_device_srand(d, seed)
 *   getenv(name)                           offloadcc_device_getenv(d, name)
 *   exit(code)                             offloadcc_device_exit(d, code) */
int offloadcc_device_is(int type);
int offloadcc_device_physical_number(int device);
int offloadcc_device_processors(void);
int offloadcc_device_all_processors(void);
long offloadcc_device_sysconf(int name);
void offloadcc_device_set_defaults(const char *text);
int offloadcc_device_rand(int device);
void offloadcc_device_srand(int device, unsigned seed);
char *offloadcc_device_getenv(int device, const char *name);
void offloadcc_device_exit(int device, int code);

/* An image that asks for a number of processors calls this when it is loaded.
 */
void offloadcc_device_counts_processors(void);
/* Each thread of an OpenMP team but the first calls this as it starts work. */
void offloadcc_device_joins_team(void);
/* What a pointer to a function outside the image stands for on the device: its
 * copy of that host function if it has one, and otherwise the pointer. */
void *offloadcc_device_function(int device, void *pointer);
/* The image's `function` has been called by the code at `caller`, outside the
 * image. Returns null to go on, or the host's copy if that is the host's code.
 * `name` is for the error if there is no such copy. */
void *offloadcc_host_function(int device, void *function, const void *caller,
                              const char *name);
/* Whether every OpenMP team of the calling thread's region has one thread. */
int offloadcc_device_is_alone(void);
/* Whether, besides, the thread is in no team of the host's. */
int offloadcc_device_needs_no_team(void);

#ifdef __cplusplus
}
#endif

#endif
