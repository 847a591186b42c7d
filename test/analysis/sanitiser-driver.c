/* Runs each program on each input, and prints every line at which AddressSanitizer stops it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STOPPED = 42, MOST_STEPS = 4096 };

extern int (*const programs[])(int, int);

/* Shared with the children. A step that has failed is skipped in the next run, so that it hides no later error. */
static struct {
    int line, step;
    char skipped[MOST_STEPS];
} *run;

int step(int line)
{
    run->line = line;
    if (++run->step == MOST_STEPS)
        abort();
    return !run->skipped[run->step];
}

const char *__asan_default_options(void) { return "detect_leaks=0:redzone=128:handle_segv=0:malloc_context_size=0"; }

void __asan_on_error(void) { _exit(STOPPED); }

static int is_stopped(int (*program)(int, int), int a, int b)
{
    int status;
    pid_t child;

    run->step = 0;
    child = fork();
    if (child == 0) {
        program(a, b);
        _exit(0);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0 || !WIFEXITED(status))
        exit(1);
    if (WEXITSTATUS(status) != 0 && WEXITSTATUS(status) != STOPPED)
        exit(1);
    return WEXITSTATUS(status) == STOPPED;
}

int main(void)
{
    run = mmap(NULL, sizeof *run, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (run == MAP_FAILED)
        return 1;
    for (int at = 0; programs[at]; at++) {
        for (int input = 0; input < 6; input++) {
            memset(run, 0, sizeof *run);
            while (is_stopped(programs[at], input / 2, input % 2)) {
                printf("%d\n", run->line);
                run->skipped[run->step] = 1;
            }
        }
    }
    return 0;
}
