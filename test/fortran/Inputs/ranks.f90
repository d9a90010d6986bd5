program ranks
  use mpi, only: mpi_init, mpi_finalize, mpi_comm_rank, mpi_allreduce, &
    mpi_comm_world, mpi_in_place, mpi_integer, mpi_sum
  integer :: a(3), rank, status
  call mpi_init(status)
  call mpi_comm_rank(mpi_comm_world, rank, status)
  !$acc data copyout(a)
  !$acc kernels
  a = rank + 1
  !$acc end kernels
  !$acc host_data use_device(a)
  call mpi_allreduce(mpi_in_place, a, 3, mpi_integer, mpi_sum, mpi_comm_world, status)
  !$acc end host_data
  !$acc end data
  if (rank == 0) call report(a)
  call mpi_finalize(status)
end program

subroutine report(a)
  include 'mpif.h'
  integer :: a(3), size, status
  call mpi_comm_size(mpi_comm_world, size, status)
  print '(a,4i2)', 'ranks', size, a
end subroutine
