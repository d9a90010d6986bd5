/* The calls that rewritten source makes on the host. Stored objects depend on
 * every layout and value here, so they change only with OFFLOADCC_ABI_VERSION.
 *
 * This file comes before the user's first line, in any C or C++ standard, so it
 * includes no library header. */
#ifndef OFFLOADCC_ABI_H
#define OFFLOADCC_ABI_H

#ifdef __cplusplus
extern "C" {
#endif

#define OFFLOADCC_ABI_VERSION 1

typedef __SIZE_TYPE__ offloadcc_size;
typedef __PTRDIFF_TYPE__ offloadcc_index;

/* Where a directive is written. Has static storage. */
typedef struct offloadcc_site {
  int abi_version;
  int line;
  const char *file;
  const char *function;
} offloadcc_site;

/*===-- Data -------------------------------------------------------------===*/

/* One [start:length:stride]. */
typedef struct offloadcc_dim {
  offloadcc_index start, length, stride;
  /* Bytes from one index to the next. */
  offloadcc_size pitch;
  /* The declared bound, or -1 behind a pointer. After the first dimension, -1
   * means that each element of the one before is a pointer to follow. */
  offloadcc_index extent;
} offloadcc_dim;

/* Where a LEO variable's device copy lives. */
enum offloadcc_storage {
  /* In the offloadcc_frame of the host function. */
  OFFLOADCC_LOCAL,
  /* For good; kernels are given its address. */
  OFFLOADCC_STATIC,
  /* For good; device code names it, so a region that uses it needs an image. */
  OFFLOADCC_GLOBAL
};

/* The variable that a LEO reference starts from: s in s.p[0:n]. A local is
 * identified by its address and the text of its name. */
typedef struct offloadcc_variable {
  const char *name;
  void *address;
  offloadcc_size size;
  int storage;
} offloadcc_variable;

/* Host data that a clause names. */
typedef struct offloadcc_ref {
  /* As the user wrote it, for messages. */
  const char *text;
  /* The element whose indices are all 0, or the object when rank is 0. */
  void *data;
  /* The size of one selected element, or of the object. */
  offloadcc_size element_size;
  const offloadcc_dim *dims;
  int rank;
  /* The address of the last pointer followed to reach data, or null. Its device
   * copy, where it has one, is made to point at the device's data. */
  void *pointer;
  /* LEO: with no pointer, data lies in it. A pointer that does not lie in it is
   * part of some other item's buffer, as in s->p.
   * OpenACC: null, or the struct whose flexible array member data is. */
  const offloadcc_variable *variable;
} offloadcc_ref;

enum offloadcc_item_flags {
  OFFLOADCC_IN = 1 << 0,
  OFFLOADCC_OUT = 1 << 1,
  /* No clause names the item. In OpenACC, a mapping that holds any of it, or
   * its element 0, serves as it is, and implicit items that overlap each other
   * share one mapping. */
  OFFLOADCC_IMPLICIT = 1 << 2,

  /* OpenACC. With none of these, an absent item is allocated. An item whose
   * data is null, or that is empty, allocates nothing.
   * LEO has OFFLOADCC_PRESENT too, for a pointer whose length is not known. */
  OFFLOADCC_PRESENT = 1 << 3,
  OFFLOADCC_NO_CREATE = 1 << 4,
  OFFLOADCC_ZERO = 1 << 5,
  /* attach or detach: only ref.pointer is acted on. */
  OFFLOADCC_ATTACH = 1 << 6,
  /* A pointer with no length stands for the mapping that it points into, or
   * for one element when there is none. */
  OFFLOADCC_BARE_POINTER = 1 << 7,
  /* A member pointer that a region follows and no clause names. Only
   * ref.pointer is set, and it may be null or absent, when nothing is done.
   * With a dimension, it is the first of that many at that pitch.
   * While the region runs, the device's member is attached if its target is
   * present, and otherwise following it is an error that gives ref.text;
   * with OFFLOADCC_NO_CREATE it stays as it is. If ref.data is set, that is an
   * array, each of whose present elements has such a member. */
  OFFLOADCC_FOLLOWED = 1 << 8,

  /* LEO: the values of alloc_if and free_if, and the other modifiers. */
  OFFLOADCC_ALLOC = 1 << 9,
  OFFLOADCC_FREE = 1 << 10,
  OFFLOADCC_TARGETPTR = 1 << 11,
  OFFLOADCC_PREALLOCATED = 1 << 12,
  /* A char pointer with no length: the string and its terminator. */
  OFFLOADCC_STRING = 1 << 13,
  /* An 8-byte number, which must not be translated as a function pointer. */
  OFFLOADCC_NUMBER = 1 << 14,

  /* OpenACC, with OFFLOADCC_IMPLICIT: the region may touch any of the item, or
   * of what alloc selects. Where only a part is present, the rest is copied as
   * the other flags say. With OFFLOADCC_FOLLOWED: it is an error if the member
   * could mean two mappings. */
  OFFLOADCC_EXACT = 1 << 15,
  /* OpenACC: the bounds hold only what one pointer touches, so a new mapping
   * does not serve another pointer whose accesses are not known. */
  OFFLOADCC_INFERRED = 1 << 16,
  /* The region does not write the item by this name. Even so it is copied back,
   * as OFFLOADCC_CONSTANT, if another name leads to the same device copy. */
  OFFLOADCC_UNWRITTEN = 1 << 17,
  /* The host's bytes may be read-only, so a copy back skips what is equal. */
  OFFLOADCC_CONSTANT = 1 << 18,
  /* With OFFLOADCC_FOLLOWED: the member points to a function. */
  OFFLOADCC_FUNCTION = 1 << 19,
  /* ref.pointer is a member that the region may assign. Alone, or with
   * OFFLOADCC_FOLLOWED. Only ref.pointer is set. With OFFLOADCC_IMPLICIT it is
   * looked at only if no clause has mapped its struct. */
  OFFLOADCC_ASSIGNED = 1 << 20,
  /* LEO: a reference, whose target may outlive the function. */
  OFFLOADCC_REFERENCE = 1 << 21,
  /* With OFFLOADCC_INFERRED: the section may run past its object. Only what can
   * be read is sent, and only what the region changes comes back. */
  OFFLOADCC_MAY_OVERSHOOT = 1 << 22,
  /* OpenACC, with OFFLOADCC_IN or OFFLOADCC_OUT: the copy is made even if the
   * data was present, or stays so. */
  OFFLOADCC_ALWAYS_IN = 1 << 23,
  OFFLOADCC_ALWAYS_OUT = 1 << 24,
  /* OpenACC: the data gets a device copy even under OFFLOADCC_MANAGED. */
  OFFLOADCC_OWN_COPY = 1 << 25,
  /* ref.pointer starts a Fortran descriptor, whose bounds go with it. */
  OFFLOADCC_DESCRIPTOR = 1 << 26
};

typedef struct offloadcc_item {
  unsigned flags;
  offloadcc_ref ref;
  /* LEO's modifiers of the same names; null or 0 when not given. For alloc in
   * OpenACC, see OFFLOADCC_EXACT. */
  const offloadcc_ref *into;
  const offloadcc_ref *alloc;
  offloadcc_size align;
} offloadcc_item;

/* The target of the reference or pointer at an address. */
static __inline__ __attribute__((unused)) offloadcc_size
offloadcc_load_address(offloadcc_size slot) {
  offloadcc_size target;
  __builtin_memcpy(&target, (const void *)slot, sizeof target);
  return target;
}

/*===-- Kernels ----------------------------------------------------------===*/

/* One slot of a kernel's argument block. */
typedef union offloadcc_arg {
  void *address;
  char bytes[8];
} offloadcc_arg;

typedef void (*offloadcc_kernel)(const offloadcc_arg *args);

/* How the runtime fills a slot. When a region runs on the host, the kinds that
 * look up a device address give the host's. */
enum offloadcc_capture_kind {
  /* The bytes themselves if they fit, and otherwise as OFFLOADCC_BY_COPY. */
  OFFLOADCC_BY_VALUE,
  /* The address of a device copy, taken at the directive, for this launch. */
  OFFLOADCC_BY_COPY,
  /* OpenACC: the device address of an object of which some part is present. */
  OFFLOADCC_BY_OBJECT,
  /* OpenACC: as OFFLOADCC_BY_OBJECT if present, else as OFFLOADCC_BY_COPY. */
  OFFLOADCC_BY_READ,
  /* OpenACC: host is a pointer's value, translated as its offloadcc_reach says.
   * With none, it goes through the item of this
   * construct that has it as data, else the latest mapping made through it,
   * else the mapping that holds it. Null and device addresses stay. Following
   * any other is an error that gives the name. */
  OFFLOADCC_BY_POINTER,
  /* The address of size bytes for each gang, not initialised. */
  OFFLOADCC_BY_SCRATCH,
  /* LEO: the address of a variable's device copy, by its storage. */
  OFFLOADCC_BY_LOCAL,
  OFFLOADCC_BY_STATIC,
  /* OpenACC: as OFFLOADCC_BY_COPY, with each aligned word that points into
   * present data translated. Only stored objects have it. */
  OFFLOADCC_BY_CLOSURE,
  /* OpenACC: the address of a copy of the pointer variable at host, translated
   * as by OFFLOADCC_BY_POINTER. The host gets what the kernel stores there,
   * translated back, before the call returns. */
  OFFLOADCC_BY_POINTER_VARIABLE,
  /* OpenACC: the device's address of the function that the variable at host
   * points to. */
  OFFLOADCC_BY_FUNCTION,
  /* OpenACC: as OFFLOADCC_BY_VALUE, but with the device's value if the object
   * is present. */
  OFFLOADCC_BY_CURRENT_VALUE,
  /* The offloadcc_index at host, which is the exact number of trips of the loop
   * that the next axis of a GPU's grid may take. size is how many of them a
   * block should have, or 0. See offloadcc_is_fitted() in kernel.h. */
  OFFLOADCC_BY_AXIS,
  /* LEO: the value of the device's copy of the local pointer at host. */
  OFFLOADCC_BY_LOCAL_POINTER,
  /* OpenACC: the device address of the start, or of the end, of the mapping
   * that an earlier capture with this host leads to; null if there is none. */
  OFFLOADCC_BY_BEGIN,
  OFFLOADCC_BY_END
};

typedef struct offloadcc_capture {
  int kind;
  const char *name;
  void *host;
  offloadcc_size size;
} offloadcc_capture;

enum offloadcc_level {
  OFFLOADCC_GANG = 1 << 0,
  OFFLOADCC_WORKER = 1 << 1,
  OFFLOADCC_VECTOR = 1 << 2,
  /* A GPU may use the second dimension of gangs, which the kernel otherwise
   * leaves alone, to cut an inner loop into strips. */
  OFFLOADCC_STRIP = 1 << 5,
  /* Hints for a launch: the lanes share a loop inside the one that the gangs
   * share, and they combine a reduction each time that it ends. */
  OFFLOADCC_INNER_LANES = 1 << 6,
  OFFLOADCC_REDUCING_LANES = 1 << 7
};

/* With index i, a loop touches no elements of data but those from
 * first + i * step to last + i * step. A step of 0 means any of them. */
typedef struct offloadcc_footprint {
  const void *data;
  /* The size of an element. */
  offloadcc_size pitch;
  offloadcc_index first, last, step;
} offloadcc_footprint;

/* Says that a kernel is one loop of independent iterations, with no reduction,
 * so that the runtime may run it in tiles and stream its arrays. */
typedef struct offloadcc_pipeline {
  /* The index runs from begin to end - 1. */
  offloadcc_index begin, end;
  /* They cover every access through a pointer or to an array. */
  const offloadcc_footprint *footprints;
  int footprint_count;
  /* The kernel clips its loop to the values in this slot and the next: a tile's
   * begin and end, or else the two below. */
  int slot;
} offloadcc_pipeline;

#define OFFLOADCC_NO_BEGIN (-__PTRDIFF_MAX__)
#define OFFLOADCC_NO_END __PTRDIFF_MAX__

typedef struct offloadcc_launch {
  /* The host's build of the kernel. A device runs its image's build of it, or
   * this one in a program that has no image. */
  offloadcc_kernel kernel;
  /* One for each slot. */
  const offloadcc_capture *captures;
  int capture_count;
  /* The levels that the kernel shares work over. A device uses one worker or
   * one lane at a level that is missing, and by default one gang. */
  unsigned levels;
  /* What the user asked for; 0 leaves the choice to the device. */
  offloadcc_index gangs[3], workers, lanes;
  /* The iterations that the gangs share, and roughly how many operations each
   * takes; 0 when not known. In LEO, those of the OpenMP loop that is the whole
   * region, which may then run on fewer threads. */
  offloadcc_index iterations, cost;
  /* May be null. */
  const offloadcc_pipeline *pipeline;
} offloadcc_launch;

/*===-- OpenACC ----------------------------------------------------------===*/

enum offloadcc_acc_flags {
  /* if is false or self is true: no data moves, and a region runs in place. */
  OFFLOADCC_ON_HOST = 1 << 0,
  OFFLOADCC_FINALIZE = 1 << 1,
  OFFLOADCC_IF_PRESENT = 1 << 2,
  /* wait with no queue named. */
  OFFLOADCC_WAIT_ALL = 1 << 3,
  /* Built with -gpu=managed: absent data is used where it is. */
  OFFLOADCC_MANAGED = 1 << 4,
  /* Which compute construct this is, or is a part of, if not 'parallel'. */
  OFFLOADCC_KERNELS = 1 << 5,
  OFFLOADCC_SERIAL = 1 << 6
};

/* The values of acc_async_noval and acc_async_sync. */
enum offloadcc_queue { OFFLOADCC_DEFAULT_QUEUE = -1, OFFLOADCC_NO_QUEUE = -2 };

/* Nothing that it points at, but the site and strings, outlives the call. Items
 * come in any order, and may name the same data twice. */
typedef struct offloadcc_acc_directive {
  const offloadcc_site *site;
  unsigned flags;
  const offloadcc_item *items;
  int item_count;
  int queue;
  const int *waits;
  int wait_count;
  /* wait's devnum, or -1 for the current device. */
  int wait_device;
} offloadcc_acc_directive;

enum offloadcc_reach_flags {
  OFFLOADCC_REACH_WRITES = 1 << 0,
  /* The pointer is compared, subtracted or assigned, but never followed. */
  OFFLOADCC_REACH_COMPARED = 1 << 1,
  /* start, length and pitch give the range that is touched. A length of 0
   * means that nothing is, or that the range is not known after all. */
  OFFLOADCC_REACH_TOUCHED = 1 << 2,
  /* The object is an array, of which only what is present is touched. */
  OFFLOADCC_REACH_ARRAY = 1 << 3,
  /* The kernel uses more of the object than size bytes. */
  OFFLOADCC_REACH_OPEN_ENDED = 1 << 4,
  /* The pointer variable may hold, or be given, a 'deviceptr'. */
  OFFLOADCC_REACH_DEVICE_VALUE = 1 << 5,
  /* The same as the record before, but for another clause. */
  OFFLOADCC_REACH_AGAIN = 1 << 6,
  /* With OFFLOADCC_REACH_TOUCHED: the range may run past its object. */
  OFFLOADCC_REACH_MAY_OVERSHOOT = 1 << 7
};

/* What a kernel reaches through one pointer, or in one object. It picks the
 * mapping where several sections are present. */
typedef struct offloadcc_reach {
  unsigned flags;
  /* That of the capture, if there is one. */
  const char *name;
  /* A pointer variable's value, or an object's address. */
  void *data;
  /* For a member pointer, its address, and then data is null. */
  void *pointer;
  /* For a pointer to one struct, the size of that; otherwise 0. */
  offloadcc_size size;
  offloadcc_index start, length;
  offloadcc_size pitch;
  /* The text of the section that a clause in force lists, or null. */
  const char *clause;
  /* Null, or the dynamic types for which the object is not open-ended: the
   * names in their type_info, each between spaces. */
  const char *classes;
} offloadcc_reach;

typedef struct offloadcc_data_region offloadcc_data_region;

/* data, kernels, and declare in a function. */
offloadcc_data_region *
offloadcc_acc_begin_data(const offloadcc_acc_directive *directive);
/* Has the form of a cleanup attribute's function. */
void offloadcc_acc_end_data(offloadcc_data_region **region);

/* Enters the items, runs the kernel and exits them. */
void offloadcc_acc_compute(const offloadcc_acc_directive *directive,
                           const offloadcc_launch *launch);
void offloadcc_acc_compute_in(const offloadcc_acc_directive *directive,
                              const offloadcc_launch *launch,
                              const offloadcc_reach *reaches, int reach_count);

/* Returns length, that of the section data[start:length] which the host has
 * worked out from bounds, if the device has the same values for those.
 * Otherwise data must be present, and the result is 0. */
offloadcc_index
offloadcc_acc_check_length(const offloadcc_site *site, const char *name,
                           void *data, offloadcc_index start,
                           offloadcc_index length, offloadcc_size pitch,
                           const offloadcc_variable *bounds, int bound_count);

/* The host is about to use a scalar in its own part of a kernels construct. It
 * is an error if the device has a copy that is, or would become, different. */
void offloadcc_acc_check_scalar(const offloadcc_acc_directive *directive,
                                const char *name, void *host,
                                offloadcc_size size, int is_written);

void offloadcc_acc_enter_data(const offloadcc_acc_directive *directive);
void offloadcc_acc_exit_data(const offloadcc_acc_directive *directive);
void offloadcc_acc_update(const offloadcc_acc_directive *directive);
void offloadcc_acc_wait(const offloadcc_acc_directive *directive);

/* declare at file scope: the items are present on every device from when it
 * starts. Called from constructors, once by each file that has the directive.
 */
void offloadcc_acc_declare(const offloadcc_acc_directive *directive);

/* host_data: translates host as OFFLOADCC_BY_POINTER does. Absent data is an
 * error unless the directive's flags excuse it. */
void *offloadcc_acc_use_device(const offloadcc_acc_directive *directive,
                               const char *name, void *host);
/* The same, for the data of the one pointer or object that reaches describe. */
void *offloadcc_acc_use_device_in(const offloadcc_acc_directive *directive,
                                  const offloadcc_reach *reaches,
                                  int reach_count);

/* type is an acc_device_t, or -1 when not given. number is null when not
 * given. */
void offloadcc_acc_init(const offloadcc_site *site, int type,
                        const int *number);
void offloadcc_acc_shutdown(const offloadcc_site *site, int type,
                            const int *number);
void offloadcc_acc_set_device(const offloadcc_site *site, int type,
                              const int *number);
void offloadcc_acc_set_default_async(const offloadcc_site *site, int queue);

/*===-- LEO --------------------------------------------------------------===*/

/* The device copies of one invocation's locals. Threads may share it. */
typedef struct offloadcc_frame offloadcc_frame;

offloadcc_frame *offloadcc_leo_begin_frame(void);
/* Has the form of a cleanup attribute's function. */
void offloadcc_leo_end_frame(offloadcc_frame **frame);

enum offloadcc_leo_flags {
  /* if is false. */
  OFFLOADCC_DISABLED = 1 << 0,
  OFFLOADCC_OPTIONAL = 1 << 1,
  OFFLOADCC_HAS_SIGNAL = 1 << 2,
  OFFLOADCC_HAS_STREAM = 1 << 3
};

/* Nothing that it points at, but the site, strings and user's data, outlives
 * the call. Items come in any order. */
typedef struct offloadcc_leo_directive {
  const offloadcc_site *site;
  unsigned flags;
  offloadcc_frame *frame;
  /* The n of mic:n, or -1. */
  int device;
  const offloadcc_item *items;
  int item_count;
  /* An _Offload_status, or null. */
  void *status;
  offloadcc_index signal, stream;
  const offloadcc_index *waits;
  int wait_count;
} offloadcc_leo_directive;

void offloadcc_leo_offload(const offloadcc_leo_directive *directive,
                           const offloadcc_launch *launch);
void offloadcc_leo_transfer(const offloadcc_leo_directive *directive);
void offloadcc_leo_wait(const offloadcc_leo_directive *directive);

/*===-- Programs with no device image ------------------------------------===*/

/* Functions that regions call use the host's copy of this global, so that is
 * the CPU device's copy too. A null address says that it cannot be, as for a
 * pointer; to start a device is then an error. Called from constructors. */
void offloadcc_use_host_global(const char *name, void *address,
                               offloadcc_size size);

/*===-- Called by kernels on the CPU device and the host -----------------===*/

typedef struct offloadcc_gang_place {
  offloadcc_index index[3], count[3];
} offloadcc_gang_place;

/* The calling thread's gang; outside a kernel, gang 0 of 1. */
const offloadcc_gang_place *offloadcc_current_gang(void);

/* Each gang calls this at most once. It is true for the last of the launch,
 * which then sees what the others wrote before their calls. */
int offloadcc_current_gang_is_last(void);

/* A CPU gang runs the iterations of its workers and lanes one after another.
 * For code that asks which of those it is, this gives the calling thread the
 * numbers that a GPU's thread would have in one trip of a loop that the levels
 * share, from the launch's num_workers and vector_length. */
void offloadcc_enter_lane(offloadcc_index trip, unsigned levels);
/* level is OFFLOADCC_WORKER or OFFLOADCC_VECTOR. */
offloadcc_index offloadcc_current_lane(unsigned level);

/* Storage for a private array too large for the stack. Never null. */
void *offloadcc_private_alloc(offloadcc_size size);
void offloadcc_private_free(void *block);

#ifdef __cplusplus
}
#endif

#endif
