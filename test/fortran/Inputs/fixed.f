C     Fixed form, where blanks mean nothing.
      PROGRAM FIXED
      INCLUDE 'openacc_lib.h'
      PARAMETER (N = 100)
      COMMON /WORK/ A(N), K
      K = 2
C$ACC DATA COPY(/WORK/)
*$ACC PARALLEL LOOP
C$ACC+GANG VECTOR PRESENT(A)
      DO 10 I = 1, N
   10 A(I) = I * K
      S = 0
!$ACC KERNELS LOOP REDUCTION(+:S)
      DO 20 I = 1, N
         S = S + A(I)
   20 CONTINUE
      IF (ACC_IS_PRESENT(A)) K = 0
C$ACC END DATA
      WRITE (*, '(A,F8.1,I2)') 'fixed', S, K
      END
