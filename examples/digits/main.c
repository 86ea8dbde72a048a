/* Reads a handwritten digit, as 8 rows of 8 numbers from 0 to 16, and says which it is. */
#include <stdio.h>
#include <stdlib.h>

#include "digits.h"

enum { SIDE = 8, BRIGHTEST = 16 };

static int read_image(float *image) {
    for (int i = 0; i < DIGITS_IMAGE_COUNT; i++) {
        char word[16], *end;
        if (scanf("%15s", word) != 1)
            return 0;
        image[i] = strtof(word, &end);
        if (*end || !(image[i] >= 0 && image[i] <= BRIGHTEST))
            return 0;
    }
    return 1;
}

static void draw(const float *image) {
    for (int i = 0; i < DIGITS_IMAGE_COUNT; i++) {
        char shade = " .+#@"[(int)image[i] * 4 / BRIGHTEST];
        printf("%c%c%s", shade, shade, i % SIDE == SIDE - 1 ? "\n" : "");
    }
}

int main(void) {
    static digits_workspace workspace;
    float image[DIGITS_IMAGE_COUNT], probabilities[DIGITS_PROBABILITIES_COUNT];
    if (!read_image(image)) {
        (void)fputs("expected 64 numbers from 0 to 16 on standard input\n", stderr);
        return 1;
    }
    int status = digits_run(&workspace, image, probabilities);
    if (status) {
        (void)fprintf(stderr, "%s\n", digits_status_string(status));
        return 1;
    }

    int best = 0;
    for (int digit = 1; digit < DIGITS_PROBABILITIES_COUNT; digit++)
        if (probabilities[digit] > probabilities[best])
            best = digit;
    draw(image);
    printf("The digit is %d, with probability %.3f.\n", best, probabilities[best]);
    return 0;
}
