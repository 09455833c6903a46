// `fpmkit batch` runs this under an MPI launcher, to learn its place among the ranks. MPI has ended by the time the
// work begins, so no rank can be left waiting for a dead one.

#include <mpi.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string_view>

namespace {

void print_place(MPI_Comm group) {
  int rank = 0, size = 0;
  MPI_Comm_rank(group, &rank);
  MPI_Comm_size(group, &size);
  std::printf(" %d %d", rank, size);
}

}  // namespace

int main(int count, char** words) {
  if (count != 3) {
    std::fputs("fpmkit-mpi serves fpmkit itself; run \"mpirun fpmkit batch ...\"\n", stderr);
    return 2;
  }
  unsigned long long run_id = std::strtoull(words[1], nullptr, 10);
  const int gpus = int(std::hash<std::string_view>()(words[2]) % INT_MAX);

  MPI_Init(&count, &words);
  MPI_Comm on_host = MPI_COMM_NULL, on_gpus = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &on_host);
  MPI_Comm_split(on_host, gpus, 0, &on_gpus);
  MPI_Bcast(&run_id, 1, MPI_UNSIGNED_LONG_LONG, 0, MPI_COMM_WORLD);
  std::printf("place %llu", run_id);
  for (MPI_Comm group : {MPI_COMM_WORLD, on_host, on_gpus}) print_place(group);
  std::puts("");
  std::fflush(stdout);  // whatever becomes of MPI's shutdown
  MPI_Comm_free(&on_gpus);
  MPI_Comm_free(&on_host);
  MPI_Finalize();
}
