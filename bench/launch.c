/* launch REPORT COMMAND...: runs COMMAND and writes "seconds peak_bytes cpu_seconds" to REPORT.
 *
 * A process's peak RSS starts at that of the process it was forked from, so a direct
 * child of Python never reports less than Python holds. This parent holds about 1 MB. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define RSS_UNIT 1LL
#else
#define RSS_UNIT 1024LL
#endif

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
}

static int fail(const char *subject) {
    perror(subject);
    return 127;
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    double start = now();
    pid_t child = fork();
    if (child < 0) return fail("fork");
    if (child == 0) {
        execvp(argv[2], argv + 2);
        _exit(fail(argv[2]));
    }
    int status;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) < 0) return fail("wait4");
    double seconds = now() - start;

    FILE *report = fopen(argv[1], "w");
    if (!report) return fail(argv[1]);
    double cpu = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
                 (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
    fprintf(report, "%.9f %lld %.6f\n", seconds, usage.ru_maxrss * RSS_UNIT, cpu);
    if (fclose(report)) return fail(argv[1]);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
