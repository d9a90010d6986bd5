/* glibc has dropped this header, which many programs include and do not use. */
