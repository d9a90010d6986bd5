module openacc
  implicit none
  include 'openacc_lib.inc'
end module
