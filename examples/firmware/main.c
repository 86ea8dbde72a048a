/* Reads a handwritten digit on a Cortex-M, with no floats and no RAM but the workspace. */
#include "board.h"
#include "digits.h"

/* From 0 to 16, as a sensor might give it. */
static const uint8_t picture[DIGITS_IMAGE_COUNT] = {
#include "sample.inc"
};

/* The compiler works these out, so no float arithmetic is left. */
static const int32_t codes_per_256 = (int32_t)(256 / DIGITS_IMAGE_SCALE + 0.5f);
static const int32_t hundredths_per_256 = (int32_t)(100 * 256 * DIGITS_PROBABILITIES_SCALE + 0.5f);

static digits_workspace workspace;

int main(void) {
    int8_t *image = (int8_t *)workspace.bytes + DIGITS_IMAGE_OFFSET;
    for (int i = 0; i < DIGITS_IMAGE_COUNT; i++)
        image[i] = (int8_t)((picture[i] * codes_per_256 + 128) / 256 + DIGITS_IMAGE_ZERO_POINT);

    const int status = digits_run_in_place(&workspace);
    if (status) {
        board_print(digits_status_string(status));
        return status;
    }

    const int8_t *codes = (const int8_t *)workspace.bytes + DIGITS_PROBABILITIES_OFFSET;
    uint32_t best = 0;
    for (uint32_t digit = 1; digit < DIGITS_PROBABILITIES_COUNT; digit++)
        if (codes[digit] > codes[best])
            best = digit;
    board_print("The digit is ");
    board_print_number(best);
    board_print(", with a probability of ");
    board_print_number(
        (uint32_t)((codes[best] - DIGITS_PROBABILITIES_ZERO_POINT) * hundredths_per_256 / 256));
    board_print("%.\n");
    return 0;
}
