program heat
  use solver
  type(cell) :: cells(4)
  call start(4)
  !$acc update device(u)
  u = 0
  !$acc parallel loop
  do i = 2, 4
    cells(i)%value = cells(i - 1)%value + weighted(i)*weights(2)
  end do
  print '(a,i7,f5.0)', 'heat', _OPENACC, cells(4)%value
end program
