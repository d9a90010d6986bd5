/* Lets a first link succeed, so that the driver can see which archive members
 * carry device code. The link that follows defines this beside the images. */
__attribute__((visibility("hidden")))
const char link_offloaded_code_with_offloadcc_not_cc = 0;
