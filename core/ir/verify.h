/* The verifier: the rules that every program keeps. A breach ends the compilation with a message.
 */
#ifndef ONNXCC_IR_VERIFY_H
#define ONNXCC_IR_VERIFY_H

#include "ir/program.h"

/* Checks a step that a plugin has just made, before anything evaluates it, and blames that plugin.
 * It takes time in proportion to the step alone. */
void verify_new_step(step *fresh);
/* Checks the links between all steps, and the live ones in their order. It blames `pass`. */
void verify_program(program *owner, step_list live, const char *pass);

#endif
