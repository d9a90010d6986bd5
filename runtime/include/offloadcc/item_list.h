/* A directive's items, where only the run can tell how many there are: LEO's
 * extent makes one for each pointer. Part of the ABI, like abi.h. */
#ifndef OFFLOADCC_ITEM_LIST_H
#define OFFLOADCC_ITEM_LIST_H

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Starts as all zeros. */
typedef struct offloadcc_item_list {
  const offloadcc_item *items;
  int item_count;
  void *storage;
} offloadcc_item_list;

/* Copies the items, with their references and dimensions. */
void offloadcc_append_items(offloadcc_item_list *, const offloadcc_item *, int);
/* Has the form of a cleanup attribute's function. */
void offloadcc_free_items(offloadcc_item_list *);

#ifdef __cplusplus
}
#endif

#endif
