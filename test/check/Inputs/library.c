// Stands in for BLAS, FFTW or MPI: it is built without --check.
static double *planned;

void fill(double *a, int n, double x) {
  for (int i = 0; i < n; i++)
    a[i] = x;
}

void plan(double *a) { planned = a; }

void execute(int n, double x) { fill(planned, n, x); }
