/* One line on a terminal, which appears once the work has taken a while. */
#include <stdio.h>
#include <time.h>

#include "console.h"

#define FIRST_SHOWN 0.5
#define REDRAWN_EVERY 0.1

static double seconds_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void draw(void *argument, const char *activity, double fraction) {
    progress_line *line = argument;
    double elapsed = seconds_now() - line->start;
    if (elapsed < FIRST_SHOWN || elapsed < line->drawn + REDRAWN_EVERY)
        return;
    line->drawn = elapsed;
    char share[16] = "";
    if (fraction >= 0)
        (void)snprintf(share, sizeof share, " %d%%", (int)(100 * fraction));
    (void)fprintf(stderr, "\ronnxcc: %s%s (%.0f s)\033[K", activity, share, elapsed);
}

static void on_progress(void *argument, const char *activity, double fraction) {
    const progress_line *line = argument;
    if (activity)
        draw(argument, activity, fraction);
    else if (line->drawn > 0)
        (void)fputs("\r\033[K", stderr);
}

void show_progress(onnxcc_job *job, progress_line *line) {
    *line = (progress_line){.start = seconds_now()};
    if (has_terminal())
        onnxcc_on_progress(job, on_progress, line);
}
