/* One search over the ranks of mpirun. */
#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_under_mpirun(void) {
    return getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMI_SIZE") || getenv("PMIX_RANK");
}

#ifdef HAVE_MPI

#include <mpi.h>

static gpuspec_team team;

static void send_text(void *user, int rank, const char *message) {
    (void)user;
    MPI_Send(message, (int)strlen(message) + 1, MPI_CHAR, rank, 0, MPI_COMM_WORLD);
}

static char *receive_text(void *user, int *rank) {
    MPI_Status status;
    int has_come, size;
    (void)user;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_come, &status);
    char *text = has_come && MPI_Get_count(&status, MPI_CHAR, &size) == MPI_SUCCESS
                     ? malloc((size_t)size)
                     : NULL;
    if (text)
        MPI_Recv(text, size, MPI_CHAR, *rank = status.MPI_SOURCE, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    return text;
}

const gpuspec_team *team_join(gpuspec_error **err) {
    int provided;
    if (!is_under_mpirun() ||
        (MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided) != MPI_SUCCESS &&
         !fail(err, GPUSPEC_ERROR_UNSUPPORTED, "MPI does not start")))
        return NULL;
    team = (gpuspec_team){.send = send_text, .receive = receive_text};
    MPI_Comm_rank(MPI_COMM_WORLD, &team.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &team.size);
    return &team;
}

void team_leave(bool failed) {
    if (team.size && !failed)
        MPI_Finalize();
}

#else

const gpuspec_team *team_join(gpuspec_error **err) {
    (void)err;
    if (is_under_mpirun())
        fputs("gpuspec: warning: each rank searches alone, since gpuspec was not configured "
              "--with-mpi\n",
              stderr);
    return NULL;
}

void team_leave(bool failed) {
    (void)failed;
}

#endif
