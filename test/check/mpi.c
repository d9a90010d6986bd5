// One rank talks to itself. With an argument, each function has a fault.
// DEFINE: %{mpicc} = env OMPI_CC=%offloadcc mpicc --check -w -o %t
// DEFINE: %{try} = %t && not %t wrong 2>&1 | FileCheck %s --implicit-check-not=check:
// RUN: %{mpicc} -O2 %s && %{try}
// RUN: %{mpicc} -x c++ -DOMPI_SKIP_MPICXX -O0 %s -lstdc++ && %{try}
#include <mpi.h>

#define SELF 0, 0, MPI_COMM_WORLD

enum { N = 16 };
static double a[N][N], b[N][N], plain[N * N], value;
static int right;

static void change_column(int column) {
  double x = ++value;
#pragma acc parallel loop present(a)
  for (int i = 1; i < N; i++)
    a[i][column] = x;
}

static void collectives(void) {
  change_column(3);
#pragma acc update self(a) if (right)
  // CHECK: :[[@LINE+1]]: offload check: MPI_Allreduce reads 'a', which the device has changed since
  MPI_Allreduce(a, plain, N * N, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  int count = N, start = N;
  // CHECK: :[[@LINE+1]]: offload check: MPI_Allgatherv reads 'a'
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, a, &count, &start,
                 MPI_DOUBLE, MPI_COMM_WORLD);
#pragma acc update self(a)
}

static void gaps(void) {
  MPI_Datatype column;
  MPI_Type_vector(N, 1, N, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  change_column(1);
  MPI_Send(a, N * N, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
  // CHECK: :[[@LINE+1]]: offload check: MPI_Sendrecv reads 'a'
  MPI_Sendrecv(&a[0][!right], 1, column, 0, 0, plain, N, MPI_DOUBLE, SELF,
               MPI_STATUS_IGNORE);
#pragma acc update self(a)
}

static void received_on_host(void) {
  MPI_Request requests[2];
  double edge = ++value, seen;
  change_column(5);
  // The message is shorter than the buffer, whose rest stays the device's.
  MPI_Irecv(a[1], N, MPI_DOUBLE, SELF, &requests[0]);
  MPI_Isend(&edge, 1, MPI_DOUBLE, SELF, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
#pragma acc update device(a[1][0 : 1]) if (right)
#pragma acc serial present(a) copyout(seen)
  // CHECK: :[[@LINE+1]]: offload check: the device reads 'a', which the host has changed since
  seen = a[1][0] + a[1][5];
}

static void on_device(void) {
  MPI_Request request;
#pragma acc data create(b)
  {
#pragma acc serial present(a) async(1)
    a[0][4] += 1;
#pragma acc wait(1) if (right)
#pragma acc host_data use_device(a, b)
    {
      MPI_Irecv(b, N, MPI_DOUBLE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
      // CHECK: :[[@LINE+1]]: offload check: MPI_Send reads 'a', which queue 1 may still be writing
      MPI_Send(a, N, MPI_DOUBLE, SELF);
    }
#pragma acc wait
    if (right)
      MPI_Wait(&request, MPI_STATUS_IGNORE);
    // CHECK: :[[@LINE+2]]: offload check: this region reads 'b', which MPI_Irecv may still be writing
    // CHECK: :[[@LINE-15]]: offload check: the device's copy of 'b' is freed while MPI_Irecv is pending
#pragma acc serial present(a, b)
    a[2][2] = b[0][4];
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  right = argc == 1;
  MPI_Init(&argc, &argv);
#pragma acc data copyin(a)
  {
    collectives();
    gaps();
    received_on_host();
    on_device();
  }
  MPI_Finalize();
  // CHECK: offload check: 7 faults
}
