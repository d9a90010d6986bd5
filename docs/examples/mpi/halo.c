/* Diffuses heat along a rod that is split among MPI ranks, each with a device.
 * Only the cells at a rank's two ends pass through the host. Rank 0 checks the
 * result against the same sums made serially.
 *
 *   OMPI_CC=offloadcc mpicc -O2 halo.c -o halo
 *   OFFLOADCC_CPU_DEVICES=2 mpirun -n 2 ./halo */
#include <mpi.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { CellsPerRank = 500, Steps = 200 };

static double initial(int Cell) { return Cell % 17; }

#pragma acc routine seq
static double diffuse(const double *Cell) {
  return 0.25 * Cell[-1] + 0.5 * Cell[0] + 0.25 * Cell[1];
}

/* Cells 1 to N are the rank's own; 0 and N + 1 are its neighbours'. */
static void solve(double *Rod, int N, int Left, int Right) {
  double *Next = malloc((N + 2) * sizeof *Next);
#pragma acc data copy(Rod[0 : N + 2]) create(Next[0 : N + 2])
  for (int Step = 0; Step < Steps; ++Step) {
#pragma acc update self(Rod[1 : 1], Rod[N : 1])
    MPI_Sendrecv(&Rod[1], 1, MPI_DOUBLE, Left, 0, &Rod[N + 1], 1, MPI_DOUBLE,
                 Right, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(&Rod[N], 1, MPI_DOUBLE, Right, 0, &Rod[0], 1, MPI_DOUBLE, Left,
                 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma acc update device(Rod[0 : 1], Rod[N + 1 : 1])
#pragma acc parallel loop
    for (int I = 1; I <= N; ++I)
      Next[I] = diffuse(&Rod[I]);
#pragma acc parallel loop
    for (int I = 1; I <= N; ++I)
      Rod[I] = Next[I];
  }
  free(Next);
}

static int countDifferences(const double *Result, int N) {
  double *Rod = calloc(N + 2, sizeof *Rod), *Next = calloc(N + 2, sizeof *Next);
  for (int I = 0; I < N; ++I)
    Rod[I + 1] = initial(I);
  for (int Step = 0; Step < Steps; ++Step) {
    for (int I = 1; I <= N; ++I)
      Next[I] = diffuse(&Rod[I]);
    for (int I = 1; I <= N; ++I)
      Rod[I] = Next[I];
  }
  int Differences = 0;
  for (int I = 0; I < N; ++I)
    Differences += Result[I] != Rod[I + 1];
  free(Rod);
  free(Next);
  return Differences;
}

int main(int Argc, char **Argv) {
  int Rank, Ranks;
  MPI_Init(&Argc, &Argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
  MPI_Comm_size(MPI_COMM_WORLD, &Ranks);
  acc_device_t Type = acc_get_device_type();
  acc_set_device_num(Rank % acc_get_num_devices(Type), Type);
  printf("rank %d uses device %d\n", Rank, acc_get_device_num(Type));

  double Rod[CellsPerRank + 2] = {0};
  for (int I = 0; I < CellsPerRank; ++I)
    Rod[I + 1] = initial(Rank * CellsPerRank + I);
  solve(Rod, CellsPerRank, Rank > 0 ? Rank - 1 : MPI_PROC_NULL,
        Rank + 1 < Ranks ? Rank + 1 : MPI_PROC_NULL);

  int Cells = Ranks * CellsPerRank, Differences = 0;
  double *Whole = malloc(Cells * sizeof *Whole);
  MPI_Gather(&Rod[1], CellsPerRank, MPI_DOUBLE, Whole, CellsPerRank, MPI_DOUBLE,
             0, MPI_COMM_WORLD);
  if (Rank == 0) {
    Differences = countDifferences(Whole, Cells);
    printf("%d of %d cells differ from the serial result\n", Differences,
           Cells);
  }
  free(Whole);
  MPI_Finalize();
  return Differences != 0;
}
